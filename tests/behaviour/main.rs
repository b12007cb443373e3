//! What the crate promises, checked from outside against physics and geometry. One binary keeps the build short.

mod batch;
mod input;
mod motion;
mod rig;
mod walker;
