//! What a controller wants done to its body in one tick.

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use super::changes::renew_contacts;
use super::grip::Grip;
use super::walker_marks::Marks;
use crate::math::is_zero;
use crate::{AsPhysics, Error, Load, Physics, check};

/// What to do to one body this tick. Nothing happens until it is [applied](Plan::apply).
///
/// A plan can carry an error as well, so that a controller can both fall back to something safe and say why.
/// Apply each plan that a controller gives you, once, before the step: the controller assumes that you did.
#[derive(Clone, Debug)]
#[must_use = "a plan does nothing until it is applied"]
pub struct Plan {
    pub(crate) velocities: Velocities,
    pub(crate) extras: Option<Extras>,
}

/// The part of a plan that nearly every tick has. It is small, so that a batch of them stays in the cache.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Velocities {
    body: RigidBodyHandle,
    linvel: Option<Vector>,
    angvel: Option<Vector>,
    wake: Option<bool>,
    /// Whether the body is known to be asleep and still already, so that a batch need not look at it again.
    is_moot: bool,
}

/// The part of a plan that most ticks do without.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    old_load: Option<Load>,
    new_load: Option<Load>,
    /// As many as a walker gives are kept inline, so that it does not allocate.
    impulses: ArrayVec<Impulse, 4>,
    more_impulses: Vec<Impulse>,
    reshape: Option<Box<Reshape>>,
    grip: Option<Box<Grip>>,
    error: Option<Box<Error>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Impulse {
    body: RigidBodyHandle,
    linear: Vector,
    angular: Vector,
}

impl Impulse {
    /// It acts at `arm` from the body's centre of mass.
    pub fn new(body: RigidBodyHandle, linear: Vector, arm: Vector) -> Self {
        Self { body, linear, angular: arm.cross(linear) }
    }

    pub fn turning(body: RigidBodyHandle, angular: Vector) -> Self {
        Self { body, linear: Vector::ZERO, angular }
    }
}

/// A change to one of the body's sensors.
#[derive(Clone, Debug)]
pub(crate) enum SensorChange {
    Insert(Box<Collider>),
    Enable(ColliderHandle, SharedShape),
    Disable(ColliderHandle),
}

#[derive(Clone, Debug)]
pub(crate) struct Reshape {
    pub collider: ColliderHandle,
    pub shape: Option<SharedShape>,
    pub is_sensor: Option<bool>,
    pub restitution: Option<Real>,
    pub mass: Option<Real>,
    /// Where to put the collider for one step, without moving it on its body.
    pub pose: Option<Pose>,
    pub sensor: Option<SensorChange>,
}

impl Reshape {
    /// One that only makes rapier find the collider's contacts afresh.
    pub fn of(collider: ColliderHandle) -> Self {
        Self { collider, shape: None, is_sensor: None, restitution: None, mass: None, pose: None, sensor: None }
    }

    fn apply(self, body: RigidBodyHandle, physics: &mut Physics<'_>) {
        let Some(collider) = physics.colliders.get_mut(self.collider) else { return };
        match self.shape {
            Some(shape) => collider.set_shape(shape),
            None => renew_contacts(collider),
        }
        self.is_sensor.inspect(|is_sensor| collider.set_sensor(*is_sensor));
        self.restitution.inspect(|restitution| collider.set_restitution(*restitution));
        self.mass.inspect(|mass| collider.set_mass(*mass));
        self.pose.inspect(|pose| collider.set_position(*pose));
        match self.sensor {
            Some(SensorChange::Insert(sensor)) if physics.bodies.contains(body) => {
                physics.colliders.insert_with_parent(*sensor, body, physics.bodies);
            }
            Some(SensorChange::Enable(handle, shape)) if physics.colliders.contains(handle) => {
                physics.colliders[handle].set_shape(shape);
                physics.colliders[handle].set_enabled(true);
            }
            Some(SensorChange::Disable(handle)) if physics.colliders.contains(handle) => {
                physics.colliders[handle].set_enabled(false)
            }
            _ => {}
        }
    }
}

impl Plan {
    /// A plan that leaves `body` as it is.
    #[inline]
    pub fn new(body: RigidBodyHandle) -> Self {
        Self { velocities: Velocities { body, linvel: None, angvel: None, wake: None, is_moot: false }, extras: None }
    }

    /// Sets the velocity of the centre of mass, in m/s. Gravity and forces still act during the step.
    #[inline]
    pub fn with_linvel(mut self, linvel: impl Into<Vector>) -> Self {
        self.velocities.linvel = Some(linvel.into());
        self.velocities.is_moot = false;
        self
    }

    /// Sets the angular velocity, in rad/s.
    #[inline]
    pub fn with_angvel(mut self, angvel: impl Into<Vector>) -> Self {
        self.velocities.angvel = Some(angvel.into());
        self.velocities.is_moot = false;
        self
    }

