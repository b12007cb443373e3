//! The guide for a timed arc.

use rapier3d::prelude::{Real, Vector};

use super::CircleMoveConfig;
use super::clock::Clock;
use super::guide::{Excess, Guide, GuideStatus, MotionTick, Setpoint};
use super::tracker::Tracker;
use crate::math::{Circle, flatten, rotation_by};
use crate::{Error, Target, check};

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Sweep {
    By(Real),
    To(Real),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Arc {
    pub config: CircleMoveConfig,
    tracker: Tracker,
    sweep: Sweep,
    seconds: Real,
    /// The whole angle, once it is known.
    angle: Option<Real>,
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact::pair"))]
    span: [f64; 2],
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))]
    elapsed: f64,
    /// The circle with the body's place at the time `started` as its angle zero.
    circle: Option<Circle>,
    #[cfg_attr(feature = "serde", serde(with = "crate::stored::exact"))]
    started: f64,
}

impl Arc {
    pub fn new(centre: Target, sweep: Sweep, seconds: Real, config: CircleMoveConfig) -> Self {
        let angle = if let Sweep::By(angle) = sweep { Some(angle) } else { None };
        Self {
            config,
            tracker: Tracker::new(centre),
            sweep,
            seconds,
            angle,
            span: [0.0, seconds.into()],
            elapsed: 0.0,
            circle: None,
            started: 0.0,
        }
    }

    pub fn centre(&self) -> Target {
        self.tracker.target()
    }

    /// The same move, not yet begun.
    pub fn rewound(&self) -> Self {
        Self {
            tracker: self.tracker.rewound(),
            span: self.span,
            elapsed: self.span[0],
            ..Self::new(self.centre(), self.sweep, self.seconds, self.config)
        }
    }

    /// The move that retraces as much of this one as has been made, or all of it if it has not begun.
    pub fn reversed(&self) -> Result<Self, Error> {
        let config = CircleMoveConfig { easing: self.config.easing.mirrored(), ..self.config };
        let mut back = Self::new(self.centre(), Sweep::By(-self.angle.ok_or(Error::NotStarted)?), self.seconds, config);
        back.tracker = self.tracker.rewound();
        back.set_clock(self.clock().reversed());
        Ok(back)
    }

    /// The share of the time that has passed.
    pub fn progress(&self) -> Real {
        self.clock().share_at(self.elapsed)
    }

    /// The clock's fields are apart only because of the order in which they are stored.
    #[inline]
    fn clock(&self) -> Clock {
        Clock { seconds: self.seconds, span: self.span, elapsed: self.elapsed }
    }

    #[inline]
    fn set_clock(&mut self, clock: Clock) {
        self.span = clock.span;
        self.elapsed = clock.elapsed;
    }

    /// Measures the circle through `offset`, and with it the angle of a move to a bearing.
    fn measure(&mut self, tick: &MotionTick, offset: Vector) -> Result<Circle, Error> {
        let axis = self.config.axis.normalize();
        let circle = Circle::through(offset, axis).ok_or(Error::OnAxis(tick.handle))?;
        if let (Sweep::To(bearing), None) = (self.sweep, self.angle) {
            let usual = Some(Vector::NEG_Z).filter(|zero| flatten(*zero, axis).length() > 0.01).unwrap_or(Vector::Y);
            self.angle = Some(circle.angle_to(rotation_by(axis * bearing) * self.config.bearing_zero.unwrap_or(usual)));
        }
        (self.circle, self.started) = (Some(circle), self.elapsed);
        Ok(circle)
    }

    pub fn validate(&self) -> Result<(), Error> {
        match self.sweep {
            Sweep::By(angle) => check::signed_angle("angle", angle)?,
            Sweep::To(bearing) => check::signed_angle("bearing", bearing)?,
        }
        check::positive("seconds", self.seconds)?;
        self.config.validate()
    }

    pub fn is_sane(&self) -> bool {
        self.tracker.is_sane()
            && self.angle.is_none_or(Real::is_finite)
            && self.clock().is_sane_with(self.started)
            && self.circle.is_none_or(|circle| circle.is_sane())
    }
}

impl Guide for Arc {
    #[inline(always)]
    fn advance(&mut self, tick: &MotionTick, setpoint: &mut Setpoint, seconds: Real) -> Result<GuideStatus, Error> {
        let mut clock = self.clock();
        if clock.time_left() <= 0.0 {
            return Ok(GuideStatus::Finished { spare: seconds });
        }

        let centre = self.tracker.sight(tick)?;
        let next_centre = centre.now + centre.shift;
        let circle = match self.circle.filter(|_| !tick.is_fresh) {
            Some(circle) => circle,
            None => {
                self.measure(tick, setpoint.position - if setpoint.is_mid_tick { next_centre } else { centre.now })?
            }
        };

        let before = clock.elapsed;
        let status = clock.advance(&tick.along_with(centre.jump), seconds);
        self.set_clock(clock);
        let angle_at = |time| self.angle.unwrap_or(0.0) * self.config.easing.apply(clock.share_at(time));
        let angle = angle_at(self.elapsed);
        setpoint.position = next_centre + circle.offset_at(angle - angle_at(self.started), circle.radius);
        if self.config.turns_body {
            let turn = angle - angle_at(before);
            if turn.abs() > tick.max_turn() {
                setpoint.warning = Some(Excess::Turn(turn.abs()));
            }
            (setpoint.rotation, setpoint.turns) =
                ((rotation_by(circle.axis * turn) * setpoint.rotation).normalize(), true);
        }
        (setpoint.jump, setpoint.carried, setpoint.target_lost) = (centre.jump, centre.shift, centre.is_lost);
        Ok(status)
    }

    fn shift_origin(&mut self, offset: Vector) {
        self.tracker.shift_origin(offset);
    }
}
