//! Taking a snapshot of all a walker's parts, and bringing them back to one.

use rapier3d::prelude::*;

use crate::walker::motor::Motor;
use crate::walker::parts::Walker;
use crate::walker::sense::{Footing, Scope, Search, Surroundings};
use crate::walker::snapshot::WalkerSnapshot;
use crate::walker::support::{Support, SupportMemory};
use crate::walker::tick::{LEAST_LEAN, Tick};
use crate::world::integrator::Integrator;
use crate::{Plan, View, check};

/// Up directions that are less than this many radians apart differ by rounding.
const SAME_UP: Real = 1.0e-4;

impl Walker {
    pub(in crate::walker) fn remember(&self, body: &RigidBody) -> WalkerSnapshot {
        let config = self.build.config();
        let feet = self.build.feet_of(body);
        let lean = config.up - *body.rotation() * config.body.local_up;
        WalkerSnapshot {
            feet,
            rotation: body.rotation().to_array(),
            linvel: body.linvel(),
            angvel: body.angvel(),
            lean: if lean.length() > SAME_UP { lean } else { Vector::ZERO },
            intent: self.intent.remember(),
            motor: self.motor.remember(body, config.unit()),
            support: self.support.remember(feet),
            jump: self.jump,
            dash: self.dash,
            crouch: self.crouch,
            stun: self.stun,
            root_motion: self.root_motion,
            report: self.report.remember(),
        }
    }

    /// For a body that has been put where `snapshot` says. The plan gives it its shape, and its ground its weight.
    pub(in crate::walker) fn recall(&mut self, view: &View<'_>, snapshot: &WalkerSnapshot) -> Plan {
        let body = &view.bodies[self.build.body()];
        let config = self.build.config();
        let up = check::as_direction(*body.rotation() * config.body.local_up + snapshot.lean);
        if let Some(up) = up.filter(|up| up.distance(config.up) > SAME_UP) {
            self.build.set_up(up);
        }
        self.intent.recall(&snapshot.intent);
        // A paused world still had a time step when the snapshot was taken.
        let view = &if view.is_ticking() { *view } else { view.with_dt(view.parameters.dt) };
        self.motor = Motor::recall(&snapshot.motor, body, &Integrator::against_gravity(view, body));
        self.jump = snapshot.jump;
        self.dash = snapshot.dash;
        self.crouch = snapshot.crouch;
        self.stun = snapshot.stun;
        self.root_motion = snapshot.root_motion;
        self.report.recall(&snapshot.report);
        self.cache.distrust_index();

        // Nothing here depends on the time step, which may be zero.
        let view = &view.with_dt(1.0);
        self.build.prepare(view.dt);
        let tick = &self.tick(view, body);
        let (footing, collider) = find_again(tick, &snapshot.support);
        self.support = Support::recall(&snapshot.support, tick.feet, collider);
        let mut plan = Plan::new(tick.handle).with_wake(true);
        self.weight.rest_on(
            tick,
            footing.map(|footing| (footing.collider, tick.feet + footing.contact)),
            1.0,
            &mut plan,
        );
        if !self.build.has_shaped(tick.own_collider(), tick.height) {
            self.build.reshape(view, tick.height, &mut plan);
        }
        plan
    }
}

/// The footing where the ground was, if that was walkable, and the collider that the walker stood or leant on.
fn find_again(tick: &Tick, memory: &SupportMemory) -> (Option<Footing>, Option<ColliderHandle>) {
    if memory.normal == Vector::ZERO {
        return (None, None);
    }
    let mut near =
        Surroundings::new(tick, Scope { unindexed: true, walkers: !memory.is_walkable(), ..Scope::default() });
    let mut footing = None;
    if memory.is_walkable() {
        let ground_height = memory.offset / memory.normal.dot(tick.up).max(LEAST_LEAN);
        let search = Search { ground_height, ..Search::placing(tick, tick.step) };
        near.gather(&search.region(tick));
        footing = near.find_footing(&search).footing;
    } else {
        near.gather(&tick.column(Vector::ZERO, tick.knee, -tick.step, tick.knee));
    }
    (footing, footing.map(|footing| footing.collider).or_else(|| near.nearest_to_legs()))
}
