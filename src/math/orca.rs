//! Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011), in a plane.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::Real;

/// Boundaries at a smaller sine than this to each other are parallel.
const PARALLEL: Real = 1.0e-5;

/// The velocities on the side of `point` that the unit vector `normal` points to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfPlane {
    pub point: Vec2,
    pub normal: Vec2,
}

impl HalfPlane {
    pub fn holds(&self, velocity: Vec2) -> bool {
        (velocity - self.point).dot(self.normal) >= 0.0
    }
}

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

/// The velocity nearest to `wanted` that is within `speed` and in all of `planes`.
///
/// A plane that cannot be met along with those before it is left out, so the most urgent should come first.
pub(crate) fn nearest_within(wanted: Vec2, speed: Real, planes: &[HalfPlane]) -> Vec2 {
    let mut velocity = wanted.clamp_length_max(speed);
    let mut kept = 0_u32;
    for (index, plane) in planes.iter().enumerate().take(u32::BITS as usize) {
        let earlier = planes.iter().enumerate().take(index).filter(|(earlier, _)| kept & 1 << earlier != 0);
        let met = if plane.holds(velocity) {
            Some(velocity)
        } else {
            nearest_on(plane, wanted, speed, earlier.map(|(_, plane)| plane))
        };
        if let Some(met) = met {
            velocity = met;
            kept |= 1 << index;
        }
    }
    velocity
}

/// The same, on the boundary of `plane`.
fn nearest_on<'a>(
    plane: &HalfPlane,
    wanted: Vec2,
    speed: Real,
    others: impl Iterator<Item = &'a HalfPlane>,
) -> Option<Vec2> {
    let along = plane.normal.perp();
    let foot = plane.normal * plane.point.dot(plane.normal);
    let half_chord_squared = speed * speed - foot.length_squared();
    if half_chord_squared < 0.0 {
        return None;
    }
    let mut high = half_chord_squared.sqrt();
    let mut low = -high;
    for other in others {
        let slope = along.dot(other.normal);
        let shortfall = (other.point - foot).dot(other.normal);
        match slope {
            _ if slope > PARALLEL => low = low.max(shortfall / slope),
            _ if slope < -PARALLEL => high = high.min(shortfall / slope),
            _ if shortfall > 0.0 => return None,
            _ => {}
        }
    }
    (low <= high).then(|| foot + along * wanted.dot(along).clamp(low, high))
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

    #[test]
    fn two_planes_leave_their_corner_and_one_that_conflicts_is_left_out() {
        let below = |limit: Real, axis: Vec2| HalfPlane { point: axis * limit, normal: -axis };
        let planes = [below(1.0, Vec2::X), below(-2.0, -Vec2::X), below(2.0, Vec2::Y)];
        assert!(nearest_within(Vec2::splat(3.0), 9.0, &planes).distance(Vec2::new(1.0, 2.0)) < 1.0e-5);
    }
}
