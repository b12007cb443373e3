//! A walker's state between two ticks, with no handles and no settings.

use rapier3d::prelude::*;

use crate::math::{rotation_by, turn_between};
use crate::packed::{Packed, packed};
use crate::walker::Memory;
use crate::{Controller, View, Walker, WalkerState, check};

/// Up directions that are less than this many radians apart differ by rounding.
const SAME_UP: Real = 1.0e-4;

/// The packed format of the state of abilities.
pub(super) const STATE_FORMAT: u32 = 6;

/// How a walker was at one moment, to [restore](crate::Walker::restore) in this world or another.
///
/// It holds no handles, so a server can send it to a client whose world was built in another order. The two walkers
/// should have the same settings. With the `serde` feature it packs into about a hundred bytes.
///
/// A [`Character`](crate::Character)'s own snapshot has its abilities too.
///
/// ```
/// use footwork::{Controller, View, Walker, WalkerConfig};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0), None);
/// let mut hero = Walker::spawn(&mut world, Vector::Y * 0.5, WalkerConfig::default())?;
/// let confirmed = hero.snapshot(&View::from(&world))?;
///
/// let inputs = [Vector::X; 10];
/// for input in inputs {
///     hero.walk(input);
///     hero.update(&mut world)?;
///     world.step();
/// }
/// let predicted = world.bodies[hero.body()].translation();
///
/// // Go back to what the server confirmed, and replay the inputs since.
/// hero.restore(&mut world, &confirmed)?;
/// for input in inputs {
///     hero.walk(input);
///     hero.advance_alone(&mut world)?;
/// }
/// assert!(world.bodies[hero.body()].translation().distance(predicted) < 0.001);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WalkerSnapshot {
    feet: Vector,
    linvel: Vector,
    angvel: Vector,
    /// The way up, less the body's own. It is zero while the body is upright.
    lean: Vector,
    rotation: [Real; 4],
    memory: Memory,
    /// The way out of what it was running into.
    hit_normal: Vector,
    /// Where it held what it had picked up, in its body's frame.
    load: Option<Pose>,
}

packed!(struct WalkerSnapshot {
    feet, linvel, angvel, lean, rotation, memory, hit_normal since 4 or Vector::ZERO, load since 6 or None
} if |snapshot| snapshot.rotation().is_normalized());

impl WalkerSnapshot {
    /// Where its feet were, to compare with a prediction or to draw another player.
    pub fn feet(&self) -> Vector {
        self.feet
    }

    /// How its body was turned.
    pub fn rotation(&self) -> Rotation {
        Rotation::from_array(self.rotation)
    }

    /// What it was doing.
    pub fn state(&self) -> WalkerState {
        self.memory.report.state()
    }

    /// The velocity of its body, in m/s.
    pub fn velocity(&self) -> Vector {
        self.linvel
    }

    pub(super) fn ground_velocity(&self) -> Vector {
        self.memory.motor.platform()
    }

    /// Whether the two have the same stick and buttons, and are both in the world or both out of it.
    pub(super) fn is_asked_alike(&self, other: &Self, tolerance: Real) -> bool {
        let flags = |it: &Self| {
            [it.memory.jump.is_held(), it.memory.posture.wants_to_crouch(None), it.state() == WalkerState::Suspended]
        };
        let intent = |it: &Self| Packed::in_full(&it.memory.intent);
        flags(self) == flags(other) && intent(self).is_near(&intent(other), tolerance)
    }

    /// Its feet and its rotation.
    pub(super) fn pose(&self) -> Pose {
        Pose::from_parts(self.feet, self.rotation())
    }

    pub(super) fn with_pose(self, pose: Pose) -> Self {
        Self { feet: pose.translation, rotation: pose.rotation.normalize().to_array(), ..self }
    }

    /// As it would be on a deck that has made the move `carriage`. It stays upright.
    pub(super) fn carried_by(self, carriage: Pose, up: Vector) -> Self {
        let turn = rotation_by(turn_between(Rotation::IDENTITY, carriage.rotation).project_onto_normalized(up));
        let memory = Memory { motor: self.memory.motor.turned_by(turn), ..self.memory };
        Self { linvel: turn * self.linvel, hit_normal: turn * self.hit_normal, memory, ..self }
            .with_pose(Pose::from_parts(carriage * self.feet, turn * self.rotation()))
    }

    pub(super) fn of(walker: &Walker, view: &View<'_>, body: &RigidBody) -> Self {
        let config = walker.config();
        let lean = config.up - *body.rotation() * config.body.local_up;
        Self {
            feet: walker.build().feet_of(body),
            linvel: body.linvel(),
            angvel: body.angvel(),
            lean: if lean.length() > SAME_UP { lean } else { Vector::ZERO },
            rotation: body.rotation().to_array(),
            memory: walker.portable_memory(body),
            hit_normal: walker.hits().iter().map(|hit| hit.normal).sum(),
            load: view.place_of_load(walker.body()),
        }
    }

    /// The pose and the velocity to give the body of `walker`.
    pub(super) fn body_for(&self, walker: &Walker) -> (Pose, RigidBodyVelocity<Real>) {
        let pose = Pose::from_parts(self.feet - self.rotation() * walker.build().local_feet(), self.rotation());
        (pose, RigidBodyVelocity::new(self.linvel, self.angvel))
    }

    /// The way up, if it is not that of `walker`.
    pub(super) fn new_up_for(&self, walker: &Walker) -> Option<Vector> {
        let config = walker.config();
        check::as_direction(self.rotation() * config.body.local_up + self.lean)
            .filter(|up| up.distance(config.up) > SAME_UP)
    }

    pub(super) fn hit_normal(&self) -> Vector {
        self.hit_normal
    }

    pub(super) fn place_of_load(&self) -> Option<Pose> {
        self.load
    }

    pub(super) fn memory(&self) -> &Memory {
        &self.memory
    }
}

/// How a [`Character`](crate::Character) was at one moment: its walker, and the state of its abilities.
///
/// Like a [`WalkerSnapshot`], it holds no handles and no settings. Both characters must have the same abilities.
#[derive(Clone, Debug, PartialEq)]
pub struct CharacterSnapshot {
    pub(super) walker: WalkerSnapshot,
    pub(super) abilities: Packed,
}

impl CharacterSnapshot {
    /// Its walker's part, which has its feet, its rotation and its state.
    pub fn walker(&self) -> &WalkerSnapshot {
        &self.walker
    }

    /// Whether every choice in the other is the same, and every number is nearer than `tolerance`.
    pub(super) fn agrees_with(&self, (walker, abilities): (&WalkerSnapshot, &Packed), tolerance: Real) -> bool {
        // The memory has its speeds. The body's own differs in a sleeper, which has no gravity to cancel.
        let in_full = |walker: &WalkerSnapshot| Packed::in_full(&WalkerSnapshot { linvel: Vector::ZERO, ..*walker });
        in_full(&self.walker).is_near(&in_full(walker), tolerance) && self.abilities.is_near(abilities, tolerance)
    }
}
