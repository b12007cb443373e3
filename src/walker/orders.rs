//! What a walker's abilities ask of one tick.

use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::intent::Steering;
use super::state::WalkerState;

/// Every value in it has been checked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Orders {
    /// In place of the game's.
    pub steering: Option<Steering>,
    pub speed_scale: Real,
    pub jump: Option<JumpOrder>,
    /// In place of the crouch button.
    pub crouch: Option<bool>,
    pub launch: Option<Vector>,
    pub fall_limit: Option<Real>,
    /// A velocity to move at in three dimensions, relative to `anchor`.
    pub free_velocity: Option<Vector>,
    /// Whether it moves in the frame of `anchor`, or else the world's, in place of its last ground's.
    pub is_held: bool,
    pub anchor: Option<RigidBodyHandle>,
    /// The most speed to keep on being stood on the ground.
    pub set_down: Option<Real>,
    pub state: Option<WalkerState>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum JumpOrder {
    /// An ability has used the press for something else.
    Taken,
    /// Jump to full height, whatever the button does.
    Full,
}

impl Orders {
    pub const NONE: Self = Self {
        steering: None,
        speed_scale: 1.0,
        jump: None,
        crouch: None,
        launch: None,
        fall_limit: None,
        free_velocity: None,
        is_held: false,
        anchor: None,
        set_down: None,
        state: None,
    };

    /// Whether a walker on open ground can carry them out on its quick path.
    #[inline]
    pub fn only_steer(&self) -> bool {
        self.jump.is_none() && self.launch.is_none() && self.free_velocity.is_none() && self.state.is_none()
    }

    /// Whether they also leave a walker that is in the air to fall as it would.
    #[inline]
    pub fn leave_fall_alone(&self) -> bool {
        self.fall_limit.is_none() && self.set_down.is_none() && !self.is_held
    }
}
