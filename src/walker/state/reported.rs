//! What a walker tells the game's animation and sound, and its abilities.

use rapier3d::prelude::{ColliderHandle, Real, Vector};

use crate::packed::packed;

/// What a walker is doing. Crouching is reported apart, by [`is_crouching`](crate::Walker::is_crouching).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum WalkerState {
    /// Standing still on its ground, which may itself be moving.
    #[default]
    Idle,
    /// Moving at up to about 60% of the speed in its settings, however that is scaled.
    Walking,
    /// Moving faster than that.
    Running,
    /// In the air, on the way up.
    Jumping,
    /// In the air, on the way down.
    Falling,
    /// On the ground for the first moment after a fall.
    Landing,
    /// On ground that is too steep to stand on.
    Sliding,
    /// In a dash.
    Dashing,
    /// Out of control after [`knock_back`](crate::Walker::knock_back).
    Stunned,
    /// On a ladder.
    Climbing,
    /// Hanging from a ledge.
    Hanging,
    /// Pulling itself up onto a ledge.
    Mantling,
    /// Sliding down a wall.
    WallSliding,
    /// Afloat, or under water.
    Swimming,
    /// Flying.
    Flying,
    /// Moved by a game's own [`Ability`](crate::Ability), which can say more.
    Custom,
    /// Likewise, for a game that has several such states. The number means what the game likes.
    Own(u8),
    /// Running along a wall.
    WallRunning,
    /// Sliding along the ground in a crouch.
    CrouchSliding,
    /// Going over something low.
    Vaulting,
    /// On a face that is marked for climbing.
    FreeClimbing,
    /// On a rope.
    Swinging,
    /// On a zip line.
    Zipping,
    /// Out of the world, after [`suspend`](crate::Walker::suspend).
    Suspended,
}

packed!(enum WalkerState {
    0 => Idle,
    1 => Walking,
    2 => Running,
    3 => Jumping,
    4 => Falling,
    5 => Landing,
    6 => Sliding,
    7 => Dashing,
    8 => Stunned,
    9 => Climbing,
    10 => Hanging,
    11 => Mantling,
    12 => WallSliding,
    13 => Swimming,
    14 => Flying,
    15 => Custom,
    16 => Own(number),
    17 => WallRunning,
    18 => CrouchSliding,
    19 => Vaulting,
    20 => FreeClimbing,
    21 => Swinging,
    22 => Zipping,
    23 => Suspended,
});

/// Something that happened to a walker in one update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum WalkerEvent {
    /// It jumped. [`jumped_in_air`](crate::Walker::jumped_in_air) says where from.
    Jumped,
    /// It came down on walkable ground, or into a wedge that holds it.
    #[non_exhaustive]
    Landed {
        /// How fast it met the ground, in m/s.
        impact_speed: Real,
    },
    /// It began a dash.
    Dashed,
    /// Its [`state`](crate::Walker::state) changed.
    #[non_exhaustive]
    StateChanged {
        /// The state before this update.
        from: WalkerState,
        /// The state now.
        to: WalkerState,
    },
    /// From a game's own [`Ability`](crate::Ability). The number means what the game likes.
    Custom(u32),
    /// It pushed off from a wall, a ladder, a ledge or a line.
    JumpedOff,
    /// It fell into water that is deep enough to swim in.
    #[non_exhaustive]
    Splashed {
        /// How fast it was going down, in m/s.
        impact_speed: Real,
    },
    /// Its [`Navigator`](crate::Navigator) reached its goal, or a stop on its patrol.
    Arrived,
    /// It caught a ledge, a ladder, a face or a line from the air.
    #[non_exhaustive]
    Caught {
        /// How fast it was passing that, in m/s.
        impact_speed: Real,
    },
    /// It [picked something up](crate::Carry).
    PickedUp,
    /// It threw or dropped that.
    LetGo,
}

/// For an [`Ability`](crate::Ability) to [announce](crate::Movement::announce).
impl WalkerEvent {
    /// [`Landed`](Self::Landed).
    pub fn landed(impact_speed: Real) -> Self {
        Self::Landed { impact_speed }
    }

    /// [`Splashed`](Self::Splashed).
    pub fn splashed(impact_speed: Real) -> Self {
        Self::Splashed { impact_speed }
    }

    /// [`Caught`](Self::Caught).
    pub fn caught(impact_speed: Real) -> Self {
        Self::Caught { impact_speed }
    }

    /// [`StateChanged`](Self::StateChanged). A walker announces the changes that come of a claim by itself.
    pub fn state_changed(from: WalkerState, to: WalkerState) -> Self {
        Self::StateChanged { from, to }
    }
}

packed!(enum WalkerEvent {
    0 => Jumped,
    1 => Landed { impact_speed },
    2 => Dashed,
    3 => StateChanged { from, to },
    4 => Custom(number),
    5 => JumpedOff,
    6 => Splashed { impact_speed },
    7 => Arrived,
    8 => Caught { impact_speed },
    9 => PickedUp,
    10 => LetGo,
});

/// Something that a walker ran into, or that ran into it. The ground that it stands or lands on is not one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct WalkerHit {
    /// What it met.
    pub collider: ColliderHandle,
    /// Where, in the world.
    pub point: Vector,
    /// The unit normal there, towards the walker.
    pub normal: Vector,
    /// How fast the two were closing as they met, in m/s. It is zero while the walker goes on pressing.
    pub speed: Real,
}

packed!(struct WalkerHit { collider, point, normal, speed });

/// Why an [`Ability`](crate::Ability) must stop what it is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CancelReason {
    /// The walker was teleported.
    Teleport,
    /// The walker was knocked back, is still stunned from that, or has been pressed flat.
    KnockBack,
    /// The game launched the walker.
    Launch,
    /// An ability before this one claimed the tick, launched the walker or moved it freely.
    Outranked,
    /// The character was released or suspended, or its body cannot be moved.
    Release,
}
