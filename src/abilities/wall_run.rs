//! Running along walls.

use rapier3d::prelude::{Real, Vector};

use super::hold::{HeldPlace, Hold, is_climbable, is_firm, is_struck, stand_off};
use super::rebound::Rebound;
use super::stick::{is_along, push};
use super::{check_state, settings_methods, state_methods};
use crate::check::is_sane;
use crate::math::{count_down, flatten, within};
use crate::packed::packed;
use crate::stored::stored;
use crate::{Ability, CancelReason, Error, Movement, SensedPoint, Senses, WalkerState, check};

/// The sine of the most that a wall may lean, either way.
const MOST_LEAN: Real = 0.24;
/// The sines of the least and the most that the stick may point into the wall, to begin: 3° and 35°, with room for rounding.
const INTO_WALL: [Real; 2] = [0.05, 0.58];
/// It goes on while the stick is within this cosine of its way.
const ONWARD: Real = 0.34;
/// After a jump it begins only with this share of its height under its feet. With no jump, it takes a whole height.
const LEAST_HEIGHT: Real = 0.3;
/// A wall that turns by more than this cosine at once has ended, and one that is within this cosine of the last is that one.
const SHARPEST_BEND: Real = 0.85;
const SAME_WALL: Real = 0.5;
/// It keeps to a wall that is up to this many radii further off than it should be, closing at this share of its speed.
const REACH: Real = 0.7;
const CLOSING_SHARE: Real = 0.5;
/// It has run into something if it is left with less than this share of its speed.
const STOPPED: Real = 0.5;
/// How quickly a fall slows, in m/s² for a default walker. It begins only if that takes no more than its drop.
const GRIP: Real = 40.0;

/// How a walker runs along walls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallRunConfig {
    /// It takes more than this level speed to begin, in m/s. Default: 4.
    pub min_speed: Real,
    /// How long a run lasts, in seconds. Default: 1.5.
    pub duration: Real,
    /// How far it sinks in that time, in metres. Default: 0.22.
    pub drop: Real,
    /// How fast a jump pushes it away from the wall, in m/s. Default: 4.
    pub jump_off_speed: Real,
}

stored!(settings WallRunConfig, format 1 { min_speed: Real, duration: Real, drop: Real, jump_off_speed: Real });

impl Default for WallRunConfig {
    fn default() -> Self {
        Self { min_speed: 4.0, duration: 1.5, drop: 0.22, jump_off_speed: 4.0 }
    }
}

impl WallRunConfig {
    /// Multiplies its lengths, speeds and accelerations by `factor`.
    #[must_use]
    pub fn scaled(mut self, factor: Real) -> Self {
        self.min_speed *= factor;
        self.drop *= factor;
        self.jump_off_speed *= factor;
        self
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// [`Error::InvalidSetting`], for the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check::positive("wall_runs.min_speed", self.min_speed)?;
        check::between("wall_runs.duration", self.duration, 0.05, 1.0e3)?;
        check::positive("wall_runs.drop", self.drop)?;
        check::not_negative("wall_runs.jump_off_speed", self.jump_off_speed)
    }
}

/// Runs along a wall that it meets in the air at a run, with the stick a little into that, in the state [`WalkerState::WallRunning`].
///
/// Jump throws it off with its speed. Crouch, or turning the stick away, lets go. One wall serves once, until it has stood again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WallRun {
    config: WallRunConfig,
    state: State,
}

/// What has happened since it was last on the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct State {
    run: Option<Run>,
    /// How much longer a jump from the last run counts, once that has ended.
    coyote_for: Option<Real>,
    /// The last wall that it ran along, for as long as that goes on beside it, and the way out of that.
    spent: Option<Hold>,
    normal: Vector,
    has_jumped: bool,
    rebound: Rebound,
}

packed!(struct State { run, coyote_for, spent, normal, has_jumped, rebound });

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Run {
    wall: Hold,
    /// To the right, as it would face the wall.
    speed: Real,
    elapsed: Real,
}

packed!(struct Run { wall, speed, elapsed });

stored!(WallRun, format 1 { config: WallRunConfig, state: State });
settings_methods!(WallRun, WallRunConfig);

