//! A walker's settings, and the body and colliders that they describe.

mod air;
mod body;
mod builders;
mod crouch;
mod dash;
mod ground;
mod jump;
mod pace;
mod presets;
mod push;
mod size;
mod stride;
pub(super) mod tolerances;

pub use air::AirConfig;
pub use body::BodyConfig;
use body::{DEFAULT_HEIGHT, DEFAULT_RADIUS};
pub use crouch::CrouchConfig;
pub use dash::DashConfig;
pub use ground::GroundConfig;
pub use jump::JumpConfig;
pub use pace::PaceConfig;
pub use push::PushConfig;
use rapier3d::prelude::{Real, Vector};
pub(crate) use size::Size;
pub use stride::{StrideConfig, TurnConfig};

use crate::math::{flatten, lesser};
use crate::stored::stored;
use crate::{Error, check};

/// With nothing to pull it back no speed is the right one, so it pushes off as it would on Earth. In units/s².
const EARTH_GRAVITY: Real = 9.81;

/// A [`Walker`](crate::Walker)'s settings, in metres, seconds and radians. The defaults suit a person.
///
/// ```
/// use footwork::WalkerConfig;
///
/// let mut config = WalkerConfig::default().with_speed(7.0).with_jump_height(1.5);
/// config.jump.air_jumps = 1;
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WalkerConfig {
    /// Which way is up in the world. [`Walker::set_up`](crate::Walker::set_up) changes it. Default: +Y.
    pub up: Vector,
    /// Size, mass and axes.
    pub body: BodyConfig,
    /// Speed and acceleration.
    pub stride: StrideConfig,
    /// How it turns towards the stick.
    pub turn: TurnConfig,
    /// Slopes and steps.
    pub ground: GroundConfig,
    /// Jumping.
    pub jump: JumpConfig,
    /// Crouching.
    pub crouch: CrouchConfig,
    /// Dashing.
    pub dash: DashConfig,
    /// Pivoting, and its speed in each direction.
    pub pace: PaceConfig,
    /// The shape of a flight.
    pub air: AirConfig,
    /// Pushing and being pushed.
    pub push: PushConfig,
}

stored!(settings WalkerConfig, format 3 {
    up: Vector,
    body: BodyConfig,
    stride: StrideConfig,
    turn: TurnConfig,
    ground: GroundConfig,
    jump: JumpConfig,
    crouch: CrouchConfig,
    dash: DashConfig,
} since 3 {
    pace: PaceConfig = PaceConfig::default(),
    air: AirConfig = AirConfig::default(),
    push: PushConfig = PushConfig::default(),
} upgraded by keep_old_crouch);

/// Until format 3, a crouch stopped at a step's height plus two radii, whatever its factor.
#[cfg(feature = "serde")]
fn keep_old_crouch(mut config: WalkerConfig) -> WalkerConfig {
    if config.validate().is_ok() {
        let Size { height, radius, step, .. } = config.size(false);
        config.crouch.height_factor = config.crouch.height_factor.max((step + radius + radius) / height).min(1.0);
    }
    config
}

impl Default for WalkerConfig {
    fn default() -> Self {
        Self {
            up: Vector::Y,
            body: BodyConfig::default(),
            stride: StrideConfig::default(),
            turn: TurnConfig::default(),
            ground: GroundConfig::default(),
            jump: JumpConfig::default(),
            crouch: CrouchConfig::default(),
            dash: DashConfig::default(),
            pace: PaceConfig::default(),
            air: AirConfig::default(),
            push: PushConfig::default(),
        }
    }
}

impl WalkerConfig {
    /// Sets [`up`](Self::up).
    #[must_use]
    pub fn with_up(mut self, up: impl Into<Vector>) -> Self {
        self.up = up.into();
        self
    }

    /// Sets the body's [`height`](BodyConfig::height) and [`radius`](BodyConfig::radius).
    #[must_use]
    pub fn with_size(mut self, height: Real, radius: Real) -> Self {
        (self.body.height, self.body.radius) = (height, radius);
        self
    }

