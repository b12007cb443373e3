//! What the audit remembers of one walker.

use super::hands::{self, LoadCheck};
use super::one_way::OneWayCheck;
use super::orders::Order;
use super::player::Hero;
use super::reports::ReportChecks;
use crate::audit::checks::{Checks, passed_through};
use crate::audit::observed::{Asked, Observed, TOUCHING};
use crate::rig::*;

/// The game takes a walker away once it has been crushed for this many seconds.
const CRUSH_TIME: Real = 0.2;
/// A fault is listed with what happened within this many seconds before it.
const LATELY: Real = 0.5;

pub struct Watch {
    pub checks: Checks,
    pub reports: ReportChecks,
    load: LoadCheck,
    pub one_way: OneWayCheck,
    steering: Order,
    crushed_for: Real,
    /// Whether its last tick was in a time of its own, or out of the world.
    was_retimed: bool,
    was_jostled: bool,
    /// The last unusual thing that happened to it, and how long ago.
    circumstance: Option<(&'static str, Real)>,
}

impl Watch {
    pub fn new(world: &PhysicsWorld, hero: &Hero) -> Self {
        Self {
            checks: Checks::at(world.bodies[hero.body()].translation()),
            reports: ReportChecks::new(&hero.walker),
            load: LoadCheck::default(),
            one_way: OneWayCheck::default(),
            steering: Order::Walk(Vector::ZERO),
            crushed_for: 0.0,
            was_retimed: false,
            was_jostled: false,
            circumstance: None,
        }
    }

    /// Notes what the game did to the walker in a tick that began at `from`, and sums that up for the checks.
    pub fn take_orders(
        &mut self,
        hero: &Hero,
        orders: &[Order],
        from: Vector,
        is_by_change: bool,
        world: &PhysicsWorld,
    ) -> Asked {
        let (bodies, dt) = (&world.bodies, world.integration_parameters.dt);
        let is_teleported = orders.iter().any(|order| order.is_arrival());
        let is_configured = orders.iter().any(|order| matches!(order, Order::Configure(_)));
        if is_teleported {
            self.checks = Checks::at(from);
        }
        self.steering = orders.iter().copied().rfind(|order| order.releases_stick().is_some()).unwrap_or(self.steering);
        let happenings = [
            (is_configured, "`set_config`"),
            (is_by_change, "a change of scenery"),
            (hero.walker.is_crushed() && self.circumstance.is_none(), "a crush"),
            (is_teleported, "a teleport"),
        ];
        let earlier = self.circumstance.map(|(what, age)| (what, age + dt)).filter(|(_, age)| *age < LATELY);
        self.circumstance = happenings.into_iter().find(|(holds, _)| *holds).map(|(_, what)| (what, 0.0)).or(earlier);
        // What it was told while its time stood still, and the speed that it has, come to the checks as a throw.
        let resumed = hero.walker.velocity(bodies).filter(|_| self.was_retimed);
        let throws = orders.iter().filter_map(|order| order.throw(dt)).chain(resumed);
        Asked {
            is_stick_released: self.steering.releases_stick() == Some(true),
            throw: throws.max_by(|a, b| a.length().total_cmp(&b.length())),
            carried: orders
                .iter()
                .map(|order| if let Order::Teleport(_, velocity) = order { *velocity } else { Vector::ZERO })
                .sum::<Vector>()
                + if self.was_retimed { hero.walker.ground_velocity() } else { Vector::ZERO },
            is_navigating: hero.abilities.0.is_some(),
            is_root_motion: orders.iter().any(|order| matches!(order, Order::MoveBy(_))),
            is_disturbed: is_by_change || is_configured,
            is_flying: hero.abilities.2.as_ref().is_some_and(Fly::is_flying),
        }
    }

    pub fn check(&mut self, seen: &Observed<'_>, hero: &Hero, orders: &[Order]) -> Option<String> {
        if hero.walker.state() == WalkerState::Suspended {
            // Its speed and its state will begin afresh.
            (self.reports, self.was_retimed, self.crushed_for) = (ReportChecks::new(&hero.walker), true, 0.0);
            return hands::while_suspended(seen);
        }
        if let Some(fault) = hands::on_resuming(seen, orders).or_else(|| self.load.check(seen, hero)) {
            self.reports = ReportChecks::new(&hero.walker);
            return Some(fault);
        }
        self.crushed_for = if hero.walker.is_crushed() { self.crushed_for + seen.stepped.dt() } else { 0.0 };
        let wrong_report = self.reports.check(seen, orders);
        self.was_retimed = hero.walker.time_scale() != 1.0;
        // In the tick after a push, one that is held still goes back to its place.
        let goes_back = std::mem::replace(&mut self.was_jostled, seen.is_jostled);
        if self.was_retimed {
            // The other checks go by the world's time.
            self.checks = Checks::at(seen.feet);
            return passed_through(seen)
                .map(|solid| format!("passed through: a {solid}"))
                .or(moves_out_of_time(seen).filter(|_| !goes_back))
                .or(wrong_report);
        }
        self.checks.check(seen, hero).or(wrong_report)
    }

    pub fn is_crushed_to_death(&self) -> bool {
        self.crushed_for > CRUSH_TIME
    }

    pub fn is_locked_on_body(&self) -> bool {
        matches!(self.steering, Order::LockOn(Target::Body(_), _))
    }

    pub fn circumstance(&self) -> Option<&'static str> {
        self.circumstance.map(|(what, _)| what)
    }
}

/// One whose time stands still goes only where its ground takes it.
fn moves_out_of_time(seen: &Observed<'_>) -> Option<String> {
    /// In m/s.
    const MARGIN: Real = 0.1;
    let ground = seen.walker.ground().filter(|ground| ground.walkable && !seen.stepped.is_dynamic(ground.collider))?;
    let speed = seen.velocity().distance(seen.stepped.carrying_velocity(ground.collider, seen.from));
    let is_left_alone = !(seen.is_jostled || seen.asked.is_disturbed) && seen.touched(TOUCHING).next().is_none();
    let ray = Ray::new(seen.from + Vector::Y * seen.figure.knee, Vector::NEG_Y);
    let under_centre = seen.stepped.ask_solids(|solids| solids.cast_ray(&ray, 2.0 * seen.figure.knee, true));
    let is_at_end_of_belt =
        under_centre.is_none_or(|(under, _)| under != ground.collider) && seen.velocity().length() <= MARGIN;
    (seen.walker.time_scale() == 0.0 && is_left_alone && speed > MARGIN && !is_at_end_of_belt)
        .then(|| format!("moved in no time at {speed:.2} m/s"))
}
