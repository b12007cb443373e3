//! A walker that finds its own way. It knows the walker only through [`Ability`], as a game's own ability does.

mod arrival;
#[cfg(feature = "navigation")]
mod asking;
mod avoidance;
mod bearing;
mod config;
#[cfg(feature = "navigation")]
mod crossing;
mod drop_guard;
#[cfg(feature = "navigation")]
mod following;
#[cfg(feature = "serde")]
mod format_2;
mod pace;
mod progress;
#[cfg_attr(not(feature = "navigation"), allow(dead_code))]
mod route;
mod steering;
mod task;
#[cfg(feature = "navigation")]
mod trip;

use avoidance::Avoidance;
pub use config::NavigatorConfig;
pub use drop_guard::DropGuard;
use progress::Progress;
use rapier3d::prelude::{Pose, Real, Vector};
use route::Route;
use task::{Command, Task};

use super::area::{AreaCost, check_cost};
use crate::abilities::{check_state, settings_methods};
use crate::check::is_sane;
use crate::stored::stored;
use crate::{Ability, CancelReason, Error, Movement, Senses, Status, Target};

/// A goal within this many metres of the last one is taken to be that one on the move.
const SAME_PLACE: Real = 1.0;

/// Steers its walker to a goal, round other walkers and away from drops.
///
/// With a navigation mesh in the view it follows a path over that, and otherwise it heads straight for the goal. Put it
/// before any other abilities, as they go by its steering. While it has nowhere to go, the game's own steering holds.
///
/// ```
/// use footwork::{Character, Controller, Navigator, Status, Target, Walker, WalkerConfig};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vector::Y * -0.5), None);
/// let mut npc = Character::new(Walker::spawn(&mut world, Vector::ZERO, WalkerConfig::default())?, Navigator::default());
///
/// npc.abilities.go_to(Target::Point(Vector::X * 8.0));
/// while npc.abilities.status() == Status::Running {
///     npc.update(&mut world)?;
///     world.step();
/// }
/// assert!(world.bodies[npc.body()].translation().distance(Vector::X * 8.0) < 0.1);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Navigator {
    config: NavigatorConfig,
    task: Task,
    /// Where the target last was, and whether its body has since been removed.
    last_seen: Option<Vector>,
    is_target_lost: bool,
    rest: Option<Rest>,
    route: Route,
    avoidance: Avoidance,
    progress: Progress,
    area_costs: Vec<AreaCost>,
}

/// How it came to stop.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Rest {
    is_at_goal: bool,
    /// Where the goal then was.
    goal: Vector,
    /// How far short of its place, as others may have been there first.
    gap: Real,
    /// If a crowd had the goal, how soon it next looks whether that has gone.
    next_look_in: Option<Real>,
}

stored!(Navigator, format 3 after [2: format_2::Navigator] {
    config: NavigatorConfig,
    #[serde(rename = "errand")]
    task: Task,
    last_seen: Option<Vector>,
    is_target_lost: bool,
    rest: Option<Rest>,
    route: Route,
    avoidance: Avoidance,
    progress: Progress,
    #[serde(default)]
    area_costs: Vec<AreaCost>,
});
settings_methods!(Navigator, NavigatorConfig);

/// Tasks. These cannot fail: `update` reports a bad one. Each may be given again in every tick, and the same one
/// again changes nothing.
impl Navigator {
    /// Goes to `target` and stops, with [`WalkerEvent::Arrived`](crate::WalkerEvent::Arrived).
    ///
    /// It stops beside a solid body, or behind a crowd that has the place. It sets off again if the body or the crowd
    /// goes, or if it is itself moved well away.
    pub fn go_to(&mut self, target: impl Into<Target>) {
        self.take_on(Task::Reach { target: target.into(), distance: None }, Command::GoTo);
    }

    /// Keeps up with `target`, and comes no nearer than `distance` metres on the level.
    pub fn follow(&mut self, target: impl Into<Target>, distance: Real) {
        self.take_on(Task::Reach { target: target.into(), distance: Some(distance) }, Command::Follow);
    }

    /// Goes to each of `stops` in turn, for ever, with an `Arrived` event at each.
    pub fn patrol(&mut self, stops: impl IntoIterator<Item = impl Into<Target>>) {
        let stops: Vec<Target> = stops.into_iter().map(Into::into).collect();
        if !matches!(&self.task, Task::Patrol { stops: present, .. } if *present == stops) {
            self.take_on(Task::Patrol { stops, next: 0 }, Command::Patrol);
        }
    }

    /// Gives up its task.
    pub fn stop(&mut self) {
        *self = Self { config: self.config, area_costs: std::mem::take(&mut self.area_costs), ..Self::default() };
    }

    /// What it is on its way to.
    pub fn target(&self) -> Option<Target> {
        self.task.target()
    }

