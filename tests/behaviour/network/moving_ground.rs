//! Predicting on lifts and ships.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ride {
    Lift,
    Ship,
    Ladder,
    TwoShips,
    /// A dynamic ship, which the game keeps under way.
    Barge,
}

const RIDES: [Ride; 5] = [Ride::Lift, Ride::Ship, Ride::Ladder, Ride::TwoShips, Ride::Barge];

/// At 8 m/s round a circle of 40 m.
pub fn sail(world: &mut PhysicsWorld, ships: &[RigidBodyHandle], _: Real) {
    for ship in ships {
        let ship = &mut world.bodies[*ship];
        let from_centre = ship.center_of_mass() + Vector::X * 40.0;
        ship.set_vels(RigidBodyVelocity::new((Vector::Y * 0.2).cross(from_centre), Vector::Y * 0.2), true);
    }
}

fn hoist(world: &mut PhysicsWorld, lifts: &[RigidBodyHandle], time: Real) {
    world.bodies[lifts[0]].set_next_kinematic_translation(Vector::Y * 2.0 * (1.0 - (1.5 * time).cos()));
}

impl Ride {
    fn build(self, scene: &mut Scene) {
        let (hull, ship) = (block([-6.0, -1.0, -14.0], [6.0, 0.0, 14.0]), RigidBodyBuilder::kinematic_velocity_based());
        scene.drive = if self == Self::Lift { hoist } else { sail };
        match self {
            Self::Lift => _ = scene.add_body(RigidBodyBuilder::kinematic_position_based(), &[hull]),
            Self::Ship => _ = scene.add_body(ship, &[vec![hull], stairs(4, 0.18, 0.3)].concat()),
            Self::Barge => {
                _ = scene.add_body(RigidBodyBuilder::dynamic().gravity_scale(0.0).additional_mass(1.0e6), &[hull])
            }
            Self::Ladder => {
                let ship = scene.add_body(ship, &[hull, block([-3.0, 0.0, -9.0], [3.0, 9.0, -1.0])]);
                let rungs = cuboid_of(block([-0.4, 0.0, -1.0], [0.4, 9.0, -0.9])).sensor(true).user_data(LADDER);
                scene.world.insert_collider(rungs, Some(ship));
            }
            Self::TwoShips => {
                scene.add_body(ship.clone(), &[block([-9.0, -1.0, -14.0], [1.0, 0.0, 14.0])]);
                scene.add_body(ship, &[block([2.0, -1.0, -14.0], [12.0, 0.0, 14.0])]);
            }
        }
        scene.add_player(Vector::Z);
    }

    fn play(self, client: &Scene, time: Real) -> Input {
        let deck = client.pose_of(0);
        let (place, way) = (deck.inverse_transform_point(client.feet(0)), |way: Vector| walk(deck.rotation * way));
        Input::from(match self {
            _ if time < 0.5 => WalkerInput::default(),
            Self::Ladder => way(Vector::NEG_Z * Real::from(time % 2.0 < 1.5)),
            Self::TwoShips => {
                let side = if (time - 0.5) % 2.6 < 1.3 { 1.0 } else { -1.0 };
                way(Vector::X * side).with_jump((0.5..2.0).contains(&((1.5 - place.x) * side + 0.2)))
            }
            _ => way(bearing(100.0 * time) * 0.7).with_jump(time % 1.7 > 1.4),
        })
    }

    fn state_to_see(self) -> WalkerState {
        if self == Self::Ladder { WalkerState::Climbing } else { WalkerState::Jumping }
    }
}

#[test]
fn a_right_prediction_is_not_replayed_and_a_replay_of_it_moves_nothing() {
    at_each_rate_for(pairs(&RIDES, &[false, true]), |rate, (ride, is_forced)| {
        let mut it = Session::new(rate, |scene| ride.build(scene));
        is_forced.then(|| it.always_replay());
        it.run(6.0, |client, time| ride.play(client, time));
        assert_eq!(it.jolts(), [0.0; 0]);
        assert!(it.moves.iter().all(|distance| distance.is_some() == is_forced), "{:?}", it.moves);
        let has_it =
            |event: &WalkerEvent| matches!(event, WalkerEvent::StateChanged { to, .. } if *to == ride.state_to_see());
        assert!(it.events.iter().any(has_it) && it.client.feet(0).y > -0.1);
    });
}

