//! `is_grounded` and `ground`.

use super::*;

/// A change to its own ground must be acted on within this many ticks.
const TICKS_TO_NOTICE: u32 = 2;
/// It counts as grounded for 0.15 s after it loses its footing.
const LONGEST_SCRAMBLE: Real = 0.15;
/// Feet this near to a floor, in metres for a default walker, are on it.
const ON_FLOOR: Real = 0.02;

#[derive(Default)]
pub struct FootingCheck {
    on_missing_ground: Spell,
    falling_while_grounded: Spell,
    standing_ungrounded: Spell,
}

impl FootingCheck {
    pub fn check(&mut self, tick: &Tick<'_>) -> Option<String> {
        let Tick { seen, now, dt, scale, .. } = *tick;
        // At an edge the point is under the feet, which overhang by up to a radius.
        let reach = seen.figure.radius + ON_FLOOR * scale + now.own_velocity().length() * dt;
        let is_missing = now.ground.is_some_and(|ground| {
            // A load that must clear a slope keeps the feet off it.
            let lift = seen.reach_of_loads().unwrap_or(0.0) * seen.walker.config().ground.slope_limit.tan();
            let is_off_feet = ground.walkable
                && (ground.point - seen.feet).length()
                    > seen.figure.knee + lift + 2.0 * reach + now.velocity.length() * dt;
            // What is too steep to stand on holds the capsule, so the feet can be well away from it.
            let reach =
                if ground.walkable { reach } else { reach + seen.figure.knee + seen.reach_of_loads().unwrap_or(0.0) };
            let knee = if ground.walkable { ground.point } else { seen.feet } + Vector::Y * seen.figure.knee;
            // In a crease, or as it rolls off an edge, the capsule itself rests on it.
            is_off_feet
                || !(is_near(seen, ground.collider, ground.point, reach) || is_near(seen, ground.collider, knee, reach))
        });
        let is_falling =
            now.is_grounded && now.ground.is_none() && now.velocity.y < -0.5 && !now.is_touched && !now.has_hits;
        let faults = [
            (self.on_missing_ground.count(is_missing) > TICKS_TO_NOTICE, "stands on ground that is not there"),
            (
                self.falling_while_grounded.seconds(is_falling, dt) > LONGEST_SCRAMBLE + 2.0 * dt,
                "is grounded as it falls",
            ),
            (
                self.standing_ungrounded.count(rests_on_floor_ungrounded(tick)) > TICKS_TO_NOTICE,
                "is not grounded on a floor",
            ),
        ];
        faults.into_iter().find(|(holds, _)| *holds).map(|(_, fault)| fault.into())
    }
}

/// Whether it says that it is falling, with its feet at or in level, firm ground.
fn rests_on_floor_ungrounded(tick: &Tick<'_>) -> bool {
    let Tick { seen, now, .. } = *tick;
    if now.is_grounded || now.state != WalkerState::Falling || seen.asked.throw.is_some() || seen.nearby.wind {
        return false;
    }
    let ray = Ray::new(seen.feet + Vector::Y * seen.figure.knee, Vector::NEG_Y);
    let floor = seen.stepped.ask_solids(|solids| solids.cast_ray_and_get_normal(&ray, seen.figure.knee, true));
    floor.is_some_and(|(collider, hit)| {
        let floor_rise = seen.stepped.carrying_velocity(collider, seen.feet).y;
        // Rapier's ray can meet the top of a hull that it passes by a centimetre or two.
        let is_over_it = is_near(seen, collider, ray.point_at(hit.time_of_impact), ON_FLOOR * tick.scale);
        is_over_it && hit.normal.y > 0.99 && !seen.stepped.is_dynamic(collider) && now.velocity.y <= floor_rise
    })
}
