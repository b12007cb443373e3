//! What every controller can do.

use rapier3d::prelude::{RigidBodyHandle, Vector};

use crate::{AsPhysics, Error, Plan, View};

/// Something that moves one rigid body by setting its velocities. Update it once before each of rapier's steps.
///
/// A game writes its own by implementing [`body`](Self::body) and [`plan`](Self::plan):
///
/// ```
/// use footwork::{Controller, Plan, View};
/// use rapier3d::prelude::*;
///
/// struct Turntable(RigidBodyHandle);
///
/// impl Controller for Turntable {
///     fn body(&self) -> RigidBodyHandle {
///         self.0
///     }
///
///     fn plan(&mut self, _: &View<'_>) -> Plan {
///         Plan::new(self.0).with_angvel(Vector::Y)
///     }
/// }
///
/// let mut world = PhysicsWorld::default();
/// let disc = world.insert_body(RigidBodyBuilder::kinematic_velocity_based());
/// Turntable(disc).update(&mut world)?;
/// assert_eq!(world.bodies[disc].angvel(), Vector::Y);
/// # Ok::<(), footwork::Error>(())
/// ```
pub trait Controller: Send {
    /// The body that this controller moves.
    fn body(&self) -> RigidBodyHandle;

    /// Reads the world, advances the controller's own memory by one tick, and says what to do to the body.
    fn plan(&mut self, view: &View<'_>) -> Plan;

    /// Plans and applies one tick.
    ///
    /// # Errors
    /// Whatever kept the controller from doing as it was asked. It has then done something safe instead, and can be
    /// updated again.
    fn update(&mut self, physics: &mut dyn AsPhysics) -> Result<(), Error> {
        let mut physics = physics.as_physics();
        self.plan(&physics.view()).apply_to(&mut physics)
    }

    /// Tells it that the game has shifted the world's origin, by adding `offset` to the place of every body and
    /// collider. The points that it holds, such as goals, move by that too.
    ///
    /// Call it between ticks, on every controller, paused or not. An `offset` that is not finite is ignored.
    fn shift_origin(&mut self, offset: Vector) {
        let _ = offset;
    }

    /// Undoes anything lasting, such as a walker's weight on a seesaw, and wakes the body.
    ///
    /// Call it before you drop a controller or remove its body. The controller can still be used afterwards.
    fn release(&mut self, physics: &mut dyn AsPhysics) {
        // A body that is already gone needs no waking.
        let _ = Plan::new(self.body()).with_wake(true).apply(physics);
    }
}

macro_rules! forward_controller {
    ($pointer:ty) => {
        impl<T: Controller + ?Sized> Controller for $pointer {
            fn body(&self) -> RigidBodyHandle {
                (**self).body()
            }

            #[inline]
            fn plan(&mut self, view: &View<'_>) -> Plan {
                (**self).plan(view)
            }

            fn update(&mut self, physics: &mut dyn AsPhysics) -> Result<(), Error> {
                (**self).update(physics)
            }

            fn shift_origin(&mut self, offset: Vector) {
                (**self).shift_origin(offset);
            }

            fn release(&mut self, physics: &mut dyn AsPhysics) {
                (**self).release(physics);
            }
        }
    };
}

forward_controller!(&mut T);
forward_controller!(Box<T>);
