//! Bringing a walker's colliders into line with its size and its settings.

use rapier3d::prelude::*;

use super::config::tolerances::ROUNDING;
use super::config::{Size, WalkerConfig};
use super::state::Build;
use crate::math::{PI, rotation_by};
use crate::packed::packed;
use crate::world::changes::{coming_pose, is_edited};
use crate::world::plan::{Reshape, SensorChange};
use crate::world::walker_marks::is_shins;
use crate::{Plan, View};

/// What the colliders have yet to be given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reshaping {
    needs_capsule: bool,
    needs_shins: bool,
    /// Whether shins have just been turned on, so that the body is given a sensor if it has none.
    may_add_shins: bool,
    /// Whether the capsule is turned end over end for one step. Rapier keeps a contact until its collider moves, whatever
    /// its shape, and that is a move which changes nothing else. A new offset on the body would refit rapier's whole tree.
    is_turned_over: bool,
}

packed!(struct Reshaping { needs_capsule, needs_shins, may_add_shins, is_turned_over });

impl Reshaping {
    #[inline]
    pub fn is_due(&self) -> bool {
        self.needs_capsule
    }

    /// For a tick that changes no shape. The last step has put the capsule the right way up.
    #[inline]
    pub fn skip_tick(&mut self) {
        self.is_turned_over = false;
    }

    pub fn note_new_size(&mut self) {
        self.needs_capsule = true;
    }

    pub fn note_new_settings(&mut self, old: &WalkerConfig, new: &WalkerConfig) {
        let shape = |config: &WalkerConfig| (config.body, config.ground.step_height);
        self.needs_capsule |= shape(new) != shape(old);
        self.needs_shins |= shape(new) != shape(old) && (new.body.shins || old.body.shins);
        self.may_add_shins |= new.body.shins && !old.body.shins;
    }

    /// Adds to `plan` the change that gives the capsule this `size`.
    #[cold]
    pub fn add_to(&mut self, plan: &mut Plan, view: &View<'_>, build: &Build, size: Size, was_flat: bool) {
        let Self { needs_shins, may_add_shins, is_turned_over, .. } = std::mem::take(self);
        let Some((body, collider)) = view.bodies.get(build.body()).zip(view.colliders.get(build.collider())) else {
            return;
        };
        let shape = build.shape_for(collider, size);
        let is_new_width = collider.shape().as_capsule().is_none_or(|capsule| capsule.radius != size.radius);
        let needs_shins = needs_shins || (is_new_width && build.config().body.shins);
        let sensor = needs_shins.then(|| change_of_shins(view, build, body, collider, size, may_add_shins)).flatten();
        // Rapier undoes the turn on a body that has been moved or given a collider, so it must wait for the next tick.
        self.needs_capsule = is_edited(collider, Some(body)) || matches!(sensor, Some(SensorChange::Insert(_)));
        self.is_turned_over = !(is_turned_over || self.needs_capsule);
        let turn = if self.is_turned_over { turn_over(&*shape) } else { Pose::IDENTITY };
        plan.set_reshape(Reshape {
            collider: build.collider(),
            shape: Some(shape),
            is_sensor: (size.is_flat() || was_flat).then_some(size.is_flat()),
            restitution: None,
            mass: Some(build.config().body.mass),
            pose: Some(coming_pose(collider, Some(body)) * turn),
            sensor,
        });
        plan.set_wake(true);
    }
}

/// Adds to `plan` what makes rapier find the capsule's contacts afresh, for a walker that has been moved by hand.
/// After a shift of the origin, a contact with a wall would still be in the old place, and would kick it.
#[cold]
pub fn plan_fresh_contacts(plan: &mut Plan, view: &View<'_>, build: &Build) {
    if view.contacts_of(build.collider()).any(ContactPair::has_any_active_contact) {
        plan.set_reshape(Reshape::of(build.collider()));
    }
}

/// The half turn, in its own frame, that swaps the ends of a capsule.
fn turn_over(shape: &dyn Shape) -> Pose {
    shape.as_capsule().map_or(Pose::IDENTITY, |capsule| {
        let turn =
            rotation_by(capsule.segment.scaled_direction().normalize_or(Vector::Y).any_orthonormal_vector() * PI);
        Pose::from_parts(capsule.center() - turn * capsule.center(), turn)
    })
}

/// Whether `collider` is a capsule of this `size`.
pub fn has_size(collider: &Collider, size: Size) -> bool {
    collider.shape().as_capsule().is_some_and(|capsule| {
        let error = (capsule.height() - (size.neck() - size.knee())).abs() + (capsule.radius - size.radius).abs();
        error < ROUNDING * size.unit
    })
}

fn change_of_shins(
    view: &View<'_>,
    build: &Build,
    body: &RigidBody,
    capsule: &Collider,
    size: Size,
    may_add: bool,
) -> Option<SensorChange> {
    let mut others = body.colliders().iter().copied().filter(|handle| *handle != build.collider());
    let existing = others.find(|handle| view.colliders.get(*handle).is_some_and(is_shins));
    let shins = build.config().shins(size);
    match (existing, build.config().body.shins) {
        (Some(handle), true) => Some(SensorChange::Enable(handle, shins.shape)),
        (Some(handle), false) => Some(SensorChange::Disable(handle)),
        (None, true) if may_add => {
            let placed = shins.translation(build.local_feet()).collision_groups(capsule.collision_groups());
            Some(SensorChange::Insert(Box::new(placed.user_data(capsule.user_data).build())))
        }
        (None, _) => None,
    }
}
