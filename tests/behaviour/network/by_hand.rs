//! Correcting one walker, and replaying its ticks alone.

use crate::rig::*;

const REPLAY: usize = 20;

fn snapshot_of(rig: &Rig) -> WalkerSnapshot {
    rig.walker.snapshot(&View::from(&rig.world)).unwrap()
}

/// As it arrives over a network, if there is serde.
fn sent(snapshot: WalkerSnapshot) -> WalkerSnapshot {
    #[cfg(feature = "serde")]
    let snapshot = {
        let bytes = postcard::to_stdvec(&snapshot).unwrap();
        assert!(bytes.len() < 160, "it takes {} bytes", bytes.len());
        postcard::from_bytes(&bytes).unwrap()
    };
    snapshot
}

/// A world whose first handles name crates that are far away.
fn other_world(rate: Real) -> PhysicsWorld {
    let mut world = world_at(rate);
    for index in 0..9 {
        let body = RigidBodyBuilder::dynamic().translation(v(500.0, 0.0, 3.0 * index as Real)).gravity_scale(0.0);
        world.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
    }
    world
}

fn rig_in(mut world: PhysicsWorld, scenery: &[ColliderBuilder], feet: Vector) -> Rig {
    scenery.iter().for_each(|collider| _ = world.insert_collider(collider.clone(), None));
    Rig::in_world(world, feet, WalkerConfig::default())
}

/// A pen that holds stairs, a ramp and a steep face.
fn course(make: Make) -> Vec<ColliderBuilder> {
    let mut blocks = vec![floor()];
    blocks.extend([0.0, 90.0, 180.0, 270.0].map(|degrees| turned(block([-7.0, 0.0, 6.0], [7.0, 20.0, 6.2]), degrees)));
    blocks.extend((0..5).map(|i| block([-6.0, 0.0, -1.0 - 0.3 * i as Real], [0.0, 0.18 * (i + 1) as Real, -6.0])));
    blocks.extend([turned(ramp(Vector::Z * -2.5, 25.0, 6.0), -90.0), turned(ramp(Vector::Z * -4.0, 65.0, 6.0), 90.0)]);
    colliders_of(make, &blocks)
}

/// The same for any walker at the same `tick`.
fn play(walker: &mut Walker, tick: usize, rate: Real) {
    let mut rng = fastrand::Rng::with_seed((tick as Real / rate * 2.5) as u64);
    let direction = bearing(360.0 * rng.f32());
    match rng.u8(..8) {
        0 => walker.strafe(direction, bearing(360.0 * rng.f32())),
        1 => walker.tank(Stick::new(direction.x, direction.z)),
        2 => walker.walk(Vector::ZERO),
        _ => walker.walk(direction),
    }
    walker.set_jump(rng.u8(..3) == 0);
    walker.set_crouch(rng.u8(..6) == 0);
    if rng.u8(..10) == 0 {
        walker.dash();
    }
}

/// Corrects a client to a server every few ticks, and has it replay the next ticks through `advance`.
fn assert_replays_match(advance: impl Fn(&mut Rig)) {
    at_each_rate_for([Make::Cuboid, Make::Mesh], |rate, make| {
        let mut server = rig_in(world_at(rate), &course(make), Vector::ZERO);
        let mut client = rig_in(other_world(rate), &course(make), Vector::Z * 4.0);
        client.tick();
        let mut history = Vec::new();
        for tick in 0..server.ticks_in(25.0) {
            history.push(sent(snapshot_of(&server)));
            play(&mut server.walker, tick, rate);
            server.tick();
        }
        for start in (0..history.len() - REPLAY).step_by(client.ticks_in(0.11)) {
            client.walker.restore(&mut client.world, &history[start]).unwrap();
            for tick in start..start + REPLAY {
                play(&mut client.walker, tick, rate);
                advance(&mut client);
                let truth = history[tick + 1];
                assert!(
                    client.feet().distance(truth.feet()) < 0.01,
                    "from {start}, at {tick}: {} for {truth:?}",
                    client.feet()
                );
            }
            assert!(client.body().rotation().angle_between(history[start + REPLAY].rotation()) < 0.01);
        }
    });
}

