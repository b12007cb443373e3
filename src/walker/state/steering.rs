//! The ways of steering.

use rapier3d::prelude::{Real, Vector};

use crate::check::is_sane;
use crate::packed::packed;
use crate::{Stick, Target};

/// The length that a direction is shortened to if its square would overflow.
const TAMED_LENGTH: Real = 1.0e6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Steering {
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

packed!(enum Steering {
    0 => Released,
    1 => Walk(direction),
    2 => Strafe { direction, aim },
    3 => Tank(stick),
    4 => LockOn { target, stick, range },
    5 => Refused(setter),
    6 => FirstPerson { direction, aim },
});

impl crate::packed::Pack for Stick {
    fn write(&self, writer: &mut crate::packed::Writer<'_>) {
        writer.put(&[self.x(), self.y()]);
    }

    fn read(reader: &mut crate::packed::Reader<'_>) -> Option<Self> {
        reader.take().map(|[x, y]: [Real; 2]| Self::new(x, y))
    }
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

    /// A game that aims the walker has allowed for its platform's turn.
    #[inline]
    pub fn is_aimed_by_game(&self) -> bool {
        matches!(self, Self::FirstPerson { .. })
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
pub enum Setter {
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
    TimeScale,
}

packed!(enum Setter {
    0 => Walk,
    1 => Strafe,
    2 => Tank,
    3 => LockOn,
    4 => Up,
    5 => Gravity,
    6 => KnockBack,
    7 => Launch,
    8 => MoveBy,
    9 => SpeedScale,
    10 => FirstPerson,
    11 => TimeScale,
});
