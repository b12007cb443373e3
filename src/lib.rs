//! Velocity-driven controllers for rapier3d bodies.

#![deny(missing_docs, missing_debug_implementations)]
#![forbid(unsafe_code)]

mod batch;
mod check;
mod controller;
mod error;
pub mod input;
mod integrator;
mod load;
mod math;
mod motion;
mod physics;
mod plan;
mod stored;
mod target;
mod view;
mod walker;

pub use batch::update_all;
pub use controller::Controller;
pub use error::Error;
#[doc(no_inline)]
pub use input::Stick;
pub use load::Load;
pub use math::signed_angle;
pub use motion::{
    CircleMove, CircleMoveConfig, Curve, Easing, FlourishConfig, Homing, HomingConfig, MotionEvent, Orbit, OrbitConfig,
    OrbitDirection, Repeat, Sequence, Status, Step,
};
pub use physics::{AsPhysics, Physics};
pub use plan::Plan;
pub use target::Target;
pub use view::{GroundFilter, View};
pub use walker::{
    BodyConfig, CrouchConfig, DashConfig, Ground, GroundConfig, JumpConfig, StrideConfig, TurnConfig, Walker,
    WalkerConfig, WalkerEvent, WalkerState,
};
pub use {nalgebra, rapier3d};
