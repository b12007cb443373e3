//! A timed move along a line, or a curve through points.

use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::Easing;
use super::path::Path;
use super::pilot::{Pilot, piloted};
use crate::math::PI;
use crate::stored::stored;
use crate::{Error, check};

/// A [`PathMove`]'s settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathMoveConfig {
    /// How it speeds up and slows down. Default: linear, which is an even pace.
    pub easing: Easing,
    /// Whether it curves on from the last point to where it started, within the same time. Default: off.
    pub is_loop: bool,
    /// The axis of the body that turns to point along the path. Default: none. A dynamic body is then kept from
    /// turning, and a kinematic one keeps any spin that the game gives it.
    pub facing: Option<Vector>,
    /// The furthest that a body which faces along the path rolls into a turn, in radians. Default: 0.
    pub bank_angle: Real,
    /// Which way is up in the world, for such a body. Default: +Y.
    pub up: Vector,
    /// The axis of that body which points up. If that is `facing` too, its +Z is used. Default: +Y.
    pub local_up: Vector,
}

stored!(settings PathMoveConfig, format 2 {
    easing: Easing,
    is_loop: bool,
    #[serde(with = "crate::stored::or_off")]
    facing: Option<Vector>,
    bank_angle: Real,
    up: Vector,
    local_up: Vector,
});

impl Default for PathMoveConfig {
    fn default() -> Self {
        Self {
            easing: Easing::Linear,
            is_loop: false,
            facing: None,
            bank_angle: 0.0,
            up: Vector::Y,
            local_up: Vector::Y,
        }
    }
}

impl PathMoveConfig {
    /// Sets [`easing`](Self::easing).
    #[must_use]
    pub fn with_easing(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }

    /// Sets [`is_loop`](Self::is_loop).
    #[must_use]
    pub fn with_loop(self, is_loop: bool) -> Self {
        Self { is_loop, ..self }
    }

    /// Sets [`facing`](Self::facing).
    #[must_use]
    pub fn with_facing(self, local_axis: impl Into<Vector>) -> Self {
        Self { facing: Some(local_axis.into()), ..self }
    }

    /// Sets [`bank_angle`](Self::bank_angle).
    #[must_use]
    pub fn with_bank_angle(self, bank_angle: Real) -> Self {
        Self { bank_angle, ..self }
    }

    /// Checks every setting, as a move does when it is given them.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        self.facing.map_or(Ok(()), |facing| check::direction("facing", facing))?;
        check::angle("bank_angle", self.bank_angle, PI / 2.0)?;
        check::direction("up", self.up)?;
        check::direction("local_up", self.local_up)
    }
}

/// Carries a dynamic or velocity-based kinematic body along a line or a smooth curve in a set time.
///
/// It starts where the body is at the first update, and its points are in the world. While something holds the body
/// back, the move's clock waits for it. A body that is teleported on the way comes back to the path. To move the path
/// with the world, call [`shift_origin`](crate::Controller::shift_origin).
///
/// ```
/// use footwork::{Controller, Curve, Easing, PathMove, Repeat, Sequence, Step};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// let lift = world.insert_body(RigidBodyBuilder::kinematic_velocity_based());
/// let rise = PathMove::line(lift, Vector::Y * 4.0, 2.0)?.with_easing(Easing::InOut(Curve::Sine));
/// let mut service = Sequence::new(lift, [rise.into(), Step::wait(1.0)])?
///     .with_ping_pong(true)
///     .with_repeat(Repeat::Forever);
/// for _ in 0..150 {
///     service.update(&mut world)?;
///     world.step();
/// }
/// assert!(world.bodies[lift].translation().distance(Vector::Y * 4.0) < 0.001);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PathMove {
    pub(super) pilot: Pilot,
    pub(super) path: Path,
}

stored!(PathMove, format 2 { pilot: Pilot, path: Path });
piloted!(PathMove, path);

impl PathMove {
    /// Moves `body` straight to the point `to` in `seconds`.
    ///
    /// # Errors
    /// If an argument is not finite, or `seconds` is not positive.
    pub fn line(body: RigidBodyHandle, to: impl Into<Vector>, seconds: Real) -> Result<Self, Error> {
        Ok(Self::new(body, Path::new("to", [to.into()], seconds)?))
    }

    /// Moves `body` along a smooth curve through `points` in `seconds`, at an even pace however they are spaced.
    ///
    /// A point that repeats the one before it is skipped. A tick costs about the same for any number of them.
    ///
    /// # Errors
    /// If there are no points or over a million, a point is not finite, or `seconds` is not positive.
    pub fn through(
        body: RigidBodyHandle,
        points: impl IntoIterator<Item = impl Into<Vector>>,
        seconds: Real,
    ) -> Result<Self, Error> {
        Ok(Self::new(body, Path::new("points", points.into_iter().map(Into::into), seconds)?))
    }

    fn new(body: RigidBodyHandle, path: Path) -> Self {
        Self { pilot: Pilot::new(body), path }
    }

    /// The same move from its beginning, with other settings.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn with_config(self, config: PathMoveConfig) -> Result<Self, Error> {
        config.validate()?;
        Ok(Self::new(self.pilot.body, self.path.with_config(config)))
    }

    /// The same move from its beginning, with another easing.
    #[must_use]
    pub fn with_easing(self, easing: Easing) -> Self {
        Self::new(self.pilot.body, self.path.with_config(self.config().with_easing(easing)))
    }

    /// The same move from its beginning, for another body. It goes to the same points, from where that body is.
    ///
    /// # Errors
    /// None at present. It returns a `Result` as [`CircleMove::for_body`](crate::CircleMove::for_body) does.
    pub fn for_body(&self, body: RigidBodyHandle) -> Result<Self, Error> {
        Ok(Self::new(body, self.path.rewound()))
    }

    /// The move that retraces this one's eased path to its start, from where it has got to.
    ///
    /// # Errors
    /// [`Error::NotStarted`], if it has not been updated yet, as its start is not known until then.
    pub fn reversed(&self) -> Result<Self, Error> {
        Ok(Self::new(self.pilot.body, self.path.reversed()?))
    }

    /// Begins again, from wherever the body then is. It also ends a pause.
    pub fn restart(&mut self) {
        *self = Self::new(self.pilot.body, self.path.rewound());
    }

    /// The settings in force.
    pub fn config(&self) -> &PathMoveConfig {
        self.path.config()
    }

    /// The share of its time that has passed, from 0 to 1.
    pub fn progress(&self) -> Real {
        self.path.progress()
    }

    fn validate(&self) -> Result<(), Error> {
        self.path.validate()?;
        self.pilot.validate(self.path.is_sane())
    }
}
