//! Vaulting over low, narrow things.

use rapier3d::prelude::{Ball, Capsule, Pose, Real, Vector};

use super::hold::{Hold, is_climbable, is_firm, is_struck};
use super::stick::{AT_HOLD, is_along, push};
use super::{check_state, settings_methods, state_methods};
use crate::check::is_sane;
use crate::math::flatten;
use crate::packed::packed;
use crate::stored::stored;
use crate::{Ability, CancelReason, Error, Movement, Senses, WalkerState, check};

/// The radius of what it feels for the obstacle with, and the error allowed in a height, in metres for a default walker.
const PROBE: Real = 0.05;
const LEEWAY: Real = 0.02;
/// The top is felt at no more places than this.
const MOST_PROBES: u8 = 64;
/// The face must be within this cosine of square to its way.
const SQUARE_ON: Real = 0.64;
/// It rises at no more than this many m/s, for a default walker, and at first this many times as fast as it need.
const FASTEST_RISE: Real = 9.0;
const EASING: Real = 1.5;
/// It is over once its axis is this many radii past the far side.
const PAST: Real = 0.8;
/// It gives up if it takes this many seconds longer than it should.
const GRACE_TIME: Real = 0.3;

/// What a walker vaults.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VaultConfig {
    /// It takes this level speed to begin, in m/s. Default: 3.
    pub min_speed: Real,
    /// How far ahead of its body the obstacle may be, in metres. Default: 1.2.
    pub reach: Real,
    /// The lowest obstacle, in metres. Default: 0.5.
    pub min_height: Real,
    /// The highest, in metres. Default: 1.3.
    pub max_height: Real,
    /// The deepest, in metres. It jumps onto one that is deeper. Default: 1.
    pub max_depth: Real,
}

stored!(settings VaultConfig, format 1 { min_speed: Real, reach: Real, min_height: Real, max_height: Real, max_depth: Real });

impl Default for VaultConfig {
    fn default() -> Self {
        Self { min_speed: 3.0, reach: 1.2, min_height: 0.5, max_height: 1.3, max_depth: 1.0 }
    }
}

impl VaultConfig {
    /// Multiplies its lengths, speeds and accelerations by `factor`.
    #[must_use]
    pub fn scaled(mut self, factor: Real) -> Self {
        self.min_speed *= factor;
        self.reach *= factor;
        self.min_height *= factor;
        self.max_height *= factor;
        self.max_depth *= factor;
        self
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::positive("vaults.min_speed", self.min_speed)?;
        check::not_negative("vaults.reach", self.reach)?;
        check::positive("vaults.min_height", self.min_height)?;
        check::between("vaults.max_height", self.max_height, self.min_height, check::LARGEST)?;
        check::positive("vaults.max_depth", self.max_depth)
    }
}

/// Turns a jump at a run, just before something low and narrow, into a vault over that, in the state [`WalkerState::Vaulting`].
///
/// It keeps its speed, and ducks to go through a window. Where there is no room all the way, the jump is an ordinary one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vault {
    config: VaultConfig,
    state: Option<Leap>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Leap {
    /// Where the feet pass over the near side, with a normal that points back along their way.
    edge: Hold,
    depth: Real,
    speed: Real,
    is_crouched: bool,
    time_left: Real,
}

packed!(struct Leap { edge, depth, speed, is_crouched, time_left });

stored!(Vault, format 1 { config: VaultConfig, state: Option<Leap> });
settings_methods!(Vault, VaultConfig);

impl Ability for Vault {
    state_methods!(state);

    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        if self.state.is_some() || movement.wants_jump() {
            self.state =
                self.state.or_else(|| self.plan(senses, movement)).and_then(|leap| leap.advance(senses, movement));
        }
    }

    fn cancel(&mut self, _: CancelReason) {
        self.state = None;
    }

    fn shift_origin(&mut self, offset: Vector) {
        self.state.iter_mut().for_each(|leap| leap.edge.shift_origin(offset));
    }
}

