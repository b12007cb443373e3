//! One piece of a centripetal Catmull-Rom curve, which makes no loop or cusp however unevenly its points are spaced.

use rapier3d::prelude::{Real, Vector};

/// Gauss-Legendre's places from 0 to 1, and their weights.
const QUADRATURE: [(Real, Real); 5] = [
    (0.046_910_08, 0.118_463_44),
    (0.230_765_34, 0.239_314_33),
    (0.5, 0.284_444_44),
    (0.769_234_66, 0.239_314_33),
    (0.953_089_9, 0.118_463_44),
];
/// A piece is measured in this many parts. With fewer, the pace would waver in a hairpin.
const PARTS: usize = 4;
/// How often the place at a distance is refined. Each go doubles the digits that are right.
const REFINEMENTS: usize = 5;

/// `linear·t + quadratic·t² + cubic·t³` from its start, for t from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Cubic {
    linear: Vector,
    quadratic: Vector,
    cubic: Vector,
}

impl Cubic {
    /// The piece that spans `chord`, between pieces that span `before` and `after`. Those are zero at the curve's ends.
    pub fn between(before: Vector, chord: Vector, after: Vector) -> Self {
        let time = chord.length().sqrt();
        let tangent_beside = |other: Vector| {
            let other_time = other.length().sqrt();
            if other_time == 0.0 || time == 0.0 {
                return chord;
            }
            (other * (time / other_time) + chord * (other_time / time)) * (time / (time + other_time))
        };
        let start = tangent_beside(before);
        let end = tangent_beside(after);
        Self { linear: start, quadratic: 3.0 * chord - 2.0 * start - end, cubic: start + end - 2.0 * chord }
    }

    pub fn offset_at(&self, t: Real) -> Vector {
        (self.linear + (self.quadratic + self.cubic * t) * t) * t
    }

    pub fn velocity_at(&self, t: Real) -> Vector {
        self.linear + (2.0 * self.quadratic + 3.0 * self.cubic * t) * t
    }

    pub fn length(&self) -> Real {
        (0..PARTS).map(|part| self.length_of(part, 1.0)).sum()
    }

    /// The length of the first `share` of a part.
    fn length_of(&self, part: usize, share: Real) -> Real {
        let weighted = |(place, weight): (Real, Real)| weight * self.speed_in(part, share * place);
        share * QUADRATURE.map(weighted).iter().sum::<Real>()
    }

    fn speed_in(&self, part: usize, share: Real) -> Real {
        self.velocity_at((part as Real + share) / PARTS as Real).length() / PARTS as Real
    }

    /// The t that is `distance` along it.
    pub fn time_at(&self, mut distance: Real) -> Real {
        let mut part = 0;
        let mut length = self.length_of(0, 1.0);
        while distance > length && part + 1 < PARTS {
            distance -= length;
            part += 1;
            length = self.length_of(part, 1.0);
        }
        // Newton's method, which falls back on halving where the curve all but stops.
        let (mut low, mut high) = (0.0, 1.0);
        let mut share = if distance < length { distance / length } else { 1.0 };
        for _ in 0..REFINEMENTS {
            let excess = self.length_of(part, share) - distance;
            *(if excess > 0.0 { &mut high } else { &mut low }) = share;
            let guess = share - excess / self.speed_in(part, share);
            share = if (low..=high).contains(&guess) { guess } else { 0.5 * (low + high) };
        }
        (part as Real + share) / PARTS as Real
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_among_points_on_a_circle_is_nearly_its_arc() {
        let point = |degrees: Real| Vector::new(degrees.to_radians().cos(), degrees.to_radians().sin(), 0.0);
        let [a, b, c, d] = [0.0, 20.0, 40.0, 60.0].map(point);
        let piece = Cubic::between(b - a, c - b, d - c);
        assert!((piece.length() - Real::to_radians(20.0)).abs() < 2.0e-4);
        assert!((b + piece.offset_at(piece.time_at(0.25 * piece.length()))).distance(point(25.0)) < 5.0e-4);
    }
}
