//! Where a navigator has been sent.

use rapier3d::prelude::{Collider, Real, RigidBodyHandle, Vector};

use crate::check::is_sane;
use crate::math::flatten;
use crate::{Controller, Error, Senses, Target};

/// It stops this many of its own radii from the axis or the side of a solid body that it is sent to.
const STANDING_ROOM: Real = 2.5;

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Errand"))]
pub(super) enum Task {
    #[default]
    None,
    /// With no distance, it goes as near as the target's own size allows.
    Reach {
        target: Target,
        distance: Option<Real>,
    },
    Patrol {
        stops: Vec<Target>,
        next: usize,
    },
    /// Bad values are not kept, as not every format can store them.
    Refused(Command),
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Command {
    GoTo,
    Follow,
    Patrol,
}

/// Where the task leads in this tick.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub point: Vector,
    /// Level, and relative to the walker's ground.
    pub velocity: Vector,
    /// How far from `point` to stop.
    pub distance: Real,
    pub body: Option<RigidBodyHandle>,
    /// Whether it passes through without stopping.
    pub is_waypoint: bool,
    pub is_lost: bool,
}

impl Task {
    pub fn target(&self) -> Option<Target> {
        match self {
            Self::Reach { target, .. } => Some(*target),
            Self::Patrol { stops, next } => stops.get(*next).copied(),
            Self::None | Self::Refused(_) => None,
        }
    }

    /// Moves a patrol on to its next stop.
    pub fn pass_stop(&mut self) {
        if let Self::Patrol { stops, next } = self {
            *next = (*next + 1) % stops.len();
        }
    }

    pub fn shift_origin(&mut self, offset: Vector) {
        let targets = match self {
            Self::Reach { target, .. } => std::slice::from_mut(target),
            Self::Patrol { stops, .. } => stops,
            Self::None | Self::Refused(_) => return,
        };
        for target in targets {
            if let Target::Point(point) = target {
                *point += offset;
            }
        }
    }

    /// `last_seen` stands in for a target that has been removed.
    pub fn goal(&self, senses: &Senses<'_>, last_seen: Option<Vector>) -> Result<Option<Goal>, Error> {
        if let Self::Refused(command) = self {
            return Err(command.error());
        }
        let Some(target) = self.target() else { return Ok(None) };
        let is_waypoint = matches!(self, Self::Patrol { stops, .. } if stops.len() > 1);
        let fixed =
            |point| Goal { point, velocity: Vector::ZERO, distance: 0.0, body: None, is_waypoint, is_lost: false };
        let given = if let Self::Reach { distance, .. } = self { *distance } else { None };
        let view = senses.view();
        let goal = match (target.body(), target.position(view).filter(|point| is_sane(*point))) {
            (Some(body), _) if body == senses.walker().body() => return Err(Error::TargetIsSelf(body)),
            (Some(body), None) => Goal { is_lost: true, ..fixed(last_seen.ok_or(Error::TargetMissing(body))?) },
            (Some(body), Some(point)) => {
                let velocity = target.coming_shift(view, point) / senses.dt() - senses.walker().ground_velocity();
                let distance = room_round(senses, body, point);
                Goal { velocity: flatten(velocity, senses.up()), distance, body: Some(body), ..fixed(point) }
            }
            (None, point) => fixed(point.unwrap_or_default()),
        };
        Ok(Some(Goal { distance: given.unwrap_or(goal.distance), ..goal }))
    }

    pub fn is_sane(&self) -> bool {
        match self {
            Self::Reach { target, distance } => {
                target.is_finite() && distance.is_none_or(|it| it >= 0.0 && is_sane(Vector::X * it))
            }
            Self::Patrol { stops, next } => *next < stops.len() && stops.iter().all(Target::is_finite),
            Self::None | Self::Refused(_) => true,
        }
    }
}

impl Command {
    fn error(self) -> Error {
        let (setter, allowed) = match self {
            Self::GoTo => ("go_to", "finite"),
            Self::Follow => ("follow", "finite, with a distance that is not negative"),
            Self::Patrol => ("patrol", "finite, with at least one stop"),
        };
        Error::InvalidIntent { setter, allowed }
    }
}

/// How far from `point` to stop, so as not to run into `body`. A place on its deck needs no room.
fn room_round(senses: &Senses<'_>, body: RigidBodyHandle, point: Vector) -> Real {
    let view = senses.view();
    let config = senses.walker().config();
    let waist = point + senses.up() * (config.ground.step_height + config.body.radius);
    let room_for = |collider: &Collider| {
        let is_in_the_way = [point + senses.up() * config.ground.step_height, waist]
            .into_iter()
            .any(|place| collider.shape().contains_point(collider.position(), place));
        let half_width =
            flatten(collider.shape().compute_local_aabb().half_extents(), config.body.local_up).abs().max_element();
        if is_in_the_way && !collider.is_sensor() { half_width + STANDING_ROOM * config.body.radius } else { 0.0 }
    };
    let colliders = view.bodies().get(body).into_iter().flat_map(|body| body.colliders());
    colliders.filter_map(|handle| view.colliders().get(*handle)).map(room_for).fold(0.0, Real::max)
}
