//! Swimming and wading.

use rapier3d::prelude::{Real, Vector};

use super::hold::{is_climbable, setback, stand_off};
use super::mantle::Mantle;
use super::stick::{AT_HOLD, is_along, push, take_in_3d};
use super::water::Water;
use super::{check_state, settings_methods, state_methods};
use crate::math::{capped, closed_share, flatten};
use crate::packed::packed;
use crate::stored::stored;
use crate::{Ability, CancelReason, Error, Movement, Senses, Skills, WalkerEvent, WalkerState, check};

/// It swims once the bed is this share of its height deeper than it floats, and wades once it is that much shallower.
/// With no margin it would bounce between the two.
const WADING_MARGIN: Real = 0.05;
/// With less than this share of its floating depth under water, it has left the water.
const LEAST_AFLOAT: Real = 0.66;
/// Near the surface it closes on its floating depth at this rate, in 1/s.
/// Faster, it could not stop in time and would bob.
const SURFACING_RATE: Real = 4.0;
/// A stick that points up or down by less than this leaves it to float.
const LEAST_DIVE: Real = 0.05;
/// Wading in more than this share of its floating depth, it climbs banks as a swimmer does.
const DEEP_WADING: Real = 0.5;
/// How far beyond its body it reaches for a bank, in radii.
const ARM: Real = 0.3;

/// How a walker swims and wades.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SwimConfig {
    /// Its speed through the water at full throttle, up and down too, in m/s. Default: 3.
    pub speed: Real,
    /// In m/s². Default: 12.
    pub acceleration: Real,
    /// How quickly the water takes away any speed beyond that, as after a dive, in 1/s. Default: 6.
    pub drag: Real,
    /// The share of its height that is under water as it floats. Default: 0.75.
    pub float_share: Real,
    /// How fast it drifts up from the deep, in m/s. With zero it stays where it is left. Default: 1.5.
    pub float_speed: Real,
    /// Its walking speed in the deepest water that it wades, as a share of its full speed. Default: 0.6.
    pub wading_speed_factor: Real,
    /// The highest bank that it climbs out onto, in metres above the water. Default: 0.6.
    pub bank_height: Real,
    /// How long climbing out takes, in seconds. Default: 0.5.
    pub mantle_time: Real,
}

stored!(settings SwimConfig, format 1 {
    speed: Real,
    acceleration: Real,
    drag: Real,
    float_share: Real,
    float_speed: Real,
    wading_speed_factor: Real,
    bank_height: Real,
    mantle_time: Real,
});

impl Default for SwimConfig {
    fn default() -> Self {
        Self {
            speed: 3.0,
            acceleration: 12.0,
            drag: 6.0,
            float_share: 0.75,
            float_speed: 1.5,
            wading_speed_factor: 0.6,
            bank_height: 0.6,
            mantle_time: 0.5,
        }
    }
}

impl SwimConfig {
    /// Multiplies its lengths, speeds and acceleration by `factor`.
    #[must_use]
    pub fn scaled(mut self, factor: Real) -> Self {
        self.speed *= factor;
        self.acceleration *= factor;
        self.float_speed *= factor;
        self.bank_height *= factor;
        self
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::not_negative("swimming.speed", self.speed)?;
        check::positive("swimming.acceleration", self.acceleration)?;
        check::not_negative("swimming.drag", self.drag)?;
        check::between("swimming.float_share", self.float_share, 0.3, 1.0)?;
        check::not_negative("swimming.float_speed", self.float_speed)?;
        check::between("swimming.wading_speed_factor", self.wading_speed_factor, 0.0, 1.0)?;
        check::not_negative("swimming.bank_height", self.bank_height)?;
        check::between("swimming.mantle_time", self.mantle_time, 0.05, 1.0e3)
    }
}

/// Wades and swims in sensors whose surface is [`Surface::water`](crate::Surface::water).
///
/// Out of its depth the walker is [`Swimming`](WalkerState::Swimming). Crouch dives, jump rises, and so does a
/// direction with a downward or upward part. Pushing at a low bank climbs out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Swim {
    config: SwimConfig,
    state: State,
    depth: Real,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum State {
    #[default]
    OnFoot,
    Afloat,
    ClimbingOut(Mantle),
}

packed!(enum State { 0 => OnFoot, 1 => Afloat, 2 => ClimbingOut(mantle) });

stored!(Swim, format 1 { config: SwimConfig, state: State, depth: Real });
settings_methods!(Swim, SwimConfig);

impl Ability for Swim {
    state_methods!(state, depth);

    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let water = Water::around(senses, movement);
        self.depth = water.map_or(0.0, |water| water.depth);
        if water.is_some() || !matches!(self.state, State::OnFoot) {
            self.state = self.act_in(senses, movement, water).unwrap_or_default();
        }
    }

    fn act_stunned(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.act(senses, movement);
    }

    fn cancel(&mut self, why: CancelReason) {
        if !(why == CancelReason::KnockBack && matches!(self.state, State::Afloat)) {
            self.state = State::OnFoot;
            self.depth = 0.0;
        }
    }

    #[inline]
    fn skills(&self) -> Skills {
        Skills { swims: true, bank_height: self.config.bank_height, ..Skills::default() }
    }

    fn shift_origin(&mut self, offset: Vector) {
        if let State::ClimbingOut(mantle) = &mut self.state {
            mantle.shift_origin(offset);
        }
    }
}

