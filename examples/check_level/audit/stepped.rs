//! A world just after a step, with how its ground moved in that step. None of it is taken from a walker's reports.

use footwork::{Controller, Surface, SurfaceMap, Walker, passes_one_way};
use rapier3d::parry::query::intersection_test;
use rapier3d::prelude::*;

/// Where the lifts, ships and props were before a step. A still level has none.
#[derive(Default)]
pub struct PosesBefore(Vec<(RigidBodyHandle, Pose)>);

impl PosesBefore {
    pub fn of(world: &PhysicsWorld) -> Self {
        let movable = world.bodies.iter().filter(|(_, body)| !body.is_fixed() && !is_walker(body));
        Self(movable.map(|(handle, body)| (handle, *body.position())).collect())
    }
}

#[derive(Clone, Copy)]
pub struct SteppedWorld<'a> {
    pub world: &'a PhysicsWorld,
    pub poses_before: &'a PosesBefore,
    pub surfaces: Option<&'a SurfaceMap<'a>>,
    /// The walker that is asked about. A one-way platform is not solid to it while it passes through.
    pub walker: Option<RigidBodyHandle>,
}

impl SteppedWorld<'_> {
    pub fn dt(&self) -> Real {
        self.world.integration_parameters.dt
    }

    pub fn is_still_level(&self) -> bool {
        self.poses_before.0.is_empty() && self.surfaces.is_none()
    }

    pub fn surface(&self, handle: ColliderHandle) -> Surface {
        let found = self.surfaces.zip(self.world.colliders.get(handle));
        found.map_or_else(Surface::default, |(surfaces, collider)| surfaces(handle, collider))
    }

    pub fn body_of(&self, collider: ColliderHandle) -> Option<&RigidBody> {
        self.world.bodies.get(self.world.colliders.get(collider)?.parent()?)
    }

    pub fn is_dynamic(&self, collider: ColliderHandle) -> bool {
        self.body_of(collider).is_some_and(RigidBody::is_dynamic)
    }

    /// Where the step took a point that was fixed to `collider`.
    pub fn moved_with(&self, collider: ColliderHandle, point: Vector) -> Vector {
        let parent = self.world.colliders.get(collider).and_then(Collider::parent);
        let before = self.poses_before.0.iter().find(|(handle, _)| Some(*handle) == parent);
        match before.zip(self.body_of(collider)) {
            Some(((_, before), body)) if before != body.position() => {
                body.position() * before.inverse_transform_point(point)
            }
            _ => point,
        }
    }

    /// How fast `collider` carried something that stood at `point`, as a belt too.
    pub fn carrying_velocity(&self, collider: ColliderHandle, point: Vector) -> Vector {
        (self.moved_with(collider, point) - point) / self.dt() + self.surface(collider).velocity().with_y(0.0)
    }

    pub fn is_passed_through(&self, platform: ColliderHandle) -> bool {
        let PhysicsWorld { bodies, colliders, .. } = self.world;
        let passes = |walker: RigidBodyHandle| passes_one_way(walker, &colliders[platform], bodies, colliders);
        self.surface(platform).is_one_way() && self.walker.is_some_and(passes)
    }

    pub fn touches_solid(&self, pose: &Pose, convex: &dyn Shape) -> bool {
        self.ask_solids(|solids| {
            solids
                .intersect_aabb_conservative(convex.compute_aabb(pose))
                .any(|(_, solid)| overlaps(pose, convex, solid.position(), solid.shape()))
        })
    }

    /// Gives `ask` the queries that see everything solid except walkers.
    pub fn ask_solids<T>(&self, ask: impl FnOnce(&QueryPipeline<'_>) -> T) -> T {
        let is_solid = |handle, collider: &Collider| {
            collider.is_enabled()
                && !self.is_passed_through(handle)
                && !collider.parent().is_some_and(|body| is_walker(&self.world.bodies[body]))
        };
        ask(&self.world.query_pipeline_with_filter(QueryFilter::new().exclude_sensors().predicate(&is_solid)))
    }
}

pub fn is_walker(body: &RigidBody) -> bool {
    body.is_dynamic() && body.locked_axes().contains(LockedAxes::ROTATION_LOCKED)
}

/// The solid colliders that are fixed to a walker, besides its capsule.
pub fn loads_of<'a>(world: &'a PhysicsWorld, walker: &'a Walker) -> impl Iterator<Item = ColliderHandle> + 'a {
    let joints = world.impulse_joints.attached_joints(walker.body());
    let carried = joints.filter(|(.., joint)| joint.data.as_fixed().is_some()).map(|(_, load, ..)| load);
    let colliders = carried.chain([walker.body()]).flat_map(|body| world.bodies[body].colliders());
    colliders.copied().filter(|handle| *handle != walker.collider() && !world.colliders[*handle].is_sensor())
}

/// Whether a walker is at the end of a rope.
pub fn is_on_taut_rope(world: &PhysicsWorld, walker: &Walker) -> bool {
    const SLACK: Real = 0.05;
    world.impulse_joints.attached_joints(walker.body()).any(|(first, second, _, joint)| {
        let length = world.bodies[first].translation().distance(world.bodies[second].translation());
        joint.data.as_rope().is_some_and(|rope| length > rope.max_distance() - SLACK)
    })
}

pub fn overlaps(pose: &Pose, convex: &dyn Shape, other_pose: &Pose, other: &dyn Shape) -> bool {
    let Some(field) = other.as_heightfield() else {
        return intersection_test(pose, convex, other_pose, other).is_ok_and(|found| found.intersecting);
    };
    // Rapier's own test does not take a heightfield.
    let mut is_found = false;
    field.map_elements_in_local_aabb(&convex.compute_aabb(&other_pose.inv_mul(pose)), &mut |_, triangle| {
        is_found |= overlaps(pose, convex, other_pose, triangle);
    });
    is_found
}
