//! The collider that a walker stands on.

use rapier3d::prelude::*;

use crate::View;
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
    #[inline]
    pub fn new(view: &View<'a>, handle: ColliderHandle) -> Option<Self> {
        let collider = view.colliders.get(handle)?;
        let parent = view.parent_of(collider);
        let is_edited = is_edited(collider, parent);
        let is_there = if is_edited { will_be_enabled(collider, parent) } else { collider.is_enabled() };
        is_there.then_some(Self { handle, collider, mover: parent.filter(|body| !body.is_fixed()), is_edited })
    }

    /// It is the same wherever its body takes it.
    #[inline]
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self.handle, self.collider, self.mover.is_some())
    }
}
