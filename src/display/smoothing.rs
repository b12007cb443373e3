//! Smoothing that does not depend on the frame rate.

use rapier3d::prelude::Real;

use crate::math::closed_share;

/// The share of a gap that closes in `dt` seconds, for a value that takes `time` seconds to close 63% of it.
#[inline]
pub fn share_closed(time: Real, dt: Real) -> Real {
    match (time > 0.0, dt > 0.0) {
        // This Padé approximant of 1 − e⁻ˣ is within 0.00001 of it here, and far quicker.
        (true, true) if dt < time => {
            let x = dt / time;
            let odd = x * (0.5 + x * x / 120.0);
            2.0 * odd / (1.0 + 0.1 * x * x + odd)
        }
        (true, true) => closed_share(time.recip(), dt),
        (_, passes) => Real::from(passes),
    }
}

/// The share of a steady move over `dt` seconds that such a value has yet to make at its end.
pub fn share_behind(time: Real, dt: Real) -> Real {
    if dt > 1.0e-3 * time { share_closed(time, dt) * time / dt } else { Real::from(time > 0.0) }
}

/// Goes from 0 to 1 as `share` does, but starts and stops gently.
pub fn eased(share: Real) -> Real {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
