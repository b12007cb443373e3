//! A server and a client, each an app of its own.

use std::collections::VecDeque;

use crate::rig::*;

/// The one-way delay, in ticks.
const DELAY: usize = 5;

/// A walker's input, and whether it sprints.
#[derive(Clone, Default)]
struct Input(WalkerInput, bool);

impl PlayerInput for Input {}

impl GiveInput<EntityCharacter<'_>> for Input {
    fn give_to(&self, hero: &mut EntityCharacter<'_>, _: &mut dyn AsPhysics) -> Result<(), Error> {
        hero.walker.set_input(self.0);
        hero.walker.set_speed_scale(if self.1 { 1.6 } else { 1.0 });
        Ok(())
    }
}

struct Session<I: EntityInput> {
    server: Game,
    client: Game,
    real: Entity,
    predicted: Entity,
    inputs: VecDeque<Vec<(u64, I)>>,
    snapshots: VecDeque<LatestSnapshot>,
}

impl<I: EntityInput> Session<I> {
    fn new(mut client: Game, build: impl Fn(&mut Game)) -> Self {
        let mut server = Game::with_plugin(FootworkPlugin::default().with_input::<I>());
        client.keep::<CorrectionMessage>();
        // The client's handles are not the server's.
        client.spawn((RigidBody::Fixed, Collider::ball(0.1), Transform::from_xyz(0.0, -9.0, 0.0)));
        [&mut server, &mut client].into_iter().for_each(build);
        let real = server.spawn_walker(Vec3::ZERO, (Uses(Traversal::default()), ClientInputs::<I>::default()));
        let predicted = client.spawn_walker(Vec3::ZERO, (Uses(Traversal::default()), PredictedWalker::<I>::default()));
        client.0.insert_resource(FootworkTick(server.0.world().resource::<FootworkTick>().0 + DELAY as u64 + 2));
        Self { server, client, real, predicted, inputs: default(), snapshots: default() }
    }

    fn run(&mut self, seconds: f32, input: I) {
        for _ in 0..(seconds / DT).round() as usize {
            self.client.get_mut::<PredictedWalker<I>>(self.predicted).set_input(input.clone());
            self.client.run(DT);
            self.server.run(DT);
            self.inputs.push_back(self.client.get::<PredictedWalker<I>>(self.predicted).recent_inputs(8));
            self.snapshots.push_back(self.server.get::<LatestSnapshot>(self.real).clone());
            if self.inputs.len() > DELAY {
                self.server.get_mut::<ClientInputs<I>>(self.real).receive(self.inputs.pop_front().unwrap());
                let latest = self.snapshots.pop_front().unwrap();
                let (tick, snapshot) = latest.get().unwrap();
                self.client.get_mut::<PredictedWalker<I>>(self.predicted).receive(tick, snapshot.clone());
            }
        }
    }

    fn replays(&mut self) -> usize {
        let corrections = self.client.take::<CorrectionMessage>();
        assert!(!corrections.is_empty());
        corrections.iter().filter(|it| matches!(it.correction, Correction::Replayed { .. })).count()
    }

    #[track_caller]
    fn assert_ends_agree(&mut self) {
        self.run(1.0, I::default());
        assert_at(self.client.place(self.predicted), self.server.place(self.real), 0.002);
        self.server.assert_no_faults();
        self.client.assert_no_faults();
    }
}

#[test]
fn a_correction_on_a_ladder_is_replayed_on_the_ladder() {
    let mut session = Session::new(Game::new(), Game::build_ladder);
    let climb = WalkerInput::default().with_walk(Vec3::NEG_Z);
    session.run(0.5, WalkerInput::default());
    session.replays();
    session.run(1.0, climb);
    assert_eq!(session.replays(), 0);

    session.server.get_mut::<Transform>(session.real).translation.y -= 0.3;
    for _ in 0..20 {
        session.run(DT, climb);
        assert_eq!(session.client.walker(session.predicted).state(), WalkerState::Climbing);
    }
    assert!((1..=2).contains(&session.replays()));
    session.run(2.0, climb);
    assert_eq!(session.replays(), 0);
    session.assert_ends_agree();
    assert!(session.client.place(session.predicted).y > 3.99);
}

#[test]
fn a_drop_through_a_one_way_platform_is_predicted() {
    let mut session = Session::new(Game::new(), |game| {
        game.block([-2.0, 0.9, -2.0], [2.0, 1.0, 2.0], ColliderSurface(Surface::default().with_one_way(true)));
    });
    let idle = WalkerInput::default();
    session.run(0.5, idle);
    session.run(1.5, idle.with_jump(true));
    assert_at(session.server.place(session.real), Vec3::Y, 0.01);
    session.replays();
    session.run(DT, idle.with_drop_through(true));
    session.run(1.0, idle);
    assert_eq!(session.replays(), 0);
    session.assert_ends_agree();
    assert_at(session.server.place(session.real), Vec3::ZERO, 0.01);
}

