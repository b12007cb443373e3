//! Whether what a walker tells the game agrees with what its body did.

mod crush;
mod events;
mod footing;
mod hits;
mod speeds;
mod state;

use super::orders::Order;
use crate::audit::observed::Observed;
use crate::audit::stepped::overlaps;
use crate::rig::*;

/// One tick, as the checks of the next need it.
#[derive(Clone, Copy)]
struct Moment {
    /// Measured from the body's displacement.
    velocity: Vector,
    /// Whether the solver had a hand in that.
    is_touched: bool,
    /// Whether the game threw it, resized it or changed the scenery beside it.
    is_interfered_with: bool,
    state: WalkerState,
    facing: Vector,
    is_grounded: bool,
    ground: Option<Ground>,
    ground_velocity: Vector,
    has_hits: bool,
    is_asleep: bool,
}

impl Moment {
    fn of(seen: &Observed<'_>) -> Self {
        Self {
            velocity: seen.velocity(),
            is_touched: seen.touched(0.0).next().is_some()
                || seen.stepped.world.impulse_joints.attached_joints(seen.walker.body()).next().is_some(),
            is_interfered_with: seen.asked.throw.is_some() || seen.asked.is_disturbed,
            state: seen.walker.state(),
            facing: seen.walker.facing(&seen.stepped.world.bodies).unwrap_or_default(),
            is_grounded: seen.walker.is_grounded(),
            ground: seen.walker.ground(),
            ground_velocity: seen.walker.ground_velocity(),
            has_hits: !seen.walker.hits().is_empty(),
            is_asleep: seen.stepped.world.bodies[seen.walker.body()].is_sleeping(),
        }
    }

    /// Its velocity relative to what it says carries it, which `speeds` checks.
    fn own_velocity(&self) -> Vector {
        self.velocity - self.ground_velocity
    }
}

/// What each check is given.
struct Tick<'a> {
    seen: &'a Observed<'a>,
    orders: &'a [Order],
    now: Moment,
    /// There is none just after a teleport or a replay.
    last: Option<Moment>,
    dt: Real,
    /// The walker's size, against the default one.
    scale: Real,
}

/// How long something has been so without a break.
#[derive(Default)]
struct Spell {
    ticks: u32,
}

impl Spell {
    /// Takes whether it is so in this tick, and returns for how many ticks it now has been.
    fn count(&mut self, holds: bool) -> u32 {
        self.ticks = if holds { self.ticks + 1 } else { 0 };
        self.ticks
    }

    fn seconds(&mut self, holds: bool, dt: Real) -> Real {
        self.count(holds) as Real * dt
    }
}

pub struct ReportChecks {
    last: Option<Moment>,
    events: events::EventCheck,
    footing: footing::FootingCheck,
    hits: hits::HitCheck,
    speeds: speeds::SpeedReportCheck,
    state: state::StateCheck,
}

impl ReportChecks {
    pub fn new(walker: &Walker) -> Self {
        Self {
            last: None,
            events: events::EventCheck::from(walker.state()),
            footing: Default::default(),
            hits: Default::default(),
            speeds: Default::default(),
            state: Default::default(),
        }
    }

    pub fn resume_after_replay(&mut self, walker: &Walker) {
        self.last = None;
        self.events.resume_from(walker.state());
    }

    pub fn check(&mut self, seen: &Observed<'_>, orders: &[Order]) -> Option<String> {
        if orders.iter().any(|order| matches!(order, Order::Resume(_) | Order::ResumeAt(..))) {
            // The update has cleared that call's event.
            self.events.resume_from(WalkerState::Idle);
        }
        if orders.iter().any(|order| order.is_arrival()) {
            (self.last, self.footing, self.speeds, self.state) = Default::default();
        }
        let now = Moment::of(seen);
        let (dt, scale) = (seen.stepped.dt() * seen.walker.time_scale(), super::player::scale_of(seen.walker.config()));
        let tick = Tick { seen, orders, now, last: self.last.replace(now), dt, scale };
        // Each must see every tick, so none is skipped when another finds a fault.
        let faults = [
            crush::check(&tick),
            self.events.check(&tick),
            self.footing.check(&tick),
            self.hits.check(&tick),
            self.speeds.check(&tick),
            self.state.check(&tick),
        ];
        if seen.walker.time_scale() != 1.0 {
            // The other reports are in its own time, and the body's moves in the world's.
            (self.footing, self.hits, self.speeds) = Default::default();
            let fault = speeds::velocity(&tick);
            self.last = None;
            return fault;
        }
        faults.into_iter().flatten().next()
    }
}

/// Whether `point` is within `reach` of a collider that is there and enabled, before the step or after it.
fn is_near(seen: &Observed<'_>, handle: ColliderHandle, point: Vector, reach: Real) -> bool {
    let Some(collider) = seen.stepped.world.colliders.get(handle).filter(|collider| collider.is_enabled()) else {
        return false;
    };
    let ball = Ball::new(reach + collider.contact_skin());
    let touches = |point| overlaps(&Pose::from_translation(point), &ball, collider.position(), collider.shape());
    touches(point) || touches(seen.stepped.moved_with(handle, point))
}