impl Vault {
    #[inline(never)]
    fn plan(&self, senses: &Senses<'_>, movement: &mut Movement<'_>) -> Option<Leap> {
        let (walker, up, probe) = (senses.walker(), senses.up(), PROBE * senses.scale());
        let (way, speed) = flatten(senses.relative_velocity(), up).normalize_and_length();
        let is_at_run = walker.ground().is_some_and(|ground| ground.walkable) && speed >= self.config.min_speed;
        let is_meant = movement.allows_parkour() && is_along(push(senses, movement), way, AT_HOLD);
        if !(is_at_run && is_meant) || walker.state() == WalkerState::Dashing {
            return None;
        }
        let (radius, VaultConfig { reach, min_height, max_height, .. }) = (walker.config().body.radius, self.config);
        let post = Capsule::new(up * min_height, up * max_height, probe);
        let (face, distance) = senses.cast_shape(&post, Pose::from_translation(senses.feet()), way, radius + reach)?;
        let squareness = -flatten(face.normal, up).normalize_or_zero().dot(way);
        if squareness < SQUARE_ON || !is_firm(senses, face.collider) || !is_climbable(senses, movement, face.collider) {
            return None;
        }

        let near = senses.feet() + way * (distance + probe / squareness);
        let (height, depth) = self.measure(senses, near, way, squareness)?;
        let (edge, margin) = (near + up * height, radius / squareness);
        let fits = |is_crouched: &bool| {
            let count = (depth / radius).ceil().clamp(1.0, MOST_PROBES.into());
            let over = (0..=count as u8).map(|index| edge + way * (depth * Real::from(index) / count));
            let ends = [edge - way * margin, edge + way * (depth + margin), near + way * (depth + margin)];
            over.chain(ends).all(|feet| senses.has_room(feet, *is_crouched))
        };
        let is_crouched = [false, true].into_iter().find(fits)?;
        let time_left = (distance + depth + radius) / speed + height / (FASTEST_RISE * senses.scale()) + GRACE_TIME;
        let edge = Hold::on(senses, face.collider, edge, -way)?;
        movement.take_jump();
        Some(Leap { edge, depth, speed, is_crouched, time_left })
    }

    /// The height and the depth along `way` of what begins at `near`, if those are in range.
    fn measure(&self, senses: &Senses<'_>, near: Vector, way: Vector, squareness: Real) -> Option<(Real, Real)> {
        let (up, probe, leeway) = (senses.up(), PROBE * senses.scale(), LEEWAY * senses.scale());
        let VaultConfig { min_height, max_height, max_depth, .. } = self.config;
        let longest = max_depth / squareness + 2.0 * probe;
        let spacing = probe.max(longest / Real::from(MOST_PROBES));
        let top_at = |index: u8| {
            let above = near + way * (Real::from(index) * spacing) + up * (max_height + probe + 2.0 * leeway);
            let drop = max_height - min_height + 3.0 * leeway;
            let (top, _) = senses.cast_shape(&Ball::new(probe), Pose::from_translation(above), -up, drop)?;
            Some((top.point - near).dot(up))
        };
        let places = (0..=MOST_PROBES).take_while(|index| Real::from(*index) * spacing <= longest + spacing);
        // One miss is a crack. The edge of something round is lower than the rest.
        let tops = places
            .map(|index| (index, top_at(index).or_else(|| top_at(index + 1))))
            .skip_while(|(index, top)| *index < 3 && top.is_none());
        let (last, height) =
            tops.map_while(|(index, top)| Some((index, top?))).reduce(|(_, a), (index, b)| (index, a.max(b)))?;
        let depth = Real::from(last) * spacing;
        (depth < longest - 0.5 * spacing && height <= max_height + leeway).then_some((height + leeway, depth + probe))
    }

    fn validate(&self) -> Result<(), Error> {
        let is_sound = |leap: Leap| {
            leap.edge.is_sane() && leap.speed > 0.0 && is_sane(Vector::new(leap.depth, leap.speed, leap.time_left))
        };
        check_state(self.state.is_none_or(is_sound))
    }
}

impl Leap {
    /// Takes one tick of it. Returns the rest, unless it is over or has been stopped.
    fn advance(self, senses: &Senses<'_>, movement: &mut Movement<'_>) -> Option<Self> {
        let edge = self.edge.place(senses).filter(|_| self.time_left > 0.0 && !is_struck(senses))?;
        let (config, up, dt) = (senses.walker().config(), senses.up(), senses.dt());
        let (way, to_edge) = (-edge.normal, edge.point - senses.feet());
        movement.hold_to(edge.body);
        if -to_edge.dot(way) > self.depth + PAST * config.body.radius {
            movement.launch(way * self.speed);
            return None;
        }
        let (gap, climb) = ((to_edge.dot(way) - config.body.radius).max(0.0), to_edge.dot(up));
        let fastest = FASTEST_RISE * senses.scale();
        let rise = (climb / (gap / (EASING * self.speed)).max(dt)).clamp(-fastest, fastest);
        // From close by it must wait until its body, which rides a step above its feet, will clear the top.
        let wait = (climb - 0.5 * config.ground.step_height) / fastest;
        let speed = if wait > dt { self.speed.min(gap / wait) } else { self.speed };
        movement.move_freely(way * speed + up * rise);
        movement.face(way);
        movement.set_crouch(self.is_crouched);
        movement.claim(WalkerState::Vaulting);
        Some(Self { time_left: self.time_left - dt, ..self })
    }
}
