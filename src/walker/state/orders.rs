//! What a walker's abilities ask of one tick.

use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::reported::WalkerState;
use super::steering::Steering;

/// Every value in it has been checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orders {
    /// In place of the game's.
    pub steering: Option<Steering>,
    pub speed_scale: Real,
    pub jump: Option<JumpOrder>,
    /// In place of the crouch button.
    pub crouch: Option<bool>,
    pub launch: Option<Vector>,
    /// Its velocity relative to its ground, and an acceleration on top of that, in place of steering.
    pub velocity: Option<Vector>,
    pub acceleration: Option<Vector>,
    pub gravity: Option<Vector>,
    pub up: Option<Vector>,
    pub fall_limit: Option<Real>,
    /// A velocity to move at in three dimensions, relative to `frame`.
    pub free_velocity: Option<Vector>,
    /// What it moves relative to off the ground, in place of its last ground.
    pub frame: Option<Frame>,
    /// The most speed to keep on being stood on the ground.
    pub set_down: Option<Real>,
    pub state: Option<WalkerState>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JumpOrder {
    /// An ability has used the press for something else.
    Taken,
    /// Jump to full height, whatever the button does.
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frame {
    World,
    Body(RigidBodyHandle),
}

impl Orders {
    pub const NONE: Self = Self {
        steering: None,
        speed_scale: 1.0,
        jump: None,
        crouch: None,
        launch: None,
        velocity: None,
        acceleration: None,
        gravity: None,
        up: None,
        fall_limit: None,
        free_velocity: None,
        frame: None,
        set_down: None,
        state: None,
    };
}
