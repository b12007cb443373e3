//! A character: meshes that follow bones, and the clips that move those.

use super::error::{Cause, FileError};
use super::folder::{Folder, extension_of};
use super::skeleton::{Bone, Skeleton, bone_matrices};
use super::{Clip, Look, Transform, gltf};
use rapier3d::glamx::Mat4;
use std::path::Path;

/// It has at least one triangle and one clip, and every vertex has a normal and influences.
pub struct CharacterFile {
    pub look: Look,
    pub skeleton: Skeleton,
    pub(super) bones: Vec<Bone>,
    pub clips: Vec<Clip>,
    pub warnings: Vec<String>,
}

pub fn read_character(path: &Path) -> Result<CharacterFile, FileError> {
    let read = || {
        if !matches!(extension_of(path).as_str(), "gltf" | "glb") {
            return Err(Cause::UnknownFormat(".gltf or .glb"));
        }
        let mut folder = Folder::of(path);
        gltf::parse_character(&folder.read(path)?, folder)
    };
    read().map_err(|cause| cause.in_file("character", path))
}

impl CharacterFile {
    /// What each bone does to its vertices in `pose`.
    pub fn bones_in(&self, pose: &[Transform]) -> Vec<Mat4> {
        self.bones_at(&self.skeleton.places(pose))
    }

    /// Likewise when the nodes are at `places`.
    pub fn bones_at(&self, places: &[Mat4]) -> Vec<Mat4> {
        bone_matrices(&self.bones, places)
    }
}
