//! What is near a walker besides its ground.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::Underfoot;
use super::stamp::stamp_with_size;
use crate::geometry::bounds::Bounds;
use crate::math::turned;
use crate::walker::config::marks::is_walker;
use crate::walker::tick::Tick;
use crate::world::integrator::coming_move;
use rapier3d::glamx::Vec3A;

/// How far off it looks for things that move, in units: enough for what comes at 10 m/s, or 4 m/s while asleep.
pub const MOVER_MARGIN: Real = 1.0;
/// On ground that tilts faster than this, in rad/s, what was a floor or out of reach may soon not be.
const GENTLE_TILT: Real = 0.2;

/// The stamp of no colliders at all.
pub const NOBODY: u32 = 0;

#[derive(Clone, Copy, Default)]
pub struct Company {
    /// A hash of the colliders that matter and keep still, or `None` if something that matters can move.
    pub stamp: Option<u32>,
    pub sights: Sights,
}

/// What it came across that is no bar to open ground. It is one byte, as each walker keeps it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sights(pub u8);

impl Sights {
    const SENSOR: u8 = 1;
    const WALKER: u8 = 2;

    fn new(has_sensor: bool, has_walker: bool) -> Self {
        Self(u8::from(has_sensor) * Self::SENSOR + u8::from(has_walker) * Self::WALKER)
    }

    #[inline]
    pub fn has_sensor(self) -> bool {
        self.0 & Self::SENSOR != 0
    }

    /// Whether a walker that is in the air could land on another.
    #[inline]
    pub fn has_walker(self) -> bool {
        self.0 & Self::WALKER != 0
    }
}

impl Company {
    /// For a walker that will keep to `space` for so many `seconds`, on `ground` or else in the air. It calls `visit`
    /// with each other collider in that space which keeps still, as seen from the ground.
    pub(in crate::walker) fn in_space<'a>(
        tick: &Tick<'a>,
        ground: Option<Underfoot<'_>>,
        space: &Aabb,
        seconds: Real,
        mut visit: impl FnMut(&'a Collider),
    ) -> Self {
        let own = tick.own_collider();
        let carrier = ground.and_then(|ground| ground.mover);
        let Some(speed) = carrier.map_or(Some(0.0), |carrier| steady_speed(tick, carrier)) else {
            return Self::default();
        };
        let keeps_still = |collider: &Collider| match ground.filter(|_| carrier.is_some()) {
            Some(ground) => collider.parent() == ground.collider.parent(),
            None => tick.mover(collider.parent()).is_none(),
        };
        let space = space.translated(tick.feet).loosened(own.contact_skin());
        let is_in_space = |collider: &Collider| collider.compute_collision_aabb(0.0).intersects(&space);
        let mut stamp = NOBODY;
        let mut has_walker = false;
        let mut has_sensor = false;
        // The game's filter is left out, as it may change its mind at any time.
        let is_harmless = |handle: ColliderHandle, collider: &'a Collider| {
            has_sensor |= is_other_sensor(tick, collider);
            if ground.is_some_and(|ground| handle == ground.handle) {
                return true;
            }
            if is_left_to_solver(tick, collider) {
                has_walker = has_walker || (ground.is_none() && is_walker_in(collider, &space));
                return true;
            }
            if !tick.collides(own, collider) {
                return true;
            }
            if !keeps_still(collider) {
                return false;
            }
            // The lowest bit says that something is near, even if it is outside the space.
            stamp |= 1;
            if is_in_space(collider) {
                stamp = stamp.wrapping_add(stamp_with_size(handle, collider, carrier.is_some()) << 1);
                visit(collider);
            }
            true
        };
        let margin = MOVER_MARGIN * tick.unit + speed * seconds;
        let is_calm = ground.is_none_or(|ground| tick.collides(own, ground.collider))
            && tick.all_indexed_in(&space.loosened(margin), is_harmless);
        Self { stamp: is_calm.then_some(stamp), sights: Sights::new(has_sensor, has_walker) }
    }

    /// For a walker that is asleep. Bodies that sleep too count as still.
    pub(in crate::walker) fn round_sleeper(tick: &Tick) -> Self {
        let margin = MOVER_MARGIN * tick.unit;
        let region = tick.column(tick.feet, tick.radius + margin, -margin, tick.knee).aabb();
        let own = tick.own_collider();
        let mut stamp = 0_u32;
        let mut has_sensor = false;
        let is_calm = tick.all_indexed_in(&region, |handle, collider| {
            has_sensor |= is_other_sensor(tick, collider);
            if is_left_to_solver(tick, collider) || !tick.senses(own, handle, collider) {
                return true;
            }
            stamp = stamp.wrapping_add(stamp_with_size(handle, collider, false));
            tick.mover(collider.parent()).is_none_or(RigidBody::is_sleeping)
        });
        Self { stamp: is_calm.then_some(stamp), sights: Sights::new(has_sensor, false) }
    }
}

/// How fast `carrier` takes the walker along, unless it tilts too fast for that to be all that it does.
fn steady_speed(tick: &Tick, carrier: &RigidBody) -> Option<Real> {
    let (shift, turn) = coming_move(carrier, tick.feet, tick.dt);
    let is_steady = !tick.can_move(carrier) && tick.flatten(turn).length() <= GENTLE_TILT * tick.dt;
    is_steady.then(|| shift.length() * tick.inv_dt)
}

#[inline]
fn is_other_sensor(tick: &Tick, collider: &Collider) -> bool {
    collider.is_sensor() && collider.parent() != Some(tick.handle)
}

#[inline]
fn is_left_to_solver(tick: &Tick, collider: &Collider) -> bool {
    is_walker(collider, tick.view.bodies) && !tick.overlooks(collider)
}

/// As its capsule's box would say, without the call through `dyn Shape`.
#[inline]
fn is_walker_in(collider: &Collider, space: &Aabb) -> bool {
    let TypedShape::Capsule(capsule) = collider.shape().as_typed_shape() else { return true };
    let end = |end: Vector| turned(collider.position().rotation, end.into()) + Vec3A::from(collider.translation());
    let [a, b] = [end(capsule.segment.a), end(capsule.segment.b)];
    let radius = capsule.radius + collider.contact_skin();
    Bounds { low: a.min(b) - radius, high: a.max(b) + radius }.overlaps(&space.into())
}