#[test]
fn after_a_shove_on_the_server_one_correction_puts_it_right() {
    at_each_rate_for(RIDES, |rate, ride| {
        let mut it = Session::new(rate, |scene| ride.build(scene));
        it.run(1.9, |client, time| ride.play(client, time));
        let Scene { world, players, .. } = &mut it.server;
        world.bodies[players[0].body()].apply_impulse(v(80.0, 0.0, 160.0), true);
        if ride == Ride::Ladder {
            // A ladder holds it against a shove, unless that throws it off.
            players[0].walker.knock_back(v(0.0, 2.0, 3.0), 0.3);
        }
        while it.moves.iter().all(Option::is_none) {
            it.advance(|client, time| ride.play(client, time));
        }
        let corrected = it.predicted.len() - 1;
        it.run(2.0, |client, time| ride.play(client, time));
        assert_eq!(it.jolts().len(), 1, "{:?}", it.jolts());
        for (predicted, truth) in it.predicted.iter().zip(&it.truth).skip(corrected) {
            assert_at(*predicted, *truth, 0.02);
        }
    });
}

#[test]
fn a_replay_leaves_the_rest_of_the_world_exactly_as_it_was() {
    at_each_rate_for(RIDES, |rate, ride| {
        let mut it = Session::new(rate, |scene| {
            ride.build(scene);
            let decks = scene.bodies.clone();
            [v(0.0, 0.3, 0.0), v(-2.0, 5.0, 2.0)].into_iter().for_each(|place| scene.add_crate(place, 0.3, 8.0));
            scene.bodies = decks;
        });
        it.always_replay();
        it.run(0.8, |client, time| ride.play(client, time));
        let own = it.client.players[0].body();
        let all_but_player = |world: &PhysicsWorld| {
            let bodies = world.bodies.iter().filter(|(handle, _)| *handle != own).map(|(_, body)| {
                let colliders: Vec<_> = body.colliders().iter().map(|it| *world.colliders[*it].position()).collect();
                (*body.position(), *body.next_position(), body.linvel(), body.angvel(), body.is_sleeping(), colliders)
            });
            bodies.collect::<Vec<_>>()
        };
        let (before, snapshot, tick) =
            (all_but_player(&it.client.world), it.server.snapshot(0), it.truth.len() as u64 - 1);
        let Scene { world, players, .. } = &mut it.client;
        let outcome = it.predictor.correct(&mut physics(world), &mut players[0], tick, &snapshot);
        assert!(matches!(outcome, Ok(Correction::Replayed { ticks: 5.., .. })));
        assert_eq!(all_but_player(world), before);
    });
}

#[derive(Clone, Copy)]
struct Timed(WalkerInput, Real);

impl GiveInput<Player> for Timed {
    fn give_to(&self, player: &mut Player, _: &mut dyn AsPhysics) -> Result<(), Error> {
        player.walker.set_input(self.0);
        player.walker.set_time_scale(self.1);
        Ok(())
    }
}

#[test]
fn a_hit_stop_in_a_jump_over_a_deck_replays_after_it_has_landed() {
    let Session { mut client, .. } = Session::new(60.0, |scene| Ride::Ship.build(scene));
    let mut config = PredictorConfig::default();
    (config.tolerance, config.history_time) = (0.0, 3.0);
    let (mut predictor, mut moments) = (Predictor::new(config).unwrap(), Vec::new());
    for tick in 0..150 {
        client.begin_tick(tick);
        let input = Timed(WalkerInput::default().with_jump(tick > 30), Real::from(!(60..90).contains(&tick)));
        predictor.update(&mut client.world, &mut client.players[0], tick, input).unwrap();
        client.world.step();
        moments.push(client.snapshot(0));
    }
    assert!(client.players[0].walker.is_grounded());
    let outcome = predictor.correct(&mut client.world, &mut client.players[0], 62, &moments[62]);
    assert!(matches!(outcome, Ok(Correction::Replayed { distance: ..0.01, .. })), "{outcome:?}");
}
