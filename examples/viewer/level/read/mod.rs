//! Reads an OBJ or glTF file into vertices and triangles. Nothing here draws, so other programs can include it.

mod gltf_file;
mod obj_file;
mod polygon;
#[cfg(test)]
mod tests;

use rapier3d::math::Vector;
use std::fs;
use std::path::{Path, PathBuf};

const MAX_MEGABYTES: u64 = 128;
const MAX_TRIANGLES: usize = 1_000_000;
const MAX_POLYGON_CORNERS: usize = 1_000;
/// In metres from the origin. Further out, an `f32` is too coarse to walk on.
const MAX_COORDINATE: f32 = 10_000.0;

/// A level's surface, in metres with +Y up. It has at least one triangle, and every triangle has an area.
#[derive(Debug, Default)]
pub struct LevelMesh {
    pub vertices: Vec<Vector>,
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot load the level {}: {cause}", path.display())]
pub struct LevelError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("its name must end in .obj, .gltf or .glb")]
    UnknownFormat,
    #[error("{0}")]
    Unreadable(#[from] std::io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("the file is empty")]
    Empty,
    #[error("it is over the limit of {MAX_MEGABYTES} MB")]
    TooLarge,
    #[error("it is over the limit of {MAX_TRIANGLES} triangles")]
    TooManyTriangles,
    #[error("a polygon has {0} corners, over the limit of {MAX_POLYGON_CORNERS}")]
    TooManyCorners(usize),
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("it needs the glTF extension {0}; export it without compression or instancing")]
    NeedsExtension(String),
    #[error("its buffer {0}: {1}")]
    Buffer(String, Box<Cause>),
    #[error("the vertex {0} is not finite")]
    NotFinite(Vector),
    #[error("the vertex {0} is over the limit of {MAX_COORDINATE} m from the origin; export the level in metres")]
    TooFar(Vector),
    #[error("it has no faces")]
    NoFaces,
}

/// Reads the level at `path`, choosing the format by its extension.
pub fn read(path: &Path) -> Result<LevelMesh, LevelError> {
    read_any_format(path).map_err(|cause| LevelError { path: path.to_owned(), cause })
}

fn read_any_format(path: &Path) -> Result<LevelMesh, Cause> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let mesh = match extension.to_str() {
        Some("obj") => obj_file::parse(&read_bytes(path, 0)?)?,
        Some("gltf" | "glb") => gltf_file::parse(&read_bytes(path, 0)?, path.parent().unwrap_or(path))?,
        _ => return Err(Cause::UnknownFormat),
    };
    if mesh.triangles.is_empty() { Err(Cause::NoFaces) } else { Ok(mesh) }
}

/// The size limit covers all of a level's files together, hence `already_read`.
fn read_bytes(path: &Path, already_read: usize) -> Result<Vec<u8>, Cause> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        Err(Cause::NotAFile)
    } else if metadata.len() == 0 {
        Err(Cause::Empty)
    } else if metadata.len() + already_read as u64 > MAX_MEGABYTES * 1_000_000 {
        Err(Cause::TooLarge)
    } else {
        Ok(fs::read(path)?)
    }
}

fn without_utf8_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

impl LevelMesh {
    /// Adds a piece whose `triangles` index its own `vertices`, leaving out the triangles with no area.
    fn append(&mut self, vertices: &[Vector], triangles: &[[u32; 3]]) -> Result<(), Cause> {
        if self.triangles.len() + triangles.len() > MAX_TRIANGLES
            || self.vertices.len() + vertices.len() > 3 * MAX_TRIANGLES
        {
            return Err(Cause::TooManyTriangles);
        }
        for &vertex in vertices {
            if !vertex.is_finite() {
                return Err(Cause::NotFinite(vertex));
            }
            if vertex.abs().max_element() > MAX_COORDINATE {
                return Err(Cause::TooFar(vertex));
            }
        }
        let first = self.vertices.len() as u32;
        for triangle in triangles {
            if let Some(index) = triangle.iter().find(|&&index| index as usize >= vertices.len()) {
                return Err(Cause::Damaged(format!("a face uses vertex {index} of only {}", vertices.len())));
            }
            let [a, b, c] = triangle.map(|index| vertices[index as usize]);
            if (b - a).cross(c - a).length() > 1e-9 {
                self.triangles.push(triangle.map(|index| first + index));
            }
        }
        self.vertices.extend(vertices);
        Ok(())
    }
}