impl Ability for WallRun {
    state_methods!(state; unless crate::Walker::is_grounded);

    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        if !senses.walker().is_grounded() {
            self.act_in_air(senses, movement);
        } else if self.state.has_jumped || self.state.spent.is_some() {
            self.state = State::default();
        }
    }

    fn cancel(&mut self, _: CancelReason) {
        self.state = State::default();
    }

    fn shift_origin(&mut self, offset: Vector) {
        self.state.run.iter_mut().for_each(|run| run.wall.shift_origin(offset));
        self.state.spent.iter_mut().for_each(|wall| wall.shift_origin(offset));
    }
}

impl WallRun {
    #[inline(never)]
    fn act_in_air(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.state.rebound.pass_time(senses, movement);
        self.state.coyote_for.iter_mut().for_each(|seconds| count_down(seconds, senses.dt()));
        if self.state.coyote_for.take_if(|seconds| *seconds <= 0.0).is_some() {
            self.state.run = None;
        }
        self.state.has_jumped |= senses.walker().state() == WalkerState::Jumping;
        if self.state.run.is_none() || self.state.coyote_for.is_some() {
            self.state.spent = self.state.spent.and_then(|wall| abreast(senses, &wall));
        }
        if self.state.run.is_none() {
            self.state.run = self.begin(senses, movement);
        }
        let Some((run, wall)) = self.state.run.and_then(|run| Some((run, run.wall.place(senses)?))) else {
            self.state.run = None;
            return;
        };
        if self.state.coyote_for.is_none() {
            (self.state.spent, self.state.normal) = (Some(run.wall), wall.normal);
        }
        if movement.wants_jump() && senses.jump_speed() > 0.0 {
            let along = senses.up().cross(wall.normal) * run.speed;
            let velocity = along + wall.normal * self.config.jump_off_speed + senses.up() * senses.jump_speed();
            let rebound = Rebound::jump_at(movement, wall.body, velocity, wall.normal);
            self.state = State { run: None, coyote_for: None, rebound, ..self.state };
        } else if self.state.coyote_for.is_none() {
            match self.go_on(senses, movement, run, &wall) {
                Some(run) => self.state.run = Some(run),
                None => self.state.coyote_for = Some(senses.walker().config().jump.coyote_time),
            }
        }
    }

    fn begin(&self, senses: &Senses<'_>, movement: &mut Movement<'_>) -> Option<Run> {
        let (walker, up) = (senses.walker(), senses.up());
        let hit = walker.hits().iter().find(|hit| hit.normal.dot(up).abs() < MOST_LEAN)?;
        let push =
            push(senses, movement).filter(|_| movement.allows_parkour() && !movement.is_crouch_held())?.normalize();
        let wall = wall_beside(senses, movement, flatten(hit.normal, up).normalize(), 0.5)?;
        let (velocity, right) = (senses.velocity() - senses.velocity_of(wall.body), up.cross(wall.normal));
        // The wall has already taken the part of its speed that led into it.
        let speed = velocity.dot(right);
        let is_meant = (INTO_WALL[0]..=INTO_WALL[1]).contains(&-push.dot(wall.normal))
            && speed * push.dot(right).signum() > self.config.min_speed * push.dot(right).abs()
            && walker.state() != WalkerState::Dashing;
        let least_height = if self.state.has_jumped { LEAST_HEIGHT } else { 1.0 };
        let can_begin = is_meant
            && (self.state.spent.is_none() || self.state.normal.dot(wall.normal) < SAME_WALL)
            && -velocity.dot(up) < (2.0 * GRIP * senses.scale() * self.config.drop).sqrt()
            && senses.ground_under(senses.feet(), least_height * walker.config().body.height).is_none()
            && wall_beside(senses, movement, wall.normal, 0.95).is_some();
        let wall = Hold::on(senses, wall.collider, wall.point, wall.normal).filter(|_| can_begin)?;
        // A press from before the run was not meant for this wall.
        movement.take_jump();
        Some(Run { wall, speed, elapsed: 0.0 })
    }

