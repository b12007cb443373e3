//! One of rapier's steps for a few bodies only. It is taken in a small copy of the world, so its cost does not grow
//! with the real one, which it leaves alone but for those bodies.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::changes::{coming_pose, will_be_enabled};
use super::integrator::has_queued_move;
use crate::{Physics, View};

/// Things are copied from this many metres beyond a body's own move, since they may be coming at it.
const MARGIN: Real = 1.0;

impl Physics<'_> {
    /// Steps the dynamic bodies `moved` against each other, their joints, the scenery and the dynamic bodies `others`, which stay as they are.
    /// The ground filter of `walker` stands in for the game's contact hooks. Returns the step's contacts.
    pub(crate) fn step_locally(
        &mut self,
        walker: RigidBodyHandle,
        moved: &[RigidBodyHandle],
        others: &[RigidBodyHandle],
    ) -> Vec<ContactPair> {
        let Some(mut copy) = LocalWorld::around(&self.view(), walker, &[moved, others].concat()) else {
            return Vec::new();
        };
        copy.world.step();
        for (real, local) in copy.bodies.iter().filter(|(real, _)| moved.contains(real)) {
            let body = &copy.world.bodies[*local];
            if !body.is_sleeping() {
                self.put_alone(*real, *body.position(), *body.vels());
            }
        }
        copy.contacts()
    }
}

impl View<'_> {
    /// The contacts that such a step would have, if some walkers and their loads had not been given these `pushes`,
    /// nor a step's gravity. Nothing is changed.
    pub(crate) fn contacts_of_step(
        &self,
        walker: RigidBodyHandle,
        moved: &[RigidBodyHandle],
        pushes: &[(RigidBodyHandle, Vector)],
    ) -> Vec<ContactPair> {
        let Some(mut copy) = LocalWorld::around(self, walker, moved) else { return Vec::new() };
        for (walker, push) in pushes {
            let is_part =
                |real: RigidBodyHandle| real == *walker || self.carried_by(*walker).any(|load| load.handle == real);
            for (_, local) in copy.bodies.iter().filter(|(real, _)| is_part(*real)) {
                let body = &mut copy.world.bodies[*local];
                body.set_linvel(body.linvel() - push - self.gravity * (body.gravity_scale() * self.dt), true);
            }
        }
        copy.world.step();
        copy.contacts()
    }
}

struct LocalWorld {
    world: PhysicsWorld,
    /// Each real handle, and that of its copy.
    bodies: Vec<(RigidBodyHandle, RigidBodyHandle)>,
    /// The real handles, by the index of the copy.
    colliders: Vec<ColliderHandle>,
}

impl LocalWorld {
    /// There is none if nothing would move.
    fn around(view: &View<'_>, walker: RigidBodyHandle, moved: &[RigidBodyHandle]) -> Option<Self> {
        let mut moved: Vec<_> = moved.iter().copied().filter(|body| view.movable(*body, false).is_ok()).collect();
        moved.sort_unstable_by_key(|body| body.into_raw_parts());
        moved.dedup();
        if !view.is_ticking() || moved.iter().all(|body| view.bodies[*body].is_sleeping()) {
            return None;
        }
        let integration_parameters = IntegrationParameters { dt: view.dt, ..*view.parameters };
        let world = PhysicsWorld { gravity: view.gravity, integration_parameters, ..PhysicsWorld::default() };
        let mut copy = Self { world, bodies: Vec::new(), colliders: Vec::new() };

        let mut colliders: Vec<_> = moved.iter().flat_map(|body| view.bodies[*body].colliders()).copied().collect();
        for body in &moved {
            add_scenery_near(view, &view.bodies[*body], walker, &mut colliders);
        }
        // In the real world's order, so that rapier takes each pair the same way round.
        colliders.sort_unstable_by_key(|handle| handle.into_raw_parts());
        colliders.dedup();
        colliders.into_iter().for_each(|handle| copy.add_collider(view, handle));

        let takes_part = |body: RigidBodyHandle| moved.contains(&body) || !view.bodies[body].is_dynamic();
        for body in &moved {
            for (first, second, joint) in view.joints_of(*body) {
                let is_met_again = second == *body && moved.contains(&first);
                if takes_part(first) && takes_part(second) && !is_met_again {
                    let [first, second] = [first, second].map(|end| copy.body_for(view, end));
                    copy.world.impulse_joints.insert(first, second, joint.data, true);
                }
            }
        }
        Some(copy)
    }

    fn add_collider(&mut self, view: &View<'_>, handle: ColliderHandle) {
        let mut collider = view.colliders[handle].clone();
        let parent = collider.parent().map(|parent| self.body_for(view, parent));
        if view.parent_of(&collider).is_some_and(|body| !body.is_dynamic()) {
            collider.set_density(0.0);
        }
        self.world.insert_collider(collider, parent);
        self.colliders.push(handle);
    }

    fn body_for(&mut self, view: &View<'_>, handle: RigidBodyHandle) -> RigidBodyHandle {
        if let Some((_, local)) = self.bodies.iter().find(|(real, _)| *real == handle) {
            return *local;
        }
        let mut body = view.bodies[handle].clone();
        // A kinematic body turns about its centre of mass, which must not depend on which colliders are copied.
        if !body.is_dynamic() {
            body.set_additional_mass_properties(body.mass_properties().local_mprops, false);
        }
        // The game may command it after the update. Like the walker's plan, this takes it to go on as it was.
        if body.body_type() == RigidBodyType::KinematicPositionBased && !has_queued_move(&body) {
            body.set_body_type(RigidBodyType::KinematicVelocityBased, false);
        }
        let local = self.world.insert_body(body);
        self.bodies.push((handle, local));
        local
    }

    /// With the real colliders' handles.
    fn contacts(&self) -> Vec<ContactPair> {
        let real = |local: ColliderHandle| self.colliders[local.into_raw_parts().0 as usize];
        let mut pairs: Vec<_> =
            self.world.narrow_phase.contact_pairs().filter(|pair| pair.has_any_active_contact()).cloned().collect();
        for pair in &mut pairs {
            [pair.collider1, pair.collider2] = [pair.collider1, pair.collider2].map(real);
        }
        pairs
    }
}

/// The box that holds all that `body` may meet in the coming step, if it has a collider.
pub(crate) fn reach_of_step(view: &View<'_>, body: &RigidBody) -> Option<Aabb> {
    let parts = body.colliders().iter().map(|handle| &view.colliders[*handle]);
    let bounds =
        parts.map(|part| part.shape().compute_aabb(&coming_pose(part, Some(body)))).reduce(|a, b| a.merged(&b))?;
    let speed = body.linvel().length().min(view.parameters.max_linear_velocity());
    Some(bounds.loosened(speed * view.dt + MARGIN * view.parameters.length_unit))
}

/// Adds the solid colliders that nothing can push, and that `body` may meet in the coming step.
fn add_scenery_near(view: &View<'_>, body: &RigidBody, walker: RigidBodyHandle, found: &mut Vec<ColliderHandle>) {
    let Some(region) = reach_of_step(view, body) else { return };
    view.each_collider_near(&region, |handle, collider| {
        let parent = view.parent_of(collider);
        let is_solid = !collider.is_sensor()
            && will_be_enabled(collider, parent)
            && (collider.active_hooks().is_empty() || view.allows_ground(walker, handle, collider));
        if is_solid && !parent.is_some_and(RigidBody::is_dynamic) {
            found.push(handle);
        }
    });
}
