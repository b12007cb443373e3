//! A paper plane's flight, with no body: launch, flourish and pursuit.

use rapier3d::prelude::{Real, Rotation, Vector};

use crate::math::*;
use crate::motion::HomingConfig;
use crate::motion::guide::{Excess, Leg};

/// How fast the wings roll to their bank, and how fast a planar flight regains its height, in 1/s.
const ROLL_GAIN: Real = 8.0;
const HEIGHT_GAIN: Real = 5.0;

/// The axes in the settings, as unit vectors at right angles.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Frame {
    pub up: Vector,
    pub local_nose: Vector,
    pub local_right: Vector,
}

impl Frame {
    pub fn new(config: &HomingConfig) -> Self {
        let local_nose = config.local_forward.normalize();
        let across = |axis: Vector| Some(flatten(axis.normalize(), local_nose)).filter(|flat| flat.length() > 0.01);
        let local_top = across(config.local_up).or(across(Vector::Z)).unwrap_or(Vector::Y).normalize();
        Self { up: config.up.normalize(), local_nose, local_right: local_nose.cross(local_top) }
    }

    pub fn is_sane(&self) -> bool {
        [self.up, self.local_nose, self.local_right].into_iter().all(Vector::is_normalized)
    }
}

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

#[derive(Clone, Copy, Debug)]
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

    /// Flies for `seconds` after a target at an offset and a velocity. Returns the move, and any cap that held it back.
    #[inline(always)]
    pub fn fly(
        &mut self,
        config: &HomingConfig,
        frame: &Frame,
        leg: &Leg,
        position: Vector,
        [offset, velocity]: [Vector; 2],
        seconds: Real,
    ) -> (Vector, Option<Excess>) {
        let nose = self.attitude() * frame.local_nose;
        let (wanted_speed, cap) = (self.accelerate(config, seconds), leg.view.parameters.max_linear_velocity());
        let speed = wanted_speed.min(cap * 0.999);
        let (mut step, wanted_turn) = (speed * seconds, config.turn_rate * seconds);
        let most = wanted_turn.min(leg.max_turn()).min(PI / 2.0);

        let (axis, angle) = if self.is_homing() {
            let aim = if velocity == Vector::ZERO { offset } else { intercept(offset, velocity, speed) };
            self.pursue(config, frame, nose, aim, step, most)
        } else {
            self.flourish(config, frame, nose, offset, most)
        };
        // The chord of a turn runs along the heading half-way through it.
        let (sin, cos) = sin_cos(angle / 2.0);
        let heading = rotate_about(nose, axis, (sin, cos));
        if self.is_homing() && velocity == Vector::ZERO {
            step = stop_short(step, heading, offset, config.arrival_radius);
        }
        let mut shift = heading * step;
        if config.planar {
            let regained =
                (self.height - position.dot(frame.up)) * HEIGHT_GAIN * seconds / (1.0 + HEIGHT_GAIN * seconds);
            shift = flatten(shift, frame.up) + frame.up * regained;
        }
        self.set_attitude(Rotation::from_xyzw(axis.x * sin, axis.y * sin, axis.z * sin, cos) * self.attitude());
        let right_wing = self.attitude() * frame.local_right;
        if config.bank_angle > 0.0
            || right_wing.dot(frame.up).abs() > 1.0e-4
            || right_wing.cross(nose).dot(frame.up) < 0.0
        {
            self.roll(config, frame, leg, axis * angle, most, seconds);
        }

        let warning = match () {
            () if wanted_speed > cap => Some(Excess::Speed(wanted_speed)),
            () if wanted_turn > leg.max_turn() && angle.abs() >= leg.max_turn() => Some(Excess::Turn(wanted_turn)),
            () => None,
        };
        (shift, warning)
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
    fn pursue(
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
        let allowed = config.arrival_radius * if self.phase == Phase::Escape { 0.5 } else { 0.95 };
        let is_near = distance * most < 2.3 * step;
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
            self.phase = Phase::Flourish { left: if side < -1.0e-4 { -flourish } else { flourish } };
        }
        let (axis, pitch) = turn_onto(nose, level, frame.up);
        match self.phase {
            Phase::Flourish { left } if pitch < 1.0e-3 => {
                let yaw = within(left, most);
                self.phase = if yaw == left { Phase::Pursuit } else { Phase::Flourish { left: left - yaw } };
                (flatten(frame.up, nose).normalize(), yaw)
            }
            _ => (axis, pitch.min(most)),
        }
    }

    /// Rolls towards level wings, or towards the bank for `turn`.
    fn roll(&mut self, config: &HomingConfig, frame: &Frame, leg: &Leg, turn: Vector, most: Real, seconds: Real) {
        let attitude = self.attitude();
        let nose = attitude * frame.local_nose;
        // This shrinks to nothing as the nose nears the vertical, where level has no meaning.
        let sky = flatten(frame.up, nose);
        let bank = -config.bank_angle * turn.dot(frame.up) / most;
        let error = unit_signed_angle((attitude * frame.local_right).cross(nose), sky, nose) + bank;
        if error.abs() < 1.0e-5 {
            return;
        }
        // Without banking, the body as a whole keeps to the turn rate.
        let limit = if config.bank_angle > 0.0 { leg.max_turn() } else { most };
        let spare = (limit * limit - turn.length_squared()).max(0.0).sqrt() * 0.99;
        let roll = error * sky.length_squared() * ROLL_GAIN * seconds / (1.0 + ROLL_GAIN * seconds);
        self.set_attitude(rotation_by(nose * within(roll, spare)) * attitude);
    }

    pub fn is_sane(&self) -> bool {
        let angle = match self.phase {
            Phase::Launch { flourish: angle } | Phase::Flourish { left: angle } => angle,
            Phase::Pursuit | Phase::Escape => 0.0,
        };
        angle.is_finite()
            && (0.0..=1.0e9).contains(&self.speed)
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
