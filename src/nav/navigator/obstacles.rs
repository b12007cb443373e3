//! The bodies that stand in a navigator's way, as outlines in the level plane.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Aabb, Collider, ColliderHandle, Real, RigidBody, RigidBodyHandle, Vector};

use super::terrain::Terrain;
use crate::Senses;
use crate::geometry::piece::{Piece, each_piece};
use crate::math::{LevelAxes, Outline};

const MOST_OBSTACLES: usize = 12;
/// A body is light if it is dynamic, and has no more than this many times the walker's mass.
const LIGHT: Real = 0.75;
/// What is no more than this many metres over a step high, for a default walker, is taken to be one.
const STEP_LEEWAY: Real = 0.002;

pub(super) struct Obstacle {
    pub body: Option<RigidBodyHandle>,
    /// From the feet that it was found for, and how far it is from them.
    pub outline: Outline,
    pub gap: Real,
    pub is_light: bool,
    /// Its collider, if it is ground that could be stood on.
    pub ground: Option<ColliderHandle>,
}

impl Obstacle {
    /// Whether the walker could stand at `place`. An outline takes in more than a round or a tilted thing does.
    pub fn leaves_room_at(&self, senses: &Senses<'_>, place: Vector) -> bool {
        let reach = senses.walker().config().ground.step_height;
        let is_on_it = || senses.ground_under(place, reach).is_some_and(|ground| Some(ground.collider) == self.ground);
        senses.has_room(place, false) && !is_on_it()
    }
}

pub(super) fn is_light(senses: &Senses<'_>, body: &RigidBody) -> bool {
    body.is_dynamic() && body.mass() <= LIGHT * senses.walker().config().body.mass
}

/// The colliders of `body` that could stop a walker.
pub(super) fn solids_of<'a>(
    senses: &Senses<'a>,
    body: Option<RigidBodyHandle>,
) -> impl Iterator<Item = &'a Collider> + Clone + use<'a> {
    let view = senses.view();
    let body = body.and_then(|body| view.bodies().get(body)).filter(|body| body.is_enabled());
    let colliders = body.into_iter().flat_map(RigidBody::colliders).filter_map(|handle| view.colliders().get(*handle));
    colliders.filter(|it| !it.is_sensor() && it.is_enabled())
}

/// The nearest within `reach` of `feet` that are too high to step onto and too low to walk under, other than walkers, the
/// `target`, and the body that its mesh is of.
pub(super) fn obstacles_near(
    terrain: &Terrain<'_>,
    feet: Vector,
    reach: Real,
    target: Option<RigidBodyHandle>,
) -> Vec<Obstacle> {
    let (senses, walker) = (terrain.senses, terrain.senses.walker());
    let mut obstacles = Vec::new();
    senses.each_movable(feet, reach, walker.height(), |movable| {
        if !(movable.is_walker || [target, terrain.body_of_mesh()].contains(&Some(movable.body))) {
            let is_light = is_light(senses, movable.rigid_body);
            let obstacle = |outline: Outline| Obstacle {
                body: Some(movable.body),
                outline,
                gap: outline.gap_to(Vec2::ZERO).0,
                is_light,
                ground: None,
            };
            obstacles.extend(outlines_of(senses, movable.collider, feet, reach).into_iter().map(obstacle));
        }
    });
    obstacles.sort_by(|a, b| a.gap.total_cmp(&b.gap));
    obstacles.truncate(MOST_OBSTACLES);
    obstacles
}

/// One for each solid part, and one for all the triangles of a mesh, unless the feet are within that.
fn outlines_of(senses: &Senses<'_>, collider: &Collider, feet: Vector, reach: Real) -> Vec<Outline> {
    let (up, config) = (senses.up(), senses.walker().config());
    let (_, least_level) = crate::math::sin_cos(config.ground.slope_limit);
    let (mut solids, mut triangles) = (Vec::new(), None::<Outline>);
    each_outline(senses, collider, feet, reach, |piece, outline| {
        let is_between = piece.reach_along(up) > config.ground.step_height + STEP_LEEWAY * senses.scale()
            && -piece.reach_along(-up) < senses.walker().height();
        match piece {
            _ if !is_between => {}
            Piece::Triangle(_) if piece.triangle_normal(up).is_some_and(|normal| normal.dot(up) >= least_level) => {}
            Piece::Triangle(_) => triangles = Some(triangles.map_or(outline(), |all| all.merged(&outline()))),
            _ => solids.push(outline()),
        }
    });
    solids.into_iter().chain(triangles).filter(|outline| outline.gap_to(Vec2::ZERO).0 > 0.0).collect()
}

/// The outline round all of `collider` that is within `reach`, whatever its height.
pub(super) fn outline_of_ground(senses: &Senses<'_>, collider: &Collider, reach: Real) -> Option<Outline> {
    let mut whole = None::<Outline>;
    each_outline(senses, collider, senses.feet(), reach, |_, outline| {
        whole = Some(whole.map_or_else(outline, |whole| whole.merged(&outline())));
    });
    whole
}

/// Calls `visit` with each bounded piece within `reach` of `feet`, and the means to get its outline.
fn each_outline(
    senses: &Senses<'_>,
    collider: &Collider,
    feet: Vector,
    reach: Real,
    mut visit: impl FnMut(&Piece<'_>, &dyn Fn() -> Outline),
) {
    let (level, pose) = (LevelAxes::shared(senses.up()), collider.position().append_translation(-feet));
    let axes = [Vector::X, Vector::Z].map(|axis| level.project(pose.rotation * axis));
    let axis = if axes[0].length() > 0.7 { axes[0] } else { axes[1] }.normalize_or(Vec2::X);
    each_piece(collider.shape(), &pose, &Aabb::from_half_extents(Vector::ZERO, Vector::splat(reach)), |piece| {
        if piece.reach_along(level.to_world(axis)) < Real::MAX {
            visit(piece, &|| Outline::round(axis, |way| piece.reach_along(level.to_world(way))));
        }
    });
}
