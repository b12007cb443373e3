//! A camera that trails the player, whichever way is up, and keeps them in view.
//!
//! It comes in for a wall, but only so far and so fast. Whatever is then between it and the player is cut away.

use crate::smoothing::ease;
use rapier3d::glamx::Vec2;
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::*;

/// The room kept round the camera. It is less than the walker's radius, so it fits wherever the walker does.
const CLEARANCE: f32 = 0.25;
/// How far above the walker's middle the camera looks, to show more of what lies ahead.
const LOOK_ABOVE: f32 = 0.7;
/// Walls bring it no nearer than this, at which the whole figure still fits the picture.
const NEAREST: f32 = 3.0;
/// It looks at the walker's very middle from that near, and as far above as usual from this far.
const ROOMY: f32 = 6.0;
/// Nothing that is this near to the walker's middle is cut away, or its own limbs would be.
const UNCUT: f32 = 0.7;
/// The pitch that it flattens to under a low roof, if that gives it this many metres more.
const FLAT_PITCH: f32 = 0.05;
const WORTH_FLATTENING: f32 = 0.5;
/// How fast it comes in, goes out and flattens, in 1/s.
const IN_RATE: f32 = 9.0;
const OUT_RATE: f32 = 3.0;
const FLATTENING_RATE: f32 = 4.0;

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
    /// How far it has gone from its own pitch to a flat one, from 0 to 1.
    flatness: f32,
    eye: Vector,
    cutaway: f32,
}

impl FollowCamera {
    pub fn new(subject: Vector, heading: Vector, framing: Framing) -> Self {
        let focus = subject + Vector::Y * LOOK_ABOVE;
        Self {
            framing,
            heading,
            up: Vector::Y,
            focus,
            reach: framing.distance,
            flatness: 0.0,
            eye: focus,
            cutaway: 0.0,
        }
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
        let roominess = ((self.reach - NEAREST) / (ROOMY - NEAREST)).clamp(0.0, 1.0);
        let lag = subject + up * (LOOK_ABOVE * roominess) - self.focus;
        self.focus += lag.reject_from(up) * ease(12.0, dt) + lag.project_onto(up) * ease(6.0, dt);
        let pivot = subject.lerp(self.focus, clear_share(world, subject, self.focus - subject));

        let room_at = |pitch: f32| {
            self.framing.distance * clear_share(world, pivot, -self.forward_at(pitch) * self.framing.distance)
        };
        let own_pitch = self.framing.pitch;
        let is_roofed =
            own_pitch > FLAT_PITCH && room_at(own_pitch) + WORTH_FLATTENING < room_at(FLAT_PITCH).min(ROOMY);
        let flatness = self.flatness + (f32::from(is_roofed) - self.flatness) * ease(FLATTENING_RATE, dt);
        let room = room_at(self.pitch_when(flatness));
        self.flatness = flatness;

        let wanted = room.max(NEAREST).min(self.framing.distance);
        self.reach += (wanted - self.reach) * ease(if wanted < self.reach { IN_RATE } else { OUT_RATE }, dt);
        self.eye = pivot - self.forward() * self.reach;
        self.cutaway = if room < self.framing.distance { (self.reach - room.max(UNCUT)).max(0.0) } else { 0.0 };
    }

    /// How far in front of the eye things are cut away, as they would hide the player.
    pub fn cutaway(&self) -> f32 {
        self.cutaway
    }

    /// Puts it at the player's `eye`, or with `None` leaves it behind them.
    pub fn look_from(&mut self, eye: Option<Vector>) {
        match eye {
            Some(eye) => {
                self.eye = eye;
                self.cutaway = 0.0;
                self.flatness = 0.0;
            }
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
        self.forward_at(self.pitch_when(self.flatness))
    }

    fn pitch_when(&self, flatness: f32) -> f32 {
        self.framing.pitch - (self.framing.pitch - FLAT_PITCH).max(0.0) * flatness
    }

    fn forward_at(&self, pitch: f32) -> Vector {
        self.heading * pitch.cos() - self.up * pitch.sin()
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

    const DT: f32 = 1.0 / 60.0;

    fn among(block: ColliderBuilder) -> (PhysicsWorld, FollowCamera) {
        let mut world = PhysicsWorld::default();
        world.insert_collider(block, None);
        world.step();
        (world, FollowCamera::new(Vector::ZERO, Vector::NEG_Z, Framing::default()))
    }

    #[test]
    fn a_wall_never_hides_the_player_or_makes_it_jump() {
        for gap in [0.3, 1.5, 4.0] {
            let (world, mut camera) =
                among(ColliderBuilder::cuboid(9.0, 9.0, 0.5).translation(Vector::Z * (gap + 0.5)));
            let mut last = Framing::default().distance;
            for _ in 0..120 {
                camera.follow(&world, Vector::ZERO, Vector::Y, DT);
                let first_seen = camera.eye() + camera.forward() * camera.cutaway();
                assert!(first_seen.z < gap.max(UNCUT) && first_seen.z > 0.6, "it sees from {first_seen}");
                assert!(camera.reach >= NEAREST && last - camera.reach < 0.5, "from {last} to {}", camera.reach);
                last = camera.reach;
            }
            camera.orbit(Vec2::X * std::f32::consts::PI);
            camera.follow(&world, Vector::ZERO, Vector::Y, 3.0);
            assert!(camera.eye().z < -6.0 && camera.cutaway() == 0.0, "{}", camera.eye());
        }
    }

    #[test]
    fn it_keeps_its_distance_under_a_low_roof() {
        let (world, mut camera) = among(ColliderBuilder::cuboid(20.0, 0.5, 20.0).translation(Vector::Y * 1.9));
        (0..180).for_each(|_| camera.follow(&world, Vector::ZERO, Vector::Y, DT));
        assert!(camera.eye().z > 5.0 && camera.eye().y < 1.4, "{}", camera.eye());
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
