//! Why a file is refused, and what was left out of one that is not.

use super::*;
use rapier3d::glamx::Vec3;
use std::path::{Path, PathBuf};

/// After this many warnings, the rest are only counted.
const MOST_WARNINGS: usize = 12;

#[derive(Debug, thiserror::Error)]
#[error("cannot load the {kind} {}: {cause}", path.display())]
pub struct FileError {
    kind: &'static str,
    pub(super) path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("its name must end in {0}")]
    UnknownFormat(&'static str),
    #[error("{0}")]
    Unreadable(#[from] std::io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it was not given; drop or choose it together with the file that names it")]
    NotGiven,
    #[error("the file is empty")]
    Empty,
    #[error("it is over the limit of {MAX_MEGABYTES} MB")]
    TooLarge,
    #[error("it unpacks to over the limit of {MAX_UNPACKED_MEGABYTES} MB")]
    TooLargeUnpacked,
    #[error("it is over the limit of {MAX_TRIANGLES} triangles")]
    TooManyTriangles,
    #[error("a polygon has {0} corners, over the limit of {MAX_POLYGON_CORNERS}")]
    TooManyCorners(usize),
    #[error("it is {0} × {1} pixels, over the limit of {MAX_PICTURE_SIDE} a side")]
    PictureTooLarge(u32, u32),
    #[error("the textures together are over the limit of {MAX_MEGAPIXELS} megapixels")]
    TooManyPixels,
    #[error("it is not a sound PNG, JPEG, WebP, TGA or BMP picture ({0})")]
    BadPicture(#[from] image::ImageError),
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("it is glTF {0}, and only 2 is read")]
    GltfVersion(String),
    #[error("it needs the glTF extension {0}; export it without that")]
    NeedsExtension(String),
    #[error("its buffer {0}: {1}")]
    Buffer(String, Box<Cause>),
    #[error("the vertex {0} is not finite")]
    NotFinite(Vec3),
    #[error(
        "the vertex {0} is over the limit of {MAX_COORDINATE} m from the origin; for centimetres, add --scale 0.01"
    )]
    TooFar(Vec3),
    #[error("it has no faces, or none large enough to have an area")]
    NoFaces,
    #[error("by their names, none of its parts is solid; add --all-solid")]
    NothingSolid,
    #[error("it has no animation clips; export it with its animations, or add some with --clips")]
    NoClips,
    #[error("its clips are for another skeleton: the character has {0} of the {1} joints that they move")]
    OtherSkeleton(usize, usize),
    #[error("it has no part {0:?} to hide; its parts are {1}")]
    NoSuchPart(String, String),
}

impl Cause {
    pub fn in_file(self, kind: &'static str, path: &Path) -> FileError {
        FileError { kind, path: path.to_owned(), cause: self }
    }
}

pub(super) fn damaged(reason: impl ToString) -> Cause {
    Cause::Damaged(reason.to_string())
}

/// Each is said once.
#[derive(Default)]
pub(super) struct Warnings {
    said: Vec<String>,
    unsaid: usize,
}

impl Warnings {
    pub fn add(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if self.said.contains(&warning) {
            return;
        }
        if self.said.len() < MOST_WARNINGS { self.said.push(warning) } else { self.unsaid += 1 }
    }

    pub fn into_list(mut self) -> Vec<String> {
        self.said.extend((self.unsaid > 0).then(|| format!("and {} more", self.unsaid)));
        self.said
    }
}

/// Lines that tell the user what was left out of the file at `path`.
pub fn warning_lines(path: &Path, warnings: &[String]) -> Vec<String> {
    warnings.iter().map(|warning| format!("Warning: {}: {warning}", path.display())).collect()
}
