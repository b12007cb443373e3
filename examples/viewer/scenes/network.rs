//! The player is a client. A server in the same process has the last word, over a link that delays and loses packets.

#[path = "../../prediction/link.rs"]
mod link;

use super::{Scene, island};
use crate::art::Finish::{Glossy, Matt, Tiled};
use crate::art::Sketch;
use crate::art::palette::*;
use crate::controls::{Controls, Hero};
use crate::game::TICK;
use crate::level::Start;
use crate::player::Player;
use crate::settings::Settings;
use crate::stage::{Solid, Stage};
use crate::world_copy::copy_of;
use footwork::{
    BodySnapshot, CharacterSnapshot, Controller, Correction, Error, GiveInput, InputBuffer, Nearby, Predictor, View,
};
use link::{Link, Quality};
use rapier3d::prelude::*;

/// The action button goes through these.
const QUALITIES: [Quality; 5] = [
    Quality { delay: 6, loss: 0.05 },
    Quality { delay: 6, loss: 0.5 },
    Quality { delay: 18, loss: 0.05 },
    Quality { delay: 18, loss: 0.5 },
    Quality { delay: 1, loss: 0.0 },
];
const TICKS_PER_SNAPSHOT: u64 = 3;
const INPUTS_IN_A_PACKET: usize = 8;
/// A correction of under this many metres is not counted.
const NOTICEABLE: Real = 0.01;

const LIFT: Vector = Vector::new(-7.0, 0.0, -6.0);
const RAFT_CIRCLE: Vector = Vector::new(0.0, 0.15, -17.0);
/// Only the server knows that this throws whoever stands on it.
const TRAP: Vector = Vector::new(6.0, 0.0, -4.0);
const TRAP_RADIUS: Real = 1.2;

/// What moves, in one end's world.
#[derive(Clone)]
struct Movers {
    lift: RigidBodyHandle,
    raft: RigidBodyHandle,
    cargo: RigidBodyHandle,
}

impl Movers {
    fn build(stage: &mut Stage) -> Self {
        island::ground(stage, 30.0, GRASS);
        island::countryside(stage, 30.0);
        stage.fix(Solid::block([4.0, 4.0, 4.0], Tiled.of(CREAM)), LIFT + Vector::new(-3.6, 2.0, 0.0));
        stage.fix(Solid::drum(TRAP_RADIUS, 0.06, Glossy.of(CORAL)), TRAP);
        stage.label("Only the server knows of this trap", TRAP + Vector::Y * 1.2);
        let mover = RigidBodyBuilder::kinematic_position_based;
        let lift = stage.spawn(Solid::block([3.0, 0.3, 3.0], Matt.of(GOLD)), mover(), LIFT);
        let raft = stage.spawn(Solid::block([5.0, 0.3, 8.0], Tiled.of(WOOD)), mover(), raft_at(0.0).translation);
        let cargo = Solid::wooden_crate(1.0, WOOD).with_mass(25.0);
        Self { lift, raft, cargo: stage.spawn(cargo, RigidBodyBuilder::dynamic(), [2.0, 0.5, -4.0]) }
    }

    /// Both ends go by the number of the tick.
    fn command(&self, world: &mut PhysicsWorld, tick: u64) {
        let time = (tick + 1) as Real * TICK;
        let height = (2.6 * (1.0 - (0.8 * time).cos()) - 0.6).clamp(0.0, 3.85);
        world.bodies[self.lift].set_next_kinematic_translation(LIFT + Vector::Y * height);
        world.bodies[self.raft].set_next_kinematic_position(raft_at(time));
    }
}

fn raft_at(time: Real) -> Pose {
    Pose::new(RAFT_CIRCLE, Vector::Y * 0.5 * time).prepend_translation(Vector::X * 6.0)
}

struct Server {
    world: PhysicsWorld,
    start: Start,
    lowest: Real,
    movers: Movers,
    player: Player,
    inputs: InputBuffer<Controls>,
    tick: u64,
}

/// A tick, and how its step left the player and the crate.
type News = (u64, CharacterSnapshot, BodySnapshot);

impl Clone for Server {
    fn clone(&self) -> Self {
        let Self { world, movers, player, inputs, .. } = self;
        Self { world: copy_of(world), movers: movers.clone(), player: player.clone(), inputs: inputs.clone(), ..*self }
    }
}

impl Server {
    fn advance(&mut self) -> Result<News, Error> {
        let Self { world, start, lowest, player, .. } = self;
        self.movers.command(world, self.tick);
        self.inputs.take(self.tick).give_to(&mut player.hero, world)?;
        let feet = player.hero.walker.feet(&world.bodies).unwrap_or_default();
        if player.hero.walker.is_grounded() && feet.distance(TRAP) < TRAP_RADIUS {
            player.hero.walker.knock_back([-3.0, 6.0, 0.0], 0.4);
        }
        player.hero.update(world)?;
        world.step();
        if world.bodies[player.hero.body()].translation().y < *lowest {
            player.put_at(world, *start)?;
        }
        self.tick += 1;
        Ok((
            self.tick - 1,
            player.hero.snapshot(&View::from(&*world))?,
            BodySnapshot::of(&world.bodies[self.movers.cargo]),
        ))
    }
}

