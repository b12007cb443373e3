//! Telling ground that is sealed in: inside a closed mesh, or water that a sensor's box has under the shore.

use std::collections::BTreeMap;

use rapier3d::prelude::*;

use super::scenery::{FixedShape, Role, Scenery};
use crate::geometry::ray::{cast_at_triangle, ray_bounds};
use crate::geometry::tree::{corners_of, each_leaf_in};
use crate::nav::mesh::grid::{Grid, TileKey};
use crate::nav::mesh::tile::Polygon;

/// In cells. A polygon's centre is often right under an edge, where a ray would meet two triangles.
const OFF_CENTRE: Vector = Vector::new(0.0131, 0.0, 0.0077);

pub(super) fn is_enclosed(grid: &Grid, scenery: &Scenery, key: TileKey, polygon: &Polygon) -> bool {
    let solids = || scenery.with_role(key, Role::Solid);
    let waist = polygon.centre() + OFF_CENTRE * grid.cell_size() + Vector::Y * (0.5 * grid.height());
    if polygon.ground().is_water {
        let is_met = |end: fn(&Aabb) -> Real, way: Real| {
            solids().any(|it| {
                (end(&it.bounds) - waist.y) * way > 0.0
                    && it.is_on_ray(waist, end(&it.bounds) - waist.y + way * grid.step())
            })
        };
        if is_met(|bounds| bounds.maxs.y, 1.0) && !is_met(|bounds| bounds.mins.y, -1.0) {
            return true;
        }
    }
    let to_floor = 0.5 * grid.height() + grid.step();
    // An arena may be one closed box with the floor as its own bottom.
    let has_other_floor = |around: &FixedShape| {
        crossings(around, waist, -Vector::Y, to_floor).iter().any(|(_, is_exit)| !is_exit)
            || solids().any(|other| !std::ptr::eq(other, around) && other.is_on_ray(waist, -to_floor))
    };
    solids().any(|fixed| is_in_closed_part(fixed, waist) && (polygon.ground().is_water || has_other_floor(fixed)))
}

/// The triangles that a ray meets, if `fixed` is a mesh, each with whether it comes from behind that.
fn crossings(fixed: &FixedShape, origin: Vector, direction: Vector, length: Real) -> Vec<(u32, bool)> {
    let Some(mesh) = fixed.shape.as_trimesh().filter(|_| length > 0.0) else { return Vec::new() };
    let ray = Ray::new(origin, direction).inverse_transform_by(&fixed.pose);
    let mut met = Vec::new();
    each_leaf_in(mesh.bvh(), &ray_bounds(&ray, length), |index| {
        let [a, b, c] = corners_of(mesh, index);
        met.extend(
            cast_at_triangle([a, b, c], &ray, length).map(|_| (index, (b - a).cross(c - a).dot(ray.dir.into()) > 0.0)),
        );
    });
    met
}

fn is_in_closed_part(fixed: &FixedShape, point: Vector) -> bool {
    let met = crossings(fixed, point, Vector::Y, 2.0 * (fixed.bounds.maxs.y - point.y));
    let Some(mesh) = fixed.shape.as_trimesh().filter(|_| met.iter().any(|(_, is_exit)| *is_exit)) else { return false };
    let is_closed = fixed.closed_triangles.get_or_init(|| closed_triangles(mesh));
    let closed = met.iter().filter(|(index, _)| is_closed[*index as usize]);
    closed.map(|(_, is_exit)| if *is_exit { 1 } else { -1 }).sum::<i32>() > 0
}

/// Which triangles are in a connected part that has no open edge, and faces outwards.
fn closed_triangles(mesh: &TriMesh) -> Vec<bool> {
    let count = mesh.indices().len();
    let mut parts: Vec<usize> = (0..count).collect();
    let part_of = |parts: &mut [usize], mut triangle: usize| {
        while parts[triangle] != triangle {
            parts[triangle] = parts[parts[triangle]];
            triangle = parts[triangle];
        }
        triangle
    };
    // For each edge, a triangle that has it, and how many more go along it one way than the other.
    let mut edges = BTreeMap::new();
    for triangle in 0..count {
        // Adding zero makes minus zero the same.
        let [a, b, c] = corners_of(mesh, triangle as u32).map(|corner| (corner + 0.0).to_array().map(Real::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let (first, balance) = edges.entry((from.min(to), from.max(to))).or_insert((triangle, 0));
            *balance += from.cmp(&to) as i32;
            let [joined, to_part] = [triangle, *first].map(|it| part_of(&mut parts, it));
            parts[joined] = to_part;
        }
    }
    let mut volumes = vec![0.0; count];
    for triangle in 0..count {
        let part = part_of(&mut parts, triangle);
        let [a, b, c] = corners_of(mesh, triangle as u32).map(|corner| corner - corners_of(mesh, part as u32)[0]);
        volumes[part] += a.dot(b.cross(c));
    }
    for (triangle, _) in edges.into_values().filter(|(_, balance)| *balance != 0) {
        volumes[part_of(&mut parts, triangle)] = 0.0;
    }
    (0..count).map(|triangle| volumes[part_of(&mut parts, triangle)] > 0.0).collect()
}
