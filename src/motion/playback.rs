//! What every motion does round its guide: checks, pausing, status and events.

use arrayvec::ArrayVec;
use rapier3d::prelude::{RigidBodyHandle, RigidBodyType, Vector};

use super::follower::Follower;
use super::guide::{Guide, GuideStatus};
use super::{MotionEvent, Status};
use crate::{Error, Plan, View, check};

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Pilot"))]
pub(super) struct Playback {
    pub body: RigidBodyHandle,
    follower: Follower,
    paused: bool,
    done: bool,
    target_lost: bool,
    events: ArrayVec<MotionEvent, 4>,
}

impl Playback {
    pub fn new(body: RigidBodyHandle) -> Self {
        Self {
            body,
            follower: Follower::default(),
            paused: false,
            done: false,
            target_lost: false,
            events: ArrayVec::new(),
        }
    }

    pub fn status(&self) -> Status {
        match self {
            Self { done: true, .. } => Status::Done,
            Self { paused: true, .. } => Status::Paused,
            Self { follower, .. } if follower.is_blocked() => Status::Blocked,
            Self { target_lost: true, .. } => Status::TargetLost,
            _ => Status::Running,
        }
    }

    pub fn events(&self) -> &[MotionEvent] {
        &self.events
    }

    pub fn set_paused(&mut self, paused: bool) {
        if std::mem::replace(&mut self.paused, paused) != paused {
            self.let_go();
        }
    }

    /// Forgets the body's path, so that the guide takes it up again from wherever the body is.
    pub fn let_go(&mut self) {
        self.follower = Follower::default();
    }

    pub fn shift_origin(&mut self, guide: &mut impl Guide, offset: Vector) {
        if check::is_sane(offset) {
            self.follower.shift_origin(offset);
            guide.shift_origin(offset);
        }
    }

    #[inline(always)]
    pub fn plan(&mut self, view: &View<'_>, guide: &mut impl Guide) -> Plan {
        self.events.clear();
        if let Some(body) = view.bodies.get(self.body)
            && !(self.done | self.paused | self.target_lost) & view.is_ticking() & body.is_enabled()
            && matches!(body.body_type(), RigidBodyType::Dynamic | RigidBodyType::KinematicVelocityBased)
            && self.follower.is_undisturbed(view, body)
            && let Some((position, rotation)) = guide.advance_quickly(view, body)
        {
            return self.follower.keep_on(view, self.body, body, position, rotation);
        }
        self.plan_in_full(view, guide)
    }

    #[inline]
    pub fn plan_in_full(&mut self, view: &View<'_>, guide: &mut impl Guide) -> Plan {
        let body = match view.movable(self.body, true).and_then(|body| Ok(view.advances()?.then_some(body))) {
            Ok(Some(body)) => body,
            Ok(None) => return Plan::new(self.body),
            Err(error) => {
                self.let_go();
                return Plan::new(self.body).with_error(error);
            }
        };
        if self.done || self.paused {
            return self.follower.hold(view, self.body, body);
        }
        let was_blocked = self.follower.is_blocked();
        let (tick, mut setpoint) = self.follower.begin(view, self.body, body);
        let status = match guide.advance(&tick, &mut setpoint, view.dt) {
            Ok(status) => status,
            Err(error) => return self.follower.hold(view, self.body, body).with_error(error),
        };
        if !std::mem::replace(&mut self.target_lost, setpoint.target_lost) && setpoint.target_lost {
            self.events.push(MotionEvent::TargetLost);
        }
        self.events.extend(setpoint.step_started.map(MotionEvent::StepStarted));
        // It is done only once a tick finds nothing left to do, so that `Done` means there and at rest.
        if matches!(status, GuideStatus::Finished { spare } if spare >= view.dt)
            && (tick.on_path || setpoint.follows_body)
        {
            self.done = true;
            self.events.push(MotionEvent::Finished);
            return self.follower.hold(view, self.body, body);
        }
        if self.follower.is_blocked() && !was_blocked {
            self.events.push(MotionEvent::Blocked);
        }
        self.follower.pursue(&tick, setpoint)
    }

    /// Checks a stored playback, given whether its guide's memory is sound.
    pub fn validate(&self, guide_is_sane: bool) -> Result<(), Error> {
        check::require(guide_is_sane && self.follower.is_sane(), "memory", "out of range", "as a controller stored it")
    }
}

/// Gives a motion the methods that all of them share, and makes it a controller.
macro_rules! motion_methods {
    ($name:ident, $guide:ident) => {
        impl $name {
            /// How it is getting on, as of the last update.
            pub fn status(&self) -> $crate::Status {
                self.playback.status()
            }

            /// What happened in the last update.
            pub fn events(&self) -> &[$crate::MotionEvent] {
                self.playback.events()
            }

            /// Stops its clock. The body is held still while the controller is updated.
            pub fn pause(&mut self) {
                self.playback.set_paused(true);
            }

            /// Carries on from wherever the body now is.
            pub fn resume(&mut self) {
                self.playback.set_paused(false);
            }
        }

        impl $crate::Controller for $name {
            fn body(&self) -> rapier3d::prelude::RigidBodyHandle {
                self.playback.body
            }

            #[inline]
            fn plan(&mut self, view: &$crate::View<'_>) -> $crate::Plan {
                self.playback.plan(view, &mut self.$guide)
            }

            fn shift_origin(&mut self, offset: rapier3d::prelude::Vector) {
                self.playback.shift_origin(&mut self.$guide, offset);
            }

            fn release(&mut self, physics: &mut dyn $crate::AsPhysics) {
                self.playback.let_go();
                // A body that is already gone needs no waking.
                let _ = $crate::Plan::new(self.playback.body).with_wake(true).apply(physics);
            }
        }
    };
}

pub(super) use motion_methods;
