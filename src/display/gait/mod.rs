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
use stride::Stride;

use super::sighting::Sighting;
use super::smoothing::share_closed;
use crate::abilities::settings_methods;
use crate::geometry::triangle::triangle_at;
use crate::math::flatten;
use crate::{Error, Senses, View, Walker, WalkerState, check};

/// A walker that stands brings its feet home at this many strides a second.
const SETTLING_RATE: Real = 1.3;
/// To get in step with a clip, the phase goes up to this many times as fast as that, or as slow.
const CATCHING_UP: Real = 2.0;
/// The hips go back to their usual place over this many seconds.
const HIP_TIME: Real = 0.25;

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
        let last = std::mem::replace(&mut self.sighting, Sighting::new(senses, senses.feet()));
        if self.sighting.is_teleport_from(last, senses) {
            (self.filter, self.hips) = (MotionFilter::default(), 0.0);
            self.legs.iter_mut().for_each(Leg::leave_ground);
        }
        if dt > 0.0 {
            self.filter.advance(senses, facing, velocity, dt);
        }
        let body = &self.body(senses, facing);
        (self.up, self.unit) = (up, senses.scale());
        let last_ground = std::mem::replace(&mut self.ground, walker.ground().map(|ground| ground.collider));
        if let Some(belt) = last_ground.filter(|_| walker.belt() != Vector::ZERO) {
            self.legs.iter_mut().for_each(|leg| leg.ride_belt(body, belt, walker.belt() * view.dt()));
        }

        let is_on_foot =
            walker.is_grounded() && !matches!(walker.state(), WalkerState::CrouchSliding | WalkerState::Dashing);
        let landings = if is_on_foot {
            self.walk(body, flatten(velocity, up).length(), dt)
        } else {
            self.go_off_feet(body, velocity, dt)
        };
        // The hips do not go along with the jolt of a step.
        let jolt = if is_on_foot { (velocity - self.filter.velocity).dot(up) * dt } else { 0.0 };
        self.pose(body, jolt, dt);
        for (foot, collider) in landings.into_iter().enumerate().filter_map(|(foot, it)| Some((foot, it?))) {
            let position = self.legs[foot].foot(body.middle).position;
            let triangle = triangle_at(&view.colliders()[collider], position, up, 0.1 * body.leg);
            self.footsteps.push(Footstep { foot, position, collider, triangle });
        }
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

    fn body<'a>(&self, senses: &'a Senses<'a>, facing: Vector) -> Body<'a> {
        let leg = self.config.leg_length.unwrap_or(0.5 * senses.walker().config().body.height);
        Body {
            senses,
            middle: senses.feet(),
            up: senses.up(),
            facing,
            velocity: flatten(self.filter.velocity, senses.up()),
            gradient: self.filter.gradient(),
            leg,
            half_width: 0.5 * self.config.width_share * leg,
            half_foot: 0.5 * self.config.foot_share * leg,
            lift: self.config.lift_share * leg,
        }
    }

    /// Returns what each foot has landed on.
    fn walk(&mut self, body: &Body<'_>, speed: Real, dt: Real) -> [Option<ColliderHandle>; 2] {
        let stride = &Stride::new(body, speed, self.filter.turn_rate, self.config.stride_factor);
        let phase_of = |phase: Real, index: usize| wrapped(phase + 0.5 * index as Real);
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
        [0, 1].map(|index| {
            let beat = Beat { phase: phase_of(self.phase, index), advance, rate };
            self.legs[index].step(body, SIDES[index], stride, beat)
        })
    }

    fn go_off_feet(&mut self, body: &Body<'_>, velocity: Vector, dt: Real) -> [Option<ColliderHandle>; 2] {
        use WalkerState::{Climbing, FreeClimbing, Hanging, Swimming, WallRunning};
        self.legs.iter_mut().for_each(Leg::leave_ground);
        let has_strokes =
            matches!(body.senses.walker().state(), Climbing | FreeClimbing | Hanging | Swimming | WallRunning);
        let speed = if has_strokes { velocity.length() } else { 0.0 };
        let own = speed * dt / Stride::new(body, speed, 0.0, self.config.stride_factor).length;
        self.phase = wrapped(self.phase + self.take_given_advance().unwrap_or(own));
        [None; 2]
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
    fn pose(&mut self, body: &Body<'_>, jolt: Real, dt: Real) {
        let [left, right] = [0, 1].map(|index| self.legs[index].pose(body, SIDES[index], dt));
        let highest = left.min(right).min(HIGHEST_HIPS * body.leg);
        self.hips =
            ((self.hips - jolt) * (1.0 - share_closed(HIP_TIME, dt))).min(highest).max(-DEEPEST_HIPS * body.leg);
        (0..2).for_each(|index| self.legs[index].draw_up(body, SIDES[index], self.hips));
    }
}

/// From 0 up to 1.
fn wrapped(phase: Real) -> Real {
    Some(phase - phase.floor()).filter(|fraction| *fraction < 1.0).unwrap_or(0.0)
}
