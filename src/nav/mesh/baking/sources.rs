//! Finding the colliders that a mesh is made of, and which of them have changed.

use std::collections::{BTreeMap, BTreeSet};

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::parts::SharedParts;
use super::scenery::{FixedShape, Role};
use crate::nav::area::cost_at;
use crate::nav::mesh::coverage::{Coverage, Rectangle};
use crate::nav::mesh::grid::{Grid, TileKey, keys_between, mix};
use crate::world::changes::{coming_pose, will_be_enabled};
use crate::{Error, View, check};

/// In a mesh with no bounds, a half-space is baked to this many tiles beyond all else, and beyond its own origin.
const HALF_SPACE_TILES: Real = 4.0;
/// A collider has not moved if it is within this many cells of where it was, and its quaternion within this much.
/// A shift of the origin rounds its pose.
const SAME_PLACE: Real = 0.01;
const SAME_TURN: Real = 1.0e-6;

/// A collider, as a mesh last saw it.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::nav::mesh) struct Source {
    index: u32,
    /// A hash of its shape and of what it is to a walker.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))]
    stamp: u64,
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::pose"))]
    pose: Pose,
    /// The covered ground from which it can be seen.
    seen_from: Rectangle,
    #[cfg_attr(feature = "serde", serde(skip))]
    parts: SharedParts,
}

/// Which colliders count, and where.
#[derive(Clone, Copy)]
pub(in crate::nav::mesh) struct Site<'a> {
    pub grid: &'a Grid,
    pub coverage: &'a Coverage,
    /// The body whose colliders count. With none, the fixed ones do.
    pub body: Option<RigidBodyHandle>,
    /// From the world's frame, or that body's, to the mesh's.
    pub to_mesh: Pose,
}

pub(super) struct Survey {
    pub sources: Vec<Source>,
    /// Each with the first and the last tile that can see it.
    pub shapes: Vec<(FixedShape, [TileKey; 2])>,
    /// The tiles that can see a collider which has come, gone or changed.
    pub suspects: BTreeSet<TileKey>,
}

