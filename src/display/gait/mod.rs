//! What a game animates a walker by: smooth figures, a phase, footsteps and a place for each foot.

mod body;
mod config;
mod landing;
mod leg;
mod motion;
mod spot;
mod stride;
mod swing;

use arrayvec::ArrayVec;
use rapier3d::prelude::*;

use body::{Body, SIDES};
pub use config::GaitConfig;
pub use leg::Foot;
use leg::{Beat, DEEPEST_HIPS, HIGHEST_HIPS, Leg};
pub use motion::GaitMotion;
use motion::MotionFilter;
use spot::Spot;
use stride::Stride;

use super::sighting::Sighting;
use super::smoothing::share_closed;
use crate::abilities::settings_methods;
use crate::math::{flatten, is_zero};
use crate::{Error, Senses, View, Walker, WalkerState, check};

/// A walker that stands brings its feet home at this many strides a second.
const SETTLING_RATE: Real = 1.3;
/// To get in step with a clip, the phase goes up to this many times as fast as that, or as slow.
const CATCHING_UP: Real = 2.0;
/// However fast the phase goes, a swing takes this many times the root of the leg's length in units, in seconds.
const QUICKEST_SWING: Real = 0.18;
/// A foot that has left the ground comes home, and its weight changes, over this many seconds.
const EASING_TIME: Real = 0.05;
/// The hips go back to their usual place over this many seconds.
const HIP_TIME: Real = 0.25;
/// For a foot that has yet to land, they sink at up to this many units a second, and this share of its pace more.
const SINKING_SPEED: Real = 1.5;
const SINKING_SHARE: Real = 0.5;

/// A foot that has just been planted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footstep {
    /// Its place in [`Gait::feet`]: 0 for the left, and 1 for the right.
    pub foot: usize,
    /// The middle of its sole, in the world.
    pub position: Vector,
    /// What it is on.
    pub collider: ColliderHandle,
    /// The index of the triangle, if that is a mesh or a heightfield.
    pub triangle: Option<u32>,
}

/// Watches a walker, and gives what animating it needs: [`motion`](Self::motion) for a blend tree, a
/// [`phase`](Self::phase), [`footsteps`](Self::footsteps), and [`feet`](Self::feet) that keep still on the ground.
///
/// It only reads, so it needs no saving and no rollback. After a teleport it puts its feet down afresh.
///
/// ```
/// use footwork::{Controller, Gait, View, Walker, WalkerConfig};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vector::Y * -0.5), None);
/// let mut hero = Walker::spawn(&mut world, Vector::ZERO, WalkerConfig::default())?;
/// let mut gait = Gait::default();
///
/// // each fixed tick
/// hero.update(&mut world)?;
/// world.step();
/// gait.follow(&hero, &View::from(&world))?;
/// # hero.update(&mut world)?;
/// # world.step();
/// # gait.follow(&hero, &View::from(&world))?;
/// let [left, right] = gait.feet();
/// assert!(left.is_planted && left.position.x < right.position.x);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Gait {
    config: GaitConfig,
    filter: MotionFilter,
    phase: Real,
    /// The game's phase for the next tick, and the one that it gave for the last.
    given_phase: Option<Real>,
    last_given_phase: Option<Real>,
    legs: [Leg; 2],
    /// How far above their usual place the hips are.
    hips: Real,
    footsteps: ArrayVec<Footstep, 2>,
    /// What the walker was last on. If that is a belt, it is what carries the walker in the next step.
    ground: Option<ColliderHandle>,
    /// The walker's feet, its way up and its unit, as they were last seen.
    sighting: Sighting,
    up: Vector,
    unit: Real,
}

settings_methods!(Gait, GaitConfig);

