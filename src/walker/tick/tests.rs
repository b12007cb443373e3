//! Open space and the shortlist only make sensing cheap, so a walker that has neither must do the same.

use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

use crate::{Character, Controller, Plan, Stick, Surface, Traversal, View, Walker, WalkerConfig, WalkerState};

const TICKS: usize = 3000;
const WALKERS: usize = 4;
/// Of the walled yard.
const HALF_WIDTH: Real = 9.0;

type Hero = Character<Option<Traversal>>;

fn settings() -> [WalkerConfig; 4] {
    let mut sluggish = WalkerConfig::default().with_speed(3.0).with_turn_gain(3.0).with_local_forward(Vector::X);
    sluggish.stride.acceleration = Some(6.0);
    sluggish.stride.braking = Some(90.0);
    sluggish.turn.max_rate = Some(2.0);
    let mut sideways = WalkerConfig::default().with_up(Vector::new(1.0, 2.0, -2.0).normalize());
    sideways.jump.air_jumps = 1;
    [WalkerConfig::default(), sluggish, sideways, WalkerConfig::default().with_acceleration(None).scaled(0.5)]
}

#[test]
fn cheap_sensing_gives_what_a_full_search_would() {
    let mut rng = fastrand::Rng::with_seed(9);
    let heights = Array2::new(16, 16, (0..256).map(|_| rng.f32() * 0.15).collect());
    let field = HeightField::new(heights, Vector::new(30.0, 1.0, 30.0));
    let (vertices, triangles) = field.to_trimesh();
    let mesh = ColliderBuilder::trimesh(vertices, triangles).unwrap();
    let field = ColliderBuilder::new(SharedShape::new(field));
    let slab = ColliderBuilder::cuboid(15.0, 0.1, 15.0).rotation(Vector::X * 0.1);
    let mut seen = Seen::default();
    for (config, rate) in settings().into_iter().zip([60.0, 30.0, 144.0, 240.0]) {
        for ground in [&mesh, &field, &slab] {
            for is_ship in [false, true] {
                println!("at {rate} Hz on a {:?}, ship: {is_ship}", ground.shape.shape_type());
                let (world, heroes) = yard(ground.clone(), is_ship, config, rate);
                compare(world, heroes, &mut rng, &mut seen);
            }
        }
    }
    let Seen { in_open, in_open_air, at_walls, at_walkers, with_abilities } = seen;
    assert!(in_open > 20_000 && in_open_air > 5_000, "{seen:?}");
    assert!(at_walls > 2_000 && at_walkers > 200 && with_abilities > 200, "{seen:?}");
}

/// Walls, a kerb and a ledge on `ground`, and walkers of which every other one has abilities.
fn yard(ground: ColliderBuilder, is_ship: bool, config: WalkerConfig, rate: Real) -> (PhysicsWorld, Vec<Hero>) {
    let tilt = Pose::from_rotation(Rotation::from_rotation_arc(Vector::Y, config.up));
    let mut world = PhysicsWorld { gravity: config.up * -9.81, ..PhysicsWorld::default() };
    world.integration_parameters.dt = 1.0 / rate;
    let ship =
        RigidBodyBuilder::kinematic_velocity_based().linvel(tilt * Vector::new(1.0, 0.1, 0.0)).angvel(config.up * 0.1);
    let ship = is_ship.then(|| world.insert_body(ship));
    let walls = [Vector::X, Vector::NEG_X, Vector::Z, Vector::NEG_Z].map(|side| {
        let half = Vector::splat(HALF_WIDTH) - side.abs() * (HALF_WIDTH - 0.5);
        ColliderBuilder::cuboid(half.x, half.y, half.z).translation(side * HALF_WIDTH)
    });
    let kerb = ColliderBuilder::cuboid(1.0, 0.3, 1.0).translation(Vector::X * 3.0);
    let ledge = ColliderBuilder::cuboid(1.0, 2.3, 2.0).translation(Vector::X * -3.0);
    for collider in walls.into_iter().chain([ground, kerb, ledge]) {
        let pose = tilt * collider.position;
        world.insert_collider(collider.position(pose).density(0.0), ship);
    }
    let hero = |index: usize| {
        let walker = Walker::spawn(&mut world, tilt * Vector::new(0.0, 0.3, index as Real - 1.5), config).unwrap();
        Character::new(walker, (index % 2 == 1).then(Traversal::default))
    };
    let heroes = (0..WALKERS).map(hero).collect();
    (world, heroes)
}

