//! What a game can tell a navigator to do.

use rapier3d::prelude::{Real, Vector};

use super::Navigator;
use super::route::{Crossing, Route};
use super::task::{Command, Task};
use crate::Target;
use crate::check::as_direction;
use crate::nav::link::LinkKind;

/// A goal within this many metres of the last one is taken to be that one on the move.
const SAME_PLACE: Real = 1.0;

/// Tasks. These cannot fail: `update` reports a bad one. Each may be given again in every tick, and the same one
/// again changes nothing.
impl Navigator {
    /// Goes to `target` and stops, with [`WalkerEvent::Arrived`](crate::WalkerEvent::Arrived).
    ///
    /// It stops beside a solid body, or behind a crowd that has the place. It sets off again if the body or the crowd
    /// goes, or if it is itself moved.
    pub fn go_to(&mut self, target: impl Into<Target>) {
        self.take_on(Task::Reach { target: target.into(), distance: None }, Command::GoTo);
    }

    /// Keeps up with `target`, and comes no nearer than `distance` metres on the level.
    pub fn follow(&mut self, target: impl Into<Target>, distance: Real) {
        self.take_on(Task::Reach { target: target.into(), distance: Some(distance) }, Command::Follow);
    }

    /// Goes to each of `stops` in turn, for ever, with an `Arrived` event at each. It passes over any that it cannot get to, and
    /// is `Unreachable` if that is all of them.
    pub fn patrol(&mut self, stops: impl IntoIterator<Item = impl Into<Target>>) {
        let stops: Vec<Target> = stops.into_iter().map(Into::into).collect();
        if !matches!(&self.task, Task::Patrol { stops: present, .. } if *present == stops) {
            self.take_on(Task::Patrol { stops, next: 0 }, Command::Patrol);
        }
    }

    /// Goes from place to place within `radius` metres of `centre`, for ever, and is `Done` for a moment at each.
    ///
    /// The places follow from `seed` and the walker's body, so a whole crowd can be given one seed.
    pub fn wander(&mut self, centre: impl Into<Target>, radius: Real, seed: u64) {
        self.take_on(Task::Wander { centre: centre.into(), radius, seed }, Command::Wander);
    }

    /// Runs from `threat` whenever that is within `distance` metres, by the way that keeps it furthest ahead.
    ///
    /// It is `Done` while it is that far off, and `Unreachable` while it is cornered.
    pub fn flee(&mut self, threat: impl Into<Target>, distance: Real) {
        self.take_on(Task::Flee { threat: threat.into(), distance }, Command::Flee);
    }

    /// Takes a place `distance` metres from `target`, evenly spaced with all other walkers that are about as near to it,
    /// over as much of the ring as can be stood on.
    pub fn surround(&mut self, target: impl Into<Target>, distance: Real) {
        self.take_on(Task::Surround { target: target.into(), distance }, Command::Surround);
    }

    /// Gives up its task, its aim and its final facing. In mid-leap it still lands, unless the game steers it.
    pub fn stop(&mut self) {
        if self.task != Task::None || self.aim.is_some() || self.final_facing.is_some() {
            let is_leap =
                |crossing: Crossing| matches!(crossing.kind, LinkKind::Jump | LinkKind::Drop | LinkKind::Mantle);
            let route = if self.route.crossing.is_some_and(is_leap) {
                std::mem::take(&mut self.route)
            } else {
                Route::default()
            };
            *self = Self {
                route: Route { waypoints: Vec::new(), ..route },
                config: self.config,
                area_costs: std::mem::take(&mut self.area_costs),
                ..Self::default()
            };
        }
    }

    /// Faces `target` wherever it is going, except at a link. It holds from task to task and with none, until it is given `None`.
    pub fn aim_at(&mut self, target: Option<Target>) {
        self.aim = target.filter(Target::is_finite);
        self.refuse_unless(self.aim.is_some() == target.is_some(), Command::AimAt);
    }

    /// Turns to face along `direction` once it has arrived, unless it aims at something. It holds from task to task, until it is given `None`.
    pub fn face_on_arrival(&mut self, direction: Option<Vector>) {
        self.final_facing = direction.and_then(as_direction);
        self.refuse_unless(self.final_facing.is_some() == direction.is_some(), Command::FaceOnArrival);
    }

    fn refuse_unless(&mut self, is_good: bool, command: Command) {
        self.refusal = if is_good { self.refusal } else { Some(command) };
    }

    fn take_on(&mut self, task: Task, command: Command) {
        let task = if task.is_sane() { task } else { Task::Refused(command) };
        if task == self.task {
            return;
        }
        let is_same_kind = std::mem::discriminant(&task) == std::mem::discriminant(&self.task);
        let is_same_place =
            task.target().zip(self.task.target()).is_some_and(|(new, old)| new.is_near(&old, SAME_PLACE));
        if !(is_same_kind && is_same_place) {
            self.set_out_afresh();
            self.choice = Default::default();
        }
        // Only a place that the game names is another goal whenever it differs at all.
        if !is_same_kind || matches!(task, Task::Reach { .. } | Task::Patrol { .. }) {
            (self.rest, self.has_announced) = (None, false);
        }
        (self.task, self.last_seen, self.is_target_lost, self.displacement) = (task, None, false, None);
    }

    /// Forgets all that it has found out on the way to its last goal.
    pub(super) fn set_out_afresh(&mut self) {
        self.route.forget_path();
        self.route.forget_obstacles();
        self.route.search_in = None;
        (self.progress, self.bypass, self.fast_ground, self.rest, self.making_way, self.retreat) = Default::default();
        (self.crowded_checks, self.lap, self.has_announced, self.is_goal_covered, self.is_displaced) =
            Default::default();
    }
}
