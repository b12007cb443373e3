//! Pulling a path taut through a corridor of portals.

use std::ops::Deref;

use rapier3d::glamx::{Vec2, Vec3Swizzles};
use rapier3d::prelude::{Real, Vector};

use crate::nav::link::Waypoint;
use crate::nav::mesh::Portal;

/// Two ways from a point are one, within this tangent.
const IN_LINE: Real = 1.0e-3;

/// The shortest way from `start` through `portals` to `end`.
pub(super) fn waypoints_through(
    mut start: Vector,
    portals: &[impl Deref<Target = Portal>],
    end: Vector,
) -> Vec<Waypoint> {
    let (mut corners, mut walk) = (Vec::with_capacity(portals.len() / 2 + 2), Vec::with_capacity(portals.len() + 1));
    corners.push(Waypoint::at(start));
    for portal in portals {
        walk.push([portal.right, portal.left]);
        if let Some(link) = portal.link.as_deref() {
            pull_taut(start, &walk, &mut corners);
            walk.clear();
            corners.extend([Waypoint { point: link.from, link: Some(*link) }, Waypoint::at(link.to)]);
            start = link.to;
        }
    }
    walk.push([end, end]);
    pull_taut(start, &walk, &mut corners);
    corners.push(Waypoint::at(end));
    corners
}

/// The way from `start` to `end` that enters what is beyond each of `portals` at one of `entries`.
pub(super) fn waypoints_at(
    start: Vector,
    portals: &[impl Deref<Target = Portal>],
    entries: &[Vector],
    end: Vector,
) -> Vec<Waypoint> {
    let through = portals.iter().zip(entries).flat_map(|(portal, entry)| {
        let link = portal.link.as_deref().map(|link| Waypoint { point: link.from, link: Some(*link) });
        link.into_iter().chain([Waypoint::at(*entry)])
    });
    [Waypoint::at(start)].into_iter().chain(through).chain([Waypoint::at(end)]).collect()
}

/// Adds the corners that a string from `apex` bends round, on its way through each pair of a right and a left end.
fn pull_taut(mut apex: Vector, gates: &[[Vector; 2]], corners: &mut Vec<Waypoint>) {
    let mut first = 0;
    while let Some((gate, side)) = first_bend(apex, &gates[first..]) {
        apex = gates[first + gate][side];
        corners.push(Waypoint::at(apex));
        first += gate + 1;
    }
}

/// The gate and the side of it that the string first bends round.
fn first_bend(apex: Vector, gates: &[[Vector; 2]]) -> Option<(usize, usize)> {
    // For each side, the gate that narrows the view most, and the way to its end. Those that touch the apex hide nothing.
    let mut tightest = [(usize::MAX, Vec2::ZERO); 2];
    for (index, gate) in gates.iter().enumerate() {
        // A gate cannot hide its own other end, unless that was the tightest already.
        let to_right = (gate[0] - apex).xz();
        let is_right_known = tightest[0].1.perp_dot(to_right).abs() < IN_LINE * tightest[0].1.dot(to_right);
        for (side, inward) in [(0, 1.0), (1, -1.0)] {
            let (to_end, (other_gate, to_other)) = ((gate[side] - apex).xz(), tightest[1 - side]);
            let narrows = (to_end != Vec2::ZERO) & (tightest[side].1.perp_dot(to_end) * inward >= 0.0);
            if narrows & (to_other.perp_dot(to_end) * inward > 0.0) & ((other_gate != index) | is_right_known) {
                return Some((other_gate, 1 - side));
            }
            tightest[side] = if narrows { (index, to_end) } else { tightest[side] };
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_through_two_staggered_doors_touches_their_inner_posts() {
        let at = |x: f32, z: f32| Vector::new(x, 0.0, z);
        let door = |x: f32, z: f32| Portal {
            to: Default::default(),
            beyond: crate::nav::mesh::GroundKind::PLAIN,
            right: at(x, z),
            left: at(x, z + 1.0),
            link: None,
        };
        let corners = waypoints_through(at(0.0, 0.0), &[&door(1.0, 2.0), &door(2.0, -3.0)], at(3.0, 0.0));
        let points: Vec<_> = corners.iter().map(|corner| corner.point).collect();
        assert_eq!(points, [at(0.0, 0.0), at(1.0, 2.0), at(2.0, -2.0), at(3.0, 0.0)]);
    }
}
