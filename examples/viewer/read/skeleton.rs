//! A tree of nodes, and where a pose puts them.

use rapier3d::glamx::{Mat4, Quat, Vec3};

/// Where a node is in its parent.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// The transform that is `share` of the way to `other`.
    pub fn towards(&self, other: &Self, share: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: self.rotation.slerp(other.rotation, share),
            scale: self.scale.lerp(other.scale, share),
        }
    }
}

pub struct Skeleton {
    /// The pose that the file was saved in.
    pub rest: Vec<Transform>,
    pub names: Vec<String>,
    /// A node that is given as a matrix is never animated.
    pub(super) matrices: Vec<Option<Mat4>>,
    /// Each node with its parent, which comes before it. Nodes that are their own ancestors are missing.
    pub(super) order: Vec<(usize, Option<usize>)>,
}

/// What a vertex can follow: a node, and the way from the mesh's frame into that node's.
#[derive(Clone, Copy)]
pub struct Bone {
    pub node: usize,
    pub from_mesh: Mat4,
}

impl Skeleton {
    pub fn parent_of(&self, node: usize) -> Option<usize> {
        self.order.iter().find(|(child, _)| *child == node)?.1
    }

    /// `node`, and all that hangs from it.
    pub fn branch(&self, node: usize) -> Vec<usize> {
        let mut branch = vec![node];
        for &(child, parent) in &self.order {
            branch.extend(parent.filter(|parent| branch.contains(parent)).map(|_| child));
        }
        branch
    }

    /// Where `pose` puts each node, in the file's frame.
    pub fn places(&self, pose: &[Transform]) -> Vec<Mat4> {
        let mut places = vec![Mat4::IDENTITY; pose.len()];
        for &(node, parent) in &self.order {
            let local = self.matrices[node].unwrap_or_else(|| pose[node].matrix());
            places[node] = parent.map_or(local, |parent| places[parent] * local);
        }
        places
    }
}

/// What each of `bones` does to its vertices, when the nodes are at `places`.
pub(super) fn bone_matrices(bones: &[Bone], places: &[Mat4]) -> Vec<Mat4> {
    bones.iter().map(|bone| places[bone.node] * bone.from_mesh).collect()
}