#[test]
fn in_a_world_with_other_handles_it_goes_on_as_the_sender_does() {
    assert_replays_match(Rig::tick);
}

#[test]
fn advancing_alone_goes_where_stepping_does() {
    assert_replays_match(|rig| rig.walker.advance_alone(&mut rig.world).unwrap());
}

#[test]
fn advancing_alone_moves_nothing_else_and_stops_at_hooked_walls() {
    at_each_rate(|rate| {
        let wall =
            cuboid_of(block([-9.0, 0.0, -4.0], [9.0, 3.0, -3.0])).active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
        let mut rig = rig_in(world_at(rate), &[cuboid_of(floor()), wall], Vector::Y * 0.2);
        let things = [
            (v(0.0, 0.1, 0.0), v(1.0, 0.1, 1.0)),
            (v(0.25, 0.1, -2.0), Vector::splat(0.1)),
            (v(5.0, 9.0, 0.0), Vector::ONE),
        ]
        .map(|(place, half)| {
            rig.world
                .insert(
                    RigidBodyBuilder::dynamic().translation(place),
                    ColliderBuilder::cuboid(half.x, half.y, half.z).mass(40.0),
                )
                .0
        });
        rig.run(0.3);
        let states = |rig: &Rig| {
            things.map(|thing| &rig.world.bodies[thing]).map(|body| (*body.position(), body.linvel(), body.angvel()))
        };
        let before = states(&rig);
        rig.walker.walk(bearing(0.0));
        for _ in 0..rig.ticks_in(1.2) {
            rig.walker.advance_alone(&mut rig.world).unwrap();
        }
        assert_at(rig.feet(), Vector::Z * -2.7, 0.03);
        assert_eq!(states(&rig), before);
        assert_eq!(rig.world.bodies[things[0]].user_force(), Vector::ZERO);
    });
}

#[test]
fn restoring_again_and_again_leaves_no_shape_or_weight_behind() {
    at_each_rate_for([false, true], |rate, is_crouched| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], Vector::Y * 0.2);
        let pallet = ColliderBuilder::cuboid(1.0, 0.1, 1.0).mass(40.0);
        let (pallet, _) = rig.world.insert(RigidBodyBuilder::dynamic().translation(Vector::Y * 0.1), pallet);
        rig.walker.set_crouch(is_crouched);
        rig.walker.walk(bearing(40.0) * 0.2);
        rig.run(0.4);
        let state = |rig: &Rig| (*rig.body().position(), rig.body().linvel(), rig.body().angvel(), rig.walker.state());
        let (snapshot, before) = (sent(snapshot_of(&rig)), state(&rig));
        let weight = |rig: &Rig| -rig.world.bodies[pallet].user_force().y;
        for round in 0..12 {
            rig.walker.set_crouch(round % 2 == 0);
            rig.walker.walk(bearing(0.0));
            rig.run([0.0, 0.05, 0.9][round % 3]);
            rig.walker.restore(&mut rig.world, &snapshot).unwrap();

            assert_eq!(state(&rig), before);
            let head = rig.world.colliders[rig.walker.collider()].compute_aabb().maxs.y - rig.feet().y;
            assert_near(head, if is_crouched { 0.6 * 1.8 } else { 1.8 }, 1.0e-3);
            assert_eq!(rig.walker.is_crouching(), is_crouched);
            assert_near(weight(&rig), 80.0 * GRAVITY, 0.1);
        }
        rig.walker.release(&mut rig.world);
        assert_eq!(weight(&rig), 0.0);
    });
}

#[test]
fn a_snapshot_carries_a_rider_and_a_walker_on_a_small_planet() {
    at_each_rate_for([false, true], |rate, is_planet| {
        let build = |mut world: PhysicsWorld| {
            let spin = RigidBodyBuilder::kinematic_velocity_based().angvel(Vector::Y * 0.5 * Real::from(!is_planet));
            let ground = if is_planet { ColliderBuilder::ball(8.0) } else { ColliderBuilder::cuboid(30.0, 8.0, 30.0) };
            world.insert(spin, ground);
            Rig::in_world(world, Vector::Y * 8.0, WalkerConfig::default())
        };
        let tick = |rig: &mut Rig| {
            if is_planet {
                let up = rig.feet().normalize();
                rig.walker.set_up(up);
                rig.walker.set_gravity(Some(up * -GRAVITY));
            }
            rig.walker.strafe(rig.facing(), rig.facing() + v(0.1, 0.05, 0.0));
            rig.tick();
        };
        let (mut server, mut client) = (build(world_at(rate)), build(other_world(rate)));
        for _ in 0..server.ticks_in(2.0) {
            tick(&mut server);
            client.tick();
        }
        client.walker.restore(&mut client.world, &sent(snapshot_of(&server))).unwrap();
        for _ in 0..REPLAY {
            tick(&mut server);
            tick(&mut client);
            assert_at(client.feet(), server.feet(), 0.01);
        }
    });
}

