//! What a walker that is off the ground comes to rest against.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use super::contacts::{Contact, Contacts, Kind, MOST_CONTACTS};
use crate::math::capped;
use crate::walker::config::tolerances::{CEILING_LEAN, GENTLE_SPEED, WALL_LEAN};
use crate::walker::state::{Ground, Touching};

/// A tick's velocity once the constraints are met, and what it leaves the walker leaning on.
pub struct Clipped {
    pub velocity: Vector,
    /// A correction for this tick alone, which must not become momentum.
    pub nudge: Vector,
    pub touching: Touching,
    /// Whether it rests on something and touches something else, which together could hold it up.
    pub is_propped: bool,
    /// Whether three of the things that it touches leave it no way down.
    pub is_cupped: bool,
}

impl Clipped {
    /// With nothing in the way.
    #[inline]
    pub fn free(velocity: Vector) -> Self {
        Self { velocity, nudge: Vector::ZERO, touching: Touching::Nothing, is_propped: false, is_cupped: false }
    }
}

impl Contacts<'_> {
    /// Finds what the walker rests on after a tick at `velocity`, and eases it out of that.
    pub fn settle(&self, velocity: Vector) -> Clipped {
        let stance = self.stance;
        let easing = GENTLE_SPEED * stance.unit;
        let point = stance.feet + (velocity + self.query.platform_velocity) * stance.dt;
        let mut clipped = Clipped::free(velocity);
        let mut touched = ArrayVec::<Vector, MOST_CONTACTS>::new();
        let gap_to = |contact: &Contact| contact.gap + (velocity - contact.velocity).dot(contact.normal) * stance.dt;
        // One that sits on a rail has no need to slip off a walker that passes below.
        let is_seat =
            |it: &Contact| it.kind == Kind::Edge && stance.is_walkable(it.normal) && gap_to(it) < stance.skin();
        let is_seated = || self.list.iter().any(is_seat);
        for contact in self.list.iter().filter(|contact| contact.is_solid()) {
            let gap = gap_to(contact);
            if gap >= stance.tolerance() {
                continue;
            }
            touched.push(contact.normal);
            if self.lean_of(contact) <= WALL_LEAN {
                continue;
            }
            if contact.kind == Kind::Walker && !is_seated() {
                let away = stance.flatten(contact.normal).normalize_or(stance.facing);
                clipped.velocity += away * (easing - clipped.velocity.dot(away)).max(0.0);
            } else if contact.kind == Kind::Face {
                clipped.nudge += contact.normal * (-gap * stance.inv_dt).max(0.0).min(easing);
            }
            let ground = Ground { collider: contact.collider, point, normal: contact.normal, walkable: false };
            clipped.touching = match (clipped.touching, contact.kind) {
                (Touching::Nothing | Touching::Edge(_), Kind::Face) => Touching::Face(ground),
                // Between two faces it slides along their crease.
                (Touching::Face(other), Kind::Face) => {
                    let line = other.normal.cross(contact.normal).normalize_or_zero();
                    let normal = Some(stance.up.reject_from_normalized(line).normalize_or(stance.up))
                        .filter(|it| !stance.is_walkable(*it));
                    Touching::Face(Ground { normal: normal.unwrap_or(other.normal), ..other })
                }
                (Touching::Nothing, _) => Touching::Edge(ground),
                (known, _) => known,
            };
        }
        clipped.is_propped = touched.len() > 1 && clipped.touching != Touching::Nothing;
        clipped.is_cupped = clipped.is_propped && can_balance(&touched, stance.up);
        clipped.nudge = capped(clipped.nudge, easing) - stance.up * self.excess_rise(velocity);
        clipped
    }

    /// How much of the rise in `velocity` would take the head into a loose thing that the solver has yet to see.
    ///
    /// Rapier does not sweep one dynamic body against another. The walker keeps its momentum, for the solver to share next.
    fn excess_rise(&self, velocity: Vector) -> Real {
        let stance = self.stance;
        let distance_to = |contact: &Contact| contact.gap + stance.skin();
        let is_unseen = |contact: &Contact| distance_to(contact) > stance.view.parameters.prediction_distance();
        let is_loose_roof = |it: &&Contact| it.is_dynamic && self.lean_of(it) < -CEILING_LEAN && is_unseen(it);
        let excess = |roof: &Contact| {
            (distance_to(roof) * stance.inv_dt + (velocity - roof.velocity).dot(roof.normal)) / self.lean_of(roof)
        };
        let most = self.list.iter().filter(is_loose_roof).map(excess).fold(0.0, Real::max);
        most.min(velocity.dot(stance.up).max(0.0))
    }
}

/// Whether pushes along some three of `normals` add up to one along `up`.
fn can_balance(normals: &[Vector], up: Vector) -> bool {
    let balance = |a: Vector, b: Vector, c: Vector| {
        let shares = [b.cross(c), c.cross(a), a.cross(b)].map(|side| side.dot(up) * a.dot(b.cross(c)));
        shares.into_iter().all(|share| share > 0.0)
    };
    (0..normals.len()).any(|i| (0..i).any(|j| (0..j).any(|k| balance(normals[i], normals[j], normals[k]))))
}
