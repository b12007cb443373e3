//! The guide for a homing flight: it ties the glider to a real body and a real target.

mod aim;
mod cruise;
mod glider;

use aim::RelativeTarget;
use glider::Glider;
use rapier3d::glamx::Vec3A;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::HomingConfig;
use super::facing::Frame;
use super::follower::RIGHTING_RATE;
use super::guide::{Guide, GuideStatus, MotionTick, Setpoint};
use super::tracker::Tracker;
use crate::check::is_sane;
use crate::math::turn_between;
use crate::{Error, Target, View};

/// A body that has been turned further than this from the glider's attitude, as the cosine of half the angle, has
/// been knocked. Smaller errors come from the integrator, and must not bend the path.
const KNOCKED: Real = 0.997;
/// A body that spins towards its attitude at this share of the follower's rate is being turned back by that.
const RIGHTING_SHARE: Real = 0.25;
const MOST_PREDICTED_TICKS: Real = 1.0e5;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Flight {
    config: HomingConfig,
    frame: Frame,
    pub tracker: Tracker,
    /// The flourish for this flight.
    flourish: Option<Real>,
    glider: Option<Glider>,
    /// Where the target was from the body when the last tick began, if that tick could arrive.
    last_offset: Option<Vector>,
    /// Where the flight began.
    pub origin: Option<Vector>,
}

impl Flight {
    pub fn new(target: Target, config: HomingConfig) -> Self {
        let (frame, tracker, flourish) = (frame_for(&config), Tracker::new(target), config.flourish.angle);
        Self { config, frame, tracker, flourish, glider: None, last_offset: None, origin: None }
    }

    pub fn config(&self) -> &HomingConfig {
        &self.config
    }

    pub fn set_config(&mut self, config: HomingConfig) {
        if self.glider.is_none() && config.flourish.angle != self.config.flourish.angle {
            self.flourish = config.flourish.angle;
        }
        (self.config, self.frame) = (config, frame_for(&config));
    }

    #[inline]
    pub fn set_target(&mut self, target: Target) {
        if self.tracker.set_target(target) {
            self.last_offset = None;
        }
    }

    pub fn restart(&mut self, flourish: Option<Real>) {
        (self.flourish, self.glider, self.last_offset, self.origin) = (flourish, None, None, None);
    }

    /// The same flight, not yet begun.
    pub fn rewound(&self) -> Self {
        let mut flight = self.clone();
        flight.restart(self.flourish);
        // Were each round to return to where the last one stopped short, a patrol would creep.
        (flight.tracker, flight.origin) = (self.tracker.rewound(), self.origin);
        flight
    }

    pub fn speed(&self) -> Real {
        self.glider.map_or(0.0, |glider| glider.speed)
    }

    /// The glider as it now stands, for a body at `position` and `rotation`.
    #[inline]
    fn glider_at(&self, tick: &MotionTick, position: Vector, rotation: Rotation) -> Glider {
        let Some(mut glider) = self.glider else {
            return Glider::launch(&self.config, &self.frame, self.flourish, position, rotation);
        };
        if glider.attitude().dot(rotation).abs() < KNOCKED && !is_tumbling(tick, glider.attitude()) {
            glider.set_attitude(rotation);
        }
        if tick.is_fresh || tick.teleport != Vector::ZERO || !self.config.planar {
            glider.height = position.dot(self.frame.up);
        }
        glider
    }

    /// The target as the flight sees it from `position`.
    #[inline]
    fn offset(&self, vector: Vector) -> Vector {
        if self.config.planar { crate::math::flatten(vector, self.frame.up) } else { vector }
    }

    /// The places that the body will pass through, one for each tick, if the target stays where it is.
    pub fn preview(&self, view: &View<'_>, handle: RigidBodyHandle, seconds: Real) -> Result<Vec<Vector>, Error> {
        let tick = MotionTick {
            view,
            handle,
            body: view.movable(handle, true)?,
            pace: 1.0,
            on_path: true,
            is_fresh: false,
            is_undisturbed: true,
            teleport: Vector::ZERO,
        };
        let (target, mut position) = (self.tracker.clone().sight(&tick)?.now, tick.body.translation());
        let (mut glider, mut last) = (self.glider_at(&tick, position, *tick.body.rotation()), self.last_offset);
        let mut path = vec![position];
        let ticks = if view.advances()? { (seconds / view.dt).min(MOST_PREDICTED_TICKS) as usize } else { 0 };
        for _ in 0..ticks {
            let offset = self.offset(target - position);
            if glider.is_homing() && passes_within(last.replace(offset), offset, self.config.arrival_radius) {
                break;
            }
            position +=
                glider.fly(&self.config, &self.frame, &tick, position, &RelativeTarget::still(offset), view.dt).0;
            path.push(position);
        }
        Ok(path)
    }

