//! Putting the bodies near a player back as they were, and then as they are.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::Bvh;
use rapier3d::prelude::*;

use super::history::{BodyState, History, is_in_any};
use crate::world::changes::will_be_enabled;
use crate::{Physics, View};

/// The bodies that have been wound back, with how each really is.
pub struct Rewind {
    bodies: Vec<(RigidBodyHandle, BodyState)>,
    /// Those that had yet to come into the world, at the tick that it has gone to.
    absent: Vec<RigidBodyHandle>,
}

impl Rewind {
    pub fn of(view: &View<'_>, handles: &[RigidBodyHandle]) -> Self {
        let is_in_play = |body: &&RigidBody| {
            body.is_enabled() && (body.is_kinematic() || body.body_type() == RigidBodyType::Dynamic)
        };
        let state_of = |handle: &RigidBodyHandle| {
            let body = view.bodies.get(*handle).filter(is_in_play).filter(|_| !view.is_in_multibody(*handle))?;
            Some((*handle, BodyState::of(body)))
        };
        Self { bodies: handles.iter().filter_map(state_of).collect(), absent: Vec::new() }
    }

    /// Puts all but those that `are_free` as they were when `tick` began.
    pub fn go_to(&mut self, physics: &mut Physics<'_>, history: &History, tick: u64, are_free: &[RigidBodyHandle]) {
        self.absent.clear();
        for (handle, now) in self.bodies.iter().filter(|(handle, _)| !are_free.contains(handle)) {
            let state = history.state_at(&physics.view(), *handle, tick, *now);
            // What is settling is left alone, or it could never fall asleep.
            let is_settling =
                physics.bodies[*handle].is_dynamic() && state.is_resting_as(now, physics.view().parameters.length_unit);
            put(physics, *handle, if is_settling { now } else { &state });
            self.absent.extend(history.lacks(&physics.view(), *handle, tick).then_some(*handle));
        }
    }

    /// Puts all but those that `are_free` as they really are.
    pub fn undo(&self, physics: &mut Physics<'_>, are_free: &[RigidBodyHandle]) {
        for (handle, now) in self.bodies.iter().filter(|(handle, _)| !are_free.contains(handle)) {
            put(physics, *handle, now);
        }
    }

    /// The dynamic ones that now have a collider in any of `regions`.
    pub fn dynamic_in(&self, view: &View<'_>, regions: &[Aabb]) -> Vec<RigidBodyHandle> {
        let is_near = |body: &RigidBodyHandle| {
            view.bodies[*body].is_dynamic() && !self.absent.contains(body) && is_in_any(view, *body, regions)
        };
        self.bodies.iter().map(|(handle, _)| *handle).filter(is_near).collect()
    }

    /// Brings `index` up to date with where these bodies and the `players` have been put, and makes it reach to `regions`.
    /// `view` is the real world's.
    pub fn update_index(&self, index: &mut LocalIndex, view: &View<'_>, regions: &[Aabb], players: &[RigidBodyHandle]) {
        let movers = self.bodies.iter().map(|(handle, _)| handle).chain(players);
        for region in regions {
            if !index.regions.iter().any(|known| known.contains(region)) {
                let with_slack = region.loosened(0.5 * region.half_extents().min_element());
                index.regions.push(with_slack);
                view.each_collider_near(&with_slack, |handle, _| index.place(view, handle, true));
            }
        }
        for body in movers {
            view.bodies[*body]
                .colliders()
                .iter()
                .for_each(|part| index.place(view, *part, !self.absent.contains(body)));
        }
    }
}

/// What takes the place of rapier's index of colliders, which has the bodies where they really are.
#[derive(Default)]
pub struct LocalIndex {
    pub tree: Bvh,
    /// It has all the colliders in these.
    regions: Vec<Aabb>,
}

impl LocalIndex {
    fn place(&mut self, view: &View<'_>, handle: ColliderHandle, is_present: bool) {
        let (collider, (leaf, _)) = (&view.colliders[handle], handle.into_raw_parts());
        if is_present && will_be_enabled(collider, view.parent_of(collider)) {
            self.tree.insert(collider.compute_broad_phase_aabb(view.parameters, view.bodies), leaf);
        } else {
            self.tree.remove(leaf);
        }
    }
}

/// It leaves a body that is so already untouched, or rapier would wake what rests on that.
fn put(physics: &mut Physics<'_>, handle: RigidBodyHandle, state: &BodyState) {
    let now = BodyState::of(&physics.bodies[handle]);
    let motion = |it: &BodyState| (it.pose, it.next_pose, it.velocity.linvel, it.velocity.angvel);
    if motion(&now) == motion(state) {
        return;
    }
    // Rapier lets nobody set the velocity of a position-based body.
    let body_type = physics.bodies[handle].body_type();
    if body_type == RigidBodyType::KinematicPositionBased {
        physics.bodies[handle].set_body_type(RigidBodyType::KinematicVelocityBased, false);
    }
    physics.put_alone(handle, state.pose, state.velocity);
    let body = &mut physics.bodies[handle];
    body.set_body_type(body_type, false);
    body.set_next_kinematic_position(state.next_pose);
    *body.activation_mut() = state.activation;
}
