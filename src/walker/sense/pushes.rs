//! What the solver did to the walker in the last step, read from rapier's contacts.

use rapier3d::prelude::*;

use super::loads::reach_of_loads;
use super::pairs::{Pair, any_pair, each_pair};
use super::stance::Stance;
use crate::View;
use crate::math::{rotate_about, sin_cos};
use crate::walker::config::tolerances::{GENTLE_SPEED, NOISE_SPEED, SAME_WAY, SETTLING_SPEED, STEP_SPEED};
use crate::walker::state::{HitList, Hits, Motor, WalkerHit, add_hit};
use crate::world::walker_marks::is_walker;

/// Contacts are taken to explain this many times the lift that they report. The solver's corrections are not in that.
const BUMP_MARGIN: Real = 2.0;
/// A seam's push leans from level by less than this sine.
const SEAM_LEAN: Real = 0.5;
/// How high over its feet a walker looks for the capsule of one whose legs have shoved it, in units.
const TALLEST_LEGS: Real = 10.0;

/// Walkers that are in one place each go their own way, by their handles. Multiples of this angle never come near each other.
const GOLDEN_ANGLE: Real = 2.399_963;
const WAYS_OUT: u32 = 1024;

/// Whatever changed the body's velocity since the last plan.
#[inline]
pub fn push(stance: &Stance, motor: &Motor) -> Vector {
    let push = motor.push_on(stance.body);
    let shove = GENTLE_SPEED * stance.unit;
    if push.length_squared() <= shove * shove {
        return push;
    }
    let before = motor.planned() + motor.platform();
    let (direction, speed) = (before + push).normalize_and_length();
    push - direction * squeeze(stance, before.length_squared(), direction, speed)
}

/// How much of its `speed` comes of being squeezed. A frictionless capsule shoots out of a wedge like a pip, but contacts
/// may only pass on the speed of what touches the walker.
fn squeeze(stance: &Stance, old_speed_squared: Real, direction: Vector, speed: Real) -> Real {
    let knee = stance.feet + stance.up * stance.knee;
    let mut impulse = 0.0;
    let mut fastest_squared: Real = 0.0;
    each_pair(stance, |pair| {
        impulse += pair.impulse().dot(direction).abs();
        if let Some(mover) = stance.mover(pair.other.parent()) {
            fastest_squared = fastest_squared.max(mover.velocity_at_point(knee).length_squared());
        }
    });
    let excess = speed - (old_speed_squared + fastest_squared).sqrt() - GENTLE_SPEED * stance.unit;
    // What the contacts cannot have done came from the game, and stands.
    excess.min(impulse / stance.body.mass()).max(0.0)
}

/// The upward or downward speed that contacts gave the walker.
pub fn lift(stance: &Stance) -> Real {
    let mut impulse = 0.0;
    each_pair(stance, |pair| impulse += pair.impulse().dot(stance.up).abs());
    impulse / stance.body.mass()
}

/// The velocity that dynamic bodies gave the walker. One that has been put inside it is only being parted from it.
pub fn push_from_bodies(stance: &Stance) -> Vector {
    push_from(stance, |pair| {
        stance.view.parent_of(pair.other).is_some_and(RigidBody::is_dynamic)
            && pair.contacts.find_deepest_contact().is_some_and(|(_, contact)| contact.dist > -stance.radius)
    })
}

/// The velocity that all contacts gave the walker.
pub fn from_contacts(stance: &Stance) -> Vector {
    push_from(stance, |_| true)
}

/// The most speed along the unit vector `way` that contacts can account for.
pub fn explained(stance: &Stance, way: Vector) -> Real {
    BUMP_MARGIN * from_contacts(stance).dot(way).max(0.0)
}

/// The level part of `push` that other walkers gave, unless the walker's `own` velocity leads into them.
#[inline(never)]
pub fn from_walkers(stance: &Stance, push: Vector, own: Vector) -> Option<Vector> {
    if !is_felt(stance, push) {
        return None;
    }
    let way = stance.flatten(push_from(stance, |pair| is_walker(pair.other, stance.view.bodies))).try_normalize()?;
    (own.dot(way) > -NOISE_SPEED * stance.unit).then(|| way * push.dot(way).max(0.0))
}

fn push_from(stance: &Stance, counts: impl Fn(&Pair) -> bool) -> Vector {
    let mut impulse = Vector::ZERO;
    each_pair(stance, |pair| impulse += pair.impulse() * Real::from(counts(&pair)));
    impulse / stance.body.mass()
}

/// The upward speed of a walker that was rising at `rise` and was given `lift`. Another walker's head cannot throw it.
#[inline]
pub fn rise_after(stance: &Stance, rise: Real, lift: Real) -> Real {
    let fastest = rise.max(STEP_SPEED * stance.unit);
    let is_boost = |pair: &Pair| {
        BUMP_MARGIN * pair.impulse().dot(stance.up).abs() > lift * stance.body.mass()
            && is_walker(pair.other, stance.view.bodies)
    };
    let is_thrown = rise + lift > fastest && any_pair(stance, is_boost);
    if is_thrown { fastest } else { rise + lift }
}

