//! The bodies that stand in a navigator's way, as outlines in the level plane.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Aabb, Real, RigidBody, RigidBodyHandle, Vector};

use crate::geometry::piece::{Piece, each_piece};
use crate::math::{LevelAxes, Outline};
use crate::{Movable, Senses};

const MOST_OBSTACLES: usize = 12;
/// A body is light if it is dynamic, and has no more than this many times the walker's mass.
const LIGHT: Real = 0.75;

pub(super) struct Obstacle {
    pub body: RigidBodyHandle,
    /// From the feet that it was found for, and how far it is from them.
    pub outline: Outline,
    pub gap: Real,
    pub is_light: bool,
}

pub(super) fn is_light(senses: &Senses<'_>, body: &RigidBody) -> bool {
    body.is_dynamic() && body.mass() <= LIGHT * senses.walker().config().body.mass
}

/// The nearest within `reach` of `feet` that are too high to step onto and too low to walk under, other than walkers, the
/// `target`, and what the walker stands on.
pub(super) fn obstacles_near(
    senses: &Senses<'_>,
    feet: Vector,
    reach: Real,
    target: Option<RigidBodyHandle>,
) -> Vec<Obstacle> {
    let (walker, view) = (senses.walker(), senses.view());
    let underfoot = walker.ground().and_then(|ground| view.colliders().get(ground.collider)?.parent());
    let mut obstacles = Vec::new();
    senses.each_movable(feet, reach, walker.height(), |movable| {
        if !(movable.is_walker || [target, underfoot].contains(&Some(movable.body))) {
            let is_light = is_light(senses, movable.rigid_body);
            let obstacle = |outline: Outline| Obstacle {
                body: movable.body,
                outline,
                gap: outline.gap_to(Vec2::ZERO).0,
                is_light,
            };
            obstacles.extend(outlines_of(senses, &movable, feet, reach).into_iter().map(obstacle));
        }
    });
    obstacles.sort_by(|a, b| a.gap.total_cmp(&b.gap));
    obstacles.truncate(MOST_OBSTACLES);
    obstacles
}

/// One for each solid part, and one for all the triangles of a mesh, unless the feet are within that.
fn outlines_of(senses: &Senses<'_>, movable: &Movable<'_>, feet: Vector, reach: Real) -> Vec<Outline> {
    let (up, level, config) = (senses.up(), LevelAxes::shared(senses.up()), senses.walker().config());
    let pose = movable.collider.position().append_translation(-feet);
    let axes = [Vector::X, Vector::Z].map(|axis| level.project(pose.rotation * axis));
    let axis = if axes[0].length() > 0.7 { axes[0] } else { axes[1] }.normalize_or(Vec2::X);
    let (_, least_level) = crate::math::sin_cos(config.ground.slope_limit);
    let (mut solids, mut triangles) = (Vec::new(), None::<Outline>);
    each_piece(
        movable.collider.shape(),
        &pose,
        &Aabb::from_half_extents(Vector::ZERO, Vector::splat(reach)),
        |piece| {
            let is_between = piece.reach_along(up) > 1.05 * config.ground.step_height
                && -piece.reach_along(-up) < senses.walker().height();
            if !is_between || piece.reach_along(up) == Real::MAX {
                return;
            }
            let outline = Outline::round(axis, |way| piece.reach_along(level.to_world(way)));
            match piece {
                Piece::Triangle(_) if piece.triangle_normal(up).is_some_and(|normal| normal.dot(up) >= least_level) => {
                }
                Piece::Triangle(_) => triangles = Some(triangles.map_or(outline, |all| all.merged(&outline))),
                _ => solids.push(outline),
            }
        },
    );
    solids.into_iter().chain(triangles).filter(|outline| outline.gap_to(Vec2::ZERO).0 > 0.0).collect()
}
