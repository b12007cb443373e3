//! What is near a walker besides its ground, and how often it looks.

use rapier3d::glamx::Vec3A;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::stance::Stance;
use super::underfoot::Underfoot;
use crate::geometry::bounds::Bounds;
use crate::math::turned;
use crate::packed::packed;
use crate::walker::config::tolerances::LOOK_INTERVAL;
use crate::world::changes::{Fingerprint, is_edited};
use crate::world::integrator::coming_move;
use crate::world::walker_marks::{is_firm_walker, is_walker};

/// On ground that tilts faster than this, in rad/s, what was a floor or out of reach may soon not be.
const GENTLE_TILT: Real = 0.2;
/// Up to a tick passes before rapier indexes a change, and up to another before the next update.
const TICKS_LOST: Real = 1.9;
/// A crowd looks round in this many turns. Neighbours in memory share one, which is kinder to the processor's cache.
const TURNS: u32 = 12;
const WALKERS_IN_A_RUN: u32 = 8;

/// The seconds to wait between looks, for no change to go unseen for more than `interval`.
pub fn wait_for(stance: &Stance, interval: Real) -> Real {
    (interval - TICKS_LOST * stance.dt).max(0.0)
}

/// The share of its first wait that this walker takes, so that a crowd does not all look in the same tick.
pub fn first_share(stance: &Stance) -> Real {
    let (index, _) = stance.handle.into_raw_parts();
    (index / WALKERS_IN_A_RUN % TURNS + 1) as Real / TURNS as Real
}

/// What one look finds, if all that matters keeps still.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Nearby {
    /// Of what is solid in the space that the walker will keep to, and on the ground of its pieces there too.
    pub solids: Fingerprint,
    /// Whether anything is solid, in that space or round it.
    pub has_solid: bool,
    pub has_sensor: bool,
    /// Whether a walker that is in the air could land on another.
    pub has_walker: bool,
}

packed!(struct Nearby { solids, has_solid, has_sensor, has_walker });

impl Nearby {
    /// For a walker that will keep to `space`, on `ground` or else in the air. It calls `visit` with each solid in that
    /// space. It is `None` if something can move, as seen from the ground.
    pub fn in_space<'a>(
        stance: &Stance<'a>,
        ground: Option<Underfoot<'_>>,
        space: &Aabb,
        mut visit: impl FnMut(&'a Collider),
    ) -> Option<Self> {
        let carrier = ground.and_then(|ground| ground.mover);
        let speed = carrier.map_or(Some(0.0), |carrier| steady_speed(stance, carrier))?;
        let keeps_still = |collider: &Collider| match ground.filter(|_| carrier.is_some()) {
            Some(ground) => collider.parent() == ground.collider.parent(),
            None => stance.mover(collider.parent()).is_none(),
        };
        let space = space.translated(stance.feet).loosened(stance.own.contact_skin());
        let mut nearby = Self::default();
        // The game's filter is left out, as it may change its mind at any time.
        let is_harmless = |handle: ColliderHandle, collider: &'a Collider| {
            nearby.has_sensor |= is_other_sensor(stance, collider);
            if ground.is_some_and(|ground| handle == ground.handle) {
                return true;
            }
            if is_left_to_solver(stance, collider) {
                nearby.has_walker = nearby.has_walker || (ground.is_none() && is_walker_in(collider, &space));
                return true;
            }
            if !stance.collides(collider) {
                return true;
            }
            if !keeps_still(collider) {
                return false;
            }
            nearby.has_solid = true;
            if collider.compute_collision_aabb(0.0).intersects(&space) {
                nearby.add(handle, collider, carrier.is_some(), ground.map(|_| &space));
                visit(collider);
            }
            true
        };
        let margin = stance.mover_margin() + speed * LOOK_INTERVAL;
        let is_calm = ground.is_none_or(|ground| stance.collides(ground.collider))
            && stance.all_colliders_in(&space.loosened(margin), is_harmless);
        is_calm.then_some(nearby)
    }

    /// For a walker that is asleep on `ground`. Bodies that sleep too count as still.
    pub fn round_sleeper(stance: &Stance, ground: Underfoot<'_>) -> Option<Self> {
        let legs = stance.column(stance.feet, stance.radius, -stance.tolerance(), stance.knee).aabb();
        let mut nearby = Self::default();
        let is_harmless = |handle: ColliderHandle, collider: &Collider| {
            nearby.has_sensor |= is_other_sensor(stance, collider);
            if handle == ground.handle || is_left_to_solver(stance, collider) || !stance.senses(handle, collider) {
                return true;
            }
            nearby.add(handle, collider, false, Some(&legs));
            // Rapier's index shows an edit only after the coming step, so a search cannot find it yet.
            let parent = stance.view.parent_of(collider);
            !is_edited(collider, parent) && parent.is_none_or(|body| body.is_fixed() || body.is_sleeping())
        };
        let is_calm = stance.collides(ground.collider)
            && stance.all_colliders_in(&legs.loosened(stance.mover_margin()), is_harmless);
        is_calm.then_some(nearby)
    }

    fn add(&mut self, handle: ColliderHandle, collider: &Collider, is_carried: bool, pieces_in: Option<&Aabb>) {
        let outline = Fingerprint::of(handle, collider, is_carried);
        let region = pieces_in.filter(|_| !collider.shape().is_convex());
        self.solids = self.solids.and(region.map_or(outline, |region| outline.with_pieces(collider, region)));
    }
}

/// How fast `carrier` takes the walker along, unless it tilts too fast for that to be all that it does.
fn steady_speed(stance: &Stance, carrier: &RigidBody) -> Option<Real> {
    let (shift, turn) = coming_move(stance.view, carrier, stance.feet);
    let is_steady = !stance.can_move(carrier) && stance.flatten(turn).length() <= GENTLE_TILT * stance.dt;
    is_steady.then(|| shift.length() * stance.inv_dt)
}

#[inline]
fn is_other_sensor(stance: &Stance, collider: &Collider) -> bool {
    collider.is_sensor() && collider.parent() != Some(stance.handle)
}

#[inline]
fn is_left_to_solver(stance: &Stance, collider: &Collider) -> bool {
    is_walker(collider, stance.view.bodies)
        && !stance.overlooks(collider)
        && !is_firm_walker(collider, stance.view.bodies, stance.view.colliders)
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
