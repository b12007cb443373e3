//! Ground that moves faster than a navigator can walk, such as a belt or a turntable. Once that has held it up, it is an obstacle.

use std::f32::consts::TAU;

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{ColliderHandle, Real, Vector};

use super::goal::{Goal, STANDING};
use super::obstacles::{Obstacle, outline_of_ground};
use super::terrain::Terrain;
use crate::math::{LevelAxes, Outline, flatten, sin_cos};

/// Ground is too fast if any of it moves at over this share of the walker's top speed.
const TOO_FAST: Real = 0.7;
/// Ground that reaches further than this many radii is a deck or a vehicle, and is not walked round.
const WIDEST: Real = 100.0;
/// It tries this many ways off, and takes none that is slower than this share of its top speed.
const WAYS_OFF: u8 = 16;
const SLOWEST_WAY_OFF: Real = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct FastGround {
    collider: Option<ColliderHandle>,
}

impl FastGround {
    /// Notes the ground of a navigator that is blocked, if that is the cause.
    pub fn note(&mut self, terrain: &Terrain<'_>, goal: &Goal) {
        let senses = terrain.senses;
        let carried = flatten(senses.walker().ground_velocity(), senses.up());
        let is_goal_ashore = (goal.velocity + carried).length() <= STANDING * senses.scale();
        if is_goal_ashore && carried.length() > TOO_FAST * terrain.top_speed && terrain.body_of_mesh().is_none() {
            // In the tick that it steps off, it is still carried by the ground that it has left.
            let ground = senses.walker().ground().map(|ground| ground.collider);
            let is_new =
                |ground: &ColliderHandle| self.collider != Some(*ground) && as_obstacle(terrain, *ground).is_some();
            self.collider = ground.filter(is_new).or(self.collider);
        }
    }

    pub fn is_known(&self) -> bool {
        self.collider.is_some()
    }

    /// It is forgotten once it has slowed, or is far off.
    pub fn obstacle(&mut self, terrain: &Terrain<'_>) -> Option<Obstacle> {
        let obstacle = self.collider.and_then(|handle| as_obstacle(terrain, handle));
        self.collider.take_if(|_| obstacle.is_none());
        obstacle
    }
}

fn as_obstacle(terrain: &Terrain<'_>, handle: ColliderHandle) -> Option<Obstacle> {
    let (senses, view) = (terrain.senses, terrain.senses.view());
    let (collider, level) = (view.colliders().get(handle)?, LevelAxes::shared(senses.up()));
    let reach = WIDEST * senses.walker().config().body.radius;
    let outline = outline_of_ground(senses, collider, 2.0 * reach)?;
    let (belt, body) = (view.surface_of(handle, collider).ok()?.velocity(), collider.parent());
    let speed_at = |corner: &Vec2| {
        let point = senses.feet() + level.to_world(*corner);
        let carried = body.and_then(|body| view.bodies().get(body)).map(|body| body.velocity_at_point(point));
        flatten(belt + carried.unwrap_or_default(), senses.up()).length()
    };
    let corners = outline.corners(0.0);
    let is_fast = corners.iter().any(|corner| speed_at(corner) > TOO_FAST * terrain.top_speed);
    (is_fast && corners.iter().all(|corner| corner.length() < reach)).then(|| Obstacle {
        body,
        outline,
        gap: outline.gap_to(Vec2::ZERO).0,
        is_light: false,
        ground: Some(handle),
    })
}

/// The level vector to walk along, so as to be `margin` outside `outline` and then at `onward` soonest.
pub(super) fn way_off(terrain: &Terrain<'_>, outline: &Outline, margin: Real, onward: Vec2) -> Option<Vector> {
    let (senses, level) = (terrain.senses, LevelAxes::shared(terrain.senses.up()));
    let carried = level.project(senses.walker().ground_velocity());
    let length = 2.0 * WIDEST * senses.walker().config().body.radius;
    let try_heading = |heading: u8| {
        let (sin, cos) = sin_cos(TAU * Real::from(heading) / Real::from(WAYS_OFF));
        let (going, speed) = (Vec2::new(cos, sin) * terrain.top_speed + carried).normalize_and_length();
        let distance = length * (1.0 - outline.entry(going * length, Vec2::ZERO, margin)?);
        let is_open = speed > SLOWEST_WAY_OFF * terrain.top_speed
            && terrain.edge_along(level.to_world(going), distance).is_none();
        // Getting off comes first, as the drift of ground that turns is known only for a moment.
        let seconds = 2.0 * distance / speed + onward.distance(going * distance) / terrain.top_speed;
        is_open.then(|| (seconds, level.to_world(Vec2::new(cos, sin)) * distance.max(margin)))
    };
    (0..WAYS_OFF).filter_map(try_heading).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, way)| way)
}
