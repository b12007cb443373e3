//! What predicting one player costs, in worlds of several sizes.

use std::time::Instant;

use footwork::{
    BodySnapshot, Character, Controller, Correction, Nearby, Parkour, Predictor, PredictorConfig, View, Walker,
    WalkerConfig, WalkerInput,
};
use rapier3d::prelude::*;

const REPLAYED_TICKS: u64 = 14;
const TURNS: usize = 201;

pub fn print() {
    println!(
        "\n| Ground | Bodies | `Predictor::update`, µs | A snapshot that agrees, µs | A 14-tick correction, µs |\n|---|--:|--:|--:|--:|"
    );
    for (name, pushes_crate) in [("A ship", false), ("Pushing a crate", true)] {
        let mut games = [100, 10_000].map(|bodies| Game::new(bodies, pushes_crate));
        let mut turns = [Vec::new(), Vec::new()];
        for _ in 0..TURNS {
            games.iter_mut().zip(&mut turns).for_each(|(game, turns)| turns.push(game.take_turn()));
        }
        for (game, turns) in games.iter().zip(&mut turns) {
            let [update, agreement, correction] = [0, 1, 2].map(|part| {
                turns.sort_by(|a: &[f64; 3], b| a[part].total_cmp(&b[part]));
                turns[TURNS / 2][part]
            });
            println!("| {name} | {} | {update:.1} | {agreement:.1} | {correction:.0} |", game.world.bodies.len());
        }
    }
}

struct Game {
    world: PhysicsWorld,
    hero: Character<Parkour>,
    predictor: Predictor,
    /// What it pushes, if it is not on the ship.
    cargo: Option<RigidBodyHandle>,
    tick: u64,
}

impl Game {
    /// The other `bodies` are asleep or far away.
    fn new(bodies: usize, pushes_crate: bool) -> Self {
        let mut world = crate::scenes::new_world();
        let ship = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X * 8.0).angvel(Vector::Y * 0.2);
        let ground = if pushes_crate { RigidBodyBuilder::fixed() } else { ship };
        world.insert(ground.translation(Vector::NEG_Y), ColliderBuilder::cuboid(150.0, 1.0, 150.0));
        let cargo = RigidBodyBuilder::dynamic().translation(Vector::new(0.0, 0.5, -1.0));
        let cargo = pushes_crate.then(|| world.insert(cargo, ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(30.0)).0);
        let walker = Walker::spawn(&mut world, Vector::ZERO, WalkerConfig::default()).expect("the defaults are valid");
        for index in world.bodies.len()..bodies {
            let place = Vector::new((index % 100) as Real * 3.0 - 150.0, -20.0, (index / 100) as Real * 3.0 - 150.0);
            world.insert(RigidBodyBuilder::dynamic().translation(place).gravity_scale(0.0), ColliderBuilder::ball(0.5));
        }
        Self {
            world,
            hero: Character::new(walker, Parkour::default()),
            predictor: Predictor::default(),
            cargo,
            tick: 0,
        }
    }

    /// Returns the cost of an update, of a snapshot that agrees, and of one that is replayed, in µs.
    fn take_turn(&mut self) -> [f64; 3] {
        let (first, mut news, mut updating) = (self.tick, Vec::new(), 0.0);
        for tick in first..first + REPLAYED_TICKS + 2 {
            let feet = self.world.bodies[self.hero.body()].translation();
            let round = Rotation::from_rotation_y(tick as Real / 60.0) * Vector::NEG_Z;
            let way = self.cargo.map_or(round, |cargo| (self.world.bodies[cargo].translation() - feet).with_y(0.0));
            let (input, start) = (WalkerInput::default().with_walk(way.normalize_or_zero() * 0.3), Instant::now());
            self.predictor.update(&mut self.world, &mut self.hero, tick, input).expect("the walker is in the world");
            updating += start.elapsed().as_secs_f64();
            self.world.step();
            let snapshot = self.hero.snapshot(&View::from(&self.world)).expect("the walker is in the world");
            news.push((snapshot, self.cargo.map(|cargo| (cargo, BodySnapshot::of(&self.world.bodies[cargo])))));
        }
        self.tick = first + news.len() as u64;
        let [agreement, correction] = [0, 1].map(|index| {
            let (mut config, (snapshot, cargo)) = (PredictorConfig::default(), &news[index]);
            config.tolerance *= Real::from(index == 0);
            self.predictor.set_config(config).expect("the settings are valid");
            let nearby = cargo.iter().fold(Nearby::default(), |all, (body, state)| all.with_body(*body, state));
            let start = Instant::now();
            let outcome =
                self.predictor.correct_with(&mut self.world, &mut self.hero, first + index as u64, snapshot, nearby);
            assert_eq!(outcome.is_ok_and(|it| it == Correction::Agreed), index == 0);
            start.elapsed().as_secs_f64()
        });
        [updating / news.len() as f64, agreement, correction].map(|seconds| seconds * 1.0e6)
    }
}
