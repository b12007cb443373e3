//! A file's JSON, and the look-ups that name what is missing from it.

use crate::read::error::{Cause, damaged};
use crate::read::text::decode;
use gltf::binary::{self, Glb};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::borrow::Cow;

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

pub struct Document<'a> {
    pub root: Value,
    /// A GLB's own buffer.
    pub blob: Option<Cow<'a, [u8]>>,
}

impl<'a> Document<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Cause> {
        let (json, blob) = match Glb::from_slice(bytes) {
            Ok(glb) => (glb.json, glb.bin),
            Err(_) if !bytes.starts_with(b"glTF") => (bytes.into(), None),
            Err(gltf::Error::Binary(binary::Error::Version(version))) => {
                return Err(Cause::GltfVersion(version.to_string()));
            }
            Err(error) => return Err(damaged(format!("it is not as its header says ({error})"))),
        };
        // Some exporters pad with zeros.
        let mut root: Value = serde_json::from_str(decode(&json).trim_end_matches('\0')).map_err(damaged)?;
        make_plain(&mut root);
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

    /// The same entry as one of the gltf crate's types.
    pub fn typed<T: DeserializeOwned>(&self, list: &str, reference: &Value) -> Result<(usize, T), Cause> {
        let (index, entry) = self.entry(list, reference)?;
        Ok((index, T::deserialize(entry).map_err(|error| damaged(format!("{list}[{index}] is unsound ({error})")))?))
    }
}

/// Rewrites what JSON allows and the gltf crate's types do not: 1 as 1.0, and anything at all as `extras`.
fn make_plain(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.remove("extras");
            fields.values_mut().for_each(make_plain);
        }
        Value::Array(items) => items.iter_mut().for_each(make_plain),
        _ => {
            if let Some(whole) = value.as_f64().filter(|it| (0.0..=u32::MAX.into()).contains(it) && it.fract() == 0.0) {
                *value = Value::from(whole as u32);
            }
        }
    }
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

    fn whole(&self) -> Option<usize> {
        self.as_u64().map(|number| usize::try_from(number).unwrap_or(usize::MAX))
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
