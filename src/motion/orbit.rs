//! A lasting orbit.

use rapier3d::prelude::RigidBodyHandle;

use super::OrbitConfig;
use super::playback::{Playback, motion_methods};
use super::revolution::Revolution;
use crate::stored::stored;
use crate::{Error, Target};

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
#[derive(Clone, Debug, PartialEq)]
pub struct Orbit {
    pub(super) playback: Playback,
    pub(super) revolution: Revolution,
}

stored!(Orbit, format 2 {
    #[serde(rename = "pilot")]
    playback: Playback,
    revolution: Revolution,
});
motion_methods!(Orbit, revolution);

impl Orbit {
    /// An orbit that runs from its first update, unless it is [paused](Self::pause) first.
    ///
    /// # Errors
    /// If a setting is out of range, or the target is not finite or is the body itself.
    pub fn new(body: RigidBodyHandle, target: Target, config: OrbitConfig) -> Result<Self, Error> {
        config.validate()?;
        target.validate(body)?;
        Ok(Self { playback: Playback::new(body), revolution: Revolution::new(target, config) })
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
        self.playback.validate(self.revolution.is_sane())
    }
}
