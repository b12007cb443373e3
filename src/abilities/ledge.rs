//! Catching ledges, moving along them and mantling onto them.

use rapier3d::prelude::{Real, Vector};

use super::hold::{HeldPlace, Hold, is_climbable, is_coming_down, is_knocked_off, setback, stand_off};
use super::mantle::Mantle;
use super::rebound::Rebound;
use super::shimmy::{ARM, feet_under, lip_along, shimmy};
use super::stick::{AT_HOLD, is_along, push};
use super::wall_stick::WallStick;
use super::{check_state, settings_methods, state_methods};
use crate::check::is_sane;
use crate::math::{count_down, flatten};
use crate::packed::packed;
use crate::stored::stored;
use crate::{Ability, CancelReason, Error, Movement, SensedPoint, Senses, Skills, WalkerEvent, WalkerState, check};

/// It still reaches for a ledge this many seconds after the stick is let go: about as long as a jump rises.
const REACHING_TIME: Real = 0.5;
/// It hangs from a ledge that is at least this share of its height above the feet.
/// From a lower one it drops a little first.
const LOWEST_HOLD: Real = 0.5;
/// How fast it settles into hanging, in heights a second.
const SETTLING_SPEED: Real = 1.7;

/// How a walker catches ledges.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LedgeConfig {
    /// How far above its head it can catch one, in metres. Default: 0.3.
    pub reach: Real,
    /// Its speed along a ledge at full throttle, in m/s. Default: 1.5.
    pub shimmy_speed: Real,
    /// How long it must push at the wall, while it hangs, before it mantles, in seconds. Default: 0.35.
    pub mantle_delay: Real,
    /// How long a mantle takes, in seconds. Default: 0.5.
    pub mantle_time: Real,
    /// How fast a jump pushes it away from the wall, if the stick points away, in m/s. Default: 4.
    pub jump_off_speed: Real,
    /// It misses a ledge that it falls past faster than this, in m/s. Default: 15, but `None` in stored settings whose
    /// `format` is 1 or missing.
    pub max_catch_speed: Option<Real>,
}

stored!(settings LedgeConfig, format 2 {
    reach: Real,
    shimmy_speed: Real,
    mantle_delay: Real,
    mantle_time: Real,
    jump_off_speed: Real,
} since 2 {
    #[serde(with = "crate::stored::or_off")]
    max_catch_speed: Option<Real> = None,
});

impl Default for LedgeConfig {
    fn default() -> Self {
        Self {
            reach: 0.3,
            shimmy_speed: 1.5,
            mantle_delay: 0.35,
            mantle_time: 0.5,
            jump_off_speed: 4.0,
            max_catch_speed: Some(15.0),
        }
    }
}

impl LedgeConfig {
    /// Multiplies its lengths and speeds by `factor`.
    #[must_use]
    pub fn scaled(mut self, factor: Real) -> Self {
        self.reach *= factor;
        self.shimmy_speed *= factor;
        self.jump_off_speed *= factor;
        self.max_catch_speed = self.max_catch_speed.map(|speed| speed * factor);
        self
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::not_negative("ledges.reach", self.reach)?;
        check::not_negative("ledges.shimmy_speed", self.shimmy_speed)?;
        check::not_negative("ledges.mantle_delay", self.mantle_delay)?;
        check::between("ledges.mantle_time", self.mantle_time, 0.05, 1.0e3)?;
        check::not_negative("ledges.max_catch_speed", self.max_catch_speed.unwrap_or(0.0))?;
        check::not_negative("ledges.jump_off_speed", self.jump_off_speed)
    }
}

/// Catches a ledge that the stick points at on the way down, and is then [`Hanging`](WalkerState::Hanging).
///
/// The stick moves it along the ledge, and round corners. Pushing on, or jump, starts [`Mantling`](WalkerState::Mantling) where there is
/// room, and a ledge too low to hang from is mantled at once. Crouch lets go, and jump with the stick pulled away
/// pushes off.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LedgeGrab {
    config: LedgeConfig,
    state: State,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum State {
    Off {
        rebound: Rebound,
        /// The way that the stick last pointed in the air, and how much longer that counts.
        way: Vector,
        reaching_for: Real,
    },
    Hanging {
        lip: Hold,
        pushed_for: Real,
    },
    Mantling(Mantle),
    Shimmying {
        lip: Hold,
        stick: WallStick,
    },
}

