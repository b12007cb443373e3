//! How a walker stands: on its ground, steadily, and still when it is left alone.

use std::collections::VecDeque;

use footwork::{Controller, WalkerEvent, WalkerState};
use rapier3d::prelude::*;

use super::observed::{Figure, Observed, TOUCHING};
use super::stepped::{is_on_taut_rope, is_walker};

/// Lengths here are in metres for a walker of this height, and scale with it.
const DEFAULT_HEIGHT: Real = 1.8;
/// Feet may be this far into the ground, or from anything, for this many seconds.
const OFF_GROUND: Real = 0.1;
const OFF_GROUND_TIME: Real = 0.3;
/// So many changes within this many seconds are a flicker.
const FOOTING_CHANGES: usize = 6;
const STATE_CHANGES: usize = 8;
const FLICKER_TIME: Real = 0.5;
/// A landing faster than this, in m/s, ends a fall of over 0.1 m.
const REAL_FALL: Real = 1.5;
/// Once it has stood with the stick released for this many seconds, it may move no further than this.
const SETTLING_TIME: Real = 0.5;
const DRIFT: Real = 0.01;
/// It walks into a slope that it nears at this many m/s, square to the face.
const WALKING_INTO: Real = 0.1;

#[derive(Default)]
pub struct StanceCheck {
    time: Real,
    sunk_for: Real,
    hovering_for: Real,
    footing: Changes<bool>,
    is_in_jump: bool,
    state: Changes<WalkerState>,
    idle_for: Real,
    resting_place: Vector,
    last_speed: Real,
    last_height: Real,
    /// What carried it in the last tick, if that moved.
    carrier: Option<ColliderHandle>,
    last_ground: Option<ColliderHandle>,
}

impl StanceCheck {
    pub fn shift_by(&mut self, offset: Vector) {
        self.resting_place += offset;
    }

    pub fn check(&mut self, seen: &Observed<'_>) -> Option<String> {
        let Observed { walker, feet, .. } = *seen;
        let dt = seen.stepped.dt();
        let scale = walker.config().body.height / DEFAULT_HEIGHT;
        let run_if = |holds: bool, seconds: Real| if holds { seconds + dt } else { 0.0 };
        self.time += dt;
        // One-way platforms that are less than a step apart are stairs, which it climbs without moving.
        let ground = walker.ground().map(|ground| ground.collider);
        let is_on_one_way = ground.is_some_and(|ground| seen.stepped.surface(ground).is_one_way());
        if std::mem::replace(&mut self.last_ground, ground) != ground && is_on_one_way {
            (self.sunk_for, self.idle_for) = (0.0, 0.0);
        }
        self.sunk_for = run_if(depth_of_feet(seen) > OFF_GROUND * scale, self.sunk_for);
        // A load that must clear a slope keeps the feet off it.
        let is_held_up = seen.is_jostled || seen.reach_of_loads().is_some();
        self.hovering_for = run_if(!is_held_up && hovers(seen, OFF_GROUND * scale), self.hovering_for);
        self.update_resting_place(seen);
        if seen.asked.throw.is_some() || is_on_taut_rope(seen.stepped.world, walker) {
            // The changes that the game or a rope forces are not the walker's flicker.
            (self.footing, self.state) = Default::default();
        }
        self.is_in_jump |= walker.events().contains(&WalkerEvent::Jumped);
        if self.is_in_jump {
            // Nor are the take-off that it asked for and the landing from that.
            self.footing.value = None;
            self.is_in_jump = !walker.is_grounded();
        }
        if walker
            .events()
            .iter()
            .any(|event| matches!(event, WalkerEvent::Jumped | WalkerEvent::JumpedOff | WalkerEvent::Dashed))
        {
            // Nor is the change of state that comes with a jump or a dash.
            self.state.value = None;
        }
        let is_real_fall = |event: &WalkerEvent| matches!(event, WalkerEvent::Landed { impact_speed, .. } if *impact_speed > REAL_FALL);
        if walker.config().ground.snap_distance.is_none() && walker.events().iter().any(is_real_fall) {
            // One that does not snap to the ground is meant to fall from each stair.
            self.footing = Default::default();
        }
        // A load is lifted clear of whatever rises under it.
        let drift = feet - self.resting_place;
        let drift = if seen.reach_of_loads().is_some() { drift.with_y(0.0) } else { drift };
        let faults = [
            (self.sunk_for >= OFF_GROUND_TIME, "has its feet sunk"),
            (self.hovering_for >= OFF_GROUND_TIME, "hovers"),
            (self.footing.count(walker.is_grounded(), self.time) >= FOOTING_CHANGES, "flickers on and off the ground"),
            (self.state.count(walker.state(), self.time) >= STATE_CHANGES, "flickers between states"),
            (drift.length() > DRIFT * scale.max(1.0), "drifts while idle"),
        ];
        faults.into_iter().find(|(holds, _)| *holds).map(|(_, fault)| fault.into())
    }