    pub fn is_sane(&self) -> bool {
        self.tracker.is_sane()
            && self.frame.is_sane()
            && self.flourish.is_none_or(|angle| angle >= 0.0 && angle.is_finite())
            && self.glider.is_none_or(|glider| glider.is_sane())
            && self.last_offset.into_iter().chain(self.origin).all(is_sane)
    }
}

impl Guide for Flight {
    #[inline]
    fn advance_quickly(&mut self, view: &View<'_>, body: &RigidBody) -> Option<(Vec3A, Rotation)> {
        self.cruise(view, body)
    }

    fn advance(&mut self, tick: &MotionTick, setpoint: &mut Setpoint, seconds: Real) -> Result<GuideStatus, Error> {
        if tick.is_fresh {
            self.last_offset = None;
        }
        let target = self.tracker.sight(tick)?;
        tick.start_from_body(setpoint);
        setpoint.target_lost = target.is_lost;
        self.origin.get_or_insert(setpoint.position);
        let mut glider = self.glider_at(tick, setpoint.position, setpoint.rotation);

        let offset = self.offset(target.now - setpoint.position);
        if glider.is_homing() {
            // Neither a plane nor a target that was teleported has passed through what lies between.
            let last = self
                .last_offset
                .replace(offset)
                .filter(|_| target.jump == Vector::ZERO && tick.teleport == Vector::ZERO);
            if passes_within(last, offset, self.config.arrival_radius)
                || self.tracker.target().body().is_some_and(|body| touches(tick, body))
            {
                return Ok(GuideStatus::Finished { spare: seconds });
            }
        }
        let relative =
            RelativeTarget::seen(tick, offset, &target, self.tracker.target().body(), |shift| self.offset(shift));
        let (shift, warning) = glider.fly(&self.config, &self.frame, tick, setpoint.position, &relative, seconds);
        (setpoint.position, setpoint.rotation, setpoint.turns) = (setpoint.position + shift, glider.attitude(), true);
        if warning.is_some() {
            setpoint.warning = warning;
        }
        self.glider = Some(glider);
        Ok(GuideStatus::Going)
    }

    fn shift_origin(&mut self, offset: Vector) {
        self.tracker.shift_origin(offset);
        self.origin = self.origin.map(|origin| origin + offset);
        if let Some(glider) = &mut self.glider {
            glider.height += offset.dot(self.frame.up);
        }
    }
}

fn frame_for(config: &HomingConfig) -> Frame {
    Frame::new(config.up, config.local_forward, config.local_up)
}

/// Whether the body is off `attitude` because something that it touches is rolling it, or is on its way back from that.
///
/// To take that for a new heading would fly it into the floor again.
#[cold]
fn is_tumbling(tick: &MotionTick, attitude: Rotation) -> bool {
    let pairs = |collider: &ColliderHandle| tick.view.contacts_of(*collider);
    let is_touching = tick.body.colliders().iter().flat_map(pairs).any(ContactPair::has_any_active_contact);
    let way_back = turn_between(*tick.body.rotation(), attitude).normalize_or_zero();
    let righting = RIGHTING_RATE.min(tick.max_turn() / tick.view.dt);
    !tick.is_fresh && (is_touching || tick.body.angvel().dot(way_back) > RIGHTING_SHARE * righting)
}

/// Whether an offset came within `radius` of zero on its way from `last` to `now`.
#[inline]
fn passes_within(last: Option<Vector>, now: Vector, radius: Real) -> bool {
    let back = last.map_or(Vector::ZERO, |last| last - now);
    let closing = -now.dot(back);
    let share = if closing > 0.0 { (closing / back.length_squared()).min(1.0) } else { 0.0 };
    (now + back * share).length_squared() <= radius * radius
}

/// Whether the body touches a solid collider of the target's. Rapier's own contacts are a step old, and it finds
/// none between kinematic bodies.
fn touches(tick: &MotionTick, target: RigidBodyHandle) -> bool {
    let view = tick.view;
    let Some(target) = view.bodies.get(target) else { return false };
    let margin = view.parameters.prediction_distance();
    let collider = |handle: &ColliderHandle| view.colliders.get(*handle);
    target.colliders().iter().filter_map(collider).filter(|theirs| !theirs.is_sensor() && theirs.is_enabled()).any(
        |theirs| {
            let bounds = theirs.compute_aabb().loosened(margin);
            tick.body
                .colliders()
                .iter()
                .filter_map(collider)
                .filter(|ours| ours.compute_aabb().intersects(&bounds))
                .any(|ours| {
                    let between = ours.position().inv_mul(theirs.position());
                    let gap = view.narrow_phase().query_dispatcher().distance(&between, ours.shape(), theirs.shape());
                    gap.is_ok_and(|gap| gap.distance <= margin)
                })
        },
    )
}
