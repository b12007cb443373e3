//! Platforms that are solid only from above.

use crate::rig::*;
use crate::storage::{load_both, write_fixture};

struct Hooks;

impl PhysicsHooks for Hooks {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let passes = |body: Option<RigidBodyHandle>, platform| {
            body.is_some_and(|body| passes_one_way(body, &pair.colliders[platform], pair.bodies, pair.colliders))
        };
        let is_passing = passes(pair.rigid_body1, pair.collider2) || passes(pair.rigid_body2, pair.collider1);
        (!is_passing).then(SolverFlags::default)
    }
}

fn surface(_: ColliderHandle, collider: &Collider) -> Surface {
    Surface::default().with_one_way(!collider.active_hooks().is_empty())
}

fn physics(world: &mut PhysicsWorld) -> Physics<'_> {
    Physics::from(world).with_surfaces(&surface)
}

/// A deck that moves at `velocity`, with platforms 1, 2 and 3 times `scale` above it.
fn under_platforms(rate: Real, scale: Real, velocity: Vector) -> (Rig, RigidBodyHandle) {
    let mut world = world_at(rate);
    let (ship, _) = world.insert(RigidBodyBuilder::kinematic_velocity_based().linvel(velocity), cuboid_of(floor()));
    for top in [scale, 2.0 * scale, 3.0 * scale] {
        let platform = cuboid_of(block([-3.0, top - 0.1 * scale, -3.0], [3.0, top, 3.0]));
        world.insert_collider(platform.active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS), Some(ship));
    }
    let walker = Walker::spawn_moving(&mut world, Vector::ZERO, velocity, WalkerConfig::default().scaled(scale));
    (Rig::around(world, walker.unwrap()), ship)
}

fn run(rig: &mut Rig, seconds: Real) {
    for _ in 0..rig.ticks_in(seconds) {
        rig.tick_with(|walker, world| {
            walker.update(&mut physics(world)).unwrap();
            world.step_with_events(&Hooks, &());
        });
    }
}

#[test]
fn each_jump_takes_it_up_through_one_platform_at_any_size_and_on_a_ship() {
    at_each_rate_for(pairs(&[0.5, 1.0, 3.0], &[Vector::ZERO, v(6.0, 1.0, 0.0)]), |rate, (scale, velocity)| {
        let (mut rig, ship) = under_platforms(rate, scale, velocity);
        for storey in 0..=3 {
            rig.walker.set_jump(storey > 0);
            run(&mut rig, 2.5);
            rig.walker.set_jump(false);
            let aboard = rig.feet() - rig.world.bodies[ship].translation();
            assert_at(aboard, Vector::Y * (storey as Real * scale), 0.05 * scale);
            assert_eq!(rig.walker.height(), rig.walker.config().body.height);
        }
    });
}

#[test]
fn it_walks_through_one_at_its_chest_and_lands_on_one_from_a_height() {
    at_each_rate(|rate| {
        let (mut rig, _) = under_platforms(rate, 1.0, Vector::ZERO);
        rig.walker.teleport(&mut rig.world, Vector::X * -6.0).unwrap();
        rig.walker.walk(Vector::X);
        run(&mut rig, 3.0);
        assert!(rig.feet().x > 6.0 && rig.feet().y.abs() < 0.01, "at {}", rig.feet());

        rig.walker.walk(Vector::ZERO);
        rig.walker.teleport(&mut rig.world, Vector::Y * 60.0).unwrap();
        run(&mut rig, 5.0);
        assert_at(rig.feet(), Vector::Y * 3.0, 0.01);
    });
}

#[test]
fn a_replay_jumps_through_one_and_lands_on_it() {
    at_each_rate(|rate| {
        let (mut rig, _) = under_platforms(rate, 1.0, Vector::ZERO);
        run(&mut rig, 0.2);
        rig.walker.set_jump(true);
        let snapshot = rig.walker.snapshot(&View::from(&rig.world)).unwrap();
        run(&mut rig, 1.5);
        rig.walker.restore(&mut physics(&mut rig.world), &snapshot).unwrap();
        for _ in 0..rig.ticks_in(1.5) {
            rig.walker.advance_alone(&mut physics(&mut rig.world)).unwrap();
        }
        assert_at(rig.feet(), Vector::Y, 0.01);
    });
}

