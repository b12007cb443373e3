//! What the solver did to the walker in the last step, read from rapier's contacts.

use rapier3d::prelude::*;

use crate::View;
use crate::math::{rotate_about, sin_cos};
use crate::walker::config::marks::is_walker;
use crate::walker::hits::{Hits, add_hit};
use crate::walker::motor::{Motor, SHOVE_SPEED};
use crate::walker::report::Report;
use crate::walker::state::WalkerHit;
use crate::walker::tick::Tick;

/// A push of less than this, in units a second, is rounding, and no reason to look for what gave it.
const LEAST_PUSH: Real = 1.0e-3;
/// An upward push of less than this, in units a second, does not break the walker's hold on the ground.
pub const LAUNCH_SPEED: Real = 0.3;
/// Contacts are taken to explain this many times the lift that they report. The solver's corrections are not in that.
const BUMP_MARGIN: Real = 2.0;
/// A seam's push leans from level by less than this sine.
const SEAM_LEAN: Real = 0.5;
/// The fastest that one walker can send another up, in units a second.
const FASTEST_BOOST: Real = 2.0;

/// A contact between walkers whose normal is within this cosine of upright gives neither a side to go to.
const END_TO_END: Real = 0.999;
/// The speed at which they then step aside, in units a second. It must outlast a tick of braking.
const STEP_ASIDE: Real = 2.0;
/// Each goes its own way, by its handle. Multiples of this angle never come near each other.
const GOLDEN_ANGLE: Real = 2.399_963;
const WAYS_OUT: u32 = 1024;

/// Whatever changed the body's velocity since the last plan.
#[inline]
pub(in crate::walker) fn push(tick: &Tick, motor: &Motor) -> Vector {
    let push = Vector::from(motor.push_on(tick.body));
    let shove = SHOVE_SPEED * tick.unit;
    if push.length_squared() > shove * shove { without_squeeze(tick, motor, push) } else { push }
}

/// Squeezed in a wedge, a frictionless capsule shoots out like a pip. Contacts may pass on the speed of what touches
/// the walker, and no more.
fn without_squeeze(tick: &Tick, motor: &Motor, push: Vector) -> Vector {
    let before = motor.planned() + motor.platform();
    let (direction, speed) = (before + push).normalize_and_length();
    let knee = tick.feet + tick.up * tick.knee;
    let mut impulse = 0.0;
    let mut fastest_squared: Real = 0.0;
    for pair in tick.view.narrow_phase.contact_pairs_with(tick.collider) {
        impulse += pair.total_impulse().dot(direction).abs();
        if let Some(mover) = tick.mover(tick.body_of(other_in(pair, tick.collider))) {
            fastest_squared = fastest_squared.max(mover.velocity_at_point(knee).length_squared());
        }
    }
    let excess = speed - (before.length_squared() + fastest_squared).sqrt() - SHOVE_SPEED * tick.unit;
    // What the contacts cannot have done came from the game, and stands.
    push - direction * excess.min(impulse / tick.body.mass()).max(0.0)
}

/// The upward or downward speed that contacts gave the walker.
pub(in crate::walker) fn lift(tick: &Tick) -> Real {
    let pairs = tick.view.narrow_phase.contact_pairs_with(tick.collider);
    pairs.map(|pair| pair.total_impulse().dot(tick.up).abs()).sum::<Real>() / tick.body.mass()
}

/// The velocity that dynamic bodies gave the walker.
pub(in crate::walker) fn push_from_bodies(tick: &Tick) -> Vector {
    let is_dynamic = |pair: &&ContactPair| {
        tick.mover(tick.body_of(other_in(pair, tick.collider))).is_some_and(RigidBody::is_dynamic)
    };
    let on_walker =
        |pair: &ContactPair| pair.total_impulse() * if pair.collider1 == tick.collider { -1.0 } else { 1.0 };
    tick.view.narrow_phase.contact_pairs_with(tick.collider).filter(is_dynamic).map(on_walker).sum::<Vector>()
        / tick.body.mass()
}

/// The upward speed of a walker that was rising at `rise` and was given `lift`. Another walker's head cannot throw it.
#[inline]
pub(in crate::walker) fn rise_after(tick: &Tick, rise: Real, lift: Real) -> Real {
    let fastest = rise.max(FASTEST_BOOST * tick.unit);
    let is_boost = |pair: &ContactPair| {
        let other = tick.view.colliders.get(other_in(pair, tick.collider));
        BUMP_MARGIN * pair.total_impulse().dot(tick.up).abs() > lift * tick.body.mass()
            && other.is_some_and(|other| is_walker(other, tick.view.bodies))
    };
    let is_thrown = rise + lift > fastest && tick.view.narrow_phase.contact_pairs_with(tick.collider).any(is_boost);
    if is_thrown { fastest } else { rise + lift }
}