    /// How it is getting on. With no task it is [`Done`](Status::Done), and it is never `Paused`.
    pub fn status(&self) -> Status {
        match self.rest {
            _ if self.is_target_lost => Status::TargetLost,
            _ if self.task.target().is_none() => Status::Done,
            _ if self.route.awaited_link().is_some() => Status::Waiting,
            Some(Rest { is_at_goal: true, .. }) => Status::Done,
            Some(_) => Status::Unreachable,
            None if self.progress.is_blocked() => Status::Blocked,
            None => Status::Running,
        }
    }

    fn take_on(&mut self, task: Task, command: Command) {
        let task = if task.is_sane() { task } else { Task::Refused(command) };
        if task == self.task {
            return;
        }
        let is_same_place =
            task.target().zip(self.task.target()).is_some_and(|(new, old)| new.is_near(&old, SAME_PLACE));
        if !is_same_place {
            self.route.forget_path();
            self.route.failures.clear();
            self.route.search_in = None;
            self.progress = Progress::default();
        }
        self.task = task;
        self.last_seen = None;
        self.is_target_lost = false;
        self.rest = None;
    }

    fn validate(&self) -> Result<(), Error> {
        self.area_costs.iter().try_for_each(|own| check_cost(own.cost.unwrap_or(1.0)))?;
        let are_parts_sane =
            self.task.is_sane() && self.route.is_sane() && self.avoidance.is_sane() && self.progress.is_sane();
        check_state(
            are_parts_sane
                && self.last_seen.is_none_or(is_sane)
                && self
                    .rest
                    .is_none_or(|rest| is_sane(rest.goal) && (rest.gap + rest.next_look_in.unwrap_or(0.0)).is_finite()),
        )
    }
}

/// Its way over a mesh.
#[cfg(feature = "navigation")]
impl Navigator {
    /// The corners of its path that are still to come, for drawing. Of a long way, it has only the next stretch.
    pub fn path(&self) -> impl Iterator<Item = crate::PathCorner> + '_ {
        self.route.waypoints.iter().rev().map(|waypoint| waypoint.corner())
    }

    /// About how far it has still to go from `feet`, in metres, to its goal or to as near as it can get.
    /// It is zero once it has stopped, and `None` while it has no path.
    pub fn distance_left(&self, feet: impl Into<Vector>) -> Option<Real> {
        if self.rest.is_some() {
            return Some(0.0);
        }
        let request = self.route.request.as_ref().filter(|_| !self.route.waypoints.is_empty())?;
        Some(self.route.length_from(feet.into()) + request.rest.unwrap_or(0.0))
    }

    /// The link of the kind [`Game`](crate::LinkKind::Game) that it is [`Waiting`](Status::Waiting) at. Until
    /// [`finish_link`](Self::finish_link), the game's own steering holds.
    pub fn awaited_link(&self) -> Option<crate::LinkId> {
        self.route.awaited_link()
    }

    /// Says that the game has taken it across the link that it waits at. It goes on from wherever it is.
    pub fn finish_link(&mut self) {
        if self.route.awaited_link().is_some() {
            self.route.crossing = None;
            self.route.forget_path();
        }
    }

    /// Makes each metre of an [area](crate::NavMesh::set_area) count as `cost` metres for this navigator. With `None` it keeps
    /// off that.
    ///
    /// # Errors
    /// If `cost` is not from 1 to 10,000.
    pub fn set_area_cost(&mut self, area: u8, cost: impl Into<Option<Real>>) -> Result<(), Error> {
        let new = AreaCost { area, cost: cost.into() };
        check_cost(new.cost.unwrap_or(1.0))?;
        if !self.area_costs.contains(&new) {
            self.area_costs.retain(|old| old.area != area);
            self.area_costs.push(new);
            self.route.request.iter_mut().for_each(|request| request.is_stale = true);
        }
        Ok(())
    }
}

impl Ability for Navigator {
    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        match self.task.goal(senses, self.last_seen) {
            Ok(Some(goal)) => self.pursue(senses, movement, &goal),
            Ok(None) => {}
            Err(error) => {
                self.is_target_lost = matches!(error, Error::TargetMissing(_));
                if self.is_target_lost {
                    self.task.pass_stop();
                }
                movement.fail(error);
            }
        }
    }

    /// It keeps its task, and finds its way afresh.
    fn cancel(&mut self, why: CancelReason) {
        self.avoidance = Avoidance::default();
        self.progress = Progress::default();
        // A lift does not stop because its rider is hit.
        let stays_on_link = self.route.awaited_link().is_some() && why != CancelReason::Teleport;
        if why != CancelReason::Outranked && !stays_on_link {
            self.route = Route::default();
        }
    }

    /// Its goal, its stops and its path move. Shift its mesh too.
    fn shift_origin(&mut self, offset: Vector) {
        if !is_sane(offset) {
            return;
        }
        self.task.shift_origin(offset);
        self.route.move_by(&Pose::from_translation(offset));
        self.last_seen
            .iter_mut()
            .chain(self.rest.as_mut().map(|rest| &mut rest.goal))
            .for_each(|point| *point += offset);
    }
}
