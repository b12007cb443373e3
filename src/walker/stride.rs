//! Speeding up, slowing down and carrying speed round a turn.

use rapier3d::prelude::{Real, Vector};

use super::turn::Course;
use super::{Support, Tick, Walker};
use crate::math::{capped, rotate_about, within};
use crate::{Error, check};

/// How fast a walker moves, and how quickly it gets there. `None` means at once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct StrideConfig {
    /// The speed along the ground at full throttle, in m/s. Default: 5.
    pub speed: Real,
    /// In m/s². Times the mass, it is also the hardest that the walker can push. Default: 40.
    pub acceleration: Option<Real>,
    /// How quickly it sheds speed, its own or a shove's, in m/s². Low values feel like ice. Default: 40.
    pub braking: Option<Real>,
    /// Both of those while in the air, in m/s². Default: 15.
    pub air_acceleration: Option<Real>,
}

impl Default for StrideConfig {
    fn default() -> Self {
        Self { speed: 5.0, acceleration: Some(40.0), braking: Some(40.0), air_acceleration: Some(15.0) }
    }
}

impl StrideConfig {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check::between("stride.speed", self.speed, 0.0, 1.0e6)?;
        check::positive_if_set("stride.acceleration", self.acceleration)?;
        check::positive_if_set("stride.braking", self.braking)?;
        check::not_negative("stride.air_acceleration", self.air_acceleration.unwrap_or(0.0))
    }
}

impl Walker {
    #[inline]
    pub(super) fn top_speed(&self) -> Real {
        self.config.stride.speed * if self.memory.crouching { self.config.crouch.speed_factor } else { 1.0 }
    }

    /// Brings the level velocity towards the course's.
    #[inline]
    pub(super) fn stride(&mut self, tick: &Tick, course: &Course) {
        let (before, grounded) = (self.memory.velocity, self.is_grounded());
        if self.is_dashing() || (self.memory.stunned_for > 0.0 && !grounded) {
            return;
        }
        let mut velocity = before;
        if let Some(swing) = course.swing {
            // Only what the walker could have made itself turns with it. The rest is a shove.
            let own = within(velocity.dot(tick.facing), self.config.stride.speed);
            if own * course.velocity.dot(rotate_about(tick.facing, tick.up, swing)) > 0.0 {
                velocity += (rotate_about(tick.facing, tick.up, swing) - tick.facing) * own;
            }
        }
        let stride = &self.config.stride;
        let limit = match grounded {
            true if course.velocity.length_squared() < velocity.length_squared() => stride.braking,
            true => stride.acceleration,
            false => stride.air_acceleration,
        };
        let change = course.velocity - velocity;
        velocity += limit.map_or(change, |limit| limited(change, limit * tick.dt, course.priority));

        if let (Support::Steep | Support::Slipping, Some(slope)) = (self.memory.support, &self.memory.ground) {
            // Feet have no grip here: they neither climb nor brake.
            let downhill = tick.flatten(slope.normal).normalize_or_zero();
            velocity -= downhill * (velocity - before).dot(downhill).min(0.0);
        }
        self.memory.velocity = velocity;
    }
}

#[inline]
fn limited(change: Vector, limit: Real, priority: Option<Vector>) -> Vector {
    let Some(first) = priority else { return capped(change, limit) };
    let (wanted, granted) = (change.dot(first), within(change.dot(first), 0.95 * limit));
    first * granted + capped(change - first * wanted, (limit * limit - granted * granted).sqrt())
}
