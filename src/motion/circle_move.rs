//! A timed arc round a centre.

use rapier3d::prelude::{Real, RigidBodyHandle};

use super::arc::{Arc, Sweep};
use super::playback::{Playback, motion_methods};
use super::{CircleMoveConfig, Easing};
use crate::stored::stored;
use crate::{Error, Target};

/// Carries a dynamic or velocity-based kinematic body round a centre in a set time.
///
/// The radius, the starting angle and the offset along the axis are those of the body at the first update. While
/// something holds the body back, the move's clock waits for it.
///
/// ```
/// use footwork::{CircleMove, Controller, Curve, Easing, Status, Target};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// let door = world.insert_body(RigidBodyBuilder::kinematic_velocity_based().translation(Vector::X));
/// let mut swing = CircleMove::by(door, Target::Point(Vector::ZERO), 90_f32.to_radians(), 1.5)?
///     .with_easing(Easing::InOut(Curve::Sine));
/// while swing.status() != Status::Done {
///     swing.update(&mut world)?;
///     world.step();
/// }
/// assert!(world.bodies[door].translation().distance(-Vector::Z) < 0.001);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct CircleMove {
    pub(super) playback: Playback,
    pub(super) arc: Arc,
}

stored!(CircleMove, format 2 {
    #[serde(rename = "pilot")]
    playback: Playback,
    arc: Arc,
});
motion_methods!(CircleMove, arc);

impl CircleMove {
    /// Moves `body` round `centre` by `angle` radians, which may be more than a full turn, in `seconds`.
    ///
    /// # Errors
    /// If an argument is not finite, `seconds` is not positive, or the centre is the body itself.
    pub fn by(body: RigidBodyHandle, centre: Target, angle: Real, seconds: Real) -> Result<Self, Error> {
        Self::new(body, Arc::new(centre, Sweep::By(angle), seconds, CircleMoveConfig::default()))
    }

    /// Moves `body` round `centre` to `bearing` radians, the short way, in `seconds`.
    ///
    /// # Errors
    /// As for [`by`](Self::by).
    pub fn to(body: RigidBodyHandle, centre: Target, bearing: Real, seconds: Real) -> Result<Self, Error> {
        Self::new(body, Arc::new(centre, Sweep::To(bearing), seconds, CircleMoveConfig::default()))
    }

    fn new(body: RigidBodyHandle, arc: Arc) -> Result<Self, Error> {
        arc.centre().validate(body)?;
        arc.validate()?;
        Ok(Self { playback: Playback::new(body), arc })
    }

    /// The same move from its beginning, with other settings.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn with_config(self, config: CircleMoveConfig) -> Result<Self, Error> {
        let mut arc = self.arc.rewound();
        arc.config = config;
        Self::new(self.playback.body, arc)
    }

    /// The same move from its beginning, with another easing.
    #[must_use]
    pub fn with_easing(mut self, easing: Easing) -> Self {
        self.arc.config.easing = easing;
        self.restart();
        self
    }

    /// The same move from its beginning, for another body.
    ///
    /// # Errors
    /// If `body` is the centre.
    pub fn for_body(&self, body: RigidBodyHandle) -> Result<Self, Error> {
        Self::new(body, self.arc.rewound())
    }

    /// The move that retraces this one's eased path to its start: from where it has got to, or from its end if it has
    /// not begun.
    ///
    /// # Errors
    /// [`Error::NotStarted`], for a move [`to`](Self::to) a bearing that has not been updated yet.
    pub fn reversed(&self) -> Result<Self, Error> {
        Self::new(self.playback.body, self.arc.reversed()?)
    }

    /// Begins again, from wherever the body then is. It also ends a pause.
    pub fn restart(&mut self) {
        (self.playback, self.arc) = (Playback::new(self.playback.body), self.arc.rewound());
    }

    /// The settings in force.
    pub fn config(&self) -> &CircleMoveConfig {
        &self.arc.config
    }

    /// The centre.
    pub fn target(&self) -> Target {
        self.arc.centre()
    }

    /// The share of its time that has passed, from 0 to 1.
    pub fn progress(&self) -> Real {
        self.arc.progress()
    }

    fn validate(&self) -> Result<(), Error> {
        self.arc.validate()?;
        self.playback.validate(self.arc.is_sane())
    }
}
