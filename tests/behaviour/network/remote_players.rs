//! Another player, from its snapshots.

use super::*;

fn on_a_ship(rate: Real) -> Session {
    let mut it = Session::new(rate, |scene| {
        scene.add_body(RigidBodyBuilder::kinematic_velocity_based(), &[block([-6.0, -1.0, -20.0], [6.0, 0.0, 20.0])]);
        scene.drive = super::moving_ground::sail;
        [v(4.0, 0.0, 0.0), v(0.0, 0.0, 9.0)].into_iter().for_each(|feet| scene.add_player(feet));
    });
    it.others = Others::Shown;
    it.run(1.5, |_, _| Input::default());
    it
}

fn on_deck(scene: &Scene) -> Vector {
    scene.pose_of(0).inverse_transform_point(scene.feet(1))
}

#[test]
fn one_that_stands_on_a_ship_keeps_its_place_on_the_deck() {
    at_each_rate(|rate| {
        let mut it = on_a_ship(rate);
        it.run(3.0, |client, _| {
            assert_at(on_deck(client), Vector::Z * 9.0, 0.02);
            assert_at(
                client.players[1].walker.facing(&client.world.bodies).unwrap(),
                client.pose_of(0).rotation * Vector::NEG_Z,
                0.01,
            );
            assert_eq!(client.players[1].walker.state(), WalkerState::Idle);
            Input::default()
        });
    });
}

#[test]
fn one_that_walks_along_it_moves_evenly_and_has_a_state_and_a_gait() {
    at_each_rate(|rate| {
        let mut it = on_a_ship(rate);
        let (mut gait, mut steps, mut last) = (Gait::default(), 0, Vector::ZERO);
        for tick in 0..it.ticks_in(7.0) {
            let ahead = it.server.pose_of(0).rotation * Vector::NEG_Z;
            it.server.players[1].walker.walk(ahead * 0.4);
            it.advance(|_, _| Input::default());
            let (walker, place) = (&it.client.players[1].walker, on_deck(&it.client));
            gait.follow(walker, &View::from(&it.client.world)).unwrap();
            if tick > it.ticks_in(1.0) {
                assert_at((place - last) * rate, Vector::NEG_Z * 2.0, 0.2);
                assert_at(gait.motion().velocity, Vector::NEG_Z * 2.0, 0.2);
                assert_eq!((walker.state(), walker.is_grounded()), (WalkerState::Walking, true));
                assert_near(place.y, 0.0, 0.01);
                steps += gait.footsteps().len();
            }
            last = place;
        }
        // 12 m in strides of 1.5 m.
        assert!((14..=18).contains(&steps), "{steps}");
    });
}

#[test]
fn one_that_jumps_comes_down_where_it_was_and_one_that_is_teleported_does_not_smear() {
    at_each_rate(|rate| {
        let mut it = on_a_ship(rate);
        it.server.players[1].walker.set_jump(true);
        let mut peak: Real = 0.0;
        it.run(2.0, |client, _| {
            peak = peak.max(on_deck(client).y);
            // In a second's flight the deck turns away under it, by a·t²/2.
            assert_at(level(on_deck(client)), Vector::Z * 9.0, 1.0);
            Input::default()
        });
        assert_near(peak, 1.2, 0.05);
        assert_at(on_deck(&it.client), on_deck(&it.server), 0.02);

        let (place, Scene { world, players, .. }) = (it.server.pose_of(0) * (Vector::Z * -9.0), &mut it.server);
        players[1].walker.teleport(world, place).unwrap();
        it.run(1.0, |client, _| {
            assert!(on_deck(client).z.abs() > 8.0);
            Input::default()
        });
        assert_at(on_deck(&it.client), on_deck(&it.server), 0.02);
    });
}

/// On a floor, with a loose crate that only the client has. `news` is given the tick and the server's snapshot of it.
fn watch_runner(mut news: impl FnMut(&mut RemotePlayer, &mut Scene, u64, &WalkerSnapshot)) -> Vec<Vector> {
    let Session { mut server, mut client, mut remote, .. } = Session::new(60.0, |scene| {
        scene.add_floor();
        scene.add_player(Vector::ZERO);
    });
    client.add_crate(v(3.0, 0.6, 0.35), 0.2, 2.0);
    server.players[0].walker.walk(Vector::X);
    let show = |tick: u64| {
        server.players[0].walker.set_jump(tick > 40);
        server.players[0].update(&mut server.world).unwrap();
        server.world.step();
        client.world.step();
        news(&mut remote, &mut client, tick, server.snapshot(0).walker());
        remote.follow(&mut client.world, &mut client.players[0].walker, tick).unwrap();
        client.feet(0)
    };
    (0..240).map(show).collect()
}

fn longest_step(path: &[Vector]) -> Real {
    path.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, Real::max)
}

#[test]
fn a_crate_that_it_brushes_does_not_carry_it_off() {
    let path = watch_runner(|remote, client, tick, snapshot| {
        remote.receive(tick, snapshot);
        let cargo = &mut client.world.bodies[client.bodies[0]];
        if tick == 60 {
            cargo.set_translation(snapshot.feet() + v(-0.4, 0.1, 0.0), true);
        }
        cargo.set_angvel(Vector::Z * 9.0 * Real::from(tick > 60), true);
    });
    assert!(path.iter().all(|feet| feet.y > -0.01) && longest_step(&path) < 0.13, "{}", longest_step(&path));
}

#[test]
fn after_an_outage_it_catches_up_in_several_steps() {
    let path = watch_runner(|remote, _, tick, snapshot| {
        _ = (!(120..156).contains(&tick)).then(|| remote.receive(tick, snapshot))
    });
    assert!(longest_step(&path) < 5.0 * 5.0 / 60.0, "{}", longest_step(&path));
    assert_near(path[239].x - path[119].x, 10.0, 0.5);
}

#[test]
fn snapshots_from_before_a_shift_of_the_origin_are_shifted_as_they_come() {
    let (offset, mut on_the_way) = (Vector::Z * 100.0, std::collections::VecDeque::new());
    let path = watch_runner(|remote, client, tick, snapshot| {
        on_the_way.push_back((tick, *snapshot));
        on_the_way.drain(..usize::from(tick >= 10)).for_each(|(tick, snapshot)| remote.receive(tick, &snapshot));
        if tick == 230 {
            shift_world(&mut client.world, offset);
            remote.shift_origin(offset);
        }
    });
    assert!(path.iter().all(|feet| feet.y > -0.01));
    assert_at(path[230] - path[229], offset, 0.1);
    assert!(longest_step(&path[230..]) < 0.1);
}

#[test]
fn one_whose_snapshots_stop_comes_to_rest() {
    let path = watch_runner(|remote, _, tick, snapshot| _ = (tick < 120).then(|| remote.receive(tick, snapshot)));
    path[150..].iter().for_each(|feet| assert_at(*feet, path[150], 0.01));
}
