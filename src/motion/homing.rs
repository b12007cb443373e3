//! A paper plane that homes nose-first.

use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::flight::Flight;
use super::playback::{Playback, motion_methods};
use super::{HomingConfig, Status};
use crate::stored::stored;
use crate::{Error, Target, View};

/// Flies a dynamic or velocity-based kinematic body to a target. It always goes where its nose points, and turns its
/// nose at a limited rate.
///
/// It leads a moving target, and turns away first from one that is too close to turn towards. It arrives when its
/// path comes within the arrival radius, or when it touches a solid collider of the target's body.
///
/// ```
/// use footwork::{Controller, Homing, HomingConfig, Status, Target};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// let (plane, _) = world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.1));
/// let goal = Vector::new(4.0, 2.0, 3.0);
/// let mut flight = Homing::new(plane, Target::Point(goal), HomingConfig::default())?;
/// while flight.status() != Status::Done {
///     flight.update(&mut world)?;
///     world.step();
/// }
/// assert!(world.bodies[plane].translation().distance(goal) <= 0.15);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Homing {
    pub(super) playback: Playback,
    pub(super) flight: Flight,
}

stored!(Homing, format 1 {
    #[serde(rename = "pilot")]
    playback: Playback,
    flight: Flight,
});
motion_methods!(Homing, flight);

impl Homing {
    /// A flight that sets out at its first update, along whichever way the body's nose then points.
    ///
    /// # Errors
    /// If a setting is out of range, or the target is not finite or is the body itself.
    pub fn new(body: RigidBodyHandle, target: Target, config: HomingConfig) -> Result<Self, Error> {
        config.validate()?;
        target.validate(body)?;
        Ok(Self { playback: Playback::new(body), flight: Flight::new(target, config) })
    }

    /// The settings in force.
    pub fn config(&self) -> &HomingConfig {
        self.flight.config()
    }

    /// Changes the settings. A flourish that has begun keeps its angle.
    ///
    /// # Errors
    /// If a setting is out of range. The old settings then stay.
    pub fn set_config(&mut self, config: HomingConfig) -> Result<(), Error> {
        config.validate()?;
        self.flight.set_config(config);
        Ok(())
    }

    /// What it flies at.
    pub fn target(&self) -> Target {
        self.flight.tracker.target()
    }

    /// Flies at another target, with no jump in speed or heading. `update` reports a bad one.
    ///
    /// A flight that has arrived stays done until it is [restarted](Self::restart).
    #[inline]
    pub fn set_target(&mut self, target: Target) {
        self.flight.set_target(target);
    }

    /// Launches again, from wherever the body then is. It also ends a pause.
    pub fn restart(&mut self) {
        self.playback = Playback::new(self.playback.body);
        self.flight.restart(self.flight.config().flourish.angle);
    }

    /// Launches again, with a flourish of `angle` radians, or with none, for this flight alone.
    ///
    /// # Errors
    /// If `angle` is negative or not finite. The flight then goes on as it was.
    pub fn restart_with_flourish(&mut self, angle: impl Into<Option<Real>>) -> Result<(), Error> {
        let angle = angle.into();
        self.config().with_flourish(angle).validate()?;
        self.playback = Playback::new(self.playback.body);
        self.flight.restart(angle);
        Ok(())
    }

    /// The speed that it is flying at, in m/s.
    pub fn speed(&self) -> Real {
        if matches!(self.status(), Status::Done | Status::Paused) { 0.0 } else { self.flight.speed() }
    }

    /// The rest of its path, if the target stays where it is and nothing is in the way.
    ///
    /// The first point is where the body is, and there is one more for each tick, up to `seconds` or 100,000 ticks.
    ///
    /// # Errors
    /// If the body or the target cannot be used, as for `update`.
    pub fn preview(&self, view: &View<'_>, seconds: Real) -> Result<Vec<Vector>, Error> {
        crate::check::require(seconds >= 0.0, "seconds", seconds, "zero or more")?;
        self.flight.preview(view, self.playback.body, if self.status() == Status::Done { 0.0 } else { seconds })
    }

    fn validate(&self) -> Result<(), Error> {
        self.playback.validate(self.flight.is_sane())
    }
}