#[test]
fn a_games_own_input_is_played_at_both_ends_once_it_is_registered() {
    let mut session = Session::new(Game::with_plugin(FootworkPlugin::default().with_input::<Input>()), |_| ());
    session.run(0.5, Input::default());
    session.replays();
    session.run(1.5, Input(WalkerInput::default().with_walk(Vec3::X), true));
    assert!((session.server.walker(session.real).ground_speed() - 8.0).abs() < 0.01);
    assert_eq!(session.replays(), 0);
    session.assert_ends_agree();

    let mut game = Game::new();
    game.spawn_walker(Vec3::ZERO, PredictedWalker::<Input>::default());
    game.assert_fault("with_input");
}

#[test]
fn a_correction_is_eased_in_and_is_not_undone_by_a_velocity_component() {
    let mut session = Session::<WalkerInput>::new(Game::at_frame_rate(1.0 / DT), |_| ());
    session.client.entity(session.predicted).insert(Velocity::default());
    session.run(0.5, WalkerInput::default());
    session.replays();
    session.server.walker(session.real).knock_back(Vec3::new(5.0, 2.0, 0.0), 0.5);
    let mut last = session.client.place(session.predicted);
    for _ in 0..60 {
        session.run(DT, WalkerInput::default());
        let place = session.client.place(session.predicted);
        // Uneased, it would jump by twelve ticks at 5 m/s.
        assert_at(place, last, 0.35);
        last = place;
    }
    assert_eq!(session.replays(), 1);
    session.assert_ends_agree();
    assert!(last.x > 0.95 * 5.0 * (2.0 * 2.0 / 9.81), "{last}");
}

#[test]
fn a_crate_that_the_server_speaks_of_is_corrected_too() {
    let mut game = Game::new();
    let barrel = game.block([1.0, 0.0, -0.3], [1.6, 0.6, 0.3], RigidBody::Dynamic);
    let hero = game.spawn_walker(Vec3::ZERO, (PredictedWalker::<WalkerInput>::default(), LatestSnapshot::default()));
    game.run(0.2);
    let (tick, snapshot) = game.get::<LatestSnapshot>(hero).get().map(|(tick, it)| (tick, it.clone())).unwrap();
    let mut elsewhere = game.body(barrel).clone();
    elsewhere.set_translation(Vec3::new(1.3, 0.3, 1.0), true);
    game.run(0.1);
    let nearby = NearbyEntities::default().with_body(barrel, BodySnapshot::of(&elsewhere));
    game.get_mut::<PredictedWalker>(hero).receive_with(tick, snapshot, nearby);
    game.run(0.1);
    assert_at(game.place(barrel), elsewhere.translation(), 0.02);
    game.assert_no_faults();
}

#[test]
fn a_remote_walker_moves_evenly_between_snapshots_and_is_updated_again_once_it_is_not_remote() {
    let (mut server, mut client) = (Game::new(), Game::at_frame_rate(1.0 / DT));
    let real = server.spawn_walker(Vec3::ZERO, LatestSnapshot::default());
    let shown = client.spawn_walker(Vec3::ZERO, RemoteWalker::default());
    client.0.insert_resource(*server.0.world().resource::<FootworkTick>());
    server.walker(real).walk(Vec3::X);
    let places = (0..180).map(|index| {
        server.run(DT);
        if let Some((tick, snapshot)) = server.get::<LatestSnapshot>(real).get().filter(|_| index % 3 == 0) {
            client.get_mut::<RemoteWalker>(shown).receive(tick, snapshot.walker());
        }
        client.film(shown, 1)[0]
    });
    let places: Vec<_> = places.collect();
    places[120..].windows(2).for_each(|pair| assert_at(pair[1] - pair[0], Vec3::X * 5.0 * DT, 0.01));
    assert!(client.take::<WalkerMessage>().len() < 5);

    client.entity(shown).remove::<RemoteWalker>();
    client.walker(shown).walk(Vec3::Z);
    client.run(1.0);
    assert!(client.place(shown).z > 3.0);
    client.assert_no_faults();
}

#[test]
fn a_remote_walker_can_become_the_predicted_one() {
    let mut game = Game::new();
    game.keep::<CorrectionMessage>();
    let hero = game.spawn_walker(Vec3::ZERO, (RemoteWalker::default(), LatestSnapshot::default()));
    game.entity(hero).insert(PredictedWalker::<WalkerInput>::default()).remove::<RemoteWalker>();
    game.run(0.5);
    let (tick, snapshot) = game.get::<LatestSnapshot>(hero).get().map(|(tick, it)| (tick, it.clone())).unwrap();
    game.get_mut::<PredictedWalker>(hero).receive(tick, snapshot);
    game.run(0.1);
    assert_eq!(
        game.take::<CorrectionMessage>().iter().map(|it| it.correction).collect::<Vec<_>>(),
        [Correction::Agreed]
    );
}
