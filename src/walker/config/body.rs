//! The walker's size, mass and axes.

use rapier3d::prelude::{Real, Vector};

use crate::{Error, check};

pub(super) const DEFAULT_HEIGHT: Real = 1.8;
pub(super) const DEFAULT_RADIUS: Real = 0.3;
/// The share of its height by which rounding can make a walker's parts add up to more than the whole.
const SIZE_ROUNDING: Real = 1.0e-5;

/// A walker's size, mass and axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct BodyConfig {
    /// From the feet to the top of the head, in metres: at least a step's height plus two radii. Default: 1.8.
    pub height: Real,
    /// How near it can come to a wall, in metres. It stands on a ledge until its centre is two thirds of this past
    /// the edge. Default: 0.3.
    pub radius: Real,
    /// In kilograms. With the acceleration it sets how hard the walker can push. Default: 80.
    pub mass: Real,
    /// Whether it trips low triggers and kicks loose things that its collider passes over. Triggers need the sensor
    /// from [`shin_builder`](crate::WalkerConfig::shin_builder), which `spawn` adds if this is on. Default: off.
    pub shins: bool,
    /// The axis of the model that points up. Default: +Y.
    pub local_up: Vector,
    /// The axis of the model that points ahead. Default: −Z.
    pub local_forward: Vector,
}

impl Default for BodyConfig {
    fn default() -> Self {
        Self {
            height: DEFAULT_HEIGHT,
            radius: DEFAULT_RADIUS,
            mass: 80.0,
            shins: false,
            local_up: Vector::Y,
            local_forward: Vector::NEG_Z,
        }
    }
}

impl BodyConfig {
    pub(super) fn validate(&self, step_height: Real) -> Result<(), Error> {
        check::positive("body.height", self.height)?;
        check::between("body.radius", self.radius, 1.0e-4, (self.height / 2.0).min(1.0e5))?;
        check::positive("body.mass", self.mass)?;
        check::direction("body.local_up", self.local_up)?;
        check::across("body.local_forward", self.local_forward, "body.local_up", self.local_up)?;
        let room = self.height - 2.0 * self.radius;
        let allowed = format_args!("from 0 to {room}, which is `body.height` less twice `body.radius`");
        check::require(step_height <= room + SIZE_ROUNDING * self.height, "ground.step_height", step_height, allowed)
    }
}
