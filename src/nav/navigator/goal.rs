//! Where a navigator is bound in one tick.

use rapier3d::prelude::{Collider, Real, RigidBodyHandle, Vector};

use super::bodies::is_fixed;
use super::crowd::KeptOff;
use super::obstacles::solids_of;
use crate::check::is_sane;
use crate::math::flatten;
use crate::{Controller, Error, Senses, Target};

/// It stops with its axis this many of its radii from a solid body that it is sent to.
const STANDING_ROOM: Real = 1.35;
/// A target that moves slower than this, in m/s for a default walker, is standing.
pub(super) const STANDING: Real = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub point: Vector,
    /// Level, and relative to the walker's ground.
    pub velocity: Vector,
    /// How far from `point` to stop.
    pub distance: Real,
    pub body: Option<RigidBodyHandle>,
    pub purpose: Purpose,
    pub is_lost: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Stop,
    /// It passes through without stopping.
    Pass,
    /// It keeps its distance, and is no better off nearer.
    Follow,
    /// It is only the best place that there is, and not what was asked for.
    MakeDo,
    /// It is only getting out of the way, and does not stop there.
    Retreat,
}

impl Goal {
    pub fn at(point: Vector) -> Self {
        Self { point, velocity: Vector::ZERO, distance: 0.0, body: None, purpose: Purpose::Stop, is_lost: false }
    }

    /// Right on `target`. `last_seen` stands in for one that has been removed.
    pub fn on(senses: &Senses<'_>, target: Target, last_seen: Option<Vector>) -> Result<Self, Error> {
        let view = senses.view();
        let in_world =
            |point| Self { velocity: flatten(-senses.walker().ground_velocity(), senses.up()), ..Self::at(point) };
        Ok(match (target.body(), target.position(view).filter(|point| is_sane(*point))) {
            (Some(body), _) if body == senses.walker().body() => return Err(Error::TargetIsSelf(body)),
            (Some(body), None) => Self { is_lost: true, ..in_world(last_seen.ok_or(Error::TargetMissing(body))?) },
            (Some(body), Some(point)) => {
                let velocity = target.coming_shift(view, point) / senses.dt() - senses.walker().ground_velocity();
                Self { velocity: flatten(velocity, senses.up()), body: Some(body), ..Self::at(point) }
            }
            (None, point) => in_world(point.unwrap_or_default()),
        })
    }

    /// If it is within its body, the nearest side of that instead. A place on a deck stays as it is.
    pub fn beside_body(self, senses: &Senses<'_>) -> Self {
        let (config, up, solids) = (senses.walker().config(), senses.up(), solids_of(senses, self.body));
        let (step, knee) = (config.ground.step_height, config.ground.step_height + config.body.radius);
        let is_in_the_way = |solid: &Collider| {
            let low = senses.feet().dot(up) + 1.01 * step - self.point.dot(up);
            let heights = [step, knee, low.clamp(0.0, knee).max(0.01 * step)];
            heights.into_iter().any(|height| solid.shape().contains_point(solid.position(), self.point + up * height))
        };
        if !solids.clone().any(is_in_the_way) {
            return self;
        }
        let from = senses.feet() + up * knee;
        let sides = solids.map(|solid| solid.shape().project_point(solid.position(), from, true).point);
        // A deck that it stands on, or a roof over it, is no side.
        let sides = sides.filter(|side| flatten(side - from, up).length() > 0.1 * config.body.radius);
        let nearest = sides.min_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)));
        let lowered = |side: Vector| side - up * (side - senses.feet()).dot(up).clamp(0.0, knee);
        nearest.map_or(self, |side| Self { point: lowered(side), distance: STANDING_ROOM * config.body.radius, ..self })
    }

    /// To be near it is not to be there if scenery is between them. It must then get nearer, until it can see it.
    pub fn in_sight(self, senses: &Senses<'_>) -> Self {
        let is_near = self.distance > 0.0 && self.gap(senses) <= senses.walker().config().body.height;
        if is_near && self.is_hidden_from(senses, senses.feet()) { Self { distance: 0.0, ..self } } else { self }
    }

    /// Whether fixed scenery stands between it and a walker at `feet`.
    pub fn is_hidden_from(&self, senses: &Senses<'_>, feet: Vector) -> bool {
        let [eye, seen] =
            [feet, self.point].map(|feet| feet + senses.up() * (0.4 * senses.walker().config().body.height));
        let hit = senses.cast_ray(eye, seen - eye, eye.distance(seen));
        hit.is_some_and(|hit| is_fixed(senses, hit.body) && (hit.body.is_none() || hit.body != self.body))
    }

    /// How much further the walker has to go in a straight line, on the level. It is negative if it is too near.
    pub fn gap(&self, senses: &Senses<'_>) -> Real {
        flatten(self.point - senses.feet(), senses.up()).length() - self.distance
    }

    /// Whether it stands still, on the walker's ground or in the world. On a belt, the walker must walk to stay at such a one.
    pub fn is_standing(&self, senses: &Senses<'_>) -> bool {
        let in_world = flatten(self.velocity + senses.walker().ground_velocity(), senses.up());
        self.velocity.length().min(in_world.length()) <= STANDING * senses.scale()
    }

    /// The level unit vector towards it.
    pub fn way(&self, senses: &Senses<'_>) -> Vector {
        flatten(self.point - senses.feet(), senses.up()).normalize_or_zero()
    }

    /// Whether it is on the walker's own storey. It may be given at the feet or at the head.
    pub fn is_level(&self, senses: &Senses<'_>) -> bool {
        (self.point - senses.feet()).dot(senses.up()).abs() <= senses.walker().config().body.height + self.distance
    }

    /// Whether it is a place on ground that is too high to step onto, or under the one-way platform that the walker is on.
    ///
    /// A place that is under solid ground has only been given too low.
    pub fn is_on_other_ground(&self, senses: &Senses<'_>) -> bool {
        let (step, up, view) = (senses.walker().config().ground.step_height, senses.up(), senses.view());
        let rise = (self.point - senses.feet()).dot(up);
        let is_one_way = |handle| view.colliders.get(handle).is_some_and(|collider| view.is_one_way(handle, collider));
        let is_on_one_way = || senses.walker().ground().is_some_and(|ground| is_one_way(ground.collider));
        self.distance == 0.0
            && ((rise > step && senses.ground_under(self.point + up * (0.5 * step), step).is_some())
                || (rise < -step && is_on_one_way() && senses.ground_under(self.point, 0.5 * step).is_some()))
    }

    /// What a crowd must not shift the walker towards.
    pub fn kept_off(&self, senses: &Senses<'_>) -> Option<KeptOff> {
        (self.purpose == Purpose::Follow && self.distance > 0.0 && self.is_level(senses)).then(|| KeptOff {
            way: self.way(senses),
            gap: self.gap(senses),
            distance: self.distance,
            velocity: self.velocity,
        })
    }
}
