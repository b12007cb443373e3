//! Transcendental functions, through nalgebra's traits, which `enhanced-determinism` switches to libm.

pub(crate) use std::f32::consts::{PI, TAU};

use nalgebra::{ComplexField, RealField};
use rapier3d::prelude::Real;

#[inline]
pub(crate) fn sin_cos(angle: Real) -> (Real, Real) {
    // A tick's turn is nearly always this small, and here the series is exact to rounding.
    if angle.abs() < 0.25 {
        // The terms are paired so that few wait for each other, as all the rest of a tick waits for these.
        let x2 = angle * angle;
        let x4 = x2 * x2;
        let sin = angle - (angle * x2) * (1.0 / 6.0 - x2 * (1.0 / 120.0));
        return (sin, (1.0 - 0.5 * x2) + x4 * (1.0 / 24.0 - x2 * (1.0 / 720.0)));
    }
    ComplexField::sin_cos(angle)
}

#[inline]
pub(crate) fn atan2(y: Real, x: Real) -> Real {
    // As in `sin_cos`.
    if y.abs() < 0.2 * x {
        let t = y / x;
        let t2 = t * t;
        return t - (t * t2) * ((1.0 / 3.0 - t2 * (1.0 / 5.0)) + (t2 * t2) * (1.0 / 7.0 - t2 * (1.0 / 9.0)));
    }
    RealField::atan2(y, x)
}

#[inline]
pub(crate) fn exp(x: Real) -> Real {
    ComplexField::exp(x)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_small_angle_series_match_double_precision() {
        for step in -400..=400 {
            let x = step as Real * 0.001;
            let ((sin, cos), exact) = (sin_cos(x), f64::from(x));
            assert!((f64::from(sin) - exact.sin()).abs() < 1.0e-7, "sin {x}");
            assert!((f64::from(cos) - exact.cos()).abs() < 1.0e-7, "cos {x}");
            assert!((f64::from(atan2(x, 1.0)) - exact.atan()).abs() < 1.0e-7, "atan {x}");
        }
    }
}
