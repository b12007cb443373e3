//! A level: the surface to walk on, and how it looks.

use super::error::{Cause, FileError, Warnings};
use super::folder::{Folder, extension_of};
use super::{Look, MAX_COORDINATE, MAX_TRIANGLES, Material, Part, Placing, gltf, obj};
use rapier3d::glamx::{Mat4, Vec3};
use std::collections::BTreeMap;
use std::path::Path;

/// A triangle has no area if twice that is less than this, in m².
const NO_AREA: f32 = 1e-9;
/// A level that is wider and taller than this, in metres, is more likely in centimetres.
const GIANT_WIDTH: f32 = 250.0;
const GIANT_HEIGHT: f32 = 100.0;

/// In metres with +Y up. It has at least one triangle, and every triangle has an area.
#[derive(Default)]
pub struct LevelFile {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub look: Look,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    #[allow(dead_code, reason = "it is for the programs that draw nothing")]
    Surface,
    SurfaceAndLook,
}

/// Reads the level at `path`, choosing the format by its extension.
pub fn read_level(path: &Path, placing: Placing, wanted: Wanted) -> Result<LevelFile, FileError> {
    let read = || {
        let parse = match extension_of(path).as_str() {
            "obj" => obj::parse,
            "gltf" | "glb" => gltf::parse_level,
            _ => return Err(Cause::UnknownFormat(".obj, .gltf or .glb")),
        };
        let mut folder = Folder::of(path);
        let mut level = LevelBuilder::new(placing, wanted);
        parse(&folder.read(path)?, folder, &mut level)?;
        level.finish()
    };
    read().map_err(|cause| cause.in_file("level", path))
}

/// Gathers what a format's reader finds, within the limits.
pub(super) struct LevelBuilder {
    pub wanted: Wanted,
    pub materials: Vec<Material>,
    pub warnings: Warnings,
    placing: Mat4,
    /// Joined by kind, so that a level takes few draw calls.
    parts: BTreeMap<(Option<usize>, [bool; 3]), Part>,
    triangles: usize,
}

impl LevelBuilder {
    pub fn new(placing: Placing, wanted: Wanted) -> Self {
        let placing = placing.transform();
        Self {
            wanted,
            materials: Vec::new(),
            warnings: Warnings::default(),
            placing,
            parts: BTreeMap::new(),
            triangles: 0,
        }
    }

    /// Refuses at once if so many more would be too many.
    pub fn expect(&self, triangles: usize) -> Result<(), Cause> {
        if self.triangles.saturating_add(triangles) > MAX_TRIANGLES { Err(Cause::TooManyTriangles) } else { Ok(()) }
    }

    /// Adds a copy of `part`, which `transform` puts into the file's frame.
    pub fn add(&mut self, part: &Part, transform: Mat4) -> Result<(), Cause> {
        self.expect(part.triangles.len())?;
        self.triangles += part.triangles.len();
        let part = part.transformed(self.placing * transform);
        for &position in &part.positions {
            if !position.is_finite() {
                return Err(Cause::NotFinite(position));
            }
            if position.abs().max_element() > MAX_COORDINATE {
                return Err(Cause::TooFar(position));
            }
        }
        self.parts.entry(part.kind()).or_default().join(part);
        Ok(())
    }

    pub fn finish(self) -> Result<LevelFile, Cause> {
        let mut level = LevelFile { warnings: self.warnings.into_list(), ..LevelFile::default() };
        self.parts.values().for_each(|part| level.add_surface(part));
        if level.triangles.is_empty() {
            return Err(Cause::NoFaces);
        }
        level.warnings.extend(level.hint_at_scale());
        level.look = Look { parts: self.parts.into_values().collect(), materials: self.materials };
        Ok(level)
    }
}

impl LevelFile {
    fn add_surface(&mut self, part: &Part) {
        let first = self.vertices.len() as u32;
        let has_area = |triangle: &&[u32; 3]| {
            let [a, b, c] = triangle.map(|index| part.positions[index as usize]);
            (b - a).cross(c - a).length() > NO_AREA
        };
        self.triangles
            .extend(part.triangles.iter().filter(has_area).map(|triangle| triangle.map(|index| first + index)));
        self.vertices.extend(&part.positions);
    }

    pub fn size(&self) -> Vec3 {
        let vertices = || self.vertices.iter().copied();
        vertices().fold(Vec3::MIN, Vec3::max) - vertices().fold(Vec3::MAX, Vec3::min)
    }

    fn hint_at_scale(&self) -> Option<String> {
        let Vec3 { x, y, z } = self.size();
        let is_giant = x.max(z) > GIANT_WIDTH && y > GIANT_HEIGHT;
        is_giant.then(|| format!("it measures {x:.0} × {y:.0} × {z:.0} m; if it is in centimetres, add --scale 0.01"))
    }
}
