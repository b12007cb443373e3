//! Wavefront OBJ, through tobj.

use super::{Cause, LevelMesh, MAX_POLYGON_CORNERS, polygon, without_utf8_mark};
use rapier3d::math::Vector;
use std::io::Cursor;
use tobj::{LoadError, LoadOptions};

pub(super) fn parse(bytes: &[u8]) -> Result<LevelMesh, Cause> {
    let geometry = geometry_lines(&decode(bytes));
    let mut reader = Cursor::new(geometry.as_bytes());
    // tobj triangulates in fans, which would floor over the notch of a concave polygon.
    let options = LoadOptions { triangulate: false, single_index: true, ..Default::default() };
    let (models, _) = tobj::load_obj_buf(&mut reader, &options, |_| Err(LoadError::OpenFileFailed))
        .map_err(|error| describe(error, &geometry[..reader.position() as usize]))?;

    let mut level = LevelMesh::default();
    for model in models {
        let vertices: Vec<_> = model.mesh.positions.chunks_exact(3).map(Vector::from_slice).collect();
        level.append(&vertices, &triangles(&model.mesh, &vertices)?)?;
    }
    Ok(level)
}

/// Only names and comments hold anything but ASCII, so a wrong guess at an 8-bit encoding does no harm.
fn decode(bytes: &[u8]) -> String {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(without_utf8_mark(bytes)).into_owned(),
    }
}

/// Keeps positions and faces, on their own line numbers. An oddity in the colours, normals or materials, which the
/// viewer does not use, then cannot spoil a level.
fn geometry_lines(text: &str) -> String {
    let mut kept = String::new();
    let mut statement = String::new();
    for line in text.replace("\r\n", "\n").split(['\n', '\r']) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement.push_str(line.trim_end_matches('\\'));
        statement.push(' ');
        if !(line.ends_with('\\') && matches!(statement.split_whitespace().next(), Some("v" | "f"))) {
            let words: Vec<_> = statement.split_whitespace().collect();
            match words.first() {
                Some(&"v") => kept.push_str(&words[..words.len().min(4)].join(" ")),
                Some(&"f") => kept.push_str(&words.join(" ")),
                _ => {}
            }
            statement.clear();
        }
        kept.push('\n');
    }
    kept
}

/// tobj's errors carry no line, but it stops reading at the one that it could not parse.
fn describe(error: LoadError, text_read: &str) -> Cause {
    let line: String = text_read.lines().last().unwrap_or_default().chars().take(60).collect();
    let place = format!("line {} ({line:?})", text_read.lines().count());
    Cause::Damaged(match error {
        LoadError::PositionParseError => format!("{place} should hold three numbers, such as \"v 1.5 0 -2\""),
        LoadError::FaceParseError => format!("{place} should hold vertex numbers, such as \"f 1 2 3\""),
        LoadError::FaceVertexOutOfBounds => "a face uses a vertex that the file does not have".to_owned(),
        other => other.to_string(),
    })
}

fn triangles(mesh: &tobj::Mesh, vertices: &[Vector]) -> Result<Vec<[u32; 3]>, Cause> {
    if mesh.face_arities.is_empty() {
        return Ok(mesh.indices.as_chunks().0.to_vec());
    }
    let mut triangles = Vec::new();
    let mut rest = mesh.indices.as_slice();
    for count in mesh.face_arities.iter().map(|&count| count as usize) {
        if count > MAX_POLYGON_CORNERS {
            return Err(Cause::TooManyCorners(count));
        }
        if count < 3 {
            return Err(Cause::Damaged("a face has fewer than three corners".to_owned()));
        }
        let (corners, later) = rest.split_at(count);
        triangles.extend(polygon::triangulate(corners, vertices));
        rest = later;
    }
    Ok(triangles)
}
