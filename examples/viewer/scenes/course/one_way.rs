//! Platforms that hold the walker from above only, and that it can drop through.

use super::terrain::ROW;
use crate::art::Finish::Matt;
use crate::art::palette::{SLATE, TEAL};
use crate::controls::Hero;
use crate::stage::{Solid, Stage};
use footwork::{Controller, Error, Physics, SurfaceMap, passes_one_way};
use rapier3d::prelude::*;

const THICKNESS: f32 = 0.1;
/// The middle of the ground under the platforms, which are a metre above one another.
const FOOT: Vector = Vector::new(12.0, 0.0, ROW + 3.4);

pub fn build(stage: &mut Stage) {
    for top in [1.0, 2.0, 3.0] {
        let mut platform = Solid::block([3.0, THICKNESS, 2.6], Matt.of(TEAL));
        platform.collider = platform.collider.active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
        stage.fix(platform, FOOT + Vector::Y * (top - THICKNESS / 2.0));
    }
    for side in [-1.5, 1.5] {
        stage.fix(Solid::drum(0.08, 3.2, Matt.of(SLATE)), FOOT + Vector::new(side, 1.6, 1.3));
    }
    stage.label("One-way platforms", FOOT + Vector::new(0.0, 3.6, 1.3));
}

/// Updates the walker and steps the world, both under the same rule.
pub fn step(world: &mut PhysicsWorld, hero: &mut Hero, surfaces: &SurfaceMap<'_>) -> Result<(), Error> {
    let surfaces = |handle, collider: &Collider| surfaces(handle, collider).with_one_way(is_one_way(collider));
    hero.update(&mut Physics::from(&mut *world).with_surfaces(&surfaces))?;
    world.step_with_events(&Hooks, &());
    Ok(())
}

fn is_one_way(collider: &Collider) -> bool {
    collider.active_hooks().contains(ActiveHooks::FILTER_CONTACT_PAIRS)
}

struct Hooks;

impl PhysicsHooks for Hooks {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let passes = |body: Option<RigidBodyHandle>, handle: ColliderHandle| {
            let platform = &pair.colliders[handle];
            is_one_way(platform) && body.is_some_and(|body| passes_one_way(body, platform, pair.bodies, pair.colliders))
        };
        let is_passing = passes(pair.rigid_body1, pair.collider2) || passes(pair.rigid_body2, pair.collider1);
        (!is_passing).then(SolverFlags::default)
    }
}