impl Gait {
    /// Takes in the last step. Call it once after each.
    ///
    /// # Errors
    /// If the walker's body is gone, or the view's `dt` is bad. It then stays as it was.
    pub fn follow(&mut self, walker: &Walker, view: &View<'_>) -> Result<(), Error> {
        self.footsteps.clear();
        view.advances()?;
        let senses = &walker.senses(view)?;
        let (up, facing, scale) = (senses.up(), senses.facing(), walker.time_scale());
        let dt = Some(view.dt() * scale).filter(|dt| *dt > 1.0e-6).unwrap_or(0.0);
        let velocity = if dt > 0.0 { walker.velocity_past_ground(view.bodies()) / scale } else { Vector::ZERO };
        if self.sighting.follow(senses, senses.feet(), facing) {
            (self.filter, self.hips) = (MotionFilter::default(), 0.0);
            self.legs.iter_mut().for_each(Leg::leave_ground);
        }
        if dt > 0.0 {
            self.filter.advance(senses, facing, velocity, dt);
        }
        let last_ground = std::mem::replace(&mut self.ground, walker.ground().map(|ground| ground.collider));
        let belt = last_ground.filter(|_| !is_zero(walker.belt())).map(|belt| (belt, walker.belt() * view.dt()));
        let body = &self.body(senses, facing, belt);
        (self.up, self.unit) = (up, body.unit);
        self.legs.iter_mut().for_each(|leg| leg.follow_ground(body));

        let is_on_foot =
            walker.is_grounded() && !matches!(walker.state(), WalkerState::CrouchSliding | WalkerState::Dashing);
        // The hips do not go along with the jolt of a step.
        let jolt = if is_on_foot { (velocity - self.filter.velocity).dot(up) * dt } else { 0.0 };
        self.hips = (self.hips - jolt) * (1.0 - share_closed(HIP_TIME, dt));
        let lowest_hips = self.hips - (SINKING_SPEED * self.unit + SINKING_SHARE * body.speed) * dt;
        if is_on_foot {
            self.walk(body, flatten(velocity, up).length(), lowest_hips, dt);
        } else {
            self.go_off_feet(body, velocity, dt);
        }
        self.pose(body, lowest_hips, dt);
        Ok(())
    }

    /// The left foot, and then the right.
    pub fn feet(&self) -> [Foot; 2] {
        [0, 1].map(|index| self.legs[index].foot(self.sighting.feet))
    }

    /// How far to lower a standing model's hips, in metres, for both legs to reach. On the way down a step it is negative.
    pub fn hip_drop(&self) -> Real {
        -self.hips
    }

    /// The feet that were planted in the last [`follow`](Self::follow).
    pub fn footsteps(&self) -> &[Footstep] {
        &self.footsteps
    }

    /// The figures for a blend tree.
    pub fn motion(&self) -> GaitMotion {
        self.filter.report(self.up, self.unit, self.config.max_lean)
    }

    /// From 0, as the left foot lands, through 0.5 as the right one does, to 1. It goes with distance, on a ladder too.
    pub fn phase(&self) -> Real {
        self.phase
    }

    /// Gives the next [`follow`](Self::follow) the `phase` of the game's own clip, of which only the fraction counts. Given
    /// one in each tick, it is in step within a stride. While the clip or the walker stands, it goes by its own.
    ///
    /// # Errors
    /// If it is not finite.
    pub fn set_phase(&mut self, phase: Real) -> Result<(), Error> {
        check::between("phase", phase, Real::MIN, Real::MAX)?;
        self.given_phase = Some(wrapped(phase));
        Ok(())
    }

    /// Adds `offset` to the points that it holds. See [`Controller::shift_origin`](crate::Controller::shift_origin).
    pub fn shift_origin(&mut self, offset: impl Into<Vector>) {
        let offset = self.sighting.shift_origin(offset.into());
        self.footsteps.iter_mut().for_each(|step| step.position += offset);
    }

    fn body<'a>(&self, senses: &'a Senses<'a>, facing: Vector, belt: Option<(ColliderHandle, Vector)>) -> Body<'a> {
        let leg = self.config.leg_length.unwrap_or(0.5 * senses.walker().config().body.height);
        let velocity = flatten(self.filter.velocity, senses.up());
        Body {
            senses,
            middle: senses.feet(),
            up: senses.up(),
            facing,
            right: facing.cross(senses.up()),
            velocity,
            speed: velocity.length(),
            turn_rate: self.filter.turn_rate,
            belt,
            unit: senses.scale(),
            gradient: self.filter.gradient(),
            leg,
            half_width: 0.5 * self.config.width_share * leg,
            half_foot: 0.5 * self.config.foot_share * leg,
            lift: self.config.lift_share * leg,
        }
    }

