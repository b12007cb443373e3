//! Wavefront OBJ. Only a bad position or face refuses a file: an oddity in its colours or materials is a warning.

mod library;
mod polygon;
mod statements;

use super::error::{Cause, Warnings, damaged};
use super::folder::Folder;
use super::level::LevelBuilder;
use super::{MAX_POLYGON_CORNERS, Part, Wanted};
use library::Library;
use rapier3d::glamx::{Mat4, Vec2, Vec3};
use statements::{Statement, decode, statements};
use std::collections::BTreeMap;

/// From sRGB to an amount of light.
const GAMMA: f32 = 2.2;

#[derive(Default)]
struct Lists {
    positions: Vec<Vec3>,
    /// White for a position that has none.
    colours: Vec<Vec3>,
    uvs: Vec<Option<Vec2>>,
    normals: Vec<Option<Vec3>>,
}

/// A face's corner, by places in the lists.
#[derive(Clone, Copy)]
struct Corner {
    position: usize,
    uv: Option<usize>,
    normal: Option<usize>,
}

pub(super) fn parse(bytes: &[u8], folder: Folder, level: &mut LevelBuilder) -> Result<(), Cause> {
    let mut lists = Lists::default();
    let mut library = Library::new(&folder);
    let mut faces = BTreeMap::<Option<String>, Vec<Vec<Corner>>>::new();
    let mut material = None;
    let mut triangles = 0;
    let wants_look = level.wanted == Wanted::SurfaceAndLook;
    for statement in statements(&decode(bytes)) {
        match statement.keyword() {
            "v" | "vt" | "vn" => lists.add(&statement)?,
            "f" => match lists.corners_of(&statement)? {
                corners if corners.len() < 3 => level.warnings.add("faces with fewer than three corners are left out"),
                corners => {
                    triangles += corners.len() - 2;
                    level.expect(triangles)?;
                    faces.entry(material.clone()).or_default().push(corners);
                }
            },
            "usemtl" if wants_look => material = Some(statement.rest().to_owned()),
            "mtllib" if wants_look => library.read(statement.rest(), &mut level.warnings),
            "p" | "l" | "curv" | "surf" => level.warnings.add("its points, lines and curves are left out"),
            _ => {}
        }
    }
    for (name, faces) in faces {
        let material = name.and_then(|name| library.material(&name, &mut level.warnings));
        let is_textured = material.as_ref().is_some_and(|material| material.colour_map.is_some());
        let mut part = lists.part_of(&faces, is_textured, &mut level.warnings)?;
        part.material = material.is_some().then_some(level.materials.len());
        level.materials.extend(material);
        level.add(&part, Mat4::IDENTITY)?;
    }
    Ok(())
}

impl Lists {
    fn add(&mut self, statement: &Statement) -> Result<(), Cause> {
        match (statement.keyword(), statement.numbers().as_slice()) {
            ("v", &[x, y, z, ref more @ ..]) => {
                self.positions.push(Vec3::new(x, y, z));
                self.colours.push(more.first_chunk().map_or(Vec3::ONE, |colour| light_of(Vec3::from(*colour))));
            }
            ("v", _) => {
                return Err(damaged(format!(
                    "{} should hold three numbers, such as \"v 1.5 0 -2\"",
                    statement.place()
                )));
            }
            ("vt", numbers) => {
                self.uvs.push(numbers.first().map(|u| Vec2::new(*u, 1.0 - numbers.get(1).unwrap_or(&0.0))))
            }
            (_, numbers) => {
                self.normals.push(numbers.first_chunk().and_then(|normal| Vec3::from(*normal).try_normalize()))
            }
        }
        Ok(())
    }

    fn corners_of(&self, face: &Statement) -> Result<Vec<Corner>, Cause> {
        let count = face.words().count();
        if count > MAX_POLYGON_CORNERS {
            return Err(Cause::TooManyCorners(count));
        }
        let corner = |word: &str| {
            let mut numbers = word.split('/').map(|number| number.parse::<isize>().ok());
            // Negative numbers count back from the latest.
            let mut next = |length: usize| {
                Some(numbers.next()??).map(|number| {
                    if number < 0 { length.wrapping_add_signed(number) } else { (number as usize).wrapping_sub(1) }
                })
            };
            Some(Corner {
                position: next(self.positions.len())?,
                uv: next(self.uvs.len()),
                normal: next(self.normals.len()),
            })
        };
        let corners: Option<_> = face.words().map(corner).collect();
        corners.ok_or_else(|| damaged(format!("{} should hold vertex numbers, such as \"f 1 2 3\"", face.place())))
    }

    fn part_of(&self, faces: &[Vec<Corner>], is_textured: bool, warnings: &mut Warnings) -> Result<Part, Cause> {
        let mut part = Part::default();
        for face in faces {
            let positions: Option<Vec<_>> =
                face.iter().map(|corner| self.positions.get(corner.position).copied()).collect();
            let positions = positions.ok_or_else(|| damaged("a face uses a vertex that the file does not have"))?;
            let first = part.positions.len() as u32;
            part.triangles.extend(
                polygon::triangulate(&positions).into_iter().map(|triangle| triangle.map(|corner| first + corner)),
            );
            let flat = polygon::normal_of(&positions).normalize_or(Vec3::Y);
            part.normals.extend(
                face.iter().map(|corner| corner.normal.and_then(|index| *self.normals.get(index)?).unwrap_or(flat)),
            );
            part.positions.extend(positions);
        }
        let corners = || faces.iter().flatten();
        let is_coloured = corners().any(|corner| self.colours[corner.position] != Vec3::ONE);
        if is_textured {
            let uv = |corner: &Corner| *self.uvs.get(corner.uv?)?;
            if corners().any(|corner| uv(corner).is_none()) {
                warnings.add("some textured faces have no texture coordinates");
            }
            if is_coloured {
                warnings.add("vertex colours are left out where there is a texture too");
            }
            part.uvs = corners().map(|corner| uv(corner).unwrap_or_default()).collect();
        } else if is_coloured {
            part.colours = corners().map(|corner| self.colours[corner.position]).collect();
        }
        Ok(part)
    }
}

/// Some tools write colours from 0 to 255.
fn light_of(colour: Vec3) -> Vec3 {
    (if colour.max_element() > 1.0 { colour / 255.0 } else { colour }).max(Vec3::ZERO).powf(GAMMA)
}
