//! Wavefront OBJ, read by tobj. Only a bad position or face refuses a file: an oddity in its colours or materials is a warning.

mod library;
mod lines;
mod polygon;
mod strict;

use super::error::{Cause, Warnings, damaged};
use super::folder::Folder;
use super::level::LevelBuilder;
use super::text::decode;
use super::{Part, Wanted};
use library::Library;
use lines::{place_of, statements};
use rapier3d::glamx::{Mat4, Vec2, Vec3};
use std::collections::HashMap;
use std::io::Read;
use strict::{BETWEEN_NAMES, Strict};
use tobj::{LoadError, LoadOptions};

/// From sRGB to an amount of light.
const GAMMA: f32 = 2.2;

pub(super) fn parse(bytes: &[u8], folder: Folder, level: &mut LevelBuilder) -> Result<(), Cause> {
    let text = decode(bytes);
    let statements = statements(&text);
    let Strict { text, material_names, libraries } = Strict::of(&statements, level)?;
    let mut library = Library::new(&folder);
    if level.wanted == Wanted::SurfaceAndLook {
        libraries.iter().for_each(|names| library.read(names, &mut level.warnings));
    }

    // Tobj forgets the name of a material that is not defined, so it is given a blank for each.
    let blanks: String = material_names.iter().map(|name| format!("newmtl {name}\n")).collect();
    let mut unread = text.as_bytes();
    let options = LoadOptions { single_index: true, ..LoadOptions::default() };
    let loaded = tobj::load_obj_buf(&mut b"mtllib blanks\n".chain(&mut unread), &options, |_| {
        tobj::load_mtl_buf(&mut blanks.as_bytes())
    });
    let (models, _) = loaded.map_err(|error| {
        let index = text[..text.len() - unread.len()].lines().count().saturating_sub(1);
        let place = statements.get(index).map_or_else(String::new, |statement| place_of(index, statement));
        damaged(match error {
            LoadError::PositionParseError => format!("{place} should hold three numbers, such as \"v 1.5 0 -2\""),
            other => format!("{place}: {other}"),
        })
    })?;

    let mut places = HashMap::new();
    for tobj::Model { mesh, name } in models.iter().filter(|model| !model.mesh.indices.is_empty()) {
        let material_name = mesh.material_id.and_then(|id| material_names.get(id)).copied();
        let material = material_name.filter(|_| level.wanted == Wanted::SurfaceAndLook).and_then(|name| {
            *places.entry(name).or_insert_with(|| {
                level.materials.push(library.material(name, &mut level.warnings)?);
                Some(level.materials.len() - 1)
            })
        });
        let is_textured = material.is_some_and(|index| level.materials[index].colour_map.is_some());
        let part = Part { material, ..part_of(mesh, is_textured, &mut level.warnings) };
        level.add(&part, Mat4::IDENTITY, &Vec::from_iter(name.split(BETWEEN_NAMES).chain(material_name)))?;
    }
    Ok(())
}

fn part_of(mesh: &tobj::Mesh, is_textured: bool, warnings: &mut Warnings) -> Part {
    let vectors = |numbers: &[f32]| Vec::from_iter(numbers.as_chunks().0.iter().copied().map(Vec3::from_array));
    let mut part = Part { positions: vectors(&mesh.positions), ..Part::default() };
    let mut rest = mesh.indices.as_slice();
    let mut sizes = mesh.face_arities.iter().map(|size| *size as usize);
    while let Some((face, more)) = rest.split_at_checked(sizes.next().unwrap_or(3)) {
        let corners: Vec<_> = face.iter().map(|index| part.positions[*index as usize]).collect();
        part.triangles
            .extend(polygon::triangulate(&corners).into_iter().map(|it| it.map(|corner| face[corner as usize])));
        rest = more;
    }

    // Where only some of its corners have normals, tobj does not say which.
    let normals: Option<Vec<_>> = vectors(&mesh.normals).into_iter().map(Vec3::try_normalize).collect();
    part.normals = normals.filter(|normals| normals.len() == part.positions.len()).unwrap_or_default();
    let colours: Vec<_> = vectors(&mesh.vertex_color).into_iter().map(light_of).collect();
    let is_coloured = colours.iter().any(|colour| *colour != Vec3::ONE);
    if !is_textured {
        return Part { colours: if is_coloured { colours } else { Vec::new() }, ..part };
    }
    if is_coloured {
        warnings.add("vertex colours are left out where there is a texture too");
    }
    part.uvs = mesh.texcoords.as_chunks().0.iter().map(|&[u, v]| Vec2::new(u, 1.0 - v)).collect();
    for uv in part.uvs.iter_mut().filter(|uv| !uv.is_finite()) {
        warnings.add("some textured faces have no texture coordinates");
        *uv = Vec2::ZERO;
    }
    part
}

/// Some tools write colours from 0 to 255.
fn light_of(colour: Vec3) -> Vec3 {
    (if colour.max_element() > 1.0 { colour / 255.0 } else { colour }).max(Vec3::ZERO).powf(GAMMA)
}
