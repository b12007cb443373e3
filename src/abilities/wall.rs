//! Sliding down walls, and jumping from them.

use rapier3d::prelude::{Real, Vector};

use super::hold::{HeldPlace, Hold, is_climbable, is_coming_down, is_firm};
use super::rebound::Rebound;
use super::stick::{AT_WALL, is_along, push};
use super::{check_state, settings_methods, state_methods};
use crate::check::is_sane;
use crate::math::{count_down, flatten};
use crate::packed::packed;
use crate::stored::stored;
use crate::{Ability, CancelReason, Error, Movement, Senses, WalkerHit, WalkerState, check};

/// The sine of the most that a wall may lean, either way.
const MOST_LEAN: Real = 0.24;
/// Likewise during a slide, so that a wall at the limit does not flicker.
const MOST_LEAN_SLIDING: Real = 0.32;
/// A slide goes on for this many seconds without touching, or a rough wall would make it flicker.
const BUMP_TIME: Real = 0.12;
/// Walls whose normals are within this cosine are one wall, which cannot be climbed by jumping.
const SAME_WALL: Real = 0.5;

/// How quickly a fall slows to a slide, in m/s² for a default walker.
const GRIP: Real = 40.0;

/// How a walker slides down walls and jumps from them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallConfig {
    /// The fastest that it slides, in m/s. Default: 2.
    pub slide_speed: Real,
    /// How fast a jump pushes it away from the wall, in m/s. With `None` it cannot jump from walls. Default: 5.
    pub jump_off_speed: Option<Real>,
}

stored!(settings WallConfig, format 2 {
    slide_speed: Real,
    #[serde(with = "crate::stored::or_off")]
    jump_off_speed: Option<Real>,
});

impl Default for WallConfig {
    fn default() -> Self {
        Self { slide_speed: 2.0, jump_off_speed: Some(5.0) }
    }
}

impl WallConfig {
    /// Multiplies its speeds by `factor`.
    #[must_use]
    pub fn scaled(self, factor: Real) -> Self {
        Self { slide_speed: self.slide_speed * factor, jump_off_speed: self.jump_off_speed.map(|speed| speed * factor) }
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::positive("walls.slide_speed", self.slide_speed)?;
        check::not_negative("walls.jump_off_speed", self.jump_off_speed.unwrap_or(0.0))
    }
}

/// Slows a walker that falls while it pushes into a wall, in the state [`WalkerState::WallSliding`].
///
/// Jump then throws it away from the wall, and up by its jump's height. The same wall serves again only lower down.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WallSlide {
    config: WallConfig,
    state: State,
}

/// What has happened since it was last on the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct State {
    time_in_air: Real,
    /// The last wall that it slid on, and how much longer the slide lasts and a jump from it counts.
    wall: Option<Hold>,
    sliding_for: Real,
    coyote_for: Real,
    /// The way that its last wall jump went, and how far above that it now is.
    jumped_away: Vector,
    height_gained: Real,
    rebound: Rebound,
}

packed!(struct State { time_in_air, wall, sliding_for, coyote_for, jumped_away, height_gained, rebound });

stored!(WallSlide, format 1 { config: WallConfig, state: State });
settings_methods!(WallSlide, WallConfig);

impl Ability for WallSlide {
    state_methods!(state; unless crate::Walker::is_grounded);

    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        if !senses.walker().is_grounded() {
            self.act_in_air(senses, movement);
        } else if self.state.time_in_air > 0.0 {
            self.state = State::default();
        }
    }

    fn cancel(&mut self, _: CancelReason) {
        self.state = State::default();
    }

    fn shift_origin(&mut self, offset: Vector) {
        if let Some(wall) = &mut self.state.wall {
            wall.shift_origin(offset);
        }
    }
}

