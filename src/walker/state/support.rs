//! What holds a walker up, and whether it counts as grounded.

use rapier3d::prelude::{ColliderHandle, Real, Vector};

use crate::math::count_down;
use crate::packed::packed;

/// A footing that is found again within this many seconds was never lost, as far as the game is told.
const GRACE_TIME: Real = 0.15;
/// For this many seconds after a landing, any loss of footing has that grace. Stepping stones would flicker.
const UNSTEADY_TIME: Real = 0.3;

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

packed!(struct Ground { collider, point, normal, walkable } if |ground| ground.normal.is_normalized());

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum HeldBy {
    /// It has just been spawned, teleported or released.
    #[default]
    Unknown,
    /// It found no ground, and is waiting one step for rapier to index the newest colliders.
    Awaited,
    /// Walkable ground.
    Ground(Ground),
    /// Things that are each too steep to stand on, but hold it still between them.
    Wedge(Option<Ground>),
    Nothing {
        touching: Touching,
        /// How long it has been unable to fall, in seconds.
        stalled_for: Real,
    },
    /// An ability that moves it freely.
    Ability,
}

packed!(enum HeldBy {
    0 => Unknown,
    1 => Awaited,
    2 => Ground(ground),
    3 => Wedge(ground),
    4 => Nothing { touching, stalled_for },
    5 => Ability,
});

/// What a walker that cannot stand is resting against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touching {
    Nothing,
    /// A face that is too steep, which it slides down.
    Face(Ground),
    /// An edge or another walker, which it slips off.
    Edge(Ground),
}

packed!(enum Touching { 0 => Nothing, 1 => Face(ground), 2 => Edge(ground) });

impl Touching {
    pub fn ground(self) -> Option<Ground> {
        match self {
            Self::Nothing => None,
            Self::Face(ground) | Self::Edge(ground) => Some(ground),
        }
    }
}

impl HeldBy {
    pub const AIR: Self = Self::Nothing { touching: Touching::Nothing, stalled_for: 0.0 };

