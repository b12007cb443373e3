//! What a navigator asks about the body that something is part of.

use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};

use crate::Senses;

pub(super) fn body_underfoot(senses: &Senses<'_>) -> Option<RigidBodyHandle> {
    senses.view().colliders().get(senses.walker().ground()?.collider)?.parent()
}

/// Whether what is on `body`, or on none, is part of the level.
pub(super) fn is_fixed(senses: &Senses<'_>, body: Option<RigidBodyHandle>) -> bool {
    body.and_then(|body| senses.view().bodies().get(body)).is_none_or(|body| body.is_fixed())
}

/// Whether `collider` is part of a dynamic body.
pub(super) fn is_loose(senses: &Senses<'_>, collider: ColliderHandle) -> bool {
    let body = senses.view().colliders().get(collider).and_then(|it| senses.view().bodies().get(it.parent()?));
    body.is_some_and(|body| body.is_dynamic())
}
