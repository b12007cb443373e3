//! Where a first-person camera goes.

use rapier3d::prelude::{Real, RigidBodySet, Vector};

use super::smoothing::eased;
use crate::abilities::settings_methods;
use crate::math::{closed_share, flatten, within};
use crate::stored::stored;
use crate::{Error, Walker, check};

/// The pace that turns that length into a time is itself smoothed at this rate, in 1/s, as each step checks it.
const PACE_RATE: Real = 5.0;
/// The pace is taken to be at least this, in units a second, so that the eye settles when the walker stops.
const LEAST_PACE: Real = 1.0;

/// Where an [`Eye`] is, and how much it smooths.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EyeConfig {
    /// Its height as a share of the walker's standing height. It stays as far below the top in a crouch. Default: 0.93.
    pub height_share: Real,
    /// Steps are smoothed twice, each time over this share of the walker's height in travel. Zero follows every step.
    /// Default: 0.11, which is about half a stair's tread.
    pub step_smoothing: Real,
    /// How long a crouch takes, in seconds. Default: 0.15.
    pub crouch_time: Real,
}

stored!(settings EyeConfig, format 1 { height_share: Real, step_smoothing: Real, crouch_time: Real });

impl Default for EyeConfig {
    fn default() -> Self {
        Self { height_share: 0.93, step_smoothing: 0.11, crouch_time: 0.15 }
    }
}

impl EyeConfig {
    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::between("eye.height_share", self.height_share, 0.0, 2.0)?;
        check::between("eye.step_smoothing", self.step_smoothing, 0.0, 10.0)?;
        check::not_negative("eye.crouch_time", self.crouch_time)
    }
}

/// A steady eye for a first-person camera. It smooths stairs and crouching, and follows all else exactly.
///
/// It only watches, so it needs no saving. The way that it looks is the game's own aim.
///
/// ```
/// use footwork::{Controller, Eye, Walker, WalkerConfig};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vector::Y * -0.5), None);
/// let mut hero = Walker::spawn(&mut world, Vector::ZERO, WalkerConfig::default())?;
/// let mut eye = Eye::default();
///
/// // each fixed tick
/// # let (direction, aim) = (Vector::X, Vector::Z);
/// hero.first_person(direction, aim);
/// hero.update(&mut world)?;
/// world.step();
/// let camera = eye.follow(&hero, &world.bodies, world.integration_parameters.dt);
/// assert!(camera.is_some_and(|camera| camera.y > 1.6));
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Eye {
    config: EyeConfig,
    /// How far each stage of the smoothing is behind the one before.
    lags: [Real; 2],
    pace: Real,
    /// From 0 standing to 1 crouched.
    crouch: Real,
    was_on_ground: bool,
}

settings_methods!(Eye, EyeConfig);

impl Eye {
    /// Where the eye is, after a step of `dt` seconds. Call it once after each step.
    ///
    /// It is `None` if the body is gone. If `dt` is not a positive number, no time passes.
    pub fn follow(&mut self, walker: &Walker, bodies: &RigidBodySet, dt: Real) -> Option<Vector> {
        let config = walker.config();
        let velocity = walker.velocity(bodies)? - walker.ground_velocity();
        if dt > 0.0 && (velocity * dt).is_finite() {
            self.smooth_steps(walker, velocity, dt);
            self.crouch += within(Real::from(walker.is_crouching()) - self.crouch, dt / self.config.crouch_time);
        }
        let head = config.body.height + (config.size(true).height - config.body.height) * eased(self.crouch);
        let lag = self.lags[0] + self.lags[1];
        Some(walker.feet(bodies)? + config.up * (head - (1.0 - self.config.height_share) * config.body.height - lag))
    }

    /// `velocity` is relative to the ground.
    fn smooth_steps(&mut self, walker: &Walker, velocity: Vector, dt: Real) {
        let config = walker.config();
        let ground = walker.ground().filter(|ground| ground.walkable);
        let was_on_ground = std::mem::replace(&mut self.was_on_ground, ground.is_some());
        // What the slope underfoot does not explain is a step.
        let step = |normal: Vector| velocity.dot(normal) / normal.dot(config.up) * dt;
        let step = ground.filter(|_| was_on_ground).map(|ground| step(ground.normal)).filter(|step| step.is_finite());
        self.pace += (flatten(velocity, config.up).length() - self.pace) * closed_share(PACE_RATE, dt);
        let rate =
            self.pace.max(LEAST_PACE * config.size(false).unit) / (self.config.step_smoothing * config.body.height);

        let mut passed_on = step.unwrap_or(0.0);
        for lag in &mut self.lags {
            let behind = within(*lag + passed_on, config.ground.step_height);
            let remaining = behind * (1.0 - closed_share(rate, dt));
            passed_on += *lag - remaining;
            *lag = remaining;
        }
    }
}
