//! The crate's one error type.

use std::sync::Arc;

use rapier3d::prelude::{Real, RigidBodyHandle, RigidBodyType};

/// Why a controller could not be made or updated. An error never leaves the world unsound.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an argument is outside its range.
    #[error("`{field}` is {value}, but must be {allowed}")]
    #[non_exhaustive]
    InvalidSetting {
        /// The path of the setting, such as `jump.height`, or the name of the argument.
        field: &'static str,
        /// The value that was given.
        value: String,
        /// The values that are accepted.
        allowed: String,
    },

    /// An intent setter was given a value that cannot be followed, such as NaN.
    #[error("the value given to `{setter}` must be {allowed}")]
    #[non_exhaustive]
    InvalidIntent {
        /// The method that was called.
        setter: &'static str,
        /// The values that are accepted.
        allowed: &'static str,
    },

    /// The controller's body is not in the world.
    #[error("{0:?} is not in the world")]
    BodyMissing(RigidBodyHandle),

    /// The controller's body is disabled.
    #[error("{0:?} is disabled")]
    BodyDisabled(RigidBodyHandle),

    /// The controller cannot move a body of this type.
    #[error("{body:?} is {found:?}, but must be {allowed}")]
    #[non_exhaustive]
    WrongBodyType {
        /// The body.
        body: RigidBodyHandle,
        /// Its type.
        found: RigidBodyType,
        /// The types that are accepted.
        allowed: &'static str,
    },

    /// The body is of the right type, but cannot do the job.
    #[error("{body:?} cannot be used: {reason}")]
    #[non_exhaustive]
    UnfitBody {
        /// The body.
        body: RigidBodyHandle,
        /// What is wrong with it.
        reason: &'static str,
    },

    /// The target is a body that is not in the world, and has no last known place.
    #[error("the target {0:?} is not in the world")]
    TargetMissing(RigidBodyHandle),

    /// A body was asked to follow itself.
    #[error("{0:?} cannot be its own target")]
    TargetIsSelf(RigidBodyHandle),

    /// The body is on the axis that it should circle, so the circle has no radius.
    #[error("{0:?} is on the axis it should circle: move it off the axis")]
    OnAxis(RigidBodyHandle),

    /// A path, or a move *to* a bearing, was reversed before it began, when its start is not yet known.
    #[error("a path or a move to a bearing cannot be reversed before it has started")]
    NotStarted,

    /// A tile of a navigation mesh could not be baked.
    #[error("the navigation mesh cannot be baked near {near}: {cause}")]
    #[non_exhaustive]
    BakeFailed {
        /// The middle of the tile, in the world.
        near: rapier3d::prelude::Vector,
        /// What was wrong with it.
        cause: String,
    },

    /// A navigator's walker is larger than any that the view's meshes were baked for. It stands still.
    #[error("no navigation mesh fits a walker of radius {radius} and height {height}: bake one for that size")]
    #[non_exhaustive]
    NoMeshFits {
        /// In metres.
        radius: rapier3d::prelude::Real,
        /// In metres.
        height: rapier3d::prelude::Real,
    },

    /// A walker could not be stood up, as no place near enough has ground and room for it.
    #[error("there is no ground with room to stand on near {near}")]
    #[non_exhaustive]
    NoRoom {
        /// The point that was given, in the world.
        near: rapier3d::prelude::Vector,
    },

    /// The path needs more speed than rapier allows. The body follows as fast as it may.
    #[error("the path needs a speed of {needed}, but rapier's cap is {cap}: slow the path or raise the cap")]
    #[non_exhaustive]
    SpeedCap {
        /// The speed asked for, in m/s.
        needed: Real,
        /// `IntegrationParameters::max_linear_velocity`, in m/s.
        cap: Real,
    },

    /// The path needs more spin than rapier allows. The body turns as fast as it may.
    #[error(
        "the path needs a spin of {needed} rad/s, but rapier's cap is {cap} rad/s: \
         slow the path, shorten the time step or call `set_allow_fast_rotation`"
    )]
    #[non_exhaustive]
    SpinCap {
        /// The spin asked for, in rad/s.
        needed: Real,
        /// The cap at this time step, in rad/s.
        cap: Real,
    },

    /// A character's snapshot does not hold the state of its abilities.
    #[error("the snapshot is damaged, or is of a character with other abilities")]
    UnfitSnapshot,

    /// A plan held NaN or an infinity, which was not passed on to rapier.
    #[error("the plan for {0:?} is not finite")]
    NonFinitePlan(RigidBodyHandle),

    /// An error from a game's own controller. Make one with [`Error::other`].
    #[error(transparent)]
    Other(Arc<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps an error, or a message, from a game's own [`Controller`](crate::Controller).
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Other(Arc::from(error.into()))
    }
}
