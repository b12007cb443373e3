//! Baking one tile's polygons from its cells, with rerecast.

use std::error::Error as StdError;
use std::ops::Range;

use rapier3d::glamx::Vec3Swizzles;
use rapier3d::prelude::*;
use rerecast::{BuildContoursFlags, CompactHeightfield, ContourSet, DetailNavmesh, PolygonNavmesh};

use super::areas::{GroundKinds, MarkedBox};
use super::enclosed::{count_closed, is_enclosed};
use super::scenery::Scenery;
use super::strips::divide_into_strips;
use super::triangles::{Face, TileInput, add_faces};
use crate::Error;
use crate::nav::mesh::graph::Graph;
use crate::nav::mesh::grid::{BORDER_CELLS, Grid, TileKey, mix_points};
use crate::nav::mesh::tile::{MOST_CORNERS, Polygon, Tile};

/// Rerecast holds 62 floors over one another, so a tile is baked in slices of this many walker heights, and at most this many.
const SLICE_HEIGHT: Real = 55.0;
const MOST_SLICES: usize = 64;
/// Islands of fewer cells than this are dropped, and regions of fewer than this are joined to their neighbours.
const LEAST_ISLAND: u16 = 6;
const LEAST_REGION: u16 = 400;
/// How far an outline may stray from the cells, in cells.
const OUTLINE_ERROR: Real = 1.1;
/// The surface is sampled this many cells apart, and may be this share of the walker's height off.
const SAMPLE_SPACING: Real = 8.0;
const SURFACE_ERROR: Real = 0.09;

/// What the tile at `key` has become, which may be nothing. It is `None` if it is as `graph` has it.
pub(super) fn bake_tile(
    graph: &Graph,
    scenery: &Scenery,
    key: TileKey,
    boxes: &[MarkedBox],
) -> Result<Option<Option<Tile>>, Error> {
    let grid = &graph.grid;
    let (mut faces, mut closed) = (Vec::new(), 0);
    for fixed in scenery.shapes_in(key) {
        let (region, first) = (grid.padded_tile(key, fixed.bounds.mins.y, fixed.bounds.maxs.y), faces.len());
        add_faces(fixed, &region, &mut faces);
        closed += count_closed(fixed, &faces[first..], &region);
    }
    if faces.is_empty() {
        return Ok(graph.tile(key).map(|_| None));
    }
    let boxes: Vec<_> = boxes.iter().filter(|marked| marked.touches(grid, key)).copied().collect();
    // A mesh that is edited elsewhere may give the same triangles in another order.
    let stamp_of = |face: &Face| mix_points(face.of.stamp_of_material(), face.corners);
    let stamp = faces.iter().map(stamp_of).fold(closed, u64::wrapping_add);
    let stamp = boxes.iter().fold(stamp, |stamp, marked| marked.mix_into(stamp));
    if graph.tile(key).is_some_and(|tile| tile.stamp == stamp) {
        return Ok(None);
    }

    let input = TileInput { grid, scenery, key, faces: &faces };
    let mut tile = Tile { key, stamp, ..Tile::default() };
    let mut bake = || {
        for heights in slices(grid, &faces)? {
            tile.cuts.extend((!tile.polygons.is_empty()).then_some(heights.start));
            tile.polygons.extend(polygons_in(&input, heights, &boxes)?);
        }
        Ok(())
    };
    bake().map_err(|cause: Box<dyn StdError>| Error::BakeFailed {
        near: grid.rotation() * grid.padded_tile(key, 0.0, 0.0).center(),
        cause: cause.to_string(),
    })?;
    tile.polygons.retain(|polygon| !is_enclosed(grid, scenery, key, polygon));
    Ok(Some(Some(tile)))
}

/// Ranges of height that hold all of `faces` that could be a floor, from the bottom up.
fn slices(grid: &Grid, faces: &[Face<'_>]) -> Result<Vec<Range<Real>>, String> {
    let heights_of = |face: &Face<'_>| {
        let [a, b, c] = face.corners.map(|corner| corner.y.clamp(face.of.bounds.mins.y, face.of.bounds.maxs.y));
        (a.min(b).min(c) - grid.height()).max(-grid.furthest())..(a.max(b).max(c) + grid.height()).min(grid.furthest())
    };
    let mut floors: Vec<_> = faces.iter().filter(|face| face.is_walkable(grid)).map(heights_of).collect();
    floors.sort_by(|a, b| a.start.total_cmp(&b.start));
    let (mut slices, tallest) = (Vec::<Range<Real>>::new(), SLICE_HEIGHT * grid.height());
    for floor in floors.into_iter().filter(|floor| !floor.is_empty()) {
        let mut from = floor.start;
        if let Some(last) = slices.last_mut().filter(|last| floor.start < last.start + tallest) {
            last.end = last.end.max(floor.end).min(last.start + tallest);
            from = last.end;
        }
        while from < floor.end {
            if slices.len() == MOST_SLICES {
                return Err(format!(
                    "the colliders there are too tall, with floors over more than {} m",
                    MOST_SLICES as Real * tallest
                ));
            }
            slices.push(from..floor.end.min(from + tallest));
            from += tallest;
        }
    }
    Ok(slices)
}

fn polygons_in(
    input: &TileInput<'_>,
    heights: Range<Real>,
    boxes: &[MarkedBox],
) -> Result<Vec<Polygon>, Box<dyn StdError>> {
    let Some((mut field, floors)) = input.walkable_cells(heights) else { return Ok(Vec::new()) };
    let grounds = GroundKinds::marked(input, &mut field, boxes).ok_or("too many costs and areas overlap there")?;
    floors.set_distances(&mut field);

    // Rerecast cannot outline a region that has a hole. Strips have none, but make thinner polygons.
    let by_watershed = field.build_regions(BORDER_CELLS, LEAST_ISLAND, LEAST_REGION).ok().map(|()| outlines(&field));
    let mesh =
        by_watershed.filter(|set| !has_holes(set)).and_then(|set| set.into_polygon_mesh(MOST_CORNERS as u16).ok());
    let mesh = match mesh {
        Some(mesh) => mesh,
        None => {
            divide_into_strips(&mut field).ok_or("it has too many separate pieces of ground")?;
            outlines(&field).into_polygon_mesh(MOST_CORNERS as u16)?
        }
    };
    Ok(polygons_of(input.grid, &mesh, &field, &grounds))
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

fn polygons_of(grid: &Grid, mesh: &PolygonNavmesh, field: &CompactHeightfield, grounds: &GroundKinds) -> Vec<Polygon> {
    let scale = Vector::new(mesh.cell_size, mesh.cell_height, mesh.cell_size);
    let detail = DetailNavmesh::new(mesh, field, SAMPLE_SPACING * mesh.cell_size, SURFACE_ERROR * grid.height()).ok();
    let polygon = |(index, corners): (usize, Vec<Vector>)| {
        let surface = detail.as_ref().and_then(|detail| surface_of(detail, index, grid.cell_height()));
        let fan = || (2..corners.len()).map(|last| [corners[0], corners[last - 1], corners[last]]).collect();
        let surface = surface.filter(|surface| !surface.is_empty()).unwrap_or_else(fan);
        Polygon::new(corners, surface, grounds.of(mesh.areas[index]))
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
