//! A paper plane's flight, with no body: launch, flourish and pursuit.

use rapier3d::glamx::Vec3A;
use rapier3d::prelude::{Real, Rotation, Vector};

use super::aim::RelativeTarget;
use crate::check::LARGEST;
use crate::math::*;
use crate::motion::HomingConfig;
use crate::motion::facing::Frame;
use crate::motion::guide::{Excess, MotionTick};

/// How fast a planar flight regains its height, in 1/s.
const HEIGHT_GAIN: Real = 5.0;
/// Wings whose tips are within this sine of level are level.
const LEVEL_WINGS: Real = 1.0e-4;
/// A nose within this many radians of level is level, and a target within this many of the nose is dead ahead.
const LEVEL_NOSE: Real = 1.0e-3;
const DEAD_AHEAD: Real = 1.0e-4;
/// It flies at no more than this share of rapier's top speed.
const SHARE_OF_CAP: Real = 0.999;
/// A point more than this many turning radii away is outside the turning circle, with a margin.
pub(super) const TURNING_REACH: Real = 2.3;
/// It turns away from a point that is this many arrival radii inside that circle, until it is only this many.
const ESCAPE_FROM: Real = 0.95;
const ESCAPE_UNTIL: Real = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Phase {
    Launch {
        flourish: Real,
    },
    /// The angle left is signed.
    Flourish {
        left: Real,
    },
    Pursuit,
    /// Turning away from a target that is too close to turn towards.
    Escape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Glider {
    phase: Phase,
    pub speed: Real,
    /// The height that a planar flight holds.
    pub height: Real,
    pub attitude: [Real; 4],
}

impl Glider {
    pub fn launch(
        config: &HomingConfig,
        frame: &Frame,
        flourish: Option<Real>,
        position: Vector,
        rotation: Rotation,
    ) -> Self {
        let (phase, factor) = match flourish {
            Some(flourish) => (Phase::Launch { flourish }, config.flourish.launch_factor),
            None => (Phase::Pursuit, config.cruise_factor),
        };
        Self { phase, speed: config.speed * factor, height: position.dot(frame.up), attitude: rotation.to_array() }
    }

    #[inline]
    pub fn attitude(&self) -> Rotation {
        Rotation::from_array(self.attitude)
    }

    #[inline]
    pub fn set_attitude(&mut self, rotation: Rotation) {
        self.attitude = renormalised(rotation).to_array();
    }

    #[inline]
    pub fn is_pursuing(&self) -> bool {
        matches!(self.phase, Phase::Pursuit)
    }

    #[inline]
    pub fn is_homing(&self) -> bool {
        matches!(self.phase, Phase::Pursuit | Phase::Escape)
    }

    /// Flies for `seconds` after `target`. Returns the move, and any cap that held it back.
    #[inline(always)]
    pub fn fly(
        &mut self,
        config: &HomingConfig,
        frame: &Frame,
        tick: &MotionTick,
        position: Vector,
        target: &RelativeTarget,
        seconds: Real,
    ) -> (Vector, Option<Excess>) {
        let nose = self.nose(frame);
        let offset = target.offset;
        let wanted_speed = self.accelerate(config, seconds);
        let cap = tick.view.parameters.max_linear_velocity();
        let speed = wanted_speed.min(cap * SHARE_OF_CAP);
        let (mut step, wanted_turn) = (speed * seconds, config.turn_rate * seconds);
        let most = wanted_turn.min(tick.max_turn()).min(PI / 2.0);

        let (axis, angle) = if self.is_homing() {
            self.pursue(config, frame, nose, target.aim(tick, frame.up, position, speed), step, most)
        } else {
            self.flourish(config, frame, nose, offset, most)
        };
        let heading = self.turn(nose, axis, angle);
        if self.is_homing() && target.is_still() {
            step = stop_short(step, heading, offset, config.arrival_radius);
        }
        let mut shift = heading * step;
        if config.planar {
            let regained =
                (self.height - position.dot(frame.up)) * HEIGHT_GAIN * seconds / (1.0 + HEIGHT_GAIN * seconds);
            shift = flatten(shift, frame.up) + frame.up * regained;
        }
        if config.bank_angle > 0.0 || !self.has_level_wings(frame, nose) {
            self.roll(config, frame, tick, axis * angle, most, seconds);
        }

        let warning = match () {
            () if wanted_speed > cap => Some(Excess::Speed(wanted_speed)),
            () if wanted_turn > tick.max_turn() && angle.abs() >= tick.max_turn() => Some(Excess::Turn(wanted_turn)),
            () => None,
        };
        (shift, warning)
    }

    #[inline]
    pub fn nose(&self, frame: &Frame) -> Vector {
        turned(self.attitude(), frame.local_nose.into()).into()
    }

    /// Turns its `nose` by `angle` about `axis`, and returns the heading half-way through, which the chord runs along.
    #[inline]
    pub fn turn(&mut self, nose: Vector, axis: Vector, angle: Real) -> Vector {
        let (sin, cos) = sin_cos(0.5 * angle);
        let (nose, axis) = (Vec3A::from(nose), Vec3A::from(axis));
        self.set_attitude(Rotation::from_vec4((axis * sin).extend(cos)) * self.attitude());
        (nose * cos + axis.cross(nose) * sin).into()
    }

    /// Whether it is neither banked nor upside down.
    #[inline]
    pub fn has_level_wings(&self, frame: &Frame, nose: Vector) -> bool {
        let wing = turned(self.attitude(), frame.local_right.into());
        let up = Vec3A::from(frame.up);
        wing.dot(up).abs() <= LEVEL_WINGS && wing.cross(nose.into()).dot(up) >= 0.0
    }

    /// Moves the speed on, and returns its mean over the time.
    #[inline]
    fn accelerate(&mut self, config: &HomingConfig, seconds: Real) -> Real {
        let wanted = config.speed * if self.is_homing() { config.cruise_factor } else { config.flourish.top_factor };
        let before = if config.acceleration.is_some() { self.speed } else { wanted };
        self.speed = before + within(wanted - before, config.acceleration.unwrap_or(0.0) * seconds);
        (before + self.speed) / 2.0
    }

    /// The axis and the angle of this tick's turn towards `aim`.
    #[inline(always)]
    pub fn pursue(
        &mut self,
        config: &HomingConfig,
        frame: &Frame,
        nose: Vector,
        aim: Vector,
        step: Real,
        most: Real,
    ) -> (Vector, Real) {
        let (axis, angle) = turn_onto(nose, aim, frame.up);
        let distance = aim.length();
        // Turning towards a point inside the turning circle goes round it for ever. The shortest way there turns
        // away until the point is on the circle, or near enough to arrive.
        let allowed = config.arrival_radius * if self.phase == Phase::Escape { ESCAPE_UNTIL } else { ESCAPE_FROM };
        let is_near = distance * most < TURNING_REACH * step;
        let escapes = is_near && depth_in_turn(distance, angle, turning_radius(step, most)) > allowed;
        self.phase = if escapes { Phase::Escape } else { Phase::Pursuit };
        // In the last two steps, follow the arc through the point, so that the chord meets it.
        let arc = if distance < 2.0 * step { (2.0 * step / distance).min(2.0) } else { 1.0 };
        (axis, if escapes { -most } else { (angle * arc).min(most) })
    }

    /// The turn during the launch and the flourish. Levelling the nose comes first.
    fn flourish(
        &mut self,
        config: &HomingConfig,
        frame: &Frame,
        nose: Vector,
        offset: Vector,
        most: Real,
    ) -> (Vector, Real) {
        let level = flatten(nose, frame.up).try_normalize().unwrap_or_else(|| frame.up.any_orthonormal_vector());
        if let Phase::Launch { flourish } = self.phase
            && self.speed >= config.speed * config.flourish.turn_in_factor
        {
            let side = short_way(unit_signed_angle(level, flatten(offset, frame.up), frame.up));
            self.phase = Phase::Flourish { left: if side < -DEAD_AHEAD { -flourish } else { flourish } };
        }
        let (axis, pitch) = turn_onto(nose, level, frame.up);
        match self.phase {
            Phase::Flourish { left } if pitch < LEVEL_NOSE => {
                let yaw = within(left, most);
                self.phase = if yaw == left { Phase::Pursuit } else { Phase::Flourish { left: left - yaw } };
                (flatten(frame.up, nose).normalize(), yaw)
            }
            _ => (axis, pitch.min(most)),
        }
    }

    /// Rolls towards level wings, or towards the bank for `turn`.
    fn roll(
        &mut self,
        config: &HomingConfig,
        frame: &Frame,
        tick: &MotionTick,
        turn: Vector,
        most: Real,
        seconds: Real,
    ) {
        let bank = -config.bank_angle * turn.dot(frame.up) / most;
        // Without banking, the body as a whole keeps to the turn rate.
        let limit = if config.bank_angle > 0.0 { tick.max_turn() } else { most };
        let spare = (limit * limit - turn.length_squared()).max(0.0).sqrt();
        if let Some(rolled) = frame.rolled(self.attitude(), bank, spare, seconds) {
            self.set_attitude(rolled);
        }
    }

    pub fn is_sane(&self) -> bool {
        let angle = match self.phase {
            Phase::Launch { flourish: angle } | Phase::Flourish { left: angle } => angle,
            Phase::Pursuit | Phase::Escape => 0.0,
        };
        angle.is_finite()
            && (0.0..=LARGEST).contains(&self.speed)
            && self.height.is_finite()
            && self.attitude().is_normalized()
    }
}

/// Shortens a step that would go right through the sphere of arrival, so that it ends inside.
#[inline]
fn stop_short(step: Real, heading: Vector, offset: Vector, radius: Real) -> Real {
    let nearest = offset.dot(heading);
    let passes = nearest > 0.0 && nearest < step && (offset - heading * nearest).length_squared() <= radius * radius;
    if passes && (offset - heading * step).length_squared() > radius * radius { nearest } else { step }
}
