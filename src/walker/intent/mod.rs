//! What the game asks of a walker, other than through its moves' buttons.

mod memory;

pub(super) use memory::IntentMemory;
use rapier3d::prelude::{Real, RigidBody, Vector};

use crate::check::is_sane;
use crate::{Error, Stick, Target, View};

/// Beyond this a speed scale is surely a mistake.
const LARGEST_SPEED_SCALE: Real = 1.0e3;
/// The length that a direction is shortened to if its square would overflow.
const TAMED_LENGTH: Real = 1.0e6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
// A plain tag is quicker to test than one that is packed into a target's.
#[repr(u8)]
pub(super) enum Steering {
    #[default]
    Released,
    Walk(Vector),
    Strafe {
        direction: Vector,
        aim: Vector,
    },
    Tank(Stick),
    /// `range` is the distance being held, or zero until it has been measured.
    LockOn {
        target: Target,
        stick: Stick,
        range: Real,
    },
    /// Bad values are not kept, as not every format can store them.
    Refused(Setter),
    FirstPerson {
        direction: Vector,
        aim: Vector,
    },
}

impl Steering {
    #[inline]
    pub fn walk(direction: Vector) -> Self {
        match tamed(direction) {
            Some(Vector::ZERO) => Self::Released,
            Some(direction) => Self::Walk(direction),
            None => Self::Refused(Setter::Walk),
        }
    }

    pub fn strafe(direction: Vector, aim: Vector) -> Self {
        match (tamed(direction), tamed(aim)) {
            (Some(direction), Some(aim)) => Self::Strafe { direction, aim },
            _ => Self::Refused(Setter::Strafe),
        }
    }

    pub fn first_person(direction: Vector, aim: Vector) -> Self {
        match Self::strafe(direction, aim) {
            Self::Strafe { direction, aim } => Self::FirstPerson { direction, aim },
            _ => Self::Refused(Setter::FirstPerson),
        }
    }

    pub fn tank(stick: Stick) -> Self {
        if stick.is_finite() { Self::Tank(stick) } else { Self::Refused(Setter::Tank) }
    }

    /// This steering changed to a lock on `target`, which keeps its range if the target has moved by no more than
    /// `reach`.
    pub fn locked_on(self, target: Target, stick: Stick, reach: Real) -> Self {
        if !(target.is_finite() && stick.is_finite()) {
            return Self::Refused(Setter::LockOn);
        }
        let range = match self {
            Self::LockOn { target: old, range, .. } if old.is_near(&target, reach) => range,
            _ => 0.0,
        };
        Self::LockOn { target, stick, range }
    }
}

/// A finite direction, shortened if its square would overflow.
#[inline]
fn tamed(direction: Vector) -> Option<Vector> {
    if is_sane(direction) {
        return Some(direction);
    }
    direction.is_finite().then(|| direction * (TAMED_LENGTH / direction.abs().max_element()))
}

/// A method that can be given a bad value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Setter {
    Walk,
    Strafe,
    Tank,
    LockOn,
    Up,
    Gravity,
    KnockBack,
    Launch,
    MoveBy,
    SpeedScale,
    FirstPerson,
}

impl Setter {
    /// Those that act once, and so are reported once.
    const MOMENTARY: [Self; 3] = [Self::KnockBack, Self::Launch, Self::MoveBy];
    /// Those that are reported until they are given a good value.
    const LASTING: [Self; 3] = [Self::Up, Self::Gravity, Self::SpeedScale];

    fn bit(self) -> u16 {
        1 << self as u16
    }

    #[cold]
    fn error(self) -> Error {
        let (setter, allowed) = match self {
            Self::Walk => ("walk", "finite"),
            Self::Strafe => ("strafe", "finite"),
            Self::FirstPerson => ("first_person", "finite"),
            Self::Tank => ("tank", "finite"),
            Self::LockOn => ("lock_on", "finite"),
            Self::Up => ("set_up", "finite and not zero"),
            Self::Gravity => ("set_gravity", "finite"),
            Self::KnockBack => ("knock_back", "finite, with a time that is not negative"),
            Self::Launch => ("launch", "finite"),
            Self::MoveBy => ("move_by", "finite"),
            Self::SpeedScale => ("set_speed_scale", SPEED_SCALES),
        };
        Error::InvalidIntent { setter, allowed }
    }
}

pub(super) const SPEED_SCALES: &str = "from 0 to 1000";

