//! A character: meshes that follow bones, and the clips that move those.

use super::error::{Cause, FileError, Warnings};
use super::folder::Folder;
use super::skeleton::{Bone, Skeleton, bone_matrices};
use super::{Clip, Look, Source, Transform, gltf};
use rapier3d::glamx::Mat4;
use std::collections::{HashMap, HashSet};

/// It has at least one triangle and one clip, and every vertex has a normal and influences.
pub struct CharacterFile {
    pub look: Look,
    pub skeleton: Skeleton,
    pub(super) bones: Vec<Bone>,
    pub clips: Vec<Clip>,
    pub warnings: Vec<String>,
}

/// Reads a character without its `hidden` parts, and adds the clips of other files that have the same joints.
pub fn read_character(source: &Source, hidden: &[String], more_clips: &[Source]) -> Result<CharacterFile, FileError> {
    let mut file = parse(source, "character", |bytes, folder| gltf::parse_character(bytes, folder, hidden))?;
    for more in more_clips {
        let name = more.path.file_stem().unwrap_or_default().to_string_lossy();
        parse(more, "clips of", |bytes, folder| file.add_clips(bytes, folder, &name))?;
    }
    if file.clips.is_empty() { Err(Cause::NoClips.in_file("character", &source.path)) } else { Ok(file) }
}

/// The names of a file's clips, and whether it has a skin. It is quick, and a file that cannot be read has neither.
pub fn clips_in(source: &Source) -> (Vec<String>, bool) {
    parse(source, "character", |bytes, _| gltf::names_of_clips(bytes)).unwrap_or_default()
}

fn parse<T>(
    source: &Source,
    kind: &'static str,
    parser: impl FnOnce(&[u8], Folder) -> Result<T, Cause>,
) -> Result<T, FileError> {
    let mut folder = Folder::of(source);
    let bytes = match source.extension().as_str() {
        "gltf" | "glb" => folder.read(&source.path),
        _ => Err(Cause::UnknownFormat(".gltf or .glb")),
    };
    bytes.and_then(|bytes| parser(&bytes, folder)).map_err(|cause| cause.in_file(kind, &source.path))
}

/// Without the prefix that Mixamo gives, which differs between downloads.
fn joint_name(name: &str) -> String {
    name.rsplit(':').next().unwrap_or(name).to_lowercase()
}

impl CharacterFile {
    /// A file's only clip takes the file's `name`, as all of Mixamo's are called the same.
    fn add_clips(&mut self, bytes: &[u8], folder: Folder, name: &str) -> Result<(), Cause> {
        let mut warnings = Warnings::default();
        let (clips, names) = gltf::parse_clips(bytes, folder, &mut warnings)?;
        let joints = self.skeleton.names.iter().enumerate().filter(|(_, name)| !name.is_empty());
        let joints: HashMap<_, _> = joints.map(|(node, name)| (joint_name(name), node)).collect();
        let moved: HashSet<_> =
            clips.iter().flat_map(|clip| &clip.channels).map(|it| joint_name(&names[it.node])).collect();
        let shared = moved.iter().filter(|name| joints.contains_key(*name)).count();
        if clips.is_empty() {
            return Err(Cause::NoClips);
        }
        // Either skeleton may have fingers that the other lacks, but any two have a root and a head.
        if shared == 0 || 2 * shared < moved.len().min(joints.len()) {
            return Err(Cause::OtherSkeleton(shared, moved.len()));
        }
        let is_alone = clips.len() == 1;
        for mut clip in clips {
            clip.channels
                .retain_mut(|it| joints.get(&joint_name(&names[it.node])).map(|node| it.node = *node).is_some());
            if is_alone {
                clip.name = name.to_owned();
            }
            if self.clips.iter().any(|known| known.name == clip.name) {
                clip.name = format!("{}#{}", clip.name, self.clips.len() + 1);
            }
            self.clips.extend((!clip.channels.is_empty()).then_some(clip));
        }
        self.warnings.extend(warnings.into_list().into_iter().map(|warning| format!("in {name}, {warning}")));
        Ok(())
    }

    /// What each bone does to its vertices in `pose`.
    pub fn bones_in(&self, pose: &[Transform]) -> Vec<Mat4> {
        self.bones_at(&self.skeleton.places(pose))
    }

    /// Likewise when the nodes are at `places`.
    pub fn bones_at(&self, places: &[Mat4]) -> Vec<Mat4> {
        bone_matrices(&self.bones, places)
    }
}
