//! The checks that every audit holds a walker to, on still ground or moving.

use footwork::{Ability, Character, Controller};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::escape::FreedomCheck;
use super::observed::Observed;
use super::speed::SpeedCheck;
use super::stance::StanceCheck;

pub struct Checks {
    speed: SpeedCheck,
    stance: StanceCheck,
    freedom: FreedomCheck,
}

impl Checks {
    /// For a walker that has just been put at `feet`.
    pub fn at(feet: Vector) -> Self {
        Self { speed: SpeedCheck::at(feet), stance: StanceCheck::default(), freedom: FreedomCheck::at(feet) }
    }

    /// The first thing that was wrong with a tick.
    pub fn check(&mut self, seen: &Observed<'_>, hero: &Character<impl Ability + Clone>) -> Option<String> {
        if !(seen.feet.is_finite() && seen.stepped.world.bodies[hero.body()].is_enabled()) {
            return Some("went non-finite".into());
        }
        passed_through(seen)
            .map(|solid| format!("passed through: a {solid}"))
            .or_else(|| self.speed.check(seen))
            .or_else(|| self.stance.check(seen))
            .or_else(|| (!seen.asked.is_navigating).then(|| self.freedom.check(seen.stepped, hero)).flatten())
    }

    /// For a walker that has been moved between ticks, as the origin shifted or by a correction.
    #[allow(dead_code, reason = "only the whole-game audit does either")]
    pub fn shift_by(&mut self, offset: Vector) {
        self.speed.shift_by(offset);
        self.stance.shift_by(offset);
        self.freedom.shift_by(offset);
    }
}

/// The solid that its knee or its head crossed, as seen from that solid.
pub fn passed_through(seen: &Observed<'_>) -> Option<String> {
    let crosses = |height: Real| {
        let (start, to) = (seen.from + Vector::Y * height, seen.feet + Vector::Y * height);
        let bounds = Aabb::new(start.min(to), start.max(to)).loosened(seen.nearby.speed * seen.stepped.dt());
        seen.stepped.ask_solids(|solids| {
            let crossed = solids.intersect_aabb_conservative(bounds).find(|&(handle, collider)| {
                let from = seen.stepped.moved_with(handle, start);
                let ray = Ray::new(from, to - from);
                // Rapier does not sweep one dynamic body against another, so a fast prop can leap past or into a walker.
                // A fast walker can leap past a ball, which it leaves to the solver.
                let travel = if collider.shape().as_ball().is_some() { from.distance(to) } else { 0.0 };
                let is_leaping =
                    seen.stepped.is_dynamic(handle) && from.distance(start).max(travel) > seen.figure.radius;
                let is_crossing = |time: Real| time > 0.0 || !seen.stepped.is_dynamic(handle);
                from != to
                    && !seen.stepped.surface(handle).is_one_way()
                    && !is_leaping
                    && collider.shape().cast_ray(collider.position(), &ray, 1.0, true).is_some_and(is_crossing)
            });
            crossed.map(|(_, collider)| format!("{:?} at {:.2}", collider.shape().shape_type(), collider.translation()))
        })
    };
    crosses(seen.figure.knee).or_else(|| crosses(seen.figure.head))
}
