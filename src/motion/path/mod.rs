//! The guide for a timed move along a line or a curve.

mod spline;
mod waypoints;

use rapier3d::prelude::{Real, Vector};
use spline::{Spline, Start};
use waypoints::Waypoints;

use super::PathMoveConfig;
use super::clock::Clock;
use super::facing::{Frame, turned_towards};
use super::guide::{Excess, Guide, GuideStatus, MotionTick, Setpoint};
use crate::math::{PI, atan2, capped, rotation_by, turn_between, turn_onto, within};
use crate::{Error, check};

/// Banking goes by this gravity, in length units/s², so that a turn looks the same in a world that has none.
const EARTH_GRAVITY: Real = 9.81;
/// The facing follows a bend exactly up to this share of rapier's cap on a tick's turn. The rest is left for banking.
const BEND_SHARE: Real = 0.7;
/// The fastest that a slip is made up, in length units a second. The follower brings the body back from any more.
const SLIP_SPEED: Real = 10.0;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Path {
    config: PathMoveConfig,
    waypoints: Waypoints,
    clock: Clock,
    start: Option<Start>,
    /// Whether it retraces another move, whose start it keeps, and whether that is from the end to the start.
    is_retracing: bool,
    is_backwards: bool,
    /// How far shifts of the origin have carried the whole path.
    shift: Vector,
    slip: Option<Slip>,
}

/// How far off the path the body set out, and when. That is made up evenly over the rest of the time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Slip(Vector, #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))] f64);

impl Path {
    /// `field` names the points in an error.
    pub fn new(field: &'static str, points: impl IntoIterator<Item = Vector>, seconds: Real) -> Result<Self, Error> {
        check::positive("seconds", seconds)?;
        Ok(Self {
            config: PathMoveConfig::default(),
            waypoints: Waypoints::new(field, points)?,
            clock: Clock::new(seconds),
            start: None,
            is_retracing: false,
            is_backwards: false,
            shift: Vector::ZERO,
            slip: None,
        })
    }

    pub fn config(&self) -> &PathMoveConfig {
        &self.config
    }

    /// The same move, not yet begun, with other settings.
    pub fn with_config(&self, config: PathMoveConfig) -> Self {
        let start = self.start.filter(|_| self.is_retracing);
        let start = start.map(|start| Start::at(start.point, &self.waypoints, config.is_loop));
        Self { config, start, clock: self.clock.rewound(), slip: None, ..self.clone() }
    }

    pub fn rewound(&self) -> Self {
        self.with_config(self.config)
    }

    /// The move that retraces as much of this one as has been made.
    pub fn reversed(&self) -> Result<Self, Error> {
        self.start.ok_or(Error::NotStarted)?;
        Ok(Self {
            config: PathMoveConfig { easing: self.config.easing.mirrored(), ..self.config },
            clock: self.clock.reversed(),
            is_retracing: true,
            is_backwards: !self.is_backwards,
            slip: None,
            ..self.clone()
        })
    }

    /// Sends the body to the path's end. A pause forgets where the body was bound, and it may have been moved since.
    pub fn lead_to_end(&self, setpoint: &mut Setpoint) -> GuideStatus {
        if let Some(start) = self.start {
            setpoint.jump_by(self.at(start, self.clock.span[1]).0 - setpoint.position);
        }
        GuideStatus::Going
    }

    /// The share of the time that has passed.
    pub fn progress(&self) -> Real {
        self.clock.share_at(self.clock.elapsed)
    }

    /// Where the path is at `time`, and the way that it then leads.
    fn at(&self, start: Start, time: f64) -> (Vector, Vector) {
        let gone = self.config.easing.apply_precisely(time / f64::from(self.clock.seconds));
        let spline = Spline { waypoints: &self.waypoints, start, is_loop: self.config.is_loop };
        let (point, tangent) = spline.at(if self.is_backwards { 1.0 - gone } else { gone }, self.shift);
        (point, if self.is_backwards { -tangent } else { tangent })
    }

