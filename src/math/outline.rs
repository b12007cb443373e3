//! An eight-sided outline round a shape, in a plane.

use std::f32::consts::FRAC_1_SQRT_2;

use rapier3d::glamx::Vec2;
use rapier3d::prelude::Real;

const EIGHTH_TURN: Vec2 = Vec2::splat(FRAC_1_SQRT_2);

/// Each side has a unit normal, and its distance from the origin. A `margin` moves every side out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline([(Vec2, Real); 8]);

impl Outline {
    /// One side faces along the unit vector `axis`. `reach` gives the furthest that the shape goes along a unit vector.
    pub fn round(axis: Vec2, reach: impl Fn(Vec2) -> Real) -> Self {
        let mut normal = axis;
        Self(std::array::from_fn(|_| {
            normal = EIGHTH_TURN.rotate(normal);
            (normal, reach(normal))
        }))
    }

    /// The outline round both, which must have the same axis.
    pub fn merged(self, other: &Self) -> Self {
        Self(std::array::from_fn(|side| (self.0[side].0, self.0[side].1.max(other.0[side].1))))
    }

    /// How far `point` is outside, which is negative within, and the normal of the side that says so.
    pub fn gap_to(&self, point: Vec2) -> (Real, Vec2) {
        let gaps = self.0.iter().map(|(normal, reach)| (normal.dot(point) - reach, *normal));
        gaps.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    }

    /// The share of the way from `from` to `to` at which that enters, if it does.
    pub fn entry(&self, from: Vec2, to: Vec2, margin: Real) -> Option<Real> {
        let (mut first, mut last): (Real, Real) = (0.0, 1.0);
        for (normal, reach) in self.0 {
            let [before, after] = [from, to].map(|point| normal.dot(point) - reach - margin);
            match (before >= 0.0, after >= 0.0) {
                (true, true) => return None,
                (true, false) => first = first.max(before / (before - after)),
                (false, true) => last = last.min(before / (before - after)),
                (false, false) => {}
            }
        }
        (first < last).then_some(first)
    }

    pub fn corners(&self, margin: Real) -> [Vec2; 8] {
        std::array::from_fn(|side| {
            let [(normal, reach), (_, next)] = [self.0[side], self.0[(side + 1) % 8]];
            normal * (reach + margin) + normal.perp() * ((next + margin) / FRAC_1_SQRT_2 - reach - margin)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_is_entered_at_its_side_and_missed_beyond_its_margin() {
        let square = Outline::round(Vec2::X, |way| way.abs().element_sum());
        assert!(square.corners(0.0).iter().all(|corner| corner.abs().distance(Vec2::ONE) < 1.0e-5));
        assert!((square.entry(Vec2::X * -4.0, Vec2::X * 4.0, 1.0).unwrap() - 0.25).abs() < 1.0e-5);
        assert_eq!(square.entry(Vec2::new(-4.0, 2.1), Vec2::new(4.0, 2.1), 1.0), None);
    }
}
