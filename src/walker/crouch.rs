//! Crouching, and standing again where there is room.

use rapier3d::prelude::{Pose, Real};

use super::sense::Surroundings;
use super::{Tick, Walker};
use crate::math::{PI, rotation_by};
use crate::plan::Reshape;
use crate::{Error, Plan, View, check};

/// How a walker crouches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct CrouchConfig {
    /// Its height while crouched, as a share of its full height. It never gets lower than a step's height plus two
    /// radii. Default: 0.6.
    pub height_factor: Real,
    /// Its speed while crouched, as a share of its full speed. Default: 0.5.
    pub speed_factor: Real,
}

impl Default for CrouchConfig {
    fn default() -> Self {
        Self { height_factor: 0.6, speed_factor: 0.5 }
    }
}

impl CrouchConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::between("crouch.height_factor", self.height_factor, 0.0, 1.0)?;
        check::between("crouch.speed_factor", self.speed_factor, 0.0, 1.0)
    }
}

impl Walker {
    /// Whether it is crouched, by choice or for lack of room.
    pub fn is_crouching(&self) -> bool {
        self.memory.crouching
    }

    /// Its height as it now stands or crouches, in metres.
    #[inline]
    pub fn height(&self) -> Real {
        let body = &self.config.body;
        if !self.memory.crouching {
            return body.height;
        }
        (body.height * self.config.crouch.height_factor).max(self.config.knee_height() + body.radius)
    }

    #[inline]
    pub(super) fn crouch(&mut self, tick: &Tick) {
        let wanted = self.intent.crouch_held;
        if wanted != self.memory.crouching && (wanted || self.has_room_to_stand(tick)) {
            (self.memory.crouching, self.memory.needs_reshaping) = (wanted, true);
            self.memory.lookout.expire();
        }
    }

    fn has_room_to_stand(&self, tick: &Tick) -> bool {
        let (low, high) = (self.height() - tick.radius, self.config.body.height - tick.radius);
        let near = Surroundings::gather(tick, tick.column(Default::default(), tick.radius, low, high + tick.radius));
        // Walls that it already touches must not count.
        let clearance = tick.radius - tick.tolerance();
        let balls = ((high - low) / (0.5 * tick.radius)).ceil().clamp(1.0, 32.0);
        let mut clear = true;
        near.each_piece(&near.region, |piece, source| {
            clear &= source.is_loose
                || (1..=balls as u32).all(|ball| {
                    let (share, is_top) = (ball as Real / balls, ball == balls as u32);
                    let centre = tick.up * (low + (high - low) * share);
                    piece.nearest(centre).is_some_and(|point| {
                        let overhead = is_top && (point - centre).dot(tick.up) > 0.5 * tick.radius;
                        point.distance(centre) >= if overhead { tick.radius } else { clearance }
                    })
                });
        });
        clear
    }

    /// Adds a change of size or mass to the plan, if one is due.
    #[cold]
    pub(super) fn reshape(&mut self, view: &View<'_>, plan: Plan) -> Plan {
        self.memory.needs_reshaping = false;
        let Some(collider) = view.colliders.get(self.collider) else { return plan };
        // Rapier keeps a contact until the collider moves, whatever its shape. A half turn about the capsule's own
        // axis is a move that changes nothing else.
        let spin = rotation_by(self.config.body.local_up * PI);
        let spin = Pose::from_parts(self.local_feet - spin * self.local_feet, spin);
        let offset = collider.position_wrt_parent().map(|offset| spin * offset);
        let offset = offset.map(|offset| Pose::from_parts(offset.translation, offset.rotation.normalize()));
        let (shape, mass) = (self.shape_for(collider), Some(self.config.body.mass));
        plan.with_reshape(Reshape { collider: self.collider, shape, mass, offset }).with_wake(true)
    }
}