/// Whether `lift`, on a walker that was rising at `rise`, is the solver braking for a seam in a mesh wall.
///
/// The walker finds a real ceiling or slope for itself, so it loses nothing by ignoring that.
#[inline]
pub(in crate::walker) fn is_from_seam(tick: &Tick, rise: Real, lift: Real) -> bool {
    let is_snag = |pair: &ContactPair| {
        let impulse = pair.total_impulse();
        let along_up = impulse.dot(tick.up).abs();
        let is_firm_mesh = |other: &Collider| {
            other.shape().as_trimesh().is_some() && !tick.mover(other.parent()).is_some_and(RigidBody::is_dynamic)
        };
        BUMP_MARGIN * along_up > lift.abs() * tick.body.mass()
            && along_up < SEAM_LEAN * impulse.length()
            && tick.view.colliders.get(other_in(pair, tick.collider)).is_some_and(is_firm_mesh)
    };
    rise > 0.0
        && lift < -LEAST_PUSH * tick.unit
        && tick.view.narrow_phase.contact_pairs_with(tick.collider).any(is_snag)
}

/// Whether an upward `push` came from the game. The capsule's round bottom turns bumps into lift too.
#[inline]
pub(in crate::walker) fn is_launch(tick: &Tick, push: Real) -> bool {
    let least = LAUNCH_SPEED * tick.unit;
    push > least && push - BUMP_MARGIN * lift(tick) > least
}

/// A level velocity that is this walker's own, if it is right inside another one.
pub(in crate::walker) fn way_out_of_walker(tick: &Tick) -> Option<Vector> {
    let is_inside = |pair: &ContactPair| {
        let is_end_to_end = |(manifold, contact): (&ContactManifold, &Contact)| {
            manifold.data.normal.dot(tick.up).abs() > END_TO_END && contact.dist < -tick.tolerance()
        };
        let other = tick.view.colliders.get(other_in(pair, tick.collider));
        other.is_some_and(|other| is_walker(other, tick.view.bodies))
            && pair.find_deepest_contact().is_some_and(is_end_to_end)
    };
    let (index, _) = tick.handle.into_raw_parts();
    let way =
        || rotate_about(tick.up.any_orthonormal_vector(), tick.up, sin_cos(GOLDEN_ANGLE * (index % WAYS_OUT) as Real));
    tick.view.narrow_phase.contact_pairs_with(tick.collider).any(is_inside).then(|| way() * (STEP_ASIDE * tick.unit))
}

/// Whether a push of this squared size is worth looking into.
#[inline]
pub fn is_felt(push_squared: Real, unit: Real) -> bool {
    push_squared > (LEAST_PUSH * unit) * (LEAST_PUSH * unit)
}

/// Adds what the solver stopped the walker at, or pushed it with. Walkers and hooked walls are met in no other way.
pub(in crate::walker) fn add_hits(
    view: &View<'_>,
    body: &RigidBody,
    collider: ColliderHandle,
    report: &Report,
    hits: &mut Hits,
) {
    let Some(pose) = view.colliders.get(collider).map(Collider::position) else { return };
    for pair in view.narrow_phase.contact_pairs_with(collider) {
        for manifold in pair.solver_manifolds().iter().filter(|manifold| manifold.data.num_active_contacts() > 0) {
            let Some(contact) = manifold.points.iter().find(|contact| contact.data.impulse > 0.0) else { continue };
            let (normal, local_point) = match pair.collider1 == collider {
                true => (-manifold.data.normal, contact.local_p1),
                false => (manifold.data.normal, contact.local_p2),
            };
            let mut hit =
                WalkerHit { collider: other_in(pair, collider), point: pose * local_point, normal, speed: 0.0 };
            if !report.was_pressing(view, &hit) {
                hit.speed = closing_speed(view, body, &hit, manifold);
            }
            add_hit(hits, hit);
        }
    }
}

/// How fast the walker and what it hit were closing, from the impulse that it took to stop them.
#[cold]
fn closing_speed(view: &View<'_>, body: &RigidBody, hit: &WalkerHit, manifold: &ContactManifold) -> Real {
    let other = view.colliders.get(hit.collider).and_then(|collider| view.parent_of(collider));
    let impulse: Real = manifold.points.iter().map(|contact| contact.data.impulse).sum();
    let softness = |body: &RigidBody| body.mass_properties().effective_inv_mass.dot(hit.normal * hit.normal);
    let stopped = impulse * (softness(body) + other.map_or(0.0, softness));
    // A contact that closes in the second half of the step is left some of its speed until the next.
    let closes_late = manifold.points.iter().all(|contact| contact.dist > 0.5 * stopped * view.dt);
    if !closes_late {
        return stopped;
    }
    let its_velocity = other.map_or(Vector::ZERO, |other| other.velocity_at_point(hit.point));
    stopped + (its_velocity - body.linvel()).dot(hit.normal).max(0.0)
}

fn other_in(pair: &ContactPair, own: ColliderHandle) -> ColliderHandle {
    if pair.collider1 == own { pair.collider2 } else { pair.collider1 }
}
