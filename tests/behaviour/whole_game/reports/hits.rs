//! `hits`: each is of something that is there, and nothing stops a walker dead without one.

use super::*;

/// A hit's point may be this far from the walker or from what it hit, in metres for a default walker.
const REACH: Real = 0.1;
/// A hit can stand for this many ticks after it was found.
const OLDEST_HIT: u32 = 2;
/// Losing this much more speed in a tick than braking explains is being stopped, in m/s.
const JOLT: Real = 3.0;

#[derive(Default)]
pub struct HitCheck {
    misplaced: Spell,
    /// Whether the last tick stopped it with no hit. One that is left to the solver shows an update later.
    owes_hit: bool,
}

impl HitCheck {
    pub fn check(&mut self, tick: &Tick<'_>) -> Option<String> {
        let hits = tick.seen.walker.hits();
        let owed_hit = std::mem::replace(&mut self.owes_hit, is_stopped_without_hit(tick));
        let is_malformed = |hit: &WalkerHit| !(hit.normal.is_normalized() && hit.speed >= 0.0 && hit.point.is_finite());
        let faults = [
            (hits.iter().any(is_malformed), "gave a malformed hit"),
            (
                self.misplaced.count(hits.iter().any(|hit| is_misplaced(tick, hit))) > OLDEST_HIT,
                "hits what is not there",
            ),
            (
                owed_hit && hits.is_empty() && tick.last.is_some() && !tick.now.is_interfered_with,
                if tick.seen.nearby.taller_walker {
                    "was shoved by a taller walker with no hit"
                } else {
                    "was stopped with no hit"
                },
            ),
        ];
        faults.into_iter().find(|(holds, _)| *holds).map(|(_, fault)| fault.into())
    }
}

fn is_misplaced(tick: &Tick<'_>, hit: &WalkerHit) -> bool {
    let Tick { seen, now, last, dt, scale, .. } = *tick;
    let other_speed = seen.stepped.body_of(hit.collider).map_or(0.0, |body| body.velocity_at_point(hit.point).length());
    let speed = now.velocity.length().max(last.map_or(0.0, |last| last.velocity.length())) + other_speed + hit.speed;
    let reach = REACH * scale.max(1.0) + speed * dt * OLDEST_HIT as Real;
    let loads = seen.reach_of_loads().unwrap_or(0.0);
    let on_axis = seen.feet.with_y(hit.point.y.clamp(seen.feet.y - loads, seen.feet.y + seen.figure.head + loads));
    // A taller walker's legs reach down from its capsule.
    let centre = seen.stepped.world.colliders.get(hit.collider).map(|other| other.compute_aabb().center());
    let beside_capsule = centre.filter(|_| seen.nearby.taller_walker).map(|centre| hit.point.with_y(centre.y));
    let is_on_other =
        [Some(hit.point), beside_capsule].into_iter().flatten().any(|at| is_near(seen, hit.collider, at, reach));
    hit.point.distance(on_axis) > loads.max(seen.figure.radius) + reach || !is_on_other
}

fn is_stopped_without_hit(tick: &Tick<'_>) -> bool {
    use WalkerState::{Falling, Jumping, Running, Walking};
    let Tick { seen, now, dt, .. } = *tick;
    let Some(last) = tick.last else { return false };
    let is_plain = |moment: Moment| {
        matches!(moment.state, Walking | Running | Jumping | Falling) && !moment.is_interfered_with && !moment.has_hits
    };
    let speed_in = |moment: Moment| level(moment.velocity).length().max(level(moment.own_velocity()).length());
    let braking = seen.walker.config().stride.braking.unwrap_or(Real::INFINITY) * dt;
    let (before, after) = (level(last.velocity).length().min(level(last.own_velocity()).length()), speed_in(now));
    // Rapier can cut a fast body's step short near a solid, and leave it its velocity.
    let after = after.max(level(seen.stepped.world.bodies[seen.walker.body()].linvel()).length());
    // On a steep flight, its speed goes into getting up or down.
    let after = if last.is_grounded && now.is_grounded { after.max(now.own_velocity().length()) } else { after };
    // A turn carries its forward speed round, which can cancel a sideways one.
    let turned = last.facing.distance(now.facing) * last.own_velocity().dot(last.facing).abs();
    // The ground that it lands on or climbs is not a hit, and speed that the solver gave it is not its own.
    // Nor is the speed at which it kept up with a prop that it has slipped off.
    let has_left_prop = seen.nearby.prop && now.is_grounded && now.ground.is_none();
    is_plain(last)
        && !has_left_prop
        && !last.is_touched
        && is_plain(now)
        && last.ground.map(|ground| ground.normal) == now.ground.map(|ground| ground.normal)
        && after < 0.3 * before
        && before - after > JOLT + braking + turned
}
