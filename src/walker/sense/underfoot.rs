//! What a walker stands on.

use rapier3d::prelude::*;

use super::stance::Stance;
use crate::View;
use crate::walker::state::Ground;
use crate::world::changes::{Fingerprint, is_edited, will_be_enabled};

#[derive(Clone, Copy)]
pub struct Underfoot<'a> {
    pub handle: ColliderHandle,
    pub collider: &'a Collider,
    /// Its body, unless that is fixed.
    pub mover: Option<&'a RigidBody>,
    pub is_edited: bool,
}

impl<'a> Underfoot<'a> {
    /// `None` if it is gone, or takes no part in the coming step.
    #[inline(always)]
    pub fn new(view: &View<'a>, handle: ColliderHandle) -> Option<Self> {
        let collider = view.colliders.get(handle)?;
        let parent = view.parent_of(collider);
        let is_edited = is_edited(collider, parent);
        let is_there = if is_edited { will_be_enabled(collider, parent) } else { collider.is_enabled() };
        is_there.then_some(Self { handle, collider, mover: parent.filter(|body| !body.is_fixed()), is_edited })
    }

    /// It is the same wherever its body takes it.
    #[inline(always)]
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self.handle, self.collider, self.mover.is_some())
    }
}

/// Walkable ground, as one tick finds it.
#[derive(Clone, Copy)]
pub struct Foothold<'a> {
    pub underfoot: Underfoot<'a>,
    pub normal: Vector,
    /// The level vector that points up it, as long as its rise over run.
    pub gradient: Vector,
    /// Its height above the feet, which is not zero while they catch up with a step.
    pub height: Real,
}

impl<'a> Foothold<'a> {
    /// `None` if the ground is gone.
    #[inline(always)]
    pub fn new(stance: &Stance<'a>, ground: &Ground) -> Option<Self> {
        let gradient = stance.gradient(ground.normal);
        Some(Self {
            underfoot: Underfoot::new(stance.view, ground.collider)?,
            normal: ground.normal,
            gradient,
            height: (ground.point - stance.feet).dot(stance.up - gradient),
        })
    }
}
