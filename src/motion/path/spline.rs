//! The curve from a start through some waypoints, by distance along it.

use rapier3d::prelude::{Real, Vector};

use super::waypoints::{END_PIECES, Waypoints, end_slot};
use crate::check::is_sane;
use crate::math::Cubic;

/// A first or a last point that is this near to the start is the start, in metres. A curve through both would hook.
const AT_START: Real = 4.0e-3;

/// What a path's start adds to its waypoints.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Start {
    pub point: Vector,
    end_lengths: [Real; 2 * END_PIECES],
}

impl Start {
    pub fn at(point: Vector, waypoints: &Waypoints, is_loop: bool) -> Self {
        let mut start = Self { point, end_lengths: [0.0; 2 * END_PIECES] };
        let spline = Spline { waypoints, start, is_loop };
        let count = waypoints.points().len();
        for piece in spline.end_pieces() {
            end_slot(piece, count).inspect(|slot| start.end_lengths[*slot] = spline.piece(piece).length());
        }
        start
    }

    pub fn is_sane(&self) -> bool {
        is_sane(self.point) && self.end_lengths.iter().all(|length| *length >= 0.0 && length.is_finite())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Spline<'a> {
    pub waypoints: &'a Waypoints,
    pub start: Start,
    pub is_loop: bool,
}

impl Spline<'_> {
    pub fn length(&self) -> f64 {
        self.distance_to(self.last_piece() + 1)
    }

    /// The point at `share` of its length, and the unit tangent there unless it has no length.
    ///
    /// An easing that overshoots goes on round a loop, or else straight on from the end. `shift` moves the knots before
    /// anything is added to them, so that a path from far out gains digits once the origin is brought to it.
    pub fn at(&self, share: f64, shift: Vector) -> (Vector, Vector) {
        let length = self.length();
        let wanted = length * if self.is_loop && !(0.0..=1.0).contains(&share) { share.rem_euclid(1.0) } else { share };
        let distance = wanted.max(0.0).min(length);
        let index = self.piece_at(distance);
        let piece = self.piece(index);
        let (point, time) = if distance == length {
            (self.knot(self.last_piece() + 1) + shift, 1.0)
        } else {
            let time = piece.time_at((distance - self.distance_to(index)) as Real);
            (self.knot(index) + shift + piece.offset_at(time), time)
        };
        let tangent = piece.velocity_at(time).normalize_or_zero();
        (point + tangent * (wanted - distance) as Real, tangent)
    }

    /// The piece that holds `distance`. It has a length, if any has.
    fn piece_at(&self, distance: f64) -> usize {
        let (mut low, mut high) = (0, self.last_piece());
        while low < high {
            let middle = low.midpoint(high);
            let end = self.distance_to(middle + 1);
            if end > 0.0 && end >= distance { high = middle } else { low = middle + 1 }
        }
        low
    }

    fn last_piece(&self) -> usize {
        self.waypoints.points().len() - usize::from(!self.is_loop)
    }

    fn end_pieces(&self) -> impl Iterator<Item = usize> {
        let end = self.last_piece() + 1;
        let tail = (self.waypoints.points().len() + 1).saturating_sub(END_PIECES).max(END_PIECES);
        (0..END_PIECES.min(end)).chain(tail..end)
    }

    fn distance_to(&self, piece: usize) -> f64 {
        let count = self.waypoints.points().len();
        let slots = self.end_pieces().filter(|end| *end < piece).filter_map(|end| end_slot(end, count));
        self.waypoints.distance_to(piece) + slots.map(|slot| f64::from(self.start.end_lengths[slot])).sum::<f64>()
    }

    /// Where piece `index` starts.
    fn knot(&self, index: usize) -> Vector {
        let points = self.waypoints.points();
        let Some(&point) = index.checked_sub(1).and_then(|index| points.get(index)) else { return self.start.point };
        let may_be_start = (index == 1 && points.len() > 1) || (index == points.len() && self.is_loop);
        if may_be_start && point.distance(self.start.point) < AT_START { self.start.point } else { point }
    }

    fn piece(&self, index: usize) -> Cubic {
        let count = self.last_piece() + 1;
        let chord = |index: usize| self.knot(index + 1) - self.knot(index);
        // Up to two pieces in a row have no length, where the start is also given as a point.
        let neighbour = |way: isize| {
            let places = (1..=END_PIECES as isize).map(|steps| index as isize + way * steps);
            let in_range = places.filter(|place| self.is_loop || (0..count as isize).contains(place));
            let mut chords = in_range.map(|place| chord(place.rem_euclid(count as isize) as usize));
            chords.find(|chord| *chord != Vector::ZERO).unwrap_or_default()
        };
        Cubic::between(neighbour(-1), chord(index), neighbour(1))
    }
}
