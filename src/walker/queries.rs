//! What the game can ask a walker.

use rapier3d::prelude::*;

use super::ability::{Senses, Skills};
use super::config::{Size, WalkerConfig};
use super::parts::Walker;
use super::state::{Build, Ground, HeldBy, WalkerEvent, WalkerHit, WalkerState};
use crate::geometry::triangle::triangle_at;
use crate::{Error, View, check};

/// Its settings and its body.
impl Walker {
    pub(crate) fn build(&self) -> &Build {
        &self.build
    }

    /// The walker's capsule.
    pub fn collider(&self) -> ColliderHandle {
        self.build.collider()
    }

    /// The settings in force, with their axes normalised.
    #[inline]
    pub fn config(&self) -> &WalkerConfig {
        self.build.config()
    }

    /// The factor set by [`set_speed_scale`](Self::set_speed_scale), which is 1 at first.
    pub fn speed_scale(&self) -> Real {
        self.parts.memory.intent.speed_scale()
    }

    /// The factor set by [`set_time_scale`](Self::set_time_scale), which is 1 at first.
    pub fn time_scale(&self) -> Real {
        self.parts.memory.intent.time_scale().unwrap_or(1.0)
    }

    /// Whether it is crouched, by choice or for lack of room.
    pub fn is_crouching(&self) -> bool {
        self.parts.memory.posture.is_crouching()
    }

    /// Its height as it now stands or crouches, in metres. It is less while it is crushed, or has no room to grow.
    #[inline]
    pub fn height(&self) -> Real {
        self.size().height
    }

    #[inline]
    pub(super) fn size(&self) -> Size {
        self.parts.memory.posture.size(self.config())
    }

    /// Where its feet are, which for an attached body need not be the origin. `None` if the body is gone.
    pub fn feet(&self, bodies: &RigidBodySet) -> Option<Vector> {
        bodies.get(self.build.body()).map(|body| self.build.feet_of(body))
    }

    /// The level unit vector that it faces along. `None` if the body is gone.
    pub fn facing(&self, bodies: &RigidBodySet) -> Option<Vector> {
        bodies.get(self.build.body()).map(|body| self.build.facing_of(body))
    }

    /// How it moved through the world in the last step, in m/s. `None` if the body is gone.
    ///
    /// Ask after the step, not between the update and the step.
    /// Prefer it to the body's own `linvel`, which holds what is left of cancelling gravity.
    pub fn velocity(&self, bodies: &RigidBodySet) -> Option<Vector> {
        bodies.get(self.build.body()).map(|body| self.parts.memory.motor.world_velocity(body))
    }
}

/// Reports from the last update.
impl Walker {
    /// Whether it stands on walkable ground, or is wedged firmly between steep faces.
    ///
    /// So that rough ground does not make it flicker, it stays so for 0.15 s after the walker slips onto something
    /// steep, is jostled off an edge, or loses a footing that it has only just gained.
    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.parts.memory.support.is_grounded()
    }

    /// What is underfoot, which may be too steep to stand on.
    pub fn ground(&self) -> Option<Ground> {
        self.parts.memory.support.ground()
    }

    /// The index of the triangle underfoot, if its [`ground`](Self::ground) is a mesh or a heightfield.
    ///
    /// It is for `TriMesh::triangle` or `HeightField::triangle_at_id`, and is looked up when it is asked for.
    pub fn ground_triangle(&self, colliders: &ColliderSet) -> Option<u32> {
        let ground = self.ground()?;
        triangle_at(colliders.get(ground.collider)?, ground.point, self.config().up, self.size().knee())
    }

    /// The velocity of the ground at its feet, a belt's included, in m/s.
    ///
    /// In the air it is the velocity that the walker steers relative to: its last ground's, or the wind's.
    pub fn ground_velocity(&self) -> Vector {
        self.parts.memory.motor.platform() + self.parts.memory.motor.drift()
    }

    /// How fast it really moved over its ground in the last step, in m/s: zero when it runs into a wall or rides a
    /// platform. In the air this is its level speed.
    pub fn ground_speed(&self) -> Real {
        self.parts.memory.report.ground_speed()
    }

    /// What it is doing, for choosing an animation.
    #[inline]
    pub fn state(&self) -> WalkerState {
        self.parts.memory.report.state()
    }

    /// What happened in the last update.
    pub fn events(&self) -> &[WalkerEvent] {
        &self.parts.events
    }

    /// The walls, ceilings and bodies that it is running into, or the hardest six of them. It needs no rapier events.
    ///
    /// Another walker, a wall with contact hooks and anything that strikes it from far off are left to rapier's solver,
    /// and so show one update later.
    #[inline]
    pub fn hits(&self) -> &[WalkerHit] {
        self.parts.hits.as_slice()
    }

    /// Whether something has left it clearly less room than its height or its width. What follows is up to the game.
    ///
    /// Under a flat ceiling its capsule gives way, and grows back once there is room.
    pub fn is_crushed(&self) -> bool {
        self.parts.memory.report.is_crushed()
    }

    /// Whether a press would make it jump now: from the ground, just after a ledge, or with an air jump.
    pub fn can_jump(&self) -> bool {
        self.takes_presses()
            && self.parts.memory.jump.is_possible(&self.config().jump, self.parts.memory.support.is_on_foot())
    }

    /// Whether [`dash`](Self::dash) would make it dash now.
    pub fn can_dash(&self) -> bool {
        self.takes_presses()
            && self.parts.memory.dash.is_possible(&self.config().dash, self.parts.memory.support.is_on_foot())
    }

    /// Whether it has used an air jump since it was last on the ground. Ask on [`WalkerEvent::Jumped`].
    pub fn jumped_in_air(&self) -> bool {
        self.parts.memory.jump.was_from_air() && !self.is_grounded()
    }

    /// Whether the next update would heed a press, as far as is known now.
    fn takes_presses(&self) -> bool {
        self.parts.memory.stun.is_idle() && *self.parts.memory.support.held_by() != HeldBy::Ability
    }
}

/// For what only watches it.
impl Walker {
    /// What it would sense. A suspended walker senses too.
    #[inline]
    pub(crate) fn senses<'a>(&'a self, view: &'a View<'a>) -> Result<Senses<'a>, Error> {
        let Some(body) = view.bodies.get(self.build.body()) else { return Err(Error::BodyMissing(self.build.body())) };
        self.build.collider_of(view, body)?;
        check::vector("the walker's place", self.build.feet_of(body))?;
        Ok(Senses::new(self, view, body, Skills::default()))
    }

    /// The body that it stands on or holds to.
    pub(crate) fn frame_body(&self) -> Option<RigidBodyHandle> {
        self.parts.frame_body
    }

    /// The velocity of the belt that it is on, if any.
    pub(crate) fn belt(&self) -> Vector {
        self.parts.memory.motor.belt()
    }

    /// How it moved past its ground or its hold in the last step. Unlike a belt, a wind does not move those.
    #[inline]
    pub(crate) fn velocity_past_ground(&self, bodies: &RigidBodySet) -> Vector {
        let carried = self.parts.memory.motor.platform() + self.belt();
        self.velocity(bodies).map(|velocity| velocity - carried).filter(|it| check::is_sane(*it)).unwrap_or_default()
    }
}
