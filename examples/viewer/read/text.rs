//! Files of text.

use super::Source;
use super::error::FileError;
use super::folder::Folder;
use std::borrow::Cow;

/// It is UTF-8, unless a byte order mark says UTF-16. Only names and comments hold anything but ASCII.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// `kind` is what to call it in a message.
pub fn read_text(source: &Source, kind: &'static str) -> Result<String, FileError> {
    let bytes = Folder::of(source).read(&source.path).map_err(|cause| cause.in_file(kind, &source.path))?;
    Ok(decode(&bytes).into_owned())
}