#[test]
fn abilities_travel_with_it_up_a_ladder_and_over_a_ledge() {
    at_each_rate_for([true, false], |rate, has_ladder| {
        let top = if has_ladder { 4.0 } else { 2.9 };
        let build = |world: PhysicsWorld| {
            let mut rig = rig_in(
                world,
                &colliders_of(Make::Cuboid, &[floor(), block([-3.0, 0.0, -9.0], [3.0, top, -1.0])]),
                Vector::ZERO,
            );
            if has_ladder {
                rig.lay(cuboid_of(block([-0.4, 0.0, -1.0], [0.4, top, -0.9])).sensor(true), Surface::ladder());
            }
            let mut hero = Hero::new(rig, Traversal::default());
            hero.tick();
            hero
        };
        let (mut server, mut client) = (build(world_at(rate)), build(other_world(rate)));
        server.walker.walk(bearing(0.0));
        server.walker.set_jump(!has_ladder);
        let mut history = Vec::new();
        server.watch(2.6, |server| history.push((sent(snapshot_of(server)), server.abilities.clone())));
        assert_near(server.feet().y, top, 0.01);

        for start in (0..history.len() - REPLAY).step_by(client.ticks_in(0.1)) {
            let Rig { walker, world, .. } = &mut *client;
            walker.restore(world, &history[start].0).unwrap();
            client.abilities = history[start].1.clone();
            for (truth, _) in &history[start + 1..=start + REPLAY] {
                client.tick();
                assert_at(client.feet(), truth.feet(), 0.01);
                assert_eq!(client.walker.state(), truth.state());
            }
        }
    });
}

#[test]
fn a_lock_on_a_body_goes_on_only_with_the_receivers_own_target() {
    let mut server = Rig::flat(60.0);
    let post = server.world.insert_body(RigidBodyBuilder::fixed().translation(Vector::X * 3.0));
    server.walker.lock_on(Target::Body(post), Stick::new(1.0, 0.0));
    server.run(0.5);
    for is_locked in [false, true] {
        let mut client = rig_in(other_world(60.0), &[cuboid_of(floor())], Vector::ZERO);
        let post = client.world.insert_body(RigidBodyBuilder::fixed().translation(Vector::X * 3.0));
        is_locked.then(|| client.walker.lock_on(Target::Body(post), Stick::ZERO));
        client.walker.restore(&mut client.world, &sent(snapshot_of(&server))).unwrap();
        client.run(1.0);
        assert_near(client.velocity.length(), if is_locked { 5.0 } else { 0.0 }, 0.05);
        assert!(!is_locked || (client.feet().distance(Vector::X * 3.0) - 3.0).abs() < 0.05);
    }
}

#[test]
fn a_walker_whose_handles_name_a_crate_errs_and_leaves_it_alone() {
    let mut server = Rig::flat(60.0);
    server.walker.set_crouch(true);
    server.walker.walk(bearing(0.0));
    server.run(0.5);
    let snapshot = snapshot_of(&server);
    for locks in [LockedAxes::empty(), LockedAxes::ROTATION_LOCKED] {
        let mut world = world_at(60.0);
        world.insert_collider(cuboid_of(floor()), None);
        let body =
            RigidBodyBuilder::dynamic().translation(server.feet()).linvel(server.body().linvel()).locked_axes(locks);
        let handles = world.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
        assert_eq!(handles, (server.walker.body(), server.walker.collider()));
        let state = |world: &PhysicsWorld| {
            format!("{:?} {:?}", world.bodies[handles.0], world.colliders[handles.1].compute_aabb())
        };
        let before = state(&world);

        let stray = || server.walker.clone();
        let outcomes = [
            stray().update(&mut world),
            stray().advance_alone(&mut world),
            stray().restore(&mut world, &snapshot),
            stray().teleport(&mut world, Vector::ZERO),
            stray().snapshot(&View::from(&world)).map(drop),
        ];
        stray().release(&mut world);
        assert!(outcomes.iter().all(|outcome| matches!(outcome, Err(Error::UnfitBody { .. }))), "{outcomes:?}");
        assert_eq!(state(&world), before);
    }
}