    /// One tick of `run`. It is `None` if that has ended.
    fn go_on(&self, senses: &Senses<'_>, movement: &mut Movement<'_>, run: Run, last: &HeldPlace) -> Option<Run> {
        let (up, dt) = (senses.up(), senses.dt());
        let wall = wall_beside(senses, movement, last.normal, 0.5)?;
        let (way, speed) = (up.cross(wall.normal) * run.speed).normalize_and_length();
        let velocity = senses.velocity() - senses.velocity_of(wall.body);
        let sinking = 2.0 * self.config.drop * run.elapsed / (self.config.duration * self.config.duration);
        let pull = -senses.gravity().dot(up) * senses.walker().config().air.rise_gravity_factor;
        let rise = (velocity.dot(up) - pull * dt).max((velocity.dot(up) + GRIP * senses.scale() * dt).min(-sinking));
        let is_over = run.elapsed > self.config.duration - 0.5 * dt
            || velocity.dot(way) < STOPPED * speed
            || !is_along(push(senses, movement), way, ONWARD)
            || movement.is_crouch_held()
            || is_struck(senses)
            || senses.ground_under(senses.feet(), (-rise * dt).max(0.0)).is_some();
        if is_over {
            return None;
        }
        let gap = (senses.feet() - wall.point).dot(wall.normal) - stand_off(senses);
        movement.hold_to(wall.body);
        movement.move_freely(way * speed + up * rise - wall.normal * within(gap / dt, CLOSING_SHARE * speed));
        movement.face(way);
        movement.claim(WalkerState::WallRunning);
        Some(Run { wall: Hold::on(senses, wall.collider, wall.point, wall.normal)?, elapsed: run.elapsed + dt, ..run })
    }

    /// The way out of the wall, while it is [`WallRunning`](WalkerState::WallRunning), for leaning a model or a camera.
    pub fn wall_normal(&self) -> Option<Vector> {
        self.state.run.filter(|_| self.state.coyote_for.is_none()).map(|_| self.state.normal)
    }

    fn validate(&self) -> Result<(), Error> {
        let State { run, coyote_for, spent, normal, rebound, .. } = self.state;
        let is_run_sane = run.is_none_or(|run| run.wall.is_sane() && is_sane(Vector::new(run.speed, run.elapsed, 0.0)));
        check_state(
            is_run_sane
                && coyote_for.is_none_or(Real::is_finite)
                && spent.is_none_or(|wall| wall.is_sane())
                && is_sane(normal)
                && rebound.is_sane(),
        )
    }
}

/// The place on `wall`'s plane that is level with the walker, unless the wall has ended.
fn abreast(senses: &Senses<'_>, wall: &Hold) -> Option<Hold> {
    let (body, wall) = (senses.walker().config().body, wall.place(senses)?);
    let middle = senses.feet() + senses.up() * (0.5 * body.height);
    let before = middle - wall.normal * ((middle - wall.point).dot(wall.normal) - body.radius);
    // A post on the wall, or a crack in it, is no end.
    let places = [0.0, 0.5].into_iter().map(|radii| before + senses.up().cross(wall.normal) * (radii * body.radius));
    let found = places.filter_map(|origin| senses.cast_ray(origin, -wall.normal, 2.0 * body.radius)).next()?;
    Hold::on(senses, found.collider, found.point, wall.normal)
}

/// The wall that faces about along `normal`, at this `share` of the walker's height. Its normal is level.
fn wall_beside(senses: &Senses<'_>, movement: &mut Movement<'_>, normal: Vector, share: Real) -> Option<SensedPoint> {
    let (body, up) = (senses.walker().config().body, senses.up());
    let origin = senses.feet() + up * (share * body.height);
    let reach = stand_off(senses) + REACH * body.radius + MOST_LEAN * (share - 0.5) * body.height;
    // One ray may go into the crack between two panels.
    [0.0, 0.5, -0.5].into_iter().find_map(|radii| {
        let wall = senses.cast_ray(origin + up.cross(normal) * (radii * body.radius), -normal, reach)?;
        let is_wall = wall.normal.dot(up).abs() < MOST_LEAN
            && wall.normal.dot(normal) > SHARPEST_BEND
            && is_firm(senses, wall.collider)
            && is_climbable(senses, movement, wall.collider);
        is_wall.then(|| SensedPoint { normal: flatten(wall.normal, up).normalize(), ..wall })
    })
}
