//! What a navigator promises: it does not fall, it gets there if it can, its status is true, and it keeps off what is shut to it.

use super::dispatcher::{Dispatcher, Map};
use super::orders::Order;
use super::player::{Hero, scale_of};
use crate::audit::observed::Observed;
use crate::audit::stepped::is_walker;
use crate::rig::*;

/// A push by the game, or by its machines, excuses a fall that begins within this many seconds.
const AFTER_PUSH: Real = 1.0;
/// One that has stopped behind another has this many seconds to see that the game has taken that away.
const NOTICING_TIME: Real = 0.35;
/// One that is `Running` must get this many of its radii from where it was within this many seconds.
const LEAST_HEADWAY: Real = 0.5;
const HEADWAY_TIME: Real = 5.0;
/// It may cut the corner of an area that is shut to it by this many radii.
const TRESPASS: Real = 2.5;

#[derive(Default)]
pub struct Promises {
    /// The height at which something last held it up, unless the game has pushed it since.
    last_held: Option<Real>,
    since_push: Real,
    /// Where it was when it last made headway, and how long ago.
    headway: (Vector, Real),
    /// The place that it was sent to, and whether the way there may have changed since.
    goal: Option<Vector>,
    is_way_in_doubt: bool,
    /// Whether it keeps its place by a body, which may only creep.
    keeps_station: bool,
    /// Whether it has ever been `Done`, and has ever said that it cannot get there.
    has_arrived: bool,
    has_given_up: bool,
    /// How much longer it may stay short of a place that was taken.
    time_to_notice: Real,
    was_waiting: bool,
    /// Whether it has been off the lawn since anything last pushed it.
    is_off_lawn: bool,
}

impl Promises {
    pub fn shift_by(&mut self, offset: Vector) {
        self.last_held.iter_mut().for_each(|height| *height += offset.y);
        self.goal.iter_mut().chain([&mut self.headway.0]).for_each(|point| *point += offset);
    }

    /// `is_player` says whether a body is a walker that the game steers.
    pub fn check(
        &mut self,
        seen: &Observed<'_>,
        hero: &Hero,
        orders: &[Order],
        task: Dispatcher,
        map: &Map<'_>,
        is_player: impl Fn(RigidBodyHandle) -> bool,
    ) -> Option<String> {
        let (navigator, world, dt) = (hero.abilities.0.as_ref()?, seen.stepped.world, seen.stepped.dt());
        for order in orders.iter().filter(|order| order.releases_stick().is_some()) {
            let goal = if let Order::GoTo(place) = order { Some(*place) } else { None };
            *self = Self {
                goal,
                keeps_station: matches!(order, Order::Follow(..) | Order::Surround(..) | Order::GoAboard(_)),
                was_waiting: self.was_waiting,
                headway: (seen.feet, 0.0),
                last_held: self.last_held,
                since_push: self.since_push,
                ..Self::default()
            };
        }
        let is_the_games = |collider: ColliderHandle| {
            let Some(handle) = world.colliders.get(collider).and_then(Collider::parent) else { return false };
            let body = &world.bodies[handle];
            is_player(handle) || (!is_walker(body) && body.linvel().length() + body.angvel().length() > 0.1)
        };
        let mut touched =
            seen.walker.hits().iter().map(|hit| hit.collider).chain(seen.walker.ground().map(|it| it.collider));
        let is_teleported = orders.iter().any(|order| matches!(order, Order::Teleport(..)));
        // A current may carry it out of the side of a pool that has no walls.
        let is_adrift = seen.walker.state() == WalkerState::Swimming && seen.nearby.speed > 0.0;
        // Nothing can stop it on a slope of ice that it has been dropped onto.
        let slides_on = self.last_held.is_none()
            && seen.walker.ground().is_some_and(|ground| is_slippery(seen, ground.collider, ground.normal));
        let is_pushed = is_teleported
            || slides_on
            || seen.asked.is_disturbed
            || seen.nearby.wind
            || is_adrift
            || touched.any(is_the_games);
        self.since_push = if is_pushed { 0.0 } else { self.since_push + dt };
        // A lift may take it to a place that it cannot get down from.
        let is_put_elsewhere = is_teleported && !orders.iter().any(|order| matches!(order, Order::FinishLink));
        self.is_way_in_doubt |=
            seen.walker.ground_velocity().y > 0.5 || is_put_elsewhere || seen.asked.is_disturbed || seen.nearby.wind;
        (self.fall(seen, navigator).or_else(|| self.status(seen, navigator.status(), task)))
            .or_else(|| self.wait(seen, navigator, map))
            .or_else(|| self.trespass(seen, map.lawn().filter(|_| task.keeps_off_lawn && map.keeper.is_all_loaded())))
    }

