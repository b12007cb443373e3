//! A walker that finds its own way. It knows the walker only through [`Ability`], as a game's own ability does.
//!
//! In a tick the [`task`] gives a [`goal`], the [`route`] gives a [`bearing`], and [`steering`] takes that round obstacles
//! and other walkers and away from drops.

mod arrival;
#[cfg(feature = "navigation")]
mod asking;
mod avoidance;
mod bearing;
mod bodies;
mod bypass;
mod choice;
#[cfg(feature = "navigation")]
mod chosen_mesh;
mod commands;
mod config;
#[cfg(feature = "navigation")]
mod crossing;
mod crowd;
mod drop_guard;
mod fast_ground;
mod fleeing;
#[cfg(feature = "navigation")]
mod following;
mod formation;
#[cfg(feature = "navigation")]
mod gangway;
mod goal;
mod grip;
mod heading;
#[cfg(feature = "navigation")]
mod lanes;
mod lap;
#[cfg(feature = "navigation")]
mod linking;
mod making_way;
mod obstacles;
#[cfg(feature = "serde")]
mod old_formats;
mod opposition;
mod pace;
mod packing;
mod preference;
mod progress;
mod rest;
mod retreat;
#[cfg_attr(not(feature = "navigation"), allow(dead_code))]
mod route;
mod samples;
mod single_file;
mod standing_by;
mod steering;
mod stopping;
#[cfg(feature = "navigation")]
mod stride;
mod surrounding;
mod task;
mod terrain;
#[cfg(feature = "navigation")]
mod trip;
#[cfg(feature = "navigation")]
mod turns;
mod wandering;
#[cfg(feature = "navigation")]
mod way_ahead;

use avoidance::Avoidance;
use bypass::Bypass;
use choice::Choice;
pub use config::NavigatorConfig;
pub use drop_guard::DropGuard;
use fast_ground::FastGround;
use goal::{Goal, Purpose};
use grip::Grip;
use lap::Lap;
use making_way::MakingWay;
use progress::Progress;
use rapier3d::prelude::{Pose, Vector};
use rest::Rest;
use retreat::Retreat;
use route::Route;
use standing_by::Displacement;
use task::{Command, Task};
use terrain::Terrain;

use super::area::{AreaCost, check_cost};
use crate::abilities::{check_state, settings_methods};
use crate::check::is_sane;
use crate::stored::stored;
use crate::{Ability, CancelReason, Error, Movement, Senses, Status, Target};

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
#[derive(Clone, Debug, Default, PartialEq)]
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
    aim: Option<Target>,
    final_facing: Option<Vector>,
    /// A bad aim or facing, which the next update reports.
    refusal: Option<Command>,
    choice: Choice,
    bypass: Bypass,
    fast_ground: FastGround,
    grip: Grip,
    /// Whether its goal is under something that is not fixed.
    is_goal_covered: bool,
    making_way: MakingWay,
    retreat: Retreat,
    /// Whether making way has taken it off its goal, and with no task, how far it has been taken.
    is_displaced: bool,
    displacement: Option<Displacement>,
    /// How many times running it has found that a crowd has its goal.
    crowded_checks: u8,
    lap: Lap,
    /// Whether it has said that it has arrived at this goal.
    has_announced: bool,
}

stored!(Navigator, format 4 after [2: old_formats::Format2, 3: old_formats::Format3] {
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
    #[serde(default)]
    aim: Option<Target>,
    #[serde(default)]
    final_facing: Option<Vector>,
    #[serde(default)]
    refusal: Option<Command>,
    #[serde(default)]
    choice: Choice,
    #[serde(default)]
    bypass: Bypass,
    #[serde(default)]
    fast_ground: FastGround,
    #[serde(default)]
    grip: Grip,
    #[serde(default)]
    is_goal_covered: bool,
    #[serde(default)]
    making_way: MakingWay,
    #[serde(default)]
    retreat: Retreat,
    #[serde(default)]
    is_displaced: bool,
    #[serde(default)]
    displacement: Option<Displacement>,
    #[serde(default)]
    crowded_checks: u8,
    #[serde(default)]
    lap: Lap,
    #[serde(default)]
    has_announced: bool,
});
settings_methods!(Navigator, NavigatorConfig);

