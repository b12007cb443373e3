//! A walker's state between two ticks, with no handles and no settings.

#[cfg(feature = "serde")]
mod packing;

#[cfg(feature = "serde")]
pub(super) use packing::Packer;
use rapier3d::prelude::*;

use super::build::Build;
use super::intent::IntentMemory;
use super::motor::MotorMemory;
use super::moves::{Crouch, Dash, Jump, RootMotion, Stun};
use super::report::ReportMemory;
use super::state::WalkerState;
use super::support::SupportMemory;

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
    pub(super) feet: Vector,
    pub(super) rotation: [Real; 4],
    pub(super) linvel: Vector,
    pub(super) angvel: Vector,
    /// The way up, less the body's own. It is zero while the body is upright.
    pub(super) lean: Vector,
    pub(super) intent: IntentMemory,
    pub(super) motor: MotorMemory,
    pub(super) support: SupportMemory,
    pub(super) jump: Jump,
    pub(super) dash: Dash,
    pub(super) crouch: Crouch,
    pub(super) stun: Stun,
    pub(super) root_motion: RootMotion,
    pub(super) report: ReportMemory,
}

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
        self.report.state()
    }

    /// The pose and the velocity to give the body of a walker that is built like `build`.
    pub(super) fn body_for(&self, build: &Build) -> (Pose, RigidBodyVelocity<Real>) {
        let pose = Pose::from_parts(self.feet - self.rotation() * build.local_feet(), self.rotation());
        (pose, RigidBodyVelocity::new(self.linvel, self.angvel))
    }
}
