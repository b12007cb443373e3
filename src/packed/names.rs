//! What takes the place of a handle in a snapshot.

use rapier3d::prelude::*;

/// What a collider is known by in any copy of its world.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Name {
    pub size: u16,
    pub place: [i16; 3],
}

pub(crate) trait Names {
    fn sets(&self) -> (&RigidBodySet, &ColliderSet);

    fn name_of(&self, collider: &Collider) -> Name;

    fn find(&self, name: Name) -> Option<ColliderHandle>;
}
