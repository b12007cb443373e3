//! The walker that the player drives.

use crate::art::Sketch;
use crate::art::palette::{BLUE, CORAL, GOLD, VIOLET};
use crate::figure::{Activity, Gait, Movement};
use crate::input::{Command, Input};
use crate::level::Start;
use footwork::input::PoseHistory;
use footwork::{Controller, Error, Stick, Target, Walker, WalkerConfig, WalkerEvent, WalkerState, signed_angle};
use rapier3d::prelude::*;

const SPRINT_SCALE: f32 = 1.6;

pub struct Player {
    pub walker: Walker,
    pub gait: Gait,
    /// While there is one, the stick circles it and closes in on it.
    pub lock: Option<Target>,
    history: PoseHistory,
    wanted_direction: Vector,
}

impl Player {
    pub fn spawn(world: &mut PhysicsWorld, config: WalkerConfig) -> Result<Self, Error> {
        Ok(Self {
            walker: Walker::spawn(world, Vector::ZERO, config)?,
            gait: Gait::default(),
            lock: None,
            history: PoseHistory::new(Pose::IDENTITY),
            wanted_direction: Vector::ZERO,
        })
    }

    pub fn put_at(&mut self, world: &mut PhysicsWorld, start: Start) -> Result<(), Error> {
        self.walker.teleport_facing(world, start.feet, start.facing)?;
        self.history.reset(*self.body(world).position());
        self.lock = None;
        Ok(())
    }

    /// Called every frame, even one with no tick: the walker remembers a press until it is next updated.
    pub fn press_buttons(&mut self, input: &Input) {
        if input.pressed.contains(&Command::Jump) {
            // A release and a new press can share a frame.
            self.walker.set_jump(false);
        }
        self.walker.set_jump(input.held.contains(&Command::Jump));
        self.walker.set_crouch(input.held.contains(&Command::Crouch));
        self.walker.set_speed_scale(if input.held.contains(&Command::Sprint) { SPRINT_SCALE } else { 1.0 });
        if input.pressed.contains(&Command::Dash) {
            self.walker.dash();
        }
    }

    pub fn steer(&mut self, stick: Stick, camera_forward: Vector) {
        self.wanted_direction = stick.direction(camera_forward, self.up());
        match self.lock {
            Some(target) => self.walker.lock_on(target, stick),
            None => self.walker.walk(self.wanted_direction),
        }
    }

    pub fn record_step(&mut self, world: &PhysicsWorld) {
        self.history.push(*self.body(world).position());
        if let Some(impact_speed) = self.landing_speed() {
            self.gait.absorb(impact_speed);
        }
    }

    pub fn animate(&mut self, world: &PhysicsWorld, dt: f32) {
        let activity = match self.walker.state() {
            WalkerState::Jumping => Activity::Rising,
            WalkerState::Falling | WalkerState::Sliding | WalkerState::Stunned => Activity::Falling,
            WalkerState::Dashing => Activity::Dashing,
            _ => Activity::OnFoot,
        };
        let (crouched, speed) = (self.walker.is_crouching(), self.walker.ground_speed());
        let turn_rate = self.body(world).angvel().dot(self.up());
        self.gait.advance(Movement { activity, crouched, speed, turn_rate }, dt);
    }

    /// How hard it met the ground, if it landed in the last tick.
    pub fn landing_speed(&self) -> Option<f32> {
        self.walker.events().iter().find_map(|event| match event {
            WalkerEvent::Landed { impact_speed, .. } => Some(*impact_speed),
            _ => None,
        })
    }

    pub fn pose_at(&self, tick_fraction: f32) -> Pose {
        self.history.at(tick_fraction)
    }

    pub fn feet(&self) -> Vector {
        self.pose_at(1.0).translation
    }

    pub fn facing(&self) -> Vector {
        self.pose_at(1.0).rotation * Vector::NEG_Z
    }

    pub fn up(&self) -> Vector {
        self.walker.config().up
    }

    /// The middle of its capsule, which is clear of every wall and roof.
    pub fn middle(&self, world: &PhysicsWorld, tick_fraction: f32) -> Vector {
        let capsule = &world.colliders[self.walker.collider()];
        let offset = capsule.position_wrt_parent().copied().unwrap_or_default();
        self.pose_at(tick_fraction) * (offset * capsule.shape().compute_local_aabb().center())
    }

    pub fn state_name(&self) -> String {
        match self.walker.state() {
            WalkerState::Idle | WalkerState::Walking if self.walker.is_crouching() => "Crouching".to_owned(),
            state => format!("{state:?}"),
        }
    }

    /// The heading is in degrees to the left of −Z.
    pub fn trace(&self) -> String {
        let [x, y, z] = self.feet().to_array();
        let heading = signed_angle(Vector::NEG_Z, self.facing(), Vector::Y).to_degrees();
        let (speed, state) = (self.walker.ground_speed(), self.state_name());
        format!("x={x:.2} y={y:.2} z={z:.2} heading={heading:.0} speed={speed:.2} state={state}")
    }

    pub fn sketch_debug_lines(&self, world: &PhysicsWorld, tick_fraction: f32, sketch: &mut Sketch) {
        let (pose, up) = (self.pose_at(tick_fraction), self.up());
        let at_height = |metres: f32| pose.translation + up * metres;
        sketch.arrow(at_height(0.1), pose.rotation * Vector::NEG_Z * 1.2, up, BLUE);
        sketch.arrow(at_height(0.05), self.wanted_direction * 2.0, up, GOLD);
        sketch.arrow(at_height(0.9), self.body(world).linvel() * 0.4, up, CORAL);
        if let Some(ground) = self.walker.ground() {
            let across = ground.normal.any_orthonormal_vector() * 0.4;
            let lifted = ground.point + ground.normal * 0.02;
            sketch.line(self.middle(world, tick_fraction), ground.point, VIOLET, 3.0);
            sketch.circle(lifted, ground.normal, lifted + across, VIOLET, 3.0);
        }
    }

    fn body<'a>(&self, world: &'a PhysicsWorld) -> &'a RigidBody {
        &world.bodies[self.walker.body()]
    }
}
