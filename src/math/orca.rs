//! Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011), in a plane.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::Real;

use super::half_plane::HalfPlane;

/// The least change to `closing`, our velocity less another disc's, that keeps clear of it for `horizon` seconds.
///
/// The disc is at `offset`, and `radius` is the sum of both radii. The change is given as the half-plane of those that
/// will do. Discs that overlap are parted within `parting_time`.
pub(crate) fn change_to_miss(
    offset: Vec2,
    closing: Vec2,
    radius: Real,
    horizon: Real,
    parting_time: Real,
) -> HalfPlane {
    let out_of_circle = |seconds: Real| {
        let from_centre = closing - offset / seconds;
        let normal = from_centre.normalize_or(-offset.normalize_or(Vec2::X));
        HalfPlane { point: normal * (radius / seconds) - from_centre, normal }
    };
    let tangent_squared = offset.length_squared() - radius * radius;
    if tangent_squared <= 0.0 {
        return out_of_circle(parting_time);
    }
    let from_centre = closing - offset / horizon;
    let ahead = from_centre.dot(offset);
    if ahead < 0.0 && ahead * ahead > radius * radius * from_centre.length_squared() {
        return out_of_circle(horizon);
    }
    // Dead ahead, both choose their right.
    let side = if offset.perp_dot(from_centre) > 0.0 { 1.0 } else { -1.0 };
    let edge = (offset * tangent_squared.sqrt() + offset.perp() * (side * radius)) / offset.length_squared();
    HalfPlane { point: edge * closing.dot(edge) - closing, normal: edge.perp() * side }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_changed_velocity_just_grazes_a_disc_dead_ahead_on_the_right() {
        let closing = Vec2::X * 10.0;
        let changed = closing + change_to_miss(Vec2::X * 5.0, closing, 3.0, 2.0, 0.1).point;
        assert!((changed.to_angle() + (3.0_f32 / 5.0).asin()).abs() < 1.0e-5);
    }
}
