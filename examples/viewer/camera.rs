//! The viewpoint: footwork's following camera, or the player's own eye.

use crate::player::Player;
use footwork::{Error, FollowCamera, FollowCameraConfig, View};
use rapier3d::glamx::Vec2;
use rapier3d::prelude::*;

/// From nearer than this, in metres, the player's figure would fill the picture.
const TOO_NEAR: f32 = 0.8;

/// Where a scene's camera starts, behind the player. The user's settings change it as they do the default.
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

#[derive(Clone)]
pub struct Viewpoint {
    camera: FollowCamera,
    settings: FollowCameraConfig,
    framing: Framing,
    pose: Pose,
}

impl Viewpoint {
    pub fn new(framing: Framing, settings: FollowCameraConfig) -> Self {
        Self { camera: FollowCamera::default(), settings, framing, pose: Pose::IDENTITY }
    }

    /// A new pitch to start at is shown at once.
    pub fn tune(&mut self, settings: FollowCameraConfig) {
        self.camera.orbit(0.0, settings.pitch - self.settings.pitch);
        self.settings = settings;
    }

    /// Turns the view right and up by angles in radians.
    pub fn orbit(&mut self, by: Vec2) {
        self.camera.orbit(-by.x, by.y);
    }

    /// Each step in brings the camera a tenth nearer.
    pub fn zoom(&mut self, steps_in: f32) {
        self.framing.distance = (self.framing.distance * 0.9_f32.powf(steps_in)).clamp(2.0, 60.0);
    }

    /// Moves after the player as they are drawn, `tick_fraction` of the way between two ticks.
    pub fn follow(&mut self, world: &PhysicsWorld, player: &Player, tick_fraction: f32, dt: f32) -> Result<(), Error> {
        let eye = player.eye_at(tick_fraction);
        let (mut config, usual) = (self.settings, Framing::default());
        config.distance *= self.framing.distance / usual.distance;
        config.pitch = (config.pitch + usual.pitch - self.framing.pitch).clamp(config.min_pitch, config.max_pitch);
        if eye.is_some() {
            (config.distance, config.ease_time, config.max_pitch) = (0.0, 0.0, config.max_pitch.max(-config.min_pitch));
        }
        self.camera.set_config(config)?;
        self.camera.frame(player.lock);
        // A collider with hooks is one that the player can pass through.
        let is_wall = |_, _, collider: &Collider| collider.active_hooks().is_empty();
        let view = View::from(world).with_dt(dt).with_ground_filter(&is_wall);
        let pose = self.camera.follow_at(&player.hero.walker, &view, player.pose_at(tick_fraction).translation)?;
        self.pose = Pose::from_parts(eye.unwrap_or(pose.translation), pose.rotation);
        Ok(())
    }

    pub fn pose(&self) -> Pose {
        self.pose
    }

    pub fn eye(&self) -> Vector {
        self.pose.translation
    }

    pub fn forward(&self) -> Vector {
        self.camera.forward()
    }

    pub fn is_too_near_to_see_player(&self) -> bool {
        self.camera.distance() < TOO_NEAR
    }
}