impl Site<'_> {
    /// It does not use rapier's index, so it sees colliders that are newer than the last step.
    pub(super) fn survey(&self, view: &View<'_>, last_seen: &[Source]) -> Result<Survey, Error> {
        let grid = self.grid;
        let mut survey = Survey { sources: Vec::new(), shapes: Vec::new(), suspects: BTreeSet::new() };
        let mut gone: BTreeMap<_, _> = last_seen.iter().map(|source| (source.index, source)).collect();
        let mut changes = Vec::new();
        for (handle, mut fixed) in self.shapes(view)? {
            let (index, _) = handle.into_raw_parts();
            let is_finite = fixed.bounds.mins.is_finite() && fixed.bounds.maxs.is_finite();
            if is_finite && self.covered_round(&fixed.bounds).is_none() {
                continue;
            }
            let stamp = stamp_of(handle, &*fixed.shape, fixed.stamp_of_material())?;
            check_finite(handle, fixed.pose.translation.to_array().into_iter().chain(fixed.pose.rotation.to_array()))?;
            let Some(seen_from) = self.covered_round(&fixed.bounds) else { continue };
            let mut source = Source { index, stamp, pose: fixed.pose, seen_from, parts: fixed.parts };
            match gone.remove(&index) {
                // It is seen from more ground or less if a region has come or gone, or if it is a half-space.
                Some(before) if before.is_like(&source, grid) => {
                    changes.extend(seen_from.outside(&before.seen_from, grid.cell_size()));
                    changes.extend(before.seen_from.outside(&seen_from, grid.cell_size()));
                    let is_seen_alike = before.seen_from.is_like(&seen_from, 2.0 * SAME_PLACE * grid.cell_size());
                    source = Source {
                        seen_from: if is_seen_alike { before.seen_from } else { seen_from },
                        ..before.clone()
                    };
                }
                before => changes.extend(before.into_iter().chain([&source]).map(|source| source.seen_from)),
            }
            (fixed.pose, fixed.parts) = (source.pose, source.parts.clone());
            survey.shapes.push((fixed, grid.keys_under(&source.seen_from)));
            survey.sources.push(source);
        }
        for change in changes.into_iter().chain(gone.values().map(|source| source.seen_from)) {
            self.add_tiles(change, "colliders", &mut survey.suspects)?;
        }
        Ok(survey)
    }

    /// Adds to `keys` the covered tiles under `rectangle`, which is of the `field` that the game gave.
    pub fn add_tiles(
        &self,
        rectangle: Rectangle,
        field: &'static str,
        keys: &mut BTreeSet<TileKey>,
    ) -> Result<(), Error> {
        // A covered tile may see things that are outside what is covered.
        for part in self.coverage.parts_of(rectangle.grown(self.grid.tile_size())) {
            let [covered, seeing] = [part, rectangle].map(|it| self.grid.keys_under(&it));
            let low = [0, 1].map(|axis| covered[0][axis].max(seeing[0][axis]));
            let high = [0, 1].map(|axis| covered[1][axis].min(seeing[1][axis]));
            self.grid.check_reach(field, &part)?;
            keys.extend(keys_between([low, high]));
            self.grid.check_count(field, keys.len())?;
        }
        Ok(())
    }

    /// The ground from which `bounds` can be seen, cut down to the tiles that are covered.
    fn covered_round(&self, bounds: &Aabb) -> Option<Rectangle> {
        let (seeing, tile) = (Rectangle::under(bounds).grown(self.grid.border()), self.grid.tile_size());
        self.coverage.parts_of(seeing.grown(tile)).reduce(Rectangle::hull)?.grown(tile).shared_with(&seeing)
    }

    fn shapes(&self, view: &View<'_>) -> Result<Vec<(ColliderHandle, FixedShape)>, Error> {
        let mut shapes = Vec::new();
        for (handle, collider) in view.colliders.iter() {
            let parent = view.parent_of(collider);
            let pose = match self.body {
                None => parent.is_none_or(RigidBody::is_fixed).then(|| coming_pose(collider, parent)),
                Some(_) => collider.position_wrt_parent().copied().filter(|_| collider.parent() == self.body),
            };
            let is_sensed = || {
                will_be_enabled(collider, parent)
                    && self.grid.groups.test(collider.collision_groups())
                    && view.allows_ground(RigidBodyHandle::invalid(), handle, collider)
            };
            let Some(pose) = pose.filter(|_| is_sensed()).map(|pose| self.to_mesh * pose) else { continue };
            let Some(role) = role_of(view, handle, collider)? else { continue };
            let skin = if role == Role::Solid { collider.contact_skin() } else { 0.0 };
            let (shape, bounds) =
                (collider.shared_shape().clone(), collider.shape().compute_aabb(&pose).loosened(skin));
            let surface = view.surface_of(handle, collider)?;
            let (least_level, cost) = (surface.least_level(view.gravity.length()), cost_at(surface.speed_factor()));
            shapes.push((
                handle,
                FixedShape { shape, pose, bounds, skin, role, least_level, cost, parts: SharedParts::default() },
            ));
        }
        self.bound_half_spaces(&mut shapes);
        Ok(shapes)
    }

    fn bound_half_spaces(&self, shapes: &mut [(ColliderHandle, FixedShape)]) {
        let extent = |(_, fixed): &(_, FixedShape)| match fixed.shape.as_halfspace() {
            Some(_) => Aabb::new(fixed.pose.translation, fixed.pose.translation),
            None => fixed.bounds,
        };
        let mut all = shapes.iter().map(extent).fold(Aabb::new_invalid(), |all, bounds| all.merged(&bounds));
        for corner in self.coverage.rectangles().filter(|it| it.is_bounded()).flat_map(|it| [it.low, it.high]) {
            all.take_point(Vector::new(corner.x, all.mins.y, corner.y));
        }
        for (_, fixed) in shapes.iter_mut().filter(|(_, fixed)| fixed.shape.as_halfspace().is_some()) {
            fixed.bounds = all.loosened(HALF_SPACE_TILES * self.grid.tile_size());
        }
    }
}

