//! The games at both ends, and the link between them.

use crate::rig::*;

pub type Player = Character<(Carry, Parkour)>;

pub const LADDER: u128 = 1;

/// What a scene builds, in each world.
pub struct Scene {
    pub world: PhysicsWorld,
    pub players: Vec<Player>,
    /// What the test wants to speak of.
    pub bodies: Vec<RigidBodyHandle>,
    /// Commands those for the tick that begins at a time.
    pub drive: fn(&mut PhysicsWorld, &[RigidBodyHandle], Real),
}

impl Scene {
    /// Its first handles name so many `strangers`, which are far away.
    pub fn empty(rate: Real, strangers: usize) -> Self {
        let mut world = world_at(rate);
        for index in 0..strangers {
            let body = RigidBodyBuilder::dynamic().translation(v(900.0, 0.0, 3.0 * index as Real)).gravity_scale(0.0);
            world.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
        }
        Self { world, players: Vec::new(), bodies: Vec::new(), drive: |_, _, _| () }
    }

    pub fn add_floor(&mut self) {
        self.world.insert_collider(cuboid_of(floor()), None);
    }

    /// The `blocks` are in its own frame.
    pub fn add_body(&mut self, body: RigidBodyBuilder, blocks: &[Block]) -> RigidBodyHandle {
        let body = self.world.insert_body(body);
        blocks.iter().for_each(|block| _ = self.world.insert_collider(cuboid_of(*block), Some(body)));
        self.bodies.push(body);
        body
    }

    pub fn add_crate(&mut self, place: Vector, half: Real, mass: Real) {
        let (body, collider) =
            (RigidBodyBuilder::dynamic().translation(place), ColliderBuilder::cuboid(half, half, half));
        self.bodies.push(self.world.insert(body, collider.mass(mass)).0);
    }

    pub fn add_player(&mut self, feet: Vector) {
        let walker = Walker::spawn(&mut self.world, feet, WalkerConfig::default()).unwrap();
        self.players.push(Character::new(walker, Default::default()));
    }

    pub fn dt(&self) -> Real {
        self.world.integration_parameters.dt
    }

    pub fn feet(&self, player: usize) -> Vector {
        self.players[player].walker.feet(&self.world.bodies).unwrap()
    }

    pub fn pose_of(&self, body: usize) -> Pose {
        *self.world.bodies[self.bodies[body]].position()
    }

    pub fn snapshot(&self, player: usize) -> CharacterSnapshot {
        sent(self.players[player].snapshot(&View::from(&self.world)).unwrap())
    }

    pub fn begin_tick(&mut self, tick: u64) {
        let time = tick as Real * self.dt();
        (self.drive)(&mut self.world, &self.bodies, time);
    }
}

pub fn physics(world: &mut PhysicsWorld) -> Physics<'_> {
    Physics::from(world)
        .with_surfaces(&|_, it| if it.user_data == LADDER { Surface::ladder() } else { Surface::default() })
}

/// As it arrives over a network, if there is serde.
#[cfg(feature = "serde")]
pub fn sent<T: serde::Serialize + serde::de::DeserializeOwned>(value: T) -> T {
    postcard::from_bytes(&postcard::to_stdvec(&value).unwrap()).unwrap()
}

#[cfg(not(feature = "serde"))]
pub fn sent<T>(value: T) -> T {
    value
}

/// A game's own input, with hands.
#[derive(Clone, Copy, Default)]
pub struct Input {
    pub walker: WalkerInput,
    pub picks_up: bool,
    pub throw: Option<Vector>,
}

impl From<WalkerInput> for Input {
    fn from(walker: WalkerInput) -> Self {
        Self { walker, ..Self::default() }
    }
}

impl PlayerInput for Input {
    fn repeated(&self) -> Self {
        self.walker.repeated().into()
    }
}

impl GiveInput<Player> for Input {
    fn give_to(&self, player: &mut Player, _: &mut dyn AsPhysics) -> Result<(), Error> {
        player.walker.set_input(self.walker);
        self.picks_up.then(|| player.abilities.0.pick_up_nearest());
        self.throw.inspect(|velocity| player.abilities.0.throw(*velocity));
        Ok(())
    }
}

pub fn walk(direction: Vector) -> WalkerInput {
    WalkerInput::default().with_walk(direction)
}

pub struct Link<T> {
    packets: Vec<(Real, T)>,
    rng: fastrand::Rng,
}

impl<T> Link<T> {
    fn new(seed: u64) -> Self {
        Self { packets: Vec::new(), rng: fastrand::Rng::with_seed(seed) }
    }

    fn send(&mut self, now: Real, packet: T) {
        if self.rng.f32() >= 0.05 {
            self.packets.push((now + between(&mut self.rng, 0.08, 0.12), packet));
        }
    }

    fn receive(&mut self, now: Real) -> Vec<T> {
        self.packets.extract_if(.., |(due, _)| *due <= now).map(|(_, packet)| packet).collect()
    }
}

#[derive(Clone)]
pub struct Word {
    pub tick: u64,
    pub players: Vec<CharacterSnapshot>,
    pub bodies: Vec<BodySnapshot>,
}

/// What the client does about the rest of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Others {
    Ignored,
    /// The second player and the dynamic bodies are corrected with the first.
    Corrected,
    /// The second player is shown from its snapshots.
    Shown,
}

