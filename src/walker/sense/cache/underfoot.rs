//! The collider that a walker stands on.

use rapier3d::prelude::*;

use crate::View;

#[derive(Clone, Copy)]
pub struct Underfoot<'a> {
    pub handle: ColliderHandle,
    pub collider: &'a Collider,
    /// Its body, unless that is fixed.
    pub mover: Option<&'a RigidBody>,
}

impl<'a> Underfoot<'a> {
    #[inline(always)]
    pub fn new(view: &View<'a>, handle: ColliderHandle) -> Option<Self> {
        let collider = view.colliders.get(handle)?;
        Some(Self { handle, collider, mover: view.parent_of(collider).filter(|body| !body.is_fixed()) })
    }
}
