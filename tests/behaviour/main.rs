//! What the crate promises, checked from outside against physics and geometry. One binary keeps the build short.

#[path = "../../examples/check_level/audit.rs"]
mod audit;
mod batch;
mod dispatcher;
mod display;
#[cfg(feature = "serde")]
mod format_2;
mod input;
mod motion;
mod navigation;
mod network;
#[cfg(feature = "serde")]
mod old_saves;
mod parkour;
mod rig;
mod robustness;
#[cfg(feature = "serde")]
mod rollback;
#[cfg(feature = "serde")]
mod storage;
mod traversal;
mod walker;
#[cfg(feature = "serde")]
mod whole_game;