    /// Turns the body from facing along `old` to along `new`, in a move of `distance` that takes `seconds`.
    fn face(
        &self,
        tick: &MotionTick,
        setpoint: &mut Setpoint,
        frame: &Frame,
        [old, new]: [Vector; 2],
        distance: Real,
        seconds: Real,
    ) {
        let (axis, bend) = turn_onto(old, new, frame.up);
        // A path that doubles back has no turn to make, so that is no fault.
        if (tick.max_turn()..PI / 2.0).contains(&bend) {
            setpoint.warning = Some(Excess::Turn(bend));
        }
        let bend = bend.min(BEND_SHARE * tick.max_turn());
        let carried = rotation_by(axis * bend) * setpoint.rotation;
        let aimed = turned_towards(tick, carried, frame.local_nose, new, frame.up, bend, seconds);

        // It banks as a plane must, for its lift to make the turn.
        let leftward = distance * bend * axis.dot(frame.up) / (seconds * seconds);
        let bank = within(atan2(-leftward, EARTH_GRAVITY * tick.view.parameters.length_unit), self.config.bank_angle);
        let spare = (tick.max_turn() - turn_between(setpoint.rotation, aimed).length()).max(0.0);
        setpoint.rotation = frame.rolled(aimed, bank, spare, seconds).unwrap_or(aimed).normalize();
    }

    pub fn validate(&self) -> Result<(), Error> {
        check::positive("seconds", self.clock.seconds)?;
        self.config.validate()
    }

    pub fn is_sane(&self) -> bool {
        let Slip(slip, time) = self.slip.unwrap_or_default();
        self.clock.is_sane_with(time)
            && check::is_sane(slip)
            && check::is_sane(self.shift)
            && self.start.is_none_or(|start| start.is_sane())
    }
}

impl Guide for Path {
    fn advance(&mut self, tick: &MotionTick, setpoint: &mut Setpoint, seconds: Real) -> Result<GuideStatus, Error> {
        let tick = tick.along_with(setpoint.jump);
        if self.clock.time_left() <= 0.0 {
            return Ok(if tick.is_fresh {
                self.lead_to_end(setpoint)
            } else {
                GuideStatus::Finished { spare: seconds }
            });
        }
        let (waypoints, is_loop) = (&self.waypoints, self.config.is_loop);
        let start = *self.start.get_or_insert_with(|| Start::at(setpoint.position - self.shift, waypoints, is_loop));
        let before = self.clock.elapsed;
        if tick.is_fresh || self.slip.is_none() {
            let off = setpoint.position - self.at(start, before).0;
            let most = SLIP_SPEED * tick.view.parameters.length_unit * self.clock.time_left() as Real;
            let slip = capped(off, most);
            setpoint.jump += slip - off;
            self.slip = Some(Slip(slip, before));
        }

        let status = self.clock.advance(&tick, seconds);
        let (point, tangent) = self.at(start, self.clock.elapsed);
        let Slip(slip, slipped_at) = self.slip.unwrap_or_default();
        let slip_left = self.clock.time_left() / (self.clock.span[1] - slipped_at).max(f64::MIN_POSITIVE);
        setpoint.position = point + slip * slip_left as Real;
        // Otherwise a rider would tip a dynamic lift over.
        setpoint.turns |= tick.body.is_dynamic();
        if let Some(facing) = self.config.facing.filter(|_| tangent != Vector::ZERO && seconds > 0.0) {
            let frame = Frame::new(self.config.up, facing, self.config.local_up);
            let (old_point, old_tangent) = self.at(start, before);
            let old_tangent = if old_tangent == Vector::ZERO { tangent } else { old_tangent };
            self.face(&tick, setpoint, &frame, [old_tangent, tangent], point.distance(old_point), seconds);
            setpoint.turns = true;
        }
        Ok(status)
    }

    fn shift_origin(&mut self, offset: Vector) {
        self.shift += offset;
    }
}
