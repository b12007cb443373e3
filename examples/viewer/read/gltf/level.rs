//! The default scene's meshes, each where it stands in the file's saved pose.

use super::accessor::Accessors;
use super::document::{Document, Json};
use super::material::Materials;
use super::nodes::{bones_of, instances_of, mesh_nodes, skeleton_of};
use super::primitive::MeshReader;
use crate::read::error::Cause;
use crate::read::folder::Folder;
use crate::read::level::LevelBuilder;
use crate::read::skeleton::bone_matrices;
use crate::read::{Part, Wanted};
use rapier3d::glamx::Mat4;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

pub fn parse(bytes: &[u8], folder: Folder, level: &mut LevelBuilder) -> Result<(), Cause> {
    let document = Document::open(bytes)?;
    let skeleton = skeleton_of(&document);
    let places = skeleton.places(&skeleton.rest);
    let mut warnings = std::mem::take(&mut level.warnings);
    let nodes = mesh_nodes(&document, &skeleton, &mut warnings)?;
    let materials = (level.wanted == Wanted::SurfaceAndLook).then(|| Materials::new(&folder));
    let mut reader = MeshReader { accessors: Accessors::new(&document, folder), materials, warnings: &mut warnings };

    let mut parents = vec![None; places.len()];
    skeleton.order.iter().for_each(|(node, parent)| parents[*node] = *parent);
    let mut meshes = HashMap::new();
    for (index, node) in nodes {
        let (parts, materials) = match meshes.entry((&node["mesh"], &node["weights"], node["skin"].is_null())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(reader.parts_of(node)?),
        };
        if parts.is_empty() {
            continue;
        }
        let instances = instances_of(node, &mut reader.accessors)?;
        level.expect(instances.len().saturating_mul(parts.iter().map(|part| part.triangles.len()).sum()))?;
        let bones = if node["skin"].is_null() { Vec::new() } else { bones_of(node, parts, &mut reader.accessors)? };
        let bones = bone_matrices(&bones, &places);
        let mesh = document.entry("meshes", &node["mesh"])?.1["name"].as_str().unwrap_or_default();
        // Some exporters name only a node that holds nothing but the one with the mesh.
        let holder = parents[index].filter(|parent| document.root["nodes"][parent]["children"].list().len() == 1);
        for (part, material) in parts.iter().zip(materials.iter()) {
            let names = [skeleton.names[index].as_str(), holder.map_or("", |it| &skeleton.names[it]), mesh, material];
            if part.influences.is_empty() {
                instances.iter().try_for_each(|instance| level.add(part, places[index] * instance.matrix(), &names))?;
            } else {
                // Its joints place a skinned mesh, and its own node does not.
                let Part { positions, normals, .. } = part.skinned(&bones);
                let mut posed = Part { positions, normals, ..part.clone() };
                posed.wind_for(&bones);
                level.add(&posed, Mat4::IDENTITY, &names)?;
            }
        }
    }
    level.materials = reader.materials.map_or_else(Vec::new, |materials| materials.list);
    level.warnings = warnings;
    Ok(())
}
