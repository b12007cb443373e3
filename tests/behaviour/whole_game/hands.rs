//! What must hold for what a walker has picked up, and for one that is suspended or resumed.

use super::orders::Order;
use super::player::{Hero, scale_of};
use crate::audit::observed::{Figure, Observed};
use crate::audit::stepped::overlaps;
use crate::rig::*;

/// A load may be this many metres from where its joint holds it, and further for this many seconds.
const STEADY: Real = 0.05;
const LONGEST_JOLT: Real = 0.3;
/// A resumed capsule may be this many radii deep in a solid.
const OVERLAP: Real = 0.1;

#[derive(Default)]
pub struct LoadCheck {
    unsteady_for: Real,
    walled_off_for: Real,
}

impl LoadCheck {
    pub fn check(&mut self, seen: &Observed<'_>, hero: &Hero) -> Option<String> {
        let world = seen.stepped.world;
        let Some(handle) = hero.abilities.1.as_ref().and_then(Carry::load) else {
            *self = Self::default();
            return None;
        };
        let (own, load) = (&world.bodies[hero.body()], &world.bodies[handle]);
        let Some((_, joint)) = world.impulse_joints.joints_between(hero.body(), handle).next() else {
            // Of two that reach for one thing at once, one learns of its loss a tick later.
            let is_new = seen.walker.events().contains(&WalkerEvent::PickedUp) || seen.walker.time_scale() == 0.0;
            return (!is_new).then(|| "has a load on no joint".into());
        };
        let miss = (own.position() * joint.data.local_frame1.translation).distance(load.translation());
        let chest = seen.feet + Vector::Y * 0.5 * seen.walker.height();
        let ray = Ray::new(chest, load.center_of_mass() - chest);
        let is_solid = |handle, _: &Collider| !seen.stepped.is_passed_through(handle);
        let scenery =
            world.query_pipeline_with_filter(QueryFilter::exclude_dynamic().exclude_sensors().predicate(&is_solid));
        let run_if = |holds: bool, seconds: Real| if holds { seconds + seen.stepped.dt() } else { 0.0 };
        self.unsteady_for = run_if(miss > STEADY * scale_of(seen.walker.config()).max(1.0), self.unsteady_for);
        let is_walled_off = seen.walker.time_scale() > 0.0 && scenery.cast_ray(&ray, 1.0, true).is_some();
        self.walled_off_for = run_if(is_walled_off, self.walled_off_for);
        let faults = [
            (self.unsteady_for > LONGEST_JOLT, "holds its load unsteadily"),
            (self.walled_off_for > LONGEST_JOLT, "holds its load through a wall"),
        ];
        faults.into_iter().find(|(holds, _)| *holds).map(|(_, fault)| fault.into())
    }
}

pub fn while_suspended(seen: &Observed<'_>) -> Option<String> {
    let world = seen.stepped.world;
    let faults = [
        (world.bodies[seen.walker.body()].is_enabled() || seen.feet != seen.from, "is in the world while suspended"),
        (world.impulse_joints.attached_joints(seen.walker.body()).next().is_some(), "holds a load while suspended"),
    ];
    faults.into_iter().find(|(holds, _)| *holds).map(|(_, fault)| fault.into())
}

/// Its capsule must be clear of the scenery that stands still.
pub fn on_resuming(seen: &Observed<'_>, orders: &[Order]) -> Option<String> {
    if !orders.iter().any(|order| matches!(order, Order::Resume(_))) || seen.asked.is_disturbed {
        return None;
    }
    let Figure { knee, head, radius } = seen.figure;
    let capsule = Capsule::new(Vector::Y * knee, Vector::Y * head, (1.0 - OVERLAP) * radius);
    let (pose, scenery) = (Pose::from_translation(seen.from), QueryFilter::only_fixed().exclude_sensors());
    let queries = seen.stepped.world.query_pipeline_with_filter(scenery);
    let mut near = queries.intersect_aabb_conservative(capsule.aabb(&pose));
    near.any(|(handle, it)| {
        it.is_enabled()
            && !seen.stepped.surface(handle).is_one_way()
            && overlaps(&pose, &capsule, it.position(), it.shape())
    })
    .then(|| "resumed inside a solid".into())
}
