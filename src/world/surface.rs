//! What a collider is like to a walker.

use rapier3d::prelude::{ColliderHandle, Real, Vector};

use crate::stored::stored;
use crate::{Error, check};

/// Beyond this a speed factor is surely a mistake.
const LARGEST_SPEED_FACTOR: Real = 1.0e3;

/// What a collider is like to a walker: ice, mud, a belt, a wind, water, or something to climb. The default is plain, firm ground.
///
/// A collider does not hold one. The game gives a function from colliders to surfaces, each tick, to
/// [`Physics::with_surfaces`](crate::Physics::with_surfaces). A value that is out of range makes `update` err, and the
/// surface then acts as the default.
///
/// ```
/// use footwork::{Controller, Physics, Surface, Walker, WalkerConfig};
/// use rapier3d::prelude::*;
///
/// const ICE: u128 = 1;
/// let mut world = PhysicsWorld::default();
/// world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0).user_data(ICE), None);
/// let mut hero = Walker::spawn(&mut world, Vector::Y * 0.5, WalkerConfig::default())?;
///
/// let surfaces = |_, collider: &Collider| match collider.user_data {
///     ICE => Surface::default().with_traction(2.0),
///     _ => Surface::default(),
/// };
/// hero.update(&mut Physics::from(&mut world).with_surfaces(&surfaces))?;
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    traction: Option<Real>,
    speed_factor: Real,
    velocity: Vector,
    kind: Kind,
    is_climbable: bool,
    is_one_way: bool,
}

stored!(settings Surface, format 1 {
    #[serde(with = "crate::stored::or_off")]
    traction: Option<Real>,
    speed_factor: Real,
    velocity: Vector,
    kind: Kind,
    is_climbable: bool,
    is_one_way: bool,
});

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Kind {
    Plain,
    Water,
    Ladder,
    ClimbingFace,
    Rope,
    ZipLine,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            traction: None,
            speed_factor: 1.0,
            velocity: Vector::ZERO,
            kind: Kind::Plain,
            is_climbable: true,
            is_one_way: false,
        }
    }
}

impl Surface {
    /// The cosine of the steepest slope of it that can be walked up, under a gravity of `pull`. It is zero if it has full grip.
    pub(crate) fn least_level(&self, pull: Real) -> Real {
        /// Gravity may take this share of the traction.
        const CLIMBING_SHARE: Real = 0.7;
        let sine = self.traction().map_or(1.0, |traction| (CLIMBING_SHARE * traction / pull).min(1.0));
        (1.0 - sine * sine).sqrt()
    }

    /// Makes a sensor of any convex shape into water, for [`Swim`](crate::Swim). Its velocity is a current.
    pub fn water() -> Self {
        Self { kind: Kind::Water, ..Self::default() }
    }

    /// Makes a thin sensor box into a ladder, for [`LadderClimb`](crate::LadderClimb). It is climbed on a broad side,
    /// so make it wider than it is deep. It may lean by 15°, and stand up to about a body's width off its wall.
    pub fn ladder() -> Self {
        Self { kind: Kind::Ladder, ..Self::default() }
    }

    /// Makes the steep sides of a solid into a face for [`FreeClimb`](crate::FreeClimb).
    pub fn climbing_face() -> Self {
        Self { kind: Kind::ClimbingFace, ..Self::default() }
    }

    /// Makes a long, thin sensor into a rope that hangs from its upper end, for [`RopeSwing`](crate::RopeSwing).
    pub fn rope() -> Self {
        Self { kind: Kind::Rope, ..Self::default() }
    }

    /// Makes a long, thin sensor into a line for [`ZipLine`](crate::ZipLine). It must be longest along one of its own axes.
    pub fn zip_line() -> Self {
        Self { kind: Kind::ZipLine, ..Self::default() }
    }

    /// Says whether it can be vaulted, its ledges caught, and its walls run along, slid down and jumped from. By default they can.
    #[must_use]
    pub fn with_climbable(self, is_climbable: bool) -> Self {
        Self { is_climbable, ..self }
    }

