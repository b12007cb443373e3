//! How far each floor of a field is from an edge, in half cells.

use rerecast::CompactHeightfield;

use super::floors::Floors;

/// A step along an axis, and one along a diagonal.
const STRAIGHT: u16 = 2;
const DIAGONAL: u16 = 3;
const FAR: u16 = u16::MAX / 2;

impl Floors {
    /// The distance of each floor from the nearest that `is_edge`.
    pub fn distances(&self, is_edge: impl Fn(usize) -> bool) -> Vec<u16> {
        let mut distances: Vec<_> = (0..self.count()).map(|floor| if is_edge(floor) { 0 } else { FAR }).collect();
        distances.push(FAR);
        let mut take_from = |floor: usize, ways: [usize; 2]| {
            let by = |way: usize| {
                let beside = self.sides[floor][way] as usize;
                (distances[beside] + STRAIGHT).min(distances[self.sides[beside][(way + 3) % 4] as usize] + DIAGONAL)
            };
            distances[floor] = distances[floor].min(by(ways[1])).min(by(ways[0]));
        };
        (0..self.count()).for_each(|floor| take_from(floor, [0, 3]));
        (0..self.count()).rev().for_each(|floor| take_from(floor, [2, 1]));
        distances.pop();
        distances
    }

    /// Gives `field` the smoothed distances from the edges of its areas, which rerecast's regions grow by.
    pub fn set_distances(&self, field: &mut CompactHeightfield) {
        let areas = &field.areas;
        let is_inside = |floor: usize| self.is_surrounded(floor, |other| areas[other] == areas[floor]);
        let distances = self.distances(|floor| !(areas[floor].is_walkable() && is_inside(floor)));
        let smoothed = |(floor, own): (usize, &u16)| {
            let at = |other: u32| u32::from(*distances.get(other as usize).unwrap_or(own));
            let with_corner = |way: usize| {
                let beside = self.sides[floor][way];
                at(beside) + at(self.sides[beside as usize][(way + 1) % 4])
            };
            if *own <= STRAIGHT {
                *own
            } else {
                (((0..4).map(with_corner).sum::<u32>() + u32::from(*own) + 5) / 9) as u16
            }
        };
        field.max_distance = distances.iter().copied().max().unwrap_or(0);
        field.dist = distances.iter().enumerate().map(smoothed).collect();
    }
}
