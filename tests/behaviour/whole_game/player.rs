//! The random input to one walker.

use fastrand::Rng;

use super::level::HALF_WIDTH;
use super::orders::{Build, Order};
use crate::audit::stepped::{is_walker, loads_of, overlaps};
use crate::rig::*;

pub type Hero = Character<(Option<Navigator>, Option<Carry>, Option<Fly>, Option<Traversal>, Option<Parkour>)>;

/// A walker's size, against the default one.
pub fn scale_of(config: &WalkerConfig) -> Real {
    config.body.height / WalkerConfig::default().body.height
}

pub fn traversal_for(config: &WalkerConfig) -> Traversal {
    Traversal::default().scaled(scale_of(config)).unwrap()
}

pub fn parkour_for(config: &WalkerConfig) -> Parkour {
    Parkour::default().scaled(scale_of(config)).unwrap()
}

pub fn carry_for(config: &WalkerConfig) -> Carry {
    Carry::new(CarryConfig::default().scaled(scale_of(config))).unwrap()
}

pub fn fly_for(config: &WalkerConfig) -> Fly {
    Fly::new(FlyConfig::default().scaled(scale_of(config))).unwrap()
}

/// From where a walker on a rope starts, or is teleported to.
pub const TO_POST: Vector = Vector::new(0.0, 4.0, 0.0);

/// After this many seconds of finding no room to resume in, it is put somewhere else.
const GIVING_UP_TIME: Real = 0.1;

#[derive(Clone, Copy)]
enum Burden {
    None,
    /// It is tied to a post.
    Rope,
    /// On a fixed joint.
    Box,
    /// A second collider.
    Horse,
}

pub fn spawn_any(world: &mut PhysicsWorld, has_parkour: bool, rng: &mut Rng) -> Hero {
    let config = Build::any(rng).config();
    let burden = [Burden::Rope, Burden::Box, Burden::Horse].get(rng.usize(..14)).copied().unwrap_or(Burden::None);
    let (feet, velocity) = free_place(world, &config, matches!(burden, Burden::Box | Burden::Horse), Vector::ZERO, rng);
    let walker = Walker::spawn_moving(world, feet, velocity, config).unwrap();
    let scale = scale_of(&config);
    match burden {
        Burden::None => {}
        Burden::Rope => {
            let post = world.insert_body(RigidBodyBuilder::fixed().translation(feet + TO_POST));
            world.insert_impulse_joint(post, walker.body(), RopeJointBuilder::new(6.0));
        }
        Burden::Box => {
            let (offset, half) = (v(0.0, 1.1 * scale, -config.body.radius - 0.35 * scale), 0.2 * scale);
            let body = RigidBodyBuilder::dynamic().translation(feet + offset).linvel(velocity);
            let (body, _) = world.insert(body, ColliderBuilder::cuboid(half, half, half).mass(2.0));
            world.insert_impulse_joint(walker.body(), body, FixedJointBuilder::new().local_anchor1(offset));
        }
        Burden::Horse => {
            let horse = ColliderBuilder::capsule_z(0.7 * scale, 0.3 * scale).translation(Vector::Y * 0.75 * scale);
            world.insert_collider(horse.density(0.0), Some(walker.body()));
        }
    }

    // A box is where its hands would be.
    let carry = (has_parkour && !matches!(burden, Burden::Box)).then(|| carry_for(&config));
    let fly = (rng.u8(..5) == 0).then(|| fly_for(&config));
    let traversal = (rng.bool() && !has_parkour).then(|| traversal_for(&config));
    Character::new(walker, (None, carry, fly, traversal, has_parkour.then(|| parkour_for(&config))))
}

