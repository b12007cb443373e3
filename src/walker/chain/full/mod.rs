//! The tick that can do everything. Its four stages have a file each.

mod moving;
mod reporting;
mod sensing;
mod steering;

use rapier3d::prelude::*;

use crate::walker::config::DashConfig;
use crate::walker::hits::Hits;
use crate::walker::orders::Orders;
use crate::walker::parts::Walker;
use crate::walker::sense::PlatformMotion;
use crate::walker::steer::Handling;
use crate::walker::support::Support;
use crate::walker::tick::Tick;
use crate::walker::travel::{Drive, horizontal_share};
use crate::{Error, Plan, Surface, View};

pub(super) struct FullTick<'a> {
    walker: &'a mut Walker,
    tick: Tick<'a>,
    orders: &'a Orders,
    /// What is underfoot, once it has been sensed.
    surface: Surface,
    /// The body that carries the walker, and how.
    carrier: Option<(RigidBodyHandle, PlatformMotion)>,
    /// The first thing that went wrong. The tick carries on without whatever that was.
    fault: Option<Error>,
}

impl<'a> FullTick<'a> {
    #[inline(never)]
    pub fn plan(walker: &'a mut Walker, view: &'a View<'a>, body: &'a RigidBody, orders: &'a Orders) -> Plan {
        let tick = walker.tick(view, body);
        let mut full = Self { walker, tick, orders, surface: Surface::default(), carrier: None, fault: None };
        let mut plan = Plan::new(full.tick.handle);
        if let Err(error) = full.run(&mut plan) {
            plan = full.walker.fail(view, error);
        }
        plan
    }

    #[inline]
    fn run(&mut self, plan: &mut Plan) -> Result<(), Error> {
        let sensed = self.sense()?;
        let steered = self.steer();
        let platform = self.walker.motor.platform();
        let mut hits = Hits::new();
        let travel = self.travel(&steered, sensed.push, &mut hits);
        self.report(&travel, &mut hits, sensed.push);
        let yaw = self.walker.yaw_with_platform(self.orders, &steered.course, sensed.platform_yaw);
        self.commit(platform + travel.velocity, yaw, &steered.course, &travel, plan)
    }

    /// The value, or else its default and a note of the error.
    #[inline]
    fn or_default<T: Default>(&mut self, result: Result<T, Error>) -> T {
        result.unwrap_or_else(|error| {
            self.fault.get_or_insert(error);
            T::default()
        })
    }

    /// `velocity`, slowed to what rapier allows.
    fn within_speed_cap(&mut self, velocity: Vector) -> Vector {
        let needed = velocity.length();
        let cap = self.tick.view.parameters.max_linear_velocity();
        if needed <= cap {
            return velocity;
        }
        self.fault.get_or_insert(Error::SpeedCap { needed, cap });
        velocity * (cap / needed)
    }

    #[inline]
    fn handling(&self) -> Handling {
        self.walker.handling(self.orders, self.surface.speed_factor(), self.tick.dt)
    }

    /// What is behind the walker's own velocity, root motion aside.
    #[inline]
    fn drive(&self) -> Drive {
        let DashConfig { distance, duration, .. } = self.tick.config.dash;
        let is_dashing = self.walker.dash.is_active();
        Drive {
            speed_limit: if is_dashing { distance / duration } else { self.handling().own_speed_limit() },
            is_momentum: self.walker.motor.is_coasting() || self.surface.traction().is_some(),
            is_exact: false,
        }
    }

    /// The share of its own velocity that the ground leaves for level travel.
    fn horizontal_share(&self, drive: &Drive) -> Real {
        let ground = self.walker.support.walkable();
        ground.map_or(1.0, |ground| horizontal_share(&self.tick, ground, &self.walker.motor, drive))
    }

    /// Leaves the ground, or starts a new arc in the air, going up at `rise`.
    fn take_off(&mut self, rise: Real, drive: &Drive) {
        let share = self.horizontal_share(drive);
        let Walker { motor, support, cache, report, .. } = self.walker;
        report.end_scramble();
        motor.set_own(motor.own() * share);
        motor.set_vertical(rise);
        *support = Support::AIR;
        cache.expire();
    }

    /// Takes off by some means other than a jump.
    fn throw_up(&mut self, rise: Real) {
        self.take_off(rise, &self.drive());
        self.walker.jump.interrupt();
    }

    fn end_dash(&mut self) {
        let top_speed = self.handling().top_speed;
        self.walker.dash.end(&self.tick.config.dash, top_speed, &mut self.walker.motor);
    }
}
