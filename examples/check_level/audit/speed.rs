//! Speed and height that a walker's settings, its ground and gravity do not explain.

use footwork::{WalkerEvent, WalkerState};
use rapier3d::prelude::*;

use super::observed::{Nearby, Observed, TUCK_TIME};
use super::stepped::is_walker;

/// Moving this much faster than is explained is being flung, in m/s. It grows with a giant's speed and size.
const FLUNG: Real = 3.0;
const DEFAULT_SPEED: Real = 5.0;
const DEFAULT_HEIGHT: Real = 1.8;

/// A mantle goes up a height and across two radii, at up to this many times that in a second.
const MANTLE_SPEED: Real = 3.0;
/// Cut short, it could coast up this many heights.
const MANTLE_THROW: Real = 1.0;

/// A vault rises at up to this many heights a second, on top of its run.
const VAULT_RISE: Real = 5.0;

/// It climbs, swims or flies at up to this many heights a second.
const FREE_SPEED: Real = 3.4;

pub struct SpeedCheck {
    /// The highest that it has been, or that a jump could take it, since it last stood.
    summit: Real,
    /// The fastest that it has been asked to go, or has been shoved, since then.
    top_speed: Real,
    /// The fastest that its ground or a wind has gone since then, and has risen.
    carried_speed: Real,
    carried_rise: Real,
    /// The hardest that gravity has pulled it since then, as its settings may have changed.
    fall_gravity: Real,
}

impl SpeedCheck {
    pub fn at(feet: Vector) -> Self {
        Self { summit: feet.y, top_speed: 0.0, carried_speed: 0.0, carried_rise: 0.0, fall_gravity: 0.0 }
    }

    pub fn shift_by(&mut self, offset: Vector) {
        self.summit += offset.y;
    }

    pub fn check(&mut self, seen: &Observed<'_>) -> Option<String> {
        let Observed { walker, from, feet, .. } = *seen;
        let world = seen.stepped.world;
        let config = walker.config();
        let dt = world.integration_parameters.dt;
        let gravity = world.gravity.length() * config.air.rise_gravity_factor;
        self.fall_gravity = self.fall_gravity.max(gravity).max(world.gravity.length() * config.air.fall_gravity_factor);
        let pace = config.stride.speed * walker.speed_scale() * config.pace.downhill_factor.max(1.0);
        // Feet that catch an edge step up onto it, on top of the speed of their flight.
        let has_landed = walker.events().iter().any(|event| matches!(event, WalkerEvent::Landed { .. }));
        // Those of a slide step down likewise.
        let most_step = |takes_step: bool| if takes_step { config.ground.step_height } else { 0.0 };
        let is_sliding = walker.state() == WalkerState::CrouchSliding && walker.is_grounded();
        let step = (feet.y - from.y).clamp(-most_step(is_sliding), most_step(has_landed));
        let speed = feet.distance(from + Vector::Y * step) / dt;
        let is_dashing = walker.state() == WalkerState::Dashing;
        let meant = if is_dashing { config.dash.distance / config.dash.duration } else { pace };
        let has_jumped =
            [WalkerEvent::Jumped, WalkerEvent::JumpedOff].iter().any(|jump| walker.events().contains(jump));
        let slope_rise = config.air.slope_rise_share * self.top_speed.max(pace) * config.ground.slope_limit.sin();
        let jump =
            if has_jumped { (config.jump.height.sqrt() + slope_rise / (2.0 * gravity).sqrt()).powi(2) } else { 0.0 };
        self.top_speed = self.top_speed.max(meant);
        self.summit = self.summit.max(from.y + jump);
        if matches!(walker.state(), WalkerState::Hanging | WalkerState::Mantling | WalkerState::Vaulting) {
            self.summit = self.summit.max(feet.y + MANTLE_THROW * config.body.height);
            self.top_speed = self.top_speed.max(MANTLE_SPEED * (config.body.height + 2.0 * config.body.radius));
        }
        if walker.state() == WalkerState::Vaulting {
            self.top_speed = self.top_speed.max(pace.hypot(VAULT_RISE * config.body.height));
        }
        self.allow_for_help(seen, jump, gravity);
        if seen.is_jostled {
            // Two that meet may trade speeds, and that can become height.
            let velocity = walker.velocity(&world.bodies).unwrap_or_default();
            self.top_speed = self.top_speed.max(speed).max(velocity.length());
            self.summit = self.summit.max(feet.y + velocity.y.max(0.0).powi(2) / (2.0 * gravity));
            return None;
        }

        let margin = FLUNG * (config.stride.speed / DEFAULT_SPEED).max(config.body.height / DEFAULT_HEIGHT).max(1.0);
        let fall = self.summit - feet.y.min(from.y);
        let top_speed = self.top_speed + self.carried_speed;
        if speed > (top_speed.powi(2) + 2.0 * self.fall_gravity * fall).sqrt() + margin + seen.tuck_speed() {
            return Some(format!("was flung at {speed:.1} m/s"));
        }
        if feet.y > self.summit + seen.tuck_speed() * TUCK_TIME + config.ground.step_height + (top_speed + margin) * dt
        {
            return Some("gained height off the ground".into());
        }
        if walker.is_grounded() {
            self.summit = self.summit.max(feet.y);
            let is_plain = walker.ground().is_some() && !is_dashing && seen.asked.throw.is_none();
            if is_plain && speed <= (pace + seen.nearby.speed) * 1.01 {
                let Nearby { speed: carried_speed, rise: carried_rise, .. } = seen.nearby;
                *self = Self { top_speed: pace, carried_speed, carried_rise, ..Self::at(feet) };
            }
        }
        None
    }