#[test]
#[cfg(feature = "serde")]
fn a_damaged_snapshot_is_refused_or_harmless() {
    let mut rig = rig_in(world_at(60.0), &course(Make::Mesh), Vector::ZERO);
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(3), 0);
    let mut sound = Vec::new();
    for tick in 0..300 {
        play(&mut rig.walker, tick, 60.0);
        rig.tick();
        sound.push(postcard::to_stdvec(&snapshot_of(&rig)).unwrap());
    }
    for round in 0..4000 {
        let mut bytes = sound[round % sound.len()].clone();
        let place = rng.usize(..bytes.len());
        bytes[place] = rng.u8(..);
        let Ok(snapshot) = postcard::from_bytes::<WalkerSnapshot>(&bytes) else {
            refused += 1;
            continue;
        };
        rig.walker.restore(&mut rig.world, &snapshot).unwrap();
        // It may be asked to go faster than rapier allows.
        let _ = (rig.walker.advance_alone(&mut rig.world), rig.walker.update(&mut rig.world));
        rig.world.step();
        assert!(rig.feet().is_finite() && rig.world.quarantine().is_empty());
    }
    assert!((100..3900).contains(&refused), "{refused} were refused");
}

#[test]
fn a_wall_slide_begins_in_the_same_tick_of_a_replay_from_any_moment() {
    at_each_rate(|rate| {
        let blocks = [floor(), block([-9.0, 0.0, -3.0], [9.0, 40.0, -2.0])];
        let Rig { mut world, walker, .. } = Rig::among(rate, Make::Cuboid, &blocks, Vector::Y * 30.0);
        let mut hero = Character::new(walker, WallSlide::default());
        hero.walker.walk(bearing(25.0));
        let mut moments = Vec::new();
        for _ in 0..rate as usize {
            moments.push((hero.walker.snapshot(&View::from(&world)).unwrap(), hero.abilities.clone()));
            hero.update(&mut world).unwrap();
            world.step();
        }
        assert_eq!(hero.walker.state(), WalkerState::WallSliding);
        let end = hero.walker.feet(&world.bodies).unwrap();
        for (tick, (snapshot, abilities)) in moments.iter().enumerate().skip(1) {
            hero.walker.restore(&mut world, snapshot).unwrap();
            hero.abilities = abilities.clone();
            (tick..moments.len()).for_each(|_| hero.advance_alone(&mut world).unwrap());
            assert_at(hero.walker.feet(&world.bodies).unwrap(), end, 0.002);
        }
    });
}

/// Otherwise it may take an edge a tick sooner than the step did, and end up centimetres away.
#[test]
fn far_from_the_origin_a_replay_rounds_as_the_step_does() {
    at_each_rate(|rate| {
        let place = v(1500.0, 0.0, -1500.0);
        let mut rig =
            rig_in(world_at(rate), &[ColliderBuilder::cuboid(9.0, 1.0, 9.0).translation(place - Vector::Y)], place);
        rig.walker.walk(bearing(20.0));
        rig.run(0.5);
        let start = snapshot_of(&rig);
        (0..REPLAY).for_each(|_| rig.tick());
        let stepped_to = rig.feet();
        rig.walker.restore(&mut rig.world, &start).unwrap();
        (0..REPLAY).for_each(|_| rig.walker.advance_alone(&mut rig.world).unwrap());
        assert_at(rig.feet(), stepped_to, 1500.0 * Real::EPSILON);
    });
}

