//! The points of a path, measured once and shared by all its copies.

use std::sync::Arc;

use rapier3d::prelude::{Real, Vector};

use crate::math::Cubic;
use crate::{Error, check};

const MOST_POINTS: usize = 1_000_000;
/// Points that are nearer than this are one, in metres. A curve through both would hook.
const SAME_POINT: Real = 1.0e-3;
/// This many pieces at each end take their shape from where the path starts, or may do.
pub(super) const END_PIECES: usize = 3;

/// Piece `i` ends at point `i`, and one more leads back to the start.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "Vec<Vector>", try_from = "Vec<Vector>")
)]
pub(super) struct Waypoints {
    points: Arc<[Vector]>,
    /// The length up to the start of each piece and the end of the last, leaving out the end pieces.
    distances: Arc<[f64]>,
}

impl Waypoints {
    /// `field` names the points in an error.
    pub fn new(field: &'static str, given: impl IntoIterator<Item = Vector>) -> Result<Self, Error> {
        let mut points: Vec<Vector> = Vec::new();
        for (index, point) in given.into_iter().enumerate() {
            check::require(index < MOST_POINTS, field, "too long", format_args!("at most {MOST_POINTS} points"))?;
            check::require(check::is_sane(point), field, format_args!("{point} at index {index}"), "finite")?;
            if points.last().is_none_or(|last| last.distance(point) > SAME_POINT) {
                points.push(point);
            }
        }
        check::require(!points.is_empty(), field, "empty", "at least one point")?;

        let mut distances = vec![0.0];
        for piece in 0..=points.len() {
            let chord = |piece: usize| points[piece] - points[piece - 1];
            let length = match end_slot(piece, points.len()) {
                None => Cubic::between(chord(piece - 1), chord(piece), chord(piece + 1)).length(),
                Some(_) => 0.0,
            };
            distances.push(distances[piece] + f64::from(length));
        }
        Ok(Self { points: points.into(), distances: distances.into() })
    }

    pub fn points(&self) -> &[Vector] {
        &self.points
    }

    pub fn distance_to(&self, piece: usize) -> f64 {
        self.distances[piece]
    }
}

/// Which of the end pieces `piece` is, in a path with `count` points.
pub(super) fn end_slot(piece: usize, count: usize) -> Option<usize> {
    let from_last = count - piece;
    if piece < END_PIECES { Some(piece) } else { (from_last < END_PIECES).then(|| 2 * END_PIECES - 1 - from_last) }
}

impl From<Waypoints> for Vec<Vector> {
    fn from(waypoints: Waypoints) -> Self {
        waypoints.points.to_vec()
    }
}

impl TryFrom<Vec<Vector>> for Waypoints {
    type Error = Error;

    fn try_from(points: Vec<Vector>) -> Result<Self, Error> {
        Self::new("points", points)
    }
}
