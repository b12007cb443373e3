//! Climbing ladders.

use rapier3d::prelude::{Real, Vector};

use super::hold::{HeldPlace, Hold, stand_off};
use super::mantle::Mantle;
use super::rails::Rails;
use super::rebound::Rebound;
use super::stick::{AT_HOLD, AT_WALL, is_along, push};
use super::{check_state, settings_methods, state_methods};
use crate::math::within;
use crate::packed::packed;
use crate::stored::stored;
use crate::{Ability, CancelReason, Error, Movement, SensedVolume, Senses, Skills, WalkerEvent, WalkerState, check};

/// It catches a ladder from this many radii further out than it climbs, and that far beyond either edge.
const CATCH_REACH: Real = 0.5;
/// From above, it catches one from this many radii beyond either edge, as turning round carries it that far aside.
const TOP_REACH: Real = 2.2;
/// It loses one that it is forced this many radii from.
const LOSING_REACH: Real = 4.0;
/// Within this many radii of where it should climb, it is on the rungs. It is also the least height that matters.
const ON_RUNGS: Real = 0.1;
/// It moves across a ladder at this share of its climbing speed.
const SIDEWAYS_SHARE: Real = 0.5;
/// Ladders whose normals are within this cosine can be parts of one.
const IN_LINE: Real = 0.9;

/// How a walker climbs ladders.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LadderConfig {
    /// The speed along a ladder at full throttle, in m/s. Default: 3.
    pub speed: Real,
    /// How fast a jump pushes it away from the ladder, in m/s. Default: 4.
    pub jump_off_speed: Real,
}

stored!(settings LadderConfig, format 1 { speed: Real, jump_off_speed: Real });

impl Default for LadderConfig {
    fn default() -> Self {
        Self { speed: 3.0, jump_off_speed: 4.0 }
    }
}

impl LadderConfig {
    /// Multiplies its speeds by `factor`.
    #[must_use]
    pub fn scaled(self, factor: Real) -> Self {
        Self { speed: self.speed * factor, jump_off_speed: self.jump_off_speed * factor }
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::positive("ladders.speed", self.speed)?;
        check::not_negative("ladders.jump_off_speed", self.jump_off_speed)
    }
}

/// Climbs sensors whose surface is [`Surface::ladder`](crate::Surface::ladder), in the state [`WalkerState::Climbing`].
///
/// Pushing towards a ladder takes hold and climbs, and pulling away climbs down. So does walking over the edge above
/// one. Jump pushes off, and a press of crouch lets go. Before [`Swim`](crate::Swim), it keeps its hold under water
/// too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LadderClimb {
    config: LadderConfig,
    state: State,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum State {
    Off(Rebound),
    On {
        /// Where the feet should be.
        rung: Hold,
        was_crouch_held: bool,
    },
    SteppingOffTop(Mantle),
}

packed!(enum State { 0 => Off(rebound), 1 => On { rung, was_crouch_held }, 2 => SteppingOffTop(mantle) });

impl Default for State {
    fn default() -> Self {
        Self::Off(Rebound::default())
    }
}

stored!(LadderClimb, format 1 { config: LadderConfig, state: State });
settings_methods!(LadderClimb, LadderConfig);

impl Ability for LadderClimb {
    state_methods!(state);

    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let State::Off(rebound) = &mut self.state else { return self.go_on(senses, movement) };
        if !rebound.pass_time(senses, movement) && movement.may_climb() {
            let mut caught = None;
            let outcome = senses.each_volume(|volume| caught = caught.or_else(|| catch(senses, movement, &volume)));
            outcome.unwrap_or_else(|error| movement.fail(error));
            if let Some(rails) = caught {
                self.take_hold(senses, movement, &rails);
            }
        }
    }

    fn cancel(&mut self, why: CancelReason) {
        self.state = State::Off(match self.state {
            State::Off(rebound) => rebound.after(why, false),
            _ => Rebound::LET_GO.after(why, true),
        });
    }

    #[inline]
    fn skills(&self) -> Skills {
        Skills { climbs_ladders: true, ..Skills::default() }
    }

    fn shift_origin(&mut self, offset: Vector) {
        match &mut self.state {
            State::On { rung, .. } => rung.shift_origin(offset),
            State::SteppingOffTop(mantle) => mantle.shift_origin(offset),
            State::Off(_) => {}
        }
    }
}

