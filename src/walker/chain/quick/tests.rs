use rapier3d::parry::utils::Array2;

use super::*;
use crate::walker::chain::FullTick;
use crate::{Controller, Plan, Stick, Surface, WalkerConfig};

const TICKS: usize = 1500;

fn settings() -> [WalkerConfig; 4] {
    let mut sluggish = WalkerConfig::default().with_speed(3.0).with_turn_gain(3.0).with_local_forward(Vector::X);
    sluggish.stride.acceleration = Some(6.0);
    sluggish.stride.braking = Some(90.0);
    sluggish.turn.max_rate = Some(2.0);
    let sideways = WalkerConfig::default().with_up(Vector::new(1.0, 2.0, -2.0).normalize());
    [WalkerConfig::default(), sluggish, sideways, WalkerConfig::default().with_acceleration(None).scaled(0.5)]
}

#[test]
fn the_quick_path_gives_what_the_full_one_would() {
    let mut rng = fastrand::Rng::with_seed(9);
    let heights = Array2::new(60, 60, (0..3600).map(|_| rng.f32() * 0.15).collect());
    let field = HeightField::new(heights, Vector::new(120.0, 1.0, 120.0));
    let (vertices, triangles) = field.to_trimesh();
    let mesh = ColliderBuilder::trimesh(vertices, triangles).unwrap();
    let field = ColliderBuilder::new(SharedShape::new(field));
    let slab = ColliderBuilder::cuboid(60.0, 0.1, 60.0).rotation(Vector::X * 0.3);
    for (config, rate) in settings().into_iter().zip([60.0, 30.0, 144.0, 240.0]) {
        for ground in [&mesh, &field, &slab] {
            for is_ship in [false, true] {
                let (world, walker) = stand_on(ground.clone(), is_ship, config, rate);
                let quick = compare(world, walker, &mut rng, fidget);
                assert!(quick.on_ground > TICKS * 3 / 4, "only {} quick ticks", quick.on_ground);
            }
        }
    }
}

#[test]
fn the_quick_path_falls_as_the_full_one_would() {
    let mut rng = fastrand::Rng::with_seed(10);
    for (mut config, rate) in settings().into_iter().zip([60.0, 30.0, 144.0, 240.0]) {
        config.jump.height = 3.0;
        config.jump.air_jumps = 1;
        let (world, walker) = stand_on(ColliderBuilder::cuboid(400.0, 0.1, 400.0), false, config, rate);
        let quick = compare(world, walker, &mut rng, leap_about);
        assert!(quick.in_air > TICKS / 3, "only {} quick ticks", quick.in_air);
    }
}

fn stand_on(ground: ColliderBuilder, is_ship: bool, config: WalkerConfig, rate: Real) -> (PhysicsWorld, Walker) {
    let tilt = Pose::from_rotation(Rotation::from_rotation_arc(Vector::Y, config.up));
    let mut world = PhysicsWorld { gravity: config.up * -9.81, ..PhysicsWorld::default() };
    world.integration_parameters.dt = 1.0 / rate;
    let pose = tilt * ground.position;
    let ship =
        RigidBodyBuilder::kinematic_velocity_based().linvel(tilt * Vector::new(1.0, 0.1, 0.0)).angvel(config.up * 0.1);
    let ship = is_ship.then(|| world.insert_body(ship));
    world.insert_collider(ground.position(pose).density(0.0), ship);
    let walker = Walker::spawn(&mut world, config.up * 0.15, config).unwrap();
    (world, walker)
}

#[derive(Default)]
struct QuickTicks {
    on_ground: usize,
    in_air: usize,
}

fn compare(
    mut world: PhysicsWorld,
    mut walker: Walker,
    rng: &mut fastrand::Rng,
    play: fn(&mut Walker, &mut PhysicsWorld, &mut fastrand::Rng),
) -> QuickTicks {
    let mud = |_, _: &Collider| Surface::default().with_speed_factor(0.8);
    let mut quick_ticks = QuickTicks::default();
    for tick in 0..TICKS {
        if tick % 25 == 0 {
            play(&mut walker, &mut world, rng);
        }
        let view = View::from(&world).with_surfaces(&mud);
        let body = &world.bodies[walker.body()];
        walker.report.begin_tick();
        // With no cache to go by, the full path searches all round.
        let mut full = walker.clone();
        full.cache.distrust_index();
        let quick = walker.has_only_to_steer(&Orders::NONE).then(|| walker.plan_quickly(&view, body, &Orders::NONE));
        let plan = match quick.flatten().map(Plan::from) {
            Some(plan) => {
                assert_agree(&plan, &FullTick::plan(&mut full, &view, body, &Orders::NONE), &walker, &full);
                match walker.support.is_firm() {
                    true => quick_ticks.on_ground += 1,
                    false => quick_ticks.in_air += 1,
                }
                plan
            }
            None => walker.plan(&view),
        };
        plan.apply(&mut world).unwrap();
        world.step();
    }
    quick_ticks
}

fn fidget(walker: &mut Walker, world: &mut PhysicsWorld, rng: &mut fastrand::Rng) {
    let mut any = || Vector::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
    // A direction that is almost straight up has no angle to speak of.
    let up = walker.config().up;
    let [direction, aim] = [any(), any()].map(|way| {
        let level = way.reject_from_normalized(up);
        level + up * (way.dot(up) * level.length())
    });
    let shove = any();
    match rng.usize(..4) {
        0 => walker.strafe(direction, aim),
        1 => walker.tank(Stick::new(direction.x, direction.y)),
        _ => walker.walk(direction),
    }
    walker.set_speed_scale(0.5 + rng.f32());
    walker.set_crouch(rng.u8(..5) == 0);
    let shove = shove.reject_from_normalized(up) * 50.0 * walker.config().unit();
    world.bodies[walker.body()].apply_impulse(shove, true);
}

fn leap_about(walker: &mut Walker, world: &mut PhysicsWorld, rng: &mut fastrand::Rng) {
    fidget(walker, world, rng);
    walker.set_jump(rng.u8(..3) > 0);
    match rng.usize(..8) {
        0 => walker.launch(walker.config().up * 5.0 + Vector::X * 3.0),
        1 => walker.walk(Vector::ZERO),
        _ => {}
    }
}

#[track_caller]
fn assert_agree(quick_plan: &Plan, full_plan: &Plan, quick: &Walker, full: &Walker) {
    let [linvel, angvel] =
        [Plan::linvel, Plan::angvel].map(|part| part(quick_plan).unwrap().distance(part(full_plan).unwrap()));
    assert!(linvel < 2.0e-3 && angvel < 1.0e-3, "the velocities differ by {linvel} and {angvel}");
    assert!(quick.motor.own().distance(full.motor.own()) < 1.0e-4);
    assert!((quick.ground_speed() - full.ground_speed()).abs() < 1.0e-4);
    assert!((quick.motor.vertical() - full.motor.vertical()).abs() < 1.0e-3);
    assert_eq!(quick.state(), full.state());
    assert_eq!(quick.events(), full.events());
    if !quick.support.is_firm() {
        assert_eq!(quick.can_jump(), full.can_jump());
        assert_eq!(quick.jump.is_rising(), full.jump.is_rising());
    }
}
