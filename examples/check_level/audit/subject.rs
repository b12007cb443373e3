//! One walker under test: its random input, and the checks that watch it.

use footwork::{Character, Controller, Traversal, Walker, WalkerConfig};
use rapier3d::prelude::*;

use super::Hero;
use super::escape::FreedomCheck;
use super::speed::SpeedCheck;
use super::stance::StanceCheck;

/// Rapier reuses a contact as it was measured, so one that is nudging a walker can still show a gap this wide,
/// in metres.
const TOUCHING: Real = 0.005;

pub struct Subject {
    pub hero: Hero,
    start: Vector,
    last_feet: Vector,
    stick: Vector,
    /// Until the next change of input.
    time_left: Real,
    speed: SpeedCheck,
    stance: StanceCheck,
    freedom: FreedomCheck,
}

impl Subject {
    pub fn new(world: &mut PhysicsWorld, start: Vector, config: WalkerConfig, abilities: Option<Traversal>) -> Self {
        let walker = Walker::spawn(world, start, config).expect("the start and the settings are sound");
        Self {
            hero: Character::new(walker, abilities),
            start,
            last_feet: start,
            stick: Vector::ZERO,
            time_left: 0.0,
            speed: SpeedCheck::at(start),
            stance: StanceCheck::default(),
            freedom: FreedomCheck::at(start),
        }
    }

    pub fn feet(&self, world: &PhysicsWorld) -> Vector {
        world.bodies[self.hero.walker.body()].translation()
    }

    pub fn put_back(&mut self, world: &mut PhysicsWorld) {
        self.hero.walker.teleport(world, self.start).expect("the walker's body is still there");
        self.last_feet = self.start;
        self.speed = SpeedCheck::at(self.start);
        self.stance = StanceCheck::default();
        self.freedom = FreedomCheck::at(self.start);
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
    pub fn check(&mut self, world: &PhysicsWorld) -> (Real, Option<String>) {
        let feet = self.feet(world);
        let from = std::mem::replace(&mut self.last_feet, feet);
        if !(feet.is_finite() && world.bodies[self.hero.walker.body()].is_enabled()) {
            return (0.0, Some("went non-finite".into()));
        }
        let is_jostled = self.touches_loose_thing(world, 0.0);
        let is_on_level = self.hero.walker.ground().is_some_and(|ground| !is_dynamic(world, ground.collider));
        let is_idle = self.stick == Vector::ZERO && !self.touches_loose_thing(world, TOUCHING) && is_on_level;
        let fault = (self.passed_through(world, from).then(|| "passed through".into()))
            .or_else(|| self.speed.check(world, &self.hero.walker, from, is_jostled))
            .or_else(|| self.stance.check(world, &self.hero.walker, is_idle, is_jostled))
            .or_else(|| self.freedom.check(world, &self.hero));
        ((feet - from).with_y(0.0).length(), fault)
    }

    /// Whether the solver pushed it apart from another walker or a loose thing, or has it within `gap` of one.
    fn touches_loose_thing(&self, world: &PhysicsWorld, gap: Real) -> bool {
        let overlaps = |pair: &ContactPair| pair.find_deepest_contact().is_some_and(|(_, contact)| contact.dist < gap);
        world.narrow_phase.contact_pairs_with(self.hero.walker.collider()).any(|pair| {
            is_dynamic(world, pair.collider1)
                && is_dynamic(world, pair.collider2)
                && (pair.total_impulse_magnitude() > 0.0 || overlaps(pair))
        })
    }

    fn passed_through(&self, world: &PhysicsWorld, from: Vector) -> bool {
        let config = self.hero.walker.config();
        let shift = self.last_feet - from;
        let queries = world.query_pipeline_with_filter(QueryFilter::only_fixed());
        let crosses = |height: Real| queries.cast_ray(&Ray::new(from + Vector::Y * height, shift), 1.0, true).is_some();
        let knee = config.ground.step_height + config.body.radius;
        shift != Vector::ZERO && (crosses(knee) || crosses(self.hero.walker.height() - config.body.radius))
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

fn is_dynamic(world: &PhysicsWorld, collider: ColliderHandle) -> bool {
    world.colliders[collider].parent().is_some_and(|body| world.bodies[body].is_dynamic())
}
