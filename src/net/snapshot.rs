//! A walker's state between two ticks, with no handles and no settings.

use rapier3d::prelude::*;

use crate::packed::packed;
use crate::walker::Memory;
use crate::{Walker, WalkerState, check};

/// Up directions that are less than this many radians apart differ by rounding.
const SAME_UP: Real = 1.0e-4;

/// How a walker was at one moment, to [restore](crate::Walker::restore) in this world or another.
///
/// It holds no handles, so a server can send it to a client whose world was built in another order. The two walkers
/// should have the same settings. With the `serde` feature it packs into about a hundred bytes.
///
/// It holds nothing of a [`Character`](crate::Character)'s abilities.
/// Keep a copy of those beside it, and put that back too.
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
#[derive(Clone, Copy, Debug)]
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
}

packed!(struct WalkerSnapshot { feet, linvel, angvel, lean, rotation, memory, hit_normal since 4 or Vector::ZERO }
    if |snapshot| snapshot.rotation().is_normalized());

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

    pub(super) fn of(walker: &Walker, body: &RigidBody) -> Self {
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

    pub(super) fn memory(&self) -> &Memory {
        &self.memory
    }
}
