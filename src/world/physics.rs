//! The game's world, borrowed for one tick.

use std::fmt;

use rapier3d::parry::partitioning::Bvh;
use rapier3d::prelude::*;

use crate::world::view::{GroundFilter, SurfaceMap, View};

/// A world that controllers can act on: rapier's [`PhysicsWorld`], or a [`Physics`].
pub trait AsPhysics {
    /// Borrows the world for one call.
    fn as_physics(&mut self) -> Physics<'_>;
}

/// Rapier's sets, borrowed, with the time step and gravity of the coming tick.
///
/// A game that keeps a [`PhysicsWorld`] passes that instead, and needs this only for surfaces or a ground filter.
///
/// ```
/// use footwork::{Controller, Physics, Walker, WalkerConfig};
/// use rapier3d::prelude::*;
///
/// let (mut bodies, mut colliders) = (RigidBodySet::new(), ColliderSet::new());
/// let (broad_phase, narrow_phase) = (BroadPhaseBvh::new(), NarrowPhase::new());
/// let (parameters, gravity) = (IntegrationParameters::default(), Vector::new(0.0, -9.81, 0.0));
///
/// let mut physics = Physics::new(&mut bodies, &mut colliders, &broad_phase, &narrow_phase, &parameters, gravity);
/// let mut walker = Walker::spawn(&mut physics, Vector::ZERO, WalkerConfig::default())?;
/// walker.update(&mut physics)?;
/// # Ok::<(), footwork::Error>(())
/// ```
pub struct Physics<'a> {
    pub(crate) bodies: &'a mut RigidBodySet,
    pub(crate) colliders: &'a mut ColliderSet,
    broad_phase: &'a BroadPhaseBvh,
    narrow_phase: &'a NarrowPhase,
    parameters: &'a IntegrationParameters,
    dt: Real,
    gravity: Vector,
    ground_filter: Option<&'a GroundFilter<'a>>,
    surfaces: Option<&'a SurfaceMap<'a>>,
    /// A replay's tree of colliders, in place of the broad phase's.
    index: Option<&'a Bvh>,
    joints: Option<(ImpulseJoints<'a>, &'a MultibodyJointSet)>,
    #[cfg(feature = "navigation")]
    nav_meshes: &'a [crate::NavMesh],
}

