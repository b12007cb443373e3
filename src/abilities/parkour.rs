//! Every built-in way of getting about on foot and by hand, together.

use rapier3d::prelude::{Real, Vector};

use super::{CrouchSlide, FreeClimb, RopeSwing, Traversal, Vault, WallRun, ZipLine, state_methods};
use crate::stored::stored;
use crate::{Ability, CancelReason, Error, Movement, Senses, Skills};

/// [`Traversal`], with wall runs, slides, vaults, free climbing, ropes and zip lines.
///
/// For only some of them, put those in a tuple. To fly as well, use `(Fly, Parkour)`.
///
/// ```
/// use footwork::{Character, Controller, Parkour, Walker, WalkerConfig, WalkerState};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0), None);
/// let mut hero = Character::new(Walker::spawn(&mut world, Vector::Y * 0.5, WalkerConfig::default())?, Parkour::default());
///
/// hero.walker.walk(Vector::NEG_Z);
/// for tick in 0..70 {
///     hero.walker.set_crouch(tick > 60);
///     hero.update(&mut world)?;
///     world.step();
/// }
/// assert_eq!(hero.walker.state(), WalkerState::CrouchSliding);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Parkour {
    /// Ladders, water, ledges and wall slides.
    pub traversal: Traversal,
    /// Ropes.
    pub ropes: RopeSwing,
    /// Zip lines.
    pub zip_lines: ZipLine,
    /// Faces that are marked for climbing.
    pub climbing: FreeClimb,
    /// Vaults.
    pub vaults: Vault,
    /// Wall runs.
    pub wall_runs: WallRun,
    /// Slides.
    pub slides: CrouchSlide,
}

stored!(Parkour, format 1 {
    traversal: Traversal,
    ropes: RopeSwing,
    zip_lines: ZipLine,
    climbing: FreeClimb,
    vaults: Vault,
    wall_runs: WallRun,
    slides: CrouchSlide,
});

impl Parkour {
    /// Multiplies every length, speed and acceleration by `factor`, to match a [scaled](crate::WalkerConfig::scaled)
    /// walker.
    ///
    /// # Errors
    /// If that takes a setting out of range.
    pub fn scaled(mut self, factor: Real) -> Result<Self, Error> {
        self.traversal = self.traversal.scaled(factor)?;
        self.ropes.set_config(self.ropes.config().scaled(factor))?;
        self.zip_lines.set_config(self.zip_lines.config().scaled(factor))?;
        self.climbing.set_config(self.climbing.config().scaled(factor))?;
        self.vaults.set_config(self.vaults.config().scaled(factor))?;
        self.wall_runs.set_config(self.wall_runs.config().scaled(factor))?;
        self.slides.set_config(self.slides.config().scaled(factor))?;
        Ok(self)
    }

    /// What the game has marked comes first. A vault or a wall run is not cut short by a ledge that it passes.
    #[inline]
    fn in_order(&mut self) -> impl Ability {
        let Traversal { ladders, swimming, ledges, walls } = &mut self.traversal;
        let marked = (ladders, &mut self.ropes, &mut self.zip_lines, &mut self.climbing, swimming);
        (marked, &mut self.vaults, &mut self.wall_runs, ledges, walls, &mut self.slides)
    }

    /// Its parts check themselves.
    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }
}

impl Ability for Parkour {
    state_methods!(parts traversal, ropes, zip_lines, climbing, vaults, wall_runs, slides);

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
        self.traversal.skills()
    }

    fn shift_origin(&mut self, offset: Vector) {
        self.in_order().shift_origin(offset);
    }
}
