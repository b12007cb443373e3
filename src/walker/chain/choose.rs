//! Letting abilities say what the tick should do.

use rapier3d::prelude::RigidBody;

use crate::walker::ability::{Ability, Buttons, Movement, Senses};
use crate::walker::orders::Orders;
use crate::walker::parts::Walker;
use crate::walker::state::CancelReason;
use crate::{Error, View};

impl Walker {
    /// Returns their orders, and the first fault that they had.
    #[inline(always)]
    pub(super) fn choose(
        &mut self,
        view: &View<'_>,
        body: &RigidBody,
        abilities: &mut impl Ability,
    ) -> (Orders, Option<Error>) {
        if self.intent.take_teleport() {
            abilities.cancel(CancelReason::Teleport);
        }
        if !self.stun.is_idle() {
            abilities.cancel(CancelReason::KnockBack);
            return (Orders::NONE, None);
        }
        // An ability that took hold again at once would swallow the launch.
        if self.intent.will_launch() {
            abilities.cancel(CancelReason::Launch);
            return (Orders::NONE, None);
        }

        let buttons = Buttons {
            is_jump_held: self.jump.is_held(),
            is_jump_wanted: self.jump.is_wanted(),
            is_crouch_held: self.crouch.is_held(),
        };
        let mut events = Vec::new();
        self.report.swap_events(&mut events);
        let senses = Senses::new(self, view, body);
        let mut movement = Movement::new(&senses, self.intent.steering(), buttons, &mut events);
        abilities.act(&senses, &mut movement);
        let outcome = movement.finish();
        self.report.swap_events(&mut events);
        outcome
    }
}