    fn wait(&mut self, seen: &Observed<'_>, navigator: &Navigator, map: &Map<'_>) -> Option<String> {
        let was_waiting = std::mem::replace(&mut self.was_waiting, navigator.status() == Status::Waiting);
        let start = navigator.awaited_link().and_then(|id| map.mesh.link(id)).map(|link| link.from);
        let is_at_start = start.is_some_and(|start| level(start - seen.from).length() < seen.figure.radius);
        (self.was_waiting && !was_waiting && !is_at_start).then(|| "began to wait at no link".into())
    }

    fn trespass(&mut self, seen: &Observed<'_>, shut: Option<Aabb>) -> Option<String> {
        let is_within = |depth: Real| {
            shut.is_some_and(|it| it.add_half_extents(v(-depth, 0.0, -depth)).contains_local_point(seen.feet))
        };
        let is_its_own_way =
            self.since_push > AFTER_PUSH && seen.walker.is_grounded() && seen.nearby.speed == 0.0 && !seen.is_jostled;
        self.is_off_lawn = shut.is_some() && is_its_own_way && (self.is_off_lawn || !is_within(0.0));
        (self.is_off_lawn && is_within(TRESPASS * seen.figure.radius))
            .then(|| "walked onto ground that is shut to it".into())
    }

    fn fall(&mut self, seen: &Observed<'_>, navigator: &Navigator) -> Option<String> {
        use WalkerState::*;
        let drop = self.last_held.map_or(0.0, |height| height - seen.feet.y);
        // One that has just run off a crest counts as grounded for a moment, while it still rises.
        let is_on_foot = seen.walker.is_grounded() && (seen.walker.ground().is_some() || seen.velocity().y <= 0.0);
        let is_held = is_on_foot || matches!(seen.walker.state(), Climbing | Hanging | Mantling | Swimming);
        if is_held || self.since_push < AFTER_PUSH {
            self.last_held = (self.since_push >= AFTER_PUSH).then_some(seen.feet.y);
        }
        // The mesh has heights to within a step.
        let allowed = navigator.config().max_drop? + seen.walker.config().ground.step_height;
        self.last_held.take_if(|_| drop > allowed).map(|_| format!("fell further than it may: {drop:.2} m"))
    }

