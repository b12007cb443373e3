//! How long a stride is, and how much of it a foot spends on the ground.

use rapier3d::prelude::{Real, Vector};

use super::body::Body;

/// In units/s². With the leg's length, it says how fast a speed is for these legs.
const GRAVITY: Real = 9.81;
/// The shortest stride, in legs, and what it gains with the root of the speed and with the speed, in those terms.
/// People take about 1.5 legs at 1.4 m/s, and 3.2 at 5 m/s.
const SHORTEST: Real = 0.3;
const BY_ROOT: Real = 1.25;
const BY_SPEED: Real = 0.75;
/// The walker passes over a planted foot by no more than this many legs, and for no more than this share of a stride.
const LONGEST_PASS: Real = 0.8;
const MOST_PLANTED: Real = 0.6;
/// A slope of 45° divides a stride by one more than this.
const SLOPE_SHORTENING: Real = 1.3;
/// On that slope the feet keep this many legs uphill of their homes, or the hips would sink to reach the lower one.
const UPHILL: Real = 0.25;
/// Slower than this, in units a second, it stands.
const STANDING: Real = 0.04;
/// A turn counts as the travel of a point that is this many times as far out as a foot.
const TURN_ARM: Real = 1.5;

/// Two steps, one of each foot.
#[derive(Clone, Copy)]
pub struct Stride {
    /// How fast the feet must cover ground, which takes in a turn. It is zero if it stands.
    pub pace: Real,
    pub length: Real,
    /// The share of it for which each foot is planted.
    pub planted_share: Real,
    /// A foot is planted from `lead` ahead of a place that is `uphill` of its home, to as far behind that.
    pub lead: Vector,
    pub uphill: Vector,
}

impl Stride {
    pub fn new(body: &Body<'_>, speed: Real, factor: Real) -> Self {
        let unit = body.unit;
        let pace = speed + body.turn_rate.abs() * TURN_ARM * body.half_width;
        let relative = pace / (GRAVITY * unit * body.leg).sqrt();
        let (way, gradient) = (body.velocity / body.speed.max(Real::EPSILON), body.gradient);
        let leg = body.leg / (1.0 + SLOPE_SHORTENING * gradient.dot(way).abs());
        let length = leg * factor * (SHORTEST + BY_ROOT * relative.sqrt() + BY_SPEED * relative);
        let planted_share = (LONGEST_PASS * leg / length).min(MOST_PLANTED);
        let pace = if pace > STANDING * unit { pace } else { 0.0 };
        let lead = body.velocity * (0.5 * planted_share * length / pace.max(body.speed).max(STANDING * unit));
        let uphill = way * (gradient.dot(way) * UPHILL * body.leg * (speed / unit).min(1.0));
        Self { pace, length, planted_share, lead: if pace > 0.0 { lead } else { Vector::ZERO }, uphill }
    }

    /// From 0 at a walk towards 1 at a sprint.
    pub fn haste(&self) -> Real {
        (1.5 * (1.0 - self.planted_share / MOST_PLANTED)).min(1.0)
    }
}
