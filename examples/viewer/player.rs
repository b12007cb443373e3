//! The walker that the player drives.

use crate::art::Sketch;
use crate::art::palette::{BLUE, CORAL, GOLD, VIOLET};
use crate::controls::{Controls, Hero};
use crate::figure::{self, Activity, Movement, Poser, Posture};
use crate::input::{Command, Input};
use crate::legs::Legs;
use crate::level::Start;
use crate::puppet::{Cue, Puppet};
use crate::settings::{Abilities, Settings};
use footwork::input::PoseHistory;
use footwork::{
    Character, Controller, Error, Eye, Parkour, Stick, Target, Walker, WalkerConfig, WalkerEvent, WalkerState,
    signed_angle,
};
use rapier3d::prelude::*;

#[derive(Clone)]
pub struct Player {
    pub hero: Hero,
    pub controls: Controls,
    /// Where it is drawn, if that is not where its body is.
    pub drawn_pose: Option<Pose>,
    pub poser: Poser,
    pub legs: Legs,
    /// The user's own character, if it takes the robot's place.
    pub puppet: Option<Puppet>,
    /// While there is one, the stick circles it and closes in on it.
    pub lock: Option<Target>,
    pub is_first_person: bool,
    /// Whether a ragdoll is drawn in its place.
    pub is_hidden: bool,
    eye: Eye,
    /// How far the eye is above the feet, after the last two ticks.
    eye_heights: [f32; 2],
    history: PoseHistory,
    wanted_direction: Vector,
}

impl Player {
    pub fn spawn(world: &mut PhysicsWorld, config: WalkerConfig) -> Result<Self, Error> {
        Ok(Self {
            hero: Character::new(Walker::spawn(world, Vector::ZERO, config)?, Default::default()),
            controls: Controls::default(),
            drawn_pose: None,
            poser: Poser::default(),
            legs: Legs::default(),
            puppet: None,
            lock: None,
            is_first_person: false,
            is_hidden: false,
            eye: Eye::default(),
            eye_heights: [0.0; 2],
            history: PoseHistory::new(Pose::IDENTITY),
            wanted_direction: Vector::ZERO,
        })
    }

    pub fn tune(&mut self, settings: &Settings) -> Result<(), Error> {
        let Abilities {
            ladders,
            swimming,
            ledges,
            walls,
            ropes,
            zip_lines,
            climbing,
            vaults,
            wall_runs,
            slides,
            carrying,
            flying,
        } = settings.abilities;
        let (carry, fly, parkour) = &mut self.hero.abilities;
        carry.set_config(carrying)?;
        fly.set_config(flying)?;
        parkour.traversal.ladders.set_config(ladders)?;
        parkour.traversal.swimming.set_config(swimming)?;
        parkour.traversal.ledges.set_config(ledges)?;
        parkour.traversal.walls.set_config(walls)?;
        parkour.ropes.set_config(ropes)?;
        parkour.zip_lines.set_config(zip_lines)?;
        parkour.climbing.set_config(climbing)?;
        parkour.vaults.set_config(vaults)?;
        parkour.wall_runs.set_config(wall_runs)?;
        parkour.slides.set_config(slides)?;
        self.hero.walker.set_config(settings.walker)
    }

    pub fn put_at(&mut self, world: &mut PhysicsWorld, start: Start) -> Result<(), Error> {
        if self.hero.walker.state() == WalkerState::Suspended {
            self.hero.walker.resume(world, start.feet)?;
        }
        self.hero.walker.teleport_facing(world, start.feet, start.facing)?;
        self.history.reset(*self.body(world).position());
        self.lock = None;
        Ok(())
    }

    /// Called every frame, even one with no tick.
    pub fn press_buttons(&mut self, input: &Input) {
        self.controls.press_buttons(input);
        self.is_first_person ^= input.pressed.contains(&Command::ToggleFirstPerson);
    }

    pub fn steer(&mut self, stick: Stick, camera_forward: Vector) {
        self.wanted_direction = stick.direction(camera_forward, self.up());
        if self.is_first_person && matches!(self.hero.walker.state(), WalkerState::Swimming | WalkerState::Flying) {
            let right = camera_forward.cross(self.up()).normalize_or_zero();
            self.wanted_direction = right * stick.x() + camera_forward * stick.y();
        }
        let input = self.controls.walker;
        self.controls.lock = self.lock.map(|target| (target, stick));
        self.controls.walker = match self.is_first_person {
            true => input.with_first_person(self.wanted_direction, camera_forward),
            false => input.with_walk(self.wanted_direction),
        };
    }

    pub fn record_step(&mut self, world: &PhysicsWorld) -> Result<(), Error> {
        self.history.push(self.drawn_pose.take().unwrap_or(*self.body(world).position()));
        if let Some(eye) = self.eye.follow(&self.hero.walker, &world.bodies, world.integration_parameters.dt) {
            self.eye_heights = [self.eye_heights[1], (eye - self.feet()).dot(self.up())];
        }
        if let Some(impact_speed) = self.landing_speed() {
            self.poser.absorb(impact_speed);
        }
        let [leg, width, foot] = self
            .puppet
            .as_ref()
            .and_then(Puppet::leg_sizes)
            .unwrap_or(figure::LEG_SIZES.map(|size| size * self.figure_scale()));
        self.legs.fit(leg, width, foot)?;
        self.legs.follow(&self.hero.walker, world)
    }

    pub fn figure_scale(&self) -> f32 {
        self.hero.walker.config().body.height / figure::HEIGHT
    }

