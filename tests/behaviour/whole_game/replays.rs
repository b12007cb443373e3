//! What a predicting client does: it puts one walker back to a snapshot, and runs its ticks again alone.

use rapier3d::parry::bounding_volume::BoundingVolume;

use super::crossings::Crossing;
use super::game::Game;
use super::orders::Order;
use super::player::Hero;
use super::reports::is_stopped_by_sweep;
use crate::audit::observed::{Figure, Observed};
use crate::audit::stepped::loads_of;

use crate::rig::*;

/// A replay must end this near to where the steps did, in metres.
const TOLERANCE: Real = 0.01;

/// Things this near to its way, in metres, may alter a replay.
const MARGIN: Real = 0.15;

/// A load of under this share of the walker's mass tugs too little to matter, as does any in a turn of under this many rad/s.
const LIGHT: Real = 0.05;
const QUICK_TURN: Real = 1.0;

pub struct Replay {
    pub walker: usize,
    snapshot: WalkerSnapshot,
    /// For its abilities, which a snapshot does not hold.
    hero: Hero,
    orders: Vec<Vec<Order>>,
    length: usize,
    /// Where its joints held things. A replay does not lift a load.
    anchors: Vec<Vector>,
    /// The space that the walker has passed through, and the bounds of the scenery that has changed meanwhile.
    swept: Aabb,
    pub changes: Vec<Aabb>,
}

impl Replay {
    /// `None` if the solver has just pushed the walker, as a snapshot does not hold the contacts that explain that.
    /// `changes` are those that the walker may not have noticed yet.
    pub fn begin(game: &Game, walker: usize, length: usize, changes: Vec<Aabb>) -> Option<Self> {
        let hero = Some(game.heroes[walker].clone())
            .filter(|it| it.abilities.0.is_none() || Crossing::NavigatorInReplay.is_audited())?;
        let is_dynamic = |hit: &WalkerHit| {
            let body = game.world.colliders.get(hit.collider).and_then(Collider::parent);
            body.is_some_and(|body| game.world.bodies[body].is_dynamic())
        };
        if game.world.contact_pairs_with(hero.walker.collider()).any(|pair| pair.total_impulse_magnitude() > 0.0)
            || (!Crossing::ReplayAmongBodies.is_audited() && hero.walker.hits().iter().any(is_dynamic))
        {
            return None;
        }
        let snapshot = hero.walker.snapshot(&View::from(&game.world)).unwrap();
        let anchors = anchors_of(&game.world, &hero.walker);
        Some(Self { walker, snapshot, hero, orders: Vec::new(), length, anchors, swept: Aabb::new_invalid(), changes })
    }

    /// Notes a tick, and returns whether a replay could still be expected to match.
    pub fn note(&mut self, seen: &Observed<'_>, orders: &[Order], is_locked_on_body: bool) -> bool {
        self.orders.push(orders.into());
        let Figure { head, radius, .. } = seen.figure;
        let radius = radius.max(seen.reach_of_loads().unwrap_or(0.0));
        let (low, high) = (seen.from.min(seen.feet), seen.from.max(seen.feet) + Vector::Y * head);
        self.swept.merge(&Aabb::new(low, high).loosened(radius + MARGIN));
        let hits_body = seen.walker.hits().iter().any(|hit| seen.stepped.is_dynamic(hit.collider));
        let is_by_body = seen.touches_loose_thing(MARGIN) || seen.is_near_walker(MARGIN);
        let is_among_bodies = hits_body || is_by_body || seen.is_jostled || seen.nearby.prop || is_locked_on_body;
        // Settings are not in a snapshot, and a replay leaves out the solver's nudges and rapier's sweep.
        // Nor does it pick anything up or lift it, or feel the tug of a joint. That of a heavy load counts in a turn,
        // and any may end a slide a tick sooner.
        let world = seen.stepped.world;
        let own = &world.bodies[seen.walker.body()];
        let is_heavy =
            |load| seen.stepped.body_of(load).is_some_and(|it| (LIGHT * own.mass()..own.mass()).contains(&it.mass()));
        let ends_slide =
            |event: &WalkerEvent| matches!(event, WalkerEvent::StateChanged { from: WalkerState::CrouchSliding, .. });
        let is_by_joint = anchors_of(world, seen.walker) != self.anchors
            || (own.angvel().length() > QUICK_TURN && loads_of(world, seen.walker).any(is_heavy))
            || (!self.anchors.is_empty() && seen.walker.events().iter().any(ends_slide));
        let is_beyond_a_replay = orders.iter().any(|order| matches!(order, Order::Configure(_) | Order::PickUp))
            || is_by_joint
            || is_stopped_by_sweep(seen)
            || seen.touched(0.0).any(|other| seen.stepped.body_of(other).is_none_or(RigidBody::is_fixed));
        !is_beyond_a_replay
            && (Crossing::ReplayOnMovingGround.is_audited() || !seen.nearby.moving_ground)
            && (Crossing::ReplayAmongBodies.is_audited() || !is_among_bodies)
    }

    /// Nothing else is wound back, so the replay would meet these where the steps did not.
    pub fn meets_what_has_moved(&self, world: &PhysicsWorld) -> bool {
        let is_left_out = |body: &RigidBody| match body.body_type() {
            RigidBodyType::Fixed => false,
            RigidBodyType::Dynamic => !Crossing::ReplayAmongBodies.is_audited(),
            _ => !Crossing::ReplayOnMovingGround.is_audited(),
        };
        self.changes.iter().any(|bounds| bounds.intersects(&self.swept))
            || (world
                .query_pipeline_with_filter(QueryFilter::new().exclude_rigid_body(self.hero.body()))
                .intersect_aabb_conservative(self.swept))
            .filter(|(handle, _)| loads_of(world, &self.hero.walker).all(|load| load != *handle))
            .any(|(_, collider)| collider.parent().is_some_and(|body| is_left_out(&world.bodies[body])))
    }

    pub fn is_due(&self) -> bool {
        self.orders.len() == self.length
    }

    /// The game goes on from where the replay ends.
    pub fn run(self, game: &mut Game, is_traced: bool) -> Result<(), String> {
        let Game { world, heroes, level, .. } = game;
        let hero = &mut heroes[self.walker];
        let stepped_to = world.bodies[hero.body()].translation();
        let surfaces = |_, collider: &Collider| level.surface_of(collider);
        let erred = |error: Error| format!("erred in a replay: {error}");
        hero.walker.restore(&mut Physics::from(&mut *world).with_surfaces(&surfaces), &self.snapshot).map_err(erred)?;
        hero.abilities = self.hero.abilities;
        for orders in self.orders {
            orders.iter().for_each(|order| order.give(hero, world));
            hero.advance_alone(&mut Physics::from(&mut *world).with_surfaces(&surfaces)).map_err(erred)?;
            if is_traced {
                println!("  replayed: {:.3}, {:?}", world.bodies[hero.body()].translation(), hero.walker.state());
            }
        }
        let miss = world.bodies[hero.body()].translation().distance(stepped_to);
        if miss > TOLERANCE { Err(format!("ended a replay elsewhere: {miss:.3} m off")) } else { Ok(()) }
    }
}

fn anchors_of(world: &PhysicsWorld, walker: &Walker) -> Vec<Vector> {
    world.impulse_joints.attached_joints(walker.body()).map(|(.., joint)| joint.data.local_anchor1()).collect()
}
