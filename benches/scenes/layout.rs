//! The ground of each scene, where agents start on it and where they are steered.

use rapier3d::prelude::*;

use super::level::Level;
use super::terrain::{Terrain, hills};

pub const WALK_SPEED: Real = 4.0;
pub const FLIGHT_SPEED: Real = 7.2 * 0.9;
/// Every agent goes round a circle of this radius, in step, so that they stay apart.
pub const CIRCLE_RADIUS: Real = 4.0;
const SPACING: Real = 3.0;
/// How the ship moves, in m/s and rad/s.
const SHIP_VELOCITY: Vector = Vector::new(3.0, 0.2, 1.0);
const SHIP_SPIN: Vector = Vector::new(0.002, 0.02, 0.0);
/// The doorway scene is a row of rooms this wide, each with one door and this many agents.
const ROOM: Real = 9.0;
const ROOMFUL: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scene {
    Cuboid,
    Heightfield,
    Mesh,
    /// On the mesh, facing one way.
    Strafing,
    /// On the mesh, each jumping every three seconds.
    Jumping,
    /// On the mesh, with a bullet fired or removed in each tick.
    Bullets,
    /// On the mesh, which is on a kinematic body that sails and turns.
    Ship,
    /// In a building, or a level from a file.
    Level,
    LevelJumping,
    /// Terrain with cells of 10 cm and of 2 cm.
    Mesh10cm,
    Mesh2cm,
    Field10cm,
    Field2cm,
    /// On the mesh, with shins on. The floor has none.
    Shins,
    /// Stairs, kerbs and posts on every few metres of a floor.
    Clutter,
    /// Dense crowds pushing through doorways.
    Doorway,
    /// On the mesh, with nine in ten asleep.
    Drowsy,
    /// On the mesh, all asleep.
    Asleep,
    /// Planes on their way to far, fixed points.
    Homing,
    /// Planes that are given a new target each tick, and never stop turning.
    Chase,
    Orbits,
    /// Walkers on the mesh, with as many planes and orbiters above them.
    Mix,
}

impl Scene {
    /// Adds the ground, and returns where each agent starts.
    pub fn build(self, world: &mut PhysicsWorld, count: usize, level: &Level) -> Vec<Vector> {
        if self.is_in_level() {
            return level.build(world, count);
        }
        let side = (count as Real).sqrt().ceil() as usize;
        let width = (side as Real * SPACING + 4.0 * CIRCLE_RADIUS + 4.0) as usize;
        let ship = RigidBodyBuilder::kinematic_velocity_based().linvel(SHIP_VELOCITY).angvel(SHIP_SPIN);
        let parent = (self == Self::Ship).then(|| world.insert_body(ship));
        // An open mesh has no volume, and a density would put its centre of mass anywhere.
        let mut add = |collider: ColliderBuilder| _ = world.insert_collider(collider.density(0.0), parent);
        let slab = |half: Real| ColliderBuilder::cuboid(half, 0.5, half).translation(Vector::Y * -0.5);
        match self {
            Self::Homing | Self::Chase | Self::Orbits => {}
            Self::Cuboid => add(slab(width as Real)),
            Self::Clutter => clutter(side).chain([slab(width as Real)]).for_each(add),
            Self::Doorway => doorways(count).chain([slab(room_of(count).length() + 200.0)]).for_each(add),
            _ => self.terrain().tiles(width).for_each(add),
        }
        let place = |index: usize| {
            if self == Self::Doorway {
                let (across, back) = ((index % 10) as Real - 4.5, (index % ROOMFUL / 10) as Real + 1.0);
                return room_of(index) + Vector::new(across, 0.0, back) * 0.65;
            }
            let (x, z) = ((index % side) as Real - side as Real / 2.0, (index / side) as Real - side as Real / 2.0);
            // Those who are awake come first, and circle away from the sleepers.
            let (x, z) = (
                x * SPACING,
                z * SPACING - if self == Self::Drowsy && self.moves(index, count) { CIRCLE_RADIUS + 1.0 } else { 0.0 },
            );
            Vector::new(x, if self.walks(index) { self.height(x, z) } else { 5.0 + (index % 3) as Real }, z)
        };
        (0..count).map(place).collect()
    }

