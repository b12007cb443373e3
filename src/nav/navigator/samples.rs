//! Places at even steps along a walk.

use rapier3d::prelude::{Real, Vector};

/// A place, how far along the walk that is, and the way that the walk then goes.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub point: Vector,
    pub distance: Real,
    pub onward: Vector,
}

pub(super) fn samples_along(start: Vector, corners: &[Vector], spacing: Real) -> impl Iterator<Item = Sample> {
    let segments = corners.iter().scan((start, 0.0), |(from, walked), to| {
        let (onward, length) = (to - *from).normalize_and_length();
        let first = Sample { point: *from, distance: *walked, onward };
        (*from, *walked) = (*to, *walked + length);
        Some((first, length))
    });
    segments.flat_map(move |(first, length)| {
        let distances = (0..(length / spacing).ceil() as usize).map(move |count| count as Real * spacing);
        distances.map(move |along| Sample {
            point: first.point + first.onward * along,
            distance: first.distance + along,
            ..first
        })
    })
}
