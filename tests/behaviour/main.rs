//! What the crate promises, checked from outside against physics and geometry. One binary keeps the build short.

mod batch;
mod input;
mod motion;
mod rig;
mod robustness;
#[cfg(feature = "serde")]
mod rollback;
#[cfg(feature = "serde")]
mod storage;
mod walker;
