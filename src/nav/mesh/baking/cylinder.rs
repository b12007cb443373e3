//! Whether a triangle meets an upright cylinder. Rapier's general test is iterative, and a bake asks this of many cells.

use arrayvec::ArrayVec;
use rapier3d::glamx::{Vec2, Vec3A, Vec3Swizzles};
use rapier3d::prelude::Real;

use crate::nav::mesh::tile::share_nearest;

/// The cylinder's centre is the origin.
pub(super) fn meets_upright_cylinder(corners: [Vec3A; 3], half_height: Real, radius: Real) -> bool {
    // The outline of the part that is level with the cylinder, from above.
    let mut outline = ArrayVec::<Vec2, 6>::new();
    for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to])) {
        if from.y.min(to.y) <= half_height && from.y.max(to.y) >= -half_height {
            let cut = |end: Vec3A| match end.y.abs() > half_height {
                true => from.lerp(to, (half_height.copysign(end.y) - from.y) / (to.y - from.y)).xz(),
                false => end.xz(),
            };
            outline.extend([cut(from), cut(to)]);
        }
    }
    let (mut has_left, mut has_right) = (false, false);
    for (index, from) in outline.iter().enumerate() {
        let to = outline[(index + 1) % outline.len()];
        if from.lerp(to, share_nearest(*from, to, Vec2::ZERO)).length_squared() <= radius * radius {
            return true;
        }
        has_left |= from.perp_dot(to) > 0.0;
        has_right |= from.perp_dot(to) < 0.0;
    }
    // No edge is within reach, so they meet only if the outline goes round the axis and is wider than the cylinder.
    let area = outline.iter().zip(outline.iter().cycle().skip(1)).map(|(from, to)| from.perp_dot(*to)).sum::<Real>();
    has_left != has_right && area.abs() > radius * radius
}

#[cfg(test)]
mod tests {
    use rapier3d::parry::query::intersection_test;
    use rapier3d::prelude::{Cylinder, Pose, Triangle, Vector};

    use super::*;

    #[test]
    fn it_agrees_with_rapier_wherever_the_answer_is_not_close() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut counts = [0; 2];
        for scale in
            [Vector::ONE, Vector::splat(8.0), Vector::new(8.0, 0.0, 8.0), Vector::new(2.0, 2.0, 0.0)].repeat(1000)
        {
            let mut point = || Vector::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
            let middle = point();
            let corners = [(); 3].map(|()| middle + point() * scale);
            let [slim, stout] = [-0.01, 0.01].map(|more: Real| {
                let cylinder = Cylinder::new(0.7 + more, 0.3 + more);
                intersection_test(&Pose::IDENTITY, &cylinder, &Pose::IDENTITY, &Triangle::from(corners))
                    .unwrap()
                    .intersecting
            });
            if slim == stout {
                assert_eq!(meets_upright_cylinder(corners.map(Vec3A::from), 0.7, 0.3), slim, "{corners:?}");
                counts[usize::from(slim)] += 1;
            }
        }
        assert!(counts.iter().all(|count| *count > 500), "{counts:?}");
    }
}