impl Navigator {
    /// What it is on its way to, wanders about, surrounds or flees from.
    pub fn target(&self) -> Option<Target> {
        self.task.target()
    }

    /// How it is getting on. With no task it is [`Done`](Status::Done), and it is never `Paused`.
    pub fn status(&self) -> Status {
        match self.rest {
            _ if self.is_target_lost => Status::TargetLost,
            _ if self.task.target().is_none() => Status::Done,
            _ if self.route.awaited_link().is_some() => Status::Waiting,
            Some(Rest { is_at_goal: true, .. }) if !self.is_displaced => Status::Done,
            Some(Rest { is_at_goal: false, .. }) => Status::Unreachable,
            _ if self.progress.is_blocked() => Status::Blocked,
            _ => Status::Running,
        }
    }

    fn tick(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>, area_costs: &[AreaCost]) -> Result<(), Error> {
        if let Task::Refused(command) = self.task {
            return Err(command.error());
        }
        let top_speed = pace::top_speed(senses, movement);
        let Some(target) = self.task.target() else {
            if self.is_occupied(senses, movement) {
                self.stand_by(&Terrain::new(senses, None, top_speed, &self.config, area_costs)?, movement);
            }
            return Ok(());
        };
        let on_target = Goal::on(senses, target, self.last_seen)?;
        (self.last_seen, self.is_target_lost) = (Some(on_target.point), on_target.is_lost);
        let path_end = self.route.waypoints.first().map(|end| end.point);
        #[cfg_attr(not(feature = "navigation"), allow(unused_mut))]
        let mut terrain = Terrain::new(senses, path_end, top_speed, &self.config, area_costs)?;
        #[cfg(feature = "navigation")]
        terrain.mesh.iter_mut().for_each(|mesh| mesh.last_polygon = self.route.last_polygon);
        let goal = self.goal(&terrain, on_target);
        let was_retreating = self.retreat.refuge.is_some();
        let refuge = self.retreat.goal(&terrain, self.progress.stalled_for(), self.is_goal_covered);
        if was_retreating && refuge.is_none() {
            self.turn_round();
        }
        self.pursue(&terrain, movement, &refuge.unwrap_or(goal));
        #[cfg(feature = "navigation")]
        terrain.mesh.iter().for_each(|mesh| self.route.last_polygon = mesh.latest_polygon());
        Ok(())
    }

    /// Where its task leads, given where its target is.
    fn goal(&mut self, terrain: &Terrain<'_>, target: Goal) -> Goal {
        let (senses, choices, status) = (terrain.senses, self.choice.count, self.status());
        match self.task {
            Task::Reach { distance: Some(distance), .. } => {
                return Goal { distance, purpose: Purpose::Follow, ..target };
            }
            Task::Patrol { ref stops, .. } if stops.len() > 1 => {
                return Goal { purpose: Purpose::Pass, ..target.beside_body(senses) };
            }
            Task::Surround { distance, .. } => {
                return Goal { point: self.choice.surround(terrain, &target, distance), body: None, ..target };
            }
            Task::Wander { radius, seed, .. } => self.choice.wander(terrain, target.point, radius, seed, status),
            Task::Flee { distance, .. } => {
                self.choice.flee(terrain, &target, distance, self.route.waypoints.iter().rev().map(|it| it.point));
            }
            _ => return target.beside_body(senses),
        }
        if self.choice.count != choices {
            (self.rest, self.has_announced) = (None, false);
            self.route.ask_again();
        }
        let place =
            self.choice.place.and_then(|place| Goal::on(senses, place, None).ok()).unwrap_or(Goal::at(senses.feet()));
        let is_enough = self.choice.is_enough || matches!(self.task, Task::Wander { .. });
        Goal { purpose: if is_enough { Purpose::Stop } else { Purpose::MakeDo }, is_lost: target.is_lost, ..place }
    }

