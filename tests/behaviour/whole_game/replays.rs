//! What a predicting client does: it is told where one walker was, and runs the ticks since again.

use rapier3d::parry::bounding_volume::BoundingVolume;

use super::game::Game;
use super::orders::{Order, Orders};
use crate::audit::observed::{Figure, Observed, TOUCHING};
use crate::rig::*;

/// A replay must end this near to where the steps did, in metres.
const TOLERANCE: Real = 0.01;
/// The least change of place that still shows 150 m from the origin, in metres.
const ROUNDING: Real = 2.0e-5;
/// Changes and walkers this near to its way, in metres, may alter a replay.
const MARGIN: Real = 0.15;

pub struct Replay {
    pub walker: usize,
    pub predictor: Predictor<Orders>,
    /// After the first tick: the true one, and then one for each way that rounding could have moved it.
    snapshots: Vec<CharacterSnapshot>,
    first_tick: u64,
    ticks_left: usize,
    has_had_load: bool,
    /// The space that the walker has passed through, and the bounds of the scenery that has changed meanwhile.
    swept: Aabb,
    pub changes: Vec<Aabb>,
}

impl Replay {
    /// `None` for a navigator, whose thoughts are in no snapshot. `changes` are those that the walker may not have noticed yet.
    pub fn begin(game: &Game, walker: usize, length: usize, changes: Vec<Aabb>) -> Option<Self> {
        let mut config = PredictorConfig::default();
        config.tolerance = 0.0;
        game.heroes[walker].abilities.0.is_none().then(|| Self {
            walker,
            predictor: Predictor::new(config).unwrap(),
            snapshots: Vec::new(),
            first_tick: game.ticks as u64 + 1,
            ticks_left: length + 1,
            has_had_load: false,
            swept: Aabb::new_invalid(),
            changes,
        })
    }

    /// Notes a tick, and returns whether a replay could still be expected to match.
    pub fn note(&mut self, seen: &Observed<'_>, orders: &[Order], is_locked_on_body: bool) -> bool {
        self.ticks_left -= 1;
        let Figure { head, radius, .. } = seen.figure;
        let radius = radius.max(seen.reach_of_loads().unwrap_or(0.0));
        let (low, high) = (seen.from.min(seen.feet), seen.from.max(seen.feet) + Vector::Y * head);
        self.swept.merge(&Aabb::new(low, high).loosened(radius + MARGIN));
        let is_jointed = seen.stepped.world.impulse_joints.attached_joints(seen.walker.body()).next().is_some();
        self.has_had_load |= is_jointed && seen.reach_of_loads().is_some();
        // Settings are not in a snapshot, nor is a target's handle. What a teleport takes along has gone before it is
        // recorded.
        let is_beyond = |order: &Order| {
            matches!(order, Order::Configure(_))
                || ((is_jointed || self.has_had_load) && matches!(order, Order::Teleport(..)))
        };
        // Nor are the contacts that rapier keeps from step to step, which may be 5 cm old. One of a jointed load may
        // act early in a step, and leave no record of that.
        let is_touched = seen.touched(if self.has_had_load { TOUCHING } else { 0.0 }).next().is_some();
        // What another walker plans is known only to a correction that is given that walker.
        let is_by_walker = seen.is_near_walker(MARGIN) || seen.nearby.taller_walker;
        !(is_locked_on_body || is_by_walker || is_touched || orders.iter().any(is_beyond))
    }

    /// Call this between ticks.
    pub fn take_snapshots(&mut self, game: &Game) {
        if !self.snapshots.is_empty() {
            return;
        }
        let (world, hero) = (&game.world, &game.heroes[self.walker]);
        let (mut bodies, place) = (world.bodies.clone(), world.bodies[hero.body()].translation());
        let nudges = Vector::AXES.into_iter().flat_map(|axis| [axis * ROUNDING, axis * -ROUNDING]);
        for nudge in [Vector::ZERO].into_iter().chain(nudges) {
            bodies[hero.body()].set_translation(place + nudge, false);
            let view = View::new(
                &bodies,
                &world.colliders,
                &world.broad_phase,
                &world.narrow_phase,
                &world.integration_parameters,
                world.gravity,
            );
            let snapshot = hero.snapshot(&view.with_joints(&world.impulse_joints, &world.multibody_joints)).unwrap();
            self.snapshots.push(postcard::from_bytes(&postcard::to_stdvec(&snapshot).unwrap()).unwrap());
        }
    }

    /// Scenery that is added, removed or reshaped is not wound back.
    pub fn meets_a_change(&self) -> bool {
        self.changes.iter().any(|bounds| bounds.intersects(&self.swept))
    }

    pub fn is_due(&self) -> bool {
        self.ticks_left == 0
    }

    /// The game goes on from where the replay ends.
    pub fn run(self, game: &mut Game) -> Result<(), String> {
        let Game { world, heroes, level, .. } = game;
        let hero = &mut heroes[self.walker];
        let surfaces = |_, collider: &Collider| level.surface_of(collider);
        let (stepped_to, mut least_miss) = (world.bodies[hero.body()].translation(), Real::MAX);
        let before = world.bodies.clone();
        // Where rounding alone decides whether it takes an edge, the steps need only be one of the outcomes.
        for snapshot in &self.snapshots {
            let physics = &mut Physics::from(&mut *world).with_surfaces(&surfaces);
            match self.predictor.clone().correct(physics, hero, self.first_tick, snapshot) {
                Ok(Correction::Replayed { .. }) => {}
                other => return Err(format!("could not be corrected: {other:?}")),
            }
            least_miss = least_miss.min(world.bodies[hero.body()].translation().distance(stepped_to));
            if least_miss <= TOLERANCE {
                let is_own = |body| {
                    body == hero.body() || world.impulse_joints.joints_between(body, hero.body()).next().is_some()
                };
                let motion = |body: &RigidBody| (*body.position(), body.linvel(), body.angvel());
                let has_moved =
                    before.iter().any(|(body, it)| !is_own(body) && motion(it) != motion(&world.bodies[body]));
                return if has_moved { Err("moved another body in a replay".into()) } else { Ok(()) };
            }
        }
        Err(format!("ended a replay elsewhere: {least_miss:.3} m off"))
    }
}