    /// Makes it a platform that walkers pass through until they are above it, along its own +Y.
    ///
    /// Rapier must agree. Give the collider `ActiveHooks::FILTER_CONTACT_PAIRS`, without which this has no effect, and have
    /// the hook leave out each pair for which [`passes_one_way`](crate::passes_one_way) holds.
    #[must_use]
    pub fn with_one_way(self, is_one_way: bool) -> Self {
        Self { is_one_way, ..self }
    }

    /// Limits how fast the feet can change a walker's velocity, turning included, in m/s². Ice is about 2.
    ///
    /// A walker slips down a slope along which gravity pulls harder than this.
    #[must_use]
    pub fn with_traction(self, traction: Real) -> Self {
        Self { traction: Some(traction), ..self }
    }

    /// Multiplies the speed of a walker that stands on it. Mud is about 0.3.
    #[must_use]
    pub fn with_speed_factor(self, speed_factor: Real) -> Self {
        Self { speed_factor, ..self }
    }

    /// Makes a solid collider a belt and a plain sensor a wind, or gives water a current. `velocity` is
    /// in m/s, along the world's axes.
    ///
    /// A belt carries a walker at the level part of it, on top of any motion of the collider's own body. In a wind, a
    /// walker that is off the ground steers relative to it, and an upward or downward part pushes it along at 3 m/s²
    /// for each m/s.
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<Vector>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// The limit set by [`with_traction`](Self::with_traction), if there is one.
    #[inline]
    pub fn traction(&self) -> Option<Real> {
        self.traction
    }

    /// The factor set by [`with_speed_factor`](Self::with_speed_factor), or 1.
    #[inline]
    pub fn speed_factor(&self) -> Real {
        self.speed_factor
    }

    /// The velocity set by [`with_velocity`](Self::with_velocity), or zero.
    #[inline]
    pub fn velocity(&self) -> Vector {
        self.velocity
    }

    /// Whether it was made by [`water`](Self::water).
    #[inline]
    pub fn is_water(&self) -> bool {
        self.kind == Kind::Water
    }

    /// Whether it was made by [`ladder`](Self::ladder).
    #[inline]
    pub fn is_ladder(&self) -> bool {
        self.kind == Kind::Ladder
    }

    /// Whether it was made by [`climbing_face`](Self::climbing_face).
    #[inline]
    pub fn is_climbing_face(&self) -> bool {
        self.kind == Kind::ClimbingFace
    }

    /// Whether it was made by [`rope`](Self::rope).
    #[inline]
    pub fn is_rope(&self) -> bool {
        self.kind == Kind::Rope
    }

    /// Whether it was made by [`zip_line`](Self::zip_line).
    #[inline]
    pub fn is_zip_line(&self) -> bool {
        self.kind == Kind::ZipLine
    }

    /// What [`with_climbable`](Self::with_climbable) said, or `true`.
    #[inline]
    pub fn is_climbable(&self) -> bool {
        self.is_climbable
    }

    /// What [`with_one_way`](Self::with_one_way) said, or `false`.
    #[inline]
    pub fn is_one_way(&self) -> bool {
        self.is_one_way
    }

    /// The surface, if its values are in range. An error names `collider` too.
    #[inline]
    pub(crate) fn checked(self, collider: ColliderHandle) -> Result<Self, Error> {
        self.validate().map(|()| self).map_err(|error| match error {
            Error::InvalidSetting { field, value, allowed } => {
                Error::InvalidSetting { field, value: format!("{value} in the surface of {collider:?}"), allowed }
            }
            other => other,
        })
    }

    #[inline]
    fn validate(&self) -> Result<(), Error> {
        check::not_negative("traction", self.traction.unwrap_or(0.0))?;
        check::between("speed_factor", self.speed_factor, 0.0, LARGEST_SPEED_FACTOR)?;
        check::vector("velocity", self.velocity)
    }
}