    /// Says whether to wake the body and restart its sleep timer. By default any velocity but zero does.
    ///
    /// With `false`, a sleeping body stays put and a slow one dozes off.
    #[inline]
    pub fn with_wake(mut self, wake: bool) -> Self {
        self.set_wake(wake);
        self
    }

    #[inline]
    pub(crate) fn set_wake(&mut self, wake: bool) {
        self.velocities.wake = Some(wake);
        self.velocities.is_moot = false;
    }

    /// Takes off the load that an earlier plan put on, and puts on a new one.
    pub fn with_load(mut self, old: Option<Load>, new: Option<Load>) -> Self {
        self.set_load(old, new);
        self
    }

    pub(crate) fn set_load(&mut self, old: Option<Load>, new: Option<Load>) {
        let extras = self.extras.get_or_insert_default();
        extras.old_load = old;
        extras.new_load = new;
    }

    /// Gives one of the body's colliders a new shape. Rapier keeps its old contacts until it next moves.
    pub fn with_shape(mut self, collider: ColliderHandle, shape: SharedShape) -> Self {
        self.set_reshape(Reshape { shape: Some(shape), ..Reshape::of(collider) });
        self
    }

    /// Makes [`apply`](Plan::apply) return `error` once it has carried out the rest of the plan.
    #[cold]
    pub fn with_error(mut self, error: Error) -> Self {
        self.set_error(error);
        self
    }

    #[cold]
    pub(crate) fn set_error(&mut self, error: Error) {
        self.extras.get_or_insert_default().error = Some(Box::new(error));
    }

    pub(crate) fn set_reshape(&mut self, reshape: Reshape) {
        self.extras.get_or_insert_default().reshape = Some(Box::new(reshape));
    }

    pub(crate) fn set_grip(&mut self, grip: Grip) {
        self.extras.get_or_insert_default().grip = Some(Box::new(grip));
    }

    /// Whether it lets go of what the body has picked up.
    pub(crate) fn releases_grip(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| matches!(extras.grip.as_deref(), Some(Grip::Release)))
    }

    /// Adds any change that a walker's `capsule` needs to bear these `marks`.
    #[inline]
    pub(crate) fn mark(&mut self, handle: ColliderHandle, capsule: &Collider, marks: Marks) {
        if let Some(restitution) = marks.change_to(capsule) {
            self.reshape_of(handle).restitution = Some(restitution);
        }
    }

    /// The change to `collider` that the plan holds, which is none at first.
    fn reshape_of(&mut self, collider: ColliderHandle) -> &mut Reshape {
        self.extras.get_or_insert_default().reshape.get_or_insert_with(|| Box::new(Reshape::of(collider)))
    }

    /// Adds an impulse, in N·s, at the centre of mass of any body. It wakes that body, and comes after the velocities.
    /// If the body has gone by then, it is dropped.
    pub fn with_impulse(mut self, body: RigidBodyHandle, impulse: impl Into<Vector>) -> Self {
        self.add_impulse(Impulse::new(body, impulse.into(), Vector::ZERO));
        self
    }

    pub(crate) fn add_impulse(&mut self, impulse: Impulse) {
        let extras = self.extras.get_or_insert_default();
        if extras.impulses.try_push(impulse).is_err() {
            extras.more_impulses.push(impulse);
        }
    }

    /// Drops its impulses on all bodies but these.
    pub(crate) fn keep_impulses_on(&mut self, bodies: &[RigidBodyHandle]) {
        if let Some(extras) = &mut self.extras {
            extras.impulses.retain(|impulse| bodies.contains(&impulse.body));
            extras.more_impulses.retain(|impulse| bodies.contains(&impulse.body));
        }
    }

    /// The body that the plan is for.
    pub fn body(&self) -> RigidBodyHandle {
        self.velocities.body
    }

    /// The linear velocity that the plan will set, in m/s.
    pub fn linvel(&self) -> Option<Vector> {
        self.velocities.linvel
    }

    /// The angular velocity that the plan will set, in rad/s.
    pub fn angvel(&self) -> Option<Vector> {
        self.velocities.angvel
    }

    /// The error that the plan carries.
    pub fn error(&self) -> Option<&Error> {
        self.extras.as_ref()?.error.as_deref()
    }

    /// Writes the plan to the world.
    ///
    /// # Errors
    /// The error that the plan carries; otherwise an error if the body that it moves is gone or a value in it is not
    /// finite. Such a value is never written.
    pub fn apply(self, physics: &mut dyn AsPhysics) -> Result<(), Error> {
        self.apply_to(&mut physics.as_physics())
    }

    #[inline]
    pub(crate) fn apply_to(self, physics: &mut Physics<'_>) -> Result<(), Error> {
        let written = self.velocities.apply(physics.bodies);
        match self.extras {
            Some(extras) => {
                let bearer = extras.bearer();
                extras.apply(self.velocities.body, physics, bearer.as_slice()).and(written)
            }
            None => written,
        }
    }
}