impl Source {
    #[cfg(feature = "serde")]
    pub fn is_sane(&self, grid: &Grid) -> bool {
        self.seen_from.is_sane()
            && self.seen_from.low.abs().max(self.seen_from.high.abs()).max_element() < 2.0 * grid.furthest()
    }

    fn is_like(&self, other: &Self, grid: &Grid) -> bool {
        self.stamp == other.stamp
            && self.pose.translation.distance(other.pose.translation) <= SAME_PLACE * grid.cell_size()
            && self.pose.rotation.abs_diff_eq(other.pose.rotation, SAME_TURN)
    }
}

fn role_of(view: &View<'_>, handle: ColliderHandle, collider: &Collider) -> Result<Option<Role>, Error> {
    if !collider.is_sensor() {
        return Ok(InteractionGroups::all().test(collider.solver_groups()).then_some(Role::Solid));
    }
    let surface = view.surface_of(handle, collider)?;
    Ok(surface.is_ladder().then_some(Role::Ladder).or(surface.is_water().then_some(Role::Water)))
}

fn check_finite(handle: ColliderHandle, numbers: impl IntoIterator<Item = Real>) -> Result<(), Error> {
    numbers.into_iter().find(|number| !number.is_finite()).map_or(Ok(()), |number| {
        check::require(false, "colliders", format_args!("{number} in the shape or the pose of {handle:?}"), "finite")
    })
}

/// Mixes into `stamp` all that gives `shape` its form.
fn stamp_of(handle: ColliderHandle, shape: &dyn Shape, mut stamp: u64) -> Result<u64, Error> {
    let bounds = shape.compute_local_aabb();
    let outline = shape.as_halfspace().map_or([bounds.mins, bounds.maxs], |half| [half.normal; 2]);
    let mut numbers: Vec<Real> = outline.iter().flat_map(Vector::to_array).collect();
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => {
            numbers.extend(mesh.vertices().iter().flat_map(Vector::to_array));
            stamp = mesh.indices().as_flattened().iter().fold(stamp, |stamp, index| mix(stamp, (*index).into()));
        }
        TypedShape::HeightField(field) => {
            numbers.extend(field.heights().data());
            stamp = field.cells_statuses().data().iter().fold(stamp, |stamp, cell| mix(stamp, cell.bits().into()));
        }
        TypedShape::Compound(compound) => {
            for (pose, part) in compound.shapes() {
                numbers.extend(pose.translation.to_array().into_iter().chain(pose.rotation.to_array()));
                stamp = stamp_of(handle, &**part, stamp)?;
            }
        }
        TypedShape::Voxels(voxels) => {
            numbers.extend(
                voxels.voxels().filter(|voxel| !voxel.state.is_empty()).flat_map(|voxel| voxel.center.to_array()),
            );
        }
        TypedShape::ConvexPolyhedron(hull) => numbers.extend(hull.points().iter().flat_map(Vector::to_array)),
        TypedShape::RoundConvexPolyhedron(round) => stamp = stamp_of(handle, &round.inner_shape, stamp)?,
        TypedShape::RoundTriangle(round) => stamp = stamp_of(handle, &round.inner_shape, stamp)?,
        TypedShape::Triangle(triangle) => numbers.extend(triangle.vertices().iter().flat_map(Vector::to_array)),
        TypedShape::Capsule(capsule) => {
            numbers.extend([capsule.segment.a, capsule.segment.b].iter().flat_map(Vector::to_array))
        }
        _ => {}
    }
    check_finite(handle, numbers.iter().copied())?;
    Ok(numbers.iter().fold(mix(stamp, shape.shape_type() as u64), |stamp, number| mix(stamp, number.to_bits().into())))
}
