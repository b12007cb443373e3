//! The default scene as a character.

use super::accessor::Accessors;
use super::animation::clips_of;
use super::document::Document;
use super::material::Materials;
use super::nodes::{bones_of, mesh_nodes, skeleton_of};
use super::primitive::MeshReader;
use crate::read::error::{Cause, Warnings};
use crate::read::folder::Folder;
use crate::read::skeleton::{Bone, bone_matrices};
use crate::read::{CharacterFile, Look, MAX_TRIANGLES};
use rapier3d::glamx::Mat4;

/// It leaves out the nodes that have the `hidden` names, and what hangs from those.
pub fn parse(bytes: &[u8], folder: Folder, hidden: &[String]) -> Result<CharacterFile, Cause> {
    let document = Document::open(bytes)?;
    let skeleton = skeleton_of(&document);
    let mut warnings = Warnings::default();
    let mut nodes = mesh_nodes(&document, &skeleton, &mut warnings)?;
    let parts = Vec::from_iter(nodes.iter().map(|(node, _)| skeleton.names[*node].as_str())).join(", ");
    for name in hidden {
        let named = (0..skeleton.names.len()).filter(|node| skeleton.names[*node].eq_ignore_ascii_case(name.trim()));
        let branches: Vec<_> = named.flat_map(|node| skeleton.branch(node)).collect();
        if branches.is_empty() {
            return Err(Cause::NoSuchPart(name.clone(), parts));
        }
        nodes.retain(|(node, _)| !branches.contains(node));
    }
    let materials = Some(Materials::new(&folder));
    let mut reader = MeshReader { accessors: Accessors::new(&document, folder), materials, warnings: &mut warnings };

    let mut look = Look::default();
    let mut bones = Vec::new();
    let mut triangles = 0;
    for (index, node) in nodes {
        let (parts, _) = reader.parts_of(node)?;
        // What has no influences, such as a hat or a rigid limb, follows its own node.
        let own_bone = bones.len();
        bones.push(Bone { node: index, from_mesh: Mat4::IDENTITY });
        if !node["skin"].is_null() {
            bones.extend(bones_of(node, &parts, &mut reader.accessors)?);
        }
        for mut part in parts {
            triangles += part.triangles.len();
            if triangles > MAX_TRIANGLES {
                return Err(Cause::TooManyTriangles);
            }
            if let Some(position) = part.positions.iter().find(|position| !position.is_finite()) {
                return Err(Cause::NotFinite(*position));
            }
            part.influences.iter_mut().flatten().for_each(|(joint, _)| *joint += own_bone + 1);
            part.influences.resize(part.positions.len(), vec![(own_bone, 1.0)]);
            look.parts.push(part.with_normals());
        }
    }
    if look.parts.is_empty() {
        return Err(Cause::NoFaces);
    }
    let resting = bone_matrices(&bones, &skeleton.places(&skeleton.rest));
    look.parts.iter_mut().for_each(|part| part.wind_for(&resting));
    let clips = clips_of(&mut reader.accessors, reader.warnings)?;
    let look = Look::new(look.parts, reader.materials.map_or_else(Vec::new, |materials| materials.list));
    Ok(CharacterFile { look, skeleton, bones, clips, warnings: warnings.into_list() })
}
