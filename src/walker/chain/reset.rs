//! Changes between ticks that reach more than one part.

use rapier3d::prelude::*;

use crate::walker::config::WalkerConfig;
use crate::walker::motor::Motor;
use crate::walker::moves::RootMotion;
use crate::walker::parts::Walker;
use crate::walker::sense::OpenGroundCache;
use crate::walker::support::Support;
use crate::{Plan, View};

/// An up direction that changes by less than this cosine in one go is following a curve. More is a flip of gravity.
const GENTLE_TIP: Real = 0.9;

impl Walker {
    /// Starts afresh, and gives the plan that takes the walker's weight off its ground.
    pub(super) fn forget(&mut self, bodies: &RigidBodySet) -> Plan {
        self.motor = Motor::default();
        self.support = Support::Unknown;
        self.cache = OpenGroundCache::default();
        self.root_motion = RootMotion::default();
        self.jump.forget();
        self.dash.forget();
        self.stun.recover();
        self.report.forget();
        let mut plan = Plan::new(self.build.body());
        self.weight.lift(bodies, &mut plan);
        plan
    }

    /// Starts afresh at full height.
    pub(super) fn let_go(&mut self, view: &View<'_>) -> Plan {
        let mut plan = self.forget(view.bodies);
        if self.build.check_handles(view).is_err() {
            return plan;
        }
        plan.set_wake(true);
        if self.crouch.change_to(false, || true) {
            self.build.reshape(view, self.height(), &mut plan);
        }
        plan
    }

    /// Starts afresh in another place, on something that moves at `velocity`.
    pub(in crate::walker) fn arrive(&mut self, bodies: &RigidBodySet, velocity: Vector) -> Plan {
        let plan = self.forget(bodies);
        self.motor = Motor::starting(velocity, velocity);
        self.stun.dodge();
        self.intent.note_teleport();
        plan
    }

    /// `config` must have been checked.
    pub(in crate::walker) fn reconfigure(&mut self, config: WalkerConfig) {
        self.tip_to(config.up);
        self.build.set_config(config);
        self.cache.expire();
    }

    /// Makes the unit vector `up` the way up.
    pub(in crate::walker) fn tip_to(&mut self, up: Vector) {
        let from = self.build.config().up;
        if up == from {
            return;
        }
        let ground = self.support.walkable();
        let stays_on_ground = ground.is_some_and(|ground| ground.normal.dot(up) > 0.0) && from.dot(up) > GENTLE_TIP;
        if ground.is_some() && !stays_on_ground {
            self.support = Support::AIR;
        }
        self.motor.tip(from, up, stays_on_ground);
        self.build.set_up(up);
        self.cache.invalidate_sleep();
    }
}