packed!(enum State {
    0 => Off { rebound, way, reaching_for },
    1 => Hanging { lip, pushed_for },
    2 => Mantling(mantle),
    3 => Shimmying { lip, stick },
});

impl State {
    const fn off(rebound: Rebound) -> Self {
        Self::Off { rebound, way: Vector::ZERO, reaching_for: 0.0 }
    }
}

impl Default for State {
    fn default() -> Self {
        Self::off(Rebound::default())
    }
}

const LET_GO: State = State::off(Rebound::LET_GO);

stored!(LedgeGrab, format 1 { config: LedgeConfig, state: State });
settings_methods!(LedgeGrab, LedgeConfig);

impl Ability for LedgeGrab {
    state_methods!(state);

    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let State::Off { rebound, way, reaching_for } = &mut self.state else { return self.go_on(senses, movement) };
        if rebound.pass_time(senses, movement) || senses.walker().is_grounded() {
            (*way, *reaching_for) = (Vector::ZERO, 0.0);
            return;
        }
        count_down(reaching_for, senses.dt());
        if let Some(push) = push(senses, movement) {
            *way = push.normalize();
            *reaching_for = REACHING_TIME;
        }
        if *reaching_for > 0.0 && !movement.is_crouch_held() {
            let way = *way;
            self.state = self.catch(senses, movement, way).unwrap_or(self.state);
        }
    }

    fn cancel(&mut self, why: CancelReason) {
        self.state = State::off(match self.state {
            State::Off { rebound, .. } => rebound.after(why, false),
            _ => Rebound::LET_GO.after(why, true),
        });
    }

    #[inline]
    fn skills(&self) -> Skills {
        Skills { ledge_reach: Some(self.config.reach), ..Skills::default() }
    }

    fn shift_origin(&mut self, offset: Vector) {
        match &mut self.state {
            State::Hanging { lip, .. } | State::Shimmying { lip, .. } => lip.shift_origin(offset),
            State::Mantling(mantle) => mantle.shift_origin(offset),
            State::Off { .. } => {}
        }
    }
}

impl LedgeGrab {
    #[inline(never)]
    fn catch(&self, senses: &Senses<'_>, movement: &mut Movement<'_>, way: Vector) -> Option<State> {
        let config = senses.walker().config();
        let up = senses.up();
        let is_falling =
            is_coming_down(senses, senses.relative_velocity()) || is_coming_down(senses, senses.velocity());
        if !is_falling || senses.walker().state() == WalkerState::Dashing {
            return None;
        }
        let highest = config.body.height + self.config.reach;
        let arm = config.body.radius * (1.0 + ARM);
        let reach = way * (arm + setback(senses, way, highest - config.ground.step_height));
        let lip = senses.ledge(senses.feet() + up * highest, reach, highest - config.ground.step_height)?;
        let passing = senses.velocity() - senses.velocity_of(lip.body);
        let speed = (-passing.dot(up)).max(0.0);
        let is_slow_enough = self.config.max_catch_speed.is_none_or(|most| speed <= most);
        if !(is_coming_down(senses, passing) && is_slow_enough && is_climbable(senses, movement, lip.collider)) {
            return None;
        }
        self.take_hold(senses, movement, &lip, arm).inspect(|_| movement.announce(WalkerEvent::caught(speed)))
    }

    /// Hangs from a `lip` that is within reach of its `arm`, or mantles onto it at once.
    fn take_hold(
        &self,
        senses: &Senses<'_>,
        movement: &mut Movement<'_>,
        lip: &SensedPoint,
        arm: Real,
    ) -> Option<State> {
        let (config, up) = (senses.walker().config(), senses.up());
        let height = (lip.point - senses.feet()).dot(up);
        let is_low = height < LOWEST_HOLD * config.body.height;
        // To drop to within a step of the ground, only to mantle from there, would be silly.
        let room_needed = config.body.height - height + if is_low { config.ground.step_height } else { 0.0 };
        let has_room_to_hang = senses.ground_under(senses.feet(), room_needed.max(0.0)).is_none()
            && flatten(lip.point - senses.feet(), up).length() <= stand_off(senses) + arm / 2.0;
        if !has_room_to_hang {
            let is_pushing = is_along(push(senses, movement), -lip.normal, AT_HOLD);
            return is_pushing.then(|| self.mantle(senses, movement, lip)).flatten();
        }
        if is_low {
            return None;
        }
        // A press that was meant for the ground must not start a mantle.
        movement.take_jump();
        self.hang(senses, movement, lip).map(|lip| State::Hanging { lip, pushed_for: 0.0 })
    }

