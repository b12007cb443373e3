//! The guide for a lasting orbit.

use rapier3d::prelude::{Real, Vector};

use super::guide::{Excess, Goal, Guide, Leg, Progress};
use super::tracker::Tracker;
use super::{OrbitConfig, OrbitDirection};
use crate::math::{Circle, closed_share, rotation_by, turn_onto};
use crate::{Error, Target};

/// How fast the facing closes on the target, in 1/s, and the most spin that takes, in rad/s.
const FACING_GAIN: Real = 12.0;
const FACING_RATE: Real = 2.0 * crate::math::PI;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Revolution {
    config: OrbitConfig,
    tracker: Tracker,
    /// The circle through the place where the body joined, which is its angle zero.
    circle: Option<Circle>,
    /// In full turns, and in double precision so that an hour of ticks adds up.
    phase: f64,
    /// How fast that circle's radius is changing on its way to the set one, and the seconds left to get there.
    spread: Real,
    joining_for: Real,
}

impl Revolution {
    pub fn new(target: Target, config: OrbitConfig) -> Self {
        Self { config, tracker: Tracker::new(target), circle: None, phase: 0.0, spread: 0.0, joining_for: 0.0 }
    }

    pub fn config(&self) -> &OrbitConfig {
        &self.config
    }

    pub fn target(&self) -> Target {
        self.tracker.target()
    }

    pub fn set_config(&mut self, config: OrbitConfig) {
        if config.axis != self.config.axis {
            self.circle = None;
        }
        if config.radius != self.config.radius {
            self.joining_for = config.join_time;
        }
        self.config = config;
    }

    pub fn set_target(&mut self, target: Target) {
        if self.tracker.set_target(target) {
            self.circle = None;
        }
    }

    /// The same orbit, not yet begun, and going the other way if `reversed`.
    pub fn rewound(&self, reversed: bool) -> Self {
        let direction = if reversed { self.config.direction.reversed() } else { self.config.direction };
        Self { tracker: self.tracker.rewound(), ..Self::new(self.target(), OrbitConfig { direction, ..self.config }) }
    }

    /// Moves the radius along the cubic that starts at its present speed and ends at rest on the set one, so that
    /// the velocity never jumps, however often the setting changes.
    #[inline]
    fn join(&mut self, radius: Real, seconds: Real) -> Real {
        let (Some(wanted), time @ 1.0e-9..) = (self.config.radius, self.joining_for) else {
            self.spread = 0.0;
            return self.config.radius.unwrap_or(radius);
        };
        let (share, gap, spread) = ((seconds / time).min(1.0), wanted - radius, self.spread);
        let rest = 1.0 - share;
        (self.spread, self.joining_for) =
            (6.0 * gap * share * rest / time + spread * rest * (1.0 - 3.0 * share), time * rest);
        radius + gap * share * share * (3.0 - 2.0 * share) + spread * time * share * rest * rest
    }

    fn face(&self, leg: &Leg, goal: &mut Goal, axis: Vector, swept: Real, inward: Vector, seconds: Real) {
        let Some(facing) = self.config.facing else { return };
        if swept.abs() > leg.max_turn() {
            goal.warning = Some(Excess::Turn(swept.abs()));
        }
        let carried = rotation_by(axis * swept) * goal.rotation;
        let (pivot, angle) = turn_onto(carried * facing.normalize(), inward, axis);
        let share = if angle > 1.0e-3 { closed_share(FACING_GAIN, seconds) } else { 1.0 };
        let turn = (angle * share).min(FACING_RATE * seconds).min((leg.max_turn() - swept.abs()).max(0.0) * 0.99);
        (goal.rotation, goal.turns) = ((rotation_by(pivot * turn) * carried).normalize(), true);
    }

    pub fn is_sane(&self) -> bool {
        let clocks = self.phase.abs() <= 1.0 && self.spread.is_finite() && self.joining_for.is_finite();
        clocks && self.tracker.is_sane() && self.circle.is_none_or(|circle| circle.is_sane())
    }
}

impl Guide for Revolution {
    #[inline(always)]
    fn advance(&mut self, leg: &Leg, goal: &mut Goal, seconds: Real) -> Result<Progress, Error> {
        let centre = self.tracker.sight(leg)?;
        let next_centre = centre.now + centre.shift;
        let circle = match self.circle.filter(|_| !leg.is_fresh) {
            Some(circle) => circle,
            None => {
                let offset = goal.position - if goal.is_mid_tick { next_centre } else { centre.now };
                (self.phase, self.joining_for) = (0.0, self.config.join_time);
                if leg.is_fresh {
                    self.spread = 0.0;
                }
                *self
                    .circle
                    .insert(Circle::through(offset, self.config.axis.normalize()).ok_or(Error::OnAxis(leg.handle))?)
            }
        };

        let sign = if self.config.direction == OrbitDirection::Clockwise { -1.0 } else { 1.0 };
        let turns = sign * f64::from(seconds * leg.pace) / f64::from(self.config.period);
        self.phase += turns;
        if self.phase.abs() > 0.5 {
            self.phase -= self.phase.round();
        }
        let radians = |turns: f64| (turns * std::f64::consts::TAU) as Real;
        let radius = self.join(circle.radius, seconds * leg.pace);
        self.circle = Some(Circle { radius, ..circle });
        let offset = circle.offset_at(radians(self.phase), radius);
        goal.position = next_centre + offset;
        (goal.jump, goal.carried, goal.target_lost) = (centre.jump, centre.shift, centre.is_lost);
        if self.config.facing.is_some() {
            self.face(leg, goal, circle.axis, radians(turns), -offset, seconds);
        }
        if turns.abs() > 0.5 {
            // From one tick to the next it would seem to go backwards, or to stand still.
            goal.warning = Some(Excess::Period(self.config.period));
        }
        Ok(Progress::Going)
    }
}
