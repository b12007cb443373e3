//! The scene for `--level`.

use super::baking::Baking;
use super::{Built, Scene, folk, island};
use crate::art::Finish::{Liquid, Matt, Tiled};
use crate::art::palette::{GOLD, MIST, SAND, SEA};
use crate::art::{Mesh, Model, Paint};
use crate::level::Level;
use crate::player::Player;
use crate::read::FeatureKind;
use crate::stage::{LevelArt, Stage};
use footwork::{Error, WalkerConfig};
use rapier3d::parry::query::RayCast;
use rapier3d::prelude::*;
use std::rc::Rc;

#[derive(Clone)]
struct OwnLevel(Rc<Level>);

impl Scene for OwnLevel {
    fn step(&mut self, world: &mut PhysicsWorld, player: &mut Player) -> Result<(), Error> {
        folk::step_among_surfaces(world, player)
    }

    fn click(&mut self, stage: &mut Stage, _: &Player, sight_line: Ray) {
        if let Some(start) = self.0.start_along(sight_line) {
            (stage.start, stage.has_new_start) = (start, true);
        }
    }

    fn hint(&self) -> Option<[&'static str; 2]> {
        Some(["Click a floor to start there. T shows what is walkable", "Left trigger + Select shows what is walkable"])
    }
}

pub fn build(stage: &mut Stage, level: &Rc<Level>, walkers: usize) -> Built {
    stage.world.insert_collider(ColliderBuilder::new(SharedShape::new(level.surface.clone())), None);

    let mut slopes = Model::default();
    let flatness_needed = WalkerConfig::default().ground.slope_limit.cos();
    let triangles = level.surface.triangles().map(|triangle| [triangle.a, triangle.b, triangle.c]);
    let (floors, walls): (Vec<_>, Vec<_>) =
        triangles.partition(|&[a, b, c]| (b - a).cross(c - a).normalize_or_zero().y.abs() >= flatness_needed);
    // Indoors, the level's own shadow would leave everything dull and the figure without one.
    let casts_shadows =
        !level.surface.intersects_local_ray(&Ray::new(level.start.get().feet + Vector::Y, Vector::Y), f32::MAX);
    for (triangles, colour) in [(floors, SAND), (walls, MIST)] {
        if !triangles.is_empty() {
            slopes.add(Mesh::sheet(triangles), Paint { casts_shadows, ..Tiled.of(colour) });
        }
    }
    for (feature, sensor) in &level.features {
        let (user_data, paint) = match feature.kind {
            FeatureKind::Water => (folk::WATER, Liquid.of(SEA)),
            FeatureKind::Ladder => (folk::LADDER, Matt.of(GOLD)),
            FeatureKind::Rope => (folk::ROPE, Matt.of(GOLD)),
        };
        stage.world.insert_collider(sensor.clone().user_data(user_data), None);
        slopes.add(Mesh::sheet(feature.triangles.clone()), paint);
    }

    stage.level = Some(LevelArt { own_look: level.look.clone(), slopes, casts_shadows });

    let bounds = level.surface.local_aabb();
    island::clouds(stage, bounds.center(), bounds.half_extents().length());
    stage.start = level.start.get();
    stage.lowest += bounds.mins.y;
    Ok(if walkers == 0 { Box::new(OwnLevel(level.clone())) } else { Box::new(Baking::begin(stage, walkers)?) })
}
