//! Reading files, within a limit on their size together.

use super::MAX_MEGABYTES;
use super::error::Cause;
use super::source::{GivenFile, Source};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

const MAX_BYTES: u64 = MAX_MEGABYTES as u64 * 1_000_000;

/// The folder that a file is in, where the files that it names are looked for.
pub(super) struct Folder {
    path: PathBuf,
    /// These take the place of the disk.
    given: Option<Rc<[GivenFile]>>,
    bytes_left: u64,
}

impl Folder {
    pub fn of(Source { path, given }: &Source) -> Self {
        Self { path: path.parent().unwrap_or(path).to_owned(), given: given.clone(), bytes_left: MAX_BYTES }
    }

    pub fn with_fresh_limit(&self) -> Self {
        Self { path: self.path.clone(), given: self.given.clone(), bytes_left: MAX_BYTES }
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, Cause> {
        if let Some(files) = self.given.clone() {
            let file = files.iter().find(|file| is_same_name(file.name.as_ref(), path.file_name().unwrap_or_default()));
            let bytes = file.ok_or(Cause::NotGiven)?.bytes.as_ref().ok_or(Cause::TooLarge)?;
            return self.spend(bytes.len() as u64).map(|()| bytes.clone());
        }
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(Cause::NotAFile);
        }
        self.spend(metadata.len())?;
        Ok(fs::read(path)?)
    }

    fn spend(&mut self, bytes: u64) -> Result<(), Cause> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(Cause::TooLarge)?;
        if bytes == 0 { Err(Cause::Empty) } else { Ok(()) }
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
                names.find(|name| is_same_name(name, part))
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

/// In any case. A letter that could not be decoded, as it was in an 8-bit encoding, stands for any.
fn is_same_name(real: &OsStr, written: &OsStr) -> bool {
    let (real, written) = (real.to_string_lossy(), written.to_string_lossy());
    let is_same = |(real, written): (char, char)| {
        real.eq_ignore_ascii_case(&written) || (written == char::REPLACEMENT_CHARACTER && !real.is_ascii())
    };
    real.chars().count() == written.chars().count() && real.chars().zip(written.chars()).all(is_same)
}