    /// Sets the way the model faces, [`BodyConfig::local_forward`].
    #[must_use]
    pub fn with_local_forward(mut self, forward: impl Into<Vector>) -> Self {
        self.body.local_forward = forward.into();
        self
    }

    /// Sets [`StrideConfig::speed`].
    #[must_use]
    pub fn with_speed(mut self, speed: Real) -> Self {
        self.stride.speed = speed;
        self
    }

    /// Sets both [`StrideConfig::acceleration`] and [`StrideConfig::braking`].
    #[must_use]
    pub fn with_acceleration(mut self, acceleration: impl Into<Option<Real>>) -> Self {
        self.stride.acceleration = acceleration.into();
        self.stride.braking = self.stride.acceleration;
        self
    }

    /// Sets [`TurnConfig::gain`].
    #[must_use]
    pub fn with_turn_gain(mut self, gain: Real) -> Self {
        self.turn.gain = gain;
        self
    }

    /// Sets [`JumpConfig::height`].
    #[must_use]
    pub fn with_jump_height(mut self, height: Real) -> Self {
        self.jump.height = height;
        self
    }

    /// Multiplies every length, speed, acceleration and force by `factor`: 100 for a world measured in centimetres.
    #[must_use]
    pub fn scaled(mut self, factor: Real) -> Self {
        let Self { body, stride, ground, jump, dash, air, push, .. } = &mut self;
        let always = [&mut body.height, &mut body.radius, &mut stride.speed];
        let also = [&mut ground.step_height, &mut jump.height, &mut dash.distance, &mut air.apex_speed];
        let if_set = [
            &mut stride.acceleration,
            &mut stride.braking,
            &mut stride.air_acceleration,
            &mut ground.snap_distance,
            &mut air.braking,
            &mut push.force,
        ];
        always.into_iter().chain(also).chain(if_set.into_iter().flatten()).for_each(|value| *value *= factor);
        self
    }

    /// Checks every setting, as a walker does when it is given them.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::direction("up", self.up)?;
        self.ground.validate()?;
        self.body.validate(self.ground.step_height)?;
        self.stride.validate()?;
        self.turn.validate()?;
        self.jump.validate()?;
        self.crouch.validate()?;
        self.dash.validate()?;
        self.pace.validate()?;
        self.air.validate()?;
        self.push.validate()
    }

    /// The settings as a walker keeps them: valid, with unit axes.
    pub(super) fn checked(mut self) -> Result<Self, Error> {
        self.validate()?;
        self.up = self.up.normalize();
        self.body.local_up = self.body.local_up.normalize();
        self.body.local_forward = flatten(self.body.local_forward.normalize(), self.body.local_up).normalize();
        Ok(self)
    }

    /// The size that it has where there is room.
    #[inline]
    pub(crate) fn size(&self, is_crouched: bool) -> Size {
        let BodyConfig { height, radius, .. } = self.body;
        let step = self.ground.step_height;
        let unit = lesser(radius * (1.0 / DEFAULT_RADIUS), height * (1.0 / DEFAULT_HEIGHT));
        let standing = Size { height, radius, step, unit };
        if is_crouched {
            standing.squashed_to((height * self.crouch.height_factor).max(radius + radius))
        } else {
            standing
        }
    }

    /// The upward speed that reaches the jump's height against `pull`.
    pub(in crate::walker) fn jump_speed(&self, pull: Real, unit: Real) -> Real {
        self.air.speed_to_reach(self.jump.height, if pull > 0.0 { pull } else { EARTH_GRAVITY * unit })
    }

    /// The hardest that it pushes for each kilogram of its `mass`, in m/s². `None` is as hard as it takes.
    pub(in crate::walker) fn strength(&self, mass: Real) -> Option<Real> {
        self.push.force.map(|force| force / mass).or(self.stride.acceleration)
    }
}
