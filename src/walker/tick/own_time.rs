//! A walker whose time passes at another rate than the world's.
//!
//! Its tick is planned as if the whole world kept its time. What carries it then adds the rest of the step's move.

use rapier3d::prelude::*;

use crate::math::{capped, is_zero};
use crate::walker::config::tolerances::{GENTLE_SPEED, STEP_SPEED};
use crate::walker::parts::{Parts, Walker};
use crate::walker::sense::{GroundQuery, Stance, footing_on_arrival, pushes};
use crate::walker::state::Memory;
use crate::world::integrator::{coming_move, fall_of};
use crate::world::walker_marks::Marks;
use crate::{Controller, Plan, View};

/// Below this scale time stands still. A tick any shorter would be all rounding.
const LEAST_SCALE: Real = 1.0e-3;

/// What the coming step must do, in place of a plan that was made in the walker's own time.
#[derive(Clone, Copy)]
pub struct Retiming {
    pub scale: Real,
    /// The mean velocity of its feet, and its turn.
    pub velocity: Vector,
    pub turn: Vector,
    /// How much further it is carried than the plan knew.
    pub further: Vector,
    /// A push that it has yet to take in.
    pub put_off: Vector,
}

impl Walker {
    /// `plan_tick` plans a tick in the view that it is given.
    pub(super) fn plan_in_own_time(
        &mut self,
        view: &View<'_>,
        body: &RigidBody,
        scale: Real,
        plan_tick: impl FnOnce(&mut Self, &View<'_>) -> Plan,
    ) -> (Plan, Option<Retiming>) {
        let scale = if scale < LEAST_SCALE { 0.0 } else { scale };
        let own_view = view.with_time_scale(scale);
        self.cache.pass_extra_time((view.dt - own_view.dt).max(0.0));
        let Ok(own) = self.build.collider_of(view, body) else { return (plan_tick(self, view), None) };
        let (plan, put_off, way_back) = if scale > 0.0 {
            (plan_tick(self, &own_view), Vector::ZERO, Vector::ZERO)
        } else {
            self.build.prepare(view.dt);
            let stance = Stance::new(view, body, own, &self.build, &self.parts.memory);
            (self.parts.stand_still(&stance), self.parts.blow(&stance), self.parts.way_back(&stance))
        };
        let Some(angvel) = plan.angvel().filter(|_| !plan.velocities.is_moot()) else { return (plan, None) };

        let (mut carried, carried_turn) = self.carriage(view, body);
        if scale == 0.0 && !self.parts.memory.support.is_on_foot() {
            carried += lift_by_ground(&Stance::new(view, body, own, &self.build, &self.parts.memory), carried);
        }
        let (counted, counted_turn) = self.carriage(&own_view, body);
        let motor = &self.parts.memory.motor;
        let velocity = (motor.platform() + motor.planned()) * scale + (carried - counted + way_back) / view.dt;
        let turn = angvel * own_view.dt + carried_turn - counted_turn;
        (plan, Some(Retiming { scale, velocity, turn, further: carried - counted, put_off }))
    }

    /// What must be added to the last step's push, to put that into the time that the walker then kept.
    ///
    /// What only stopped it, or swung it, does so at any scale. The rest is as it came, so that a blow throws it as far as ever.
    pub(super) fn rest_of_push_in_own_time(&self, view: &View<'_>, body: &RigidBody) -> Vector {
        let motor = &self.parts.memory.motor;
        let scale = motor.step_scale().filter(|scale| *scale > 0.0 && self.time_scale() > 0.0);
        let (Some(scale), Ok(own)) = (scale, self.build.collider_of(view, body)) else { return Vector::ZERO };
        let stance = Stance::new(view, body, own, &self.build, &self.parts.memory);
        let (way, speed) = motor.push_on(body).normalize_and_length();
        if view.is_tethered(self.body()) {
            return way * speed * (1.0 / scale - 1.0);
        }
        let (by_contacts, leaving) = (speed.min(pushes::explained(&stance, way)), motor.planned().dot(way));
        let stopped = by_contacts.min(-leaving * scale).max(0.0);
        // What pushes a slow walker catches it up in every tick. That is one push, and must not add up.
        let repeated = by_contacts.min(leaving.max(0.0) * (1.0 - scale)).max(0.0);
        way * (stopped * (1.0 / scale - 1.0) - repeated)
    }

    /// How far its ground or its hold takes it in `view`'s tick, and how that turns it.
    fn carriage(&self, view: &View<'_>, body: &RigidBody) -> (Vector, Vector) {
        let memory = &self.parts.memory;
        // In free flight it keeps the velocity of the platform that it left.
        let (shift, turn) = match self.parts.frame_body.and_then(|frame| view.bodies.get(frame)) {
            Some(frame) => {
                let (shift, turn) = coming_move(view, frame, self.build.feet_of(body));
                (shift + fall_of(view, frame) * view.dt, turn)
            }
            None if memory.support.is_in_air() => (memory.motor.platform() * view.dt, Vector::ZERO),
            None => (Vector::ZERO, Vector::ZERO),
        };
        let turns_it = !memory.support.is_in_air() && !memory.intent.steering().is_aimed_by_game();
        let turn = if turns_it { turn.project_onto_normalized(self.config().up) } else { Vector::ZERO };
        (shift + self.belt_velocity(view, body) * view.dt, turn)
    }

    /// A walker whose time stands still has no tick in which to notice that its belt has begun, ended or turned.
    fn belt_velocity(&self, view: &View<'_>, body: &RigidBody) -> Vector {
        let Memory { motor, support, .. } = &self.parts.memory;
        let may_be_on_belt = !is_zero(motor.belt()) || (support.walkable().is_some() && view.has_surfaces());
        let is_out_of_date = self.time_scale() < LEAST_SCALE && !support.is_in_air() && may_be_on_belt;
        let Some(own) = self.build.collider_of(view, body).ok().filter(|_| is_out_of_date) else { return motor.belt() };
        let stance = Stance::new(view, body, own, &self.build, &self.parts.memory);
        let lifted = support.walkable().map_or(0.0, |ground| (stance.feet - ground.point).dot(stance.up).max(0.0));
        let underfoot = footing_on_arrival(&stance, &GroundQuery::placing(&stance, stance.step + lifted));
        let surface = underfoot.and_then(|it| view.surface_of(it.collider, &view.colliders[it.collider]).ok());
        surface.map_or(Vector::ZERO, |surface| stance.flatten(surface.velocity()))
    }
}

/// How far ground that has come up to its feet lifts a walker whose time stands still, beyond the move that it is
/// `carried` by. The solver would let that rise to the capsule, and a one-way platform right through it.
fn lift_by_ground(stance: &Stance, carried: Vector) -> Vector {
    let footing = footing_on_arrival(stance, &GroundQuery::placing(stance, 0.0)).filter(|it| it.height >= 0.0);
    let Some(footing) = footing else { return Vector::ZERO };
    let shift =
        stance.mover(footing.body).map_or(Vector::ZERO, |ground| coming_move(stance.view, ground, stance.feet).0);
    stance.up * (shift - carried).dot(stance.up).max(0.0)
}

/// What is left of a tick while time stands still.
impl Parts {
    /// It keeps its weight on its ground, and is firm so that other walkers stop at it.
    fn stand_still(&mut self, stance: &Stance) -> Plan {
        self.hits.keep();
        let mut plan = Plan::new(stance.handle).with_angvel(Vector::ZERO).with_wake(true);
        let bearer = self.memory.support.walkable().and(self.frame_body).map(|body| (body, stance.feet));
        self.weight.rest_on(stance, bearer, || 1.0, &mut plan);
        plan.mark(stance.collider, stance.own, Marks { is_firm: true, is_dropping: stance.is_dropping });
        self.memory.intent.take_refusal().into_iter().fold(plan, Plan::with_error)
    }

    /// The push that the game has given it, which waits until time goes on. Being leant on does not add up.
    fn blow(&self, stance: &Stance) -> Vector {
        let push = self.memory.motor.push_on(stance.body);
        let by_contacts = pushes::from_contacts(stance);
        let is_noise = (by_contacts != Vector::ZERO || stance.view.has_impulse_joint(stance.handle))
            && push.distance(by_contacts) < GENTLE_SPEED * stance.unit;
        let is_held = stance.view.is_tethered(stance.handle) || pushes::hit_by_legs(stance, push).is_some();
        if is_noise || is_held { Vector::ZERO } else { push - by_contacts }
    }

    /// The move back to its place, while something loose presses on it.
    fn way_back(&mut self, stance: &Stance) -> Vector {
        let was_pushed = !is_zero(pushes::push_from_bodies(stance));
        let way = self.memory.support.keep_place(stance.feet, was_pushed, stance.height);
        capped(way, STEP_SPEED * stance.outside_unit() * stance.dt)
    }
}
