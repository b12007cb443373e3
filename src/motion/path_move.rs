//! A timed move along a line, or a curve through points.

use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::path::Path;
use super::playback::{Playback, motion_methods};
use super::{Easing, PathMoveConfig};
use crate::Error;
use crate::stored::stored;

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
#[derive(Clone, Debug, PartialEq)]
pub struct PathMove {
    pub(super) playback: Playback,
    pub(super) path: Path,
}

stored!(PathMove, format 2 {
    #[serde(rename = "pilot")]
    playback: Playback,
    path: Path,
});
motion_methods!(PathMove, path);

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
        Self { playback: Playback::new(body), path }
    }

    /// The same move from its beginning, with other settings.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn with_config(self, config: PathMoveConfig) -> Result<Self, Error> {
        config.validate()?;
        Ok(Self::new(self.playback.body, self.path.with_config(config)))
    }

    /// The same move from its beginning, with another easing.
    #[must_use]
    pub fn with_easing(self, easing: Easing) -> Self {
        Self::new(self.playback.body, self.path.with_config(self.config().with_easing(easing)))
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
        Ok(Self::new(self.playback.body, self.path.reversed()?))
    }

    /// Begins again, from wherever the body then is. It also ends a pause.
    pub fn restart(&mut self) {
        *self = Self::new(self.playback.body, self.path.rewound());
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
        self.playback.validate(self.path.is_sane())
    }
}
