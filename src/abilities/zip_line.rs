//! Running down zip lines.

use rapier3d::prelude::{Real, Vector};

use super::hold::{Hold, KNOCK_OFF_SPEED, is_knocked_off};
use super::line::{Line, Reach, hands, touches_down};
use super::rebound::jump_off;
use super::{check_state, settings_methods, state_methods};
use crate::math::{capped, flatten, within};
use crate::stored::stored;
use crate::{Ability, CancelReason, Error, Movement, Senses, Surface, WalkerState, check};

/// It catches a line only if it would have this many seconds on that, at the speed that it has.
const SHORTEST_RIDE: Real = 0.15;
/// It draws itself under the line at this many m/s, for a default walker.
const SETTLING_SPEED: Real = 3.0;
/// It lets go if something keeps its hands this many metres above the line, for a default walker.
const SLACK: Real = 0.1;
/// A line whose slope has a lesser sine than this does not run.
const LEVEL: Real = 0.035;
/// Hand over hand, it gains speed at this many m/s², for a default walker.
const HAULING: Real = 4.0;

/// How a walker rides zip lines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ZipLineConfig {
    /// It runs no faster than this, in m/s. Default: 15.
    pub max_speed: Real,
    /// The stick takes it along a line at up to this speed, in m/s. Default: 1.5.
    pub haul_speed: Real,
    /// The upward speed that a jump adds to its own, in m/s. Default: 2.5.
    pub jump_off_speed: Real,
}

stored!(settings ZipLineConfig, format 1 { max_speed: Real, haul_speed: Real, jump_off_speed: Real });

impl Default for ZipLineConfig {
    fn default() -> Self {
        Self { max_speed: 15.0, haul_speed: 1.5, jump_off_speed: 2.5 }
    }
}

impl ZipLineConfig {
    /// Multiplies its lengths, speeds and accelerations by `factor`.
    #[must_use]
    pub fn scaled(mut self, factor: Real) -> Self {
        self.max_speed *= factor;
        self.haul_speed *= factor;
        self.jump_off_speed *= factor;
        self
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::positive("zip_lines.max_speed", self.max_speed)?;
        check::not_negative("zip_lines.haul_speed", self.haul_speed)?;
        check::not_negative("zip_lines.jump_off_speed", self.jump_off_speed)
    }
}

/// Catches sensors whose surface is [`Surface::zip_line`] from the air, and is then [`Zipping`](WalkerState::Zipping).
///
/// It keeps the part of its speed that is along the line, and gravity does the rest. It comes off at the end, or where it runs into something. Jump or crouch lets go.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ZipLine {
    config: ZipLineConfig,
    /// Where the hands should be.
    grip: Option<Hold>,
    reach: Reach,
}

stored!(ZipLine, format 1 { config: ZipLineConfig, grip: Option<Hold>, reach: Reach });
settings_methods!(ZipLine, ZipLineConfig);

impl Ability for ZipLine {
    state_methods!(grip, reach);

    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        if self.grip.is_some() {
            self.go_on(senses, movement);
        } else if let Some(line) = self.reach.find(senses, movement, Surface::is_zip_line) {
            self.catch(senses, movement, &line);
        }
    }

    fn cancel(&mut self, why: CancelReason) {
        self.reach.cancel(why, self.grip.take().is_some());
    }

    fn shift_origin(&mut self, offset: Vector) {
        self.grip.iter_mut().for_each(|grip| grip.shift_origin(offset));
    }
}

impl ZipLine {
    #[inline(never)]
    fn catch(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>, line: &Line) {
        let velocity = senses.velocity() - senses.velocity_of(line.body);
        // The rise of its jump would only take it back up the line.
        let speed = (flatten(velocity, senses.up()) + senses.up() * velocity.dot(senses.up()).min(0.0)).dot(line.way);
        let distance = line.distance_to_nearest(hands(senses));
        let left = if speed < 0.0 { distance } else { line.length - distance };
        if left <= SHORTEST_RIDE * speed.abs() {
            return;
        }
        self.grip = self.ride(senses, movement, line, speed);
        if self.grip.is_some() {
            self.reach.catch(movement, line, velocity.dot(senses.up()));
        }
    }

    #[inline(never)]
    fn go_on(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let Some(grip) = self.grip.take().and_then(|grip| grip.place(senses)) else { return };
        let Some(line) = Line::of(senses, grip.collider) else { return };
        let speed = senses.relative_velocity().dot(line.way);
        // Its feet may drag along an edge that is not under their middle.
        let is_held_up = (hands(senses) - grip.point).dot(senses.up()) > SLACK * senses.scale()
            && (senses.relative_velocity() - line.way * speed).dot(senses.up()) >= 0.0;
        let is_off = is_held_up
            || is_knocked_off(senses, grip.point + senses.feet() - hands(senses))
            || senses.walker().hits().iter().any(|hit| hit.speed > KNOCK_OFF_SPEED * senses.scale());
        if movement.wants_jump() {
            jump_off(movement, grip.body, line.way * speed + senses.up() * self.config.jump_off_speed);
        } else if !(is_off || movement.is_crouch_held() || touches_down(senses, line.way * speed)) {
            self.grip = self.ride(senses, movement, &line, speed);
        }
    }

    /// One tick on the line, from `speed` down it. It is `None` at either end.
    fn ride(&self, senses: &Senses<'_>, movement: &mut Movement<'_>, line: &Line, speed: Real) -> Option<Hold> {
        let dt = senses.dt();
        let wanted = movement.direction().dot(line.way) * self.config.haul_speed;
        // Along a level line it goes hand over hand. On a slope the stick can only start it off, or hold it back.
        let is_level = -line.way.dot(senses.up()) < LEVEL;
        let is_hauling = is_level || (wanted != 0.0 && speed * wanted.signum() <= self.config.haul_speed);
        let hauled = if is_hauling { within(wanted - speed, HAULING * senses.scale() * dt) } else { 0.0 };
        let pull = if is_level { 0.0 } else { senses.gravity().dot(line.way) };
        let speed = within(speed + pull * dt + hauled, self.config.max_speed);
        let distance = (hands(senses) - line.top).dot(line.way);
        let is_past_end = if speed < 0.0 { distance < 0.0 } else { distance > line.length };
        let grip =
            Hold::on(senses, line.collider, line.at(distance + speed * dt), senses.up()).filter(|_| !is_past_end)?;
        let place = grip.place(senses)?;
        movement.hold_to(place.body);
        movement.move_freely(
            line.way * speed + capped((line.at(distance) - hands(senses)) / dt, SETTLING_SPEED * senses.scale()),
        );
        movement.face(line.way * speed);
        movement.claim(WalkerState::Zipping);
        place.bear_weight(senses, movement);
        Some(grip)
    }

    fn validate(&self) -> Result<(), Error> {
        check_state(self.grip.is_none_or(|grip| grip.is_sane()) && self.reach.is_sane())
    }
}