enum ImpulseJoints<'a> {
    Shared(&'a ImpulseJointSet),
    Mutable(&'a mut ImpulseJointSet),
}

impl<'a> Physics<'a> {
    /// Borrows loose sets. `parameters` and `gravity` are those that the coming step will use.
    pub fn new(
        bodies: &'a mut RigidBodySet,
        colliders: &'a mut ColliderSet,
        broad_phase: &'a BroadPhaseBvh,
        narrow_phase: &'a NarrowPhase,
        parameters: &'a IntegrationParameters,
        gravity: impl Into<Vector>,
    ) -> Self {
        let (dt, gravity) = (parameters.dt, gravity.into());
        Self {
            bodies,
            colliders,
            broad_phase,
            narrow_phase,
            parameters,
            dt,
            gravity,
            ground_filter: None,
            surfaces: None,
            index: None,
            joints: None,
            #[cfg(feature = "navigation")]
            nav_meshes: &[],
        }
    }

    /// Sets the coming step's length in seconds, for hosts that write it into the parameters only as they step.
    #[must_use]
    pub fn with_dt(self, dt: Real) -> Self {
        Self { dt, ..self }
    }

    /// Lets the game say what walkers may stand on. See [`GroundFilter`].
    #[must_use]
    pub fn with_ground_filter(self, filter: &'a GroundFilter<'a>) -> Self {
        Self { ground_filter: Some(filter), ..self }
    }

    /// Lets the game say what each collider is like. See [`Surface`](crate::Surface).
    #[must_use]
    pub fn with_surfaces(self, surfaces: &'a SurfaceMap<'a>) -> Self {
        Self { surfaces: Some(surfaces), ..self }
    }

    /// Adds the joints, which a `PhysicsWorld` brings by itself.
    ///
    /// Without them a walker is stopped by what it carries, takes a light log on a joint for a loose one, and cannot
    /// tell that its body is part of a multibody.
    #[must_use]
    pub fn with_joints(self, impulse_joints: &'a ImpulseJointSet, multibody_joints: &'a MultibodyJointSet) -> Self {
        Self { joints: Some((ImpulseJoints::Shared(impulse_joints), multibody_joints)), ..self }
    }

    /// Like [`with_joints`](Self::with_joints), but also lets a walker [pick things up](crate::Carry), which takes a joint.
    #[must_use]
    pub fn with_joints_mut(
        self,
        impulse_joints: &'a mut ImpulseJointSet,
        multibody_joints: &'a MultibodyJointSet,
    ) -> Self {
        Self { joints: Some((ImpulseJoints::Mutable(impulse_joints), multibody_joints)), ..self }
    }

    pub(crate) fn with_index(self, tree: &'a Bvh) -> Self {
        Self { index: Some(tree), ..self }
    }

    pub(super) fn joints_mut(&mut self) -> Option<&mut ImpulseJointSet> {
        let Some((ImpulseJoints::Mutable(joints), _)) = &mut self.joints else { return None };
        Some(joints)
    }

    /// Gives navigators a mesh to find their way by.
    #[cfg(feature = "navigation")]
    #[must_use]
    pub fn with_nav_mesh(self, mesh: &'a crate::NavMesh) -> Self {
        self.with_nav_meshes(std::slice::from_ref(mesh))
    }

    /// Gives navigators several meshes: one for each size of walker, and for each deck. Each takes the smallest that it fits.
    #[cfg(feature = "navigation")]
    #[must_use]
    pub fn with_nav_meshes(self, meshes: &'a [crate::NavMesh]) -> Self {
        Self { nav_meshes: meshes, ..self }
    }

    /// Moves a body that is in the world by hand, with what it carries.
    pub(crate) fn put(&mut self, handle: RigidBodyHandle, pose: Pose, velocity: RigidBodyVelocity<Real>) {
        let carried: Vec<_> = self.view().carried_by(handle).map(|load| (load.handle, load.offset)).collect();
        carried.into_iter().for_each(|(load, offset)| self.put_alone(load, pose * offset, velocity));
        self.put_alone(handle, pose, velocity);
    }

    /// Enables a body that is in the world. Rapier would give it back its colliders and its mass only at its next step.
    pub(crate) fn enable(&mut self, handle: RigidBodyHandle) {
        let body = &mut self.bodies[handle];
        body.set_enabled(true);
        for collider in body.colliders() {
            let collider = &mut self.colliders[*collider];
            if is_off_with_its_body(collider) {
                collider.set_enabled(false);
                collider.set_enabled(true);
            }
        }
        body.recompute_mass_properties_from_colliders(self.colliders);
    }

    /// Rapier would move the body's colliders only at its next step.
    pub(crate) fn put_alone(&mut self, handle: RigidBodyHandle, pose: Pose, velocity: RigidBodyVelocity<Real>) {
        let body = &mut self.bodies[handle];
        body.set_position(pose, true);
        body.set_vels(velocity, true);
        for collider in body.colliders() {
            let collider = &mut self.colliders[*collider];
            collider.set_position(pose * collider.position_wrt_parent().unwrap_or(&Pose::IDENTITY));
        }
    }

    /// The read-only half, to plan from.
    pub fn view(&self) -> View<'_> {
        let view =
            View::new(self.bodies, self.colliders, self.broad_phase, self.narrow_phase, self.parameters, self.gravity)
                .with_dt(self.dt);
        let view = self.ground_filter.map_or(view, |filter| view.with_ground_filter(filter));
        let view = self.index.map_or(view, |tree| view.with_index(tree));
        let view = match &self.joints {
            Some((ImpulseJoints::Shared(impulse), multibody)) => view.with_joints(impulse, multibody),
            Some((ImpulseJoints::Mutable(impulse), multibody)) => view.with_joints(impulse, multibody),
            None => view,
        };
        #[cfg(feature = "navigation")]
        let view = view.with_nav_meshes(self.nav_meshes);
        self.surfaces.map_or(view, |surfaces| view.with_surfaces(surfaces))
    }
}

impl<'a> From<&'a mut PhysicsWorld> for Physics<'a> {
    fn from(world: &'a mut PhysicsWorld) -> Self {
        let PhysicsWorld { bodies, colliders, broad_phase, narrow_phase, integration_parameters, gravity, .. } = world;
        Self::new(bodies, colliders, broad_phase, narrow_phase, integration_parameters, *gravity)
            .with_joints_mut(&mut world.impulse_joints, &world.multibody_joints)
    }
}

impl AsPhysics for PhysicsWorld {
    fn as_physics(&mut self) -> Physics<'_> {
        self.into()
    }
}

impl AsPhysics for Physics<'_> {
    fn as_physics(&mut self) -> Physics<'_> {
        let joints = self.joints.as_mut().map(|(impulse, multibody)| match impulse {
            ImpulseJoints::Shared(impulse) => (ImpulseJoints::Shared(impulse), *multibody),
            ImpulseJoints::Mutable(impulse) => (ImpulseJoints::Mutable(impulse), *multibody),
        });
        Physics { bodies: self.bodies, colliders: self.colliders, joints, ..*self }
    }
}

impl<T: AsPhysics + ?Sized> AsPhysics for &mut T {
    fn as_physics(&mut self) -> Physics<'_> {
        (**self).as_physics()
    }
}

impl fmt::Debug for Physics<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Physics").field(&self.view()).finish()
    }
}

/// Whether a collider is disabled only because its body is. Rapier shows that only by refusing to enable it.
pub(crate) fn is_off_with_its_body(collider: &Collider) -> bool {
    let mut copy = collider.clone();
    copy.set_enabled(true);
    !copy.is_enabled()
}