impl LadderClimb {
    fn take_hold(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>, rails: &Rails) {
        // A press that was meant for the ground must not bounce it off again.
        movement.take_jump();
        let rung = Hold::on(senses, rails.collider, senses.feet(), rails.normal).and_then(|rung| rung.place(senses));
        self.state = rung.and_then(|rung| self.climb(senses, movement, &rung)).unwrap_or_default();
        if let Some(rung) = rung.filter(|_| !senses.walker().is_grounded() && !matches!(self.state, State::Off(_))) {
            let passing = senses.velocity() - senses.velocity_of(rung.body);
            movement.announce(WalkerEvent::caught(passing.dot(senses.up()).abs()));
        }
    }

    #[inline(never)]
    fn go_on(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.state = match self.state {
            State::Off(_) => return,
            State::SteppingOffTop(mantle) => step_off_top(senses, movement, mantle),
            State::On { rung, was_crouch_held } => (rung.place(senses))
                .and_then(|rung| {
                    let off = Rebound::of_climber(senses, movement, &rung, was_crouch_held, self.config.jump_off_speed);
                    off.map(State::Off).or_else(|| self.climb(senses, movement, &rung))
                })
                .unwrap_or_else(|| State::Off(Rebound::let_go(senses, movement))),
        };
    }

    /// One tick on the ladder. It is `None` if there is no longer any ladder to hold.
    fn climb(&self, senses: &Senses<'_>, movement: &mut Movement<'_>, rung: &HeldPlace) -> Option<State> {
        let config = senses.walker().config();
        let rails = held(senses, movement, rung).filter(|rails| rails.bottom < config.body.height)?;
        let push = push(senses, movement);
        let stride = self.config.speed * senses.dt();
        let throttle = push.map_or(0.0, Vector::length);
        let is_just_off_ground = || senses.ground_under(senses.feet(), config.ground.step_height).is_some();
        // A stick that wavers at the angle for taking hold must not step on and off.
        let goes_up =
            is_along(push, -rails.normal, AT_HOLD) || (is_along(push, -rails.normal, AT_WALL) && is_just_off_ground());
        let goes_down = is_along(push, rails.normal, AT_HOLD);
        let slack = ON_RUNGS * config.body.radius;
        let is_on_rungs = rails.gap > -slack;

        if is_on_rungs && goes_up {
            if let Some(mantle) = way_off_top(senses, &rails, stride) {
                return Some(step_off_top(senses, movement, mantle.at_speed(self.config.speed)));
            }
        } else if is_on_rungs && push.is_some() && senses.ground_under(senses.feet(), stride + slack).is_some() {
            movement.set_down();
            return Some(State::Off(Rebound::STEPPED_OFF));
        }

        let rise = match (is_on_rungs, goes_up, goes_down) {
            (true, true, _) => (throttle * stride).min(room_to_climb(senses, &rails)),
            (true, _, true) => -throttle * stride,
            _ => 0.0,
        };
        let sideways = push.filter(|_| !(goes_up || goes_down)).map_or(0.0, |push| push.dot(rails.across));
        let sidestep = rails.sidestep(sideways * SIDEWAYS_SHARE * stride, config.body.radius);
        let target = match push {
            Some(_) => senses.feet() + rails.along * rise + rails.across * within(sidestep, SIDEWAYS_SHARE * stride),
            None => rung.point + rails.normal * (senses.feet() - rung.point).dot(rails.normal),
        };
        let target = target - rails.normal * within(rails.gap, stride);

        let was_crouch_held = movement.is_crouch_held();
        let rung = Hold::on(senses, rails.collider, target, rails.normal)?;
        rung.place(senses)?.pull(senses, movement, target, 2.0 * self.config.speed);
        movement.set_crouch(false);
        movement.claim(WalkerState::Climbing);
        Some(State::On { rung, was_crouch_held })
    }

    fn validate(&self) -> Result<(), Error> {
        check_state(match &self.state {
            State::Off(rebound) => rebound.is_sane(),
            State::On { rung, .. } => rung.is_sane(),
            State::SteppingOffTop(mantle) => mantle.is_sane(),
        })
    }
}

