//! A server and a client with no window, joined by a link that delays and loses packets. The client moves its player at
//! once, and corrects it when the server's word arrives. It exits with an error unless the two end up agreeing.
//!
//! `cargo run --example prediction --features serde`

mod link;

use footwork::{Controller, View, Walker, WalkerConfig, WalkerSnapshot};
use link::Link;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const TICKS: usize = 600;
/// The server plays an input this many ticks after the client did, which gives it time to arrive.
const SERVER_LAG: usize = 9;
/// Each packet repeats this many of the latest inputs, so that one loss costs nothing.
const INPUTS_IN_A_PACKET: usize = 6;
/// At this tick the server knocks the player back, which the client cannot foresee.
const BLAST: usize = 200;
/// In metres.
const AGREEMENT: Real = 0.01;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Input {
    direction: Vector,
    jump: bool,
    crouch: bool,
}

impl Input {
    fn scripted(tick: usize) -> Self {
        let direction = Rotation::from_rotation_y(tick as Real / 40.0) * Vector::NEG_Z;
        Self { direction, jump: tick % 130 > 100, crouch: tick % 170 > 140 }
    }

    fn give_to(self, walker: &mut Walker) {
        walker.walk(self.direction);
        walker.set_jump(self.jump);
        walker.set_crouch(self.crouch);
    }
}

/// A world and the player in it.
struct Game {
    world: PhysicsWorld,
    player: Walker,
}

impl Game {
    /// The `props` come first, so that each end has other handles.
    fn new(props: usize) -> Result<Self> {
        let mut world = PhysicsWorld::default();
        for _ in 0..props {
            world.insert(RigidBodyBuilder::fixed().translation(Vector::Y * -9.0), ColliderBuilder::ball(1.0));
        }
        world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vector::Y * -0.5), None);
        for (half_width, top) in [(2.0, 0.2), (1.6, 0.4), (1.2, 0.6)] {
            world.insert_collider(
                ColliderBuilder::cuboid(half_width, top, half_width).translation(Vector::new(-3.0, 0.0, -3.5)),
                None,
            );
        }
        world.insert_collider(ColliderBuilder::cuboid(0.2, 3.0, 9.0).translation(Vector::X * -6.5), None);
        let player = Walker::spawn(&mut world, Vector::ZERO, WalkerConfig::default())?;
        Ok(Self { world, player })
    }

    /// Returns where that leaves the player.
    fn tick(&mut self, input: Input) -> Result<Vector> {
        input.give_to(&mut self.player);
        self.player.update(&mut self.world)?;
        self.world.step();
        Ok(self.world.bodies[self.player.body()].translation())
    }

    /// Goes back to the server's `snapshot`, and replays the `inputs` that came after it.
    fn correct(&mut self, snapshot: &WalkerSnapshot, inputs: &[Input]) -> Result {
        self.player.restore(&mut self.world, snapshot)?;
        for input in inputs {
            input.give_to(&mut self.player);
            self.player.advance_alone(&mut self.world)?;
        }
        Ok(())
    }
}

struct Client {
    game: Game,
    inputs: Vec<Input>,
    /// How many ticks the server has confirmed.
    confirmed: usize,
    /// Where the player was shown after each tick.
    shown: Vec<Vector>,
}

impl Client {
    fn tick(
        &mut self,
        now: usize,
        up: &mut Link<Vec<(usize, Input)>>,
        down: &mut Link<(usize, WalkerSnapshot)>,
    ) -> Result {
        let newest = down.receive(now)?.into_iter().max_by_key(|(ticks, _)| *ticks);
        if let Some((ticks, snapshot)) = newest.filter(|(ticks, _)| *ticks > self.confirmed) {
            self.confirmed = ticks;
            self.game.correct(&snapshot, &self.inputs[ticks..])?;
        }
        self.inputs.push(Input::scripted(now));
        self.shown.push(self.game.tick(self.inputs[now])?);
        Ok(up.send(now, &self.inputs.iter().copied().enumerate().rev().take(INPUTS_IN_A_PACKET).collect())?)
    }
}

struct Server {
    game: Game,
    inputs: Vec<Option<Input>>,
    /// Where the player really was after each tick.
    truth: Vec<Vector>,
}

impl Server {
    fn tick(
        &mut self,
        now: usize,
        up: &mut Link<Vec<(usize, Input)>>,
        down: &mut Link<(usize, WalkerSnapshot)>,
    ) -> Result {
        for (tick, input) in up.receive(now)?.into_iter().flatten() {
            self.inputs[tick] = Some(input);
        }
        let Some(tick) = now.checked_sub(SERVER_LAG) else { return Ok(()) };
        if tick == BLAST {
            self.game.player.knock_back([6.0, 4.0, 0.0], 0.5);
        }
        // An input that has not come is taken to be like the last that did.
        let input = self.inputs[..=tick].iter().rev().find_map(|input| *input).unwrap_or_default();
        self.truth.push(self.game.tick(input)?);
        Ok(down.send(now, &(tick + 1, self.game.player.snapshot(&View::from(&self.game.world))?))?)
    }
}

fn main() -> Result {
    let mut client = Client { game: Game::new(3)?, inputs: Vec::new(), confirmed: 0, shown: Vec::new() };
    let mut server = Server { game: Game::new(0)?, inputs: vec![None; TICKS], truth: Vec::new() };
    let (mut up, mut down) = (Link::new(1), Link::new(2));
    for now in 0..TICKS {
        client.tick(now, &mut up, &mut down)?;
        server.tick(now, &mut up, &mut down)?;
    }

    let errors: Vec<_> = server.truth.iter().zip(&client.shown).map(|(truth, shown)| truth.distance(*shown)).collect();
    let wrong_ticks = errors.iter().filter(|error| **error > AGREEMENT).count();
    let worst = errors.iter().copied().fold(0.0, Real::max);
    println!("The client was out in {wrong_ticks} of {} ticks, by up to {worst:.2} m.", errors.len());
    println!("The largest snapshot took {} bytes.", down.largest_packet);
    let has_converged = errors[errors.len() - 60..].iter().all(|error| *error <= AGREEMENT);
    if worst > AGREEMENT && has_converged && wrong_ticks < TICKS / 10 {
        Ok(())
    } else {
        Err("the client did not converge".into())
    }
}
