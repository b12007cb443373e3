//! Climbing faces that the game has marked, in any direction.

use rapier3d::prelude::{ColliderHandle, Real, Vector};

use super::hold::{HeldPlace, Hold, stand_off, surface_of};
use super::mantle::Mantle;
use super::rebound::Rebound;
use super::stick::{AT_HOLD, is_along, push};
use super::wall_stick::WallStick;
use super::{check_state, settings_methods, state_methods};
use crate::math::{flatten, within};
use crate::packed::packed;
use crate::stored::stored;
use crate::{Ability, CancelReason, Error, Movement, SensedPoint, Senses, WalkerEvent, WalkerState, check};

/// The hands are at this share of its height, and hold what is up to this many radii from its axis.
const HANDS: Real = 0.7;
const REACH: Real = 2.5;
/// A face whose normal has less of a level part than this is a floor or a roof.
const LEAST_WALL: Real = 0.7;
/// The hands feel this many radii ahead of where it is going.
const FORESIGHT: Real = 0.3;
/// Of two things that are within this many radii of being as near, the marked one counts.
const FLUSH: Real = 0.02;
/// It reaches round an eave that juts this many radii beyond its axis.
const EAVE: Real = 2.0;
/// It closes on the face at up to this many times its speed.
const CLOSING: Real = 2.0;

/// How a walker climbs faces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClimbConfig {
    /// Its speed over a face at full throttle, in m/s. Default: 1.5.
    pub speed: Real,
    /// How long it takes to get over the top, in seconds. Default: 0.5.
    pub mantle_time: Real,
    /// How fast a jump pushes it away from the face, in m/s. Default: 4.
    pub jump_off_speed: Real,
}

stored!(settings ClimbConfig, format 1 { speed: Real, mantle_time: Real, jump_off_speed: Real });

impl Default for ClimbConfig {
    fn default() -> Self {
        Self { speed: 1.5, mantle_time: 0.5, jump_off_speed: 4.0 }
    }
}

impl ClimbConfig {
    /// Multiplies its lengths, speeds and accelerations by `factor`.
    #[must_use]
    pub fn scaled(mut self, factor: Real) -> Self {
        self.speed *= factor;
        self.jump_off_speed *= factor;
        self
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::positive("climbing.speed", self.speed)?;
        check::between("climbing.mantle_time", self.mantle_time, 0.05, 1.0e3)?;
        check::not_negative("climbing.jump_off_speed", self.jump_off_speed)
    }
}

/// Climbs solids whose surface is [`Surface::climbing_face`](crate::Surface::climbing_face), in the state [`WalkerState::FreeClimbing`].
///
/// Pushing at one takes hold and climbs, pulling away climbs down, and pushing sideways goes across and round corners. It holds on
/// when the stick is let go, and mantles at the top. Jump pushes off, and a press of crouch lets go.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FreeClimb {
    config: ClimbConfig,
    state: State,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum State {
    Off(Rebound),
    On {
        /// Where the feet should be.
        place: Hold,
        stick: WallStick,
        was_crouch_held: bool,
    },
    Mantling(Mantle),
}

packed!(enum State { 0 => Off(rebound), 1 => On { place, stick, was_crouch_held }, 2 => Mantling(mantle) });

impl Default for State {
    fn default() -> Self {
        Self::Off(Rebound::default())
    }
}

stored!(FreeClimb, format 1 { config: ClimbConfig, state: State });
settings_methods!(FreeClimb, ClimbConfig);

impl Ability for FreeClimb {
    state_methods!(state);

    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        let State::Off(rebound) = &mut self.state else { return self.go_on(senses, movement) };
        if !rebound.pass_time(senses, movement) && !senses.walker().hits().is_empty() {
            self.state = self.take_hold(senses, movement).unwrap_or(self.state);
        }
    }

    fn cancel(&mut self, why: CancelReason) {
        self.state = State::Off(match self.state {
            State::Off(rebound) => rebound.after(why, false),
            _ => Rebound::LET_GO.after(why, true),
        });
    }

    fn shift_origin(&mut self, offset: Vector) {
        match &mut self.state {
            State::On { place, .. } => place.shift_origin(offset),
            State::Mantling(mantle) => mantle.shift_origin(offset),
            State::Off(_) => {}
        }
    }
}

