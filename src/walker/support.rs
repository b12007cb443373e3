//! What holds a walker up.

use rapier3d::prelude::{ColliderHandle, Real, Vector};

/// What is under a walker's feet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Ground {
    /// The collider underfoot.
    pub collider: ColliderHandle,
    /// The point in the world that the feet are held to.
    pub point: Vector,
    /// The surface's unit normal. On the very edge of a step or a ledge, it is the up direction.
    pub normal: Vector,
    /// Whether the walker can stand there, as opposed to being too steep.
    pub walkable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Support {
    /// It has just been spawned, teleported or released.
    Unknown,
    /// The same, and it is waiting one step for rapier to index new colliders.
    Awaited,
    /// Walkable ground.
    Ground(Ground),
    /// Things that are each too steep to stand on, but hold it still between them.
    Wedged(Option<Ground>),
    /// Nothing does.
    Airborne {
        touching: Touching,
        /// How long it has been unable to fall, in seconds.
        stalled_for: Real,
    },
    /// An ability that moves it freely.
    Ability,
}

/// What a walker that cannot stand is resting against.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Touching {
    Nothing,
    /// A face that is too steep, which it slides down.
    Face(Ground),
    /// An edge or another walker, which it slips off.
    Edge(Ground),
}

impl Touching {
    pub fn ground(self) -> Option<Ground> {
        match self {
            Self::Nothing => None,
            Self::Face(ground) | Self::Edge(ground) => Some(ground),
        }
    }
}

impl Support {
    pub const AIR: Self = Self::Airborne { touching: Touching::Nothing, stalled_for: 0.0 };

    #[inline]
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown | Self::Awaited)
    }

    /// Whether the feet have something to push against.
    #[inline]
    pub fn is_firm(&self) -> bool {
        matches!(self, Self::Ground(_) | Self::Wedged(_))
    }

    /// The walkable ground that it stands on.
    #[inline]
    pub fn walkable(&self) -> Option<&Ground> {
        if let Self::Ground(ground) = self { Some(ground) } else { None }
    }

    /// What is underfoot, which may be too steep to stand on.
    pub fn underfoot(&self) -> Option<Ground> {
        match *self {
            Self::Ground(ground) | Self::Airborne { touching: Touching::Face(ground), .. } => Some(ground),
            Self::Wedged(ground) => ground,
            _ => None,
        }
    }

    #[cfg(feature = "serde")]
    pub fn is_sane(&self) -> bool {
        let (ground, seconds) = match *self {
            Self::Airborne { touching, stalled_for } => (touching.ground(), stalled_for),
            _ => (self.underfoot(), 0.0),
        };
        seconds.is_finite()
            && ground.is_none_or(|ground| crate::check::is_sane(ground.point) && ground.normal.is_normalized())
    }
}

/// Support with no handle in it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SupportMemory {
    kind: Kind,
    /// The ground's plane: its normal, or zero if there is none, and how far it is from the feet along that.
    pub normal: Vector,
    pub offset: Real,
    stalled_for: Real,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Kind {
    #[default]
    Unknown,
    Ground,
    Wedged,
    Air,
    Face,
    Edge,
    Ability,
}

impl Support {
    pub fn remember(&self, feet: Vector) -> SupportMemory {
        let (kind, ground, stalled_for) = match *self {
            Self::Unknown | Self::Awaited => (Kind::Unknown, None, 0.0),
            Self::Ground(ground) => (Kind::Ground, Some(ground), 0.0),
            Self::Wedged(ground) => (Kind::Wedged, ground, 0.0),
            Self::Airborne { touching: Touching::Nothing, stalled_for } => (Kind::Air, None, stalled_for),
            Self::Airborne { touching: Touching::Face(ground), stalled_for } => (Kind::Face, Some(ground), stalled_for),
            Self::Airborne { touching: Touching::Edge(ground), stalled_for } => (Kind::Edge, Some(ground), stalled_for),
            Self::Ability => (Kind::Ability, None, 0.0),
        };
        let (normal, offset) = ground.map_or_else(Default::default, |it| (it.normal, (it.point - feet).dot(it.normal)));
        SupportMemory { kind, normal, offset, stalled_for }
    }

    /// `collider` is what has been found where the ground was.
    pub fn recall(memory: &SupportMemory, feet: Vector, collider: Option<ColliderHandle>) -> Self {
        let SupportMemory { kind, normal, offset, stalled_for } = *memory;
        let ground = collider.map(|collider| Ground {
            collider,
            point: feet + normal * offset,
            normal,
            walkable: memory.is_walkable(),
        });
        let touching = |touch: fn(Ground) -> Touching| Self::Airborne {
            touching: ground.map_or(Touching::Nothing, touch),
            stalled_for,
        };
        match kind {
            Kind::Unknown => Self::Unknown,
            Kind::Ground => ground.map_or(Self::AIR, Self::Ground),
            Kind::Wedged => Self::Wedged(ground),
            Kind::Air | Kind::Face => touching(Touching::Face),
            Kind::Edge => touching(Touching::Edge),
            Kind::Ability => Self::Ability,
        }
    }
}

impl SupportMemory {
    pub fn is_walkable(&self) -> bool {
        self.kind == Kind::Ground
    }

    #[cfg(feature = "serde")]
    pub fn pack(&mut self, packer: &mut super::snapshot::Packer) {
        use Kind::*;
        packer.choice(&mut self.kind, &[Unknown, Ground, Wedged, Air, Face, Edge, Ability]);
        packer.vector(&mut self.normal);
        packer.number(&mut self.offset);
        packer.number(&mut self.stalled_for);
    }

    #[cfg(feature = "serde")]
    pub fn is_sane(&self) -> bool {
        self.normal.is_normalized() || (self.normal == Vector::ZERO && !self.is_walkable())
    }
}