pub(super) fn is_speed_scale(factor: Real) -> bool {
    (0.0..=LARGEST_SPEED_SCALE).contains(&factor)
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Intent {
    steering: Steering,
    gravity: Option<Vector>,
    speed_scale: Real,
    launch: Vector,
    will_launch: bool,
    /// Whether abilities have yet to hear of a teleport.
    was_teleported: bool,
    /// A bit for each [`Setter`] whose last value was refused.
    refused: u16,
}

impl Default for Intent {
    fn default() -> Self {
        Self {
            steering: Steering::Released,
            gravity: None,
            speed_scale: 1.0,
            launch: Vector::ZERO,
            will_launch: false,
            was_teleported: false,
            refused: 0,
        }
    }
}

impl Intent {
    #[inline]
    pub fn steering(&self) -> &Steering {
        &self.steering
    }

    #[inline]
    pub fn steer(&mut self, steering: Steering) {
        self.steering = steering;
    }

    /// Notes the distance that a lock is holding. Zero has it measured afresh.
    pub fn hold_range(&mut self, distance: Real) {
        if let Steering::LockOn { range, .. } = &mut self.steering {
            *range = distance;
        }
    }

    /// The gravity that `body` should feel.
    #[inline]
    pub fn gravity(&self, view: &View<'_>, body: &RigidBody) -> Vector {
        self.gravity.unwrap_or(view.gravity * body.gravity_scale())
    }

    /// Returns whether gravity has changed.
    pub fn set_gravity(&mut self, gravity: Option<Vector>) -> bool {
        let changes = self.accept(Setter::Gravity, gravity.is_none_or(is_sane)) && self.gravity != gravity;
        if changes {
            self.gravity = gravity;
        }
        changes
    }

    #[inline]
    pub fn speed_scale(&self) -> Real {
        self.speed_scale
    }

    pub fn set_speed_scale(&mut self, factor: Real) {
        if self.accept(Setter::SpeedScale, is_speed_scale(factor)) {
            self.speed_scale = factor;
        }
    }

    pub fn launch(&mut self, velocity: Vector) {
        if self.accept(Setter::Launch, is_sane(velocity)) {
            self.launch = velocity;
            self.will_launch = true;
        }
    }

    pub fn take_launch(&mut self) -> Option<Vector> {
        std::mem::take(&mut self.will_launch).then_some(self.launch)
    }

    #[inline]
    pub fn will_launch(&self) -> bool {
        self.will_launch
    }

    #[inline]
    pub fn take_teleport(&mut self) -> bool {
        std::mem::take(&mut self.was_teleported)
    }

    /// Notes whether `setter` was given a good value, and returns that.
    pub fn accept(&mut self, setter: Setter, is_good: bool) -> bool {
        if !is_good {
            self.refused |= setter.bit();
        } else if Setter::LASTING.contains(&setter) {
            self.refused &= !setter.bit();
        }
        is_good
    }

    /// The error for one value that was refused, if any was.
    #[inline]
    pub fn take_refusal(&mut self) -> Option<Error> {
        let steering = if let Steering::Refused(setter) = self.steering { Some(setter) } else { None };
        if self.refused == 0 {
            return steering.map(Setter::error);
        }
        let is_refused = |setter: &Setter| self.refused & setter.bit() != 0;
        let momentary = Setter::MOMENTARY.into_iter().find(is_refused);
        let lasting = Setter::LASTING.into_iter().find(is_refused);
        self.refused &= !momentary.map_or(0, Setter::bit);
        momentary.or(steering).or(lasting).map(Setter::error)
    }

    /// Whether nothing is waiting to be done or reported.
    #[inline]
    pub fn asks_only_to_steer(&self) -> bool {
        self.refused == 0 && !self.will_launch() && !matches!(self.steering, Steering::Refused(_))
    }

    /// Drops what only made sense where the walker was.
    pub fn note_teleport(&mut self) {
        self.was_teleported = true;
        self.will_launch = false;
        self.hold_range(0.0);
    }
}

#[cfg(feature = "serde")]
impl Intent {
    pub fn restored(steering: Steering, gravity: Option<Vector>) -> Self {
        Self { steering, gravity, ..Self::default() }
    }

    pub fn is_sane(&self) -> bool {
        let steering = match self.steering {
            Steering::Released | Steering::Refused(_) => true,
            Steering::Walk(direction) => is_sane(direction),
            Steering::Strafe { direction, aim } | Steering::FirstPerson { direction, aim } => {
                is_sane(direction) && is_sane(aim)
            }
            Steering::Tank(stick) => stick.is_finite(),
            Steering::LockOn { stick, range, .. } => stick.is_finite() && range.is_finite(),
        };
        steering && is_speed_scale(self.speed_scale) && self.gravity.is_none_or(is_sane) && is_sane(self.launch)
    }
}
