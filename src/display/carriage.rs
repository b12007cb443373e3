//! How a walker's ground or hold has turned since it was last looked at.

use rapier3d::prelude::*;

use crate::math::{capped, rotation_by, turn_between};
use crate::{View, Walker};

#[derive(Clone, Copy, Debug, Default)]
pub struct Carriage {
    /// The body that it moved with, and how that was turned.
    last: Option<(RigidBodyHandle, Rotation)>,
    /// The turn that it has made and that has yet to be passed on, as an axis scaled by an angle.
    owed: Vector,
}

impl Carriage {
    /// The turn that the walker's last frame has made. It also returns whether the walker has another frame now.
    pub fn follow(&mut self, walker: &Walker, view: &View<'_>) -> (Rotation, bool) {
        let rotation_of = |body| view.bodies().get(body).filter(|body| !body.is_fixed()).map(|body| *body.rotation());
        let now = walker.frame_body().and_then(|body| Some((body, rotation_of(body)?)));
        let last = std::mem::replace(&mut self.last, now);
        let turn = last.and_then(|(body, rotation)| Some(rotation_of(body)? * rotation.inverse()));
        let turn = turn.filter(|turn| turn.is_finite()).map_or(Rotation::IDENTITY, Rotation::normalize);
        (turn, last.map(|(body, _)| body) != now.map(|(body, _)| body))
    }

    /// That turn, spread over the frames between two steps. It is never a whole step ahead or behind.
    pub fn follow_evenly(&mut self, walker: &Walker, view: &View<'_>) -> Rotation {
        let due = self.owed + turn_between(Rotation::IDENTITY, self.follow(walker, view).0);
        let spin = self.last.map(|(body, _)| view.bodies()[body].angvel()).filter(|spin| spin.is_finite());
        let spin = spin.unwrap_or_default();
        self.owed = capped(due - spin * view.dt(), spin.length() * view.parameters().dt);
        rotation_by(due - self.owed)
    }
}
