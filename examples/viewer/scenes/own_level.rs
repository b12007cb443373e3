//! The scene for `--level`.

use super::baking::Baking;
use super::{Built, Scene, island};
use crate::art::Finish::Tiled;
use crate::art::palette::{MIST, SAND};
use crate::art::{Mesh, Model, Paint};
use crate::level::Level;
use crate::stage::{LevelArt, Stage};
use footwork::WalkerConfig;
use rapier3d::parry::query::RayCast;
use rapier3d::prelude::*;

struct OwnLevel {
    has_own_look: bool,
}

impl Scene for OwnLevel {
    fn hint(&self) -> Option<[&'static str; 2]> {
        self.has_own_look.then_some(["T shows what is walkable", "Left trigger + Select shows what is walkable"])
    }
}

pub fn build(stage: &mut Stage, level: &Level, walkers: usize) -> Built {
    stage.world.insert_collider(ColliderBuilder::new(SharedShape::new(level.surface.clone())), None);

    let mut slopes = Model::default();
    let flatness_needed = WalkerConfig::default().ground.slope_limit.cos();
    let triangles = level.surface.triangles().map(|triangle| [triangle.a, triangle.b, triangle.c]);
    let (floors, walls): (Vec<_>, Vec<_>) =
        triangles.partition(|&[a, b, c]| (b - a).cross(c - a).normalize_or_zero().y.abs() >= flatness_needed);
    // Indoors, the level's own shadow would leave everything dull and the figure without one.
    let casts_shadows =
        !level.surface.intersects_local_ray(&Ray::new(level.start.feet + Vector::Y, Vector::Y), f32::MAX);
    for (triangles, colour) in [(floors, SAND), (walls, MIST)] {
        if !triangles.is_empty() {
            slopes.add(Mesh::sheet(triangles), Paint { casts_shadows, ..Tiled.of(colour) });
        }
    }

    stage.level = Some(LevelArt { own_look: level.look.clone(), slopes, casts_shadows });

    let bounds = level.surface.local_aabb();
    island::clouds(stage, bounds.center(), bounds.half_extents().length());
    stage.start = level.start;
    stage.lowest += bounds.mins.y;
    Ok(if walkers == 0 {
        Box::new(OwnLevel { has_own_look: level.look.is_some() })
    } else {
        Box::new(Baking::begin(stage, walkers)?)
    })
}
