//! Fits a sensor to each pool, ladder and rope of a level.

use crate::read::{Feature, FeatureKind};
use rapier3d::parry::query::RayCast;
use rapier3d::prelude::*;
use std::f32::consts::PI;

/// Water that is thinner than this, in metres, is only a surface. With no bed under it, it is this deep.
const THINNEST_WATER: f32 = 0.3;
const BOTTOMLESS_DEPTH: f32 = 10.0;
/// Its bed is looked for under at most so many points, and it reaches this far into that.
const SOUNDINGS: usize = 200;
const INTO_BED: f32 = 0.1;
/// So many bearings are tried for a ladder's broad side.
const BEARINGS: usize = 90;
const LADDER_THICKNESS: f32 = 0.1;
const ROPE_RADIUS: f32 = 0.02;

/// `solid` is the rest of the level.
pub fn sensor_of(feature: &Feature, solid: &TriMesh) -> Option<ColliderBuilder> {
    let points = feature.triangles.as_flattened();
    let sensor = match feature.kind {
        FeatureKind::Water if is_closed(feature) => ColliderBuilder::convex_hull(points)?,
        FeatureKind::Water => {
            let down = Vector::NEG_Y * depth_under(feature, solid);
            ColliderBuilder::convex_hull(&Vec::from_iter(points.iter().flat_map(|point| [*point, point + down])))?
        }
        FeatureKind::Ladder => ladder(feature),
        FeatureKind::Rope => {
            let [foot, top] = ends_of(feature);
            ColliderBuilder::capsule_y(0.5 * (top.y - foot.y), ROPE_RADIUS)
                .translation(top.with_y(top.y.midpoint(foot.y)))
        }
    };
    Some(sensor.sensor(true))
}

/// Whether `water` has a bottom of its own. A surface has none, however it waves or slopes.
fn is_closed(water: &Feature) -> bool {
    let shadows = water.triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).y);
    let (net, all) = shadows.fold((0.0, 0.0), |(net, all), area| (net + area, all + area.abs()));
    water.bounds.extents().y >= THINNEST_WATER && f32::abs(net) < 0.5 * all
}

fn depth_under(water: &Feature, solid: &TriMesh) -> f32 {
    let mut random = fastrand::Rng::with_seed(0);
    let sound = |_| {
        let [a, b, c] = water.triangles[random.usize(..water.triangles.len())];
        let point = a.lerp(b.lerp(c, random.f32()), random.f32().sqrt());
        solid.cast_local_ray(&Ray::new(point, Vector::NEG_Y), f32::MAX, false)
    };
    (0..SOUNDINGS).filter_map(sound).reduce(f32::max).map_or(BOTTOMLESS_DEPTH, |depth| depth + INTO_BED)
}

/// The middles of its lowest and its highest quarter, at its very bottom and top.
fn ends_of(feature: &Feature) -> [Vector; 2] {
    let Aabb { mins, maxs } = feature.bounds;
    [mins.y, maxs.y].map(|end| {
        let points = feature.triangles.as_flattened().iter().copied();
        Aabb::from_points(points.filter(|point| (point.y - end).abs() <= 0.25 * (maxs.y - mins.y))).center().with_y(end)
    })
}

/// A thin box that leans as the ladder does, turned the way in which that is thinnest.
fn ladder(feature: &Feature) -> ColliderBuilder {
    let [foot, top] = ends_of(feature);
    let lean = Rotation::from_rotation_arc(Vector::Y, (top - foot).normalize());
    let box_at = |bearing: usize| {
        let turn = lean * Rotation::from_rotation_y(PI * bearing as f32 / BEARINGS as f32);
        (turn, Aabb::from_points(feature.triangles.as_flattened().iter().map(|point| turn.inverse() * point)))
    };
    let thinner = |a: (Rotation, Aabb), b: (Rotation, Aabb)| if b.1.extents().z < a.1.extents().z { b } else { a };
    let (turn, bounds) = (1..BEARINGS).map(box_at).fold(box_at(0), thinner);
    let half = bounds.half_extents();
    ColliderBuilder::cuboid(half.x.max(LADDER_THICKNESS), half.y, 0.5 * LADDER_THICKNESS)
        .position(Pose::from_parts(turn * bounds.center(), turn))
}
