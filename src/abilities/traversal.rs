//! Ladders, water, ledges and walls together.

use rapier3d::prelude::{Real, Vector};

use super::{LadderClimb, LedgeGrab, Swim, WallSlide, state_methods};
use crate::stored::stored;
use crate::{Ability, CancelReason, Error, Movement, Senses, Skills};

/// Climbing ladders, swimming, catching ledges and sliding down walls, which outrank each other in that order.
///
/// For only some of them, put those in a tuple. To fly as well, use `(Fly, Traversal)`.
///
/// ```
/// use footwork::{Character, Controller, Physics, Surface, Traversal, Walker, WalkerConfig, WalkerState};
/// use rapier3d::prelude::*;
///
/// const POOL: u128 = 1;
/// let mut world = PhysicsWorld::default();
/// world.insert_collider(ColliderBuilder::cuboid(9.0, 3.0, 9.0).sensor(true).user_data(POOL), None);
/// let walker = Walker::spawn(&mut world, Vector::Y * 5.0, WalkerConfig::default())?;
/// let mut hero = Character::new(walker, Traversal::default());
///
/// let surfaces = |_, collider: &Collider| if collider.user_data == POOL { Surface::water() } else { Surface::default() };
/// for _ in 0..120 {
///     hero.update(&mut Physics::from(&mut world).with_surfaces(&surfaces))?;
///     world.step();
/// }
/// assert_eq!(hero.walker.state(), WalkerState::Swimming);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Traversal {
    /// Ladders.
    pub ladders: LadderClimb,
    /// Swimming, wading and climbing out.
    pub swimming: Swim,
    /// Hanging from ledges, and mantling.
    pub ledges: LedgeGrab,
    /// Wall slides and wall jumps.
    pub walls: WallSlide,
}

stored!(Traversal, format 1 { ladders: LadderClimb, swimming: Swim, ledges: LedgeGrab, walls: WallSlide });

impl Traversal {
    /// Multiplies every length, speed and acceleration by `factor`, to match a [scaled](crate::WalkerConfig::scaled)
    /// walker.
    ///
    /// # Errors
    /// If that takes a setting out of range.
    pub fn scaled(mut self, factor: Real) -> Result<Self, Error> {
        self.ladders.set_config(self.ladders.config().scaled(factor))?;
        self.swimming.set_config(self.swimming.config().scaled(factor))?;
        self.ledges.set_config(self.ledges.config().scaled(factor))?;
        self.walls.set_config(self.walls.config().scaled(factor))?;
        Ok(self)
    }

    #[inline]
    fn in_order(&mut self) -> impl Ability {
        (&mut self.ladders, &mut self.swimming, &mut self.ledges, &mut self.walls)
    }

    /// Its parts check themselves.
    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }
}

impl Ability for Traversal {
    state_methods!(parts ladders, swimming, ledges, walls);

    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.in_order().act(senses, movement);
    }

    fn act_stunned(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.in_order().act_stunned(senses, movement);
    }

    fn cancel(&mut self, why: CancelReason) {
        self.in_order().cancel(why);
    }

    #[inline]
    fn skills(&self) -> Skills {
        self.ladders.skills().and(self.swimming.skills()).and(self.ledges.skills())
    }

    fn shift_origin(&mut self, offset: Vector) {
        self.in_order().shift_origin(offset);
    }
}
