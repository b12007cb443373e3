//! Carrying a walker's memory to another world or another time, for a snapshot.

use rapier3d::prelude::*;

use super::collide::{add_walls_pressed, nearest_to_loads};
use super::config::tolerances::{CEILING_LEAN, GENTLE_SPEED, LEAST_LEAN, SAME_WAY};
use super::parts::Walker;
use super::reshaping::has_size;
use super::sense::{Footing, GroundQuery, Replay, Stance, footing_on_arrival, nearest_in_plane, nearest_to_legs};
use super::state::{Ground, HitList, Memory, WalkerEvent, WalkerHit};
use crate::math::is_zero;
use crate::world::integrator::Integrator;
use crate::world::walker_marks::Marks;
use crate::{Plan, View};

/// A normal that a search finds is taken for a stored one if it is within this cosine.
const NEARLY: Real = 0.9;

impl Walker {
    /// Its memory in a form that holds no handles, for another world.
    pub(crate) fn portable_memory(&self, body: &RigidBody) -> Memory {
        let Memory { intent, motor, support, jump, dash, posture, stun, root_motion, report, pace, drop_through } =
            self.parts.memory;
        Memory {
            intent: intent.portable(),
            motor: motor.portable(body, self.size().unit),
            support: support.portable(self.build.feet_of(body)),
            jump,
            dash,
            posture,
            stun,
            root_motion,
            report,
            pace,
            drop_through,
        }
    }

    /// What the solver and the game have done to its body's velocity since its last plan.
    pub(crate) fn last_push(&self, body: &RigidBody) -> Vector {
        self.parts.memory.motor.push_on(body)
    }

    /// Drops what it sensed in a replay, as the bodies round it are no longer where they were then.
    pub(crate) fn end_replay(&mut self) {
        self.cache.forget();
        self.parts.events.clear();
    }

    pub(crate) fn events_mut(&mut self) -> &mut Vec<WalkerEvent> {
        &mut self.parts.events
    }

    pub(crate) fn replay(&mut self) -> &mut Replay {
        &mut self.cache.replay
    }

