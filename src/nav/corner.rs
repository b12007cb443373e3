//! The corners of a path, and the kinds of link that may join them.

use rapier3d::prelude::Vector;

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
}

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
