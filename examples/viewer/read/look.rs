//! How a file says that it should be drawn.

use super::Part;
use image::RgbaImage;
use rapier3d::glamx::{Vec3, Vec4};
use std::rc::Rc;

/// Colours for materials that have lost their textures, and are white without those.
const STAND_INS: [Vec3; 5] = [
    Vec3::new(0.55, 0.42, 0.28),
    Vec3::new(0.3, 0.36, 0.45),
    Vec3::new(0.3, 0.42, 0.24),
    Vec3::new(0.5, 0.27, 0.2),
    Vec3::new(0.42, 0.4, 0.38),
];
const WATER: Vec4 = Vec4::new(0.05, 0.3, 0.7, 0.55);

#[derive(Default)]
pub struct Look {
    pub parts: Vec<Part>,
    pub materials: Vec<Material>,
    /// Whether it is more than bare geometry, or materials that have all lost their textures.
    pub has_colours: bool,
}

impl Look {
    pub(super) fn new(parts: Vec<Part>, mut materials: Vec<Material>) -> Self {
        let is_coloured =
            |part: &Part| !part.colours.is_empty() || part.material.is_some_and(|it| !materials[it].has_lost_texture);
        let has_colours = parts.iter().any(is_coloured);
        for (material, stand_in) in materials.iter_mut().filter(|it| it.has_lost_texture).zip(STAND_INS.iter().cycle())
        {
            material.colour *= stand_in.extend(1.0);
        }
        Self { parts, materials, has_colours }
    }

    /// With a `surface` that looks like water.
    pub(super) fn with_water(mut self, surface: Part) -> Self {
        if !surface.triangles.is_empty() {
            self.parts.push(Part { material: Some(self.materials.len()), ..surface });
            self.materials.push(Material { colour: WATER, alpha: Alpha::Blended, ..Material::default() });
        }
        self
    }
}

/// Colours are amounts of light, not sRGB.
#[derive(Clone)]
pub struct Material {
    pub colour: Vec4,
    pub glow: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    pub colour_map: Option<Map>,
    pub glow_map: Option<Map>,
    pub normal_map: Option<Map>,
    /// Roughness in green and metal in blue.
    pub finish_map: Option<Map>,
    pub occlusion_map: Option<Map>,
    pub alpha: Alpha,
    pub is_two_sided: bool,
    /// Whether its lighting is painted on already.
    pub is_unlit: bool,
    /// Whether it names a colour map that could not be had.
    pub has_lost_texture: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            colour: Vec3::splat(0.8).extend(1.0),
            glow: Vec3::ZERO,
            metallic: 0.0,
            roughness: 0.9,
            colour_map: None,
            glow_map: None,
            normal_map: None,
            finish_map: None,
            occlusion_map: None,
            alpha: Alpha::Opaque,
            is_two_sided: true,
            is_unlit: false,
            has_lost_texture: false,
        }
    }
}

impl Material {
    /// Allows for the maps that it names and lacks. A glow whose map is missing would light the whole surface.
    pub(super) fn with_maps_named(self, names_colour_map: bool, names_glow_map: bool) -> Self {
        Self {
            has_lost_texture: names_colour_map && self.colour_map.is_none(),
            glow: if names_glow_map && self.glow_map.is_none() { Vec3::ZERO } else { self.glow },
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// What is less opaque than this is not drawn.
    Cut(f32),
    Blended,
}

#[derive(Clone)]
pub struct Map {
    pub picture: Rc<RgbaImage>,
    pub wrap: Wrap,
    pub is_pixelated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}
