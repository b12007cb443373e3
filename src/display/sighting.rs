//! Telling a teleport from a move.

use rapier3d::prelude::*;

use crate::{Senses, WalkerState, check};

/// A move that is this many times what the walker's speed explains, and this many units or radians more, is a teleport.
const TELEPORT_FACTOR: Real = 1.5;
const TELEPORT_MARGIN: Real = 0.25;

/// Where a walker's feet were seen and how it faced, and how fast those changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sighting {
    pub feet: Vector,
    facing: Vector,
    speed: Real,
    spin: Real,
}

impl Sighting {
    /// Takes in the walker, with its feet at `feet`. Returns whether it has teleported: it is too far from the last
    /// sighting to have gone or turned there in the view's `dt`, and a tick more.
    #[inline]
    pub fn follow(&mut self, senses: &Senses<'_>, feet: Vector, facing: Vector) -> bool {
        let (walker, view) = (senses.walker(), senses.view());
        let length = |velocity: Vector| Some(velocity.length()).filter(|it| it.is_finite()).unwrap_or(0.0);
        let is_seated = walker.state() == WalkerState::Suspended;
        // A seat moves it with no velocity.
        let speed = length(if is_seated { (feet - self.feet) / view.dt() } else { senses.last_velocity() });
        let spin = length(senses.body().angvel());
        let last = std::mem::replace(self, Self { feet, facing, speed, spin });
        let speed = if is_seated { last.speed } else { speed.max(last.speed) };
        let seconds = TELEPORT_FACTOR * (view.dt() + view.parameters().dt);
        feet.distance(last.feet) > speed * seconds + TELEPORT_MARGIN * senses.scale()
            || facing.distance(last.facing) > spin.max(last.spin) * seconds + TELEPORT_MARGIN
    }

    /// Adds `offset`, unless that is not finite. Returns what it has added.
    pub fn shift_origin(&mut self, offset: Vector) -> Vector {
        let offset = if check::is_sane(offset) { offset } else { Vector::ZERO };
        self.feet += offset;
        offset
    }
}
