//! A lasting orbit.

use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::pilot::{Pilot, piloted};
use super::revolution::Revolution;
use crate::stored::stored;
use crate::{Error, Target, check};

/// The way round that an [`Orbit`] goes, seen from the tip of its axis.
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

/// An [`Orbit`]'s settings.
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

/// Keeps a dynamic or velocity-based kinematic body circling a point or a moving body.
///
/// It measures its radius and angle from where the body is: at the first update, after a pause, and when the target
/// or the axis changes. The target may be orbiting something else, and the two can be updated in either order.
///
/// ```
/// use footwork::{Controller, Orbit, OrbitConfig, Target};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// let (moon, _) = world.insert(RigidBodyBuilder::dynamic().translation(Vector::X * 5.0), ColliderBuilder::ball(0.5));
/// let mut orbit = Orbit::new(moon, Target::Point(Vector::ZERO), OrbitConfig::default().with_period(4.0))?;
/// for _ in 0..60 {
///     orbit.update(&mut world)?;
///     world.step();
/// }
/// assert!(world.bodies[moon].translation().distance(Vector::Z * 5.0) < 0.001);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Orbit {
    pub(super) pilot: Pilot,
    pub(super) revolution: Revolution,
}

stored!(Orbit, format 2 { pilot: Pilot, revolution: Revolution });
piloted!(Orbit, revolution);

impl Orbit {
    /// An orbit that runs from its first update, unless it is [paused](Self::pause) first.
    ///
    /// # Errors
    /// If a setting is out of range, or the target is not finite or is the body itself.
    pub fn new(body: RigidBodyHandle, target: Target, config: OrbitConfig) -> Result<Self, Error> {
        config.validate()?;
        target.validate(body)?;
        Ok(Self { pilot: Pilot::new(body), revolution: Revolution::new(target, config) })
    }

    /// The settings in force.
    pub fn config(&self) -> &OrbitConfig {
        self.revolution.config()
    }

    /// Changes the settings. The body carries on from where it is.
    ///
    /// It eases to a new radius, but follows one that is changed a little in every tick exactly.
    ///
    /// # Errors
    /// If a setting is out of range. The old settings then stay.
    pub fn set_config(&mut self, config: OrbitConfig) -> Result<(), Error> {
        config.validate()?;
        self.revolution.set_config(config);
        Ok(())
    }

    /// What it circles.
    pub fn target(&self) -> Target {
        self.revolution.target()
    }

    /// Circles another target, at the distance that the body is from it. `update` reports a bad one.
    ///
    /// A point that has moved at under 25 m/s is the same centre, so one that is set each tick keeps its radius.
    pub fn set_target(&mut self, target: Target) {
        self.revolution.set_target(target);
    }

    fn validate(&self) -> Result<(), Error> {
        self.pilot.validate(self.revolution.is_sane())
    }
}
