//! Turns a file's own meshes and materials into kiss3d's nodes.

use super::opaque;
use crate::read::{Alpha, Look, Map, Material, Part, Wrap};
use image::{Rgba, RgbaImage};
use kiss3d::glamx::{UVec2, Vec4};
use kiss3d::prelude::*;
use kiss3d::scene::AlphaMode;
use std::collections::HashMap;
use std::sync::Arc;
use wgpu::{AddressMode, FilterMode, TextureFormat};

const ANISOTROPY: u16 = 8;
/// An unlit material mostly glows. This much of it is lit, so that the player's shadow shows where they will land.
const LIT_SHARE: f32 = 0.45;
/// From an amount of light to sRGB.
const ENCODING: f32 = 1.0 / 2.2;

/// Adds a node to `parent` for each part, and returns it with the part as that is drawn.
pub fn add_look(parent: &mut SceneNode3d, look: &Look, is_animated: bool) -> Vec<(Part, SceneNode3d)> {
    let mut textures = Textures::default();
    // They are all kept until the end, as pictures are told apart by their addresses.
    let drawables: Vec<_> = look.parts.iter().map(|part| Drawable::new(part, &look.materials)).collect();
    let nodes: Vec<_> = drawables.iter().map(|drawable| drawable.add_to(parent, &mut textures, is_animated)).collect();
    drawables.into_iter().map(|drawable| drawable.part).zip(nodes).collect()
}

/// Uploads each picture once for each way that it is used.
#[derive(Default)]
struct Textures(HashMap<(*const RgbaImage, Wrap, bool, TextureFormat), Arc<Texture>>);

/// A part as it is drawn.
struct Drawable {
    part: Part,
    material: Material,
}

impl Drawable {
    fn new(part: &Part, materials: &[Material]) -> Self {
        let material = part.material.map_or_else(Material::default, |index| materials[index].clone());
        let part = part.clone().with_normals();
        if part.colours.is_empty() {
            return Self { part, material };
        }
        let mut part = part.unshared();
        let colour = if part.material.is_some() { material.colour } else { Vec4::ONE };
        let colour_map = Some(paint_vertex_colours(&mut part));
        Self { part, material: Material { colour, colour_map, ..material } }
    }

    fn add_to(&self, parent: &mut SceneNode3d, textures: &mut Textures, is_animated: bool) -> SceneNode3d {
        let Self { part, material } = self;
        let uvs = Some(part.uvs.clone()).filter(|uvs| !uvs.is_empty());
        let mesh = GpuMesh3d::new(
            part.positions.clone(),
            part.triangles.clone(),
            Some(part.normals.clone()),
            uvs,
            is_animated,
        );
        let mut node = parent.add_mesh(Rc::new(RefCell::new(mesh)), Vec3::ONE);
        node.enable_backface_culling(!material.is_two_sided);
        node.set_alpha_mode(match material.alpha {
            Alpha::Opaque => AlphaMode::Opaque,
            Alpha::Cut(cutoff) => AlphaMode::Mask(cutoff),
            Alpha::Blended => AlphaMode::Blend,
        });
        let smooth = part.colours.is_empty();
        let colour_map =
            material.colour_map.as_ref().map(|map| textures.get(map, TextureFormat::Rgba8UnormSrgb, smooth));
        colour_map.iter().for_each(|map| _ = node.set_texture(map.clone()));
        let opacity = material.colour.w;
        if material.is_unlit {
            let light = |share: f32| opaque(material.colour.truncate() * share);
            node.set_color(Color { a: opacity, ..light(LIT_SHARE) }).set_reflectance(0.0).set_roughness(1.0);
            colour_map.into_iter().for_each(|map| _ = node.set_emissive_map(map));
            return node.set_emissive(light(1.0 - LIT_SHARE));
        }
        node.set_color(Color { a: opacity, ..opaque(material.colour.truncate()) }).set_emissive(opaque(material.glow));
        node.set_metallic(material.metallic).set_roughness(material.roughness).set_reflectance(0.3);
        let mut attach = |map: &Option<Map>, format, set: fn(&mut SceneNode3d, Arc<Texture>) -> SceneNode3d| {
            map.iter().for_each(|map| _ = set(&mut node, textures.get(map, format, true)));
        };
        attach(&material.glow_map, TextureFormat::Rgba8UnormSrgb, SceneNode3d::set_emissive_map);
        attach(&material.normal_map, TextureFormat::Rgba8Unorm, SceneNode3d::set_normal_map);
        attach(&material.finish_map, TextureFormat::Rgba8Unorm, SceneNode3d::set_metallic_roughness_map);
        attach(&material.occlusion_map, TextureFormat::Rgba8Unorm, SceneNode3d::set_ao_map);
        node
    }
}

impl Textures {
    fn get(&mut self, map: &Map, format: TextureFormat, has_mipmaps: bool) -> Arc<Texture> {
        let upload = || {
            let wrap = match map.wrap {
                Wrap::Repeat => AddressMode::Repeat,
                Wrap::Mirror => AddressMode::MirrorRepeat,
                Wrap::Clamp => AddressMode::ClampToEdge,
            };
            let filter = if map.is_pixelated { FilterMode::Nearest } else { FilterMode::Linear };
            Texture::new(
                map.picture.width(),
                map.picture.height(),
                &map.picture,
                format,
                wrap,
                filter,
                has_mipmaps,
                ANISOTROPY,
            )
        };
        self.0.entry((Rc::as_ptr(&map.picture), map.wrap, map.is_pixelated, format)).or_insert_with(upload).clone()
    }
}

/// Kiss3d has no vertex colours, so each triangle gets four texels of a picture, which filtering blends as those would.
/// The part's vertices must be unshared.
fn paint_vertex_colours(part: &mut Part) -> Map {
    let across = part.triangles.len().isqrt() as u32 + 1;
    let mut picture = RgbaImage::new(2 * across, 2 * across);
    part.uvs.clear();
    for (index, &[a, b, c]) in (0..).zip(part.colours.as_chunks().0) {
        let origin = UVec2::new(index % across, index / across) * 2;
        let texels = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|offset| origin + offset);
        for (texel, colour) in texels.into_iter().zip([a, b, c, b + c - a]) {
            let encoded = colour.max(Vec3::ZERO).powf(ENCODING).extend(1.0) * 255.0;
            picture.put_pixel(texel.x, texel.y, Rgba(encoded.round().to_array().map(|part| part as u8)));
        }
        part.uvs.extend(texels[..3].iter().map(|texel| (texel.as_vec2() + 0.5) / (2 * across) as f32));
    }
    Map { picture: Rc::new(picture), wrap: Wrap::Clamp, is_pixelated: false }
}
