//! Keeping to the right-hand half of a passage, in traffic. Shortest paths hug the same corners from both ways.

use rapier3d::prelude::{Real, Vector};

use super::crowd::share_of;
use super::route::Route;
use super::trip::Trip;
use crate::math::flatten;

/// About how often it finds its lane again, in seconds. Each has its own period, or a crowd would all do so in one tick.
const INTERVAL: Real = 0.42;
/// It measures the passage at this many places within this many radii, or at a corner that is within twice that.
const PLACES: u8 = 3;
const AHEAD: Real = 13.0;
/// It looks this many radii to either side. Passages that are narrower than this many have no room for two lanes.
const ACROSS: Real = 33.0;
const NARROWEST: Real = 6.5;
/// A lane begins this many radii right of the middle. Walkers spread over this share of it, up to this many radii.
const FROM_MIDDLE: Real = 3.0;
const SPREAD: Real = 0.6;
const WIDEST_SPREAD: Real = 13.0;
/// It goes no more than this many radii out of its way, and keeps no lane within this many of its end or of a link.
const FURTHEST_SHIFT: Real = 16.0;
const NEAR_END: Real = 20.0;

/// A line across a passage, and the room along it to either side of the path.
#[derive(Clone, Copy)]
struct Section {
    on_path: Vector,
    right: Vector,
    room: [Real; 2],
}

impl Route {
    /// The level unit vector towards its lane, if it should keep to one and is not in it.
    pub(super) fn way_to_lane(&mut self, trip: &Trip<'_>) -> Option<Vector> {
        let senses = trip.terrain.senses;
        self.next_lane_in -= senses.dt();
        if self.next_lane_in <= 0.0 {
            self.next_lane_in = INTERVAL * (0.75 + 0.5 * share_of(senses));
            self.lane = trip.is_in_traffic.then(|| self.find_lane(trip)).flatten();
        }
        let (way, distance) = flatten(self.lane? - senses.feet(), senses.up()).normalize_and_length();
        let is_ahead = self.waypoints.last().is_some_and(|next| way.dot(next.point - senses.feet()) > 0.0);
        self.lane.take_if(|_| !is_ahead || distance < senses.walker().config().body.radius);
        self.lane.map(|_| way)
    }

    fn find_lane(&self, trip: &Trip<'_>) -> Option<Vector> {
        let (senses, radius) = (trip.terrain.senses, trip.terrain.senses.walker().config().body.radius);
        let (walk, _) = self.next_walk(usize::MAX);
        if crate::nav::query::length_through([senses.feet()].into_iter().chain(walk.iter().copied()))
            < NEAR_END * radius
        {
            return None;
        }
        let Section { on_path, right, room: [to_right, to_left] } = narrowest_section(trip, &walk)?;
        let first = (0.5 * (to_right - to_left) + FROM_MIDDLE * radius).min(to_right);
        let own = (to_right - first).min(WIDEST_SPREAD * radius) * SPREAD * share_of(senses);
        let last = to_right - own;
        let shift = (first + own).max(0.0).min(last).min(FURTHEST_SHIFT * radius);
        let has_lanes = (NARROWEST * radius..1.9 * ACROSS * radius).contains(&(to_right + to_left));
        let lane = on_path + right * shift;
        (has_lanes
            && shift.abs() > 0.2 * radius
            && trip.placed.has_short_cut(&trip.traveller(self), senses.feet(), None, lane))
        .then_some(lane)
    }
}

fn narrowest_section(trip: &Trip<'_>, walk: &[Vector]) -> Option<Section> {
    let (senses, radius) = (trip.terrain.senses, trip.terrain.senses.walker().config().body.radius);
    let (feet, up, corner) = (senses.feet(), senses.up(), *walk.first()?);
    let (way, distance) = flatten(corner - feet, up).normalize_and_length();
    let onward = walk.get(1).map_or(way, |after| flatten(after - corner, up).normalize_or(way));
    let ahead = AHEAD * radius;
    let distances = (1..=PLACES).map(|place| ahead * Real::from(place) / Real::from(PLACES));
    let on_segment =
        distances.take_while(|along| *along < distance).map(|along| (feet.lerp(corner, along / distance), way));
    let at_corner = (distance < 2.0 * ahead).then(|| (corner, (way + onward).normalize_or(way)));
    let mut narrowest = None::<Section>;
    for (place, along) in on_segment.chain(at_corner) {
        let (Some(start), right) = (trip.placed.under(place), along.cross(up)) else { continue };
        // A later one takes the place of one that is about as narrow, and is measured no further than that needs.
        let widest = narrowest.map_or(Real::MAX, |known| known.room[0] + known.room[1] + 0.3 * radius);
        let room_along = |side: Vector, most: Real| {
            let length = most.min(ACROSS * radius);
            let room =
                trip.placed.edge_along(&trip.chosen.traveller, start, side, length).map_or(length, |edge| edge.0);
            Some(room).filter(|room| *room < most)
        };
        let room = room_along(right, widest).and_then(|room| Some([room, room_along(-right, widest - room)?]));
        narrowest = room.map(|room| Section { on_path: trip.placed.pose * start.1, right, room }).or(narrowest);
    }
    narrowest
}
