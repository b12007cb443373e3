//! The two axes that every device boils down to.

use rapier3d::prelude::{Real, Vector};

use crate::math::flatten;

/// A stick's tilt, no longer than 1: +x is to the player's right, and +y is away from the player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "[Real; 2]", into = "[Real; 2]"))]
pub struct Stick {
    x: Real,
    y: Real,
}

impl Stick {
    /// A stick at rest.
    pub const ZERO: Self = Self { x: 0.0, y: 0.0 };

    /// A tilt longer than 1 is shortened, so that diagonals are no faster.
    pub fn new(x: Real, y: Real) -> Self {
        let length = (f64::from(x) * f64::from(x) + f64::from(y) * f64::from(y)).sqrt();
        // The margin leaves a shortened stick as it is when it is stored and loaded.
        if length > 1.0 + 1.0e-6 {
            return Self { x: (f64::from(x) / length) as Real, y: (f64::from(y) / length) as Real };
        }
        Self { x, y }
    }

    /// The tilt to the right, from −1 to 1.
    pub fn x(self) -> Real {
        self.x
    }

    /// The tilt away from the player, from −1 to 1.
    pub fn y(self) -> Real {
        self.y
    }

    /// How far the stick is tilted, from 0 to 1.
    pub fn length(self) -> Real {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// Zeroes tilts shorter than `radius`, and stretches the rest so that they still start from zero.
    #[must_use]
    pub fn with_dead_zone(self, radius: Real) -> Self {
        let (length, radius) = (self.length(), radius.max(0.0));
        if length <= radius || radius >= 1.0 {
            return Self::ZERO;
        }
        let scale = (length - radius) / (1.0 - radius) / length;
        Self::new(self.x * scale, self.y * scale)
    }

    /// The level direction in the world that the stick means under a camera, as long as the stick's tilt.
    ///
    /// A camera that looks straight along `up` has no heading. Its screen's top is then taken to be −Z, or +Y if
    /// `up` is along Z; for another heading, pass the camera's own up vector as `camera_forward`.
    pub fn direction(self, camera_forward: impl Into<Vector>, up: impl Into<Vector>) -> Vector {
        let up = up.into().normalize_or(Vector::Y);
        let level = |vector: Vector| Some(flatten(vector, up)).filter(|flat| flat.length_squared() > 1.0e-10);
        let ahead = level(camera_forward.into().normalize_or_zero()).or(level(-Vector::Z)).unwrap_or(Vector::Y);
        // Flattening twice, as a very short vector keeps some of `up` through rounding.
        let ahead = flatten(ahead.normalize(), up).normalize();
        ahead.cross(up) * self.x + ahead * self.y
    }

    pub(crate) fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }
}

impl From<[Real; 2]> for Stick {
    fn from([x, y]: [Real; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Stick> for [Real; 2] {
    fn from(stick: Stick) -> Self {
        [stick.x, stick.y]
    }
}
