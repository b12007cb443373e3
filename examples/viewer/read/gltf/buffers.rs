//! A file's bytes, fetched and unpacked when they are first asked for.

use super::document::{Document, Json};
use crate::read::MAX_UNPACKED_MEGABYTES;
use crate::read::error::{Cause, damaged};
use crate::read::folder::Folder;
use data_url::DataUrl;
use meshoptimizer_rs::{Workspace, codec};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use std::collections::HashMap;
use std::rc::Rc;

pub struct Buffers<'a> {
    pub document: &'a Document<'a>,
    pub folder: Folder,
    buffers: HashMap<usize, Rc<[u8]>>,
    views: HashMap<usize, Rc<[u8]>>,
    bytes_left: usize,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document<'a>, folder: Folder) -> Self {
        Self {
            document,
            folder,
            buffers: HashMap::new(),
            views: HashMap::new(),
            bytes_left: MAX_UNPACKED_MEGABYTES * 1_000_000,
        }
    }

    /// Counts what is about to be unpacked. A small file can ask for any amount.
    pub fn spend(&mut self, count: usize, size: usize) -> Result<(), Cause> {
        self.bytes_left = self.bytes_left.checked_sub(count.saturating_mul(size)).ok_or(Cause::TooLargeUnpacked)?;
        Ok(())
    }

    /// A buffer view's bytes, and its stride if it gives one.
    pub fn view(&mut self, reference: &Value) -> Result<(Rc<[u8]>, Option<usize>), Cause> {
        let (index, view) = self.document.entry("bufferViews", reference)?;
        if !self.views.contains_key(&index) {
            let extensions = &view["extensions"];
            let bytes = match extensions["EXT_meshopt_compression"]
                .present()
                .or(extensions["KHR_meshopt_compression"].present())
            {
                Some(packing) => self.unpack(packing)?.into(),
                None => self.slice(view)?,
            };
            self.views.insert(index, bytes);
        }
        Ok((self.views[&index].clone(), view["byteStride"].whole().filter(|stride| *stride > 0)))
    }

    fn slice(&mut self, view: &Value) -> Result<Rc<[u8]>, Cause> {
        let buffer = self.buffer(&view["buffer"])?;
        let from_start = buffer.get(view["byteOffset"].whole().unwrap_or(0)..);
        let bytes = from_start.and_then(|rest| rest.get(..view["byteLength"].whole()?));
        let bytes = bytes.ok_or_else(|| damaged("a buffer view runs past the end of its buffer"))?;
        self.spend(bytes.len(), 1)?;
        Ok(bytes.into())
    }

    fn buffer(&mut self, reference: &Value) -> Result<Rc<[u8]>, Cause> {
        let (index, buffer) = self.document.entry("buffers", reference)?;
        if !self.buffers.contains_key(&index) {
            let bytes = match buffer["uri"].as_str() {
                Some(uri) => fetch(uri, &mut self.folder)
                    .map_err(|cause| Cause::Buffer(name_of(uri, index), cause.into()))?
                    .into(),
                None => self
                    .document
                    .blob
                    .as_deref()
                    .filter(|_| index == 0)
                    .ok_or_else(|| damaged(format!("buffer {index} has no data")))?
                    .into(),
            };
            self.buffers.insert(index, bytes);
        }
        Ok(self.buffers[&index].clone())
    }

    fn unpack(&mut self, packing: &Value) -> Result<Vec<u8>, Cause> {
        let packed = self.slice(packing)?;
        let [count, stride] = ["count", "byteStride"].map(|field| packing[field].whole().unwrap_or(0));
        self.spend(count, stride)?;
        let unknown = |field: &str| damaged(format!("its meshopt {field} {} is unknown", packing[field]));
        let decode = match packing["mode"].as_str() {
            Some("ATTRIBUTES") => codec::decode_vertex_buffer,
            Some("TRIANGLES") => codec::decode_index_buffer,
            Some("INDICES") => codec::decode_index_sequence,
            _ => return Err(unknown("mode")),
        };
        let unfilter = match packing["filter"].as_str() {
            None | Some("NONE") => |_: &mut [u8], _, _, _: &mut Workspace| Ok(()),
            Some("OCTAHEDRAL") => codec::decode_filter_oct,
            Some("QUATERNION") => codec::decode_filter_quat,
            Some("EXPONENTIAL") => codec::decode_filter_exp,
            Some("COLOR") => codec::decode_filter_color,
            _ => return Err(unknown("filter")),
        };
        let workspace = &mut Workspace::default();
        let bytes = decode(count, stride, &packed, workspace)
            .and_then(|mut bytes| unfilter(&mut bytes, count, stride, workspace).map(|()| bytes));
        bytes.map_err(|error| damaged(format!("its meshopt data cannot be unpacked ({error})")))
    }
}

/// The bytes that `uri` holds, or those of the file that it names.
pub fn fetch(uri: &str, folder: &mut Folder) -> Result<Vec<u8>, Cause> {
    match DataUrl::process(uri) {
        Ok(data) => Ok(data.decode_to_vec().map_err(damaged)?.0),
        Err(_) => folder.read_named(&percent_decode_str(uri).decode_utf8_lossy()),
    }
}

/// What to call entry `index` in a message.
pub fn name_of(uri: &str, index: usize) -> String {
    if uri.is_empty() || uri.starts_with("data:") { format!("number {index}") } else { uri.to_owned() }
}
