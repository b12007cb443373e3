//! The velocity nearest to a wanted one, within some half-planes. Walls and avoidance both come to that.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::Real;

/// Boundaries at a smaller sine than this to each other are parallel. Where they cross would be noise.
const PARALLEL: Real = 1.0e-3;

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
    fn the_answer_is_allowed_and_no_sampled_velocity_is_nearer() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut any = move || Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0;
        for _ in 0..200 {
            let planes = [(); 4].map(|()| any()).map(|point| HalfPlane { point, normal: -point.normalize() });
            let wanted = any() * 3.0;
            let answer = nearest_within(wanted, 9.0, &planes);
            assert!(planes.iter().all(|plane| plane.holds(answer + plane.normal * 1.0e-2)));
            for sample in (0..200).map(|_| any() * 3.0).filter(|it| planes.iter().all(|plane| plane.holds(*it))) {
                assert!(sample.distance(wanted) >= answer.distance(wanted) - 1.0e-3);
            }
        }
    }

    #[test]
    fn two_planes_leave_their_corner_and_one_that_conflicts_is_left_out() {
        let below = |limit: Real, axis: Vec2| HalfPlane { point: axis * limit, normal: -axis };
        let planes = [below(1.0, Vec2::X), below(-2.0, -Vec2::X), below(2.0, Vec2::Y)];
        assert!(nearest_within(Vec2::splat(3.0), 9.0, &planes).distance(Vec2::new(1.0, 2.0)) < 1.0e-5);
    }
}
