//! What a tick's plan does besides moving the walker.

use super::Tick;
use crate::Plan;
use crate::walker::collide::Travel;
use crate::walker::parts::Parts;
use crate::walker::reshaping::plan_fresh_contacts;
use crate::walker::state::PlatformMotion;
use crate::walker::weight::share_borne;
use crate::world::plan::Impulse;
use crate::world::walker_marks::Marks;

impl Tick<'_> {
    /// Adds to `plan` its weight, its pushes on other bodies, any change to its collider, and any error.
    #[inline]
    pub(super) fn add_side_effects(&mut self, plan: &mut Plan, is_steered: bool, travel: &Travel) {
        let Self { stance, build, parts: Parts { memory, weight, reshaping, .. }, .. } = self;
        let slipping = if is_steered { 0.0 } else { travel.velocity.dot(stance.up) };
        let share = || share_borne(-memory.motor.platform().dot(stance.up), slipping, stance.unit);
        weight.rest_on(stance, travel.bearer, share, plan);
        if let Some(shove) = travel.shove {
            plan.add_impulse(shove);
        }
        if let Some((body, PlatformMotion { reaction: Some(reaction), .. })) = self.carrier {
            plan.add_impulse(Impulse::new(body, reaction, stance.feet - stance.view.bodies[body].center_of_mass()));
        }
        if reshaping.is_due() {
            reshaping.add_to(plan, stance.view, build, memory.posture.size(stance.config), self.was_flat);
        } else {
            reshaping.skip_tick();
            if self.was_moved_by_hand {
                plan_fresh_contacts(plan, stance.view, build);
            }
        }
        let marks = Marks { is_firm: stance.config.push.is_firm, is_dropping: stance.is_dropping };
        plan.mark(stance.collider, stance.own, marks);
        if let Some(error) = self.fault.take() {
            plan.set_error(*error);
        } else if let Some(error) = memory.intent.take_refusal() {
            plan.set_error(error);
        }
    }
}
