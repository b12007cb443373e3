//! Where a navigator has been sent.

use rapier3d::prelude::{Real, Vector};

use crate::check::is_sane;
use crate::{Error, Target};

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Errand"))]
pub(super) enum Task {
    #[default]
    None,
    /// With no distance, it goes as near as the target's own size allows.
    Reach {
        target: Target,
        distance: Option<Real>,
    },
    Patrol {
        stops: Vec<Target>,
        next: usize,
    },
    /// Bad values are not kept, as not every format can store them.
    Refused(Command),
    Wander {
        centre: Target,
        radius: Real,
        #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))]
        seed: u64,
    },
    Flee {
        threat: Target,
        distance: Real,
    },
    Surround {
        target: Target,
        distance: Real,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Command {
    GoTo,
    Follow,
    Patrol,
    Wander,
    Flee,
    Surround,
    AimAt,
    FaceOnArrival,
}

impl Task {
    pub fn target(&self) -> Option<Target> {
        match self {
            Self::Reach { target, .. }
            | Self::Wander { centre: target, .. }
            | Self::Flee { threat: target, .. }
            | Self::Surround { target, .. } => Some(*target),
            Self::Patrol { stops, next } => stops.get(*next).copied(),
            Self::None | Self::Refused(_) => None,
        }
    }

    pub fn stop_count(&self) -> usize {
        if let Self::Patrol { stops, .. } = self { stops.len() } else { 0 }
    }

    /// Moves a patrol on to its next stop.
    pub fn pass_stop(&mut self) {
        if let Self::Patrol { stops, next } = self {
            *next = (*next + 1) % stops.len();
        }
    }

    pub fn shift_origin(&mut self, offset: Vector) {
        let targets = match self {
            Self::Reach { target, .. }
            | Self::Wander { centre: target, .. }
            | Self::Flee { threat: target, .. }
            | Self::Surround { target, .. } => std::slice::from_mut(target),
            Self::Patrol { stops, .. } => stops,
            Self::None | Self::Refused(_) => return,
        };
        targets.iter_mut().for_each(|target| shift(target, offset));
    }

    pub fn is_sane(&self) -> bool {
        match self {
            Self::Reach { target, distance } => {
                target.is_finite() && distance.is_none_or(|it| it >= 0.0 && is_sane(Vector::X * it))
            }
            Self::Wander { centre: target, radius: length, .. }
            | Self::Flee { threat: target, distance: length }
            | Self::Surround { target, distance: length } => {
                target.is_finite() && *length > 0.0 && is_sane(Vector::X * *length)
            }
            Self::Patrol { stops, next } => *next < stops.len() && stops.iter().all(Target::is_finite),
            Self::None | Self::Refused(_) => true,
        }
    }
}

pub(super) fn shift(target: &mut Target, offset: Vector) {
    if let Target::Point(point) = target {
        *point += offset;
    }
}

impl Command {
    pub fn error(self) -> Error {
        let (setter, allowed) = match self {
            Self::GoTo => ("go_to", "finite"),
            Self::Follow => ("follow", "finite, with a distance that is not negative"),
            Self::Patrol => ("patrol", "finite, with at least one stop"),
            Self::Wander => ("wander", "finite, with a radius of more than zero"),
            Self::Flee => ("flee", "finite, with a distance of more than zero"),
            Self::Surround => ("surround", "finite, with a distance of more than zero"),
            Self::AimAt => ("aim_at", "finite"),
            Self::FaceOnArrival => ("face_on_arrival", "finite and not zero"),
        };
        Error::InvalidIntent { setter, allowed }
    }
}
