//! Smoothing that does not depend on the frame rate.

/// The share of the way to its target that a value goes in `dt` seconds, closing the gap at `rate` per second.
pub fn ease(rate: f32, dt: f32) -> f32 {
    1.0 - (-rate * dt).exp()
}