    /// Takes a [portable](Self::portable_memory) memory, the way out of what it was hitting, and a way `up` if that is
    /// another. Its body must be in place already. The plan gives it its shape, and its ground its weight.
    pub(crate) fn recall(
        &mut self,
        view: &View<'_>,
        portable: &Memory,
        hit_normal: Vector,
        up: Option<Vector>,
    ) -> Plan {
        let Self { build, parts, cache } = self;
        let (body, own) = (&view.bodies[build.body()], &view.colliders[build.collider()]);
        up.inspect(|up| build.set_up(*up));
        // A paused world still had a time step when the snapshot was taken.
        let view = &if view.is_ticking() { *view } else { view.with_dt(view.parameters.dt) };
        let was_flat = parts.memory.posture.size(build.config()).is_flat();
        let last_ground = parts.memory.support.walkable().map(|ground| ground.collider);
        parts.memory = Memory {
            intent: portable.intent.placed(&parts.memory.intent),
            motor: portable.motor.placed(body, &Integrator::against_gravity(view, body)),
            posture: portable.posture.placed(&parts.memory.posture),
            ..*portable
        };
        parts.events.clear();
        parts.hits.clear();
        cache.forget();

        // Steering and abilities go by the last tick's hits, which a snapshot has no room for.
        let mut touched = HitList::new();
        if view.is_ticking() && !is_zero(hit_normal) {
            build.prepare(view.dt);
            let stance = Stance { sees_edits: true, ..Stance::new(view, body, own, build, &parts.memory) };
            let into_walls = stance.flatten(-hit_normal) * (GENTLE_SPEED * stance.unit);
            add_walls_pressed(&stance, into_walls, parts.memory.motor.platform(), &mut touched);
            agree_with_normals(&stance, hit_normal, &mut touched);
        }

        // Nothing below depends on the time step, which may be zero.
        let no_contacts = NarrowPhase::new();
        let view = &view.with_dt(1.0).in_replay(&no_contacts, &[]);
        build.prepare(view.dt);
        let stance = &Stance { sees_edits: true, ..Stance::new(view, body, own, build, &parts.memory) };
        let mut bearer = None;
        parts.memory.support = portable.support.placed(stance.feet, |ground: &Ground| {
            // Under a closed press, a search cannot tell the floor from the press.
            let is_under = |collider: &Collider| stance.is_within(collider, ground.point, stance.radius);
            if stance.is_flat() && last_ground.and_then(|last| view.colliders.get(last)).is_some_and(is_under) {
                return last_ground;
            }
            let ground_height = ground.point.dot(ground.normal) / ground.normal.dot(stance.up).max(LEAST_LEAN);
            let query = GroundQuery { ground_height, ..GroundQuery::placing(stance, stance.step) };
            let footing = ground.walkable.then(|| footing_on_arrival(stance, &query)).flatten();
            // Feet that back out from under a steep face keep to a plane whose edge they have left.
            // A one-way platform may only be passing them on its way down.
            let is_other = footing.is_none_or(|Footing { normal, collider, .. }| {
                normal.dot(ground.normal) < SAME_WAY || view.is_one_way(collider, &view.colliders[collider])
            });
            let in_plane = (ground.walkable && is_other).then(|| nearest_in_plane(stance, ground)).flatten();
            let underfoot = (in_plane.filter(|it| footing.is_none_or(|footing| footing.collider != *it)))
                .map(|collider| (collider, ground.point))
                .or(footing.map(|footing| (footing.collider, footing.contact)));
            bearer = underfoot.and_then(|(collider, point)| Some((stance.body_of(collider)?, stance.feet + point)));
            (underfoot.map(|(collider, _)| collider))
                .or_else(|| nearest_to_legs(stance, !ground.walkable))
                .or_else(|| nearest_to_loads(stance, ground.normal).filter(|_| !ground.walkable))
        });
        parts.hits.replace(view, &mut touched);
        parts.hits.keep();
        let ground = parts.memory.support.walkable().map(|ground| stance.body_of(ground.collider));
        parts.frame_body = ground.unwrap_or(parts.frame_body.filter(|_| !parts.memory.support.is_in_air()));
        let mut plan = Plan::new(stance.handle).with_wake(true);
        parts.weight.rest_on(stance, bearer, || 1.0, &mut plan);
        plan.keep_impulses_on(&[]);
        if !has_size(own, stance.size()) {
            parts.reshaping.add_to(&mut plan, view, build, stance.size(), was_flat);
        }
        plan.mark(stance.collider, own, Marks { is_dropping: stance.is_dropping, ..Marks::of(own) });
        plan
    }
}

/// Makes `found` agree with the `sum` of the normals that it had. Past a corner or an edge, a search finds another
/// normal or no hit at all.
fn agree_with_normals(stance: &Stance, sum: Vector, found: &mut HitList) {
    let Some(normal) = sum.try_normalize() else { return };
    match found.as_mut_slice() {
        [] => {
            let offset = stance.up * stance.step.midpoint(stance.knee) - normal * stance.radius;
            // What is nearest may only be the floor.
            let is_there = |it: &ColliderHandle| stance.is_within(&stance.view.colliders[*it], offset, stance.radius);
            let by_legs =
                || nearest_to_legs(stance, true).filter(is_there).filter(|_| normal.dot(stance.up) > -CEILING_LEAN);
            let point = stance.feet + offset;
            let collider = nearest_to_loads(stance, normal).or_else(by_legs);
            found.extend(collider.map(|collider| WalkerHit { collider, point, normal, speed: 0.0 }));
        }
        [hit] if sum.is_normalized() => hit.normal = sum,
        // Two unit vectors lie evenly about their sum.
        [first, second] if sum.length() < 2.0 => {
            if let Some(across) = (first.normal - second.normal).reject_from_normalized(normal).try_normalize() {
                let across = across * (1.0 - 0.25 * sum.length_squared()).sqrt();
                let normals = [0.5 * sum + across, 0.5 * sum - across];
                if normals[0].dot(first.normal).min(normals[1].dot(second.normal)) > NEARLY {
                    [first.normal, second.normal] = normals;
                }
            }
        }
        _ => {}
    }
}