/// How many ticks of each kind were compared.
#[derive(Clone, Copy, Debug, Default)]
struct Seen {
    in_open: usize,
    in_open_air: usize,
    at_walls: usize,
    at_walkers: usize,
    with_abilities: usize,
}

fn compare(mut world: PhysicsWorld, mut heroes: Vec<Hero>, rng: &mut fastrand::Rng, seen: &mut Seen) {
    let mud = |_, _: &Collider| Surface::default().with_speed_factor(0.8);
    for tick in 0..TICKS {
        if tick % 50 == 0 {
            heroes.iter_mut().for_each(|hero| fidget(&mut hero.walker, &mut world, rng));
        }
        let view = View::from(&world).with_surfaces(&mud);
        let plan = |hero: &mut Hero| {
            let mut full = hero.clone();
            full.walker.cache.forget();
            let plan = hero.plan(&view);
            assert_agree(&plan, &full.plan(&view), &hero.walker, &full.walker);
            let walker = &hero.walker;
            let is_walker = |collider: ColliderHandle| world.colliders[collider].shape().as_capsule().is_some();
            seen.in_open += usize::from(walker.is_grounded() && walker.cache.open.has_only_ground());
            seen.in_open_air += usize::from(walker.cache.open.is_alone_in_air());
            seen.at_walls += usize::from(walker.hits().iter().any(|hit| !is_walker(hit.collider)));
            seen.at_walkers += usize::from(walker.hits().iter().any(|hit| is_walker(hit.collider)));
            seen.with_abilities +=
                usize::from(matches!(walker.state(), WalkerState::Hanging | WalkerState::WallSliding));
            plan
        };
        let plans: Vec<_> = heroes.iter_mut().map(plan).collect();
        plans.into_iter().for_each(|plan| plan.apply(&mut world).unwrap());
        world.step();
    }
}

fn fidget(walker: &mut Walker, world: &mut PhysicsWorld, rng: &mut fastrand::Rng) {
    let [direction, aim, shove] = [(); 3].map(|()| Vector::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0);
    let up = walker.config().up;
    match rng.usize(..12) {
        0 | 1 => walker.strafe(direction, aim),
        2 => walker.tank(Stick::new(direction.x, direction.y)),
        3 => walker.walk(Vector::ZERO),
        4 => walker.launch(up * 5.0 + direction * 3.0),
        5..8 => {}
        _ => walker.walk(direction * 2.0),
    }
    walker.set_speed_scale(0.5 + rng.f32());
    walker.set_crouch(rng.u8(..5) == 0);
    walker.set_jump(rng.u8(..3) == 0);
    let shove = shove.reject_from_normalized(up) * 50.0 * walker.size().unit;
    world.bodies[walker.body()].apply_impulse(shove, true);
}

#[track_caller]
fn assert_agree(cheap_plan: &Plan, full_plan: &Plan, cheap: &Walker, full: &Walker) {
    let [cheap_motor, full_motor] = [cheap, full].map(|walker| walker.parts.memory.motor);
    let linvel = cheap_motor.planned().distance(full_motor.planned());
    let angvel = cheap_plan.angvel().unwrap().distance(full_plan.angvel().unwrap());
    assert!(linvel < 2.0e-3 && angvel < 1.0e-3, "the velocities differ by {linvel} and {angvel}:\n{cheap:?}\n{full:?}");
    assert!(cheap_motor.own().distance(full_motor.own()) < 1.0e-4);
    assert!((cheap_motor.vertical() - full_motor.vertical()).abs() < 1.0e-3);
    let reports = |walker: &Walker| (walker.state(), walker.is_grounded(), walker.can_jump(), walker.ground_speed());
    assert_eq!(reports(cheap), reports(full));
    assert_eq!(cheap.events(), full.events());
    assert_eq!(cheap.hits(), full.hits());
}
