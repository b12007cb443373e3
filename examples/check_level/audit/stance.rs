//! How a walker stands: on its ground, steadily, and still when it is left alone.

use std::collections::VecDeque;

use footwork::{Controller, Walker, WalkerState};
use rapier3d::prelude::*;

/// Lengths here are in metres for a walker of this height, and scale with it.
const DEFAULT_HEIGHT: Real = 1.8;
/// Feet may be this far into the ground, or from anything, for this many seconds.
const OFF_GROUND: Real = 0.1;
const OFF_GROUND_TIME: Real = 0.3;
/// So many changes within this many seconds are a flicker.
const FOOTING_CHANGES: usize = 6;
const STATE_CHANGES: usize = 8;
const FLICKER_TIME: Real = 0.5;
/// Once it has stood with the stick released for this many seconds, it may move no further than this.
const SETTLING_TIME: Real = 0.5;
const DRIFT: Real = 0.01;

#[derive(Default)]
pub struct StanceCheck {
    time: Real,
    sunk_for: Real,
    hovering_for: Real,
    footing: Changes<bool>,
    state: Changes<WalkerState>,
    idle_for: Real,
    resting_place: Vector,
}

impl StanceCheck {
    pub fn check(&mut self, world: &PhysicsWorld, walker: &Walker, is_idle: bool, is_jostled: bool) -> Option<String> {
        let dt = world.integration_parameters.dt;
        let feet = world.bodies[walker.body()].translation();
        let scale = walker.config().body.height / DEFAULT_HEIGHT;
        let run_if = |holds: bool, seconds: Real| if holds { seconds + dt } else { 0.0 };
        self.time += dt;
        self.sunk_for = run_if(depth_of_feet(world, walker, feet) > OFF_GROUND * scale, self.sunk_for);
        self.hovering_for = run_if(!is_jostled && hovers(world, walker, feet, OFF_GROUND * scale), self.hovering_for);
        self.idle_for = run_if(is_idle && is_standing(walker), self.idle_for);
        if self.idle_for < SETTLING_TIME {
            self.resting_place = feet;
        }
        let faults = [
            (self.sunk_for >= OFF_GROUND_TIME, "has its feet sunk"),
            (self.hovering_for >= OFF_GROUND_TIME, "hovers"),
            (self.footing.count(walker.is_grounded(), self.time) >= FOOTING_CHANGES, "flickers on and off the ground"),
            (self.state.count(walker.state(), self.time) >= STATE_CHANGES, "flickers between states"),
            (feet.distance(self.resting_place) > DRIFT * scale.max(1.0), "drifts while idle"),
        ];
        faults.into_iter().find(|(holds, _)| *holds).map(|(_, fault)| fault.into())
    }
}

/// Its state cannot say, as a walker that creeps is `Walking`.
fn is_standing(walker: &Walker) -> bool {
    walker.is_grounded() && walker.state() != WalkerState::Dashing
}

/// How far above the feet the ground under the capsule is.
fn depth_of_feet(world: &PhysicsWorld, walker: &Walker, feet: Vector) -> Real {
    let knee = walker.config().ground.step_height + walker.config().body.radius;
    let queries = world.query_pipeline_with_filter(QueryFilter::only_fixed());
    queries.cast_ray(&Ray::new(feet + Vector::Y * knee, -Vector::Y), knee, true).map_or(0.0, |(_, drop)| knee - drop)
}

/// Whether it stands or hangs still, with nothing at its feet and nothing against its capsule.
fn hovers(world: &PhysicsWorld, walker: &Walker, feet: Vector, margin: Real) -> bool {
    let config = walker.config();
    let is_still = walker.velocity(&world.bodies).is_some_and(|velocity| velocity.y.abs() < margin);
    if !(walker.is_grounded() || is_still)
        || matches!(walker.state(), WalkerState::Dashing | WalkerState::Hanging | WalkerState::Mantling)
    {
        return false;
    }
    let queries = world.query_pipeline_with_filter(QueryFilter::only_fixed());
    let touches = |shape: &dyn Shape, height: Real| {
        queries.intersect_shape(Pose::from_translation(feet + Vector::Y * height), shape).next().is_some()
    };
    // Its overhang is two thirds of its radius.
    let sole = Cylinder::new(margin, 0.7 * config.body.radius);
    let knee = config.ground.step_height + config.body.radius;
    let is_over_ground =
        queries.cast_ray(&Ray::new(feet + Vector::Y * knee, -Vector::Y), knee + margin, true).is_some();
    !(is_over_ground || touches(&sole, 0.0) || touches(&Ball::new(config.body.radius + margin), knee))
}

/// When a value last changed.
#[derive(Default)]
struct Changes<T> {
    value: Option<T>,
    times: VecDeque<Real>,
}

impl<T: Copy + PartialEq> Changes<T> {
    /// Takes the value at `time`, and returns how often it has changed lately.
    fn count(&mut self, value: T, time: Real) -> usize {
        if self.value.replace(value).is_some_and(|old| old != value) {
            self.times.push_back(time);
        }
        self.times.retain(|then| time - then <= FLICKER_TIME);
        self.times.len()
    }
}
