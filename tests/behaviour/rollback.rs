//! Saving a running world and going back to it.

use std::hash::{DefaultHasher, Hash, Hasher};

use ggrs::{GgrsRequest, SessionBuilder};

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

#[test]
fn it_stays_in_sync_under_ggrs_rolling_back_eight_frames() {
    let builder = SessionBuilder::<Session>::new().with_num_players(1).unwrap();
    let mut session = builder.with_max_prediction_window(9).with_check_distance(8).start_synctest_session().unwrap();
    let (mut fair, mut loads) = (Fair::new(60.0, 2), 0);
    for _ in 0..1000 {
        session.add_local_input(0, fair.scripted_buttons()).unwrap();
        for request in session.advance_frame().expect("a replayed frame has the same checksum") {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let mut hasher = DefaultHasher::new();
                    (fair.fingerprint(), postcard::to_stdvec(&fair.agents).unwrap()).hash(&mut hasher);
                    cell.save(frame, Some(postcard::to_stdvec(&fair).unwrap()), Some(hasher.finish().into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    (fair, loads) = (postcard::from_bytes(&cell.load().unwrap()).unwrap(), loads + 1);
                }
                GgrsRequest::AdvanceFrame { inputs } => assert!(fair.tick(inputs[0].0).is_empty()),
            }
        }
    }
    assert!(fair.ticks == 1000 && loads > 990);
}
