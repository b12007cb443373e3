//! Pushing things that are too low for the capsule, which would press down on them and climb.

use rapier3d::prelude::*;

use super::contacts::{Contact, Contacts, Kind};
use crate::walker::config::tolerances::{GENTLE_SPEED, WALL_LEAN};
use crate::walker::sense::first_wall_along;
use crate::world::plan::Impulse;
use crate::world::walker_marks::is_walker;

/// A short walker is pushed this far to the side for each step ahead. Pushed straight on, it would stay in the way.
const ASIDE: Real = 0.7;

impl Contacts<'_> {
    /// The push that the walker gives to the low dynamic body that is most in its way.
    pub fn shove(&self) -> Option<Impulse> {
        let stance = self.stance;
        let pushes = self.list.iter().filter_map(|contact| Some((self.change_needed(contact)?, contact)));
        let (change, contact) = pushes.max_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))?;
        let handle = stance.body_of(contact.collider)?;
        let body = &stance.view.bodies[handle];
        let own_change =
            stance.config.strength(stance.body.mass()).map_or(change.length(), |strength| strength * stance.dt);
        // Nothing stops it at a short walker, so that must give way whatever it weighs.
        let is_irresistible = stance.dominates(body) || self.is_short_walker(contact);
        let strength = if is_irresistible { Real::MAX } else { own_change * stance.body.mass() };
        Some(Impulse::new(handle, (change * body.mass()).clamp_length_max(strength), Vector::ZERO))
    }

    fn is_short_walker(&self, contact: &Contact) -> bool {
        let view = self.stance.view;
        contact.kind == Kind::Kicked && is_walker(&view.colliders[contact.collider], view.bodies)
    }

    /// The change of velocity that would take `contact` out of the way, if it is for the walker to give.
    fn change_needed(&self, contact: &Contact) -> Option<Vector> {
        let stance = self.stance;
        let is_dominated = || stance.mover(stance.body_of(contact.collider)).is_some_and(|body| stance.dominates(body));
        let is_low = || match contact.kind {
            Kind::Kicked => true,
            // Against a body that it dominates, rapier takes the walker to be standing still.
            Kind::Face | Kind::Edge => self.lean_of(contact) > WALL_LEAN || is_dominated(),
            _ => false,
        };
        if !(contact.is_dynamic && is_low()) {
            return None;
        }
        let wanted = stance.flatten(self.wanted);
        let (normal, level_gap) = self.level_approach(contact);
        let gap = if contact.kind == Kind::Face { contact.gap } else { level_gap };
        let closing = (contact.velocity - wanted).dot(normal);
        if !self.is_short_walker(contact) {
            // It gives way to what is heavy, so the solver never slows that down.
            let resisted = if contact.is_heavy { closing } else { closing.min(-wanted.dot(normal)) };
            let excess = resisted - gap.max(0.0) * stance.inv_dt;
            return (excess > 0.0).then_some(-normal * excess);
        }
        let excess = closing - (gap * stance.inv_dt).max(-GENTLE_SPEED * stance.unit);
        let across = stance.up.cross(normal);
        let aside = across * (contact.velocity - wanted).dot(across).signum();
        (excess > 0.0).then(|| self.within_walls(contact, (aside * ASIDE - normal) * excess))
    }

    /// `change`, less what would send a short walker into a wall. It has planned its step, and will not look again.
    fn within_walls(&self, contact: &Contact, change: Vector) -> Vector {
        let stance = self.stance;
        let other = &stance.view.colliders[contact.collider];
        let Some(capsule) = other.shape().as_capsule() else { return change };
        let centre = stance.pose_of(other) * capsule.center();
        let (way, speed) = stance.flatten(contact.velocity + change).normalize_and_length();
        let Some(wall) = first_wall_along(stance, centre, way, speed * stance.dt + capsule.radius) else {
            return change;
        };
        let gap = (-wall.distance * way.dot(wall.normal) - capsule.radius).max(0.0);
        let excess = -speed * way.dot(wall.normal) - gap * stance.inv_dt;
        change + stance.flatten(wall.normal) * excess.min(-change.dot(wall.normal)).max(0.0)
    }
}