/// A place on or above the top of something, with room for the walker, and the velocity of what is there.
pub fn free_place(
    world: &PhysicsWorld,
    config: &WalkerConfig,
    has_load: bool,
    origin: Vector,
    rng: &mut Rng,
) -> (Vector, Vector) {
    let queries = world.query_pipeline_with_filter(QueryFilter::new().exclude_sensors());
    let radius = config.body.radius + if has_load { 0.75 * scale_of(config) } else { 0.0 };
    let (low, high) = (config.ground.step_height, config.body.height + config.body.radius);
    let space = Cylinder::new(0.5 * (high - low), radius + 0.05);
    let is_free = |pose: Pose| {
        queries
            .intersect_aabb_conservative(space.compute_aabb(&pose))
            .all(|(_, it)| !overlaps(&pose, &space, it.position(), it.shape()))
    };
    loop {
        let above = v(between(rng, -HALF_WIDTH, HALF_WIDTH), 12.0, between(rng, -HALF_WIDTH, HALF_WIDTH));
        let ray = Ray::new(origin + above, Vector::NEG_Y);
        let Some((below, drop)) = queries.cast_ray(&ray, 13.0, true) else { continue };
        let feet = ray.point_at(drop) + Vector::Y * if rng.bool() { 0.0 } else { between(rng, 0.0, 8.0) };
        // The queries do not know of walkers that have only just been put somewhere.
        let is_near = |body: &RigidBody| is_walker(body) && level(body.translation() - feet).length() < radius + 2.0;
        if is_free(Pose::from_translation(feet + Vector::Y * low.midpoint(high)))
            && !world.bodies.iter().any(|(_, body)| is_near(body))
        {
            let carrier = world.colliders[below].parent().map(|body| &world.bodies[body]);
            return (feet, carrier.map_or(Vector::ZERO, |body| level(body.velocity_at_point(feet))));
        }
    }
}

#[derive(Clone, Default)]
pub struct Player {
    /// Until the next change of input, in seconds.
    time_left: Real,
    /// The velocity of root motion, and how much longer it lasts.
    lunge: (Vector, Real),
    /// How much longer it stays suspended, or keeps reaching for things to pick up.
    suspended_for: Real,
    gathering_for: Real,
    /// Set to have the walker put somewhere else in the next tick.
    pub must_respawn: bool,
}

impl Player {
    /// This tick's orders.
    pub fn orders(&mut self, world: &PhysicsWorld, hero: &Hero, origin: Vector, rng: &mut Rng) -> Vec<Order> {
        let (dt, config) = (world.integration_parameters.dt, hero.walker.config());
        let has_load = loads_of(world, &hero.walker).next().is_some();
        let mut orders = Vec::new();
        self.time_left -= dt;
        let is_due = self.time_left <= 0.0;
        if is_due {
            self.time_left = between(rng, 0.2, 1.7);
            orders.push(steering(world, hero, origin, rng));
            if orders[0].releases_stick() == Some(true) && rng.u8(..3) == 0 {
                // Long enough to fall asleep.
                self.time_left = 5.0;
            }
            orders.extend([Order::Jump(false), Order::Jump(rng.u8(..3) == 0), Order::Crouch(rng.u8(..10) == 0)]);
            // A load does not change size with its carrier, nor does a capsule while its time stands still.
            let keeps_size = has_load || hero.walker.time_scale() == 0.0;
            orders.extend(
                self.rare_order(hero, rng).filter(|order| !(keeps_size && matches!(order, Order::Configure(_)))),
            );
            if hero.walker.time_scale() != 1.0 || rng.u8(..20) == 0 {
                orders.push(Order::TimeScale([1.0, 1.0, 1.0, 0.0, 0.25, 2.0][rng.usize(..6)]));
            }
            if orders.iter().any(|order| matches!(order, Order::TimeScale(0.0))) {
                orders.retain(|order| !matches!(order, Order::Configure(_)));
            }
        }
        // Most of those moves begin with a press at a run.
        if hero.abilities.4.is_some() && !is_due && self.time_left < 2.0 && rng.f32() < dt {
            orders.extend([Order::Jump(false), if rng.u8(..5) == 0 { Order::Crouch(true) } else { Order::Jump(true) }]);
        }
        let is_on_one_way = (hero.walker.ground().and_then(|ground| world.colliders.get(ground.collider)))
            .is_some_and(|ground| !ground.active_hooks().is_empty());
        if is_on_one_way && rng.f32() < dt {
            orders.push(Order::DropThrough);
        }
        if let Some(carry) = &hero.abilities.1 {
            orders.extend(self.use_hands(carry, hero, is_due, dt, rng));
            if let Some(order) = self.leave_or_return(world, hero, origin, is_due, rng) {
                // A throw would be lost, and a new size has no place to be fitted in.
                orders.retain(|order| order.throw(dt).is_none() && !matches!(order, Order::Configure(_)));
                orders.extend(order);
                self.lunge.1 = 0.0;
                return orders;
            }
        }
        if std::mem::take(&mut self.must_respawn) || (is_due && rng.u8(..12) == 0) {
            let (feet, velocity) = free_place(world, config, has_load, origin, rng);
            orders.retain(|order| order.throw(dt).is_none() && !matches!(order, Order::Configure(_)));
            orders.push(Order::Teleport(feet, velocity));
            self.lunge.1 = 0.0;
        }
        self.lunge.1 -= dt;
        if self.lunge.1 > 0.0 {
            orders.push(Order::MoveBy(self.lunge.0 * dt * hero.walker.time_scale()));
        }

        orders
    }