    fn terrain(self) -> Terrain {
        let cells_per_metre = match self {
            Self::Mesh10cm | Self::Field10cm => 10,
            Self::Mesh2cm | Self::Field2cm => 50,
            _ => 1,
        };
        Terrain { is_mesh: !matches!(self, Self::Heightfield | Self::Field10cm | Self::Field2cm), cells_per_metre }
    }

    pub fn is_in_level(self) -> bool {
        matches!(self, Self::Level | Self::LevelJumping)
    }

    pub fn has_jumps(self) -> bool {
        matches!(self, Self::Jumping | Self::LevelJumping)
    }

    /// The terrain's formula.
    pub fn height(self, x: Real, z: Real) -> Real {
        if matches!(self, Self::Cuboid | Self::Clutter | Self::Doorway) { 0.0 } else { hills(x, z) }
    }

    pub fn walks(self, index: usize) -> bool {
        match self {
            Self::Homing | Self::Chase | Self::Orbits => false,
            Self::Mix => index.is_multiple_of(3),
            _ => true,
        }
    }

    pub fn moves(self, index: usize, count: usize) -> bool {
        self != Self::Asleep && (self != Self::Drowsy || index < count / 10)
    }

    /// The unit vector along which an agent at `feet` is steered, given the heading of those that circle.
    pub fn heading(self, index: usize, circling: Vector, feet: impl FnOnce() -> Vector) -> Vector {
        match self {
            Self::Doorway => {
                let from_door = (feet() - room_of(index)).with_y(0.0);
                if from_door.z > 0.3 { -from_door.normalize() } else { -Vector::Z }
            }
            _ => circling,
        }
    }

    /// The mean speed below which the agents cannot be said to have travelled.
    pub fn least_speed(self) -> Real {
        match self {
            Self::Doorway => 0.05,
            Self::Level | Self::LevelJumping => 0.25 * WALK_SPEED,
            Self::Clutter => 0.5 * WALK_SPEED,
            _ => 0.9 * WALK_SPEED,
        }
    }

    /// `feet` are in the ground's frame.
    pub fn is_on_ground(self, feet: Vector) -> bool {
        let highest = match self {
            Self::Clutter => 0.8,
            Self::Jumping => 2.5,
            _ => 0.15,
        };
        (-0.1..highest).contains(&(feet.y - self.height(feet.x, feet.z)))
    }
}

/// The way that an agent goes at `time`, on a circle that starts along −Z and bends to +X.
pub fn circling(speed: Real, time: Real) -> Vector {
    Rotation::from_rotation_y(-speed / CIRCLE_RADIUS * time) * Vector::NEG_Z
}

/// The stick that takes a default walker along the unit vector `heading` at the scenes' speed.
pub fn stick_for(heading: Vector) -> Vector {
    heading * (WALK_SPEED / 5.0)
}

/// Between every four starting places: a pyramid of three steps, a kerb or a post.
fn clutter(side: usize) -> impl Iterator<Item = ColliderBuilder> {
    let across = side + 6;
    (0..across * across).flat_map(move |index| {
        let at = |cell: usize| (cell as Real - 2.5 - side as Real / 2.0) * SPACING;
        let (x, z) = (at(index % across), at(index / across));
        let halves: &[[Real; 3]] = match (index % across + index / across) % 3 {
            0 => &[[1.1, 0.1, 1.1], [0.8, 0.2, 0.8], [0.5, 0.3, 0.5]],
            1 => &[[1.0, 0.08, 0.2]],
            _ => &[[0.15, 1.0, 0.15]],
        };
        halves.iter().map(move |&[hx, hy, hz]| ColliderBuilder::cuboid(hx, hy, hz).translation(Vector::new(x, hy, z)))
    })
}

/// The middle of the doorway that an agent makes for.
fn room_of(index: usize) -> Vector {
    Vector::X * (index / ROOMFUL) as Real * ROOM
}

fn doorways(count: usize) -> impl Iterator<Item = ColliderBuilder> {
    let wall = ColliderBuilder::cuboid(ROOM / 2.0 - 0.8, 1.5, 0.1);
    let rooms = 0..=count.div_ceil(ROOMFUL);
    rooms.map(move |room| wall.clone().translation(room_of(room * ROOMFUL) + Vector::new(-ROOM / 2.0, 1.5, 0.0)))
}