#[test]
fn a_lock_that_moves_from_a_body_to_a_point_replays_alike() {
    let mut rig = Rig::flat(60.0);
    let foe = rig.world.insert_body(RigidBodyBuilder::fixed().translation(Vector::X * 8.0));
    rig.walker.lock_on(Target::Body(foe), Stick::new(0.0, 0.0));
    rig.run(0.5);
    let snapshot = rig.walker.snapshot(&View::from(&rig.world)).unwrap();
    for _ in 0..2 {
        rig.walker.lock_on(Target::Point(Vector::Z * 3.0), Stick::new(0.0, 0.0));
        rig.assert_stays(0.3, 0.01);
        rig.walker.restore(&mut rig.world, &snapshot).unwrap();
    }
}

/// It cannot steer into a slope that it leans on, so a snapshot must find that again.
#[test]
fn a_rider_whose_horse_slides_down_a_steep_slope_replays_from_any_moment() {
    at_each_rate(|rate| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor(), ramp(Vector::ZERO, 70.0, 30.0)], v(0.0, 20.0, -5.5));
        let horse = ColliderBuilder::capsule_z(0.7, 0.3).translation(Vector::Y * 0.75).density(0.0);
        rig.world.insert_collider(horse, Some(rig.walker.body()));
        rig.walker.walk(-Vector::Z);
        let mut moments = Vec::new();
        rig.watch(1.5, |rig| moments.push(snapshot_of(rig)));
        assert!(rig.feet().z > -5.0, "the slope has turned its fall");
        for pair in moments.windows(2) {
            rig.walker.restore(&mut rig.world, &pair[0]).unwrap();
            rig.walker.advance_alone(&mut rig.world).unwrap();
            assert_at(rig.feet(), pair[1].feet(), 0.0005);
        }
    });
}

#[test]
fn a_restore_gives_back_the_hit_at_a_corner_that_it_is_rounding() {
    at_each_rate(|rate| {
        let mut rig =
            Rig::among(rate, Make::Cuboid, &[floor(), block([-9.0, 0.0, -9.0], [1.0, 3.0, -1.0])], Vector::ZERO);
        rig.walker.walk(v(0.5, 0.0, -0.8));
        let mut moments = Vec::new();
        rig.watch(1.2, |rig| moments.extend(rig.walker.hits().first().map(|hit| (snapshot_of(rig), hit.normal))));
        assert!(moments.iter().any(|(_, normal)| normal.x > 0.3));
        for (snapshot, normal) in moments {
            rig.walker.restore(&mut rig.world, &snapshot).unwrap();
            assert_at(rig.walker.hits()[0].normal, normal, 0.001);
        }
    });
}

#[test]
fn a_replay_swings_on_a_rope_joint_as_the_steps_did() {
    at_each_rate(|rate| {
        let mut rig = rig_in(world_at(rate), &[], v(6.0, 0.0, 0.0));
        let hook = rig.world.insert_body(RigidBodyBuilder::fixed().translation(Vector::Y * 5.0));
        rig.world.impulse_joints.insert(hook, rig.walker.body(), RopeJointBuilder::new(8.0), true);
        rig.run(0.9);
        let start = sent(snapshot_of(&rig));
        rig.run(0.3);
        let stepped_to = rig.feet();
        rig.walker.restore(&mut rig.world, &start).unwrap();
        (0..rig.ticks_in(0.3)).for_each(|_| rig.walker.advance_alone(&mut rig.world).unwrap());
        assert_at(rig.feet(), stepped_to, 0.01);
    });
}

#[test]
fn a_replay_stands_still_on_a_crate_that_rests_on_the_floor() {
    at_each_rate(|rate| {
        let mut rig = Rig::among(rate, Make::Cuboid, &[floor()], Vector::Y * 1.0);
        let cargo = RigidBodyBuilder::dynamic().translation(Vector::Y * 0.5).can_sleep(false);
        rig.world.insert(cargo, ColliderBuilder::cuboid(1.0, 0.5, 1.0).mass(200.0));
        rig.run(0.5);
        let (start, feet) = (snapshot_of(&rig), rig.feet());
        rig.walker.restore(&mut rig.world, &start).unwrap();
        (0..REPLAY).for_each(|_| rig.walker.advance_alone(&mut rig.world).unwrap());
        assert_at(rig.feet(), feet, 0.001);
    });
}