    fn use_hands(&mut self, carry: &Carry, hero: &Hero, is_due: bool, dt: Real, rng: &mut Rng) -> Option<Order> {
        self.gathering_for = if is_due && rng.bool() { self.time_left } else { self.gathering_for - dt };
        if carry.load().is_none() {
            return (self.gathering_for > 0.0 && rng.f32() < 20.0 * dt).then_some(Order::PickUp);
        }
        let speed = between(rng, 0.0, 8.0) * scale_of(hero.walker.config()).sqrt();
        (is_due && rng.u8(..4) == 0).then(|| Order::Throw(any_direction(rng) * speed))
    }

    /// It is `None` while the walker is in the world, and stays there.
    fn leave_or_return(
        &mut self,
        world: &PhysicsWorld,
        hero: &Hero,
        origin: Vector,
        is_due: bool,
        rng: &mut Rng,
    ) -> Option<Option<Order>> {
        if hero.walker.state() == WalkerState::Suspended {
            self.suspended_for -= world.integration_parameters.dt;
            if self.suspended_for < -GIVING_UP_TIME {
                let has_load = loads_of(world, &hero.walker).next().is_some();
                let (feet, velocity) = free_place(world, hero.walker.config(), has_load, origin, rng);
                return Some(Some(Order::ResumeAt(feet, velocity)));
            }
            let reach = hero.walker.config().body.height;
            let near = world.bodies[hero.body()].translation() + any_direction(rng) * reach * v(1.0, 0.5, 1.0);
            let is_in_yard = level(near - origin).abs().max_element() < HALF_WIDTH;
            return Some(
                (self.suspended_for < 0.0 && is_in_yard).then(|| Order::Resume(near.with_y(near.y.max(origin.y)))),
            );
        }
        // A game would untie it first.
        let ties = world.impulse_joints.attached_joints(hero.body()).count();
        let is_free = ties == hero.abilities.1.iter().filter_map(Carry::load).count();
        (is_due && is_free && !self.must_respawn && rng.u8(..25) == 0).then(|| {
            self.suspended_for = between(rng, 0.0, 0.5);
            Some(Order::Suspend)
        })
    }

    fn rare_order(&mut self, hero: &Hero, rng: &mut Rng) -> Option<Order> {
        let scale = scale_of(hero.walker.config());
        let rise = if rng.bool() { between(rng, 1.0, 8.0) } else { 0.0 };
        let throw = (bearing(rng.f32() * 360.0) * between(rng, 0.0, 10.0)).with_y(rise) * scale.sqrt();
        match rng.u8(..30) {
            0..3 => Some(Order::Dash),
            3 => Some(Order::Launch(throw)),
            4 => Some(Order::KnockBack(throw, between(rng, 0.1, 0.8))),
            5 => {
                self.lunge = (throw * v(1.0, 0.3, 1.0), between(rng, 0.1, 0.5));
                None
            }
            6 => Some(Order::Configure(Build::any(rng))),
            7..9 => Some(Order::SpeedScale([0.5, 1.0, 1.0, 1.6][rng.usize(..4)])),
            9..15 => hero.abilities.2.as_ref().map(|fly| Order::Fly(!fly.is_flying())),
            _ => None,
        }
    }
}

fn steering(world: &PhysicsWorld, hero: &Hero, origin: Vector, rng: &mut Rng) -> Order {
    let throttle = [1.0, 1.0, 1.0, 1.0, 0.3, 0.0][rng.usize(..6)];
    let (way, aim) = (bearing(rng.f32() * 360.0) * throttle, bearing(rng.f32() * 360.0));
    let place = origin + v(between(rng, -HALF_WIDTH, HALF_WIDTH), 0.0, between(rng, -HALF_WIDTH, HALF_WIDTH));
    let stick = Stick::new(way.x, way.z);
    match rng.u8(..10) {
        0 => Order::Strafe(way, aim),
        1 => Order::FirstPerson(way, aim),
        2 => Order::Tank(stick),
        3 => {
            let other = world.bodies.iter().nth(rng.usize(..world.bodies.len())).map(|(handle, _)| handle);
            let other = other.filter(|other| *other != hero.body() && rng.bool());
            Order::LockOn(other.map_or(Target::Point(place), Target::Body), stick)
        }
        _ => Order::Walk(way),
    }
}
