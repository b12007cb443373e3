//! Sliding along several walls at once, in a plane.

use rapier3d::prelude::{Real, Vector};

/// Constraints at a smaller sine than this are parallel. Where they cross would be noise.
const PARALLEL: Real = 1.0e-3;

/// Allows a velocity `v` if `v · normal >= -allowance`. A negative allowance makes it give way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VelocityConstraint {
    pub normal: Vector,
    pub allowance: Real,
}

impl VelocityConstraint {
    fn allows(&self, velocity: Vector) -> bool {
        velocity.dot(self.normal) >= -self.allowance
    }
}

/// The velocity nearest to `wanted` that all the constraints allow, or zero if they allow none.
///
/// All the vectors are at right angles to `up`.
pub(crate) fn nearest_allowed(wanted: Vector, constraints: &[VelocityConstraint], up: Vector) -> Vector {
    let mut velocity = wanted;
    for (index, constraint) in constraints.iter().enumerate() {
        if !constraint.allows(velocity) {
            velocity = nearest_on(wanted, constraint, &constraints[..index], up);
        }
    }
    velocity
}

/// The velocity nearest to `wanted` that lies on the constraint `broken` and that the `earlier` constraints allow.
fn nearest_on(wanted: Vector, broken: &VelocityConstraint, earlier: &[VelocityConstraint], up: Vector) -> Vector {
    let base = broken.normal * -broken.allowance;
    let along = up.cross(broken.normal);
    let (mut least, mut most) = (Real::MIN, Real::MAX);
    for constraint in earlier {
        let slant = along.dot(constraint.normal);
        let room = -constraint.allowance - base.dot(constraint.normal);
        if slant > PARALLEL {
            least = least.max(room / slant);
        } else if slant < -PARALLEL {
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
            let constraints =
                [(); 4].map(|()| VelocityConstraint { normal: flat().normalize(), allowance: flat().x.abs() });
            let wanted = flat() * 3.0;
            let answer = nearest_allowed(wanted, &constraints, Vector::Y);
            assert!(
                constraints.iter().all(|constraint| answer.dot(constraint.normal) >= -constraint.allowance - 1.0e-2)
            );
            for sample in
                (0..200).map(|_| flat() * 3.0).filter(|v| constraints.iter().all(|constraint| constraint.allows(*v)))
            {
                assert!(sample.distance(wanted) >= answer.distance(wanted) - 1.0e-3);
            }
        }
    }
}
