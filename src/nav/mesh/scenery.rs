//! The fixed colliders that a mesh is baked from, sorted into tiles. Poses and boxes are in the mesh's frame.

use std::collections::BTreeMap;

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::intersection_test;
use rapier3d::prelude::*;

use super::grid::{Grid, TileKey, keys_between};
use crate::{Error, View, check};

/// With a default walker, that is a square of about 600 m.
pub(super) const MOST_TILES: usize = 4096;
/// A half-space is baked to this many tiles beyond all else, and beyond its own origin.
const HALF_SPACE_TILES: Real = 4.0;

#[derive(Clone, Copy)]
pub(super) struct FixedShape<'a> {
    pub shape: &'a dyn Shape,
    pub pose: Pose,
    pub bounds: Aabb,
    pub is_ladder: bool,
    stamp: u64,
}

pub(super) struct Scenery<'a> {
    shapes: Vec<FixedShape<'a>>,
    tiles: BTreeMap<TileKey, Vec<usize>>,
}

impl<'a> Scenery<'a> {
    /// It does not use rapier's index, so it sees colliders that are newer than the last step.
    pub fn gather(view: &View<'a>, grid: &Grid) -> Result<Self, Error> {
        let to_mesh = Pose::from_rotation(grid.rotation().inverse());
        let mut shapes = Vec::new();
        for (handle, collider) in view.colliders.iter() {
            let is_fixed = view.parent_of(collider).is_none_or(|body| body.is_fixed() && body.is_enabled());
            let is_sensed = is_fixed
                && collider.is_enabled()
                && grid.groups.test(collider.collision_groups())
                && view.allows_ground(RigidBodyHandle::invalid(), handle, collider);
            let is_ladder = is_sensed && collider.is_sensor() && view.surface_of(handle, collider)?.is_ladder();
            let is_solid = !collider.is_sensor() && InteractionGroups::all().test(collider.solver_groups());
            if is_sensed && (is_ladder || is_solid) {
                let on_body = view.parent_of(collider).zip(collider.position_wrt_parent());
                let pose = to_mesh * on_body.map_or(*collider.position(), |(body, offset)| body.position() * offset);
                shapes.push(FixedShape::new(handle, collider.shape(), pose, is_ladder)?);
            }
        }
        bound_half_spaces(&mut shapes, grid);

        let mut tiles: BTreeMap<TileKey, Vec<usize>> = BTreeMap::new();
        for (index, fixed) in shapes.iter().enumerate() {
            for key in keys_between(grid.keys_round(&fixed.bounds)?) {
                tiles.entry(key).or_default().push(index);
                let allowed = format_args!("within {MOST_TILES} tiles, each {} m square", grid.tile_size());
                check::require(tiles.len() <= MOST_TILES, "colliders", "spread too wide", allowed)?;
            }
        }
        check::require(!tiles.is_empty(), "colliders", "empty", "at least one fixed, solid collider")?;
        Ok(Self { shapes, tiles })
    }

    pub fn keys(&self) -> impl Iterator<Item = TileKey> + '_ {
        self.tiles.keys().copied()
    }

    /// What is in a tile or its border.
    pub fn shapes_in(&self, key: TileKey) -> impl Iterator<Item = &FixedShape<'a>> + Clone {
        self.tiles.get(&key).into_iter().flatten().map(|index| &self.shapes[*index])
    }

    pub fn stamp_of(&self, key: TileKey) -> u64 {
        self.shapes_in(key).fold(0, |hash, fixed| mix(hash, fixed.stamp))
    }

    /// Whether a capsule that is a little thinner than the walker's fits with its feet at `feet`.
    pub fn has_room(&self, grid: &Grid, feet: Vector) -> bool {
        let knee = grid.walker.ground.step_height + grid.radius();
        let capsule =
            Capsule::new(Vector::Y * knee, Vector::Y * (grid.height() - grid.radius()), SLIMMED * grid.radius());
        let pose = Pose::from_translation(feet);
        let bounds = capsule.aabb(&pose);
        let mut solids =
            self.shapes_in(grid.key_at(feet)).filter(|fixed| !fixed.is_ladder && fixed.bounds.intersects(&bounds));
        solids.all(|fixed| {
            matches!(intersection_test(&pose, &capsule, &fixed.pose, fixed.shape).map(|it| it.intersecting), Ok(false))
        })
    }
}

/// The share of the walker's radius that room is tried with, so that a wall which it would only brush does not count.
const SLIMMED: Real = 0.9;

impl<'a> FixedShape<'a> {
    fn new(handle: ColliderHandle, shape: &'a dyn Shape, pose: Pose, is_ladder: bool) -> Result<Self, Error> {
        let stamp = stamp_of(handle, shape, &pose, u64::from(is_ladder))?;
        Ok(Self { shape, pose, bounds: shape.compute_aabb(&pose), is_ladder, stamp })
    }
}

/// Mixes into `stamp` all that gives `shape` its form and its place.
fn stamp_of(handle: ColliderHandle, shape: &dyn Shape, pose: &Pose, mut stamp: u64) -> Result<u64, Error> {
    let mut numbers: Vec<Real> = pose.translation.to_array().into_iter().chain(pose.rotation.to_array()).collect();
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
            stamp = compound
                .shapes()
                .iter()
                .try_fold(stamp, |stamp, (pose, part)| stamp_of(handle, &**part, pose, stamp))?;
        }
        TypedShape::Voxels(voxels) => {
            numbers.extend(
                voxels.voxels().filter(|voxel| !voxel.state.is_empty()).flat_map(|voxel| voxel.center.to_array()),
            );
        }
        TypedShape::ConvexPolyhedron(hull) => numbers.extend(hull.points().iter().flat_map(Vector::to_array)),
        _ => {}
    }
    numbers.extend(
        shape.as_halfspace().map_or_else(|| shape.compute_local_aabb().extents(), |half| half.normal).to_array(),
    );
    if let Some(number) = numbers.iter().find(|number| !number.is_finite()) {
        check::require(false, "colliders", format_args!("{number} in the shape or the pose of {handle:?}"), "finite")?;
    }
    Ok(numbers.iter().fold(mix(stamp, shape.shape_type() as u64), |stamp, number| mix(stamp, number.to_bits().into())))
}

fn bound_half_spaces(shapes: &mut [FixedShape<'_>], grid: &Grid) {
    let extent = |fixed: &FixedShape<'_>| match fixed.shape.as_halfspace() {
        Some(_) => Aabb::new(fixed.pose.translation, fixed.pose.translation),
        None => fixed.bounds,
    };
    let all = shapes.iter().map(extent).fold(Aabb::new_invalid(), |all, bounds| all.merged(&bounds));
    for fixed in shapes.iter_mut().filter(|fixed| fixed.shape.as_halfspace().is_some()) {
        fixed.bounds = all.loosened(HALF_SPACE_TILES * grid.tile_size());
    }
}

/// One step of a hash that is the same on every machine.
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1)
}
