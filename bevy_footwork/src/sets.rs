//! The stages of a tick.

use bevy::prelude::*;

/// The stages of a tick, in order. All but the last are between rapier's `SyncBackend` and `StepSimulation`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FootworkSet {
    /// New entities get their controllers, and changed settings and targets are passed on.
    Prepare,
    /// It is empty, for the game to steer in once a tick. Steering from `Update` works too.
    Steer,
    /// Planes, orbits, paths and sequences. They come first, as walkers may ride them.
    Motions,
    /// Walkers, with their abilities.
    Walkers,
    /// In `PostUpdate`, once a frame: each [`WalkerCamera`](crate::WalkerCamera) moves.
    Cameras,
}

/// The plugin's other stages.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    /// These two are the first things in rapier's `SyncBackend`, and so follow whatever the game orders before that.
    Correct,
    BeforeSync,
    /// Within `Prepare`, in this order.
    Attach,
    StartMotions,
    PassOn,
    /// Between `Steer` and `Motions`.
    AfterSteering,
    /// Within `Walkers`, in this order.
    GiveInputs,
    UpdateWalkers,
    SendMessages,
    /// The first things in rapier's `Writeback`, in this order.
    AfterStep,
    NoteEnd,
}
