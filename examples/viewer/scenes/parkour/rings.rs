//! The rings to reach, in order, and the clock.

use super::causeway;
use super::keep::{SUMMIT, TERRACE, TOWER};
use super::ship::DECK;
use crate::art::Sketch;
use crate::art::palette::{CREAM, GOLD};
use crate::player::Player;
use rapier3d::prelude::*;

const RADIUS: f32 = 0.9;
/// The player's middle must come this near to a ring's.
const REACH: f32 = 1.4;

#[derive(Clone)]
struct Ring {
    /// In the frame of `body`, if there is one.
    centre: Vector,
    body: Option<RigidBodyHandle>,
}

#[derive(Clone)]
pub struct Rings {
    rings: Vec<Ring>,
    reached: usize,
    /// From the first ring to the last.
    seconds: f32,
}

impl Rings {
    pub fn new(ship: RigidBodyHandle) -> Self {
        let fixed = |centre: [f32; 3]| Ring { centre: centre.into(), body: None };
        let rings = vec![
            fixed([-3.5, 2.2, 7.4]),
            fixed([1.0, TERRACE + 1.0, 3.5]),
            fixed([0.0, TOWER + 1.0, -6.0]),
            fixed([0.0, SUMMIT + 1.0, -13.5]),
            fixed([0.0, -3.6, -25.0]),
            Ring { centre: Vector::Y * (DECK + 1.0), body: Some(ship) },
            fixed([0.0, 1.6, -56.0]),
            fixed([0.3, causeway::DECK + 1.8, -79.0]),
            fixed([0.0, causeway::DECK + 1.0, -94.0]),
            fixed([0.0, causeway::HEIGHTS + 1.0, -100.0]),
            fixed([0.0, causeway::HEIGHTS + 1.0, -113.0]),
            fixed([0.0, causeway::DECK + 1.0, -146.0]),
        ];
        Self { rings, reached: 0, seconds: 0.0 }
    }

    pub fn update(&mut self, world: &PhysicsWorld, player: &Player) {
        let Some(next) = self.rings.get(self.reached) else { return };
        if self.reached > 0 {
            self.seconds += world.integration_parameters.dt;
        }
        self.reached += usize::from(next.place(world).distance(player.middle(world, 1.0)) < REACH);
    }

    pub fn sketch(&self, world: &PhysicsWorld, sketch: &mut Sketch) {
        for (ring, (colour, width)) in self.rings[self.reached..].iter().zip([(GOLD, 7.0), (CREAM, 2.0)]) {
            let centre = ring.place(world);
            sketch.circle(centre, Vector::Z, centre + Vector::X * RADIUS, colour, width);
        }
    }

    pub fn readings(&self) -> Vec<(&'static str, String)> {
        vec![("Rings", format!("{} of {}", self.reached, self.rings.len())), ("Time", format!("{:.1} s", self.seconds))]
    }
}

impl Ring {
    fn place(&self, world: &PhysicsWorld) -> Vector {
        self.body.map_or(self.centre, |body| world.bodies[body].position() * self.centre)
    }
}
