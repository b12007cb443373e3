//! Finding the way to a goal that is on another mesh, by a place where the two are a stride apart.

use rapier3d::prelude::{Real, Vector};

use super::chosen_mesh::other_mesh_at;
use super::samples::samples_along;
use super::stride::{STRIDE, place_within, stride_onto};
use super::trip::Trip;
use crate::nav::link::Waypoint;
use crate::nav::mesh::{Place, Traveller};
use crate::nav::query::{PlacedMesh, Stretch};

/// A gangway is this many radii shorter than a stride, so that one who stops a little short of it can still cross.
const SPARE: Real = 0.25;
/// The edges of a deck's polygons are tried every this many radii.
const SPACING: Real = 1.0;
/// It searches from at most this many gangways, which are this many radii apart.
const MOST_TRIED: usize = 4;
const APART: Real = 6.0;

/// The first stretch of the way from `start`, in full for `length`, if another mesh has the goal and it can get nearer by that.
pub(super) fn way_by_gangway(
    trip: &Trip<'_>,
    traveller: &Traveller<'_>,
    start: Place,
    length: Real,
) -> Option<Stretch> {
    let (senses, goal) = (trip.terrain.senses, trip.goal.point);
    let (mesh, onward) = other_mesh_at(senses, trip.chosen.mesh, goal)?;
    let by = |near: Vector, far: Vector| {
        let beyond = Traveller { mesh_pose: onward.pose, ..*traveller };
        let rest = onward.graph.corridor(onward.under(far)?, onward.in_mesh(goal)?, &beyond, 0.0);
        let end = onward.pose * rest.destination;
        // The quay that a ferry has not yet left is on the same mesh as the one that it is bound for.
        let is_nearer = rest.reaches_goal || is_further_than(&trip.placed, goal, end.distance(goal));
        let mut way = is_nearer.then(|| trip.placed.stretch(traveller, start, near, length))??;
        let is_open = std::mem::replace(&mut way.reaches_goal, rest.reaches_goal);
        way.waypoints.extend(way.rest.is_none().then_some([far, end].map(Waypoint::at)).into_iter().flatten());
        is_open.then_some(way)
    };
    let (mut tried, apart) = (Vec::<Vector>::new(), APART * senses.walker().config().body.radius);
    let gangways = nearest_first(trip, &onward).into_iter().filter_map(|near| {
        tried.iter().all(|other| other.distance(near) > apart).then_some(())?;
        stride_onto(senses, mesh, &onward, near).inspect(|_| tried.push(near)).map(|far| (near, far))
    });
    gangways.take(MOST_TRIED).find_map(|(near, far)| by(near, far))
}

/// Whether all of `own` is further from `goal` than `distance`.
fn is_further_than(own: &PlacedMesh<'_>, goal: Vector, distance: Real) -> bool {
    let nearest = own.in_mesh(goal).and_then(|goal| own.graph.nearest_where(goal, |_| true));
    nearest.is_none_or(|(_, nearest)| (own.pose * nearest).distance(goal) > distance)
}

/// The places on its own mesh that are a stride from `onward`, by the length of the way to the goal as the crow flies.
fn nearest_first(trip: &Trip<'_>, onward: &PlacedMesh<'_>) -> Vec<Vector> {
    let senses = trip.terrain.senses;
    let is_aboard = trip.chosen.mesh.body().is_some();
    let (deck, quay) = if is_aboard { (&trip.placed, onward) } else { (onward, &trip.placed) };
    let (mut places, spacing) = (Vec::new(), SPACING * senses.walker().config().body.radius);
    for [from, to] in deck.graph.polygons().flat_map(|(polygon, _)| polygon.edges()) {
        for aboard in samples_along(deck.pose * from, &[deck.pose * to], spacing).map(|sample| sample.point) {
            let ashore = place_within(senses, quay, aboard, STRIDE - SPARE);
            places.extend(ashore.map(|ashore| if is_aboard { aboard } else { ashore }));
        }
    }
    let length = |place: &Vector| place.distance(senses.feet()) + place.distance(trip.goal.point);
    places.sort_by(|a, b| length(a).total_cmp(&length(b)));
    places
}
