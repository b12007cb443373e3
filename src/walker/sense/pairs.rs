//! The contacts that rapier's last step found for a walker and its loads.

use rapier3d::prelude::*;

use super::loads::solid_parts;
use super::stance::Stance;

/// One of rapier's pairs, from the walker's side.
pub struct Pair<'a> {
    pub contacts: &'a ContactPair,
    pub is_walker_first: bool,
    pub other_handle: ColliderHandle,
    pub other: &'a Collider,
}

impl Pair<'_> {
    /// What the walker was given.
    #[inline]
    pub fn impulse(&self) -> Vector {
        self.contacts.total_impulse() * if self.is_walker_first { -1.0 } else { 1.0 }
    }
}

/// Calls `visit` with each pair that the solver acted on.
#[inline]
pub fn each_pair<'a>(stance: &Stance<'a>, mut visit: impl FnMut(Pair<'a>)) {
    solid_parts(stance).for_each(|own| {
        for contacts in stance.view.contacts_of(own).filter(|pair| pair.has_any_active_contact()) {
            let is_walker_first = contacts.collider1 == own;
            let other_handle = if is_walker_first { contacts.collider2 } else { contacts.collider1 };
            if let Some(other) = stance.view.colliders.get(other_handle) {
                visit(Pair { contacts, is_walker_first, other_handle, other });
            }
        }
    });
}

#[inline]
pub fn any_pair(stance: &Stance, holds: impl Fn(&Pair) -> bool) -> bool {
    let mut found = false;
    each_pair(stance, |pair| found = found || holds(&pair));
    found
}