    fn status(&mut self, seen: &Observed<'_>, status: Status, task: Dispatcher) -> Option<String> {
        let (config, dt) = (seen.walker.config(), seen.stepped.dt());
        let pace = seen.walker.ground().map_or(1.0, |ground| seen.stepped.surface(ground.collider).speed_factor());
        let has_headway = status != Status::Running
            || self.keeps_station
            || self.headway.0.distance(seen.feet) > LEAST_HEADWAY * config.body.radius;
        self.headway = if has_headway { (seen.feet, 0.0) } else { (self.headway.0, self.headway.1 + dt * pace) };
        if self.headway.1 > HEADWAY_TIME {
            return Some("was running and got nowhere".into());
        }
        let goal = self.goal?;
        // A status is from before the step.
        let (off, near) = (seen.from - goal, 0.2 * scale_of(config));
        let is_there = level(off).length() <= near && off.y.abs() <= config.body.height;
        let is_free = || is_free(seen, goal) && can_stay_at(seen, goal);
        self.has_arrived |= status == Status::Done;
        let is_done_elsewhere = status == Status::Done && !is_there && self.since_push > AFTER_PUSH;
        self.time_to_notice = if is_done_elsewhere && !is_free() { NOTICING_TIME } else { self.time_to_notice - dt };
        if is_done_elsewhere && self.time_to_notice <= 0.0 {
            self.headway.1 = 0.0;
            return self.goal.take().map(|_| format!("was done too soon: {:.2} m from a free place", off.length()));
        }
        let is_late = (-dt..0.0).contains(&task.seconds_left) && !self.has_arrived && !self.is_way_in_doubt;
        let should_be_there = task.can_walk_there && is_free();
        self.has_given_up |= status == Status::Unreachable || (status == Status::Blocked && !can_stay_at(seen, goal));
        (is_late && (should_be_there || (status == Status::Running && !self.has_given_up)))
            .then(|| format!("was {status:?} when its time was up: {off:.1} off"))
    }
}

/// Whether nothing else is by `place`, nor has been just now. A crowd may have it, or have had it at the last look.
fn is_free(seen: &Observed<'_>, place: Vector) -> bool {
    let (world, body) = (seen.stepped.world, seen.walker.config().body);
    let step = seen.walker.config().ground.step_height;
    let column = |radius: Real| Cylinder::new(0.5 * (body.height - step), radius);
    let pose = Pose::from_translation(place + Vector::Y * body.height.midpoint(step));
    let others = QueryFilter::new().exclude_sensors().exclude_rigid_body(seen.walker.body());
    let has_left = |(handle, other): (RigidBodyHandle, &RigidBody)| {
        handle != seen.walker.body()
            && other.translation().distance(place)
                < other.linvel().length().max(if other.is_sleeping() || other.is_fixed() {
                    0.0
                } else {
                    4.0 * body.radius
                })
    };
    let down = Ray::new(place + Vector::Y * step, Vector::NEG_Y);
    // A machine that is a mesh is hollow.
    let encloses = |(_, it): (_, &Collider)| {
        it.shape().as_trimesh().is_some()
            && it.parent().is_some_and(|body| world.bodies[body].is_kinematic())
            && it
                .shape()
                .compute_local_aabb()
                .contains_local_point(it.position().inverse_transform_point(place + Vector::Y * step))
    };
    world.intersect_shape(pose, &column(1.1 * body.radius), others).next().is_none()
        && !world.colliders.iter().any(encloses)
        && world.cast_ray(&down, step, true, QueryFilter::only_dynamic().exclude_sensors()).is_none()
        && !world.bodies.iter().any(has_left)
}

/// Whether the ground at `place` is slow enough for the walker to get anywhere against it, and has the grip for its slope.
fn can_stay_at(seen: &Observed<'_>, place: Vector) -> bool {
    let (world, config) = (seen.stepped.world, seen.walker.config());
    let solids = world.query_pipeline_with_filter(QueryFilter::exclude_dynamic().exclude_sensors());
    let (fastest, ball) = (0.7 * config.stride.speed * seen.walker.speed_scale(), Ball::new(config.body.radius));
    let is_fast = |(ground, _)| seen.stepped.carrying_velocity(ground, place).length() > fastest;
    let is_slippery = |(ground, hit): (ColliderHandle, RayIntersection)| is_slippery(seen, ground, hit.normal);
    let down = Ray::new(place + Vector::Y * config.ground.step_height, Vector::NEG_Y);
    !solids.intersect_shape(Pose::from_translation(place), &ball).any(is_fast)
        && !solids.cast_ray_and_get_normal(&down, config.body.height, true).is_some_and(is_slippery)
}

fn is_slippery(seen: &Observed<'_>, ground: ColliderHandle, normal: Vector) -> bool {
    let firm = GRAVITY * seen.walker.config().ground.slope_limit.sin();
    GRAVITY * level(normal).length() > seen.stepped.surface(ground).traction().unwrap_or(firm)
}
