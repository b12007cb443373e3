//! Swinging on ropes.

use rapier3d::prelude::{Real, Vector};

use super::hold::{HeldPlace, Hold, is_struck};
use super::line::{Line, Reach, hands, touches_down};
use super::rebound::jump_off;
use super::stick::push;
use super::{check_state, settings_methods, state_methods};
use crate::check::is_sane;
use crate::math::{capped, within};
use crate::packed::packed;
use crate::stored::stored;
use crate::{Ability, CancelReason, Error, Movement, Senses, Surface, WalkerState, check};

/// It climbs no nearer to the top than this many radii.
const SHORTEST: Real = 2.0;
/// It loses a rope that it is forced this many radii along.
const LOSING_REACH: Real = 3.0;
/// It makes up a lesser error at this many m/s, for a default walker.
const SETTLING_SPEED: Real = 2.0;
/// Pumping takes it no higher than where the rope has this cosine with the way down.
const WIDEST_SWING: Real = 0.35;

/// How a walker swings on ropes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RopeConfig {
    /// How hard the stick pumps a swing, in m/s². Default: 2.5.
    pub pumping: Real,
    /// The share of its speed that a swing loses each second. Default: 0.2.
    pub damping: Real,
    /// Its speed up and down a rope at full throttle, in m/s. Default: 1.5.
    pub climb_speed: Real,
    /// The upward speed that a jump adds to its swing, in m/s. Default: 2.5.
    pub jump_off_speed: Real,
}

stored!(settings RopeConfig, format 1 { pumping: Real, damping: Real, climb_speed: Real, jump_off_speed: Real });

impl Default for RopeConfig {
    fn default() -> Self {
        Self { pumping: 2.5, damping: 0.2, climb_speed: 1.5, jump_off_speed: 2.5 }
    }
}

impl RopeConfig {
    /// Multiplies its lengths, speeds and accelerations by `factor`.
    #[must_use]
    pub fn scaled(mut self, factor: Real) -> Self {
        self.pumping *= factor;
        self.climb_speed *= factor;
        self.jump_off_speed *= factor;
        self
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::not_negative("ropes.pumping", self.pumping)?;
        check::not_negative("ropes.damping", self.damping)?;
        check::not_negative("ropes.climb_speed", self.climb_speed)?;
        check::not_negative("ropes.jump_off_speed", self.jump_off_speed)
    }
}

/// Catches sensors whose surface is [`Surface::rope`] from the air, and is then [`Swinging`](WalkerState::Swinging).
///
/// The stick pumps, and jump lets go with its speed. While crouch is held it slides down, or climbs if the stick points ahead. An
/// upward or downward part of the direction climbs too. The sensor stays where it is: draw the rope from [`anchor`](Self::anchor).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RopeSwing {
    config: RopeConfig,
    swing: Option<Swing>,
    reach: Reach,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Swing {
    /// The place of its hands, as the rope's sensor goes along.
    grip: Hold,
    /// Where the top was in the world, and how far from it the hands are.
    anchor: Vector,
    length: Real,
}

packed!(struct Swing { grip, anchor, length });

stored!(RopeSwing, format 1 { config: RopeConfig, swing: Option<Swing>, reach: Reach });
settings_methods!(RopeSwing, RopeConfig);

impl Ability for RopeSwing {
    state_methods!(swing, reach);

    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        if self.swing.is_some() {
            self.go_on(senses, movement);
        } else if let Some(rope) = self.reach.find(senses, movement, Surface::is_rope) {
            self.catch(senses, movement, &rope);
        }
    }

    fn cancel(&mut self, why: CancelReason) {
        self.reach.cancel(why, self.swing.take().is_some());
    }

    fn shift_origin(&mut self, offset: Vector) {
        if let Some(swing) = &mut self.swing {
            swing.grip.shift_origin(offset);
            swing.anchor += offset;
        }
    }
}

impl RopeSwing {
    /// The top of the rope that it is on, as of the last update. The rope runs from there to the top of its head.
    pub fn anchor(&self) -> Option<Vector> {
        self.swing.map(|swing| swing.anchor)
    }

