//! The level, which the server and each client build for themselves: a quay with a crate, a lift and a ship.

use footwork::{Character, Error, Traversal, Walker, WalkerConfig, WalkerInput};
use rapier3d::prelude::*;

pub type Hero = Character<Traversal>;

/// The ship sails round this place at 8 m/s.
const TURNING_CENTRE: Vector = Vector::new(60.0, 0.0, 0.0);
const TURNING_RADIUS: Real = 40.0;
const TURN_RATE: Real = 0.2;
const LIFT: Vector = Vector::new(0.0, -0.2, -14.0);

pub struct Harbour {
    pub world: PhysicsWorld,
    /// One on the quay, and one on the ship.
    pub heroes: [Hero; 2],
    pub cargo: RigidBodyHandle,
    lift: RigidBodyHandle,
    ship: RigidBodyHandle,
}

impl Harbour {
    /// The `props` come first, so that each end has other handles.
    pub fn new(props: usize) -> Result<Self, Error> {
        let mut world = PhysicsWorld::default();
        for _ in 0..props {
            world.insert(RigidBodyBuilder::fixed().translation(Vector::Y * -9.0), ColliderBuilder::ball(1.0));
        }
        world.insert_collider(ColliderBuilder::cuboid(9.0, 0.5, 12.0).translation(Vector::Y * -0.5), None);
        let cargo = RigidBodyBuilder::dynamic().translation(Vector::new(0.45, 0.4, -2.0));
        let (cargo, _) = world.insert(cargo, ColliderBuilder::cuboid(0.4, 0.4, 0.4).mass(20.0));
        let mover = RigidBodyBuilder::kinematic_position_based;
        let (lift, _) = world.insert(mover().pose(lift_at(0.0)), ColliderBuilder::cuboid(2.0, 0.2, 2.0));
        let (ship, _) = world.insert(mover().pose(ship_at(0.0)), ColliderBuilder::cuboid(5.0, 1.0, 12.0));
        let mut spawn = |feet| {
            Walker::spawn(&mut world, feet, WalkerConfig::default()).map(|it| Hero::new(it, Traversal::default()))
        };
        let heroes = [spawn(Vector::ZERO)?, spawn(ship_at(0.0) * Vector::Y)?];
        Ok(Self { world, heroes, cargo, lift, ship })
    }

    /// Each end moves these by the number of the tick, so they agree with no packets.
    pub fn move_platforms(&mut self, tick: u64) {
        let time = (tick + 1) as Real * self.world.integration_parameters.dt;
        self.world.bodies[self.lift].set_next_kinematic_position(lift_at(time));
        self.world.bodies[self.ship].set_next_kinematic_position(ship_at(time));
    }

    pub fn feet(&self, player: usize) -> Vector {
        self.heroes[player].walker.feet(&self.world.bodies).unwrap_or_default()
    }

    /// Stands in for a person. The first pushes past the crate to the lift, and the second runs and jumps about the deck.
    pub fn play(&self, player: usize, tick: u64) -> WalkerInput {
        let round_the_deck = Rotation::from_rotation_y(tick as Real / 60.0) * Vector::new(2.0, 1.0, 0.0);
        let goal = if player == 0 { LIFT } else { self.world.bodies[self.ship].position() * round_the_deck };
        let way = (goal - self.feet(player)).with_y(0.0).clamp_length_max(0.8);
        let is_there = way.length() < 0.3;
        WalkerInput::default()
            .with_walk(if is_there { Vector::ZERO } else { way })
            .with_jump(tick > 240 && tick % 120 > 100)
    }
}

/// It waits for four seconds, and then goes up and down.
fn lift_at(time: Real) -> Pose {
    Pose::from_translation(LIFT + Vector::Y * 2.0 * (1.0 - (time - 4.0).max(0.0).cos()))
}

fn ship_at(time: Real) -> Pose {
    Pose::new(TURNING_CENTRE, Vector::Y * TURN_RATE * time).prepend_translation(Vector::new(TURNING_RADIUS, -1.0, 0.0))
}
