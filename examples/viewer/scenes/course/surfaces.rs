//! Ice, mud, a conveyor belt and a jump pad.

use super::terrain::{ROW, TERRACE_HEIGHT};
use crate::art::Finish::{Glossy, Glowing, Matt};
use crate::art::palette::*;
use crate::art::{Mesh, Sketch};
use crate::stage::{Solid, Stage};
use footwork::{Surface, Walker};
use rapier3d::prelude::*;

const THICKNESS: f32 = 0.08;
const BELT_MIDDLE: Vector = Vector::new(2.5, 0.0, 7.0);
const BELT_LENGTH: f32 = 7.0;
const BELT_SPEED: f32 = 2.0;
/// The distance between the arrows on the belt.
const ARROW_PITCH: f32 = 1.0;
const PAD_MIDDLE: Vector = Vector::new(-5.8, 0.0, 3.4);
/// The pad throws the walker here, in this many seconds.
const PAD_TARGET: Vector = Vector::new(-5.0, TERRACE_HEIGHT, ROW);
const PAD_FLIGHT: f32 = 1.9;

#[derive(Clone)]
pub struct Surfaces {
    ice: ColliderHandle,
    mud: ColliderHandle,
    belt: ColliderHandle,
    pad: ColliderHandle,
    /// How far the belt's arrows have moved along.
    belt_travel: f32,
}

impl Surfaces {
    pub fn build(stage: &mut Stage) -> Self {
        let rink = Solid::block([9.0, THICKNESS, 8.0], Glossy.of(ICE));
        let mut bog = Solid::drum(1.9, THICKNESS, Matt.of(EARTH));
        for (radius, spot) in [(0.5, [0.7, 0.0, 0.4]), (0.35, [-0.8, 0.0, -0.5]), (0.25, [-0.2, 0.0, 1.1])] {
            bog = bog.with_trim(Mesh::drum(radius, THICKNESS + 0.02, 0.01).at(spot), Matt.of(PEAT));
        }
        let belt = Solid::block([1.8, THICKNESS, BELT_LENGTH], Matt.of(INK))
            .with_trim(Mesh::rounded_box([2.1, THICKNESS - 0.02, BELT_LENGTH + 0.3], 0.02), Matt.of(GOLD));
        let pad = Solid::drum(0.9, THICKNESS, Matt.of(SLATE))
            .with_trim(Mesh::drum(0.7, THICKNESS + 0.02, 0.01), Glowing.of(CORAL));
        let mut lay = |solid: Solid, name: &str, middle: Vector| {
            stage.label(name, middle + Vector::Y * 0.7);
            stage.fix(solid, middle + Vector::Y * (THICKNESS / 2.0))
        };
        Self {
            ice: lay(rink, "Ice", Vector::new(-12.0, 0.0, 7.6)),
            mud: lay(bog, "Mud", Vector::new(1.6, 0.0, 0.8)),
            belt: lay(belt, "Belt", BELT_MIDDLE),
            pad: lay(pad, "Jump pad", PAD_MIDDLE),
            belt_travel: 0.0,
        }
    }

    pub fn of(&self, collider: ColliderHandle) -> Surface {
        let plain = Surface::default();
        match collider {
            _ if collider == self.ice => plain.with_traction(2.0),
            _ if collider == self.mud => plain.with_speed_factor(0.3),
            _ if collider == self.belt => plain.with_velocity(Vector::NEG_Z * BELT_SPEED),
            _ => plain,
        }
    }

    pub fn update(&mut self, world: &PhysicsWorld, walker: &mut Walker) {
        self.belt_travel = (self.belt_travel + BELT_SPEED * world.integration_parameters.dt) % ARROW_PITCH;
        if let Some(ground) = walker.ground().filter(|ground| ground.collider == self.pad) {
            walker.launch((PAD_TARGET - ground.point) / PAD_FLIGHT - world.gravity * (PAD_FLIGHT / 2.0));
        }
    }

    pub fn sketch(&self, sketch: &mut Sketch) {
        const ARROW_DEPTH: f32 = 0.35;
        let start = BELT_MIDDLE + Vector::new(0.0, THICKNESS + 0.01, BELT_LENGTH / 2.0 - ARROW_DEPTH);
        let places = (0..).map(|index| index as f32 * ARROW_PITCH + self.belt_travel);
        for along in places.take_while(|along| *along < BELT_LENGTH - ARROW_DEPTH) {
            let tip = start - Vector::Z * along;
            for side in [-0.6, 0.6] {
                sketch.line(tip, tip + Vector::new(side, 0.0, ARROW_DEPTH), GOLD, 4.0);
            }
        }
    }
}
