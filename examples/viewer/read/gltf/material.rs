//! Materials and their textures. What cannot be had is a warning.

use super::buffers::{Buffers, fetch, name_of};
use super::document::Json;
use crate::read::error::{Cause, Warnings, damaged};
use crate::read::folder::Folder;
use crate::read::pictures::Pictures;
use crate::read::{Alpha, Map, Material, Wrap};
use rapier3d::glamx::{Affine2, Vec2, Vec3, Vec4};
use serde_json::Value;
use std::collections::HashMap;

const NEAREST: usize = 9728;
const CLAMP: usize = 33071;
const MIRROR: usize = 33648;

/// The set of texture coordinates that a map uses, and what it does to them.
pub type Mapping = (usize, Affine2);

pub struct Materials {
    pub list: Vec<Material>,
    /// From the file's numbers to places in the list.
    known: HashMap<usize, (usize, Option<Mapping>)>,
    pictures: Pictures,
    /// Textures have a size limit of their own.
    folder: Folder,
}

impl Materials {
    pub fn new(folder: &Folder) -> Self {
        Self {
            list: Vec::new(),
            known: HashMap::new(),
            pictures: Pictures::default(),
            folder: folder.with_fresh_limit(),
        }
    }

    /// A material's place in the list, and the mapping of its textures if it has any.
    pub fn find(
        &mut self,
        reference: &Value,
        buffers: &mut Buffers,
        warnings: &mut Warnings,
    ) -> Result<(usize, Option<Mapping>), Cause> {
        let (index, json) = buffers.document.entry("materials", reference)?;
        if !self.known.contains_key(&index) {
            let mut shared = None;
            let material = material_of(json, |usage| {
                let mapping = mapping_of(usage.present()?);
                // Kiss3d has one set of coordinates for all of a mesh's maps.
                if shared.is_some_and(|shared| shared != mapping) {
                    warnings.add("maps that are laid out differently from their material's first are left out");
                    return None;
                }
                let map = self.map_of(usage, buffers, warnings);
                let map = map.inspect_err(|cause| warnings.add(format!("a texture is left out: {cause}"))).ok()??;
                shared = Some(mapping);
                Some(map)
            });
            self.known.insert(index, (self.list.len(), shared));
            self.list.push(material);
        }
        Ok(self.known[&index])
    }

    fn map_of(&mut self, usage: &Value, buffers: &mut Buffers, warnings: &mut Warnings) -> Result<Option<Map>, Cause> {
        let document = buffers.document;
        let (index, texture) = document.entry("textures", &usage["index"])?;
        let Some(source) =
            texture["source"].present().or(texture["extensions"]["EXT_texture_webp"]["source"].present())
        else {
            let formats = texture["extensions"].as_object().and_then(|extensions| extensions.keys().next());
            return Err(formats.map_or_else(
                || damaged(format!("texture {index} has no picture")),
                |name| Cause::NeedsExtension(name.clone()),
            ));
        };
        let (index, image) = document.entry("images", source)?;
        let uri = image["uri"].as_str();
        let name = name_of(uri.unwrap_or_default(), index);
        let picture = self.pictures.known(&name).unwrap_or_else(|| {
            let bytes = match uri {
                Some(uri) => fetch(uri, &mut self.folder),
                None => buffers.view(&image["bufferView"]).map(|(bytes, _)| bytes.to_vec()),
            };
            self.pictures.add(&name, bytes, warnings)
        });
        let sampler = document.entry("samplers", &texture["sampler"]).map_or(&Value::Null, |(_, sampler)| sampler);
        // Kiss3d wraps both ways alike, and clamping a picture that should repeat looks worse than the reverse.
        let wrap = match ["wrapS", "wrapT"].map(|way| sampler[way].whole()) {
            [Some(CLAMP), Some(CLAMP)] => Wrap::Clamp,
            [Some(MIRROR), _] | [_, Some(MIRROR)] => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        Ok(picture.map(|picture| Map { picture, wrap, is_pixelated: sampler["magFilter"].whole() == Some(NEAREST) }))
    }
}

fn material_of(json: &Value, mut map: impl FnMut(&Value) -> Option<Map>) -> Material {
    let extensions = &json["extensions"];
    let metal = &json["pbrMetallicRoughness"];
    let glossy = extensions["KHR_materials_pbrSpecularGlossiness"].present();
    let colour = glossy.map_or(&metal["baseColorFactor"], |glossy| &glossy["diffuseFactor"]);
    let texture = glossy.map_or(&metal["baseColorTexture"], |glossy| &glossy["diffuseTexture"]);
    let strength = extensions["KHR_materials_emissive_strength"]["emissiveStrength"].number_or(1.0);
    Material {
        colour: colour.numbers().map_or(Vec4::ONE, Vec4::from),
        glow: json["emissiveFactor"].numbers().map_or(Vec3::ZERO, Vec3::from) * strength,
        metallic: if glossy.is_some() { 0.0 } else { metal["metallicFactor"].number_or(1.0) },
        roughness: metal["roughnessFactor"].number_or(1.0),
        colour_map: map(texture),
        glow_map: map(&json["emissiveTexture"]),
        normal_map: map(&json["normalTexture"]),
        finish_map: map(&metal["metallicRoughnessTexture"]),
        occlusion_map: map(&json["occlusionTexture"]),
        alpha: match json["alphaMode"].as_str() {
            Some("MASK") => Alpha::Cut(json["alphaCutoff"].number_or(0.5)),
            Some("BLEND") => Alpha::Blended,
            _ => Alpha::Opaque,
        },
        is_two_sided: json["doubleSided"] == true,
        is_unlit: !extensions["KHR_materials_unlit"].is_null(),
        has_lost_texture: false,
    }
    .with_maps_named(!texture.is_null(), !json["emissiveTexture"].is_null())
}

fn mapping_of(usage: &Value) -> Mapping {
    let transform = &usage["extensions"]["KHR_texture_transform"];
    let scale = transform["scale"].numbers().map_or(Vec2::ONE, Vec2::from);
    let offset = transform["offset"].numbers().map_or(Vec2::ZERO, Vec2::from);
    let set = transform["texCoord"].whole().or(usage["texCoord"].whole()).unwrap_or(0);
    // The angle is counter-clockwise as seen, and v grows downwards.
    (set, Affine2::from_scale_angle_translation(scale, -transform["rotation"].number_or(0.0), offset))
}