    /// Keeps the place where it should be, once it has been left alone for long enough to stop.
    fn update_resting_place(&mut self, seen: &Observed<'_>) {
        let (dt, ground) = (seen.stepped.dt(), seen.walker.ground().map(|ground| ground.collider));
        let carried = ground.map_or(Vector::ZERO, |ground| seen.stepped.carrying_velocity(ground, self.resting_place));
        let last_carrier = std::mem::replace(&mut self.carrier, ground.filter(|_| carried != Vector::ZERO));
        // Moving ground can take it over an edge, onto a step or into a wall.
        let meets_something = !seen.walker.hits().is_empty() || seen.touched(0.0).next().is_some();
        let is_swept_off = last_carrier != self.carrier || (self.carrier.is_some() && meets_something);
        // One that was thrown, or has just shrunk, can need longer than usual to brake.
        let speed = (seen.velocity() - carried).with_y(0.0).length();
        let full_braking = seen.walker.config().stride.braking.unwrap_or(Real::INFINITY) * dt;
        // Along a wall, only a part of its braking shows.
        let least_braking = if seen.walker.hits().is_empty() { 0.5 } else { 0.1 } * full_braking;
        let is_braking = std::mem::replace(&mut self.last_speed, speed) - speed > least_braking;
        // Standing up beside a wall can ease it off that, and a crouch that narrows it takes its feet off an edge.
        let is_resized = std::mem::replace(&mut self.last_height, seen.walker.height()) != seen.walker.height();
        self.idle_for = match self.idle_for {
            _ if is_swept_off || is_resized || !is_left_standing(seen) => 0.0,
            seconds if is_braking && seconds < SETTLING_TIME => (seconds + dt).min(SETTLING_TIME - 3.0 * dt),
            seconds => seconds + dt,
        };
        self.resting_place = if self.idle_for < SETTLING_TIME { seen.feet } else { self.resting_place + carried * dt };
    }
}

/// Whether it stands on ground that grips, with nothing to move it. Its state cannot say, as one that creeps is `Walking`.
fn is_left_standing(seen: &Observed<'_>) -> bool {
    let Observed { walker, asked, nearby, stepped, .. } = seen;
    let grips = |collider| !stepped.is_dynamic(collider) && stepped.surface(collider).traction().is_none();
    let is_sliding = walker.state() == WalkerState::CrouchSliding;
    (asked.is_stick_released && !is_sliding && asked.throw.is_none() && !asked.is_disturbed && !nearby.moving_obstacle)
        && (walker.is_grounded() && walker.ground().is_some_and(|ground| grips(ground.collider)))
        && !matches!(walker.state(), WalkerState::Dashing | WalkerState::Stunned)
        && (seen.reach_of_loads().is_none() || walker.hits().is_empty())
        && !(seen.is_jostled || seen.touches_loose_thing(TOUCHING))
}

