//! The tolerances that the walker's parts share. Lengths are in units and speeds in units a second, where a unit is a
//! metre scaled with the walker.

use rapier3d::prelude::Real;

/// Lengths that differ by less than this are equal.
pub const ROUNDING: Real = 0.001;
/// The gap kept from what it senses. It is within rapier's contact distance, so events fire.
pub const SKIN: Real = 0.005;
/// A smaller difference in height is no step, and a smaller gap is touching. Without it every seam would be a step.
/// It is not a round number, or rounding would decide whether a slab of just 2 cm is one.
pub const TOLERANCE: Real = 0.0201;
/// With this much less room than it needs, a walker is crushed. It is more than the solver ever lets it sink.
pub const CRUSH_DEPTH: Real = 0.05;

/// A smaller change of velocity is rounding.
pub const NOISE_SPEED: Real = 0.001;
/// Anything slower is at rest.
pub const REST_SPEED: Real = 0.01;
/// Anything slower is only settling. It is more than is left over from cancelling gravity.
pub const SETTLING_SPEED: Real = 0.3;
/// It eases out of an overlap at this speed. A faster push is a shove, and a faster landing is hard.
pub const GENTLE_SPEED: Real = 1.0;
/// The least speed of a step up, down or aside.
pub const STEP_SPEED: Real = 2.0;
/// The fastest that it works against the solver, which parts bodies at 3 m/s. More would fling it as they give way.
pub const BRACING_SPEED: Real = 5.0;

/// Unit vectors with a greater cosine than this point the same way.
pub const SAME_WAY: Real = 0.999;
/// A normal whose upward part is smaller than this is a wall's. One whose level part is, is a flat roof's.
pub const WALL_LEAN: Real = 0.03;
/// A normal that points down by more than this is a ceiling's.
pub const CEILING_LEAN: Real = 0.5;
/// A wall's normal is taken to point up by this much, so that its gradient is finite.
pub const LEAST_LEAN: Real = 0.01;

/// The longest that a change near the walker goes unseen, in seconds.
pub const LOOK_INTERVAL: Real = 0.1;
