//! A camera that trails the player, whichever way is up, and stays out of walls.

use crate::smoothing::ease;
use rapier3d::glamx::Vec2;
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::*;

/// The room kept round the camera. It is less than the walker's radius, so it fits wherever the walker does.
const CLEARANCE: f32 = 0.25;
/// How far above the walker's middle the camera looks, to show more of what lies ahead.
const LOOK_ABOVE: f32 = 0.7;

/// How far it can look up or down, in radians. Behind the player it looks up less far, or it would be in the ground.
const STEEPEST_PITCH: f32 = 1.45;
const STEEPEST_FROM_BEHIND: f32 = 0.6;

/// Where a scene's camera starts, behind the player.
#[derive(Clone, Copy)]
pub struct Framing {
    /// In radians above the horizon.
    pub pitch: f32,
    pub distance: f32,
}

impl Default for Framing {
    fn default() -> Self {
        Self { pitch: 0.3, distance: 6.5 }
    }
}

pub struct FollowCamera {
    framing: Framing,
    /// Level, and carried along as up changes, so that no direction is a pole.
    heading: Vector,
    up: Vector,
    focus: Vector,
    /// The distance that walls allow.
    reach: f32,
    eye: Vector,
}

impl FollowCamera {
    pub fn new(subject: Vector, heading: Vector, framing: Framing) -> Self {
        let focus = subject + Vector::Y * LOOK_ABOVE;
        Self { framing, heading, up: Vector::Y, focus, reach: framing.distance, eye: focus }
    }

    /// Turns the view right and up by angles in radians.
    pub fn orbit(&mut self, by: Vec2) {
        self.heading = Rotation::from_axis_angle(self.up, -by.x) * self.heading;
        self.framing.pitch = (self.framing.pitch - by.y).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    }

    /// Each step in brings the camera a tenth nearer.
    pub fn zoom(&mut self, steps_in: f32) {
        self.framing.distance = (self.framing.distance * 0.9_f32.powf(steps_in)).clamp(2.0, 60.0);
    }

    /// Moves after `subject`, the middle of the walker's collider.
    pub fn follow(&mut self, world: &PhysicsWorld, subject: Vector, up: Vector, dt: f32) {
        self.up = up;
        self.heading = self.heading.reject_from(up).normalize_or(up.any_orthonormal_vector());

        // Following height more lazily smooths over stairs and jumps.
        let lag = subject + up * LOOK_ABOVE - self.focus;
        self.focus += lag.reject_from(up) * ease(12.0, dt) + lag.project_onto(up) * ease(6.0, dt);
        let pivot = subject.lerp(self.focus, clear_share(world, subject, self.focus - subject));

        // In at once, so as never to see through a wall, and out gently.
        let boom = -self.forward() * self.framing.distance;
        let allowed = self.framing.distance * clear_share(world, pivot, boom);
        self.reach = allowed.min(self.reach + (allowed - self.reach) * ease(5.0, dt));
        self.eye = pivot - self.forward() * self.reach;
    }

    /// Puts it at the player's `eye`, or with `None` leaves it behind them.
    pub fn look_from(&mut self, eye: Option<Vector>) {
        match eye {
            Some(eye) => self.eye = eye,
            None => self.framing.pitch = self.framing.pitch.max(-STEEPEST_FROM_BEHIND),
        }
    }

    pub fn eye(&self) -> Vector {
        self.eye
    }

    pub fn up(&self) -> Vector {
        self.up
    }

    pub fn forward(&self) -> Vector {
        self.heading * self.framing.pitch.cos() - self.up * self.framing.pitch.sin()
    }
}

/// The share of `travel` that the camera can go from `start` before it comes too near a wall.
fn clear_share(world: &PhysicsWorld, start: Vector, travel: Vector) -> f32 {
    // A collider with hooks is one that the player can pass through.
    let is_wall = |_, collider: &Collider| collider.active_hooks().is_empty();
    let filter = QueryFilter::only_fixed().exclude_sensors().predicate(&is_wall);
    let options = ShapeCastOptions { max_time_of_impact: 1.0, stop_at_penetration: false, ..Default::default() };
    let hit = world.cast_shape(&Pose::from_translation(start), travel, &Ball::new(CLEARANCE), options, filter);
    hit.map_or(1.0, |(_, hit)| hit.time_of_impact)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comes_in_at_once_for_a_wall_and_eases_back_out() {
        let mut world = PhysicsWorld::default();
        world.insert_collider(ColliderBuilder::cuboid(9.0, 9.0, 0.5).translation(Vector::Z * 2.5), None);
        world.step();
        let mut camera = FollowCamera::new(Vector::ZERO, Vector::NEG_Z, Framing::default());
        camera.follow(&world, Vector::ZERO, Vector::Y, 0.01);
        assert!((camera.eye().z - (2.0 - CLEARANCE)).abs() < 0.01, "{}", camera.eye());

        camera.orbit(Vec2::X * std::f32::consts::PI);
        camera.follow(&world, Vector::ZERO, Vector::Y, 0.01);
        assert!(camera.eye().z > -2.5, "{}", camera.eye());
        camera.follow(&world, Vector::ZERO, Vector::Y, 2.0);
        assert!(camera.eye().z < -6.0, "{}", camera.eye());
    }

    #[test]
    fn keeps_its_heading_all_the_way_round_a_planet() {
        let world = PhysicsWorld::default();
        let mut camera = FollowCamera::new(Vector::ZERO, Vector::NEG_Z, Framing { pitch: 0.0, distance: 5.0 });
        for degrees in 0..=360 {
            let turn = Rotation::from_rotation_x(-(degrees as f32).to_radians());
            camera.follow(&world, Vector::ZERO, turn * Vector::Y, 0.01);
            assert!(camera.forward().abs_diff_eq(turn * Vector::NEG_Z, 1e-3), "at {degrees}°");
        }
    }
}
