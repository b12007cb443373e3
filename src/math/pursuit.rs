//! Reaching a point with a limited turn.

use rapier3d::prelude::{Real, Vector};

use super::sin_cos;

/// Keeps a quotient finite.
const LEAST_DIVISOR: Real = 1.0e-9;
/// It looks no further ahead than this many times the flight to where the thing is now.
const LONGEST_LEAD: Real = 10.0;

/// Where to aim, from the origin and at `speed`, to meet something that is at `offset` and keeps to `velocity`.
///
/// If it cannot be caught, this is where it will be once its present distance has been flown.
pub(crate) fn intercept(offset: Vector, velocity: Vector, speed: Real) -> Vector {
    // The time t solves |offset + velocity·t| = speed·t. This form of the earlier root also holds at equal speeds.
    let (receding, distance_squared) = (offset.dot(velocity), offset.length_squared());
    let discriminant = receding * receding + (speed * speed - velocity.length_squared()) * distance_squared;
    let divisor = discriminant.max(0.0).sqrt() - receding;
    let plain = distance_squared.sqrt() / speed.max(LEAST_DIVISOR);
    let can_catch = discriminant >= 0.0 && divisor > 0.0;
    let time = if can_catch { (distance_squared / divisor).min(LONGEST_LEAD * plain) } else { plain };
    offset + velocity * time
}

/// How deep a point lies inside the tightest circle that turns towards it. It is negative outside.
///
/// The point is `distance` away and `angle` off the nose.
pub(crate) fn depth_in_turn(distance: Real, angle: Real, radius: Real) -> Real {
    let (sin, cos) = sin_cos(angle);
    let (ahead, from_centre) = (distance * cos, distance * sin - radius);
    radius - (ahead * ahead + from_centre * from_centre).sqrt()
}

/// The radius of the circle round which steps of length `step` go, if each turns by `turn`.
pub(crate) fn turning_radius(step: Real, turn: Real) -> Real {
    step / (2.0 * sin_cos(turn / 2.0).0).max(LEAST_DIVISOR)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::PI;

    #[test]
    fn the_aim_makes_a_right_triangle_with_a_crossing_target() {
        assert!(intercept(Vector::X * 4.0, Vector::Y * 3.0, 5.0).distance(Vector::new(4.0, 3.0, 0.0)) < 1.0e-5);
    }

    #[test]
    fn an_oncoming_target_of_the_same_speed_is_met_half_way() {
        assert!(intercept(Vector::X * 4.0, Vector::X * -5.0, 5.0).distance(Vector::X * 2.0) < 1.0e-5);
    }

    #[test]
    fn the_centre_of_the_turn_is_a_radius_deep_and_a_point_ahead_is_outside() {
        assert!((depth_in_turn(2.0, PI / 2.0, 2.0) - 2.0).abs() < 1.0e-5);
        assert!((depth_in_turn(3.0, 0.0, 4.0) + 1.0).abs() < 1.0e-5);
    }
}