#[test]
fn each_drop_takes_it_down_through_one_platform_at_any_size_and_on_a_ship() {
    let velocities = [Vector::ZERO, v(6.0, 1.0, 0.0), v(0.0, -3.0, 0.0)];
    at_each_rate_for(pairs(&[0.5, 1.0, 3.0], &velocities), |rate, (scale, velocity)| {
        let (mut rig, ship) = under_platforms(rate, scale, velocity);
        rig.walker.teleport_moving(&mut rig.world, Vector::Y * 3.0 * scale, Vector::ZERO, velocity).unwrap();
        // On a still deck it is asleep by then.
        run(&mut rig, 3.0);
        for storey in [2.0, 1.0, 0.0, 0.0] {
            rig.walker.drop_through();
            run(&mut rig, 1.5);
            assert_at(rig.feet() - rig.world.bodies[ship].translation(), Vector::Y * storey * scale, 0.05 * scale);
        }
    });
}

fn on_top_platform(rate: Real) -> Rig {
    let (mut rig, _) = under_platforms(rate, 1.0, Vector::ZERO);
    rig.walker.teleport(&mut rig.world, Vector::Y * 3.0).unwrap();
    run(&mut rig, 0.5);
    rig
}

#[test]
fn a_drop_is_a_free_fall_from_its_first_tick_and_takes_the_place_of_a_jump() {
    at_each_rate(|rate| {
        let mut rig = on_top_platform(rate);
        rig.walker.set_input(WalkerInput::default().with_jump(true).with_drop_through(true));
        run(&mut rig, 1.0 / 3.0);
        assert_at(rig.feet(), Vector::Y * (3.0 - 0.5 * GRAVITY / 9.0), 0.005);
        run(&mut rig, 1.0);
        assert_at(rig.feet(), Vector::Y * 2.0, 0.01);
    });
}

#[test]
fn a_drop_is_not_kept_for_later_when_it_is_asked_for_in_the_air_or_forgotten() {
    let mut rig = on_top_platform(60.0);
    rig.walker.drop_through();
    rig.walker.forget_presses();
    rig.walker.launch(Vector::Y * 3.0);
    run(&mut rig, 0.5);
    rig.walker.drop_through();
    run(&mut rig, 1.0);
    assert_at(rig.feet(), Vector::Y * 3.0, 0.01);
}

#[test]
fn it_drops_while_it_runs_down_a_tilted_platform() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        let platform = ColliderBuilder::cuboid(20.0, 0.05, 3.0).active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
        rig.world.insert_collider(platform.position(Pose::new(Vector::Y * 12.0, Vector::Z * -0.5)), None);
        rig.walker.teleport(&mut rig.world, Vector::Y * 12.1).unwrap();
        rig.walker.walk(Vector::X);
        run(&mut rig, 1.0);
        rig.walker.drop_through();
        run(&mut rig, 1.6);
        assert!(rig.feet().y.abs() < 0.01 && rig.feet().x < 15.0, "at {}", rig.feet());
    });
}

#[test]
fn a_snapshot_from_before_or_during_a_drop_replays_it_whatever_the_walker_is_doing_now() {
    at_each_rate_for(pairs(&[0.0, 0.1], &[0.2, 1.0]), |rate, (taken_at, restored_at)| {
        let mut rig = on_top_platform(rate);
        rig.walker.drop_through();
        run(&mut rig, taken_at);
        let snapshot = rig.walker.snapshot(&View::from(&rig.world)).unwrap();
        run(&mut rig, restored_at - taken_at);
        let stepped_to = rig.feet();
        rig.walker.restore(&mut physics(&mut rig.world), &snapshot).unwrap();
        assert_eq!(rig.walker.ground().is_some(), taken_at == 0.0);
        for _ in 0..rig.ticks_in(restored_at - taken_at) {
            rig.walker.advance_alone(&mut physics(&mut rig.world)).unwrap();
        }
        assert_at(rig.feet(), stepped_to, 0.001);
        run(&mut rig, 1.0);
        assert_at(rig.feet(), Vector::Y * 2.0, 0.01);
    });
}