    #[inline(never)]
    fn catch(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>, rope: &Line) {
        let (way, length) = (hands(senses) - rope.top).normalize_and_length();
        let velocity = senses.velocity() - senses.velocity_of(rope.body);
        if length >= SHORTEST * senses.walker().config().body.radius && way.dot(senses.up()) < 0.0 {
            self.swing = self.swing_on(senses, movement, rope, length, velocity);
        }
        if self.swing.is_some() {
            self.reach.catch(movement, rope, velocity.dot(way));
        }
    }

    #[inline(never)]
    fn go_on(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let Some(swing) = self.swing.take() else { return };
        let Some(rope) = swing.grip.place(senses).and_then(|grip| Line::of(senses, grip.collider)) else { return };
        let velocity = senses.relative_velocity();
        if movement.wants_jump() {
            jump_off(movement, rope.body, velocity + senses.up() * self.config.jump_off_speed);
        } else if !is_struck(senses) && !touches_down(senses, velocity) {
            self.swing = self.swing_on(senses, movement, &rope, swing.length, velocity);
        }
    }

    /// One tick on `rope`, which it holds `last_length` from the top. It is `None` if the walker has come off the end, or has
    /// been forced along it.
    fn swing_on(
        &self,
        senses: &Senses<'_>,
        movement: &mut Movement<'_>,
        rope: &Line,
        last_length: Real,
        velocity: Vector,
    ) -> Option<Swing> {
        let (radius, up, dt) = (senses.walker().config().body.radius, senses.up(), senses.dt());
        let (way, distance) = (hands(senses) - rope.top).normalize_and_length();
        let stick = push(senses, movement);
        let (pumping, climbing) = match movement.is_crouch_held() {
            true => (Vector::ZERO, stick.map_or(-1.0, |stick| stick.dot(senses.facing()))),
            false => (stick.unwrap_or_default(), movement.direction().dot(up)),
        };
        // The hands must not run on ahead of a body that something has stopped.
        let length =
            (last_length - climbing * self.config.climb_speed * dt).max(SHORTEST * radius).max(distance - radius);
        if length > rope.length.max(last_length) || (distance - last_length).abs() > LOSING_REACH * radius {
            return None;
        }
        let grip = Hold::on(senses, rope.collider, hands(senses), up)?;

        let (pull, depth) = ((-senses.gravity().dot(up)).max(0.0), -way.dot(up) * distance);
        let may_pump =
            velocity.length_squared() < 2.0 * pull * (depth - WIDEST_SWING * distance) || pumping.dot(velocity) < 0.0;
        let acceleration = senses.gravity() + if may_pump { pumping * self.config.pumping } else { Vector::ZERO };
        let reached =
            distance + within(length - distance, self.config.climb_speed.max(SETTLING_SPEED * senses.scale()) * dt);
        // A rope that is shortened would spin it ever faster, as a skater's arms do. Nor must it swing over the top.
        let kept = (reached / distance).min(1.0).powi(2) / (1.0 + self.config.damping * dt);
        let swinging = capped(velocity.reject_from_normalized(way) * kept, (2.0 * pull * depth.max(radius)).sqrt());
        // The rope pulls along itself as it now lies, by as much as keeps its length. That loses no energy.
        let aside = (swinging + acceleration.reject_from_normalized(way) * dt) * dt;
        let along = (reached * reached - aside.length_squared()).max(0.0).sqrt() - distance;
        movement.hold_to(rope.body);
        movement.move_freely((aside + way * along) / dt);
        // It keeps its facing through the backward swing.
        movement.face(if pumping.dot(senses.facing()) > -0.5 * pumping.length() { pumping } else { Vector::ZERO });
        movement.set_crouch(false);
        movement.claim(WalkerState::Swinging);
        HeldPlace { point: rope.top, ..grip.place(senses)? }.bear_weight(senses, movement);
        Some(Swing { grip, anchor: rope.top, length })
    }

    fn validate(&self) -> Result<(), Error> {
        let is_sound = |swing: Swing| swing.grip.is_sane() && is_sane(swing.anchor + swing.length);
        check_state(self.swing.is_none_or(is_sound) && self.reach.is_sane())
    }
}
