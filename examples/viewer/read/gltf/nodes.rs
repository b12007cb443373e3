//! The tree of nodes, the scene, skins and instances.

use super::accessor::Accessors;
use super::document::{Document, Json};
use crate::read::clip::rotation_of;
use crate::read::error::{Cause, Warnings, damaged};
use crate::read::skeleton::{Bone, Skeleton};
use crate::read::{Part, Transform};
use gltf::json::{Index, Node};
use rapier3d::glamx::{Mat4, Vec3, Vec4};
use serde::Deserialize;
use serde_json::Value;

pub fn skeleton_of(document: &Document) -> Skeleton {
    // A node that is unsound matters only if it is shown.
    let typed = |node| typed(node).unwrap_or_default();
    let nodes: Vec<_> = document.root["nodes"].list().iter().map(typed).collect();
    let children_of =
        |node: usize| nodes[node].children.iter().flatten().map(Index::value).filter(|child| *child < nodes.len());
    let mut is_child = vec![false; nodes.len()];
    (0..nodes.len()).flat_map(children_of).for_each(|child| is_child[child] = true);

    let mut order: Vec<_> = (0..nodes.len()).filter(|node| !is_child[*node]).map(|root| (root, None)).collect();
    let mut is_placed = vec![false; nodes.len()];
    let mut next = 0;
    while let Some(&(parent, _)) = order.get(next) {
        let new_children = children_of(parent).filter(|child| !std::mem::replace(&mut is_placed[*child], true));
        order.extend(new_children.map(|child| (child, Some(parent))));
        next += 1;
    }
    let matrices = nodes.iter().map(|node| node.matrix.as_ref().map(Mat4::from_cols_array));
    let names = nodes.iter().map(|node| node.name.clone().unwrap_or_default()).collect();
    Skeleton { rest: nodes.iter().map(transform_of).collect(), names, matrices: matrices.collect(), order }
}

/// Only what places a node must be sound.
fn typed(node: &Value) -> serde_json::Result<Node> {
    let mut used = Value::from_iter(
        ["children", "matrix", "translation", "rotation", "scale"].map(|key| (key, node[key].clone())),
    );
    used["name"] = node["name"].as_str().into();
    Node::deserialize(used)
}

fn transform_of(node: &Node) -> Transform {
    Transform {
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: rotation_of(node.rotation.unwrap_or_default().0.into()),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    }
}

/// The nodes of the default scene that have meshes, with their numbers. A file with no scenes gives all of its own.
pub fn mesh_nodes<'a>(
    document: &'a Document,
    skeleton: &Skeleton,
    warnings: &mut Warnings,
) -> Result<Vec<(usize, &'a Value)>, Cause> {
    let nodes = document.root["nodes"].list();
    let scenes = document.root["scenes"].list();
    let has_nodes = |scene: &&Value| !scene["nodes"].list().is_empty();
    let scene = match document.root["scene"].present() {
        Some(default) => Some(document.entry("scenes", default)?.1).filter(has_nodes),
        None => None,
    };
    let scene = scene.or(scenes.iter().find(has_nodes));
    if scenes.iter().filter(has_nodes).count() > 1 {
        warnings.add("it has several scenes, and all but its default are left out");
    }

    let mut is_shown = vec![scene.is_none(); nodes.len()];
    let mut has_place = vec![false; nodes.len()];
    for root in scene.map_or(&[][..], |scene| scene["nodes"].list()) {
        is_shown[document.entry("nodes", root)?.0] = true;
    }
    for &(node, parent) in &skeleton.order {
        is_shown[node] |= parent.is_some_and(|parent| is_shown[parent]);
        if is_shown[node] && nodes[node]["extensions"]["KHR_node_visibility"]["visible"] == false {
            warnings.add("its hidden nodes are left out");
            is_shown[node] = false;
        }
        has_place[node] = true;
    }
    let mut found = Vec::new();
    for (index, node) in nodes.iter().enumerate().filter(|(index, _)| is_shown[*index]) {
        let is_listed_child = |child: &Value| document.entry("nodes", child).map(drop);
        node["children"].list().iter().try_for_each(is_listed_child)?;
        if !has_place[index] {
            return Err(damaged(format!("node {index} is its own ancestor")));
        }
        typed(node).map_err(|error| damaged(format!("nodes[{index}] is unsound ({error})")))?;
        found.extend(node["mesh"].present().map(|_| (index, node)));
    }
    Ok(found)
}

/// The bones of the skin that `node` has, which must be all that the influences of its `parts` name.
pub fn bones_of(node: &Value, parts: &[Part], accessors: &mut Accessors) -> Result<Vec<Bone>, Cause> {
    let document = accessors.document;
    let (index, skin) = document.entry("skins", &node["skin"])?;
    let joints = skin["joints"].list();
    accessors.buffers.spend(joints.len(), size_of::<Bone>())?;
    let matrices = skin["inverseBindMatrices"].present().map(|matrices| accessors.read(matrices, &[16])).transpose()?;
    let mut influences = parts.iter().flat_map(|part| &part.influences).flatten();
    if matrices.as_ref().is_some_and(|matrices| matrices.len() < joints.len())
        || influences.any(|(joint, _)| *joint >= joints.len())
    {
        return Err(damaged(format!("skin {index} has too few joints or matrices")));
    }
    let bone = |(index, joint)| {
        let from_mesh =
            matrices.as_ref().map_or(Mat4::IDENTITY, |matrices| Mat4::from_cols_array(&matrices.row(index)));
        Ok(Bone { node: document.entry("nodes", joint)?.0, from_mesh })
    };
    joints.iter().enumerate().map(bone).collect()
}

/// Where each copy of a node's mesh is, in that node.
pub fn instances_of(node: &Value, accessors: &mut Accessors) -> Result<Vec<Transform>, Cause> {
    let attributes = &node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    let mut table =
        |name: &str, width: usize| attributes[name].present().map(|table| accessors.read(table, &[width])).transpose();
    let tables = [table("TRANSLATION", 3)?, table("ROTATION", 4)?, table("SCALE", 3)?];
    let count = tables.iter().flatten().map(|table| table.len()).max().unwrap_or(1);
    if tables.iter().flatten().any(|table| table.len() != count) {
        return Err(damaged("the lists of a node's instances differ in length"));
    }
    let [translations, rotations, scales] = tables;
    let instance = |index: usize| Transform {
        translation: translations.as_ref().map_or(Vec3::ZERO, |table| table.row(index).into()),
        rotation: rotation_of(rotations.as_ref().map_or(Vec4::W, |table| table.row(index).into())),
        scale: scales.as_ref().map_or(Vec3::ONE, |table| table.row(index).into()),
    };
    Ok((0..count).map(instance).collect())
}
