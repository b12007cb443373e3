//! Reading files, within a limit on their size together.

use super::MAX_MEGABYTES;
use super::error::Cause;
use std::fs;
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = MAX_MEGABYTES as u64 * 1_000_000;

/// The folder that a file is in, where the files that it names are looked for.
pub(super) struct Folder {
    path: PathBuf,
    bytes_left: u64,
}

impl Folder {
    pub fn of(file: &Path) -> Self {
        Self { path: file.parent().unwrap_or(file).to_owned(), bytes_left: MAX_BYTES }
    }

    pub fn with_fresh_limit(&self) -> Self {
        Self { path: self.path.clone(), bytes_left: MAX_BYTES }
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, Cause> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(Cause::NotAFile);
        }
        if metadata.len() == 0 {
            return Err(Cause::Empty);
        }
        self.bytes_left = self.bytes_left.checked_sub(metadata.len()).ok_or(Cause::TooLarge)?;
        Ok(fs::read(path)?)
    }

    /// Where a file is, from this folder, that another file in the folder `within` calls `name`.
    ///
    /// Exporters write backslashes, the wrong case, and paths on the artist's own machine,
    /// so the bare name is tried too.
    pub fn locate(&self, within: &Path, name: &str) -> PathBuf {
        let name = name.replace('\\', "/");
        let bare = name.rsplit('/').next().unwrap_or_default();
        let places = [within.join(&name), within.join(bare), PathBuf::from(bare)];
        let found =
            places.iter().map(|place| self.in_its_own_case(place)).find(|place| self.path.join(place).is_file());
        found.unwrap_or_else(|| within.join(name))
    }

    fn in_its_own_case(&self, place: &Path) -> PathBuf {
        place.iter().fold(PathBuf::new(), |found, part| {
            let folder = Path::new(".").join(&self.path).join(&found);
            let other_case = || {
                let mut names = fs::read_dir(&folder).ok()?.flatten().map(|entry| entry.file_name());
                names.find(|name| name.eq_ignore_ascii_case(part))
            };
            let name = if folder.join(part).exists() { None } else { other_case() };
            found.join(name.as_deref().unwrap_or(part))
        })
    }

    pub fn read_located(&mut self, place: &Path) -> Result<Vec<u8>, Cause> {
        self.read(&self.path.join(place))
    }

    pub fn read_named(&mut self, name: &str) -> Result<Vec<u8>, Cause> {
        self.read_located(&self.locate(Path::new(""), name))
    }
}

pub(super) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub(super) fn without_utf8_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