    fn validate(&self) -> Result<(), Error> {
        self.area_costs.iter().try_for_each(|own| check_cost(own.cost.unwrap_or(1.0)))?;
        let vectors = [
            self.last_seen,
            self.lap.last_place,
            self.final_facing,
            self.displacement.map(|it| it.offset + it.seconds),
        ];
        check_state(
            self.task.is_sane()
                && self.route.is_sane()
                && self.avoidance.is_sane()
                && self.progress.is_sane()
                && self.choice.is_sane()
                && self.bypass.is_sane()
                && self.grip.is_sane()
                && self.making_way.is_sane()
                && self.retreat.is_sane()
                && self.rest.is_none_or(|rest| rest.is_sane())
                && self.aim.is_none_or(|aim| aim.is_finite())
                && vectors.into_iter().flatten().all(is_sane),
        )
    }
}

impl Ability for Navigator {
    #[inline]
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        // The terrain borrows these for the tick, while the rest changes.
        let area_costs = std::mem::take(&mut self.area_costs);
        let outcome = self.tick(senses, movement, &area_costs);
        self.area_costs = area_costs;
        // Its paths hold no such moves, and it would not know how to end one.
        if !matches!(self.task, Task::None) || !movement.may_climb() {
            movement.forgo_parkour();
        }
        if let Err(error) = outcome {
            self.is_target_lost = matches!(error, Error::TargetMissing(_));
            if self.is_target_lost {
                self.task.pass_stop();
            }
            movement.fail(error);
        }
        if let Some(command) = self.refusal.take() {
            movement.fail(command.error());
        }
    }

    fn navigates(&self) -> bool {
        true
    }

    /// It goes on following, fleeing, surrounding or wandering, at the same distance. Otherwise it goes to `target`.
    fn retarget(&mut self, target: Option<Target>) {
        let Some(target) = target else { return self.stop() };
        match self.task {
            Task::Reach { distance: Some(distance), .. } => self.follow(target, distance),
            Task::Wander { radius, seed, .. } => self.wander(target, radius, seed),
            Task::Flee { distance, .. } => self.flee(target, distance),
            Task::Surround { distance, .. } => self.surround(target, distance),
            Task::None | Task::Reach { .. } | Task::Patrol { .. } | Task::Refused(_) => self.go_to(target),
        }
    }

    /// It keeps its task, and finds its way afresh.
    fn cancel(&mut self, why: CancelReason) {
        (self.avoidance, self.progress, self.bypass, self.making_way, self.retreat, self.displacement) =
            Default::default();
        // A lift does not stop because its rider is hit.
        let stays_on_link = self.route.awaited_link().is_some() && why != CancelReason::Teleport;
        if why != CancelReason::Outranked && !stays_on_link {
            (self.route, self.rest) = Default::default();
            self.choice = Choice { count: self.choice.count, ..Choice::default() };
        }
    }

    /// Its goal, its stops and its path move. Shift its mesh too.
    fn shift_origin(&mut self, offset: Vector) {
        if !is_sane(offset) {
            return;
        }
        self.task.shift_origin(offset);
        self.aim
            .iter_mut()
            .chain(&mut self.choice.place)
            .chain(&mut self.retreat.refuge)
            .for_each(|target| task::shift(target, offset));
        self.route.move_by(&Pose::from_translation(offset));
        self.last_seen
            .iter_mut()
            .chain(&mut self.lap.last_place)
            .chain(self.rest.as_mut().map(|rest| &mut rest.goal))
            .for_each(|point| *point += offset);
    }
}
