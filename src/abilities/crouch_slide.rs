//! Sliding along the ground in a crouch.

use rapier3d::prelude::{Real, Vector};

use super::hold::surface_of;
use super::stick::push;
use super::{settings_methods, state_methods};
use crate::math::{flatten, rotate_about, sin_cos, unit_signed_angle, within};
use crate::packed::packed;
use crate::stored::stored;
use crate::{Ability, CancelReason, Error, Movement, Senses, WalkerState, check};

/// A slide ends at this share of the speed that it takes to begin one.
const ENDING_SHARE: Real = 0.5;
/// Friction fades out as the sine of the way down comes up to this, so that a gentle hill is enough to gain speed.
const FREE_DESCENT: Real = 0.17;

/// How a walker slides in a crouch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SlideConfig {
    /// It takes more than this speed to begin, in m/s. It ends at half of that. Default: 4.
    pub min_speed: Real,
    /// How fast it slows on the level, in m/s². Default: 3.5.
    pub friction: Real,
    /// A hill takes it no faster than this, in m/s. Default: 14.
    pub max_speed: Real,
    /// How fast the stick bends its course, in rad/s. Default: 1.
    pub turn_rate: Real,
}

stored!(settings SlideConfig, format 1 { min_speed: Real, friction: Real, max_speed: Real, turn_rate: Real });

impl Default for SlideConfig {
    fn default() -> Self {
        Self { min_speed: 4.0, friction: 3.5, max_speed: 14.0, turn_rate: 1.0 }
    }
}

impl SlideConfig {
    /// Multiplies its lengths, speeds and accelerations by `factor`.
    #[must_use]
    pub fn scaled(mut self, factor: Real) -> Self {
        self.min_speed *= factor;
        self.friction *= factor;
        self.max_speed *= factor;
        self
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::positive("slides.min_speed", self.min_speed)?;
        check::not_negative("slides.friction", self.friction)?;
        check::positive("slides.max_speed", self.max_speed)?;
        check::not_negative("slides.turn_rate", self.turn_rate)
    }
}

/// Slides when crouch is pressed at a run, in the state [`WalkerState::CrouchSliding`].
///
/// It slows on the level, gains speed downhill, and keeps its speed through a jump. It ends when crouch is let go or it is slow.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CrouchSlide {
    config: SlideConfig,
    state: State,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum State {
    /// Crouch is not held, or has been pressed in the air and so counts on landing.
    #[default]
    Ready,
    Sliding,
    /// Crouch has been held since it was too slow.
    Spent,
}

packed!(enum State { 0 => Ready, 1 => Sliding, 2 => Spent });

stored!(CrouchSlide, format 1 { config: SlideConfig, state: State });
settings_methods!(CrouchSlide, SlideConfig);

impl Ability for CrouchSlide {
    state_methods!(state);

    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.state = match self.state {
            _ if !movement.is_crouch_held() => State::Ready,
            State::Spent => State::Spent,
            _ => self.slide(senses, movement),
        };
    }

    fn cancel(&mut self, why: CancelReason) {
        let counts_on_landing =
            matches!(why, CancelReason::Outranked | CancelReason::Launch) && self.state != State::Spent;
        self.state = if counts_on_landing { State::Ready } else { State::Spent };
    }
}

impl CrouchSlide {
    #[inline(never)]
    fn slide(&self, senses: &Senses<'_>, movement: &mut Movement<'_>) -> State {
        let (walker, up, dt) = (senses.walker(), senses.up(), senses.dt());
        let least_speed = self.config.min_speed * if self.state == State::Sliding { ENDING_SHARE } else { 1.0 };
        let Some(ground) = walker.ground().filter(|ground| ground.walkable) else {
            // A bump or a kerb does not interrupt it, and a landing leads straight into it.
            let velocity = senses.relative_velocity() + senses.gravity() * dt;
            let depth = match walker.state() {
                WalkerState::CrouchSliding => Some(walker.config().ground.step_height),
                _ => Some(-velocity.dot(up) * dt).filter(|_| flatten(velocity, up).length() > least_speed),
            };
            let is_skimming = (walker.state() == WalkerState::CrouchSliding && walker.is_grounded())
                || depth.is_some_and(|depth| depth > 0.0 && senses.ground_under(senses.feet(), depth).is_some());
            if is_skimming && !movement.wants_jump() {
                movement.claim(WalkerState::CrouchSliding);
            }
            return self.state;
        };
        // A bump that lifts it is no speed to slide with.
        let (way, speed) = senses.relative_velocity().reject_from_normalized(ground.normal).normalize_and_length();
        if speed <= least_speed || walker.state() == WalkerState::Dashing {
            return if speed <= least_speed { State::Spent } else { self.state };
        }

        let traction = surface_of(senses, movement, ground.collider).and_then(|surface| surface.traction());
        let friction = self.config.friction.min(traction.unwrap_or(Real::MAX))
            * (1.0 + way.dot(up) / FREE_DESCENT).clamp(0.0, 1.0);
        let speed = (speed + (senses.gravity().dot(way) - friction) * dt).min(speed.max(self.config.max_speed));
        let heading = flatten(way, up).normalize_or(senses.facing());
        let wanted = push(senses, movement).map_or(0.0, |push| unit_signed_angle(heading, push.normalize(), up));
        let turn = sin_cos(within(wanted, self.config.turn_rate * dt));
        let along: Vector = rotate_about(way, ground.normal, turn);
        movement.set_velocity(along * speed);
        movement.face(along);
        if !(movement.wants_jump() && walker.can_jump()) {
            movement.claim(WalkerState::CrouchSliding);
        }
        State::Sliding
    }

    /// Its settings check themselves.
    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }
}