#[derive(Clone)]
pub struct Network {
    movers: Movers,
    predictor: Predictor<Controls>,
    tick: u64,
    server: Server,
    up: Link<Vec<(u64, Controls)>>,
    down: Link<News>,
    quality: usize,
    /// How many corrections there have been, and how far the last moved the player.
    corrections: (usize, Real),
}

pub fn build(stage: &mut Stage, player: &Player) -> Result<Network, Error> {
    let mut remote = Stage::default();
    remote.world.integration_parameters.dt = TICK;
    let mut twin = Player::spawn(&mut remote.world, *player.hero.walker.config())?;
    let movers = Movers::build(&mut remote);
    twin.put_at(&mut remote.world, remote.start)?;
    let server = Server {
        world: remote.world,
        start: remote.start,
        lowest: remote.lowest,
        movers,
        player: twin,
        inputs: InputBuffer::default(),
        tick: 0,
    };
    let (movers, predictor, up, down) = (Movers::build(stage), Predictor::default(), Link::new(1), Link::new(2));
    Ok(Network { movers, predictor, tick: 0, server, up, down, quality: 0, corrections: (0, 0.0) })
}

impl Network {
    fn take_news(&mut self, world: &mut PhysicsWorld, hero: &mut Hero) -> Result<(), Error> {
        for (past, snapshot, cargo) in self.down.receive(self.tick) {
            let nearby = Nearby::default().with_body(self.movers.cargo, &cargo);
            if let Correction::Replayed { distance: distance @ NOTICEABLE.., .. } =
                self.predictor.correct_with(world, hero, past, &snapshot, nearby)?
            {
                self.corrections = (self.corrections.0 + 1, distance);
            }
        }
        Ok(())
    }

    fn serve(&mut self, quality: Quality) -> Result<(), Error> {
        self.server.inputs.receive(self.up.receive(self.tick).into_iter().flatten());
        while self.server.tick + quality.server_lag() <= self.tick {
            let news = self.server.advance()?;
            if news.0.is_multiple_of(TICKS_PER_SNAPSHOT) {
                self.down.send(self.tick, news, quality);
            }
        }
        Ok(())
    }
}

impl Scene for Network {
    /// The server is given the player's settings at once, so that tuning them is no misprediction.
    fn tune(&mut self, _: &mut Stage, settings: &Settings) -> Result<(), Error> {
        self.server.player.tune(settings)
    }

    /// The predictor gives them, in the step.
    fn give_controls(&mut self, _: &mut PhysicsWorld, _: &mut Player) -> Result<(), Error> {
        Ok(())
    }

    fn step(&mut self, world: &mut PhysicsWorld, player: &mut Player) -> Result<(), Error> {
        let quality = QUALITIES[self.quality];
        self.take_news(world, &mut player.hero)?;
        self.movers.command(world, self.tick);
        self.predictor.update(world, &mut player.hero, self.tick, player.controls.take())?;
        world.step();
        player.drawn_pose = Some(self.predictor.drawn_pose(*world.bodies[player.hero.body()].position()));
        self.up.send(self.tick, self.predictor.recent_inputs(INPUTS_IN_A_PACKET), quality);
        self.serve(quality)?;
        self.tick += 1;
        Ok(())
    }

    fn act(&mut self, _: &mut Stage, _: &mut Player) {
        self.quality = (self.quality + 1) % QUALITIES.len();
    }

    fn sketch(&self, _: &PhysicsWorld, _: &Player, sketch: &mut Sketch) {
        let (ghost, bodies) = (&self.server.player.hero.walker, &self.server.world.bodies);
        let Some((feet, facing)) = ghost.feet(bodies).zip(ghost.facing(bodies)) else { return };
        let (front, top) = (facing * ghost.config().body.radius, Vector::Y * ghost.height());
        for centre in [0.02, 0.25, 0.5, 0.75, 1.0].map(|share| feet + top * share) {
            sketch.circle(centre, Vector::Y, centre + front, VIOLET, 3.0);
        }
        for side in [front, -front, front.cross(Vector::Y), -front.cross(Vector::Y)] {
            sketch.line(feet + side, feet + side + top, VIOLET, 3.0);
        }
    }

    fn hint(&self) -> Option<[&'static str; 2]> {
        Some([
            "The violet cage is you on the server. E changes the link",
            "The violet cage is you on the server. Y changes the link",
        ])
    }

    fn readings(&self) -> Vec<(&'static str, String)> {
        let (Quality { delay, loss }, (count, last)) = (QUALITIES[self.quality], self.corrections);
        vec![
            ("Delay", format!("{:.0} ms", delay as Real * TICK * 1000.0)),
            ("Loss", format!("{:.0}%", loss * 100.0)),
            ("Corrected", format!("{count} times")),
            ("Last by", format!("{last:.2} m")),
        ]
    }
}
