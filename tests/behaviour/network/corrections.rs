//! What a correction looks like, which events it gives, and which snapshots and inputs are used.

use super::*;

fn on_a_floor(rate: Real) -> Session {
    Session::new(rate, |scene| {
        scene.add_floor();
        scene.add_player(Vector::ZERO);
    })
}

fn idle(_: &Scene, _: Real) -> Input {
    Input::default()
}

#[test]
fn the_drawn_pose_eases_to_a_small_correction_and_snaps_to_a_large_one() {
    at_each_rate_for([0.3, 10.0], |rate, distance| {
        let mut it = on_a_floor(rate);
        it.run(0.5, idle);
        let Scene { world, players, .. } = &mut it.server;
        players[0].walker.teleport(world, Vector::X * distance).unwrap();
        let mut drawn = Vec::new();
        for _ in 0..it.ticks_in(1.0) {
            it.advance(idle);
            let pose = *it.client.world.bodies[it.client.players[0].body()].position();
            drawn.extend((pose.translation.x > 0.1).then(|| it.predictor.drawn_pose(pose).translation.x));
        }
        let seconds = drawn.iter().filter(|x| **x < distance - 1.0e-4).count() as Real / rate;
        assert_near(seconds, if distance < 1.0 { 0.15 } else { 0.0 }, 1.5 / rate);
        assert!(drawn.is_sorted() && (distance > 1.0 || drawn[0] < 0.5 * distance), "{drawn:?}");
    });
}

#[test]
fn a_jump_that_is_replayed_again_and_again_is_told_once() {
    at_each_rate(|rate| {
        let mut it = on_a_floor(rate);
        it.always_replay();
        it.run(3.0, |_, time| walk(Vector::X).with_jump(time > 1.0).into());
        assert_eq!((it.count(WalkerEvent::Jumped), it.count(WalkerEvent::landed(0.0))), (1, 1));
    });
}

/// The server nudges a jumper up or down, so that it lands later or sooner than the client has already said.
#[test]
fn a_landing_that_a_correction_moves_is_told_once_and_the_states_follow_on() {
    at_each_rate_for(pairs(&[-1.0, 1.0], &[0.7, 0.8, 0.9, 1.0]), |rate, (speed, moment)| {
        let mut it = on_a_floor(rate);
        it.run(0.3 + moment, |_, time| WalkerInput::default().with_jump(time > 0.3).into());
        it.server.world.bodies[it.server.players[0].body()].apply_impulse(Vector::Y * 80.0 * speed, true);
        it.run(2.0, |_, _| WalkerInput::default().with_jump(true).into());
        assert_eq!((it.count(WalkerEvent::Jumped), it.count(WalkerEvent::landed(0.0))), (1, 1));
        let end = it.events.iter().fold(WalkerState::Idle, |state, event| {
            let WalkerEvent::StateChanged { from, to, .. } = event else { return state };
            assert_eq!(*from, state, "{:?}", it.events);
            *to
        });
        assert_eq!(end, WalkerState::Idle);
    });
}

#[test]
fn what_only_the_server_foresaw_is_told_after_the_correction() {
    let mut it = on_a_floor(60.0);
    it.run(0.5, idle);
    it.server.players[0].walker.launch(Vector::Y * 0.9);
    it.run(1.0, idle);
    assert_eq!(it.count(WalkerEvent::landed(0.0)), 1);
}

#[test]
fn a_snapshot_that_is_doubled_overtaken_too_old_or_early_is_ignored() {
    let Session { mut server, mut client, .. } = on_a_floor(60.0);
    server.players[0].walker.teleport(&mut server.world, Vector::X * 5.0).unwrap();
    let (elsewhere, mut predictor) = (server.snapshot(0), Predictor::default());
    for tick in 1000..1600 {
        predictor.update(&mut client.world, &mut client.players[0], tick, WalkerInput::default()).unwrap();
        client.world.step();
    }
    assert!((60..=62).contains(&predictor.recent_inputs(usize::MAX).len()));
    let mut correct =
        |tick: u64| predictor.correct(&mut client.world, &mut client.players[0], tick, &elsewhere).unwrap();
    assert_eq!(
        [0, 1500, 1600, u64::MAX].map(&mut correct),
        [Correction::Stale, Correction::Stale, Correction::Early, Correction::Early]
    );
    assert!(matches!(correct(1590), Correction::Replayed { ticks: 9, distance: 4.99..5.01, .. }));
    assert_eq!([1590, 1580].map(&mut correct), [Correction::Stale; 2]);
}

