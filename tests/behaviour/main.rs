//! What the crate promises, checked from outside against physics and geometry. One binary keeps the build short.

mod batch;
mod input;
mod motion;
mod navigation;
#[cfg(feature = "serde")]
mod old_saves;
mod rig;
mod robustness;
#[cfg(feature = "serde")]
mod rollback;
#[cfg(feature = "serde")]
mod storage;
mod traversal;
mod walker;
