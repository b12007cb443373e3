//! A file's JSON, and the look-ups that name what is missing from it.

use crate::read::error::{Cause, damaged};
use crate::read::folder::without_utf8_mark;
use serde_json::Value;

/// The beginnings of the names of the extensions that are read, or that do not change a shape.
const HARMLESS_EXTENSIONS: [&str; 20] = [
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "EXT_meshopt_compression",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_techniques_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_animation_",
    "KHR_audio",
    "KHR_xmp",
    "KHR_node_",
    "KHR_interactivity",
    "EXT_mesh_features",
    "EXT_structural_metadata",
    "MSFT_lod",
];
const GLB_HEADER: usize = 12;

pub struct Document<'a> {
    pub root: Value,
    /// A GLB's own buffer.
    pub blob: Option<&'a [u8]>,
}

impl<'a> Document<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Cause> {
        let (json, blob) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
        // Some exporters pad with zeros.
        let end = json.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
        let root: Value = serde_json::from_slice(without_utf8_mark(&json[..end])).map_err(damaged)?;
        if let Some(version) = root["asset"]["version"].as_str().filter(|version| !version.starts_with('2')) {
            return Err(Cause::GltfVersion(version.to_owned()));
        }
        let mut required = root["extensionsRequired"].list().iter().filter_map(Value::as_str);
        if let Some(name) = required.find(|name| !HARMLESS_EXTENSIONS.iter().any(|known| name.starts_with(known))) {
            return Err(Cause::NeedsExtension(name.to_owned()));
        }
        Ok(Self { root, blob })
    }

    /// The entry of a top-level `list` that `reference` points to, and its number.
    pub fn entry(&self, list: &str, reference: &Value) -> Result<(usize, &Value), Cause> {
        let entry = reference.whole().and_then(|index| Some((index, self.root[list].get(index)?)));
        entry.ok_or_else(|| damaged(format!("it uses {list}[{reference}], which it does not have")))
    }
}

/// The JSON chunk and any binary one.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Cause> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let cut_short = || damaged("it is shorter than its header says");
    if word(4) == Some(1) {
        return Err(Cause::GltfVersion("1".to_owned()));
    }
    let length = word(8).filter(|length| *length <= bytes.len()).ok_or_else(cut_short)?;
    let (mut json, mut blob) = (None, None);
    let mut at = GLB_HEADER;
    while at + 8 <= length {
        let chunk = word(at).and_then(|size| bytes[at + 8..].get(..size)).ok_or_else(cut_short)?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => blob = blob.or(Some(chunk)),
            _ => {}
        }
        at += 8 + chunk.len();
    }
    Ok((json.ok_or_else(|| damaged("its header leads to no JSON"))?, blob))
}

/// What is absent reads as null, and so as nothing.
pub trait Json {
    fn list(&self) -> &[Value];
    fn whole(&self) -> Option<usize>;
    fn number_or(&self, default: f32) -> f32;
    fn numbers<const N: usize>(&self) -> Option<[f32; N]>;
    fn present(&self) -> Option<&Value>;
}

impl Json for Value {
    fn list(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    /// JSON may write 1 as 1.0.
    fn whole(&self) -> Option<usize> {
        self.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
    }

    fn number_or(&self, default: f32) -> f32 {
        self.as_f64().map_or(default, |number| number as f32)
    }

    fn numbers<const N: usize>(&self) -> Option<[f32; N]> {
        let numbers: Option<Vec<_>> = self.list().iter().map(|number| Some(number.as_f64()? as f32)).collect();
        numbers?.try_into().ok()
    }

    fn present(&self) -> Option<&Value> {
        (!self.is_null()).then_some(self)
    }
}