/// The client is the first player's. The server has any second one's input at once.
pub struct Session {
    pub server: Scene,
    pub client: Scene,
    pub predictor: Predictor<Input>,
    pub remote: RemotePlayer,
    pub others: Others,
    pub tick: u64,
    inputs: InputBuffer<Input>,
    up: Link<Vec<(u64, Input)>>,
    down: Link<Word>,
    /// How far each snapshot that was used moved the player, or `None` if it agreed.
    pub moves: Vec<Option<Real>>,
    pub events: Vec<WalkerEvent>,
    /// After each of its own ticks, where each end had the first player.
    pub predicted: Vec<Vector>,
    pub truth: Vec<Vector>,
}

impl Session {
    pub fn new(rate: Real, build: impl Fn(&mut Scene)) -> Self {
        let [server, client] = [0, 7].map(|strangers| {
            let mut scene = Scene::empty(rate, strangers);
            build(&mut scene);
            scene
        });
        let (predictor, remote, inputs, moves, events, predicted, truth) = Default::default();
        let (up, down, others) = (Link::new(1), Link::new(2), Others::Ignored);
        Self { server, client, predictor, remote, others, tick: 0, inputs, up, down, moves, events, predicted, truth }
    }

    pub fn time(&self) -> Real {
        self.tick as Real * self.client.dt()
    }

    pub fn ticks_in(&self, seconds: Real) -> u64 {
        (seconds / self.client.dt()).round() as u64
    }

    /// `play` gives the first player's input at a time, from what the client has.
    pub fn run(&mut self, seconds: Real, mut play: impl FnMut(&Scene, Real) -> Input) {
        for _ in 0..self.ticks_in(seconds) {
            self.advance(&mut play);
        }
    }

    pub fn advance(&mut self, play: impl FnOnce(&Scene, Real) -> Input) {
        for word in self.down.receive(self.time()) {
            self.take(&word);
        }
        let (now, input) = (self.time(), play(&self.client, self.time()));
        self.client.begin_tick(self.tick);
        let Scene { world, players, .. } = &mut self.client;
        self.predictor.update(&mut physics(world), &mut players[0], self.tick, input).unwrap();
        self.events.extend(players[0].walker.events());
        if self.others == Others::Corrected {
            players[1..].iter_mut().for_each(|other| other.update(&mut physics(world)).unwrap());
        }
        world.step();
        if self.others == Others::Shown {
            self.remote.follow(&mut physics(world), &mut players[1].walker, self.tick).unwrap();
        }
        self.predicted.push(self.client.feet(0));
        self.up.send(now, self.predictor.recent_inputs(self.ticks_in(0.25) as usize));
        // The server plays an input when that has had time to come, even if one packet is lost.
        if let Some(tick) = self.tick.checked_sub(self.ticks_in(0.125) + 3) {
            self.serve(tick, now);
        }
        self.tick += 1;
    }

    fn serve(&mut self, tick: u64, now: Real) {
        self.inputs.receive(self.up.receive(now).into_iter().flatten());
        self.server.begin_tick(tick);
        let Scene { world, players, .. } = &mut self.server;
        self.inputs.take(tick).give_to(&mut players[0], world).unwrap();
        players.iter_mut().for_each(|player| player.update(&mut physics(world)).unwrap());
        world.step();
        self.truth.push(self.server.feet(0));
        if tick.is_multiple_of(self.ticks_in(0.05)) {
            let Scene { world, players, bodies, .. } = &self.server;
            let players = (0..players.len()).map(|player| self.server.snapshot(player)).collect();
            let bodies = bodies.iter().map(|body| sent(BodySnapshot::of(&world.bodies[*body]))).collect();
            self.down.send(now, Word { tick, players, bodies });
        }
    }

    fn take(&mut self, word: &Word) {
        let Scene { world, players, bodies, .. } = &mut self.client;
        let (player, rest) = players.split_first_mut().unwrap();
        let mut nearby = Nearby::default();
        if self.others == Others::Corrected {
            nearby =
                rest.iter_mut().zip(&word.players[1..]).fold(nearby, |all, (it, state)| all.with_player(it, state));
            let loose = bodies.iter().zip(&word.bodies).filter(|(body, _)| world.bodies[**body].is_dynamic());
            nearby = loose.fold(nearby, |all, (body, state)| all.with_body(*body, state));
        } else if self.others == Others::Shown {
            self.remote.receive(word.tick, word.players[1].walker());
        }
        match self.predictor.correct_with(&mut physics(world), player, word.tick, &word.players[0], nearby).unwrap() {
            Correction::Agreed => self.moves.push(None),
            Correction::Replayed { distance, .. } => self.moves.push(Some(distance)),
            _ => {}
        }
    }

    /// From now on each snapshot is replayed, right or wrong.
    pub fn always_replay(&mut self) {
        let mut config = PredictorConfig::default();
        config.tolerance = 0.0;
        self.predictor.set_config(config).unwrap();
    }

    /// The moves of over 1 cm.
    pub fn jolts(&self) -> Vec<Real> {
        assert!(self.moves.len() > 10);
        self.moves.iter().flatten().copied().filter(|distance| *distance > 0.01).collect()
    }

    pub fn count(&self, event: WalkerEvent) -> usize {
        self.events.iter().filter(|it| std::mem::discriminant(*it) == std::mem::discriminant(&event)).count()
    }
}