    pub fn animate(&mut self, world: &PhysicsWorld, tick_fraction: f32, dt: f32) {
        let activity = match self.hero.walker.state() {
            WalkerState::Jumping => Activity::Rising,
            WalkerState::Falling | WalkerState::Sliding | WalkerState::Stunned => Activity::Falling,
            WalkerState::Dashing => Activity::Dashing,
            WalkerState::Climbing => Activity::In(Posture::Climbing),
            WalkerState::Hanging => Activity::In(Posture::Hanging),
            WalkerState::Mantling => Activity::In(Posture::Mantling),
            WalkerState::WallSliding => Activity::In(Posture::WallSliding),
            WalkerState::Swimming => Activity::In(Posture::Swimming),
            WalkerState::Flying => Activity::In(Posture::Flying),
            WalkerState::CrouchSliding => Activity::In(Posture::CrouchSliding),
            WalkerState::Vaulting => Activity::In(Posture::Vaulting),
            WalkerState::FreeClimbing => Activity::In(Posture::FreeClimbing),
            WalkerState::Swinging => Activity::In(Posture::Swinging),
            WalkerState::Zipping => Activity::In(Posture::Zipping),
            WalkerState::Suspended => Activity::In(Posture::Sitting),
            _ => Activity::OnFoot,
        };
        let walker = &self.hero.walker;
        let own_velocity = walker.velocity(&world.bodies).unwrap_or_default() - walker.ground_velocity();
        let speed = if matches!(activity, Activity::In(Posture::Climbing | Posture::FreeClimbing)) {
            own_velocity.length()
        } else {
            walker.ground_speed()
        };
        let crouched = walker.is_crouching();
        let legs = self.legs.at(tick_fraction);
        let wall =
            self.parkour().wall_runs.wall_normal().map_or(0.0, |normal| normal.dot(self.up().cross(self.facing())));
        let is_carrying = self.hero.abilities.0.load().is_some();
        self.poser.advance(Movement { activity, crouched, speed, legs, wall, is_carrying }, dt);
        let cue = Cue { state: walker.state(), is_crouching: crouched, speed };
        if let Some(puppet) = &mut self.puppet {
            puppet.advance(cue, dt);
            puppet.step_in_time_with(legs);
        }
    }

    pub fn parkour(&self) -> &Parkour {
        &self.hero.abilities.2
    }

    /// How hard it met the ground, if it landed in the last tick.
    pub fn landing_speed(&self) -> Option<f32> {
        self.hero.walker.events().iter().find_map(|event| match event {
            WalkerEvent::Landed { impact_speed, .. } => Some(*impact_speed),
            _ => None,
        })
    }

    pub fn pose_at(&self, tick_fraction: f32) -> Pose {
        self.history.at(tick_fraction)
    }

    /// Where the camera goes, if it is in first person.
    pub fn eye_at(&self, tick_fraction: f32) -> Option<Vector> {
        let [earlier, later] = self.eye_heights;
        let height = earlier + (later - earlier) * tick_fraction;
        self.is_first_person.then(|| self.pose_at(tick_fraction).translation + self.up() * height)
    }

    pub fn feet(&self) -> Vector {
        self.pose_at(1.0).translation
    }

    pub fn facing(&self) -> Vector {
        self.pose_at(1.0).rotation * Vector::NEG_Z
    }

    pub fn up(&self) -> Vector {
        self.hero.walker.config().up
    }

    /// The middle of its capsule.
    pub fn middle(&self, world: &PhysicsWorld, tick_fraction: f32) -> Vector {
        let capsule = &world.colliders[self.hero.walker.collider()];
        let offset = capsule.position_wrt_parent().copied().unwrap_or_default();
        self.pose_at(tick_fraction) * (offset * capsule.shape().compute_local_aabb().center())
    }

    pub fn state_name(&self) -> String {
        match self.hero.walker.state() {
            WalkerState::Idle | WalkerState::Walking if self.hero.walker.is_crouching() => "Crouching".to_owned(),
            state => format!("{state:?}"),
        }
    }

    /// The heading is in degrees to the left of −Z.
    pub fn trace(&self) -> String {
        let [x, y, z] = self.feet().to_array();
        let heading = signed_angle(Vector::NEG_Z, self.facing(), Vector::Y).to_degrees();
        let (speed, state) = (self.hero.walker.ground_speed(), self.state_name());
        let clip = self.puppet.as_ref().map_or_else(String::new, |puppet| format!(" plays={}", puppet.role().name()));
        format!("x={x:.2} y={y:.2} z={z:.2} heading={heading:.0} speed={speed:.2} state={state}{clip}")
    }

    pub fn sketch_debug_lines(&self, world: &PhysicsWorld, tick_fraction: f32, sketch: &mut Sketch) {
        let (pose, up) = (self.pose_at(tick_fraction), self.up());
        let at_height = |metres: f32| pose.translation + up * metres;
        sketch.arrow(at_height(0.1), pose.rotation * Vector::NEG_Z * 1.2, up, BLUE);
        sketch.arrow(at_height(0.05), self.wanted_direction * 2.0, up, GOLD);
        sketch.arrow(at_height(0.9), self.body(world).linvel() * 0.4, up, CORAL);
        if let Some(ground) = self.hero.walker.ground() {
            let across = ground.normal.any_orthonormal_vector() * 0.4;
            let lifted = ground.point + ground.normal * 0.02;
            sketch.line(self.middle(world, tick_fraction), ground.point, VIOLET, 3.0);
            sketch.circle(lifted, ground.normal, lifted + across, VIOLET, 3.0);
        }
    }

    fn body<'a>(&self, world: &'a PhysicsWorld) -> &'a RigidBody {
        &world.bodies[self.hero.walker.body()]
    }
}
