//! Sliding along several walls at once, in a plane.

use rapier3d::prelude::{Real, Vector};

/// Allows a velocity `v` if `v · normal >= -allowance`. The allowance is not negative, so rest is always allowed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fence {
    pub normal: Vector,
    pub allowance: Real,
}

impl Fence {
    pub fn allows(&self, velocity: Vector) -> bool {
        velocity.dot(self.normal) >= -self.allowance
    }
}

/// The velocity nearest to `wanted` that lies on the fence `broken` and that the `earlier` fences allow.
///
/// Calling this for each fence that the answer so far breaks gives the nearest velocity that all of them allow.
/// All the vectors are at right angles to `up`.
pub(crate) fn nearest_allowed(wanted: Vector, broken: &Fence, earlier: &[Fence], up: Vector) -> Vector {
    let (base, along) = (broken.normal * -broken.allowance, up.cross(broken.normal));
    let (mut least, mut most) = (Real::MIN, Real::MAX);
    for fence in earlier {
        let (slant, room) = (along.dot(fence.normal), -fence.allowance - base.dot(fence.normal));
        if slant > 1.0e-3 {
            least = least.max(room / slant);
        } else if slant < -1.0e-3 {
            most = most.min(room / slant);
        }
    }
    if least > most { Vector::ZERO } else { base + along * wanted.dot(along).max(least).min(most) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_allowed_and_no_sampled_velocity_is_nearer() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut flat = move || Vector::new(rng.f32() * 2.0 - 1.0, 0.0, rng.f32() * 2.0 - 1.0);
        for _ in 0..200 {
            let fences = [(); 4].map(|()| Fence { normal: flat().normalize(), allowance: flat().x.abs() });
            let wanted = flat() * 3.0;
            let mut answer = wanted;
            for (index, fence) in fences.iter().enumerate() {
                if !fence.allows(answer) {
                    answer = nearest_allowed(wanted, fence, &fences[..index], Vector::Y);
                }
            }
            assert!(fences.iter().all(|fence| answer.dot(fence.normal) >= -fence.allowance - 1.0e-2));
            for sample in (0..200).map(|_| flat() * 3.0).filter(|v| fences.iter().all(|fence| fence.allows(*v))) {
                assert!(sample.distance(wanted) >= answer.distance(wanted) - 1.0e-3);
            }
        }
    }
}
