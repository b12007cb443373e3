//! The ways between places that are not joined by walking, and the corners of a path.

use rapier3d::prelude::{Pose, Real, RigidBodyHandle, Vector};

use crate::check::is_sane;

/// A navigator gives up on a link after failing at it this often.
pub(super) const MOST_TRIES: usize = 2;

/// How a walker gets from one end of a link to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum LinkKind {
    /// It walks straight there, off any edge.
    Drop,
    /// It jumps.
    Jump,
    /// It climbs a ladder that is between them.
    Ladder,
    /// It walks straight there, over something that was not baked, such as a moving bridge.
    Walk,
    /// It jumps, catches a ledge and mantles onto that.
    Mantle,
    /// It climbs out of water onto a bank.
    ClimbOut,
    /// It waits at the start, and the game takes it across: by a lift, through a locked door or by a teleporter.
    Game,
}

/// Names a link that the game has added to a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct LinkId(pub(super) u32);

/// A place where a path turns, or meets a link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PathCorner {
    /// In the world.
    pub point: Vector,
    /// The link from here to the next corner. With none, it is a walk.
    pub link: Option<LinkKind>,
}

/// A one-way link, with all that it takes to cross it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Link {
    pub from: Vector,
    pub to: Vector,
    pub kind: LinkKind,
    /// There is none for one that was baked.
    pub id: Option<LinkId>,
    /// Without this, a ladder's lower end is in front of it and its upper end is behind.
    pub ladder: Option<LadderSides>,
    /// What the game has said that it costs, in metres. Only a search needs it, and the mesh stores it apart.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub cost: Option<Real>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct LadderSides {
    /// The level unit vector out of the side that is climbed.
    pub front: Vector,
    pub starts_in_front: bool,
    pub ends_in_front: bool,
}

impl Link {
    pub fn new(from: Vector, to: Vector, kind: LinkKind) -> Self {
        Self { from, to, kind, id: None, ladder: None, cost: None }
    }

    pub fn moved_by(self, pose: &Pose) -> Self {
        let ladder = self.ladder.map(|sides| LadderSides { front: pose.rotation * sides.front, ..sides });
        Self { from: pose * self.from, to: pose * self.to, ladder, ..self }
    }

    pub fn is_sane(&self) -> bool {
        is_sane(self.from) && is_sane(self.to) && self.ladder.is_none_or(|sides| is_sane(sides.front))
    }
}

/// A corner of a path, and any link that starts there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Waypoint {
    pub point: Vector,
    pub link: Option<Link>,
}

impl Waypoint {
    pub fn at(point: Vector) -> Self {
        Self { point, link: None }
    }

    pub fn moved_by(self, pose: &Pose) -> Self {
        Self { point: pose * self.point, link: self.link.map(|link| link.moved_by(pose)) }
    }

    pub fn corner(&self) -> PathCorner {
        PathCorner { point: self.point, link: self.link.map(|link| link.kind) }
    }
}

/// A line across a way that a navigator has found shut.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Barrier {
    pub ends: [Vector; 2],
    /// The body that shuts it, and where that was. With none, it is where the navigator was.
    pub body: Option<RigidBodyHandle>,
    pub place: Vector,
}
