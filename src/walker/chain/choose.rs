//! Letting abilities say what the tick should do.

use rapier3d::prelude::RigidBody;

use crate::walker::ability::{Ability, Buttons, Movement, Senses};
use crate::walker::intent::Steering;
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
        let is_stunned = !self.stun.is_idle();
        if is_stunned {
            abilities.cancel(CancelReason::KnockBack);
        } else if self.intent.will_launch() {
            abilities.cancel(CancelReason::Launch);
        }
        // An ability that took hold again at once would swallow the throw.
        if self.stun.is_struck() || self.intent.will_launch() {
            return (Orders::NONE, None);
        }

        let mut events = Vec::new();
        self.report.swap_events(&mut events);
        let senses = Senses::new(self, view, body);
        let outcome = if is_stunned {
            let mut movement = Movement::new(&senses, &Steering::Released, Buttons::default(), &mut events);
            abilities.act_stunned(&senses, &mut movement);
            movement.finish()
        } else {
            let mut movement = Movement::new(&senses, self.intent.steering(), self.buttons(), &mut events);
            abilities.act(&senses, &mut movement);
            movement.finish()
        };
        self.report.swap_events(&mut events);
        outcome
    }

    #[inline(always)]
    fn buttons(&self) -> Buttons {
        Buttons {
            is_jump_held: self.jump.is_held(),
            is_jump_wanted: self.jump.is_wanted(),
            is_crouch_held: self.crouch.is_held(),
        }
    }
}