impl Swim {
    /// How far above the feet the water came in the last update, in metres and up to three heights:
    /// for wet feet or splashes.
    ///
    /// It is zero on dry land, and while an earlier ability has the walker.
    pub fn depth(&self) -> Real {
        self.depth
    }

    #[inline(never)]
    fn act_in(&self, senses: &Senses<'_>, movement: &mut Movement<'_>, water: Option<Water>) -> Option<State> {
        if let State::ClimbingOut(mantle) = self.state {
            return mantle.advance(senses, movement, WalkerState::Mantling).map(State::ClimbingOut);
        }
        let water = water?;
        let was_afloat = matches!(self.state, State::Afloat);
        if !self.is_out_of_depth(senses, &water, was_afloat) {
            let share = (water.depth / self.floating_depth(senses)).min(1.0);
            movement.scale_speed(1.0 - (1.0 - self.config.wading_speed_factor) * share);
            if was_afloat && senses.ground_under(senses.feet(), senses.walker().config().ground.step_height).is_some() {
                movement.set_down();
            }
            let is_wading_deep = senses.walker().is_grounded() && share > DEEP_WADING;
            return is_wading_deep.then(|| self.climb_out(senses, movement, &water)).flatten();
        }
        let velocity = senses.velocity() - senses.velocity_of(water.body) - water.current;
        if !was_afloat && senses.walker().state() == WalkerState::Falling {
            movement.announce(WalkerEvent::splashed((-velocity.dot(senses.up())).max(0.0)));
        }
        self.climb_out(senses, movement, &water).or_else(|| {
            self.swim(senses, movement, &water, velocity);
            Some(State::Afloat)
        })
    }

    fn floating_depth(&self, senses: &Senses<'_>) -> Real {
        self.config.float_share * senses.walker().config().body.height
    }

    fn is_out_of_depth(&self, senses: &Senses<'_>, water: &Water, was_afloat: bool) -> bool {
        let floating = self.floating_depth(senses);
        let margin = WADING_MARGIN * senses.walker().config().body.height;
        let has_bed_within = |depth: Real| {
            let below_feet = depth - water.depth;
            below_feet > 0.0 && senses.ground_under(senses.feet(), below_feet).is_some()
        };
        if was_afloat {
            return water.depth > LEAST_AFLOAT * floating && !has_bed_within(floating - margin);
        }
        // Off the ground it need not sink past its floating depth first, if the bed is deep enough.
        let is_sinking = !senses.walker().is_grounded() && senses.velocity().dot(senses.up()) <= 0.0;
        water.depth > floating + margin
            || (is_sinking && water.depth > floating - margin && !has_bed_within(floating + margin))
    }

    /// `velocity` is through the water.
    fn swim(&self, senses: &Senses<'_>, movement: &mut Movement<'_>, water: &Water, velocity: Vector) {
        let SwimConfig { speed, acceleration, drag, float_speed, .. } = self.config;
        let up = senses.up();
        let top_speed = speed * movement.speed_scale();
        let stick = take_in_3d(senses, movement);
        let lift = stick.dot(up);
        let wanted_rise = if lift.abs() < LEAST_DIVE { float_speed } else { lift * top_speed };
        let to_surface =
            (water.depth - self.floating_depth(senses)) * closed_share(SURFACING_RATE, senses.dt()) / senses.dt();
        let rise = wanted_rise.min(to_surface - water.current.dot(up).max(0.0));
        // At the surface, what the stick cannot spend on rising goes into swimming on.
        let level = if rise < wanted_rise { flatten(movement.direction(), up) } else { flatten(stick, up) };
        let wanted = level * top_speed + up * rise;

        let excess = (velocity.length() - top_speed).max(0.0);
        let most_change = acceleration * senses.dt() + excess * closed_share(drag, senses.dt());
        movement.hold_to(water.body);
        movement.move_freely(water.current + velocity + capped(wanted - velocity, most_change));
        movement.claim(WalkerState::Swimming);
    }

    /// Starts up a bank that it pushes at from the surface.
    fn climb_out(&self, senses: &Senses<'_>, movement: &mut Movement<'_>, water: &Water) -> Option<State> {
        let config = senses.walker().config();
        let push = push(senses, movement)
            .filter(|_| water.depth < config.body.height && !movement.is_crouch_held() && movement.may_climb())?;
        let highest = water.depth + self.config.bank_height;
        let reach = push.normalize() * (stand_off(senses) + ARM * config.body.radius + setback(senses, push, highest));
        let lip = senses.ledge(senses.feet() + senses.up() * highest, reach, highest - config.ground.step_height)?;
        if !(is_along(Some(push), -lip.normal, AT_HOLD) && is_climbable(senses, movement, lip.collider)) {
            return None;
        }
        let mantle = Mantle::plan(senses, &lip, self.config.mantle_time)?;
        mantle.advance(senses, movement, WalkerState::Mantling).map(State::ClimbingOut)
    }

    fn validate(&self) -> Result<(), Error> {
        let is_mantle_sane = if let State::ClimbingOut(mantle) = &self.state { mantle.is_sane() } else { true };
        check_state(is_mantle_sane && self.depth.is_finite())
    }
}
