//! Saving a running world and going back to it.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use ggrs::{GgrsRequest, SessionBuilder};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::rig::*;

#[test]
fn a_world_saved_mid_jump_mid_flight_and_mid_arc_goes_on_bit_for_bit() {
    at_each_rate(|rate| {
        let mut fair = Fair::new(rate, 2);
        let is_in_full_swing = |fair: &Fair| {
            let [Agent::Walker(walker), Agent::Plane(plane), _, Agent::Arc(arc), ..] = &fair.agents[..] else {
                return false;
            };
            walker.state() == WalkerState::Jumping && plane.speed() > 0.0 && arc.progress() < 1.0
        };
        while !is_in_full_swing(&fair) {
            assert!(fair.ticks < 300);
            fair.run(1);
        }
        let mut restored: Fair = postcard::from_bytes(&postcard::to_stdvec(&fair).unwrap()).unwrap();
        // The controllers also go through text, as a save file might.
        restored.agents = serde_json::from_str(&serde_json::to_string(&restored.agents).unwrap()).unwrap();
        for tick in 0..1000 {
            fair.run(1);
            restored.run(1);
            assert!(fair.fingerprint() == restored.fingerprint(), "they part at tick {tick}");
        }
    });
}

struct Session;

impl ggrs::Config for Session {
    type Input = u8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Vec<u8>;
    type Address = ();
}

/// Plays a thousand frames, rolling back eight in each. `describe` gives what a replayed frame must match.
fn play_under_ggrs<G: Serialize + DeserializeOwned>(
    mut game: G,
    buttons: impl Fn(&G) -> u8,
    mut tick: impl FnMut(&mut G, u8),
    describe: impl Fn(&G) -> Vec<u8>,
) {
    let builder = SessionBuilder::<Session>::new().with_num_players(1).unwrap();
    let mut session = builder.with_max_prediction_window(9).with_check_distance(8).start_synctest_session().unwrap();
    let mut loads = 0;
    for _ in 0..1000 {
        session.add_local_input(0, buttons(&game)).unwrap();
        for request in session.advance_frame().expect("a replayed frame has the same checksum") {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let mut hasher = DefaultHasher::new();
                    describe(&game).hash(&mut hasher);
                    cell.save(frame, Some(postcard::to_stdvec(&game).unwrap()), Some(hasher.finish().into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    game = postcard::from_bytes(&cell.load().unwrap()).unwrap();
                    loads += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => tick(&mut game, inputs[0].0),
            }
        }
    }
    assert!(loads > 990);
}

#[test]
fn it_stays_in_sync_under_ggrs_rolling_back_eight_frames() {
    let describe = |fair: &Fair| postcard::to_stdvec(&(fair.fingerprint(), &fair.agents)).unwrap();
    play_under_ggrs(
        Fair::new(60.0, 2),
        Fair::scripted_buttons,
        |fair, buttons| assert!(fair.tick(buttons).is_empty()),
        describe,
    );
}

#[test]
fn abilities_paths_and_navigators_stay_in_sync_under_ggrs() {
    use WalkerState::*;
    let mut states = HashSet::new();
    let mut arrivals = 0;
    let tick = |game: &mut Expedition, buttons| {
        game.tick(buttons);
        states.extend(game.crew.climbers.iter().map(|climber| climber.walker.state()));
        arrivals += usize::from(game.crew.navigators[0].walker.events().contains(&WalkerEvent::Arrived));
    };
    let describe = |game: &Expedition| {
        let bodies: Vec<_> = game.world.bodies.iter().map(|(_, body)| (*body.position(), *body.vels())).collect();
        postcard::to_stdvec(&(bodies, &game.crew)).unwrap()
    };
    play_under_ggrs(Expedition::new(), Expedition::scripted_buttons, tick, describe);
    assert!(
        [Climbing, Hanging, Mantling, WallSliding, Swimming, Flying].iter().all(|state| states.contains(state)),
        "{states:?}"
    );
    assert!(arrivals > 0);
}