#[test]
fn one_that_rises_lifts_a_walker_whose_time_stands_still_in_the_air() {
    at_each_rate(|rate| {
        let (mut rig, ship) = under_platforms(rate, 1.0, Vector::Y * 2.0);
        rig.walker.teleport(&mut rig.world, Vector::Y * 4.0).unwrap();
        run(&mut rig, 0.1);
        rig.walker.set_time_scale(0.0);
        run(&mut rig, 1.0);
        assert_at(rig.feet() - rig.world.bodies[ship].translation(), Vector::Y * 3.0, 0.01 + 2.0 / rate);
    });
}

/// A platform whose top is `height` above the walker's feet, and rises at `speed`.
fn add_lift(rig: &mut Rig, height: Real, speed: Real) -> RigidBodyHandle {
    let lift = RigidBodyBuilder::kinematic_velocity_based().translation(rig.feet() + Vector::Y * height);
    let plate = cuboid_of(block([-1.0, -0.1, -1.0], [1.0, 0.0, 1.0]));
    rig.world.insert(lift.linvel(Vector::Y * speed), plate.active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)).0
}

#[test]
fn one_that_comes_down_over_it_leaves_it_standing_and_picks_it_up_on_the_way_back() {
    at_each_rate_for(pairs(&[0.3, 3.0], &[0.0, 2.0, -2.0]), |rate, (speed, ship_rise)| {
        let (mut rig, ship) = under_platforms(rate, 1.0, Vector::Y * ship_rise);
        let lift = add_lift(&mut rig, 0.8, ship_rise - speed);
        let height = |rig: &Rig, body: RigidBodyHandle| {
            rig.world.bodies[body].translation().y - rig.world.bodies[ship].translation().y
        };
        while height(&rig, lift) > -0.2 {
            run(&mut rig, 1.0 / rate);
            assert_near(height(&rig, rig.walker.body()), 0.0, 0.01);
        }
        rig.world.bodies[lift].set_linvel(Vector::Y * (ship_rise + 0.5), true);
        run(&mut rig, 1.2);
        assert_near(height(&rig, rig.walker.body()), height(&rig, lift), 0.01);
    });
}

#[test]
fn it_walks_up_a_ramp_or_stairs_of_them_from_a_deck_that_is_rising() {
    let (gangway, treads) = (vec![ramp(Vector::Y * -0.1, 20.0, 12.0)], stairs(4, 0.2, 0.5));
    at_each_rate_for(pairs(&[0.2, 1.0], &[true, false]), |rate, (stick, is_ramp)| {
        let mut world = world_at(rate);
        world.insert(RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::Y * 0.05), cuboid_of(floor()));
        for part in if is_ramp { &gangway } else { &treads } {
            world.insert_collider(cuboid_of(*part).active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS), None);
        }
        let mut rig = Rig::in_world(world, Vector::Z, WalkerConfig::default());
        rig.walker.walk(Vector::NEG_Z * stick);
        run(&mut rig, 1.0 / stick);
        let height = if is_ramp { -rig.feet().z * Real::to_radians(20.0).tan() - 0.1 } else { 0.8 };
        assert!(rig.feet().z < -2.5, "at {}", rig.feet());
        assert_near(rig.feet().y, height, 0.05);
    });
}

/// Runs until a platform that is coming down over the walker is a quarter of a metre above its feet.
fn lower_one_to_shins(rig: &mut Rig) {
    add_lift(rig, 0.5, -0.5);
    run(rig, 0.5);
}

