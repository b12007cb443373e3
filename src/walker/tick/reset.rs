//! Changes outside the tick proper that reach more than one part.

use rapier3d::prelude::*;

use crate::walker::config::WalkerConfig;
use crate::walker::parts::{Parts, Walker};
use crate::walker::sense::SenseCache;
use crate::walker::state::{DropThrough, HeldBy, Memory, Motor, Pace, RootMotion, Stun, Support};
use crate::world::grip::Grip;
use crate::world::walker_marks::Marks;
use crate::{Plan, View, WalkerEvent};

/// An up direction that changes by less than this cosine in one go is following a curve. More is a flip of gravity.
const GENTLE_TIP: Real = 0.9;

impl Parts {
    /// Starts afresh, and gives the plan for `body` that takes the walker's weight off its ground.
    #[cold]
    pub(super) fn forget(&mut self, cache: &mut SenseCache, bodies: &RigidBodySet, body: RigidBodyHandle) -> Plan {
        let Memory { intent: _, motor, support, jump, dash, posture: _, stun, root_motion, report, pace, drop_through } =
            &mut self.memory;
        *motor = Motor::default();
        *support = Support::default();
        *root_motion = RootMotion::default();
        *pace = Pace::default();
        *drop_through = DropThrough::default();
        jump.forget();
        dash.forget();
        stun.recover();
        report.forget();
        self.hits.clear();
        self.frame_body = None;
        cache.forget();
        let mut plan = Plan::new(body);
        self.weight.lift(bodies, &mut plan);
        plan
    }
}

impl Walker {
    pub(super) fn forget(&mut self, bodies: &RigidBodySet) -> Plan {
        self.parts.forget(&mut self.cache, bodies, self.build.body())
    }

    pub(super) fn empty_hands(&mut self, view: &View<'_>, plan: &mut Plan) {
        if view.grip_of(self.build.body()).is_some() {
            plan.set_grip(Grip::Release);
            self.parts.events.push(WalkerEvent::LetGo);
        }
    }

    /// Starts afresh at full height, with empty hands.
    pub(in crate::walker) fn let_go(&mut self, view: &View<'_>) -> Plan {
        self.take_up_from(None);
        let mut plan = self.forget(view.bodies);
        if self.build.check_handles(view).is_err() {
            return plan;
        }
        plan.set_wake(true);
        self.empty_hands(view, &mut plan);
        let config = self.build.config();
        let posture = &mut self.parts.memory.posture;
        let was_flat = posture.size(config).is_flat();
        if !posture.is_settled(Some(false)) && posture.settle(Some(false), config, |_| true) {
            self.parts.reshaping.add_to(&mut plan, view, &self.build, posture.size(config), was_flat);
        }
        let capsule = self.build.collider();
        plan.mark(capsule, &view.colliders[capsule], Marks { is_firm: config.push.is_firm, is_dropping: false });
        plan
    }

    /// Starts afresh in another place, on something that moves at `velocity`.
    pub(in crate::walker) fn arrive(&mut self, bodies: &RigidBodySet, velocity: Vector) -> Plan {
        let plan = self.forget(bodies);
        let memory = &mut self.parts.memory;
        memory.motor = Motor::starting(velocity, velocity);
        memory.stun = Stun::default();
        memory.intent.note_teleport();
        plan
    }

    pub(super) fn shift_points(&mut self, offset: Vector) {
        let Memory {
            intent,
            motor: _,
            support,
            jump: _,
            dash: _,
            posture: _,
            stun: _,
            root_motion: _,
            report: _,
            pace: _,
            drop_through: _,
        } = &mut self.parts.memory;
        intent.shift_origin(offset);
        support.shift_origin(offset);
        self.parts.hits.shift_origin(offset);
        self.cache.forget();
    }

    /// Takes the way up that an ability has `ordered` for this tick, or else goes back to the game's.
    #[inline]
    pub(super) fn take_up_from(&mut self, ordered: Option<Vector>) {
        if let Some(up) = self.parts.memory.intent.choose_up(ordered, self.build.config().up) {
            self.tip_to(up);
        }
    }

    /// `config` must have been checked.
    pub(in crate::walker) fn reconfigure(&mut self, config: WalkerConfig) {
        if config.up != self.build.config().up {
            self.parts.memory.intent.note_game_up(config.up);
        }
        self.tip_to(config.up);
        let posture = &mut self.parts.memory.posture;
        if posture.size(self.build.config()) != posture.size(&config) {
            posture.keep(self.build.config());
        }
        self.parts.reshaping.note_new_settings(self.build.config(), &config);
        self.build.set_config(config);
        self.cache.open.expire();
        self.cache.sleep.forget();
    }

    /// Makes the unit vector `up` the way up.
    pub(in crate::walker) fn tip_to(&mut self, up: Vector) {
        let from = self.build.config().up;
        if up == from {
            return;
        }
        let memory = &mut self.parts.memory;
        let ground = memory.support.walkable();
        let stays_on_ground = ground.is_some_and(|ground| ground.normal.dot(up) > 0.0) && from.dot(up) > GENTLE_TIP;
        if ground.is_some() && !stays_on_ground {
            memory.support.set(HeldBy::AIR);
        }
        memory.motor.tip(from, up, stays_on_ground);
        self.build.set_up(up);
        self.cache.open.forget_plane();
        self.cache.sleep.forget();
    }
}
