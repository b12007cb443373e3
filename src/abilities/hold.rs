//! Holding on to a place on a collider, which may move and turn.

use rapier3d::prelude::*;

use crate::check::is_sane;
use crate::math::{capped, flatten, sin_cos};
use crate::{Movement, Senses, StateReader, StateValue, StateWriter, Surface};

/// The gap that it keeps from what it climbs, in metres for a default walker. With less, seams would catch it.
const CLEARANCE: Real = 0.03;
/// A shove of more than this knocks it off, in m/s for a default walker.
pub(super) const KNOCK_OFF_SPEED: Real = 3.0;
/// So does being kept this many radii to one side of where it should be, or this share of its height above or below.
const SIDEWAYS_REACH: Real = 2.0;
const UPWARD_REACH: Real = 0.6;

/// A dynamic body is firm if it has this many times the walker's mass. Another walker must not be.
const FIRM_MASS: Real = 3.0;

/// A face whose normal has less of a level part than this is a floor or a ceiling.
const LEAST_WALL: Real = 0.5;
/// A hold that seems more than this many heights from the feet may have a handle from another world.
const FURTHEST: Real = 2.0;
/// A hold is seldom kept for more seconds than this without being taken afresh.
const LONGEST_HOLD: Real = 0.6;

/// A place on a collider for an [`Ability`](crate::Ability) to keep, which goes along as that moves and turns.
///
/// It can be stored, and finds its collider again in a world whose handles differ.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Hold {
    collider: ColliderHandle,
    point: Vector,
    normal: Vector,
    /// To know the collider by in a world whose handles differ: its size, and where the point was in the world.
    size: Real,
    taken_at: Vector,
}

/// A snapshot names the collider, and the rest of what it is known by follows from that.
impl StateValue for Hold {
    fn write(&self, writer: &mut StateWriter<'_>) {
        writer.put(&self.collider).put(&self.point).put(&self.normal);
    }

    fn read(reader: &mut StateReader<'_>) -> Option<Self> {
        let (collider, point, normal) = (reader.take()?, reader.take()?, reader.take()?);
        let held = reader.names?.sets().1.get(collider);
        let (size, taken_at) = held.map_or((-1.0, Vector::ZERO), |held| (diagonal_of(held), held.position() * point));
        Some(Self { collider, point, normal, size, taken_at })
    }
}

/// Where a [`Hold`] is in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeldPlace {
    /// What is held.
    pub collider: ColliderHandle,
    /// Its body, for [`Movement::hold_to`].
    pub body: Option<RigidBodyHandle>,
    /// In the world.
    pub point: Vector,
    /// The level unit vector out of a wall. On a floor or a ceiling it is the normal itself.
    pub normal: Vector,
}

impl Hold {
    /// Takes hold of `collider` at a `point` with this `normal`, both in the world. `None` if there is no such collider,
    /// or if either is not finite.
    pub fn on(senses: &Senses<'_>, collider: ColliderHandle, point: Vector, normal: Vector) -> Option<Self> {
        let held = senses.view().colliders().get(collider)?;
        let pose = held.position();
        let (local_point, normal) = (pose.inverse_transform_point(point), pose.rotation.inverse() * normal);
        Some(Self { collider, point: local_point, normal, size: diagonal_of(held), taken_at: point })
            .filter(Self::is_sane)
    }

    /// Where it is now, unless its collider has gone.
    pub fn place(&self, senses: &Senses<'_>) -> Option<HeldPlace> {
        let reach = FURTHEST * senses.walker().config().body.height;
        let named = senses.view().colliders().get(self.collider).map(|collider| (self.collider, collider));
        let miss = named.and_then(|(_, collider)| self.miss_on(collider, senses.feet()));
        let named = named.filter(|_| miss.is_some());
        let is_near = miss.is_some_and(|miss| miss < reach);
        // A hold that is rightly far away must not leap to a collider that only looks like its own.
        let is_likelier = |(_, other): &(_, &Collider)| {
            named.is_none() || self.miss_on(other, senses.feet()).is_some_and(|miss| miss < reach)
        };
        let (handle, collider) = if is_near { named } else { self.find_again(senses).filter(is_likelier).or(named) }?;
        let pose = collider.position();
        let normal = pose.rotation * self.normal;
        let (level, length) = flatten(normal, senses.up()).normalize_and_length();
        let normal = if length > LEAST_WALL * normal.length() { level } else { normal };
        Some(HeldPlace { collider: handle, body: collider.parent(), point: pose * self.point, normal })
    }

    /// How far from `place` it would be on `collider`, if that could be its own.
    fn miss_on(&self, collider: &Collider, place: Vector) -> Option<Real> {
        (collider.is_enabled() && diagonal_of(collider) == self.size)
            .then(|| (collider.position() * self.point).distance(place))
    }

