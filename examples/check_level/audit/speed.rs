//! Speed and height that a walker's settings, its ground and gravity do not explain.

use footwork::{Controller, Walker, WalkerEvent, WalkerState};
use rapier3d::prelude::*;

/// Moving this much faster than is explained is being flung, in m/s. It grows with a giant's speed.
const FLUNG: Real = 3.0;
const DEFAULT_SPEED: Real = 5.0;

/// A mantle goes up a height and across two radii, at up to this many times that in a second.
const MANTLE_SPEED: Real = 3.0;
/// Cut short, it could coast up this many heights.
const MANTLE_THROW: Real = 1.0;

pub struct SpeedCheck {
    /// The highest that it has been, or that a jump could take it, since it last stood.
    summit: Real,
    /// The fastest that it has been asked to go, or has been shoved, since then.
    top_speed: Real,
}

impl SpeedCheck {
    pub fn at(feet: Vector) -> Self {
        Self { summit: feet.y, top_speed: 0.0 }
    }

    pub fn check(&mut self, world: &PhysicsWorld, walker: &Walker, from: Vector, is_jostled: bool) -> Option<String> {
        let config = walker.config();
        let dt = world.integration_parameters.dt;
        let gravity = world.gravity.length();
        let feet = world.bodies[walker.body()].translation();
        let speed = feet.distance(from) / dt;
        let is_dashing = walker.state() == WalkerState::Dashing;
        let meant = if is_dashing { config.dash.distance / config.dash.duration } else { config.stride.speed };
        let has_jumped =
            [WalkerEvent::Jumped, WalkerEvent::JumpedOff].iter().any(|jump| walker.events().contains(jump));
        let jump = if has_jumped { config.jump.height } else { 0.0 };
        self.top_speed = self.top_speed.max(meant);
        self.summit = self.summit.max(from.y + jump);
        if matches!(walker.state(), WalkerState::Hanging | WalkerState::Mantling) {
            self.summit = self.summit.max(feet.y + MANTLE_THROW * config.body.height);
            self.top_speed = self.top_speed.max(MANTLE_SPEED * (config.body.height + 2.0 * config.body.radius));
        }
        if is_jostled {
            // Two that meet may trade speeds, and that can become height.
            let velocity = walker.velocity(&world.bodies).unwrap_or_default();
            self.top_speed = self.top_speed.max(speed).max(velocity.length());
            self.summit = self.summit.max(feet.y + velocity.y.max(0.0).powi(2) / (2.0 * gravity));
            return None;
        }

        let margin = FLUNG * (config.stride.speed / DEFAULT_SPEED).max(1.0);
        let fall = self.summit - feet.y.min(from.y);
        if speed > (self.top_speed.powi(2) + 2.0 * gravity * fall).sqrt() + margin {
            return Some(format!("was flung at {speed:.1} m/s"));
        }
        if feet.y > self.summit + config.ground.step_height + (self.top_speed + margin) * dt {
            return Some("gained height off the ground".into());
        }
        if walker.is_grounded() {
            self.summit = self.summit.max(feet.y);
            if speed <= config.stride.speed * 1.01 && !is_dashing {
                *self = Self::at(feet);
            }
        }
        None
    }
}