#[test]
fn its_gait_keeps_to_the_floor_under_one_that_is_coming_down_past_its_shins() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        lower_one_to_shins(&mut rig);
        let mut gait = Gait::default();
        gait.follow(&rig.walker, &physics(&mut rig.world).view()).unwrap();
        gait.feet().iter().for_each(|foot| assert_near(foot.position.y, 0.0, 0.001));
    });
}

#[test]
fn a_restored_walker_weighs_on_its_pallet_as_one_comes_down_past_its_shins() {
    at_each_rate(|rate| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], Vector::Y * 0.2);
        let pallet = ColliderBuilder::cuboid(1.0, 0.1, 1.0).mass(40.0);
        let (pallet, _) = rig.world.insert(RigidBodyBuilder::dynamic().translation(Vector::Y * 0.1), pallet);
        lower_one_to_shins(&mut rig);
        let snapshot = rig.walker.snapshot(&View::from(&rig.world)).unwrap();
        rig.walker.restore(&mut physics(&mut rig.world), &snapshot).unwrap();
        assert_near(-rig.world.bodies[pallet].user_force().y, 80.0 * GRAVITY, 0.1);
    });
}

#[test]
fn a_replay_is_left_standing_too_by_one_that_is_coming_down_past_its_shins() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        lower_one_to_shins(&mut rig);
        let snapshot = rig.walker.snapshot(&View::from(&rig.world)).unwrap();
        rig.walker.restore(&mut physics(&mut rig.world), &snapshot).unwrap();
        for _ in 0..rig.ticks_in(0.1) {
            rig.walker.advance_alone(&mut physics(&mut rig.world)).unwrap();
        }
        assert_at(rig.feet(), Vector::ZERO, 0.001);
    });
}

#[test]
fn it_resumes_on_the_one_under_the_place_that_is_given_wherever_it_was() {
    at_each_rate(|rate| {
        let mut rig = in_mid_drop();
        rig.world.integration_parameters.dt = 1.0 / rate;
        for storey in [1.0, 3.0, 0.0, 2.0] {
            rig.walker.suspend(&mut rig.world).unwrap();
            run(&mut rig, 0.1);
            rig.walker.resume(&mut physics(&mut rig.world), Vector::Y * (storey + 0.3)).unwrap();
            run(&mut rig, 0.5);
            assert_at(rig.feet(), Vector::Y * storey, 0.01);
        }
    });
}

fn platform_at(top: Real) -> ColliderBuilder {
    cuboid_of(block([-2.0, top - 0.1, -2.0], [2.0, top, 2.0])).active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
}

/// How a navigator ends up, and where, that is sent from `start` to `goal` by a `platform`.
fn navigate(rate: Real, platform: ColliderBuilder, start: Vector, goal: Vector) -> (Status, Vector) {
    let mut world = world_at(rate);
    world.insert_collider(cuboid_of(block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])), None);
    world.insert_collider(platform, None);
    let mesh = NavMesh::bake(&physics(&mut world).view(), &WalkerConfig::default()).unwrap();
    let walker = Walker::spawn(&mut world, start, WalkerConfig::default()).unwrap();
    let mut npc = Character::new(walker, Navigator::default());
    npc.abilities.go_to(goal);
    for _ in 0..(8.0 * rate) as usize {
        npc.update(&mut physics(&mut world).with_nav_mesh(&mesh)).unwrap();
        world.step_with_events(&Hooks, &());
    }
    (npc.abilities.status(), world.bodies[npc.body()].translation())
}

#[test]
fn a_navigator_jumps_onto_a_low_one_from_beside_it_and_is_not_done_under_it() {
    at_each_rate_for(pairs(&[0.6, 1.0], &[-6.0, 0.0]), |rate, (top, start)| {
        let (status, feet) = navigate(rate, platform_at(top), Vector::X * start, Vector::Y * top);
        // No path leads up through a platform.
        let (expected, place) = if start == 0.0 { (Status::Unreachable, 0.0) } else { (Status::Done, top) };
        assert!(status == expected && feet.distance(Vector::Y * place) < 0.2, "{status:?} at {feet} from {start}");
    });
}

