//! One step of a sequence.

use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::arc::Arc;
use super::flight::Flight;
use super::guide::{Guide, GuideStatus, MotionTick, Setpoint};
use super::path::Path;
use super::revolution::Revolution;
use super::{CircleMove, Homing, Orbit, PathMove};
use crate::{Error, Target, check};

/// One step of a [`Sequence`](super::Sequence): a [`PathMove`], a [`CircleMove`] or a [`Homing`] by way of `into()`, a
/// [wait](Self::wait), or an [orbit](Self::orbit) for a time.
#[derive(Clone, Debug)]
pub struct Step {
    pub(super) body: Option<RigidBodyHandle>,
    pub(super) action: Action,
}

impl Step {
    /// Holds the body still for `seconds`.
    pub fn wait(seconds: Real) -> Self {
        Self { body: None, action: Action::Wait { seconds, elapsed: 0.0 } }
    }

    /// Follows `orbit` for `seconds`.
    pub fn orbit(orbit: Orbit, seconds: Real) -> Self {
        Self {
            body: Some(orbit.playback.body),
            action: Action::Orbit { revolution: orbit.revolution, seconds, elapsed: 0.0 },
        }
    }
}

impl From<CircleMove> for Step {
    fn from(circle_move: CircleMove) -> Self {
        Self { body: Some(circle_move.playback.body), action: Action::Arc(circle_move.arc) }
    }
}

impl From<PathMove> for Step {
    fn from(path_move: PathMove) -> Self {
        Self { body: Some(path_move.playback.body), action: Action::Path(path_move.path) }
    }
}

impl From<Homing> for Step {
    fn from(mut homing: Homing) -> Self {
        homing.flight.origin = None;
        Self { body: Some(homing.playback.body), action: Action::Flight(homing.flight) }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Action {
    Wait {
        seconds: Real,
        #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))]
        elapsed: f64,
    },
    Orbit {
        revolution: Revolution,
        seconds: Real,
        #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))]
        elapsed: f64,
    },
    Arc(Arc),
    Flight(Flight),
    Path(Path),
}

impl Action {
    /// The action ready to run: as it was given, or so as to undo its last run.
    pub fn prepared(&self, backwards: bool) -> Result<Self, Error> {
        Ok(match self {
            Self::Wait { seconds, .. } => Self::Wait { seconds: *seconds, elapsed: 0.0 },
            Self::Orbit { revolution, seconds, .. } => {
                Self::Orbit { revolution: revolution.rewound(backwards), seconds: *seconds, elapsed: 0.0 }
            }
            Self::Arc(arc) => Self::Arc(if backwards { arc.reversed()? } else { arc.rewound() }),
            Self::Path(path) => Self::Path(if backwards { path.reversed()? } else { path.rewound() }),
            Self::Flight(flight) => {
                let origin = flight.origin.filter(|_| backwards);
                Self::Flight(
                    origin.map_or_else(
                        || flight.rewound(),
                        |origin| Flight::new(Target::Point(origin), *flight.config()),
                    ),
                )
            }
        })
    }

    pub fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Wait { seconds, .. } | Self::Orbit { seconds, .. } => check::not_negative("seconds", *seconds),
            Self::Arc(arc) => arc.validate(),
            Self::Path(path) => path.validate(),
            Self::Flight(_) => Ok(()),
        }
    }

    pub fn is_sane(&self) -> bool {
        match self {
            Self::Wait { elapsed, .. } => elapsed.is_finite(),
            Self::Orbit { revolution, elapsed, .. } => elapsed.is_finite() && revolution.is_sane(),
            Self::Arc(arc) => arc.is_sane(),
            Self::Flight(flight) => flight.is_sane(),
            Self::Path(path) => path.is_sane(),
        }
    }
}

impl Guide for Action {
    fn advance(&mut self, tick: &MotionTick, setpoint: &mut Setpoint, available: Real) -> Result<GuideStatus, Error> {
        let (seconds, elapsed, revolution) = match self {
            Self::Arc(arc) => return arc.advance(tick, setpoint, available),
            Self::Flight(flight) => return flight.advance(tick, setpoint, available),
            Self::Path(path) => return path.advance(tick, setpoint, available),
            Self::Wait { seconds, elapsed } => (*seconds, elapsed, None),
            Self::Orbit { revolution, seconds, elapsed } => (*seconds, elapsed, Some(revolution)),
        };
        let left = (f64::from(seconds) - *elapsed).max(0.0) as Real;
        // An orbit's time waits along with its phase, so that running it backwards retraces it.
        let pace = if revolution.is_some() { tick.pace } else { 1.0 };
        let ends = left <= available * pace;
        let used = if !ends {
            available
        } else if left > 0.0 {
            (left / pace).min(available)
        } else {
            0.0
        };
        if let Some(revolution) = revolution {
            revolution.advance(tick, setpoint, used)?;
        } else {
            setpoint.turns = true;
        }
        *elapsed += f64::from(used * pace);
        Ok(if ends { GuideStatus::Finished { spare: available - used } } else { GuideStatus::Going })
    }

    fn shift_origin(&mut self, offset: Vector) {
        match self {
            Self::Wait { .. } => {}
            Self::Orbit { revolution, .. } => revolution.shift_origin(offset),
            Self::Arc(arc) => arc.shift_origin(offset),
            Self::Flight(flight) => flight.shift_origin(offset),
            Self::Path(path) => path.shift_origin(offset),
        }
    }
}
