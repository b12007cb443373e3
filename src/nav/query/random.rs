//! Choosing a place at random, from a seed.

use std::collections::BTreeSet;

use rapier3d::glamx::{Vec2, Vec3Swizzles};
use rapier3d::prelude::{Real, Vector};

use crate::nav::draws::Draws;
use crate::nav::mesh::{Graph, Place, Traveller};

/// A try misses if it falls in a corner of the square round the circle, which is about one in five.
const MOST_TRIES: usize = 64;

impl Graph {
    /// A point within `radius` of `centre` on the level, that can be walked to from `start` without leaving that circle far.
    pub fn random_point(
        &self,
        traveller: &Traveller<'_>,
        start: Place,
        centre: Vec2,
        radius: Real,
        seed: u64,
    ) -> Option<Vector> {
        let (mut seen, mut open) = (BTreeSet::from([start.0]), vec![start.0]);
        // Each with the area of all so far.
        let mut triangles = Vec::new();
        let mut total = 0.0;
        while let Some(id) = open.pop() {
            let (polygon, node) = self.polygon(id);
            let corners = clipped(polygon.corners.iter().map(|corner| corner.xz() - centre).collect(), radius);
            for pair in corners.windows(2).skip(1) {
                total += (pair[0] - corners[0]).perp_dot(pair[1] - corners[0]).max(0.0);
                triangles.push((total, polygon, [corners[0], pair[0], pair[1]]));
            }
            for portal in
                node.portals.iter().filter(|it| it.link.is_none() && traveller.may_enter(node.ground, it.beyond))
            {
                let is_in_reach = || self.polygon(portal.to).0.nearest_in_plan(centre).distance(centre) <= radius;
                if is_in_reach() && seen.insert(portal.to) {
                    open.push(portal.to);
                }
            }
        }
        let mut draws = Draws(seed);
        let try_once = |_| {
            let chosen = total * draws.next();
            let (_, polygon, [a, b, c]) = triangles.get(triangles.partition_point(|(area, ..)| *area <= chosen))?;
            let place = a.lerp(b.lerp(*c, draws.next()), draws.next().sqrt());
            (place.length() <= radius).then(|| polygon.surface_at(place + centre))
        };
        (0..MOST_TRIES).find_map(try_once).or(Some(start.1).filter(|point| point.xz().distance(centre) <= radius))
    }
}

/// The part of a convex polygon that is within `reach` of the origin along both axes.
fn clipped(corners: Vec<Vec2>, reach: Real) -> Vec<Vec2> {
    [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().fold(corners, |corners, outward| {
        let mut kept = Vec::new();
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [before, after] = [from, to].map(|corner| corner.dot(outward) - reach);
            kept.extend((before <= 0.0).then_some(*from));
            kept.extend(((before <= 0.0) != (after <= 0.0)).then(|| from.lerp(*to, before / (before - after))));
        }
        kept
    })
}
