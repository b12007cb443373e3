//! The user's own character. It is skinned here, as kiss3d skins only what its own loader has read.

use super::looks::add_look;
use crate::puppet::Puppet;
use crate::read::Part;
use kiss3d::prelude::{Pose3, SceneNode3d};

pub struct PuppetNodes {
    root: SceneNode3d,
    parts: Vec<(Part, SceneNode3d)>,
}

impl PuppetNodes {
    pub fn new(parent: &mut SceneNode3d, puppet: &Puppet) -> Self {
        let mut root = parent.add_group();
        Self { parts: add_look(&mut root, puppet.look(), true), root }
    }

    /// `feet` is the walker's body, whose origin is on the ground.
    pub fn show(&mut self, feet: Pose3, puppet: &Puppet, visible: bool) {
        self.root.set_pose(feet).set_visible(visible);
        let bones = puppet.bones();
        for (part, node) in &mut self.parts {
            let Part { positions, normals, .. } = part.skinned(&bones);
            node.modify_vertices(&mut |old| old.clone_from(&positions));
            node.modify_normals(&mut |old| old.clone_from(&normals));
        }
    }
}
