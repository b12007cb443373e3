//! A run through rings that needs every move: first ledges, ladders, wall jumps and a swim, and then parkour. It heads along −Z.

mod causeway;
mod keep;
mod lagoon;
mod rings;
mod route;
mod ship;

use super::{Scene, island};
use crate::art::Finish::Matt;
use crate::art::palette::Colour;
use crate::art::{Paint, Sketch, props};
use crate::camera::Framing;
use crate::input::Input;
use crate::player::Player;
use crate::stage::{Solid, Stage};
use footwork::{Controller, Error, Physics, Surface};
use lagoon::Lagoon;
use rapier3d::prelude::*;
use rings::Rings;
use route::Route;
use ship::Ship;

/// What a collider is, in its `user_data`.
const LADDER: u128 = 1;
const STILL_WATER: u128 = 2;
const CURRENT: u128 = 3;
const SMOOTH: u128 = 4;
const CLIMBING_FACE: u128 = 5;
const ROPE: u128 = 6;
const ZIP_LINE: u128 = 7;

const LADDER_WIDTH: f32 = 0.8;
const LADDER_THICKNESS: f32 = 0.1;

#[derive(Clone)]
pub struct Parkour {
    lagoon: Lagoon,
    ship: Ship,
    rings: Rings,
    route: Route,
}

pub fn build(stage: &mut Stage) -> Parkour {
    keep::build(stage);
    causeway::build(stage);
    island::clouds(stage, Vector::NEG_Z * 15.0, 40.0);
    stage.start.feet = Vector::new(0.0, 0.0, 15.0);
    stage.framing = Framing { pitch: 0.22, distance: 7.0 };
    let lagoon = Lagoon::build(stage);
    let ship = Ship::build(stage);
    Parkour { lagoon, rings: Rings::new(ship.body()), ship, route: Route::default() }
}

fn surface_of(_: ColliderHandle, collider: &Collider) -> Surface {
    match collider.user_data {
        LADDER => Surface::ladder(),
        STILL_WATER => Surface::water(),
        CURRENT => Surface::water().with_velocity(lagoon::FLOW),
        SMOOTH => Surface::default().with_climbable(false),
        CLIMBING_FACE => Surface::climbing_face(),
        ROPE => Surface::rope(),
        ZIP_LINE => Surface::zip_line(),
        _ => Surface::default(),
    }
}

impl Scene for Parkour {
    fn update(&mut self, stage: &mut Stage, player: &mut Player) {
        self.lagoon.update(&stage.world, player);
        self.ship.sail(&mut stage.world);
        self.rings.update(&stage.world, player);
    }

    fn step(&mut self, world: &mut PhysicsWorld, player: &mut Player) -> Result<(), Error> {
        player.hero.update(&mut Physics::from(&mut *world).with_surfaces(&surface_of))?;
        world.step();
        Ok(())
    }

    fn demonstrate(&mut self, world: &PhysicsWorld, player: &Player) -> Option<Input> {
        Some(self.route.input(player, self.ship.ladder_foot(world)))
    }

    fn sketch(&self, world: &PhysicsWorld, player: &Player, sketch: &mut Sketch) {
        causeway::sketch_lines(player, sketch);
        self.lagoon.sketch(sketch);
        self.rings.sketch(world, sketch);
    }

    fn hint(&self) -> Option<[&'static str; 2]> {
        Some(["Reach each ring. C dives and lets go", "Reach each ring. East dives and lets go"])
    }

    fn readings(&self) -> Vec<(&'static str, String)> {
        self.rings.readings()
    }
}

/// Fixes the block between two corners.
fn block(stage: &mut Stage, low: [f32; 3], high: [f32; 3], paint: Paint) -> ColliderHandle {
    let (low, high) = (Vector::from(low), Vector::from(high));
    stage.fix(Solid::block(high - low, paint), low.midpoint(high))
}

/// A band of colour along the +Z lip of a block, to show that it can be caught.
fn lip(stage: &mut Stage, [left, right]: [f32; 2], top: f32, face: f32, colour: Colour) {
    let band = Solid::block([right - left + 0.02, 0.16, 0.2], Matt.of(colour));
    stage.scenery.place(band.model, Pose::from_translation(Vector::new(left.midpoint(right), top - 0.07, face - 0.09)));
}

/// A ladder that rises from the origin, and faces +Z.
fn ladder(height: f32) -> Solid {
    let sensor = ColliderBuilder::cuboid(LADDER_WIDTH / 2.0, height / 2.0, LADDER_THICKNESS / 2.0).sensor(true);
    let collider = sensor.user_data(LADDER).translation(Vector::Y * (height / 2.0));
    Solid { collider, model: props::ladder(LADDER_WIDTH, height) }
}