/// The side of `volume` that the walker takes hold of, if it is a ladder that the stick leads onto.
fn catch(senses: &Senses<'_>, movement: &Movement<'_>, volume: &SensedVolume<'_>) -> Option<Rails> {
    let push = push(senses, movement).filter(|_| volume.surface.is_ladder())?;
    let walker = senses.walker();
    let body = walker.config().body;
    let reach = CATCH_REACH * body.radius;
    let near = Rails::of(senses, volume, -push)?;
    let far = Rails::of(senses, volume, push)?;
    let means_to_pass = if walker.is_grounded() { movement.wants_jump() } else { movement.is_crouch_held() };
    if means_to_pass || !is_along(Some(push), far.normal, AT_HOLD) {
        return None;
    }
    let step = walker.config().ground.step_height;
    let knee = senses.feet() + senses.up() * (step + body.radius);
    let is_clear_for = |length: Real| senses.cast_ray(knee, far.normal, length.max(0.0)).is_none();

    let has_ground_at = |distance: Real| senses.ground_under(senses.feet() + far.normal * distance, step).is_some();
    let leads_down = walker.is_grounded()
        && far.is_abreast(TOP_REACH * body.radius)
        && far.bottom < -0.5 * body.height
        && far.top > -step - reach
        && far.gap < 0.0;
    if leads_down && is_clear_for(-far.gap) && !has_ground_at(-far.gap) {
        let stride = senses.relative_velocity().dot(far.normal).max(0.0) * senses.dt();
        let is_at_edge = far.offset > -reach - stride || !has_ground_at(stride);
        return (is_at_edge && is_held(senses, &far)).then_some(far);
    }
    let is_in_reach =
        near.is_abreast(reach) && near.offset > 0.0 && near.gap < reach && near.bottom < body.height && near.top > step;
    // A wall between them would be met before the ladder's face.
    (is_in_reach && is_clear_for(near.offset - near.half_thickness - ON_RUNGS * body.radius)).then_some(near)
}

/// The ladder that it is on, with any others that carry it on.
fn held(senses: &Senses<'_>, movement: &mut Movement<'_>, rung: &HeldPlace) -> Option<Rails> {
    let mut held: Option<Rails> = None;
    let outcome = senses.each_volume(|volume| {
        if let Some(rails) = Rails::of(senses, &volume, rung.normal).filter(|rails| {
            volume.surface.is_ladder() && rails.normal.dot(rung.normal) > IN_LINE && is_held(senses, rails)
        }) {
            held = Some(held.map_or(rails, |held| held.joined(rails)));
        }
    });
    outcome.unwrap_or_else(|error| movement.fail(error));
    held
}

fn is_held(senses: &Senses<'_>, rails: &Rails) -> bool {
    let reach = LOSING_REACH * senses.walker().config().body.radius;
    rails.gap.abs() < reach && rails.is_abreast(reach)
}

/// How much further up the feet may go. They stop a step short of the top, so that the hands still have a hold.
fn room_to_climb(senses: &Senses<'_>, rails: &Rails) -> Real {
    (rails.top - senses.walker().config().ground.step_height).max(0.0)
}

/// The way onto the floor at the top, once the feet are within a step of that or can climb no further.
fn way_off_top(senses: &Senses<'_>, rails: &Rails, stride: Real) -> Option<Mantle> {
    let config = senses.walker().config();
    let slack = ON_RUNGS * config.body.radius;
    let height =
        if room_to_climb(senses, rails) < stride { config.body.height } else { config.ground.step_height + stride };
    let reach = -rails.normal * (rails.offset + 2.0 * stand_off(senses));
    let lip = senses.ledge(senses.feet() + senses.up() * height, reach, height + slack)?;
    let over_top =
        senses.feet() + rails.along * ((rails.top + config.ground.step_height) / rails.along.dot(senses.up()));
    let leads_to_higher_floor = senses.ledge(over_top, reach, rails.top - config.body.height).is_some();
    Mantle::plan(senses, &lip, 0.0).filter(|_| !leads_to_higher_floor)
}

fn step_off_top(senses: &Senses<'_>, movement: &mut Movement<'_>, mantle: Mantle) -> State {
    mantle.advance(senses, movement, WalkerState::Climbing).map_or(State::default(), State::SteppingOffTop)
}
