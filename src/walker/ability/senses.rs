//! What an ability may read.

use std::fmt;

use rapier3d::prelude::*;

use super::skills::Skills;
use crate::View;
use crate::check::is_sane;
use crate::math::flatten;
use crate::walker::config::tolerances::LEAST_LEAN;
use crate::walker::parts::Walker;
use crate::walker::sense::Stance;
use crate::walker::state::HeldBy;

/// The walker and the world, as the last step left them. Nothing is worked out until it is asked for.
pub struct Senses<'a> {
    walker: &'a Walker,
    view: &'a View<'a>,
    body: &'a RigidBody,
    skills: Skills,
}

impl<'a> Senses<'a> {
    #[inline]
    pub(in crate::walker) fn new(walker: &'a Walker, view: &'a View<'a>, body: &'a RigidBody, skills: Skills) -> Self {
        Self { walker, view, body, skills }
    }

    #[inline]
    pub(crate) fn body(&self) -> &'a RigidBody {
        self.body
    }

    /// How it moved through the world in the last step.
    #[inline]
    pub(crate) fn last_velocity(&self) -> Vector {
        self.walker.parts.memory.motor.world_velocity(self.body)
    }

    /// What all of the character's abilities let it do.
    #[inline]
    pub fn skills(&self) -> Skills {
        self.skills
    }

    /// The walker, for its settings and for its reports of the last tick. Those hold no events.
    #[inline]
    pub fn walker(&self) -> &'a Walker {
        self.walker
    }

    /// The world.
    #[inline]
    pub fn view(&self) -> &'a View<'a> {
        self.view
    }

    /// The length of this tick in seconds, which is more than zero.
    #[inline]
    pub fn dt(&self) -> Real {
        self.view.dt
    }

    /// The walker's unit up direction.
    #[inline]
    pub fn up(&self) -> Vector {
        self.walker.config().up
    }

    /// The gravity that the walker feels, in m/s².
    pub fn gravity(&self) -> Vector {
        self.walker.parts.memory.intent.gravity(self.view, self.body)
    }

    /// Where its feet are.
    #[inline]
    pub fn feet(&self) -> Vector {
        self.walker.build.feet_of(self.body)
    }

    /// The level unit vector that it faces along.
    pub fn facing(&self) -> Vector {
        self.walker.build.facing_of(self.body)
    }

    /// Its velocity through the world as this tick begins, with any push since the last, in m/s.
    ///
    /// It is the momentum that the walker has, so it leaves out the lift of the feet over a step.
    #[inline]
    pub fn velocity(&self) -> Vector {
        let (memory, up) = (&self.walker.parts.memory, self.up());
        let motor = &memory.motor;
        let level = flatten(motor.planned(), up);
        let over_platform = match memory.support.held_by() {
            HeldBy::Ability => motor.own() + up * motor.vertical(),
            HeldBy::Nothing { .. } => level + up * motor.vertical(),
            HeldBy::Ground(ground) => {
                let along = level - motor.drift();
                let along = along - up * (along.dot(ground.normal) / ground.normal.dot(up).max(LEAST_LEAN));
                // Momentum goes round a change of slope whole, but not along a wall that has stopped it.
                let is_whole = motor.is_coasting()
                    && self.walker.hits().iter().all(|hit| hit.normal.dot(motor.own()) > -0.5 * motor.own().length());
                motor.drift() + if is_whole { along.normalize_or_zero() * motor.own().length() } else { along }
            }
            HeldBy::Wedge(_) | HeldBy::Unknown | HeldBy::Awaited => motor.planned(),
        };
        motor.platform() + over_platform + self.shove()
    }

    /// The same, relative to [what carries it](Walker::ground_velocity). A launch is given in these terms.
    pub fn relative_velocity(&self) -> Vector {
        self.velocity() - self.walker.ground_velocity()
    }

    /// The part of [`velocity`](Self::velocity) that the walker did not plan: a collision's or the game's impulse.
    pub fn shove(&self) -> Vector {
        self.walker.parts.memory.motor.push_on(self.body)
    }

    /// The upward speed at which it starts a jump, in m/s.
    pub fn jump_speed(&self) -> Real {
        self.walker.config().jump_speed(-self.gravity().dot(self.up()), self.scale())
    }

    /// Its size against a default walker's. Multiply tolerances by it, and they will suit any walker in any units.
    #[inline]
    pub fn scale(&self) -> Real {
        self.walker.size().unit
    }

    /// How the walker would stand with its feet at `feet`.
    #[inline]
    pub(in crate::walker) fn stance_at(&self, feet: Vector) -> Option<Stance<'a>> {
        let Walker { build, parts, cache } = self.walker;
        let own = self.view.colliders.get(build.collider()).filter(|_| is_sane(feet))?;
        let sees_edits = cache.open.distrusts_index();
        Some(Stance { feet, sees_edits, ..Stance::new(self.view, self.body, own, build, &parts.memory) })
    }
}

impl fmt::Debug for Senses<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Senses").field("feet", &self.feet()).field("view", self.view).finish_non_exhaustive()
    }
}
