//! Baking one tile's polygons, with rerecast.

use rapier3d::glamx::{Vec3A, Vec3Swizzles};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, ContourSet, DetailNavmesh, HeightfieldBuilder,
    PolygonNavmesh,
};

use super::grid::{BORDER_CELLS, CELLS_IN_RADIUS, Grid, TileKey};
use super::regions::divide_into_strips;
use super::scenery::{FixedShape, Scenery};
use super::tile::{MOST_CORNERS, Polygon};
use super::triangles::each_triangle;
use crate::geometry::piece::each_piece;
use crate::math::sin_cos;
use crate::{Error, check};

/// The most cells from the bottom of a tile to its top. With a default walker, that is 2.4 km.
const TALLEST: Real = 60_000.0;
/// Islands of fewer cells than this are dropped, and regions of fewer than this are joined to their neighbours.
const LEAST_ISLAND: u16 = 6;
const LEAST_REGION: u16 = 400;
/// How far an outline may stray from the cells, in cells.
const OUTLINE_ERROR: Real = 1.1;
/// The surface is sampled this many cells apart, and may be this many cell heights off.
const SAMPLE_SPACING: Real = 8.0;
const SURFACE_ERROR: Real = 4.0;
/// Plain ground has the last area id, and costly areas take the others from 1 up.
pub(super) const MOST_AREAS: usize = 250;

/// A box of the world whose ground costs more to cross.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Area {
    pub bounds: Aabb,
    pub cost: Real,
}

/// `areas` are those that touch the tile.
pub(super) fn bake_polygons(
    grid: &Grid,
    scenery: &Scenery<'_>,
    key: TileKey,
    areas: &[Area],
) -> Result<Vec<Polygon>, Error> {
    let failure = |cause: &dyn std::fmt::Display| Error::BakeFailed {
        near: grid.rotation() * grid.padded_tile(key, 0.0, 0.0).center(),
        cause: cause.to_string(),
    };
    let Some(mut field) = walkable_cells(grid, scenery, key).map_err(|cause| failure(&cause))? else {
        return Ok(Vec::new());
    };
    mark_areas(grid, &mut field, areas);
    field.build_distance_field();

    // Rerecast cannot outline a region that has a hole. Strips have none, but make thinner polygons.
    let by_watershed = field.build_regions(BORDER_CELLS, LEAST_ISLAND, LEAST_REGION).ok().map(|()| outlines(&field));
    let mesh =
        by_watershed.filter(|set| !has_holes(set)).and_then(|set| set.into_polygon_mesh(MOST_CORNERS as u16).ok());
    let mesh = match mesh {
        Some(mesh) => mesh,
        None => {
            divide_into_strips(&mut field).ok_or_else(|| failure(&"it has too many separate pieces of ground"))?;
            outlines(&field).into_polygon_mesh(MOST_CORNERS as u16).map_err(|cause| failure(&cause))?
        }
    };
    Ok(polygons_of(grid, &mesh, &field, areas))
}

