//! One game and its tick. It checks nothing, and the same seed gives the same game.

use fastrand::Rng;

use super::changes::Change;
use super::dispatcher::{Dispatcher, Map, spawn_navigator};
use super::level::Level;
use super::mesh_keeper::MeshKeeper;
use super::one_way::Hooks;
use super::orders::{Build, Order, Orders};
use super::player::{Hero, Player, free_place, spawn_any};
use crate::audit::stepped::PosesBefore;
use crate::rig::*;

/// From this seed on, a game has a mesh, and most of its walkers are navigators.
pub const FIRST_WITH_NAVIGATORS: u64 = 10_000;
/// From this one on it has none, but has things for `Parkour`, which every walker has.
pub const FIRST_WITH_PARKOUR: u64 = 20_000;
/// From this one on it has one-way platforms, and is of each of those three kinds in turn.
pub const FIRST_WITH_ONE_WAY: u64 = 30_000;
const WALKERS: usize = 14;
/// How many navigators there may be, and how many other walkers with them.
const CROWDS: [(usize, usize); 4] = [(1, 0), (8, 2), (24, 0), (40, 2)];
/// With navigators, the scenery changes in one second of this many, so that they have time to get somewhere.
const CALM: usize = 12;
const SHIFTS_A_SECOND: Real = 0.2;
/// The furthest that the yard gets from the world's origin, in metres.
const FURTHEST_ORIGIN: Real = 150.0;

/// When the game clears the forces on its props.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resets {
    Never,
    ForcesAndTorques,
    ForcesOnly,
    NowAndThen,
}

#[derive(Clone, Copy, Debug)]
pub struct Habits {
    pub resets: Resets,
    pub updates_all_at_once: bool,
}

pub struct Game {
    pub world: PhysicsWorld,
    pub heroes: Vec<Hero>,
    motions: Vec<Sequence>,
    pub level: Level,
    pub players: Vec<Player>,
    pub dispatchers: Vec<Dispatcher>,
    pub meshes: Vec<NavMesh>,
    pub mesh_keeper: MeshKeeper,
    pub habits: Habits,
    /// Where the middle of the yard now is.
    pub origin: Vector,
    pub ticks: usize,
    rng: Rng,
}

/// The walker that a predictor updates.
pub struct Predicted<'a> {
    pub index: usize,
    pub predictor: &'a mut Predictor<Orders>,
    pub is_traced: bool,
}

/// What the game did in a tick.
#[derive(Default)]
pub struct TickLog {
    pub origin_shift: Option<Vector>,
    /// For each walker, its orders and where its feet were once it had them.
    pub orders: Vec<Vec<Order>>,
    pub starts: Vec<Vector>,
    pub changes: Vec<Change>,
    pub errors: Vec<(usize, Error)>,
    pub poses_before: PosesBefore,
}

