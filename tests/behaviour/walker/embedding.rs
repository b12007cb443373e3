//! Fitting into a game's own world.

use crate::rig::*;

fn slab(top: Real) -> ColliderBuilder {
    ColliderBuilder::cuboid(50.0, 0.1, 50.0).translation(Vector::Y * (top - 0.1))
}

#[test]
fn it_stands_where_it_was_put_before_the_first_step_and_on_new_terrain() {
    at_each_rate_for([0, 600], |rate, clutter| {
        let clutter = (0..clutter).map(|i| ColliderBuilder::ball(0.1).translation(v(i as Real, -9.0, 0.0)));
        let mut rig = Rig::new(rate, clutter.chain([slab(0.0)]), Vector::ZERO, WalkerConfig::default());
        rig.assert_stays(0.3, 0.001);

        let old = rig.walker.ground().unwrap().collider;
        rig.world.remove_collider(old);
        rig.world.insert_collider(terrain(true, 4, 1.0, |_, _| 0.0), None);
        rig.assert_stays(0.3, 0.001);

        rig.world.insert_collider(slab(20.0), None);
        rig.walker.teleport(&mut rig.world, Vector::Y * 20.0).unwrap();
        rig.assert_stays(0.3, 0.001);
        assert!(rig.walker.is_grounded() && rig.events.is_empty(), "{:?}", rig.events);
    });
}

#[test]
fn it_is_grounded_from_its_first_update() {
    let mut rig = Rig::flat(60.0);
    rig.walker.set_jump(true);
    rig.tick();
    assert_eq!(rig.count(WalkerEvent::Jumped), 1);
}

#[test]
fn sensors_its_own_colliders_other_groups_and_filtered_colliders_are_not_ground() {
    at_each_rate(|rate| {
        let mut rig = Rig::flat(rate);
        let (ours, theirs) = (
            InteractionGroups::all().with_memberships(Group::GROUP_1),
            InteractionGroups::all().with_filter(Group::GROUP_2),
        );
        rig.world.colliders[rig.walker.collider()].set_collision_groups(ours);
        rig.world.colliders[rig.walker.collider()].set_solver_groups(ours);
        rig.world.insert_collider(ColliderBuilder::ball(0.05).translation(v(0.1, 0.35, 0.0)), Some(rig.walker.body()));
        let hidden = rig.world.insert_collider(slab(0.2), None);
        for ghost in [
            slab(0.25).sensor(true),
            slab(0.25).collision_groups(theirs),
            slab(0.25).solver_groups(theirs),
            slab(0.25).enabled(false),
        ] {
            rig.world.insert_collider(ghost, None);
        }
        let gate = ColliderBuilder::cuboid(1.0, 1.0, 0.2).translation(v(0.0, 1.3, -3.0)).sensor(true);
        let gate = rig.world.insert_collider(gate.active_events(ActiveEvents::COLLISION_EVENTS), None);
        let (sender, received) = std::sync::mpsc::channel();
        let events = ChannelEventCollector::new(sender, std::sync::mpsc::channel().0, std::sync::mpsc::channel().0);

        let asker = rig.walker.body();
        let filter = |body, collider, _: &Collider| body == asker && collider != hidden;
        rig.walker.walk(bearing(0.0));
        for _ in 0..rig.ticks_in(1.5) {
            rig.tick_with(|walker, world| {
                walker.update(&mut Physics::from(&mut *world).with_ground_filter(&filter)).unwrap();
                world.step_with_events(&(), &events);
            });
            assert_near(rig.feet().y, 0.0, 0.005);
        }
        assert!(
            received.try_iter().any(|event| event.started() && [event.collider1(), event.collider2()].contains(&gate))
        );
    });
}

#[test]
fn it_attaches_to_a_games_own_body_whatever_its_collider() {
    let config = WalkerConfig::default();
    let bodies = [
        (config.collider_builder(), 0.0),
        (ColliderBuilder::capsule_y(0.6, 0.3), 0.9),
        (ColliderBuilder::capsule_y(0.6, 0.3).translation(Vector::Y * 0.9), 0.0),
        (ColliderBuilder::capsule_y(0.4, 0.3), 1.1),
        (ColliderBuilder::cuboid(0.3, 0.9, 0.3).friction(1.0), 0.9),
    ];
    for (collider, origin_height) in bodies {
        at_each_rate(|rate| {
            let mut world = world_at(rate);
            for scenery in colliders_of(Make::Cuboid, &[stairs(1, 0.3, 1.0)[0], floor()]) {
                world.insert_collider(scenery, None);
            }
            let body = RigidBodyBuilder::dynamic().translation(v(0.0, origin_height, 2.0)).linear_damping(0.5);
            let (body, collider) = world.insert(body, collider.clone().user_data(7));
            Walker::attach(&mut world, body, config).unwrap();
            let walker = Walker::attach(&mut world, body, config).unwrap();
            assert_eq!((world.bodies.len(), world.colliders.len(), world.colliders[collider].user_data), (1, 3, 7));

            let mut rig = Rig::around(world, walker);
            rig.assert_stays(0.2, 0.005);
            rig.walker.walk(bearing(20.0));
            rig.run(1.5);
            assert_at(rig.velocity, bearing(20.0) * 5.0, 0.05);
            assert_near(rig.feet().y, origin_height + 0.3, 0.005);
        });
    }
}