    #[inline(never)]
    fn go_on(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let next = match self.state {
            State::Off { .. } => return,
            State::Mantling(mantle) => mantle.advance(senses, movement, WalkerState::Mantling).map(State::Mantling),
            State::Hanging { lip, pushed_for } => {
                lip.place(senses).and_then(|lip| self.hang_on(senses, movement, &lip, pushed_for, WallStick::default()))
            }
            State::Shimmying { lip, stick } => {
                lip.place(senses).and_then(|lip| self.hang_on(senses, movement, &lip, 0.0, stick))
            }
        };
        self.state = next.unwrap_or(LET_GO);
    }

    /// One more tick of hanging. It is `None` if the walker lets go.
    fn hang_on(
        &self,
        senses: &Senses<'_>,
        movement: &mut Movement<'_>,
        held: &HeldPlace,
        pushed_for: Real,
        stick: WallStick,
    ) -> Option<State> {
        if movement.is_crouch_held() || is_knocked_off(senses, feet_under(senses, held.point, held.normal)) {
            return None;
        }
        let hands = SensedPoint { collider: held.collider, body: held.body, point: held.point, normal: held.normal };
        let lip = lip_along(senses, movement, &hands, 0.0)?;
        let push = push(senses, movement);
        let stick = stick.follow(senses, push, held);
        let is_pushing = stick.towards() >= AT_HOLD;
        if stick.towards() <= -AT_HOLD && movement.wants_jump() {
            return Some(State::off(Rebound::hop(senses, movement, held, self.config.jump_off_speed)));
        }
        let pushed_for = if is_pushing { pushed_for + senses.dt() } else { 0.0 };
        let wants_up = movement.take_jump() || pushed_for > self.config.mantle_delay;
        if wants_up && let Some(mantling) = self.mantle(senses, movement, &lip) {
            return Some(mantling);
        }

        let Some(push) = push.filter(|_| !is_pushing) else {
            return self.hang(senses, movement, &hands).map(|lip| State::Hanging { lip, pushed_for });
        };
        let stride = push.length() * stick.across(senses) * self.config.shimmy_speed * senses.dt();
        let moved = shimmy(senses, movement, &hands, stride);
        self.hang(senses, movement, &moved.unwrap_or(hands)).map(|lip| State::Shimmying { lip, stick })
    }

    fn hang(&self, senses: &Senses<'_>, movement: &mut Movement<'_>, lip: &SensedPoint) -> Option<Hold> {
        let hold = Hold::on(senses, lip.collider, lip.point, lip.normal)?;
        let speed = (SETTLING_SPEED * senses.walker().config().body.height).max(2.0 * self.config.shimmy_speed);
        hold.place(senses)?.pull(senses, movement, feet_under(senses, lip.point, lip.normal), speed);
        movement.claim(WalkerState::Hanging);
        Some(hold)
    }

    fn mantle(&self, senses: &Senses<'_>, movement: &mut Movement<'_>, lip: &SensedPoint) -> Option<State> {
        let mantle = Mantle::plan(senses, lip, self.config.mantle_time)?;
        mantle.advance(senses, movement, WalkerState::Mantling).map(State::Mantling)
    }

    fn validate(&self) -> Result<(), Error> {
        check_state(match &self.state {
            State::Off { rebound, way, reaching_for } => {
                rebound.is_sane() && is_sane(*way) && *reaching_for <= REACHING_TIME
            }
            State::Hanging { lip, pushed_for } => lip.is_sane() && pushed_for.is_finite(),
            State::Shimmying { lip, stick } => lip.is_sane() && stick.is_sane(),
            State::Mantling(mantle) => mantle.is_sane(),
        })
    }
}
