//! How a file says that it should be drawn.

use super::Part;
use image::RgbaImage;
use rapier3d::glamx::{Vec3, Vec4};
use std::rc::Rc;

#[derive(Default)]
pub struct Look {
    pub parts: Vec<Part>,
    pub materials: Vec<Material>,
}

impl Look {
    /// Whether it is more than bare geometry.
    pub fn has_colours(&self) -> bool {
        self.parts.iter().any(|part| part.material.is_some() || !part.colours.is_empty())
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
        }
    }
}

impl Material {
    /// A glow whose map is missing would light the whole surface.
    pub(super) fn without_lost_glow(self, names_glow_map: bool) -> Self {
        Self { glow: if names_glow_map && self.glow_map.is_none() { Vec3::ZERO } else { self.glow }, ..self }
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
