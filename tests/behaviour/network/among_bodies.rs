//! Predicting among other players and crates.

use super::*;

fn share_of_jolts(session: &Session) -> Real {
    session.jolts().len() as Real / session.moves.len() as Real
}

/// Each makes for the other, and the second changes its mind every two seconds.
#[test]
fn two_players_that_bump_are_seldom_corrected() {
    at_each_rate(|rate| {
        let mut it = Session::new(rate, |scene| {
            scene.add_floor();
            [v(0.0, 0.0, 2.0), v(0.1, 0.0, -2.0)].into_iter().for_each(|feet| scene.add_player(feet));
        });
        it.others = Others::Corrected;
        let mut touching = 0;
        for _ in 0..10 {
            let way = (it.server.feet(0) - it.server.feet(1)).normalize();
            it.server.players[1].walker.walk(way * 0.2);
            it.run(2.0, |client, _| {
                let way = client.feet(1) - client.feet(0);
                touching += u64::from(way.length() < 0.62);
                walk(way.normalize() * 0.5).into()
            });
        }
        assert!(touching > it.ticks_in(10.0), "they touched in {touching} ticks");
        assert!(share_of_jolts(&it) < 0.05, "{:?} of {}", it.jolts(), it.moves.len());
    });
}

#[test]
fn a_player_that_pushes_a_crate_is_seldom_corrected() {
    at_each_rate_for([false, true], |rate, is_forced| {
        let mut it = Session::new(rate, |scene| {
            scene.add_floor();
            scene.add_crate(v(0.1, 0.5, -2.0), 0.5, 30.0);
            scene.add_player(Vector::ZERO);
        });
        it.others = Others::Corrected;
        is_forced.then(|| it.always_replay());
        let chase =
            |client: &Scene, _| walk(level(client.pose_of(0).translation - client.feet(0)).normalize() * 0.4).into();
        it.run(3.0, chase);
        it.server.world.bodies[it.server.bodies[0]].apply_impulse(Vector::X * 40.0, true);
        it.run(7.0, chase);
        assert!(it.server.pose_of(0).translation.length() > 8.0);
        assert!(share_of_jolts(&it) < 0.05, "{:?} of {}", it.jolts(), it.moves.len());
        it.run(1.5, |_, _| Input::default());
        assert_at(it.client.pose_of(0).translation, it.server.pose_of(0).translation, 0.02);
    });
}

#[test]
fn a_crate_is_picked_up_and_thrown_once_however_often_that_is_replayed() {
    at_each_rate_for([Others::Ignored, Others::Corrected], |rate, others| {
        let mut it = Session::new(rate, |scene| {
            scene.add_floor();
            scene.add_crate(v(0.1, 0.2, -1.0), 0.2, 10.0);
            scene.add_player(Vector::ZERO);
        });
        it.others = others;
        it.always_replay();
        it.run(0.5, |_, _| Input::default());
        it.advance(|_, _| Input { picks_up: true, ..Input::default() });
        it.run(1.5, |client, _| {
            assert_eq!(client.players[0].abilities.0.load(), Some(client.bodies[0]));
            walk(bearing(40.0)).into()
        });
        it.advance(|_, _| Input { throw: Some(bearing(40.0) * 5.0), ..Input::default() });
        it.run(3.0, |_, _| Input::default());
        assert_eq!((it.jolts(), it.count(WalkerEvent::PickedUp), it.count(WalkerEvent::LetGo)), (vec![], 1, 1));
        assert_at(it.client.pose_of(0).translation, it.server.pose_of(0).translation, 0.1);
    });
}

#[test]
fn a_body_that_cannot_be_corrected_is_refused_and_nothing_changes() {
    let mut it = Session::new(60.0, |scene| {
        scene.add_body(RigidBodyBuilder::fixed(), &[floor()]);
        scene.add_crate(v(0.0, 0.5, -2.0), 0.5, 30.0);
        scene.add_player(Vector::ZERO);
    });
    it.run(0.5, |_, _| walk(Vector::X).into());
    let (snapshot, tick, feet) = (it.server.snapshot(0), it.truth.len() as u64 - 1, it.client.feet(0));
    let Scene { world, players, bodies, .. } = &mut it.client;
    let sound = BodySnapshot::of(&world.bodies[bodies[1]]);
    let unsound = BodySnapshot::of(&RigidBodyBuilder::dynamic().linvel(Vector::NAN).build());
    for (body, state) in
        [(bodies[0], sound), (RigidBodyHandle::invalid(), sound), (players[0].body(), sound), (bodies[1], unsound)]
    {
        let nearby = Nearby::default().with_body(body, &state);
        assert!(it.predictor.correct_with(world, &mut players[0], tick, &snapshot, nearby).is_err());
    }
    assert_eq!(it.client.feet(0), feet);
}

fn with_a_stack(x: Real) -> Session {
    let mut it = Session::new(60.0, |scene| {
        scene.add_floor();
        [1.5, 0.5].into_iter().for_each(|height| scene.add_crate(v(x, height, 0.0), 0.5, 30.0));
        scene.bodies.truncate(1);
        scene.add_player(Vector::ZERO);
    });
    it.always_replay();
    it
}

#[test]
fn a_corrected_crate_rests_on_one_that_is_not_corrected() {
    let mut it = with_a_stack(5.0);
    it.others = Others::Corrected;
    it.run(1.5, |client, _| {
        assert_near(client.pose_of(0).translation.y, 1.5, 0.02);
        Input::default()
    });
}

#[test]
fn replays_leave_a_sleeping_stack_asleep() {
    for others in [Others::Ignored, Others::Corrected] {
        let mut it = with_a_stack(2.0);
        it.run(4.0, |_, _| Input::default());
        it.others = others;
        it.run(1.0, |client, time| {
            assert!(client.world.bodies[client.bodies[0]].is_sleeping());
            WalkerInput::default().with_jump(time > 4.2).into()
        });
    }
}

#[test]
fn a_ball_that_has_just_been_fired_is_not_wound_back_through_the_player() {
    let mut it = with_a_stack(9.0);
    it.run(1.0, |_, _| Input::default());
    let ball =
        RigidBodyBuilder::dynamic().translation(v(0.0, 1.0, -0.8)).linvel(Vector::NEG_Z * 5.0).gravity_scale(0.0);
    it.client.world.insert(ball, ColliderBuilder::ball(0.3).mass(20.0));
    it.run(1.0, |_, _| Input::default());
    assert_eq!(it.jolts(), [0.0; 0]);
}

#[test]
fn a_rival_that_the_server_seats_where_it_stands_is_seated_on_the_client() {
    let mut it = Session::new(60.0, |scene| {
        scene.add_floor();
        [Vector::ZERO, Vector::X * 2.0].into_iter().for_each(|feet| scene.add_player(feet));
    });
    it.others = Others::Corrected;
    it.run(1.0, |_, _| Input::default());
    it.server.players[1].walker.suspend(&mut it.server.world).unwrap();
    it.run(0.5, |_, _| Input::default());
    assert_eq!(it.client.players[1].walker.state(), WalkerState::Suspended);
}