/// Whether `lift`, on a walker that was rising at `rise`, is the solver braking for a seam in a mesh wall.
///
/// The walker finds a real ceiling or slope for itself, so it loses nothing by ignoring that.
#[inline]
pub fn is_from_seam(stance: &Stance, rise: Real, lift: Real) -> bool {
    let is_snag = |pair: &Pair| {
        let impulse = pair.impulse();
        let along_up = impulse.dot(stance.up).abs();
        let is_immovable_mesh = |other: &Collider| {
            other.shape().as_trimesh().is_some() && !stance.mover(other.parent()).is_some_and(RigidBody::is_dynamic)
        };
        BUMP_MARGIN * along_up > lift.abs() * stance.body.mass()
            && along_up < SEAM_LEAN * impulse.length()
            && is_immovable_mesh(pair.other)
    };
    rise > 0.0 && lift < -NOISE_SPEED * stance.unit && any_pair(stance, is_snag)
}

/// Whether an upward `push` came from the game. The capsule's round bottom turns bumps into lift too.
#[inline]
pub fn is_launch(stance: &Stance, push: Real) -> bool {
    let least = SETTLING_SPEED * stance.unit;
    push > least && push - BUMP_MARGIN * lift(stance) > least
}

/// A level velocity that is this walker's own, if it is right inside another one.
pub fn way_out_of_walker(stance: &Stance) -> Option<Vector> {
    let is_inside = |pair: &Pair| {
        let is_end_to_end = |(manifold, contact): (&ContactManifold, &Contact)| {
            manifold.data.normal.dot(stance.up).abs() > SAME_WAY && contact.dist < -stance.tolerance()
        };
        is_walker(pair.other, stance.view.bodies) && pair.contacts.find_deepest_contact().is_some_and(is_end_to_end)
    };
    let (index, _) = stance.handle.into_raw_parts();
    let way = || {
        rotate_about(stance.up.any_orthonormal_vector(), stance.up, sin_cos(GOLDEN_ANGLE * (index % WAYS_OUT) as Real))
    };
    any_pair(stance, is_inside).then(|| way() * (STEP_SPEED * stance.unit))
}

/// Whether `push` is worth looking into.
#[inline]
pub fn is_felt(stance: &Stance, push: Vector) -> bool {
    push.length_squared() > (NOISE_SPEED * stance.unit) * (NOISE_SPEED * stance.unit)
}

/// Adds what the solver stopped the walker at, or pushed it with. Walkers and hooked walls are met in no other way.
pub fn add_hits(stance: &Stance, earlier: &Hits, hits: &mut HitList) {
    let Stance { view, body, .. } = *stance;
    each_pair(stance, |Pair { contacts, is_walker_first, other_handle, other }| {
        let is_on_capsule = [contacts.collider1, contacts.collider2].contains(&stance.collider);
        for manifold in contacts.solver_manifolds().iter().filter(|manifold| manifold.data.num_active_contacts() > 0) {
            // The solver parts what overlaps with no impulse.
            let has_acted = |contact: &&Contact| contact.data.impulse > 0.0 || contact.dist < -stance.tolerance();
            let Some(contact) = manifold.points.iter().find(has_acted) else { continue };
            let (in_world, part, local_point, local_normal) = match is_walker_first {
                true => (-manifold.data.normal, manifold.subshape_pos2(), contact.local_p2, manifold.local_n2),
                false => (manifold.data.normal, manifold.subshape_pos1(), contact.local_p1, manifold.local_n1),
            };
            // Rapier keeps a contact while things turn. It then holds only in the frame of what is not a walker.
            let pose = part.map_or(*other.position(), |part| other.position() * part);
            let mut point = pose * local_point;
            let normal = if is_walker(other, view.bodies) { in_world } else { pose.rotation * local_normal };
            // In a deep overlap the other's point can be anywhere along its face.
            let is_far = || stance.towards_axis(point - stance.feet).length() > 1.2 * stance.radius;
            if is_on_capsule && (is_walker(other, view.bodies) || is_far()) {
                let height =
                    (point - stance.feet + normal * stance.radius).dot(stance.up).clamp(stance.knee, stance.neck());
                // A thin walker may be wholly inside a stout one.
                let is_inside = contact.dist < -stance.radius && is_walker(other, view.bodies);
                let out =
                    if is_inside { stance.flatten(stance.feet - pose.translation).length() } else { stance.radius };
                point = stance.feet + stance.up * height - normal * out.min(stance.radius);
            }
            let mut hit = WalkerHit { collider: other_handle, point, normal, speed: 0.0 };
            if !earlier.include(view, &hit) {
                hit.speed = closing_speed(view, body, &hit, manifold);
            }
            add_hit(hits, hit);
        }
    });
}

/// The hit of a taller walker's legs, if they explain `push`. They shove by an impulse, and so leave no contact.
#[cold]
pub fn hit_by_legs(stance: &Stance, push: Vector) -> Option<WalkerHit> {
    let width = stance.radius.max(reach_of_loads(stance));
    let reach = width + push.length() * stance.dt + stance.tolerance();
    let region = stance.column(stance.feet, reach, 0.0, TALLEST_LEGS * stance.unit).aabb();
    let mut legs = None;
    stance.each_collider_in(&region, |collider, other| {
        let normal = stance.flatten(stance.feet - other.position().translation).normalize_or_zero();
        if is_walker(other, stance.view.bodies) && stance.collides(other) && normal.dot(push) > 0.0 {
            let its_radius = other.shape().as_capsule().map_or(0.0, |capsule| capsule.radius);
            let gap = normal.dot(stance.feet - other.position().translation) - its_radius;
            let point = stance.feet + stance.up * stance.knee - normal * gap.clamp(stance.radius, width);
            legs = Some(WalkerHit { collider, point, normal, speed: normal.dot(push) });
        }
    });
    legs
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
