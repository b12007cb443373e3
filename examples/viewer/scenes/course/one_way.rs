//! Platforms that hold the walker from above only.
//!
//! One rule must be told twice: to rapier's hooks, so that the walker's body passes through, and to footwork's
//! ground filter, so that its feet do. Rapier's queries know nothing of hooks.

use super::terrain::ROW;
use crate::art::Finish::Matt;
use crate::art::palette::{SLATE, TEAL};
use crate::controls::Hero;
use crate::stage::{Solid, Stage};
use footwork::{Controller, Error, Physics, SurfaceMap, Walker};
use rapier3d::prelude::*;

const THICKNESS: f32 = 0.1;
/// Feet this near a platform's top count as on it.
const TOLERANCE: f32 = 0.15;

#[derive(Clone)]
pub struct OneWayPlatforms {
    /// What the walker was standing on when it asked to drop, and the height of its feet then.
    dropping: Option<(ColliderHandle, f32)>,
}

/// Which platforms hold the walker during one tick.
struct Rule {
    walker: RigidBodyHandle,
    feet: f32,
    dropping: Option<ColliderHandle>,
}

impl OneWayPlatforms {
    /// The middle of the ground under the platforms, which are a metre above one another.
    const FOOT: Vector = Vector::new(12.0, 0.0, ROW + 3.4);

    pub fn build(stage: &mut Stage) -> Self {
        for top in [1.0, 2.0, 3.0] {
            let mut platform = Solid::block([3.0, THICKNESS, 2.6], Matt.of(TEAL));
            platform.collider = platform.collider.active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
            stage.fix(platform, Self::FOOT + Vector::Y * (top - THICKNESS / 2.0));
        }
        for side in [-1.5, 1.5] {
            stage.fix(Solid::drum(0.08, 3.2, Matt.of(SLATE)), Self::FOOT + Vector::new(side, 1.6, 1.3));
        }
        stage.label("One-way platforms", Self::FOOT + Vector::new(0.0, 3.6, 1.3));
        Self { dropping: None }
    }

    pub fn drop_through(&mut self, world: &mut PhysicsWorld, walker: &Walker) {
        let body = &mut world.bodies[walker.body()];
        self.dropping = walker.ground().map(|ground| (ground.collider, body.translation().y));
        body.wake_up(true);
    }

    /// Updates the walker and steps the world, both under the same rule.
    pub fn step(&mut self, world: &mut PhysicsWorld, hero: &mut Hero, surfaces: &SurfaceMap<'_>) -> Result<(), Error> {
        let feet = world.bodies[hero.body()].translation().y;
        self.dropping.take_if(|(_, from)| (feet - *from).abs() > 2.0 * TOLERANCE);
        let rule = Rule { walker: hero.body(), feet, dropping: self.dropping.map(|(platform, _)| platform) };

        let is_ground = |_, handle, collider: &Collider| rule.holds(handle, collider);
        hero.update(&mut Physics::from(&mut *world).with_ground_filter(&is_ground).with_surfaces(surfaces))?;
        world.step_with_events(&rule, &());
        Ok(())
    }
}

impl Rule {
    fn holds(&self, handle: ColliderHandle, collider: &Collider) -> bool {
        let is_one_way = collider.active_hooks().contains(ActiveHooks::FILTER_CONTACT_PAIRS);
        let top = collider.translation().y + THICKNESS / 2.0;
        !is_one_way || (self.feet > top - TOLERANCE && self.dropping != Some(handle))
    }
}

impl PhysicsHooks for Rule {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let has_walker = [pair.rigid_body1, pair.rigid_body2].contains(&Some(self.walker));
        let holds = |handle| self.holds(handle, &pair.colliders[handle]);
        (!has_walker || (holds(pair.collider1) && holds(pair.collider2))).then(SolverFlags::default)
    }
}
