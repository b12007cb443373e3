//! A guard who stands at a post, makes a round now and then, and comes back.

use footwork::{
    Character, Controller, Error, Navigator, NavigatorConfig, Physics, Status, Walker, WalkerConfig, WalkerEvent,
};
use rapier3d::prelude::*;

use crate::art::palette::SLATE;
use crate::stage::Stage;

pub const POST: Vector = Vector::new(6.0, 0.0, 8.0);
const ROUND: [Vector; 3] = [Vector::new(6.0, 0.0, -8.0), Vector::new(21.0, 0.0, -8.0), Vector::new(21.0, 0.0, 10.0)];
/// In m/s.
const SPEED: f32 = 2.4;
/// How long it stands between rounds, in seconds.
const WATCH_TIME: f32 = 10.0;

#[derive(Clone)]
enum Duty {
    /// For this many seconds more.
    AtPost(f32),
    /// With this many stops to go.
    OnRound(usize),
}

#[derive(Clone)]
pub struct Guard {
    pub npc: Character<Navigator>,
    duty: Duty,
}

impl Guard {
    pub fn new(stage: &mut Stage) -> Result<Self, Error> {
        let (mut config, mut settings) = (WalkerConfig::default(), NavigatorConfig::default());
        (config.stride.speed, settings.priority) = (SPEED, 1);
        let mut npc = Character::new(Walker::spawn(&mut stage.world, POST, config)?, Navigator::new(settings)?);
        npc.abilities.face_on_arrival(Some(Vector::NEG_X));
        stage.show_people([(npc.body(), SLATE)]);
        stage.label("Guard's post", POST + Vector::Y * 2.4);
        Ok(Self { npc, duty: Duty::AtPost(WATCH_TIME) })
    }

    pub fn update(&mut self, physics: &mut Physics<'_>, dt: f32) -> Result<(), Error> {
        let (navigator, has_arrived) =
            (&mut self.npc.abilities, self.npc.walker.events().contains(&WalkerEvent::Arrived));
        self.duty = match self.duty {
            Duty::AtPost(seconds) if seconds <= 0.0 => Duty::OnRound(ROUND.len()),
            Duty::AtPost(seconds) if navigator.status() == Status::Done => Duty::AtPost(seconds - dt),
            Duty::AtPost(seconds) => Duty::AtPost(seconds),
            Duty::OnRound(0) => Duty::AtPost(WATCH_TIME),
            Duty::OnRound(stops) => Duty::OnRound(stops - usize::from(has_arrived)),
        };
        match self.duty {
            Duty::AtPost(_) => navigator.go_to(POST),
            Duty::OnRound(_) => navigator.patrol(ROUND),
        }
        self.npc.update(physics)
    }
}
