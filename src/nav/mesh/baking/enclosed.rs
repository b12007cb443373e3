//! Telling ground that is sealed in: inside a closed mesh, or water that a sensor's box has under the shore.

use rapier3d::prelude::*;

use super::parts::Part;
use super::scenery::{FixedShape, Role, Scenery};
use super::triangles::Face;
use crate::geometry::ray::{cast_at_triangle, ray_bounds};
use crate::geometry::tree::{corners_of, each_leaf_in};
use crate::nav::mesh::coverage::Rectangle;
use crate::nav::mesh::grid::{Grid, TileKey};
use crate::nav::mesh::tile::Polygon;

/// In cells. A polygon's centre is often right under an edge, where a ray would meet two triangles.
const OFF_CENTRE: Vector = Vector::new(0.0131, 0.0, 0.0077);

/// A triangle of a mesh that an upright ray meets.
#[derive(Clone, Copy)]
struct MetTriangle {
    triangle: u32,
    distance: Real,
    is_from_behind: bool,
}

pub(super) fn is_enclosed(grid: &Grid, scenery: &Scenery, key: TileKey, polygon: &Polygon) -> bool {
    let solids = || scenery.with_role(key, Role::Solid);
    let waist = polygon.centre() + OFF_CENTRE * grid.cell_size() + Vector::Y * (0.5 * grid.height());
    if polygon.ground().is_water {
        return solids().any(|fixed| is_under_ground(fixed, waist));
    }
    // An arena may be one closed box, whose floor is its own bottom. A solid block stands on a floor that is wider.
    let to_floor = 0.5 * grid.height() + grid.step();
    let has_wider_floor = |around: Rectangle| {
        let around = around.grown(grid.cell_size());
        let mut floors = solids().flat_map(|fixed| floors_under(fixed, waist, to_floor));
        floors.any(|floor| floor.low.cmplt(around.low).any() || floor.high.cmpgt(around.high).any())
    };
    solids().filter_map(|fixed| closed_part_round(fixed, waist)).any(has_wider_floor)
}

/// How many triangles that a tile sees are of closed parts. That can change with a triangle that is far away.
pub(super) fn count_closed(fixed: &FixedShape, faces: &[Face<'_>], region: &Aabb) -> u64 {
    // Open ground has no underside, and is spared the search for its parts.
    let Some(mesh) = fixed.shape.as_trimesh().filter(|_| faces.iter().any(Face::is_underside)) else { return 0 };
    let mut count = 0;
    each_leaf_in(mesh.bvh(), &region.transform_by(&fixed.pose.inverse()), |triangle| {
        count += u64::from(fixed.parts.part_with(mesh, triangle).is_closed);
    });
    count
}

/// Whether the first of `fixed` over `point` is the back of a surface.
fn is_under_ground(fixed: &FixedShape, point: Vector) -> bool {
    let rise = 2.0 * (fixed.bounds.maxs.y - point.y);
    if fixed.shape.as_heightfield().is_some() {
        return rise > 0.0 && fixed.cast_ray(point, Vector::Y, rise).is_some();
    }
    let first = crossings(fixed, point, Vector::Y, rise).into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance));
    first.is_some_and(|first| first.is_from_behind)
}

/// The extent of each part of `fixed` that has its top within `depth` under `point`.
fn floors_under(fixed: &FixedShape, point: Vector, depth: Real) -> Vec<Rectangle> {
    let Some(mesh) = fixed.shape.as_trimesh() else {
        let hit = fixed.cast_ray(point, Vector::NEG_Y, depth);
        return hit.map(|_| Rectangle::under(&fixed.bounds)).into_iter().collect();
    };
    let met = crossings(fixed, point, Vector::NEG_Y, depth).into_iter();
    met.map(|it| extent_of(fixed, fixed.parts.part_with(mesh, it.triangle))).collect()
}

/// The extent of the smallest closed part of `fixed` that `point` is in.
fn closed_part_round(fixed: &FixedShape, point: Vector) -> Option<Rectangle> {
    let met = crossings(fixed, point, Vector::Y, 2.0 * (fixed.bounds.maxs.y - point.y));
    let mesh = fixed.shape.as_trimesh().filter(|_| met.iter().any(|it| it.is_from_behind))?;
    let parts = || met.iter().map(|it| (fixed.parts.part_with(mesh, it.triangle), it.is_from_behind));
    let is_round = |part: &Part| {
        let own = parts().filter(|(other, _)| other.bounds == part.bounds);
        part.is_closed && own.map(|(_, is_exit)| if is_exit { 1 } else { -1 }).sum::<i32>() > 0
    };
    let round = parts().map(|(part, _)| part).filter(is_round);
    round.min_by(|a, b| a.bounds.volume().total_cmp(&b.bounds.volume())).map(|part| extent_of(fixed, part))
}

fn extent_of(fixed: &FixedShape, part: Part) -> Rectangle {
    Rectangle::under(&part.bounds.transform_by(&fixed.pose))
}

fn crossings(fixed: &FixedShape, origin: Vector, direction: Vector, length: Real) -> Vec<MetTriangle> {
    let Some(mesh) = fixed.shape.as_trimesh().filter(|_| length > 0.0) else { return Vec::new() };
    let ray = Ray::new(origin, direction).inverse_transform_by(&fixed.pose);
    let mut met = Vec::new();
    each_leaf_in(mesh.bvh(), &ray_bounds(&ray, length), |triangle| {
        let [a, b, c] = corners_of(mesh, triangle);
        let is_from_behind = (b - a).cross(c - a).dot(ray.dir.into()) > 0.0;
        let hit = cast_at_triangle([a, b, c], &ray, length);
        met.extend(hit.map(|hit| MetTriangle { triangle, distance: hit.distance, is_from_behind }));
    });
    met
}
