//! Changes between ticks that reach more than one part.

use rapier3d::prelude::*;

use crate::walker::config::WalkerConfig;
use crate::walker::config::tolerances::LEAST_LEAN;
use crate::walker::parts::{Parts, Walker};
use crate::walker::reshaping::has_size;
use crate::walker::sense::{GroundQuery, SenseCache, Stance, footing_on_arrival, nearest_to_legs};
use crate::walker::state::{Ground, HeldBy, Memory, Motor, RootMotion, Stun, Support};
use crate::world::integrator::Integrator;
use crate::{Plan, View};

/// An up direction that changes by less than this cosine in one go is following a curve. More is a flip of gravity.
const GENTLE_TIP: Real = 0.9;

impl Parts {
    /// Starts afresh, and gives the plan for `body` that takes the walker's weight off its ground.
    #[cold]
    pub(super) fn forget(&mut self, cache: &mut SenseCache, bodies: &RigidBodySet, body: RigidBodyHandle) -> Plan {
        let Memory { intent: _, motor, support, jump, dash, posture: _, stun, root_motion, report } = &mut self.memory;
        *motor = Motor::default();
        *support = Support::default();
        *root_motion = RootMotion::default();
        jump.forget();
        dash.forget();
        stun.recover();
        report.forget();
        self.hits.clear();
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

    /// Starts afresh at full height.
    pub(super) fn let_go(&mut self, view: &View<'_>) -> Plan {
        let mut plan = self.forget(view.bodies);
        if self.build.check_handles(view).is_err() {
            return plan;
        }
        plan.set_wake(true);
        let config = self.build.config();
        let posture = &mut self.parts.memory.posture;
        if !posture.is_settled(Some(false)) && posture.settle(Some(false), config, |_| true) {
            self.parts.reshaping.add_to(&mut plan, view, &self.build, posture.size(config));
        }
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
        self.parts.memory.intent.shift_origin(offset);
        self.parts.memory.support.shift_origin(offset);
        self.parts.hits.shift_origin(offset);
        self.cache.forget();
    }

    /// `config` must have been checked.
    pub(in crate::walker) fn reconfigure(&mut self, config: WalkerConfig) {
        self.tip_to(config.up);
        let posture = &mut self.parts.memory.posture;
        let size = posture.size(self.build.config());
        if size != posture.size(&config) {
            posture.keep(size);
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
        self.cache.sleep.forget();
    }

    /// Its memory in a form that holds no handles, for another world.
    pub(crate) fn portable_memory(&self, body: &RigidBody) -> Memory {
        let memory = self.parts.memory;
        Memory {
            intent: memory.intent.portable(),
            motor: memory.motor.portable(body, self.size().unit),
            support: memory.support.portable(self.build.feet_of(body)),
            ..memory
        }
    }

    /// Takes a [portable](Self::portable_memory) memory, and a way `up` if that is another. Its body must be in
    /// place already. The plan gives it its shape, and its ground its weight.
    pub(crate) fn recall(&mut self, view: &View<'_>, portable: &Memory, up: Option<Vector>) -> Plan {
        let Self { build, parts, cache } = self;
        let (body, own) = (&view.bodies[build.body()], &view.colliders[build.collider()]);
        up.inspect(|up| build.set_up(*up));
        // A paused world still had a time step when the snapshot was taken.
        let view = &if view.is_ticking() { *view } else { view.with_dt(view.parameters.dt) };
        parts.memory = Memory {
            intent: portable.intent.placed(&parts.memory.intent),
            motor: portable.motor.placed(body, &Integrator::against_gravity(view, body)),
            ..*portable
        };
        parts.events.clear();
        parts.hits.clear();
        cache.forget();

        // Nothing below depends on the time step, which may be zero.
        let view = &view.with_dt(1.0);
        build.prepare(view.dt);
        let stance = &Stance { sees_edits: true, ..Stance::new(view, body, own, build, &parts.memory) };
        let mut bearer = None;
        parts.memory.support = portable.support.placed(stance.feet, |ground: &Ground| {
            let ground_height = ground.point.dot(ground.normal) / ground.normal.dot(stance.up).max(LEAST_LEAN);
            let query = GroundQuery { ground_height, ..GroundQuery::placing(stance, stance.step) };
            let footing = ground.walkable.then(|| footing_on_arrival(stance, &query)).flatten();
            bearer = footing.and_then(|footing| Some((footing.body?, stance.feet + footing.contact)));
            footing.map(|footing| footing.collider).or_else(|| nearest_to_legs(stance, !ground.walkable))
        });
        let mut plan = Plan::new(stance.handle).with_wake(true);
        parts.weight.rest_on(stance, bearer, || 1.0, &mut plan);
        if !has_size(own, stance.size()) {
            parts.reshaping.add_to(&mut plan, view, build, stance.size());
        }
        plan
    }
}
