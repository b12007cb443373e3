//! Easing curves. They are our own so that they go through libm under `enhanced-determinism`.

use rapier3d::prelude::Real;

use crate::math::{PI, TAU, exp, sin_cos};

/// How a timed move speeds up and slows down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Easing {
    /// One speed throughout.
    #[default]
    Linear,
    /// Starts gently.
    In(Curve),
    /// Ends gently.
    Out(Curve),
    /// Starts and ends gently.
    InOut(Curve),
}

/// The shape of an [`Easing`]. These are the curves that tween libraries know by the same names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Curve {
    /// The second power.
    Quad,
    /// The third power.
    Cubic,
    /// The fourth power.
    Quart,
    /// The fifth power.
    Quint,
    /// A quarter of a sine wave.
    Sine,
    /// Doubles in each tenth of the time.
    Expo,
    /// Goes a tenth too far, and comes back.
    Back,
    /// Swings about the end like a spring.
    Elastic,
    /// Bounces off the end like a ball.
    Bounce,
}

impl Easing {
    /// The share of the way that has been covered after the share `t` of the time. It is 0 at 0 and 1 at 1.
    pub fn apply(self, t: Real) -> Real {
        match self {
            _ if t <= 0.0 || t.is_nan() => 0.0,
            _ if t >= 1.0 => 1.0,
            Self::Linear => t,
            Self::In(curve) => curve.ease_in(t, false),
            Self::Out(curve) => 1.0 - curve.ease_in(1.0 - t, false),
            Self::InOut(curve) if t < 0.5 => curve.ease_in(2.0 * t, true) / 2.0,
            Self::InOut(curve) => 1.0 - curve.ease_in(2.0 - 2.0 * t, true) / 2.0,
        }
    }

    /// Like `apply`, but linear keeps every digit: along a long path, `f32` would make the pace uneven.
    pub(super) fn apply_precisely(self, share: f64) -> f64 {
        if self == Self::Linear { share } else { self.apply(share as Real).into() }
    }

    /// The same curve, run backwards in time.
    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::In(curve) => Self::Out(curve),
            Self::Out(curve) => Self::In(curve),
            symmetric => symmetric,
        }
    }
}

impl Curve {
    /// By convention, two curves are stretched when they are one `half` of an in-out pair.
    fn ease_in(self, t: Real, half: bool) -> Real {
        let doubling = || exp(10.0 * std::f32::consts::LN_2 * (t - 1.0));
        match self {
            Self::Quad => t * t,
            Self::Cubic => t * t * t,
            Self::Quart => (t * t) * (t * t),
            Self::Quint => (t * t) * (t * t) * t,
            Self::Sine => 1.0 - sin_cos(t * PI / 2.0).1,
            Self::Expo => doubling(),
            Self::Back => {
                let overshoot = 1.70158 * if half { 1.525 } else { 1.0 };
                t * t * (t + overshoot * (t - 1.0))
            }
            Self::Elastic => doubling() * sin_cos((1.0 - t) * TAU / if half { 0.45 } else { 0.3 }).1,
            Self::Bounce => {
                // Four parabolas of one curvature, each half as wide as the one after it.
                let x = 2.75 * (1.0 - t);
                let hops = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)];
                hops.map(|(top, width): (Real, Real)| width * width - (x - top) * (x - top))
                    .into_iter()
                    .fold(0.0, Real::max)
            }
        }
    }
}
