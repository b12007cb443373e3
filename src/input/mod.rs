//! From devices to a [`Stick`], and from frames to ticks. Nothing here touches a body.
//!
//! | Type | Job |
//! |---|---|
//! | [`Stick`] | Two axes, a dead zone, and the direction they mean under a camera |
//! | [`TouchStick`] | An on-screen stick for a finger or the mouse |
//! | [`Pads`] | The state of the gamepad that was used last, fed by any backend |
//! | [`Pad`] | One of those pads by itself, for local multiplayer |
//! | `Gamepads` | Feeds a [`Pads`] from gilrs, with the `gamepad` feature |
//! | [`FixedClock`] | How many ticks a frame holds |
//! | [`PoseHistory`] | Where to draw a body between two ticks |

mod clock;
#[cfg(feature = "gamepad")]
mod gamepads;
mod pad;
mod pad_event;
mod pads;
mod pose_history;
mod stick;
mod touch;

pub use clock::FixedClock;
#[cfg(feature = "gamepad")]
pub use gamepads::{Gamepads, GamepadsUnavailable};
pub use pad::Pad;
pub use pad_event::{PadAxis, PadButton, PadEvent};
pub use pads::Pads;
pub use pose_history::PoseHistory;
pub use stick::Stick;
pub use touch::{TouchBase, TouchStick};
