//! Painted meshes, gathered into the look of one thing.

use super::Mesh;
use super::palette::Colour;
use rapier3d::glamx::{Pose3, Vec3};

#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    Matt,
    Glossy,
    /// Chequered in metre squares, which show speed and distance.
    Tiled,
    /// Gives its own light.
    Glowing,
    /// Half lit from within.
    Misty,
    /// Shiny, and seen through.
    Liquid,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Paint {
    pub colour: Colour,
    pub finish: Finish,
    pub casts_shadows: bool,
}

impl Finish {
    pub const fn of(self, colour: Colour) -> Paint {
        Paint { colour, finish: self, casts_shadows: !matches!(self, Self::Glowing | Self::Misty | Self::Liquid) }
    }
}

/// Holds one mesh for each paint, so a whole scene takes few draw calls.
#[derive(Clone, Default)]
pub struct Model {
    pub parts: Vec<(Mesh, Paint)>,
}

impl Model {
    pub fn new(mesh: Mesh, paint: Paint) -> Self {
        Self { parts: vec![(mesh, paint)] }
    }

    pub fn with(mut self, mesh: Mesh, paint: Paint) -> Self {
        self.add(mesh, paint);
        self
    }

    pub fn add(&mut self, mesh: Mesh, paint: Paint) {
        match self.parts.iter_mut().find(|(_, used)| *used == paint) {
            Some((part, _)) => part.join(mesh),
            None => self.parts.push((mesh, paint)),
        }
    }

    pub fn place(&mut self, other: Self, pose: Pose3) {
        for (mesh, paint) in other.parts {
            self.add(mesh.posed(pose), paint);
        }
    }

    pub fn scaled(self, scale: f32) -> Self {
        Self { parts: self.parts.into_iter().map(|(mesh, paint)| (mesh.scaled(Vec3::splat(scale)), paint)).collect() }
    }
}