    /// The same with its ground changed, or else taken away.
    fn map_ground(self, change: impl FnOnce(Ground) -> Option<Ground>) -> Self {
        let touching = |touch: fn(Ground) -> Touching, ground: Option<Ground>, stalled_for| Self::Nothing {
            touching: ground.map_or(Touching::Nothing, touch),
            stalled_for,
        };
        match self {
            Self::Ground(ground) => change(ground).map_or(Self::AIR, Self::Ground),
            Self::Wedge(ground) => Self::Wedge(ground.and_then(change)),
            Self::Nothing { touching: Touching::Face(it), stalled_for } => {
                touching(Touching::Face, change(it), stalled_for)
            }
            Self::Nothing { touching: Touching::Edge(it), stalled_for } => {
                touching(Touching::Edge, change(it), stalled_for)
            }
            Self::Unknown | Self::Awaited | Self::Ability | Self::Nothing { touching: Touching::Nothing, .. } => self,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Support {
    held_by: HeldBy,
    /// How much longer it counts as grounded, having lost its footing on rough ground or in a jostle.
    grace_for: Real,
    /// How much of `UNSTEADY_TIME` is left.
    unsteady_for: Real,
    /// The fastest that it has fallen since it last touched nothing.
    fall_speed: Real,
    /// Where its feet belong while its time stands still.
    still_at: Option<Vector>,
}

packed!(struct Support { held_by, grace_for, unsteady_for, fall_speed since 5 or 0.0, still_at since 5 or None }
    if |support| support.grace_for <= GRACE_TIME);

impl Support {
    #[inline]
    pub fn held_by(&self) -> &HeldBy {
        &self.held_by
    }

    #[inline]
    pub fn is_unknown(&self) -> bool {
        matches!(self.held_by, HeldBy::Unknown | HeldBy::Awaited)
    }

    /// Whether the feet have something to push against.
    #[inline]
    pub fn is_on_foot(&self) -> bool {
        matches!(self.held_by, HeldBy::Ground(_) | HeldBy::Wedge(_))
    }

    #[inline]
    pub fn is_in_air(&self) -> bool {
        matches!(self.held_by, HeldBy::Nothing { .. })
    }

    /// Whether it has lost its footing so lately that the game is not told.
    #[inline]
    pub fn is_in_grace(&self) -> bool {
        self.grace_for > 0.0
    }

    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.is_on_foot() || self.is_in_grace()
    }

    /// Whether it has not landed lately.
    #[inline]
    pub fn is_steady(&self) -> bool {
        self.unsteady_for <= 0.0
    }

    /// The walkable ground that it stands on.
    #[inline]
    pub fn walkable(&self) -> Option<&Ground> {
        if let HeldBy::Ground(ground) = &self.held_by { Some(ground) } else { None }
    }

    /// What is underfoot, which may be too steep to stand on.
    pub fn ground(&self) -> Option<Ground> {
        match self.held_by {
            HeldBy::Ground(ground) | HeldBy::Nothing { touching: Touching::Face(ground), .. } => Some(ground),
            HeldBy::Wedge(ground) => ground,
            _ => None,
        }
    }

    /// Changes what holds it, with no grace.
    pub fn set(&mut self, held_by: HeldBy) {
        self.held_by = held_by;
        self.grace_for = 0.0;
    }

    /// Counts it as grounded for a moment more.
    pub fn begin_grace(&mut self) {
        self.grace_for = GRACE_TIME;
    }

    /// Takes in what holds it after a move of `dt` seconds, in which it may have landed. `had_hits` is of the move before.
    #[inline]
    pub fn end_tick(&mut self, held_by: HeldBy, has_landed: bool, had_hits: bool, dt: Real) {
        if let HeldBy::Nothing { touching, stalled_for } = held_by {
            // Between two wedged moments it is most likely only slipping.
            let slips = matches!(self.held_by, HeldBy::Wedge(_)) && (touching != Touching::Nothing || had_hits);
            if slips || (self.is_in_grace() && stalled_for > 0.0) {
                self.begin_grace();
            }
        }
        self.held_by = held_by;
        self.still_at = None;
        if self.is_on_foot() {
            (self.grace_for, self.fall_speed) = (0.0, 0.0);
        }
        if has_landed {
            self.unsteady_for = UNSTEADY_TIME;
        }
        count_down(&mut self.grace_for, dt);
        count_down(&mut self.unsteady_for, dt);
    }

    /// Takes in a move through the air that began at `fall_speed`, and left it `held_by` something or nothing. If it is
    /// newly wedged, returns how fast it fell into that. A wedge is known only some ticks after it has stopped the fall.
    #[inline]
    pub fn note_fall(&mut self, fall_speed: Real, held_by: &HeldBy) -> Option<Real> {
        // The solver can part it from the wedge for a tick.
        let is_free = [held_by, &self.held_by].iter().all(|it| matches!(it, &&HeldBy::AIR));
        self.fall_speed = fall_speed.max(if is_free { 0.0 } else { self.fall_speed });
        (matches!(held_by, HeldBy::Wedge(_)) && !self.is_on_foot()).then_some(self.fall_speed)
    }

    /// For a tick in which its time stands still. Returns the way from `feet` back to its place, if it `was_pushed` from
    /// that by no more than `reach`. Otherwise its place is where it is.
    pub fn keep_place(&mut self, feet: Vector, was_pushed: bool, reach: Real) -> Vector {
        let place = self.still_at.filter(|place| was_pushed && place.distance(feet) <= reach).unwrap_or(feet);
        self.still_at = Some(place);
        place - feet
    }

    pub fn shift_origin(&mut self, offset: Vector) {
        self.still_at = self.still_at.map(|place| place + offset);
        self.held_by = self.held_by.map_ground(|ground| Some(Ground { point: ground.point + offset, ..ground }));
    }

    /// With no handle in it, and its ground's point relative to `feet`.
    pub fn portable(self, feet: Vector) -> Self {
        let relative = |ground: Ground| {
            let point = (ground.point - feet).project_onto_normalized(ground.normal);
            Some(Ground { collider: ColliderHandle::invalid(), point, ..ground })
        };
        let held_by = if self.is_unknown() { HeldBy::Unknown } else { self.held_by.map_ground(relative) };
        Self { held_by, still_at: None, ..self }
    }

    /// Undoes [`portable`](Self::portable). `find` says which collider a portable ground is here.
    pub fn placed(self, feet: Vector, find: impl FnOnce(&Ground) -> Option<ColliderHandle>) -> Self {
        let place = |ground: Ground| Some(Ground { collider: find(&ground)?, point: feet + ground.point, ..ground });
        Self { held_by: self.held_by.map_ground(place), ..self }
    }
}