/// How deep the feet are in the ground under the capsule, square to its face. A walker passes over loose things.
fn depth_of_feet(seen: &Observed<'_>) -> Real {
    let knee = seen.figure.knee;
    let ray = Ray::new(seen.feet + Vector::Y * knee, -Vector::Y);
    let underfoot = seen.walker.ground().map(|ground| ground.collider);
    // The feet cannot have stepped onto a rim that has only come in under them in this step.
    let was_under = |handle: ColliderHandle| {
        let (collider, ray) =
            (&seen.stepped.world.colliders[handle], Ray::new(seen.stepped.moved_with(handle, ray.origin), ray.dir));
        underfoot == Some(handle) || collider.shape().intersects_ray(collider.position(), &ray, 2.0 * knee)
    };
    // A one-way platform that is coming down towards its ground is no step, unless it walks into that one's slope.
    let velocity_of = |handle: ColliderHandle| seen.stepped.carrying_velocity(handle, seen.feet);
    let is_sinking_past = |handle: ColliderHandle, normal: Vector| {
        let passes = |ground: ColliderHandle| {
            let walking = (seen.velocity() - velocity_of(ground)).with_y(0.0);
            velocity_of(handle).y < velocity_of(ground).y && walking.dot(normal) > -WALKING_INTO
        };
        seen.stepped.surface(handle).is_one_way() && underfoot.is_some_and(passes)
    };
    (seen.stepped.ask_solids(|solids| solids.cast_ray_and_get_normal(&ray, knee, true)))
        .filter(|(collider, hit)| was_under(*collider) && !is_sinking_past(*collider, hit.normal))
        .filter(|(collider, _)| !seen.stepped.is_dynamic(*collider) || underfoot == Some(*collider))
        .map_or(0.0, |(_, hit)| (knee - hit.time_of_impact) * hit.normal.normalize_or(Vector::Y).y.abs())
}

/// Whether it stands or hangs still, with nothing at its feet and nothing against its capsule.
fn hovers(seen: &Observed<'_>, margin: Real) -> bool {
    use WalkerState::*;
    let Observed { walker, feet, figure: Figure { knee, radius, .. }, .. } = *seen;
    let is_still = walker.velocity(&seen.stepped.world.bodies).is_some_and(|velocity| velocity.y.abs() < margin);
    let is_borne = seen.asked.throw.is_some() || seen.asked.is_flying || seen.nearby.wind || seen.nearby.water;
    if !(walker.is_grounded() || (is_still && !is_borne))
        || matches!(walker.state(), Dashing | Hanging | Mantling | Climbing | Swimming | Flying)
        || matches!(walker.state(), WallRunning | Vaulting | FreeClimbing | Swinging | Zipping)
    {
        return false;
    }
    let touches = |shape: &dyn Shape, height: Real| {
        seen.stepped.touches_solid(&Pose::from_translation(feet + Vector::Y * height), shape)
    };
    // Its overhang is two thirds of its radius.
    let sole = Cylinder::new(margin, 0.7 * radius);
    let ray = Ray::new(feet + Vector::Y * knee, -Vector::Y);
    let is_over_ground = seen.stepped.ask_solids(|solids| solids.cast_ray(&ray, knee + margin, true).is_some());
    let about_knee = Ball::new(radius + margin);
    let others = QueryFilter::new().exclude_sensors().exclude_rigid_body(walker.body());
    let is_on_walker = || {
        let queries = seen.stepped.world.query_pipeline_with_filter(others);
        let is_below = |other: &Collider| other.compute_aabb().maxs.y < feet.y + knee + radius;
        (queries.intersect_shape(Pose::from_translation(feet + Vector::Y * knee), &about_knee))
            .any(|(handle, other)| seen.stepped.body_of(handle).is_some_and(is_walker) && is_below(other))
    };
    !(is_over_ground || touches(&sole, 0.0) || touches(&about_knee, knee) || is_on_walker())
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
