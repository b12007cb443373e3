//! The third stage: choosing a mover, which takes the velocity through the world.

use rapier3d::prelude::*;

use super::FullTick;
use super::steering::Steered;
use crate::walker::hits::Hits;
use crate::walker::parts::Walker;
use crate::walker::steer::Plane;
use crate::walker::support::{Support, Touching};
use crate::walker::travel::{Drive, Fall, OnGround, Travel, move_airborne, move_freely, move_on_ground};

const EXACT: Drive = Drive { speed_limit: Real::MAX, is_momentum: false, is_exact: true };

impl FullTick<'_> {
    #[inline]
    pub(super) fn travel(&mut self, steered: &Steered, push: Vector, hits: &mut Hits) -> Travel {
        let is_lifted = steered.exact.is_some_and(|exact| exact.vertical.is_some());
        let drive = if steered.exact.is_some() { EXACT } else { self.drive() };
        let tick = &self.tick;
        let Walker { motor, support, cache, .. } = self.walker;
        let own = motor.own() + tick.up * motor.vertical();
        let travel = match (*support, self.orders.free_velocity) {
            (_, Some(_)) if steered.exact.is_some() => move_freely(tick, own, motor, cache, hits),
            (_, Some(velocity)) => {
                let velocity = self.within_speed_cap(velocity);
                move_freely(&self.tick, velocity, &mut self.walker.motor, &mut self.walker.cache, hits)
            }
            (Support::Unknown | Support::Awaited, None) => Travel::new(own, *support),
            (Support::Ground(ground), None) => match move_on_ground(tick, &ground, &drive, motor, cache, hits) {
                OnGround::Stays(travel) => travel,
                OnGround::Leaves { rise, is_scrambling } => {
                    self.take_off(rise, &drive);
                    let report = &mut self.walker.report;
                    let is_unsteady = report.is_unsteady() && self.tick.config.ground.snap_distance.is_some();
                    if is_scrambling || is_unsteady || !report.hits().is_empty() {
                        report.begin_scramble();
                    }
                    self.fall(&drive, Vector::ZERO, is_lifted, hits)
                }
            },
            (Support::Wedged(_) | Support::Airborne { .. } | Support::Ability, None) => {
                self.fall(&drive, push, is_lifted, hits)
            }
        };
        if self.slips_in_wedge(travel.support) {
            self.walker.report.begin_scramble();
        }
        self.walker.support = travel.support;

        // Root motion leaves behind only such speed as the stick asks for.
        if steered.exact.is_some() {
            let (heading, speed) =
                Plane::new(self.tick.facing, self.tick.up).to_world(steered.course.velocity).normalize_and_length();
            let kept = self.walker.motor.own().dot(heading).min(speed).max(0.0);
            self.walker.motor.set_own(heading * kept);
        }
        if is_lifted {
            self.walker.motor.set_vertical(0.0);
        }
        travel
    }

    /// Whether it is on its way from being wedged to, most likely, being wedged again.
    #[inline]
    fn slips_in_wedge(&self, next: Support) -> bool {
        let Support::Airborne { touching, stalled_for } = next else { return false };
        let Walker { support, report, .. } = &*self.walker;
        let is_touching = touching != Touching::Nothing || !report.hits().is_empty();
        (matches!(support, Support::Wedged(_)) && is_touching) || (report.is_scrambling() && stalled_for > 0.0)
    }

    fn fall(&mut self, drive: &Drive, push: Vector, is_lifted: bool, hits: &mut Hits) -> Travel {
        let Walker { motor, support, cache, jump, dash, .. } = self.walker;
        if dash.is_active() {
            motor.set_vertical(0.0);
        }
        jump.note_vertical_speed(motor.vertical());
        // A limit is on its fall through the world, unless it is held to a body.
        let frame_rise = if self.orders.is_held { 0.0 } else { motor.platform().dot(self.tick.up) };
        let fall = Fall {
            support: *support,
            push,
            is_suspended: is_lifted || dash.is_active(),
            rising_gravity_factor: jump.gravity_factor(&self.tick.config.jump),
            fastest: self.orders.fall_limit.map(|limit| limit + frame_rise),
        };
        move_airborne(&self.tick, &fall, drive, motor, cache, hits)
    }
}
