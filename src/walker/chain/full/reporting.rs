//! The last stage: telling the game what happened, and rapier what to do.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::*;

use super::FullTick;
use crate::walker::hits::Hits;
use crate::walker::report::Activity;
use crate::walker::sense::contacts;
use crate::walker::state::WalkerState;
use crate::walker::steer::Course;
use crate::walker::support::{Support, Touching};
use crate::walker::travel::Travel;
use crate::walker::weight::share_borne;
use crate::world::integrator::Integrator;
use crate::world::plan::{Impulse, Velocities};
use crate::{Error, Plan, check};

impl FullTick<'_> {
    #[inline]
    pub(super) fn report(&mut self, travel: &Travel, hits: &mut Hits, push: Vector) {
        let tick = &self.tick;
        let activity = self.activity();
        let report = &mut self.walker.report;
        if let Some(impact_speed) = travel.impact_speed {
            report.note_landing(impact_speed, tick.unit);
        }
        if contacts::is_felt(push.length_squared(), tick.unit) {
            contacts::add_hits(tick.view, tick.body, tick.collider, report, hits);
        }
        if travel.support.is_firm() {
            report.end_scramble();
        }
        report.set_contacts(tick.view, hits, travel.is_crushed);
        report.end_tick(activity, &tick.config, tick.dt);
    }

    #[inline]
    fn activity(&self) -> Activity {
        let walker = &*self.walker;
        if let Some(state) = self.orders.state.filter(|_| !(walker.stun.is_active() || walker.dash.is_active())) {
            return Activity::Is(state);
        }
        let is_jump = walker.jump.is_rising();
        match walker.support {
            _ if walker.stun.is_active() => Activity::Is(WalkerState::Stunned),
            _ if walker.dash.is_active() => Activity::Is(WalkerState::Dashing),
            Support::Unknown | Support::Awaited => Activity::Is(walker.report.state()),
            Support::Ability => Activity::Is(WalkerState::Custom),
            Support::Ground(_) | Support::Wedged(_) => Activity::OnFoot,
            Support::Airborne { .. } if walker.report.is_scrambling() => Activity::Is(walker.report.state()),
            Support::Airborne { touching: Touching::Face(_), .. } if !is_jump => Activity::Is(WalkerState::Sliding),
            Support::Airborne { .. } => Activity::Airborne { vertical_speed: walker.motor.vertical(), is_jump },
        }
    }

    /// Makes `plan` move the feet at a mean of `velocity` through the world, and turn the body by `yaw`.
    #[inline]
    pub(super) fn commit(
        &mut self,
        velocity: Vector,
        yaw: Real,
        course: &Course,
        travel: &Travel,
        plan: &mut Plan,
    ) -> Result<(), Error> {
        let tick = &self.tick;
        let walker = &mut *self.walker;
        let turn = tick.turn_with(yaw);
        let integrator = Integrator::against_gravity(tick.view, tick.body);
        let linvel = walker.motor.commit(&integrator, velocity, integrator.swing(walker.build.local_feet(), turn));
        if !(check::is_sane(linvel) && check::is_sane(turn)) {
            return Err(Error::NonFinitePlan(tick.handle));
        }
        let wake = walker.stays_awake(tick, velocity, turn, course.heading != Vec2::ZERO);
        if tick.body.is_sleeping() && !wake {
            walker.motor.expect_sleep();
        }
        plan.velocities = Velocities::new(tick.handle, linvel, Some(integrator.angvel_for(turn)), wake);

        let underfoot = walker.support.walkable().map(|ground| ground.collider);
        let slipping = if course.heading == Vec2::ZERO { travel.velocity.dot(tick.up) } else { 0.0 };
        let share = share_borne(-walker.motor.platform().dot(tick.up), slipping, tick.unit);
        walker.weight.rest_on(tick, underfoot.zip(travel.contact), share, plan);
        travel.shove.into_iter().for_each(|shove| plan.add_impulse(shove));
        if let Some((body, motion)) = self.carrier
            && let Some(reaction) = motion.reaction
        {
            plan.add_impulse(Impulse::new(body, reaction, tick.feet - tick.view.bodies[body].center_of_mass()));
            walker.motor.ride(walker.motor.platform() - motion.catch_up, 0.0, tick.up);
        }
        if walker.build.needs_reshaping() {
            walker.build.reshape(tick.view, tick.height, plan);
        }
        if let Some(error) = self.fault.take().or_else(|| walker.intent.take_refusal()) {
            plan.set_error(error);
        }
        Ok(())
    }
}