#[test]
fn a_navigator_is_not_done_on_a_low_one_that_is_over_its_goal() {
    at_each_rate_for([0.5, 0.6, 0.8], |rate, top| {
        let (status, feet) = navigate(rate, platform_at(top), v(1.0, top, 0.0), Vector::ZERO);
        assert_eq!(status, Status::Unreachable, "at {feet}");
    });
}

#[test]
fn a_navigator_is_done_on_a_solid_one_that_its_goal_is_buried_in() {
    at_each_rate_for([0.3, 0.5, 0.7, 1.0], |rate, top| {
        let dais = cuboid_of(block([-6.0, 0.0, -6.0], [6.0, top, 6.0]));
        let (status, feet) = navigate(rate, dais, v(1.0, top, 0.0), Vector::ZERO);
        assert!(status == Status::Done && feet.distance(Vector::Y * top) < 0.2, "{status:?} at {feet}");
    });
}

fn in_mid_drop() -> Rig {
    let mut rig = on_top_platform(60.0);
    rig.walker.drop_through();
    run(&mut rig, 0.1);
    rig
}

#[test]
#[ignore = "writes fixtures"]
fn write_missing_drops() {
    let rig = in_mid_drop();
    let (snapshot, input) =
        (rig.walker.snapshot(&View::from(&rig.world)), WalkerInput::default().with_drop_through(true));
    write_fixture("format-9/drops", &(&rig.walker, snapshot.unwrap(), input));
}

#[test]
fn a_stored_drop_carries_on() {
    for (walker, snapshot, input) in load_both::<(Walker, WalkerSnapshot, WalkerInput)>("format-9/drops") {
        let (mut loaded, mut restored, mut told) = (in_mid_drop(), on_top_platform(60.0), on_top_platform(60.0));
        loaded.walker = walker;
        restored.walker.restore(&mut physics(&mut restored.world), &snapshot).unwrap();
        told.walker.set_input(input);
        for rig in [&mut loaded, &mut restored, &mut told] {
            run(rig, 1.0);
            assert_at(rig.feet(), Vector::Y * 2.0, 0.01);
        }
    }
}

#[test]
fn whatever_it_does_among_platforms_it_is_never_squashed_or_flung_and_never_sinks_through_one() {
    at_each_rate_for(0..6, |rate, seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (Rig { mut world, mut walker, .. }, _) = under_platforms(rate, 1.0, Vector::X * (seed % 2 * 3) as Real);
        walker
            .set_config(
                [WalkerConfig::default(), WalkerConfig::platformer(), WalkerConfig::shooter()][seed as usize % 3],
            )
            .unwrap();
        let mut hero = Character::new(walker, Parkour::default());
        let (mut storey, mut highest): (Real, Real) = (0.0, 0.0);
        for tick in 0..(30.0 * rate) as usize {
            let drift = Vector::X * ((seed % 2 * 3) as Real * tick as Real / rate);
            let feet = world.bodies[hero.body()].translation() - drift;
            if rng.f32() < 4.0 / rate {
                hero.walker.walk(any_direction(&mut rng) - 0.25 * feet);
                hero.walker.set_jump(rng.bool());
                hero.walker.set_crouch(rng.u8(..4) == 0);
            }
            let is_over_them = feet.x.abs().max(feet.z.abs()) < 2.9;
            storey = match hero.walker.ground() {
                _ if !is_over_them => 0.0,
                Some(ground) => ground.point.y,
                None => storey,
            };
            highest = highest.max(storey);
            assert!(
                feet.y > storey - hero.walker.config().ground.step_height - 0.01,
                "at {feet} in tick {tick}, after standing at {storey}"
            );
            hero.update(&mut physics(&mut world)).unwrap();
            world.step_with_events(&Hooks, &());
            assert!(!hero.walker.is_crushed() && world.bodies[hero.body()].linvel().length() < 25.0, "in tick {tick}");
        }
        assert!(highest > 0.9, "it never got onto one");
    });
}