impl WallSlide {
    #[inline(never)]
    fn act_in_air(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let state = &mut self.state;
        let dt = senses.dt();
        state.time_in_air += dt;
        state.height_gained += (senses.relative_velocity() - senses.gravity() * (0.5 * dt)).dot(senses.up()) * dt;
        count_down(&mut state.sliding_for, dt);
        count_down(&mut state.coyote_for, dt);
        state.rebound.pass_time(senses, movement);

        let push = push(senses, movement);
        if let Some(wall) = self.pressed_wall(senses, movement, push) {
            // A press from before the slide was not meant for this wall.
            if self.state.sliding_for == 0.0 && self.state.coyote_for == 0.0 {
                movement.take_jump();
            }
            self.state.wall = Some(wall);
            self.state.sliding_for = BUMP_TIME.max(1.5 * dt);
        }
        self.state.wall.take_if(|_| self.state.sliding_for == 0.0 && self.state.coyote_for == 0.0);
        let Some(wall) = self.state.wall.and_then(|wall| wall.place(senses)) else { return };
        let is_sliding = self.state.sliding_for > 0.0 && is_along(push, -wall.normal, AT_WALL);
        if (is_sliding || self.state.coyote_for > 0.0)
            && movement.wants_jump()
            && self.jump(senses, movement, &wall, is_sliding)
        {
            return;
        }
        if !is_sliding {
            self.state.sliding_for = 0.0;
            return;
        }
        // The timer runs before it is read, so the tick in which the slide ends must not use any of it.
        self.state.coyote_for = senses.walker().config().jump.coyote_time + dt;
        movement.hold_to(wall.body);
        let falling_at = (senses.velocity_of(wall.body) - senses.velocity()).dot(senses.up());
        movement.limit_fall((falling_at - GRIP * senses.scale() * dt).max(self.config.slide_speed));
        movement.claim(WalkerState::WallSliding);
    }

    /// The wall that it is falling past and pushing into.
    fn pressed_wall(&self, senses: &Senses<'_>, movement: &mut Movement<'_>, push: Option<Vector>) -> Option<Hold> {
        let walker = senses.walker();
        let up = senses.up();
        let level = |hit: &WalkerHit| flatten(hit.normal, up).normalize_or_zero();
        let most_lean = if self.state.sliding_for > 0.0 { MOST_LEAN_SLIDING } else { MOST_LEAN };
        let is_wall = |hit: &&WalkerHit| {
            hit.normal.dot(up).abs() < most_lean
                && is_along(push, -level(hit), AT_WALL)
                && is_firm(senses, hit.collider)
        };
        let hit = walker.hits().iter().find(is_wall)?;
        let wall = Hold::on(senses, hit.collider, hit.point, level(hit))?;
        let is_falling = is_coming_down(senses, senses.velocity() - senses.velocity_of(wall.place(senses)?.body));
        // Just off a ledge, a press is a late jump from that. And a drop of one step is not worth a slide.
        let can_begin = || {
            self.state.time_in_air > walker.config().jump.coyote_time
                && senses.ground_under(senses.feet(), walker.config().ground.step_height).is_none()
        };
        let slides =
            is_falling && walker.state() != WalkerState::Dashing && (self.state.sliding_for > 0.0 || can_begin());
        (slides && is_climbable(senses, movement, hit.collider)).then_some(wall)
    }

    /// Jumps from `wall` if it may, and returns whether it did.
    fn jump(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>, wall: &HeldPlace, is_sliding: bool) -> bool {
        let config = senses.walker().config().jump;
        let Some(speed) = self.config.jump_off_speed.filter(|_| config.height > 0.0) else { return false };
        let would_climb = self.state.jumped_away.dot(wall.normal) > SAME_WALL && self.state.height_gained > 0.0;
        // If it will land while the press still counts, that was meant for the ground.
        let time = (config.buffer_time - senses.dt()).max(0.0);
        let freely = -(senses.relative_velocity() + senses.gravity() * (0.5 * time)).dot(senses.up());
        let fall = time * if is_sliding { self.config.slide_speed } else { freely.max(0.0) };
        if would_climb || senses.ground_under(senses.feet(), fall).is_some() {
            return false;
        }
        self.state = State {
            time_in_air: self.state.time_in_air,
            jumped_away: wall.normal,
            rebound: Rebound::jump(senses, movement, wall, speed, senses.jump_speed()),
            ..State::default()
        };
        true
    }

    fn validate(&self) -> Result<(), Error> {
        let State { time_in_air, wall, sliding_for, coyote_for, jumped_away, height_gained, rebound } = self.state;
        let are_finite = [time_in_air, sliding_for, coyote_for, height_gained].into_iter().all(Real::is_finite);
        check_state(are_finite && wall.is_none_or(|wall| wall.is_sane()) && is_sane(jumped_away) && rebound.is_sane())
    }
}