impl FreeClimb {
    #[inline(never)]
    fn take_hold(&self, senses: &Senses<'_>, movement: &mut Movement<'_>) -> Option<State> {
        let (walker, push) = (senses.walker(), push(senses, movement));
        let means_to_pass = movement.is_crouch_held() || (walker.is_grounded() && movement.wants_jump());
        if !movement.allows_parkour()
            || means_to_pass
            || !walker.hits().iter().any(|hit| is_marked(senses, movement, hit.collider))
        {
            return None;
        }
        let face = face_at(senses, movement, senses.feet()).filter(|face| is_along(push, -face.normal, AT_HOLD))?;
        let place = Hold::on(senses, face.collider, senses.feet(), face.normal)?.place(senses)?;
        let state = self.climb(senses, movement, &place, WallStick::default())?;
        // A press that was meant for the ground must not bounce it off again.
        movement.take_jump();
        if !walker.is_grounded() {
            movement.announce(WalkerEvent::caught(
                (senses.velocity() - senses.velocity_of(face.body)).dot(senses.up()).abs(),
            ));
        }
        Some(state)
    }

    #[inline(never)]
    fn go_on(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.state = match self.state {
            State::Off(_) => return,
            State::Mantling(mantle) => go_over_top(senses, movement, mantle),
            State::On { place, stick, was_crouch_held } => (place.place(senses))
                .and_then(|place| {
                    let off =
                        Rebound::of_climber(senses, movement, &place, was_crouch_held, self.config.jump_off_speed);
                    off.map(State::Off).or_else(|| self.climb(senses, movement, &place, stick))
                })
                .unwrap_or_else(|| State::Off(Rebound::let_go(senses, movement))),
        };
    }

    /// One tick on the face. It is `None` if there is no longer any to hold.
    fn climb(
        &self,
        senses: &Senses<'_>,
        movement: &mut Movement<'_>,
        held: &HeldPlace,
        stick: WallStick,
    ) -> Option<State> {
        let (body, up, feet) = (senses.walker().config().body, senses.up(), senses.feet());
        let (push, mut face) = (push(senses, movement), face_at(senses, movement, feet)?);
        let stick = stick.follow(senses, push, held);
        let stride = push.map_or(0.0, Vector::length) * self.config.speed * senses.dt();
        let (rise, sideways) = (stick.towards() * stride, stick.across(senses) * stride);
        if stick.towards() >= AT_HOLD
            && let Some(mantle) = self.way_over_top(senses, &face)
        {
            return Some(go_over_top(senses, movement, mantle));
        }
        if stick.towards() <= -AT_HOLD && senses.ground_under(feet, stride).is_some() {
            movement.set_down();
            return Some(State::Off(Rebound::STEPPED_OFF));
        }

        let mut ahead = |way: Vector, length: Real| {
            face_at(senses, movement, feet + way * (FORESIGHT * body.radius).copysign(length)).filter(|_| length != 0.0)
        };
        let rise = ahead(up, rise).map_or(0.0, |_| rise);
        let beside = ahead(up.cross(held.normal), sideways);
        // In an inside corner it takes to the face that is across its way.
        face = beside
            .filter(|it| {
                it.normal.dot(up.cross(face.normal)) * sideways <= 0.0
                    || it.normal.dot(held.normal) > face.normal.dot(held.normal)
            })
            .unwrap_or(face);
        let target = match push {
            Some(_) => {
                let closing = within(gap_to_face(senses, &face), CLOSING * self.config.speed * senses.dt());
                feet + up * rise + up.cross(face.normal) * beside.map_or(0.0, |_| sideways) - face.normal * closing
            }
            None => held.point,
        };
        let place = Hold::on(senses, face.collider, target, if push.is_some() { face.normal } else { held.normal })?;
        let was_crouch_held = movement.is_crouch_held();
        place.place(senses)?.pull(senses, movement, target, (1.0 + CLOSING) * self.config.speed);
        movement.set_crouch(false);
        movement.claim(WalkerState::FreeClimbing);
        Some(State::On { place, stick, was_crouch_held })
    }