#[test]
fn it_works_with_loose_sets_nalgebra_and_a_model_that_faces_plus_z() {
    at_each_rate(|rate| {
        let mut world = world_at(rate);
        world.insert_collider(slab(0.0), None);
        fn loose(world: &mut PhysicsWorld) -> Physics<'_> {
            let PhysicsWorld { bodies, colliders, broad_phase, narrow_phase, integration_parameters, .. } = world;
            Physics::new(
                bodies,
                colliders,
                broad_phase,
                narrow_phase,
                integration_parameters,
                nalgebra::Vector3::y() * -GRAVITY,
            )
        }
        let config = WalkerConfig::default().with_local_forward(nalgebra::Vector3::z());
        let mut walker = Walker::spawn(&mut loose(&mut world), nalgebra::Point3::new(1.0, 0.0, 0.0), config).unwrap();
        walker.walk(nalgebra::Vector3::x());
        for _ in 0..rate as usize {
            walker.update(&mut loose(&mut world)).unwrap();
            world.step();
        }
        let body = &world.bodies[walker.body()];
        assert!(degrees_between(*body.rotation() * Vector::Z, Vector::X) < 0.1);
        assert_at(level(body.linvel()), Vector::X * 5.0, 0.05);
    });
}

#[test]
fn a_teleport_keeps_no_stale_ground_or_speed() {
    at_each_rate_for([true, false], |rate, by_walker| {
        let mut rig = Rig::flat(rate);
        rig.walker.walk(bearing(0.0));
        rig.run(0.5);
        rig.walker.walk(Vector::ZERO);
        if by_walker {
            rig.walker.teleport(&mut rig.world, v(9.0, 10.0, 0.0)).unwrap();
        } else {
            rig.body_mut().set_translation(v(9.0, 10.0, 0.0), true);
            rig.body_mut().set_linvel(Vector::ZERO, true);
        }
        rig.watch(0.5, |rig| assert!(!rig.walker.is_grounded()));
        assert_at(rig.feet(), v(9.0, 10.0 - GRAVITY / 8.0, 0.0), if by_walker { 0.005 } else { 0.07 });
    });
}

#[test]
fn settings_and_the_time_step_can_change_while_it_runs() {
    let mut rig = Rig::flat(60.0);
    rig.walker.walk(bearing(0.0));
    for (rate, speed, height) in [(60.0, 5.0, 1.8), (240.0, 2.0, 1.2), (30.0, 8.0, 2.5), (144.0, 8.0, 1.8)] {
        (rig.dt, rig.world.integration_parameters.dt) = (1.0 / rate, 1.0 / rate);
        rig = rig.tuned(|config| *config = config.with_speed(speed).with_size(height, 0.3));
        rig.watch(0.5, |rig| assert_near(rig.feet().y, 0.0, 0.001));
        assert_near(rig.velocity.z, -speed, 0.01 * speed);
        assert_near(rig.world.colliders[rig.walker.collider()].compute_aabb().maxs.y, height, 0.001);
    }
}

#[test]
fn the_collider_that_the_game_names_becomes_the_capsule_however_large_the_others_are() {
    let (mut world, config) = (world_at(60.0), WalkerConfig::default());
    let (body, small) = world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.1));
    let large = world.insert_collider(ColliderBuilder::cuboid(1.0, 1.0, 1.0), Some(body));
    let stranger = world.insert_collider(ColliderBuilder::ball(2.0), None);
    assert!(matches!(Walker::attach_with_collider(&mut world, body, stranger, config), Err(Error::UnfitBody { .. })));
    assert_eq!(Walker::attach_with_collider(&mut world, body, small, config).unwrap().collider(), small);
    assert!(world.colliders[large].shape().as_cuboid().is_some());
}

#[test]
fn presses_that_are_forgotten_do_nothing_though_the_button_stays_down() {
    let mut rig = Rig::flat(60.0);
    rig.walker.set_jump(true);
    rig.walker.dash();
    rig.walker.forget_presses();
    rig.walker.set_jump(true);
    rig.assert_stays(1.0, 0.001);
}

#[test]
fn a_walker_can_be_lent_to_catch_unwind() {
    let walker = Rig::flat(60.0).walker;
    assert!(std::panic::catch_unwind(|| walker.is_crouching()).is_ok_and(|is_crouching| !is_crouching));
}