#[test]
fn inputs_are_played_at_their_ticks_whatever_order_they_come_in() {
    let input = |tick: u64| walk(Vector::X * tick as Real).with_dash(true);
    let mut buffer = InputBuffer::default();
    buffer.receive([3, 1, 2, 2].map(|tick| (tick, input(tick))));
    buffer.receive([(2, input(9)), (6, input(6))]);
    assert_eq!([1, 2, 3].map(|tick| buffer.take(tick)), [1, 2, 3].map(input));
    assert_eq!((buffer.take(4), buffer.lead()), (input(3).with_dash(false), 2));
    // One that is late is better than none, unless a newer one has been played.
    buffer.receive([4, 1].map(|tick| (tick, input(tick))));
    assert_eq!([5, 6].map(|tick| buffer.take(tick)), [4, 6].map(input));

    buffer.receive((1000..u64::MAX).map(|tick| (tick, input(1))));
    buffer.receive([(7, walk(Vector::NAN).with_jump(true))]);
    assert_eq!((buffer.take(7), buffer.lead()), (WalkerInput::default().with_jump(true), 0));
}

/// Leaps every half second.
#[derive(Default)]
struct Pogo(Real);

impl Ability for Pogo {
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.0 += senses.dt();
        if self.0 > 0.5 {
            self.0 = 0.0;
            movement.launch(Vector::Y * 2.0);
        }
    }

    fn save_state(&self, _: &Walker, state: &mut StateWriter<'_>) {
        state.put(&self.0);
    }

    fn restore_state(&mut self, state: &mut StateReader<'_>) -> Option<()> {
        state.take().map(|timer| self.0 = timer)
    }
}

#[test]
fn a_games_own_ability_is_wound_back_and_one_that_does_not_fit_is_refused() {
    let Rig { mut world, walker, .. } = Rig::flat(60.0);
    let (mut hero, mut moments) = (Character::new(walker, Pogo::default()), Vec::new());
    for _ in 0..40 {
        hero.update(&mut world).unwrap();
        world.step();
        moments.push(sent(hero.snapshot(&View::from(&world)).unwrap()));
    }
    hero.restore(&mut world, &moments[19]).unwrap();
    (20..40).for_each(|_| hero.advance_alone(&mut world).unwrap());
    let feet = hero.walker.feet(&world.bodies).unwrap();
    assert_at(feet, moments[39].walker().feet(), 0.001);
    assert!(feet.y > 0.1);

    let mut other = Character::new(hero.walker, Parkour::default());
    assert!(matches!(other.restore(&mut world, &moments[0]), Err(Error::UnfitSnapshot)));
    assert_eq!(other.walker.feet(&world.bodies), Some(feet));
}

/// The server's walker and crate fall asleep, and a replay wakes the client's.
#[test]
fn once_all_is_at_rest_nothing_more_is_replayed() {
    at_each_rate(|rate| {
        let mut it = Session::new(rate, |scene| {
            scene.add_floor();
            scene.add_crate(v(2.0, 0.5, 0.0), 0.5, 30.0);
            [Vector::ZERO, Vector::Z * 2.0].into_iter().for_each(|feet| scene.add_player(feet));
        });
        it.others = Others::Corrected;
        it.run(4.0, idle);
        it.server.world.bodies[it.server.bodies[0]].apply_impulse(Vector::X * 30.0, true);
        it.run(2.0, idle);
        assert!(it.moves.drain(..).any(|distance| distance.is_some()));
        it.run(4.0, idle);
        assert!(it.moves.iter().all(Option::is_none), "{:?}", it.moves);
    });
}

#[derive(Clone)]
struct Sit(bool);

impl GiveInput<Walker> for Sit {
    fn give_to(&self, walker: &mut Walker, physics: &mut dyn AsPhysics) -> Result<(), Error> {
        if self.0 { walker.suspend(physics) } else { Ok(()) }
    }
}

#[test]
fn the_event_of_an_input_that_seats_it_is_told() {
    let (Rig { mut world, mut walker, .. }, mut predictor) = (Rig::flat(60.0), Predictor::default());
    predictor.update(&mut world, &mut walker, 0, Sit(true)).unwrap();
    assert!(matches!(walker.events(), [WalkerEvent::StateChanged { to: WalkerState::Suspended, .. }]));
    predictor.update(&mut world, &mut walker, 1, Sit(false)).unwrap();
    assert_eq!(walker.events(), []);
}

#[test]
fn a_late_press_is_kept_a_silent_client_stops_and_an_early_one_is_known_to_be() {
    let (mut buffer, run) = (InputBuffer::default(), walk(Vector::X));
    buffer.receive([(1, run.with_dash(true)), (2, run.with_jump(true)), (3, run)]);
    assert_eq!(
        [3, 4, 200].map(|tick| buffer.take(tick)),
        [run.with_dash(true).with_jump(true), run, WalkerInput::default()]
    );
    buffer.receive([(600, run)]);
    assert_eq!(buffer.lead(), 400);
}

#[test]
fn a_landing_that_is_over_before_the_snapshot_is_still_told() {
    for moment in [0.3, 0.35, 0.4] {
        let mut it = on_a_floor(60.0);
        it.run(0.3 + moment, |_, time| WalkerInput::default().with_jump(time > 0.3).into());
        it.server.players[0].walker.launch(Vector::Y * -60.0);
        it.run(2.0, |_, _| WalkerInput::default().with_jump(true).into());
        assert_eq!(it.count(WalkerEvent::landed(0.0)), 1);
    }
}