impl From<Velocities> for Plan {
    #[inline]
    fn from(velocities: Velocities) -> Self {
        Self { velocities, extras: None }
    }
}

impl Velocities {
    #[inline]
    pub fn new(body: RigidBodyHandle, linvel: Vector, angvel: Option<Vector>, wake: bool) -> Self {
        Self { body, linvel: Some(linvel), angvel, wake: Some(wake), is_moot: false }
    }

    #[inline]
    pub fn waking(body: RigidBodyHandle, linvel: Vector, angvel: Option<Vector>) -> Self {
        Self::new(body, linvel, angvel, true)
    }

    #[inline]
    pub fn resting(body: RigidBodyHandle) -> Self {
        Self::new(body, Vector::ZERO, Some(Vector::ZERO), false)
    }

    /// For a body that is asleep.
    #[inline]
    pub fn sleeping(handle: RigidBodyHandle, body: &RigidBody) -> Self {
        Self { is_moot: is_zero(body.linvel()) && is_zero(body.angvel()), ..Self::resting(handle) }
    }

    pub fn body(&self) -> RigidBodyHandle {
        self.body
    }

    #[inline]
    pub fn is_moot(&self) -> bool {
        self.is_moot
    }

    #[inline(always)]
    pub fn apply(&self, bodies: &mut RigidBodySet) -> Result<(), Error> {
        let moves = |velocity: Option<Vector>| velocity.is_some_and(|velocity| velocity != Vector::ZERO);
        let wake = self.wake.unwrap_or_else(|| moves(self.linvel) || moves(self.angvel));
        // Borrowing a body mutably makes the next step do work for it.
        if !wake && self.changes_nothing(bodies) {
            return Ok(());
        }
        if !(self.linvel.is_none_or(check::is_sane) & self.angvel.is_none_or(check::is_sane)) {
            return Err(Error::NonFinitePlan(self.body));
        }
        let Some(body) = bodies.get_mut(self.body) else { return Err(Error::BodyMissing(self.body)) };
        self.linvel.inspect(|linvel| body.set_linvel(*linvel, false));
        self.angvel.inspect(|angvel| body.set_angvel(*angvel, false));
        if wake {
            body.wake_up(true);
        }
        Ok(())
    }

    #[inline]
    fn changes_nothing(&self, bodies: &RigidBodySet) -> bool {
        let is_as_planned = |body: &RigidBody| {
            body.is_sleeping() && !body.is_moving()
                || self.linvel.is_none_or(|linvel| linvel == body.linvel())
                    && self.angvel.is_none_or(|angvel| angvel == body.angvel())
        };
        self.linvel.is_none() && self.angvel.is_none() || bodies.get(self.body).is_some_and(is_as_planned)
    }
}

impl Extras {
    /// The body that it puts a load on.
    pub fn bearer(&self) -> Option<RigidBodyHandle> {
        self.new_load.map(|load| load.body)
    }

    /// `bearers` are the bodies that it and the plans made with it put loads on, in order.
    pub fn apply(
        self,
        body: RigidBodyHandle,
        physics: &mut Physics<'_>,
        bearers: &[RigidBodyHandle],
    ) -> Result<(), Error> {
        let impulses = || self.impulses.iter().chain(&self.more_impulses);
        let finite = self.old_load.iter().chain(&self.new_load).all(Load::is_finite)
            && impulses().all(|impulse| check::is_sane(impulse.linear) && impulse.angular.is_finite());
        if finite {
            let stays_on = |body: RigidBodyHandle| {
                bearers.binary_search_by_key(&body.into_raw_parts(), |it| it.into_raw_parts()).is_ok()
            };
            self.old_load.inspect(|load| load.take_off(physics.bodies, stays_on(load.body)));
            self.new_load.inspect(|load| load.put_on(physics.bodies));
            for impulse in impulses() {
                if let Some(other) = physics.bodies.get_mut(impulse.body) {
                    other.apply_impulse(impulse.linear, true);
                    other.apply_torque_impulse(impulse.angular, true);
                }
            }
        }
        if let Some(reshape) = self.reshape {
            reshape.apply(body, physics);
        }
        let gripped = self.grip.map_or(Ok(()), |grip| grip.apply(body, physics));
        match self.error {
            Some(error) => Err(*error),
            None if !finite => Err(Error::NonFinitePlan(body)),
            None => gripped,
        }
    }
}
