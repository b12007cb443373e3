//! A walker with abilities.

use rapier3d::prelude::{RigidBodyHandle, Vector};

use super::ability::Ability;
use super::parts::Walker;
use super::state::CancelReason;
use crate::{AsPhysics, Controller, Plan, View, check};

/// A [`Walker`] and its [abilities](Ability). Steer the walker as ever, but update the character.
///
/// ```
/// use footwork::{Ability, Character, Controller, Movement, Senses, Walker, WalkerConfig};
/// use rapier3d::prelude::*;
///
/// struct Hop;
///
/// impl Ability for Hop {
///     fn act(&mut self, _: &Senses<'_>, movement: &mut Movement<'_>) {
///         movement.jump();
///     }
/// }
///
/// let mut world = PhysicsWorld::default();
/// world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0), None);
/// let mut hero = Character::new(Walker::spawn(&mut world, Vector::Y * 0.5, WalkerConfig::default())?, Hop);
///
/// hero.walker.walk(Vector::X);
/// hero.update(&mut world)?;
/// assert!(!hero.walker.is_grounded());
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character<A> {
    /// Takes the game's intent, and gives the reports.
    pub walker: Walker,
    /// One ability, or a tuple of them with the most important first.
    pub abilities: A,
}

impl<A: Ability> Character<A> {
    /// Gives `walker` some abilities.
    pub fn new(mut walker: Walker, abilities: A) -> Self {
        // What happened before they met is no reason to cancel anything.
        walker.parts.memory.intent.take_teleport();
        Self { walker, abilities }
    }
}

impl Walker {
    /// Plans a tick as a [`Character`] would, for a game that keeps a walker and its abilities apart, as an ECS does.
    #[inline]
    pub fn plan_with(&mut self, view: &View<'_>, abilities: &mut impl Ability) -> Plan {
        self.plan_tick(view, Some(abilities))
    }
}

impl<A: Ability> Controller for Character<A> {
    fn body(&self) -> RigidBodyHandle {
        self.walker.body()
    }

    #[inline]
    fn plan(&mut self, view: &View<'_>) -> Plan {
        self.walker.plan_with(view, &mut self.abilities)
    }

    fn shift_origin(&mut self, offset: Vector) {
        if check::is_sane(offset) {
            self.walker.shift_origin(offset);
            self.abilities.shift_origin(offset);
        }
    }

    /// Cancels the abilities and releases the walker.
    fn release(&mut self, physics: &mut dyn AsPhysics) {
        self.abilities.cancel(CancelReason::Release);
        self.walker.release(physics);
    }
}
