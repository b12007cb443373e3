//! Turns models into kiss3d's nodes.

use super::{lit_colour, opaque};
use crate::art::{Finish, Mesh, Model, Paint};
use image::{GrayImage, Luma};
use kiss3d::prelude::*;
use std::sync::Arc;

/// The width of the tile picture, which holds two squares each way.
const TILE_METRES: f32 = 2.0;
const LIQUID_OPACITY: f32 = 0.72;

/// Adds a node to `parent` for each of the model's parts.
pub fn add_model(parent: &mut SceneNode3d, model: &Model) -> Vec<SceneNode3d> {
    model.parts.iter().map(|(mesh, paint)| apply_paint(parent.add_mesh(upload(mesh), Vec3::ONE), *paint)).collect()
}

fn upload(mesh: &Mesh) -> Rc<RefCell<GpuMesh3d>> {
    let positions = mesh.vertices.iter().map(|vertex| vertex.position).collect();
    let normals = mesh.vertices.iter().map(|vertex| vertex.normal).collect();
    let uvs = mesh.vertices.iter().map(|vertex| vertex.uv / TILE_METRES).collect();
    Rc::new(RefCell::new(GpuMesh3d::new(positions, mesh.triangles.clone(), Some(normals), Some(uvs), false)))
}

fn apply_paint(mut node: SceneNode3d, Paint { colour, finish, casts_shadows }: Paint) -> SceneNode3d {
    let light = |share: f32| opaque(colour.linear() * share);
    node.set_color(lit_colour(colour)).set_roughness(0.9).set_reflectance(0.2).enable_backface_culling(true);
    node.set_casts_shadows(casts_shadows);
    match finish {
        Finish::Matt => node,
        Finish::Glossy => node.set_roughness(0.35).set_reflectance(0.5),
        Finish::Tiled => node.set_texture(tiles()),
        Finish::Glowing => node.set_color(light(0.1)).set_emissive(light(1.5)),
        Finish::Liquid => {
            let tint = Color { a: LIQUID_OPACITY, ..lit_colour(colour) };
            node.set_color(tint).set_emissive(light(0.15)).set_roughness(0.12).set_reflectance(0.6)
        }
        Finish::Misty => node.set_color(light(0.35)).set_emissive(light(0.68)),
    }
}

fn tiles() -> Arc<Texture> {
    const SQUARE: u32 = 128;
    let shade = |x: u32, y: u32| {
        let on_seam = [x, y].iter().any(|pixel| (pixel + 1) % SQUARE < 2);
        Luma([if on_seam { 222 } else { [255, 238][((x / SQUARE + y / SQUARE) % 2) as usize] }])
    };
    TextureManager::get_global_manager(|textures| {
        textures.get("tiles").unwrap_or_else(|| {
            textures.set_generate_mipmaps(true);
            textures.set_anisotropy(8);
            // Of kiss3d's ways to add a texture, only this one makes it repeat.
            textures.add_image_with_color_space(GrayImage::from_fn(2 * SQUARE, 2 * SQUARE, shade).into(), "tiles", true)
        })
    })
}
