//! What a motion tells the game.

/// How a flight, a circle move, a path, an orbit, a sequence or a navigator is getting on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Status {
    /// On its way, or about to set out.
    #[default]
    Running,
    /// Something has kept the body from its path for a quarter of a second. It keeps trying, and builds up no debt.
    Blocked,
    /// Stopped by the game. The body is held still while the controller is updated.
    Paused,
    /// Finished. The body is held still while the controller is updated.
    Done,
    /// The target's body has been removed, and the motion goes on with its last known place.
    TargetLost,
    /// A [`Navigator`](crate::Navigator) has gone as near as it can to a goal that it has no way to.
    Unreachable,
    /// A [`Navigator`](crate::Navigator) is at one of the game's links, and leaves it to the game to take it across.
    Waiting,
}

/// Something that happened to a motion in one update.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum MotionEvent {
    /// The flight arrived, or the move or sequence ended. The status is now [`Status::Done`].
    Finished,
    /// The status became [`Status::Blocked`].
    Blocked,
    /// The target's body was found to be gone.
    TargetLost,
    /// A sequence moved on to the step with this index. If several began in one tick, this is the last.
    StepStarted(u32),
}
