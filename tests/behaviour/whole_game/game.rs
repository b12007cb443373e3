//! One game and its tick. It checks nothing, and the same seed gives the same game.

use fastrand::Rng;

use super::changes::Change;
use super::level::Level;
use super::orders::Order;
use super::player::{Hero, Player, spawn_any};
use crate::audit::stepped::PosesBefore;
use crate::rig::*;

const WALKERS: usize = 14;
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
    pub habits: Habits,
    /// Where the middle of the yard now is.
    pub origin: Vector,
    ticks: usize,
    rng: Rng,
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
        let (level, motions) = Level::build(&mut world, &mut rng);
        world.step();
        let heroes = (0..WALKERS).map(|_| spawn_any(&mut world, &mut rng)).collect();
        let players = vec![Player::default(); WALKERS];
        Self { world, heroes, motions, level, players, habits, origin: Vector::ZERO, ticks: 0, rng }
    }

    pub fn dt(&self) -> Real {
        self.world.integration_parameters.dt
    }

    pub fn tick(&mut self) -> TickLog {
        let mut log = TickLog { origin_shift: self.maybe_shift_origin(), ..TickLog::default() };
        self.ticks += 1;
        self.move_scenery();
        for (player, hero) in self.players.iter_mut().zip(&mut self.heroes) {
            let orders = player.orders(&self.world, hero, self.origin, &mut self.rng);
            orders.iter().for_each(|order| order.give(hero, &mut self.world));
            log.orders.push(orders);
            log.starts.push(self.world.bodies[hero.body()].translation());
        }
        self.change_scenery(false, &mut log);
        log.errors = self.update_walkers();
        self.change_scenery(true, &mut log);
        log.poses_before = PosesBefore::of(&self.world);
        self.world.step();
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
        for changer in &mut self.level.changers {
            let change =
                changer.maybe_change(&mut self.world, &self.heroes, self.origin, is_after_update, &mut self.rng);
            log.changes.extend(change);
        }
    }

    fn update_walkers(&mut self) -> Vec<(usize, Error)> {
        let surfaces = |_, collider: &Collider| self.level.surface_of(collider);
        let mut physics = Physics::from(&mut self.world).with_surfaces(&surfaces);
        if self.habits.updates_all_at_once {
            return update_all(&mut physics, &mut self.heroes);
        }
        let results = self.heroes.iter_mut().map(|hero| hero.update(&mut physics));
        results.enumerate().filter_map(|(index, result)| Some((index, result.err()?))).collect()
    }

    /// A second game, from a save of this one. Rapier's half is always stored as bytes.
    pub fn saved_and_loaded(&self, as_text: bool) -> Result<Self, Box<dyn std::error::Error>> {
        let world = postcard::from_bytes(&postcard::to_stdvec(&self.world)?)?;
        let controllers = (&self.heroes, &self.motions);
        let (heroes, motions) = match as_text {
            true => serde_json::from_str(&serde_json::to_string(&controllers)?)?,
            false => postcard::from_bytes(&postcard::to_stdvec(&controllers)?)?,
        };
        let (level, players, rng) = (self.level.clone(), self.players.clone(), self.rng.clone());
        Ok(Self { world, heroes, motions, level, players, rng, ..*self })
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
