//! The random tasks of one navigator, in a game that has a mesh.

use fastrand::Rng;

use super::level::{HALF_WIDTH, Level};
use super::mesh_keeper::MeshKeeper;
use super::orders::{Build, Order};
use super::player::{Hero, free_place, scale_of, traversal_for};
use crate::rig::*;

/// In m/s, for a default walker.
const SPEEDS: [Real; 8] = [0.2, 0.8, 1.5, 3.0, 5.0, 5.0, 8.0, 12.0];

pub fn spawn_navigator(world: &mut PhysicsWorld, build: Build, rng: &mut Rng) -> Hero {
    let config = build.config();
    let (feet, velocity) = free_place(world, &config, false, Vector::ZERO, rng);
    let mut settings = NavigatorConfig::default();
    settings.max_drop = Some([0.8, 2.5][rng.usize(..2)]);
    settings.priority = u8::from(rng.u8(..8) == 0);
    let navigator = Navigator::new(settings.scaled(scale_of(&config))).unwrap();
    let walker = Walker::spawn_moving(world, feet, velocity, config).unwrap();
    Character::new(walker, (Some(navigator), None, None, rng.bool().then(|| traversal_for(&config)), None))
}

/// What a game knows of the ground that its navigators are on.
pub struct Map<'a> {
    pub level: &'a Level,
    /// The land's.
    pub mesh: &'a NavMesh,
    pub keeper: &'a MeshKeeper,
    pub origin: Vector,
}

impl Map<'_> {
    pub fn lawn(&self) -> Option<Aabb> {
        self.keeper.lawn.map(|lawn| lawn.translated(self.origin))
    }
}

/// What a navigator has been told, and how long it has for that.
#[derive(Clone, Copy, Default)]
pub struct Dispatcher {
    pub seconds_left: Real,
    /// Whether it has been sent to a place that it can walk to from where it was.
    pub can_walk_there: bool,
    pub keeps_off_lawn: bool,
}

impl Dispatcher {
    pub fn orders(&mut self, world: &PhysicsWorld, map: &Map<'_>, hero: &Hero, rng: &mut Rng) -> Vec<Order> {
        let Map { level, mesh, origin, .. } = *map;
        let (dt, config) = (world.integration_parameters.dt, hero.walker.config());
        let (feet, status) = (world.bodies[hero.body()].translation(), hero.abilities.0.as_ref().unwrap().status());
        if let Some(link) = hero.abilities.0.as_ref().and_then(Navigator::awaited_link).and_then(|id| mesh.link(id)) {
            self.seconds_left += dt;
            let is_due = rng.f32() < 2.0 * dt && has_room_at(world, config, link.to);
            return if is_due { vec![Order::Teleport(link.to, Vector::ZERO), Order::FinishLink] } else { Vec::new() };
        }
        if !map.keeper.is_all_loaded() && self.seconds_left > 0.0 {
            // Meanwhile it may go the wrong way, and then has to come back.
            self.seconds_left += 2.0 * dt;
        }
        // Its time is reckoned from its speed, so it runs slower in mud.
        let ground = hero.walker.ground().and_then(|ground| world.colliders.get(ground.collider));
        self.seconds_left -= dt * ground.map_or(1.0, |ground| level.surface_of(ground).speed_factor());
        let may_rest = status == Status::Done || (status == Status::Unreachable && !self.can_walk_there);
        let has_rested = may_rest && rng.f32() < 0.5 * dt;
        if !(has_rested || self.seconds_left < -dt) || !hero.walker.is_grounded() {
            return Vec::new();
        }
        let speed = SPEEDS[rng.usize(..SPEEDS.len())] * scale_of(config).sqrt();
        let range = (4.0 * speed + 2.0).min(2.0 * HALF_WIDTH);
        let mut anywhere = || {
            let above = feet + bearing(rng.f32() * 360.0) * rng.f32() * range - origin;
            let ray = Ray::new(
                origin + above.clamp(Vector::splat(-HALF_WIDTH), Vector::splat(HALF_WIDTH)).with_y(12.0),
                Vector::NEG_Y,
            );
            let hit = world
                .query_pipeline_with_filter(QueryFilter::only_fixed().exclude_sensors())
                .cast_ray(&ray, 20.0, true);
            hit.map_or(feet, |(_, drop)| ray.point_at(drop))
        };
        let places = [anywhere(), anywhere(), anywhere(), anywhere()];
        let highest = places.into_iter().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
        let others = || world.bodies.iter().filter(|(body, it)| *body != hero.body() && !it.colliders().is_empty());
        let other = others()
            .nth(rng.usize(..others().count().max(1)))
            .map_or(Target::Point(highest), |(body, _)| Target::Body(body));
        let is_on_mesh = mesh.nearest_point(feet).is_some_and(|nearest| nearest.distance(feet) < config.body.radius);
        // From in deep water, a random point may be one that only a swimmer can get to.
        let chest = feet + Vector::Y * (0.7 * config.body.height);
        let is_in_water =
            world.intersect_point(chest, QueryFilter::new()).any(|(_, it)| level.surface_of(it).is_water());
        let on_foot = mesh.random_point(feet, range, rng.u64(..)).filter(|_| is_on_mesh && !is_in_water);
        let kind = rng.u8(..20);
        let order = match kind {
            0..8 => Order::GoTo(on_foot.unwrap_or(places[0])),
            8 if !level.decks.is_empty() => {
                Order::GoAboard(Target::OnBody(level.decks[rng.usize(..level.decks.len())], v(0.0, 0.3, 1.0)))
            }
            8..15 => Order::GoTo(highest),
            15 => Order::Patrol(places[0], highest),
            16 => Order::Follow(other, between(rng, 1.0, 4.0)),
            17 => Order::Flee(other, between(rng, 3.0, 20.0)),
            18 => Order::Surround(other, between(rng, 1.5, 4.0)),
            _ => Order::Wander(feet, range, rng.u64(..)),
        };
        let lawn_cost = [None, Some(1.0), Some(5.0)][rng.usize(..3)];
        self.keeps_off_lawn = lawn_cost.is_none();
        let is_shut = |place: Vector| {
            self.keeps_off_lawn
                && map.lawn().is_some_and(|lawn| lawn.add_half_extents(Vector::ONE).contains_local_point(place))
        };
        self.can_walk_there = kind < 8 && on_foot.is_some_and(|place| !is_shut(place));
        self.seconds_left = if kind < 15 { 15.0 + 3.0 * range / speed } else { 8.0 };
        vec![Order::SpeedScale(speed / config.stride.speed), Order::LawnCost(lawn_cost), order]
    }
}

/// Whether nothing that moves is near `place`, and nothing at all is in the way of a walker there.
fn has_room_at(world: &PhysicsWorld, config: &WalkerConfig, place: Vector) -> bool {
    let (body, step) = (config.body, config.ground.step_height);
    let pose = Pose::from_translation(place + Vector::Y * body.height.midpoint(step));
    let is_clear = |radius: Real, filter: QueryFilter| {
        let column = Cylinder::new(0.5 * (body.height - step), radius);
        world.intersect_shape(pose, &column, filter.exclude_sensors()).next().is_none()
    };
    let is_near =
        |other: &RigidBody| !other.is_fixed() && level(other.translation() - place).length() < 3.0 * body.radius;
    is_clear(0.9 * body.radius, QueryFilter::new())
        && is_clear(3.0 * body.radius, QueryFilter::exclude_fixed())
        && !world.bodies.iter().any(|(_, other)| is_near(other))
}
