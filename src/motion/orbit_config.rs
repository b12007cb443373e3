//! An orbit's settings.

use rapier3d::prelude::{Real, Vector};

use crate::stored::stored;
use crate::{Error, check};

/// The way round that an [`Orbit`](super::Orbit) goes, seen from the tip of its axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum OrbitDirection {
    /// By negative angles.
    #[default]
    Clockwise,
    /// By positive angles.
    CounterClockwise,
}

impl OrbitDirection {
    /// The other way round.
    #[must_use]
    pub fn reversed(self) -> Self {
        match self {
            Self::Clockwise => Self::CounterClockwise,
            Self::CounterClockwise => Self::Clockwise,
        }
    }
}

/// An [`Orbit`](super::Orbit)'s settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OrbitConfig {
    /// The time for one round, in seconds. Default: 10.
    pub period: Real,
    /// The way round. Default: clockwise.
    pub direction: OrbitDirection,
    /// The axis through the target. The body keeps its offset along it. Default: +Y.
    pub axis: Vector,
    /// The distance from the axis, in metres. Default: however far the body is when it sets out.
    pub radius: Option<Real>,
    /// The time that it takes to ease out or in to a set `radius`, in seconds. Default: 1.
    pub join_time: Real,
    /// The axis of the body that turns to point at the target. Default: none, and its spin is left alone.
    pub facing: Option<Vector>,
}

stored!(settings OrbitConfig, format 2 {
    period: Real,
    direction: OrbitDirection,
    axis: Vector,
    #[serde(with = "crate::stored::or_off")]
    radius: Option<Real>,
    join_time: Real,
    #[serde(with = "crate::stored::or_off")]
    facing: Option<Vector>,
});

impl Default for OrbitConfig {
    fn default() -> Self {
        let direction = OrbitDirection::Clockwise;
        Self { period: 10.0, direction, axis: Vector::Y, radius: None, join_time: 1.0, facing: None }
    }
}

impl OrbitConfig {
    /// Sets [`period`](Self::period).
    #[must_use]
    pub fn with_period(self, period: Real) -> Self {
        Self { period, ..self }
    }

    /// Sets [`direction`](Self::direction).
    #[must_use]
    pub fn with_direction(self, direction: OrbitDirection) -> Self {
        Self { direction, ..self }
    }

    /// Sets [`axis`](Self::axis).
    #[must_use]
    pub fn with_axis(self, axis: impl Into<Vector>) -> Self {
        Self { axis: axis.into(), ..self }
    }

    /// Sets [`radius`](Self::radius).
    #[must_use]
    pub fn with_radius(self, radius: impl Into<Option<Real>>) -> Self {
        Self { radius: radius.into(), ..self }
    }

    /// Sets [`facing`](Self::facing).
    #[must_use]
    pub fn with_facing(self, local_axis: impl Into<Vector>) -> Self {
        Self { facing: Some(local_axis.into()), ..self }
    }

    /// Checks every setting, as an orbit does when it is given them.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::positive("period", self.period)?;
        check::direction("axis", self.axis)?;
        check::positive_if_set("radius", self.radius)?;
        check::positive("join_time", self.join_time)?;
        self.facing.map_or(Ok(()), |facing| check::direction("facing", facing))
    }
}
