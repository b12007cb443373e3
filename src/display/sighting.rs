//! Telling a teleport from a move.

use rapier3d::prelude::*;

use crate::{Senses, check};

/// A move that is this many times what the walker's speed explains, and this many units more, is a teleport.
const TELEPORT_FACTOR: Real = 1.5;
const TELEPORT_MARGIN: Real = 0.25;

/// Where a walker's feet were seen, and how fast they went.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sighting {
    pub feet: Vector,
    speed: Real,
}

impl Sighting {
    pub fn new(senses: &Senses<'_>, feet: Vector) -> Self {
        let (walker, bodies) = (senses.walker(), senses.view().bodies());
        let velocity = walker.velocity(bodies).filter(|it| check::is_sane(*it)).unwrap_or_default();
        Self { feet, speed: walker.velocity_past_ground(bodies).length().max(velocity.length()) }
    }

    /// Whether it is too far from the `last` one to have gone there in the view's `dt`, and a tick more.
    pub fn is_teleport_from(&self, last: Self, senses: &Senses<'_>) -> bool {
        let explained = self.speed.max(last.speed) * (senses.view().dt() + senses.view().parameters().dt);
        self.feet.distance(last.feet) > TELEPORT_FACTOR * explained + TELEPORT_MARGIN * senses.scale()
    }

    /// Adds `offset`, unless that is not finite. Returns what it has added.
    pub fn shift_origin(&mut self, offset: Vector) -> Vector {
        let offset = if check::is_sane(offset) { offset } else { Vector::ZERO };
        self.feet += offset;
        offset
    }
}
