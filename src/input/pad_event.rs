//! A gamepad's buttons and axes, and what can happen to them.

use rapier3d::prelude::Real;

/// A gamepad's buttons, named for where they sit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PadButton {
    /// The bottom face button: A on an Xbox pad, cross on a PlayStation pad.
    South,
    /// The right face button.
    East,
    /// The top face button.
    North,
    /// The left face button.
    West,
    /// The left shoulder button.
    LeftBumper,
    /// The right shoulder button.
    RightBumper,
    /// The left trigger, as a button.
    LeftTrigger,
    /// The right trigger, as a button.
    RightTrigger,
    /// The left of the two middle buttons.
    Select,
    /// The right of the two middle buttons.
    Start,
    /// The left stick, pressed in.
    LeftStick,
    /// The right stick, pressed in.
    RightStick,
    /// Up on the d-pad.
    Up,
    /// Down on the d-pad.
    Down,
    /// Left on the d-pad.
    Left,
    /// Right on the d-pad.
    Right,
}

/// A gamepad's axes. Right and away from the player are positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PadAxis {
    /// The left stick, sideways.
    LeftX,
    /// The left stick, forwards.
    LeftY,
    /// The right stick, sideways.
    RightX,
    /// The right stick, forwards.
    RightY,
    /// The left trigger, for a backend that has no button for it. It rests at −1, and works [`PadButton::LeftTrigger`].
    LeftTrigger,
    /// Likewise the right trigger.
    RightTrigger,
}

/// Something that happened on one pad. A pad needs no event to be plugged in: it works from its first use.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PadEvent {
    /// An axis moved to a raw value from −1 to 1, with no dead zone.
    Moved(PadAxis, Real),
    /// A button went down.
    Pressed(PadButton),
    /// A button came up.
    Released(PadButton),
    /// The pad was unplugged.
    Disconnected,
}
