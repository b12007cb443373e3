//! Where a file comes from.

use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A file on disk, or one of several that a web page was given together.
#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    pub(super) given: Option<Rc<[GivenFile]>>,
}

pub struct GivenFile {
    pub name: String,
    /// There are none if it was too large to fetch.
    pub bytes: Option<Vec<u8>>,
}

impl Source {
    pub fn on_disk(path: &Path) -> Self {
        Self { path: path.to_owned(), given: None }
    }

    /// One for each of `files`, in which the others can be found by name.
    #[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
    pub fn each_of(files: Vec<GivenFile>) -> Vec<Self> {
        let files: Rc<[_]> = files.into();
        files.iter().map(|file| Self { path: file.name.clone().into(), given: Some(files.clone()) }).collect()
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
    }
}