/// The cells that the walker's centre can be over, unless there are none.
fn walkable_cells(
    grid: &Grid,
    scenery: &Scenery<'_>,
    key: TileKey,
) -> Result<Option<CompactHeightfield>, Box<dyn std::error::Error>> {
    let solids = scenery.shapes_in(key).filter(|fixed| !fixed.is_ladder);
    let all = solids.clone().fold(Aabb::new_invalid(), |all, fixed| all.merged(&fixed.bounds));
    if all.mins.y > all.maxs.y {
        return Ok(None);
    }
    // Neighbours must round heights alike, and ground on a round number must not be on the boundary.
    let cell_height = grid.cell_height();
    let low = ((all.mins.y / cell_height).floor() - 1.9) * cell_height;
    let region = grid.padded_tile(key, low, all.maxs.y + grid.height());
    let tallest = TALLEST * cell_height;
    check::require(
        region.extents().y <= tallest,
        "colliders",
        "too tall",
        format_args!("within {tallest} m of each other in height"),
    )?;

    // Rerecast works from the tile's own corner, where there are digits to spare.
    let aabb = Aabb3d { min: Vector::ZERO, max: region.extents() };
    let mut field = HeightfieldBuilder { aabb, cell_size: grid.cell_size(), cell_height }.build()?;
    let (slope_sin, slope_cos) = sin_cos(grid.walker.ground.slope_limit);
    // On the steepest slope, the cells to either side of one must still be within a climb of each other.
    let slope_climb = (2.0 * grid.cell_size() * slope_sin / slope_cos / cell_height).ceil().min(Real::from(u8::MAX));
    let climb = (grid.walker.ground.step_height / cell_height + STEP_ROUNDING).floor().max(slope_climb) as u16;
    let headroom = (grid.height() / cell_height).ceil() as u16 - 1;
    let mut outcome = Ok(());
    for fixed in solids.clone() {
        each_triangle(fixed, &region, |[a, b, c]| {
            let is_walkable = (b - a).cross(c - a).normalize_or_zero().y.abs() >= slope_cos - SLOPE_ROUNDING;
            let area = if is_walkable { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
            if outcome.is_ok() {
                outcome =
                    field.rasterize_triangle([a, b, c].map(|corner| Vec3A::from(corner - region.mins)), area, climb);
            }
        });
    }
    outcome?;
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_walkable_low_height_spans(headroom);
    let mut field = field.into_compact(headroom, climb)?;
    field.aabb = Aabb3d { min: region.mins, max: region.mins + field.aabb.max };
    solids.for_each(|fixed| clear_inside(grid, &mut field, fixed, &region));
    field.erode_walkable_area(CELLS_IN_RADIUS);
    Ok(field.areas.iter().any(AreaType::is_walkable).then_some(field))
}

/// Rounding must not take a cell from a step that is just at the limit, nor make a slope at the limit too steep.
const STEP_ROUNDING: Real = 0.01;
const SLOPE_ROUNDING: Real = 1.0e-4;

/// Calls `visit` with the index and the floor of each cell under `bounds`.
fn each_cell(field: &CompactHeightfield, bounds: &Aabb, mut visit: impl FnMut(usize, Vector)) {
    let cell_at = |point: Vector| ((point - field.aabb.min).xz() / field.cell_size).to_array().map(|at| at as u16);
    let ([low_x, low_z], [high_x, high_z]) = (cell_at(bounds.mins), cell_at(bounds.maxs));
    for z in low_z..=high_z.min(field.height - 1) {
        for x in low_x..=high_x.min(field.width - 1) {
            for index in field.cell_at(x, z).index_range() {
                let across = Vector::new(Real::from(x) + 0.5, 0.0, Real::from(z) + 0.5) * field.cell_size;
                visit(
                    index,
                    field.aabb.min + across + Vector::Y * (Real::from(field.spans[index].y) * field.cell_height),
                );
            }
        }
    }
}

/// Only surfaces are drawn into the cells, so the floor inside a big solid would seem to be a room.
fn clear_inside(grid: &Grid, field: &mut CompactHeightfield, fixed: &FixedShape<'_>, region: &Aabb) {
    if matches!(fixed.shape.shape_type(), ShapeType::TriMesh | ShapeType::HeightField)
        || fixed.bounds.extents().y < grid.height()
    {
        return;
    }
    let mut buried = Vec::new();
    each_cell(field, &fixed.bounds, |index, floor| {
        let waist = floor + Vector::Y * (0.5 * grid.height());
        if fixed.bounds.contains_local_point(waist) && region.contains_local_point(waist) {
            each_piece(fixed.shape, &fixed.pose, &Aabb::new(waist, waist), |piece| {
                buried.extend(piece.nearest(waist).is_none().then_some(index));
            });
        }
    });
    buried.into_iter().for_each(|index| field.areas[index] = AreaType::NOT_WALKABLE);
}

fn mark_areas(grid: &Grid, field: &mut CompactHeightfield, areas: &[Area]) {
    let rotation = grid.rotation();
    for (id, area) in (1..).zip(areas) {
        let bounds = area.bounds.loosened(grid.cell_height());
        let mut inside = Vec::new();
        each_cell(field, &bounds.transform_by(&Pose::from_rotation(rotation.inverse())), |index, floor| {
            inside.extend(
                (field.areas[index].is_walkable() && bounds.contains_local_point(rotation * floor)).then_some(index),
            );
        });
        inside.into_iter().for_each(|index| field.areas[index] = AreaType(id));
    }
}

fn outlines(field: &CompactHeightfield) -> ContourSet {
    field.build_contours(OUTLINE_ERROR, 0, BuildContoursFlags::empty())
}

/// A hole is a second outline for one region.
fn has_holes(set: &ContourSet) -> bool {
    let mut regions: Vec<_> = set.contours.iter().map(|contour| contour.region).collect();
    regions.sort();
    regions.windows(2).any(|pair| pair[0] == pair[1])
}

fn polygons_of(grid: &Grid, mesh: &PolygonNavmesh, field: &CompactHeightfield, areas: &[Area]) -> Vec<Polygon> {
    let scale = Vector::new(mesh.cell_size, mesh.cell_height, mesh.cell_size);
    let detail =
        DetailNavmesh::new(mesh, field, SAMPLE_SPACING * mesh.cell_size, SURFACE_ERROR * mesh.cell_height).ok();
    let polygon = |(index, corners): (usize, Vec<Vector>)| {
        let surface = detail.as_ref().and_then(|detail| surface_of(detail, index, grid.cell_height()));
        let fan = || (2..corners.len()).map(|last| [corners[0], corners[last - 1], corners[last]]).collect();
        let cost = areas.get(usize::from(mesh.areas[index].0).wrapping_sub(1)).map_or(1.0, |area| area.cost);
        Polygon { surface: surface.filter(|surface| !surface.is_empty()).unwrap_or_else(fan), corners, cost }
    };
    let place = |corner: u16| mesh.aabb.min + mesh.vertices[usize::from(corner)].as_vec3() * scale;
    let outlines = mesh.polygons().map(|corners| counter_clockwise(corners.map(place).collect())).enumerate();
    outlines.filter(|(_, corners)| corners.len() >= 3).map(polygon).collect()
}

fn counter_clockwise(mut corners: Vec<Vector>) -> Vec<Vector> {
    let wedge = |last: usize| (corners[last - 1] - corners[0]).xz().perp_dot((corners[last] - corners[0]).xz());
    if (2..corners.len()).map(wedge).sum::<Real>() < 0.0 {
        corners.reverse();
    }
    corners
}

/// Rerecast lifts the surface by a cell's height, which this takes off again.
fn surface_of(detail: &DetailNavmesh, polygon: usize, cell_height: Real) -> Option<Vec<[Vector; 3]>> {
    let part = detail.meshes.get(polygon)?;
    let vertices = detail.vertices.get(part.base_vertex_index as usize..)?;
    let triangles =
        detail.triangles.get(part.base_triangle_index as usize..)?.iter().take(part.triangle_count as usize);
    let corner = |index: u8| Some(*vertices.get(usize::from(index))? - Vector::Y * cell_height);
    triangles.map(|[a, b, c]| Some([corner(*a)?, corner(*b)?, corner(*c)?])).collect()
}