    /// Takes in the speed and height that come of moving ground, winds, water, ladders and the game's throws.
    fn allow_for_help(&mut self, seen: &Observed<'_>, jump: Real, gravity: Real) {
        use WalkerState::{Climbing, Flying, FreeClimbing, Swimming, Swinging, Zipping};
        self.carried_speed = self.carried_speed.max(seen.nearby.speed).max(seen.asked.carried.length());
        self.carried_rise = self.carried_rise.max(seen.nearby.rise);
        let mut rise = (2.0 * gravity * jump).sqrt();
        if seen.walker.events().contains(&WalkerEvent::JumpedOff) {
            // A jump from a wall goes by its size, however slowly it walks.
            self.top_speed = self.top_speed.max(DEFAULT_SPEED * seen.walker.config().body.height / DEFAULT_HEIGHT);
        }
        for hit in seen.walker.hits() {
            // Another walker can pass on the speed at which they meet, and leave no contact in the solver.
            let other = seen.stepped.body_of(hit.collider).filter(|other| is_walker(other));
            self.carried_speed = other.map_or(0.0, |it| it.linvel().length().max(hit.speed)).max(self.carried_speed);
        }
        if let Some(throw) = seen.asked.throw {
            let level_share =
                if seen.asked.is_root_motion { seen.walker.config().ground.slope_limit.cos() } else { 1.0 };
            self.top_speed = self.top_speed.max(throw.length() / level_share);
            rise = rise.max(throw.y);
        }
        if matches!(seen.walker.state(), Climbing | Flying | FreeClimbing | Swimming | Swinging | Zipping)
            || seen.nearby.water
        {
            let speed = FREE_SPEED * seen.walker.config().body.height * seen.walker.speed_scale().max(1.0);
            self.top_speed = self.top_speed.max(speed);
            rise = rise.max(speed);
        }
        if seen.nearby.wind && seen.nearby.rise > 0.0 {
            // An updraught is a force, so it adds to whatever rise the walker has.
            rise = rise.max(seen.velocity().y);
        }
        if rise > 0.0 || seen.nearby.rise > 0.0 {
            self.summit = self.summit.max(seen.from.y + (rise + self.carried_rise).powi(2) / (2.0 * gravity));
        }
    }
}
