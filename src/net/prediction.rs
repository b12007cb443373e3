//! Correcting one walker and replaying its ticks, without rolling back the world.

use rapier3d::prelude::{NarrowPhase, RigidBody};

use super::snapshot::WalkerSnapshot;
use crate::world::integrator::Integrator;
use crate::{Ability, AsPhysics, Character, Controller, Error, View, Walker, WalkerState};

/// Prediction. [`WalkerSnapshot`] has an example.
impl Walker {
    /// How it is between two ticks, in a form that any world can [restore](Self::restore).
    ///
    /// # Errors
    /// If its body or its collider is gone or unfit, or its handles name something that is not a walker.
    pub fn snapshot(&self, view: &View<'_>) -> Result<WalkerSnapshot, Error> {
        Ok(WalkerSnapshot::of(self, self.body_in(view)?))
    }

    /// Makes it as it was in `snapshot`: its body's pose, velocity and shape, its weight on its ground, its timers and
    /// what it had been asked to do. It keeps its own handles and settings, and finds its ground afresh.
    ///
    /// # Errors
    /// As for [`snapshot`](Self::snapshot). Nothing has then been changed.
    pub fn restore(&mut self, physics: &mut dyn AsPhysics, snapshot: &WalkerSnapshot) -> Result<(), Error> {
        let mut physics = physics.as_physics();
        self.body_in(&physics.view())?;
        physics.view().advances()?;
        match (self.state() == WalkerState::Suspended, snapshot.memory().report.state() == WalkerState::Suspended) {
            (false, true) => self.suspend(&mut physics)?,
            (true, false) => physics.enable(self.body()),
            _ => {}
        }
        let (pose, velocity) = snapshot.body_for(self);
        physics.put(self.body(), pose, velocity);
        self.recall(&physics.view(), snapshot.memory(), snapshot.hit_normal(), snapshot.new_up_for(self))
            .apply_to(&mut physics)
    }

    /// A suspended walker's is disabled, and is none the worse for that.
    fn body_in<'a>(&self, view: &View<'a>) -> Result<&'a RigidBody, Error> {
        match self.state() {
            WalkerState::Suspended => self.build().check_handles(view).map(|()| &view.bodies[self.body()]),
            _ => self.build().find_in(view).map(|(body, _)| body),
        }
    }

    /// One tick of this walker alone, in place of both `update` and the step. It moves only its own body and what that carries.
    ///
    /// It is stopped by scenery as ever. What only the solver does is left out: it passes through other walkers, and
    /// neither pushes nor is pushed, by a rope either.
    ///
    /// # Errors
    /// As for `update`.
    pub fn advance_alone(&mut self, physics: &mut dyn AsPhysics) -> Result<(), Error> {
        advance_alone(self, physics)
    }
}

impl<A: Ability> Character<A> {
    /// [`Walker::advance_alone`], with its abilities.
    ///
    /// # Errors
    /// As for `update`.
    pub fn advance_alone(&mut self, physics: &mut dyn AsPhysics) -> Result<(), Error> {
        advance_alone(self, physics)
    }
}

fn advance_alone(walker: &mut impl Controller, physics: &mut dyn AsPhysics) -> Result<(), Error> {
    let mut physics = physics.as_physics();
    // The last step's contacts are of another moment.
    let no_contacts = NarrowPhase::new();
    let mut plan = walker.plan(&physics.view().without_solver(&no_contacts));
    plan.drop_impulses();
    let moves = plan.linvel().is_some();
    let outcome = plan.apply_to(&mut physics);
    let view = physics.view();
    if let Some(body) = view.bodies.get(walker.body()).filter(|body| moves && !body.is_sleeping()) {
        let (pose, velocity) = Integrator::against_all_forces(&view, body).step();
        physics.put(walker.body(), pose, velocity);
    }
    outcome
}
