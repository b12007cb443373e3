//! The step from one mesh to another, as from a quay to a deck.

use rapier3d::prelude::{Ball, Pose, Real, Vector};

use super::bodies::{body_underfoot, is_loose};
use crate::math::flatten;
use crate::nav::mesh::Given;
use crate::nav::query::PlacedMesh;
use crate::{NavMesh, Senses};

/// It steps across to a mesh that is within this many radii. Each mesh keeps over one from its own edge.
pub(super) const STRIDE: Real = 3.6;
/// It does not step after a deck that is leaving faster than this, in m/s for a default walker.
const LEAVING: Real = 0.3;
/// The way across must be clear for this share of its width.
const CLEAR: Real = 0.8;

/// The place on `mesh` that is a stride from `feet`, with nothing in between.
pub(super) fn stride_onto(
    senses: &Senses<'_>,
    mesh: &NavMesh,
    placed: &PlacedMesh<'_>,
    feet: Vector,
) -> Option<Vector> {
    let (config, up) = (senses.walker().config(), senses.up());
    let place = place_within(senses, placed, feet, STRIDE)?;
    let (way, length) = flatten(place - feet, up).normalize_and_length();
    let leaving = (senses.velocity_of(mesh.body()) - senses.walker().ground_velocity()).dot(way);
    let knee = feet + up * ((place - feet).dot(up).max(0.0) + config.ground.step_height + config.body.radius);
    // Others who are crossing must not hide a rail, nor count as one.
    let is_clear_from = |start: Vector, way: Vector| {
        let hit = senses.cast_shape(&Ball::new(CLEAR * config.body.radius), Pose::from_translation(start), way, length);
        hit.is_none_or(|(hit, _)| {
            is_loose(senses, hit.collider) && ![mesh.body(), body_underfoot(senses)].contains(&hit.body)
        })
    };
    let is_clear = || is_clear_from(knee, way) && is_clear_from(knee + way * length, -way);
    (length == 0.0 || (leaving <= LEAVING * senses.scale() && is_clear())).then_some(place)
}

/// The nearest place on `mesh`, if that is within so many `radii` on the level and a step in height.
pub(super) fn place_within(senses: &Senses<'_>, mesh: &PlacedMesh<'_>, feet: Vector, radii: Real) -> Option<Vector> {
    let config = senses.walker().config();
    let place = mesh.pose * mesh.graph.nearest(mesh.in_mesh(feet)?, Given::AtFeet, radii * config.body.radius)?.1;
    ((place - feet).dot(senses.up()).abs() <= config.ground.step_height).then_some(place)
}