    fn walk(&mut self, body: &Body<'_>, speed: Real, lowest_hips: Real, dt: Real) {
        let stride = &Stride::new(body, speed, self.config.stride_factor);
        let phase_of = |phase: Real, index: usize| if index == 0 { phase } else { wrapped(phase + 0.5) };
        let usual_rate = if stride.pace > 0.0 { stride.pace / stride.length } else { SETTLING_RATE };
        let rate = if stride.pace > 0.0 {
            let hurry = |index: usize| self.legs[index].hurry(body, stride, phase_of(self.phase, index));
            usual_rate * hurry(0).max(hurry(1))
        } else {
            usual_rate * Real::from((0..2).any(|index| self.legs[index].is_unsettled(body, SIDES[index])))
        };
        let given = self.take_given_advance().filter(|_| stride.pace > 0.0 && dt > 0.0);
        let advance = given.unwrap_or((rate * dt).min(0.5));
        self.phase = wrapped(self.phase + advance);
        let rate = given.map_or(usual_rate, |advance| advance / dt);
        let quickest_swing = QUICKEST_SWING * (body.leg / body.unit).sqrt();
        let lowest_hips = lowest_hips.max(-DEEPEST_HIPS * body.leg);
        for (foot, leg) in self.legs.iter_mut().enumerate() {
            let beat = Beat { phase: phase_of(self.phase, foot), advance, rate, dt, quickest_swing, lowest_hips };
            if let Some(&Spot { sole, collider, triangle, .. }) = leg.step(body, SIDES[foot], stride, &beat) {
                self.footsteps.push(Footstep { foot, position: sole.translation, collider, triangle });
            }
        }
    }

    fn go_off_feet(&mut self, body: &Body<'_>, velocity: Vector, dt: Real) {
        use WalkerState::{Climbing, FreeClimbing, Hanging, Swimming, WallRunning};
        self.legs.iter_mut().for_each(Leg::leave_ground);
        let has_strokes =
            matches!(body.senses.walker().state(), Climbing | FreeClimbing | Hanging | Swimming | WallRunning);
        let speed = if has_strokes { velocity.length() } else { 0.0 };
        let own = speed * dt / Stride::new(body, speed, self.config.stride_factor).length;
        self.phase = wrapped(self.phase + self.take_given_advance().unwrap_or(own));
    }

    /// There is none unless the clip has gone forwards, as it could not finish a step.
    fn take_given_advance(&mut self) -> Option<Real> {
        let given = self.given_phase.take();
        let (last, given) = std::mem::replace(&mut self.last_given_phase, given).zip(given)?;
        let ahead_of = |phase: Real| wrapped(given - phase + 0.5) - 0.5;
        let played = ahead_of(last);
        (played > 0.0).then(|| ahead_of(self.phase).clamp(played / CATCHING_UP, played * CATCHING_UP))
    }

    /// Places the soles, and the hips so that both legs reach.
    fn pose(&mut self, body: &Body<'_>, lowest_hips: Real, dt: Real) {
        let share = share_closed(EASING_TIME, dt);
        let (left, right) =
            (self.legs[0].pose(body, SIDES[0], share, dt), self.legs[1].pose(body, SIDES[1], share, dt));
        let highest = left.soon.min(right.soon).max(lowest_hips).min(left.now.min(right.now));
        self.hips = self.hips.min(highest).clamp(-DEEPEST_HIPS * body.leg, HIGHEST_HIPS * body.leg);
        (0..2).for_each(|index| self.legs[index].draw_up(body, SIDES[index], self.hips));
    }
}

/// From 0 up to 1.
fn wrapped(phase: Real) -> Real {
    let whole = if (0.0..2.0).contains(&phase) { Real::from(phase >= 1.0) } else { phase.floor() };
    Some(phase - whole).filter(|fraction| *fraction < 1.0).unwrap_or(0.0)
}
