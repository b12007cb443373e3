//! A server and two clients with no window, joined by links that delay and lose packets. Each client predicts its own
//! player and shows the other. It prints the corrections, and exits with an error unless all three end up agreeing.
//!
//! `cargo run --example prediction --features serde`

mod harbour;
mod link;

use footwork::{
    BodySnapshot, CharacterSnapshot, Controller, Correction, InputBuffer, Nearby, Predictor, RemotePlayer, View,
    WalkerInput,
};
use harbour::Harbour;
use link::{Link, Quality};
use rapier3d::prelude::*;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A tick, and how its step left the two players and the crate.
type News = (u64, [CharacterSnapshot; 2], BodySnapshot);
type Inputs = Vec<(u64, WalkerInput)>;

const TICKS: u64 = 900;
const QUALITY: Quality = Quality { delay: 6, loss: 0.05 };
const TICKS_PER_SNAPSHOT: u64 = 3;
/// Each packet repeats this many of the latest inputs, so that a loss costs nothing.
const INPUTS_IN_A_PACKET: usize = 6;
/// At this tick the server shoves both players, which the clients cannot foresee.
const BLAST: u64 = 500;
/// In metres.
const AGREEMENT: Real = 0.01;

struct Client {
    game: Harbour,
    player: usize,
    predictor: Predictor,
    other: RemotePlayer,
    /// Where its player was after each tick.
    path: Vec<Vector>,
}

impl Client {
    fn tick(&mut self, tick: u64, news: Vec<News>) -> Result<Inputs> {
        for (past, snapshots, cargo) in news {
            let Harbour { world, heroes, cargo: body, .. } = &mut self.game;
            let (hero, nearby) = (&mut heroes[self.player], Nearby::default().with_body(*body, &cargo));
            let correction = self.predictor.correct_with(world, hero, past, &snapshots[self.player], nearby)?;
            if let Correction::Replayed { ticks, distance: distance @ AGREEMENT.., .. } = correction {
                println!("Tick {tick}: client {} replayed {ticks} ticks, and moved {distance:.2} m.", self.player);
            }
            self.other.receive(past, snapshots[1 - self.player].walker());
        }
        let input = self.game.play(self.player, tick);
        self.game.move_platforms(tick);
        let Harbour { world, heroes, .. } = &mut self.game;
        self.predictor.update(world, &mut heroes[self.player], tick, input)?;
        world.step();
        self.other.follow(world, &mut heroes[1 - self.player].walker, tick)?;
        self.path.push(self.game.feet(self.player));
        Ok(self.predictor.recent_inputs(INPUTS_IN_A_PACKET))
    }
}

struct Server {
    game: Harbour,
    inputs: [InputBuffer; 2],
}

impl Server {
    fn tick(&mut self, tick: u64) -> Result<News> {
        self.game.move_platforms(tick);
        let Harbour { world, heroes, cargo, .. } = &mut self.game;
        for (hero, inputs) in heroes.iter_mut().zip(&mut self.inputs) {
            hero.walker.set_input(inputs.take(tick));
            if tick == BLAST {
                hero.walker.knock_back([1.5, 2.0, 0.0], 0.3);
            }
            hero.update(world)?;
        }
        world.step();
        let view = View::from(&*world);
        Ok((tick, [heroes[0].snapshot(&view)?, heroes[1].snapshot(&view)?], BodySnapshot::of(&world.bodies[*cargo])))
    }
}

/// One way between a client and the server, which carries bytes and counts them.
struct Wire {
    link: Link<Vec<u8>>,
    sizes: Vec<usize>,
}

impl Wire {
    fn new(seed: u64) -> Self {
        Self { link: Link::new(seed), sizes: Vec::new() }
    }

    fn send(&mut self, now: u64, packet: &impl serde::Serialize) -> Result {
        let bytes = postcard::to_stdvec(packet)?;
        self.sizes.push(bytes.len());
        self.link.send(now, bytes, QUALITY);
        Ok(())
    }

    fn receive<Packet: serde::de::DeserializeOwned>(&mut self, now: u64) -> postcard::Result<Vec<Packet>> {
        self.link.receive(now).iter().map(|bytes| postcard::from_bytes(bytes)).collect()
    }

    fn describe(&self) -> String {
        let (largest, total) = (self.sizes.iter().max().unwrap_or(&0), self.sizes.iter().sum::<usize>() as u64);
        format!("{} bytes a second, in packets of up to {largest}", total * 60 / TICKS)
    }
}

fn main() -> Result {
    let mut server = Server { game: Harbour::new(0)?, inputs: Default::default() };
    let mut clients = Vec::new();
    for player in 0..2 {
        let (predictor, other, path) = Default::default();
        let client = Client { game: Harbour::new(3 + player)?, player, predictor, other, path };
        clients.push((client, Wire::new(player as u64), Wire::new(2 + player as u64)));
    }
    let mut misses = Vec::new();
    for now in 0..TICKS {
        for ((client, up, down), inputs) in clients.iter_mut().zip(&mut server.inputs) {
            up.send(now, &client.tick(now, down.receive(now)?)?)?;
            inputs.receive(up.receive::<Inputs>(now)?.into_iter().flatten());
        }
        let Some(tick) = now.checked_sub(QUALITY.server_lag()) else { continue };
        let news = server.tick(tick)?;
        for (client, _, down) in &mut clients {
            misses.push(client.path[tick as usize].distance(server.game.feet(client.player)));
            if tick % TICKS_PER_SNAPSHOT == 0 {
                down.send(now, &news)?;
            }
        }
    }

    for (client, up, down) in &clients {
        println!("Client {} sent {}, and was sent {}.", client.player, up.describe(), down.describe());
    }
    let wrong = misses.iter().filter(|miss| **miss > AGREEMENT).count();
    println!("{wrong} of {} predictions were over 1 cm out.", misses.len());
    let is_aboard = |player: usize| server.game.feet(player).y > -0.1;
    let has_converged = misses[misses.len() - 120..].iter().all(|miss| *miss <= AGREEMENT);
    if has_converged && (1..misses.len() / 20).contains(&wrong) && is_aboard(0) && is_aboard(1) {
        Ok(())
    } else {
        Err("the clients did not converge".into())
    }
}
