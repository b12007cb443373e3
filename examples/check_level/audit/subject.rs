//! One walker under test: its random input, and the checks that watch it.

use footwork::{Character, Controller, Parkour, Walker, WalkerConfig};
use rapier3d::prelude::*;

use super::Hero;
use super::checks::Checks;
use super::observed::{Asked, Observed};
use super::stepped::SteppedWorld;

pub struct Subject {
    pub hero: Hero,
    start: Vector,
    last_feet: Vector,
    stick: Vector,
    /// Until the next change of input.
    time_left: Real,
    checks: Checks,
}

impl Subject {
    pub fn new(world: &mut PhysicsWorld, start: Vector, config: WalkerConfig, abilities: Option<Parkour>) -> Self {
        let walker = Walker::spawn(world, start, config).expect("the start and the settings are sound");
        Self {
            hero: Character::new(walker, abilities),
            start,
            last_feet: start,
            stick: Vector::ZERO,
            time_left: 0.0,
            checks: Checks::at(start),
        }
    }

    pub fn feet(&self, world: &PhysicsWorld) -> Vector {
        world.bodies[self.hero.walker.body()].translation()
    }

    pub fn put_back(&mut self, world: &mut PhysicsWorld) {
        self.hero.walker.teleport(world, self.start).expect("the walker's body is still there");
        self.last_feet = self.start;
        self.checks = Checks::at(self.start);
    }

    pub fn fidget(&mut self, dt: Real, rng: &mut fastrand::Rng) {
        self.time_left -= dt;
        if self.time_left > 0.0 {
            return;
        }
        self.time_left = 0.2 + 1.5 * rng.f32();
        let heading = Rotation::from_rotation_y(rng.f32() * std::f32::consts::TAU) * Vector::X;
        self.stick = heading * [1.0, 1.0, 1.0, 1.0, 0.3, 0.0][rng.usize(..6)];
        self.hero.walker.walk(self.stick);
        self.hero.walker.set_jump(false);
        self.hero.walker.set_jump(rng.u8(..3) == 0);
        self.hero.walker.set_crouch(rng.u8(..12) == 0);
        if rng.u8(..12) == 0 {
            self.hero.walker.dash();
        }
    }

    /// How far it went over the level in the last tick, and what was wrong with that.
    pub fn check(&mut self, stepped: SteppedWorld<'_>) -> (Real, Option<String>) {
        let feet = self.feet(stepped.world);
        let from = std::mem::replace(&mut self.last_feet, feet);
        let asked = Asked { is_stick_released: self.stick == Vector::ZERO, ..Asked::default() };
        let fault = self.checks.check(&Observed::new(stepped, &self.hero.walker, from, asked), &self.hero);
        (if feet.is_finite() { (feet - from).with_y(0.0).length() } else { 0.0 }, fault)
    }

    pub fn describe(&self, world: &PhysicsWorld) -> String {
        let walker = &self.hero.walker;
        let feet = self.feet(world);
        let velocity = (feet - self.last_feet) / world.integration_parameters.dt;
        let footing = if walker.is_grounded() { "grounded" } else { "off the ground" };
        let ground = walker.ground().map(|ground| format!(" on {:.2} at {:.3}", ground.normal, ground.point.y));
        let hits: String = walker.hits().iter().map(|hit| format!(", hits {:.2}", hit.normal)).collect();
        let (state, stick) = (walker.state(), self.stick);
        format!(
            "{feet:.3} at {velocity:.2}, stick {stick:.1}, {state:?}, {footing}{}{hits}",
            ground.unwrap_or_default()
        )
    }
}