impl Game {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut world = world_at([30.0, 60.0, 144.0, 240.0][(seed % 4) as usize]);
        let resets = [Resets::Never, Resets::ForcesAndTorques, Resets::ForcesOnly, Resets::NowAndThen][rng.usize(..4)];
        let habits = Habits { resets, updates_all_at_once: rng.bool() };
        let has_one_way = seed >= FIRST_WITH_ONE_WAY;
        let kind = if has_one_way { [0, FIRST_WITH_PARKOUR, FIRST_WITH_NAVIGATORS][(seed % 3) as usize] } else { seed };
        let has_parkour = kind >= FIRST_WITH_PARKOUR;
        let (level, motions) = Level::build(&mut world, has_parkour, has_one_way, &mut rng);
        world.step();
        let (navigators, others) =
            if kind < FIRST_WITH_NAVIGATORS || has_parkour { (0, WALKERS) } else { CROWDS[(seed / 4 % 4) as usize] };
        let mut heroes: Vec<_> = (0..others).map(|_| spawn_any(&mut world, has_parkour, &mut rng)).collect();
        let (mut mesh_keeper, mut meshes) = Default::default();
        if navigators > 0 {
            let build = Build::any_for_navigators(&mut rng);
            let surfaces = |_, collider: &Collider| level.surface_of(collider);
            (mesh_keeper, meshes) =
                MeshKeeper::bake(&View::from(&world).with_surfaces(&surfaces), &level, &build.config(), &mut rng);
            heroes.extend((0..navigators).map(|_| spawn_navigator(&mut world, build, &mut rng)));
        }
        let (players, dispatchers) = (vec![Player::default(); heroes.len()], vec![Dispatcher::default(); heroes.len()]);
        Self {
            world,
            heroes,
            motions,
            level,
            players,
            dispatchers,
            meshes,
            mesh_keeper,
            habits,
            origin: Vector::ZERO,
            ticks: 0,
            rng,
        }
    }

    pub fn dt(&self) -> Real {
        self.world.integration_parameters.dt
    }

    /// One walker may be `predicted`.
    pub fn tick(&mut self, predicted: Option<Predicted<'_>>) -> TickLog {
        let mut log = TickLog { origin_shift: self.maybe_shift_origin(), ..TickLog::default() };
        self.ticks += 1;
        self.move_scenery();
        for ((player, dispatcher), hero) in self.players.iter_mut().zip(&mut self.dispatchers).zip(&mut self.heroes) {
            let orders = match hero.abilities.0 {
                Some(_) if std::mem::take(&mut player.must_respawn) => {
                    let (feet, velocity) =
                        free_place(&self.world, hero.walker.config(), false, self.origin, &mut self.rng);
                    vec![Order::Teleport(feet, velocity)]
                }
                Some(_) => {
                    let map = Map {
                        level: &self.level,
                        mesh: &self.meshes[0],
                        keeper: &self.mesh_keeper,
                        origin: self.origin,
                    };
                    dispatcher.orders(&self.world, &map, hero, &mut self.rng)
                }
                None => player.orders(&self.world, hero, self.origin, &mut self.rng),
            };
            let surfaces = |_, collider: &Collider| self.level.surface_of(collider);
            orders.iter().for_each(|order| order.give(hero, &mut self.world, &surfaces));
            log.orders.push(orders);
            log.starts.push(self.world.bodies[hero.body()].translation());
        }
        self.change_scenery(false, &mut log);
        log.errors = self.update_walkers(predicted, &log.orders);
        self.change_scenery(true, &mut log);
        log.poses_before = PosesBefore::of(&self.world);
        self.world.step_with_events(&Hooks::for_step_of(&self.world), &());
        let surfaces = |_, collider: &Collider| self.level.surface_of(collider);
        if !log.changes.is_empty() {
            self.mesh_keeper.note_change();
        }
        let (view, dt) = (View::from(&self.world).with_surfaces(&surfaces), self.dt());
        if let Some(land) = self.meshes.first_mut() {
            self.mesh_keeper.tick(land, &view, self.origin, dt, &mut self.rng);
        }
        log
    }

    fn maybe_shift_origin(&mut self) -> Option<Vector> {
        if self.rng.f32() >= SHIFTS_A_SECOND * self.dt() {
            return None;
        }
        let offset = (any_direction(&mut self.rng) * self.rng.f32() * FURTHEST_ORIGIN).round() - self.origin;
        self.origin += offset;
        shift_world(&mut self.world, offset);
        self.heroes.iter_mut().for_each(|hero| hero.shift_origin(offset));
        self.motions.iter_mut().for_each(|motion| motion.shift_origin(offset));
        self.meshes.iter_mut().for_each(|mesh| mesh.shift_origin(offset));
        Some(offset)
    }

    fn move_scenery(&mut self) {
        let dt = self.dt();
        for driven in &self.level.driven {
            driven.command(&mut self.world.bodies, self.origin, self.ticks as Real * dt);
        }
        let errors = update_all(&mut self.world, &mut self.motions);
        assert!(errors.is_empty(), "a motion erred: {errors:?}");
        let resets = self.habits.resets;
        if resets != Resets::Never && (resets != Resets::NowAndThen || self.rng.u8(..8) == 0) {
            for &prop in &self.level.props {
                self.world.bodies[prop].reset_forces(false);
                if resets != Resets::ForcesOnly {
                    self.world.bodies[prop].reset_torques(false);
                }
            }
        }
        // As impulses, these leave the walkers' weight as the only lasting force.
        for float in &self.level.floats {
            let (force, torque) = float.buoyancy(&self.world.bodies, self.origin);
            self.world.bodies[float.body].apply_impulse(force * dt, true);
            self.world.bodies[float.body].apply_torque_impulse(torque * dt, true);
        }
    }

    fn change_scenery(&mut self, is_after_update: bool, log: &mut TickLog) {
        let is_calm = !self.meshes.is_empty() && (self.ticks as Real * self.dt()) as usize % CALM != CALM / 2;
        for changer in self.level.changers.iter_mut().filter(|_| !is_calm) {
            let change =
                changer.maybe_change(&mut self.world, &self.heroes, self.origin, is_after_update, &mut self.rng);
            log.changes.extend(change);
        }
    }

    fn update_walkers(&mut self, predicted: Option<Predicted<'_>>, orders: &[Vec<Order>]) -> Vec<(usize, Error)> {
        let surfaces = |_, collider: &Collider| self.level.surface_of(collider);
        let mut physics = Physics::from(&mut self.world).with_surfaces(&surfaces).with_nav_meshes(&self.meshes);
        let (mut errors, mut heroes) = (Vec::new(), self.heroes.iter_mut().enumerate().collect::<Vec<_>>());
        if let Some(Predicted { index, predictor, is_traced }) = predicted {
            let outcome = predictor.update(
                &mut physics,
                heroes.remove(index).1,
                self.ticks as u64,
                Orders::given(&orders[index], is_traced),
            );
            errors.extend(outcome.err().map(|error| (index, error)));
        }
        let (indices, mut heroes): (Vec<_>, Vec<_>) = heroes.into_iter().unzip();
        let rest = match self.habits.updates_all_at_once {
            true => update_all(&mut physics, &mut heroes),
            false => {
                (0..heroes.len()).filter_map(|index| Some((index, heroes[index].update(&mut physics).err()?))).collect()
            }
        };
        errors.extend(rest.into_iter().map(|(index, error)| (indices[index], error)));
        errors
    }

    /// A second game, from a save of this one. Rapier's half is always stored as bytes.
    pub fn saved_and_loaded(&self, as_text: bool) -> Result<Self, Box<dyn std::error::Error>> {
        let world = load_world(&mut postcard::Deserializer::from_bytes(&postcard::to_stdvec(&self.world)?))?;
        let controllers = (&self.heroes, &self.motions, &self.meshes);
        let (heroes, motions, meshes) = match as_text {
            true => serde_json::from_str(&serde_json::to_string(&controllers)?)?,
            false => postcard::from_bytes(&postcard::to_stdvec(&controllers)?)?,
        };
        let (level, players, rng) = (self.level.clone(), self.players.clone(), self.rng.clone());
        let (dispatchers, mesh_keeper) = (self.dispatchers.clone(), self.mesh_keeper.clone());
        Ok(Self { world, heroes, motions, meshes, mesh_keeper, level, players, dispatchers, rng, ..*self })
    }

    /// The first walker whose body or reports are not as in `other`, to the bit. If only scenery differs, walker 0.
    pub fn first_difference_from(&self, other: &Self) -> Option<usize> {
        let bits = |body: &RigidBody| {
            let vectors = [body.translation(), body.linvel(), body.angvel(), body.user_force(), body.user_torque()];
            (vectors.map(|vector| vector.to_array().map(Real::to_bits)), body.rotation().to_array().map(Real::to_bits))
        };
        let differs = |body: RigidBodyHandle| bits(&self.world.bodies[body]) != bits(&other.world.bodies[body]);
        let reports = |it: &Walker| (it.state(), it.ground(), it.is_grounded(), it.ground_speed(), it.is_crushed());
        let walker = self.heroes.iter().zip(&other.heroes).position(|(hero, twin)| {
            let (it, twin) = (&hero.walker, &twin.walker);
            differs(it.body())
                || reports(it) != reports(twin)
                || it.events() != twin.events()
                || it.hits() != twin.hits()
        });
        walker.or_else(|| self.world.bodies.iter().any(|(body, _)| differs(body)).then_some(0))
    }
}
