//! The guide for a lasting orbit.

use rapier3d::prelude::{Real, Vector};

use super::facing::turned_towards;
use super::guide::{Excess, Guide, GuideStatus, MotionTick, Setpoint};
use super::tracker::{PointMove, Tracker};
use super::{OrbitConfig, OrbitDirection};
use crate::math::{Circle, rotation_by};
use crate::{Error, Target};

/// A radius that is set again within this many seconds, to within this share of itself, is being animated by the game.
const ANIMATION_INTERVAL: Real = 0.05;
const ANIMATION_STEP: Real = 0.14;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Revolution {
    config: OrbitConfig,
    tracker: Tracker,
    /// The circle through the place where the body joined, which is its angle zero.
    circle: Option<Circle>,
    /// In full turns, and in double precision so that an hour of ticks adds up.
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))]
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
            self.follow_animation(config.radius);
            self.joining_for = config.join_time;
        }
        self.config = config;
    }

    /// Passes a small change of the set radius straight on, if it comes on the heels of another. Easing it would lag.
    fn follow_animation(&mut self, radius: Option<Real>) {
        let (Some(circle), Some(old), Some(new)) = (&mut self.circle, self.config.radius, radius) else { return };
        let is_near = |radius: Real| (new - radius).abs() <= ANIMATION_STEP * radius;
        if self.joining_for <= self.config.join_time - ANIMATION_INTERVAL || !is_near(old) {
            return;
        }
        if is_near(circle.radius) {
            circle.radius = new;
            self.spread = 0.0;
        } else {
            circle.radius *= new / old;
        }
    }

    pub fn set_target(&mut self, target: Target) {
        if self.tracker.move_target(target) {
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

    fn face(
        &self,
        tick: &MotionTick,
        setpoint: &mut Setpoint,
        axis: Vector,
        swept: Real,
        inward: Vector,
        seconds: Real,
    ) {
        let Some(facing) = self.config.facing else { return };
        if swept.abs() > tick.max_turn() {
            setpoint.warning = Some(Excess::Turn(swept.abs()));
        }
        let carried = rotation_by(axis * swept) * setpoint.rotation;
        setpoint.rotation = turned_towards(tick, carried, facing.normalize(), inward, axis, swept, seconds);
        setpoint.turns = true;
    }

    pub fn is_sane(&self) -> bool {
        let clocks = self.phase.abs() <= 1.0 && self.spread.is_finite() && self.joining_for.is_finite();
        clocks && self.tracker.is_sane() && self.circle.is_none_or(|circle| circle.is_sane())
    }
}

impl Guide for Revolution {
    #[inline(always)]
    fn advance(&mut self, tick: &MotionTick, setpoint: &mut Setpoint, seconds: Real) -> Result<GuideStatus, Error> {
        let mut centre = self.tracker.sight(tick)?;
        let mut carried = centre.shift;
        match self.tracker.take_point_move(tick) {
            Some(PointMove::Steady(moved)) => carried = moved,
            Some(PointMove::Sudden(moved)) if self.circle.is_some() => centre.jump = moved,
            Some(_) => self.circle = None,
            None => {}
        }
        let pace = tick.pace_with(centre.jump);
        let next_centre = centre.now + centre.shift;
        let circle = match self.circle.filter(|_| !tick.is_fresh) {
            Some(circle) => circle,
            None => {
                let offset = setpoint.position - if setpoint.is_mid_tick { next_centre } else { centre.now };
                (self.phase, self.joining_for) = (0.0, self.config.join_time);
                if tick.is_fresh {
                    self.spread = 0.0;
                }
                *self
                    .circle
                    .insert(Circle::through(offset, self.config.axis.normalize()).ok_or(Error::OnAxis(tick.handle))?)
            }
        };

        let sign = if self.config.direction == OrbitDirection::Clockwise { -1.0 } else { 1.0 };
        let turns = sign * f64::from(seconds * pace) / f64::from(self.config.period);
        self.phase += turns;
        if self.phase.abs() > 0.5 {
            self.phase -= self.phase.round();
        }
        let radians = |turns: f64| (turns * std::f64::consts::TAU) as Real;
        let radius = self.join(circle.radius, seconds * pace);
        self.circle = Some(Circle { radius, ..circle });
        let offset = circle.offset_at(radians(self.phase), radius);
        setpoint.position = next_centre + offset;
        (setpoint.jump, setpoint.carried, setpoint.target_lost) = (centre.jump, carried, centre.is_lost);
        if self.config.facing.is_some() {
            self.face(tick, setpoint, circle.axis, radians(turns), -offset, seconds);
        }
        if turns.abs() > 0.5 {
            // From one tick to the next it would seem to go backwards, or to stand still.
            setpoint.warning = Some(Excess::Period(self.config.period));
        }
        Ok(GuideStatus::Going)
    }

    fn shift_origin(&mut self, offset: Vector) {
        self.tracker.shift_origin(offset);
    }
}