    /// A collider of the same size, on which it would be where it was taken.
    #[cold]
    fn find_again<'a>(&self, senses: &Senses<'a>) -> Option<(ColliderHandle, &'a Collider)> {
        let body = senses.walker().config().body;
        let view = senses.view();
        let around = Aabb::from_half_extents(self.taken_at, Vector::splat(body.height));
        let queries = view.queries(QueryFilter::new());
        let near = queries.intersect_aabb_conservative(around).map(|(handle, _)| (handle, &view.colliders()[handle]));
        let misses =
            near.filter_map(|(handle, collider)| Some((self.miss_on(collider, self.taken_at)?, handle, collider)));
        let (miss, handle, collider) = misses.min_by(|a, b| a.0.total_cmp(&b.0))?;
        // What moves has gone on since.
        let speed = senses.velocity_of(collider.parent()).length();
        (miss < body.radius + speed * LONGEST_HOLD).then_some((handle, collider))
    }

    /// For [`Ability::shift_origin`](crate::Ability::shift_origin).
    pub fn shift_origin(&mut self, offset: Vector) {
        if is_sane(offset) {
            self.taken_at += offset;
        }
    }

    pub(super) fn is_sane(&self) -> bool {
        is_sane(self.point) && is_sane(self.normal) && is_sane(self.taken_at)
    }
}

/// The diagonal of a collider's box. It is finite even for a half-space.
fn diagonal_of(collider: &Collider) -> Real {
    collider.shape().compute_local_aabb().extents().length().min(Real::MAX)
}

impl HeldPlace {
    /// Faces the wall, and moves along with it while the feet go towards `target` at no more than `speed`. The walker's
    /// weight is on it meanwhile.
    pub fn pull(&self, senses: &Senses<'_>, movement: &mut Movement<'_>, target: Vector, speed: Real) {
        movement.hold_to(self.body);
        movement.move_freely(capped((target - senses.feet()) / senses.dt(), speed));
        movement.face(-self.normal);
        self.bear_weight(senses, movement);
    }

    /// Puts the walker's weight on it for this tick, if it is dynamic. A light body bears no more than its own.
    pub fn bear_weight(&self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let body = self.body.and_then(|handle| Some((handle, senses.view().bodies().get(handle)?)));
        if let Some((handle, body)) = body.filter(|(_, body)| body.is_dynamic()) {
            let mass = senses.walker().config().body.mass.min(body.mass());
            movement.push(handle, senses.gravity() * (mass * senses.dt()), self.point);
        }
    }
}

/// How far the walker's axis keeps from what it climbs.
pub(super) fn stand_off(senses: &Senses<'_>) -> Real {
    senses.walker().config().body.radius + CLEARANCE * senses.scale()
}

/// Whether it has been struck, or forced too far from having its feet at `target`.
pub(super) fn is_knocked_off(senses: &Senses<'_>, target: Vector) -> bool {
    let body = senses.walker().config().body;
    let error = target - senses.feet();
    is_struck(senses)
        || flatten(error, senses.up()).length() > SIDEWAYS_REACH * body.radius
        || error.dot(senses.up()).abs() > UPWARD_REACH * body.height
}

/// Whether it has been struck hard enough to lose any hold.
pub(super) fn is_struck(senses: &Senses<'_>) -> bool {
    senses.shove().length() > KNOCK_OFF_SPEED * senses.scale()
}

/// What a collider is like. A surface that is out of range is reported, and acts as the default.
pub(super) fn surface_of(senses: &Senses<'_>, movement: &mut Movement<'_>, handle: ColliderHandle) -> Option<Surface> {
    let surface = senses.view().surface_of(handle, senses.view().colliders().get(handle)?);
    Some(surface.map_err(|error| movement.fail(error)).unwrap_or_default())
}

/// Whether the game lets a collider be climbed.
pub(super) fn is_climbable(senses: &Senses<'_>, movement: &mut Movement<'_>, handle: ColliderHandle) -> bool {
    surface_of(senses, movement, handle).is_some_and(|surface| surface.is_climbable())
}

/// Whether a collider would stand being pushed off: scenery, or a heavy body.
pub(super) fn is_firm(senses: &Senses<'_>, handle: ColliderHandle) -> bool {
    let view = senses.view();
    let body = view.colliders().get(handle).and_then(|collider| view.bodies().get(collider.parent()?));
    body.is_none_or(|body| !body.is_dynamic() || body.mass() > FIRM_MASS * senses.walker().config().body.mass)
}

/// Whether a walker that moves at `velocity` will be on its way down by the end of this tick.
pub(super) fn is_coming_down(senses: &Senses<'_>, velocity: Vector) -> bool {
    (velocity + senses.gravity() * senses.dt()).dot(senses.up()) <= 0.0
}

/// How much further off than usual a lip `height` above the feet can be, as the face that it pushes at leans back.
pub(super) fn setback(senses: &Senses<'_>, way: Vector, height: Real) -> Real {
    let config = senses.walker().config();
    let up = senses.up();
    let faces = senses.walker().hits().iter().map(|hit| hit.normal).filter(|normal| normal.dot(way) < 0.0);
    let steep = faces.filter(|normal| normal.dot(up) < sin_cos(config.ground.slope_limit).1);
    let run_over_rise = steep.map(|normal| normal.dot(up) / flatten(normal, up).length()).fold(0.0, Real::max);
    run_over_rise.min(1.0) * height
}
