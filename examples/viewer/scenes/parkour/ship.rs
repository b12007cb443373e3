//! A ship that sails to and fro, and swings as it goes, with a ladder down its side.

use super::{LADDER_THICKNESS, ladder, lagoon};
use crate::art::Finish::Matt;
use crate::art::palette::*;
use crate::art::{Mesh, Model};
use crate::stage::{Solid, Stage};
use rapier3d::prelude::*;
use std::f32::consts::TAU;

/// The height of its deck above its origin, which is at the waterline.
pub const DECK: f32 = 2.4;
const DRAUGHT: f32 = 1.2;
const HALF_BEAM: f32 = 1.8;
const MIDDLE: Vector = Vector::new(0.0, lagoon::LEVEL, -34.0);
/// How far it sails each way in metres, how far it swings in radians, and how many seconds a round trip takes.
const RANGE: f32 = 7.0;
const SWING: f32 = 0.15;
const PERIOD: f32 = 30.0;
const LADDER_FOOT: Vector = Vector::new(0.0, -DRAUGHT, HALF_BEAM + LADDER_THICKNESS / 2.0);

#[derive(Clone)]
pub struct Ship {
    body: RigidBodyHandle,
    seconds: f32,
}

impl Ship {
    pub fn build(stage: &mut Stage) -> Self {
        let Solid { collider, mut model } = hull();
        let mast = Solid::drum(0.12, 6.0, Matt.of(WOOD));
        let mast_place = Pose::from_translation(Vector::new(-1.6, DECK + 3.0, 0.0));
        model.place(mast.model, mast_place);
        let sail = [[-1.45, DECK + 5.9, 0.0], [-1.45, DECK + 2.3, 0.0], [2.6, DECK + 2.3, 0.3]].map(Vector::from);
        model.add(Mesh::sheet([sail]), Matt.of(CREAM));
        let rungs = ladder(DRAUGHT + DECK);
        model.place(rungs.model, Pose::from_translation(LADDER_FOOT));

        let body = stage.spawn(Solid { collider, model }, RigidBodyBuilder::kinematic_position_based(), MIDDLE);
        let ladder_place = rungs.collider.position.append_translation(LADDER_FOOT);
        for part in [mast.collider.position(mast_place), rungs.collider.position(ladder_place)] {
            stage.world.insert_collider(part, Some(body));
        }
        Self { body, seconds: 0.0 }
    }

    pub fn body(&self) -> RigidBodyHandle {
        self.body
    }

    pub fn ladder_foot(&self, world: &PhysicsWorld) -> Vector {
        world.bodies[self.body].position() * LADDER_FOOT
    }

    /// Call this before updating the player, so that they see the coming move.
    pub fn sail(&mut self, world: &mut PhysicsWorld) {
        self.seconds = (self.seconds + world.integration_parameters.dt) % PERIOD;
        let turns = self.seconds / PERIOD;
        let wave = |count: f32| (TAU * count * turns).sin();
        let place = MIDDLE + Vector::new(RANGE * wave(1.0), 0.1 * wave(9.0), 0.0);
        world.bodies[self.body].set_next_kinematic_position(Pose::new(place, Vector::Y * SWING * wave(2.0)));
    }
}

/// It has upright sides, and a point at each end.
fn hull() -> Solid {
    let outline = [(-5.5, 0.0), (-3.0, HALF_BEAM), (3.0, HALF_BEAM), (5.5, 0.0), (3.0, -HALF_BEAM), (-3.0, -HALF_BEAM)];
    let corner = |index: usize, y: f32| {
        let (x, z) = outline[index % outline.len()];
        Vector::new(x, y, z)
    };
    let band = |low: f32, high: f32| {
        Mesh::sheet((0..outline.len()).flat_map(|at| {
            [
                [corner(at, low), corner(at + 1, low), corner(at + 1, high)],
                [corner(at, low), corner(at + 1, high), corner(at, high)],
            ]
        }))
    };
    let deck = Mesh::sheet((0..outline.len()).map(|at| [Vector::Y * DECK, corner(at, DECK), corner(at + 1, DECK)]));
    let model = Model::new(deck, Matt.of(WOOD))
        .with(band(-DRAUGHT, 0.4), Matt.of(INK))
        .with(band(0.4, DECK - 0.5), Matt.of(BLUE))
        .with(band(DECK - 0.5, DECK), Matt.of(CREAM));
    let corners: Vec<_> = (0..outline.len()).flat_map(|at| [corner(at, -DRAUGHT), corner(at, DECK)]).collect();
    Solid { collider: ColliderBuilder::convex_hull(&corners).expect("the hull has a volume"), model }
}