    /// The mantle onto the top, once that is within a radius above the head, or is that of an eave which has stopped it.
    fn way_over_top(&self, senses: &Senses<'_>, face: &SensedPoint) -> Option<Mantle> {
        let (body, up) = (senses.walker().config().body, senses.up());
        let is_under_eave = !senses.has_room(senses.feet() + up * (FORESIGHT * body.radius), false);
        let further = if is_under_eave { EAVE * body.radius } else { 0.0 };
        let from = senses.feet() + up * (body.height + body.radius + 0.5 * further) + face.normal * further;
        let depth = (1.0 - 0.5 * HANDS) * body.height + body.radius + 0.5 * further;
        let lip = senses.ledge(from, -face.normal * (REACH * body.radius + further), depth)?;
        Mantle::plan(senses, &lip, self.config.mantle_time)
    }

    fn validate(&self) -> Result<(), Error> {
        check_state(match &self.state {
            State::Off(rebound) => rebound.is_sane(),
            State::On { place, stick, .. } => place.is_sane() && stick.is_sane(),
            State::Mantling(mantle) => mantle.is_sane(),
        })
    }
}

fn go_over_top(senses: &Senses<'_>, movement: &mut Movement<'_>, mantle: Mantle) -> State {
    mantle.advance(senses, movement, WalkerState::Mantling).map_or(State::Off(Rebound::STEPPED_OFF), State::Mantling)
}

fn is_marked(senses: &Senses<'_>, movement: &mut Movement<'_>, collider: ColliderHandle) -> bool {
    surface_of(senses, movement, collider).is_some_and(|surface| surface.is_climbing_face())
}

/// The nearest wall to the hands of a walker at `feet`, if that is marked. Its normal is level.
fn face_at(senses: &Senses<'_>, movement: &mut Movement<'_>, feet: Vector) -> Option<SensedPoint> {
    let (body, up) = (senses.walker().config().body, senses.up());
    let hands = feet + up * (HANDS * body.height);
    let mut nearest = (Real::MAX, None);
    senses.each_solid_near(hands, REACH * body.radius, |solid| {
        let (normal, level_part) = flatten(solid.normal, up).normalize_and_length();
        let is_marked = is_marked(senses, movement, solid.collider);
        let distance = solid.point.distance(hands) - if is_marked { FLUSH * body.radius } else { 0.0 };
        if level_part > LEAST_WALL && distance < nearest.0 {
            nearest = (distance, is_marked.then_some(SensedPoint { normal, ..solid }));
        }
    });
    nearest.1
}

/// How far the walker can go towards `face` before its knee, its hands or its head are as near to anything as they should be.
fn gap_to_face(senses: &Senses<'_>, face: &SensedPoint) -> Real {
    let config = senses.walker().config();
    let (radius, height) = (config.body.radius, config.body.height);
    let mut gap = Real::MAX;
    for height in [config.ground.step_height + radius, HANDS * height, height - radius] {
        let centre = senses.feet() + senses.up() * height;
        senses.each_solid_near(centre, REACH * radius, |solid| {
            let squareness = solid.normal.dot(face.normal);
            if squareness > 0.5 {
                gap = gap.min((solid.point.distance(centre) - stand_off(senses)) / squareness);
            }
        });
    }
    if gap == Real::MAX { 0.0 } else { gap }
}
