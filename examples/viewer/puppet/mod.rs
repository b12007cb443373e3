//! The user's own character, played in place of the robot:
//! it picks a clip for what the walker is doing, and fades to it.

mod casting;
mod costume;
mod legs;
mod measure;
mod role;
#[cfg(test)]
mod tests;

pub use costume::{Costume, Wishes};
pub use measure::Facing;
pub use role::Role;

use crate::legs::LegPose;
use crate::read::{Look, Transform};
use costume::Performance;
use footwork::WalkerState;
use rapier3d::glamx::{Mat4, Vec3};
use std::rc::Rc;

/// In seconds.
const FADE_TIME: f32 = 0.18;
/// Slower than this, in m/s, it stays put: on landing, and in water.
const STILL: f32 = 0.6;
/// A gait is kept until the speed is this many times past the point where the next would suit it as well.
const GAIT_MARGIN: f32 = 1.1;
/// A swimmer keeps stroking at this share of its clip's pace, however slowly it goes.
const SLOWEST_STROKE: f32 = 0.5;

/// What the walker is doing.
#[derive(Clone, Copy)]
pub struct Cue {
    pub state: WalkerState,
    pub is_crouching: bool,
    /// Over the ground, or up a ladder, in m/s.
    pub speed: f32,
}

#[derive(Clone)]
pub struct Puppet {
    costume: Rc<Costume>,
    /// The newest is last. Each is mixed over those before it.
    layers: Vec<Layer>,
    legs: LegPose,
}

#[derive(Clone, Copy)]
struct Layer {
    role: Role,
    /// The share of its clip that has played.
    progress: f32,
    /// How far it has faded in, from 0 to 1.
    weight: f32,
}

impl Puppet {
    pub fn new(costume: Rc<Costume>) -> Self {
        Self { costume, legs: LegPose::default(), layers: vec![Layer { role: Role::Idle, progress: 0.0, weight: 1.0 }] }
    }

    pub fn look(&self) -> &Look {
        &self.costume.file.look
    }

    pub fn role(&self) -> Role {
        self.newest().role
    }

    fn newest(&self) -> Layer {
        self.layers[self.layers.len() - 1]
    }

    pub fn advance(&mut self, cue: Cue, dt: f32) {
        self.change_to(self.role_for(cue));
        for layer in &mut self.layers {
            let Performance { choice, speed, .. } = *self.costume.performance(layer.role);
            let slowest = if choice.made_for == Role::Swim { SLOWEST_STROKE } else { 0.0 };
            let pace = speed.map_or(1.0, |own| (cue.speed / own).max(slowest));
            let progress = layer.progress + pace * dt / self.costume.file.clips[choice.clip].seconds.max(dt);
            layer.progress = if choice.made_for.plays_once() || !progress.is_finite() {
                progress.min(1.0)
            } else {
                progress.fract()
            };
            layer.weight = (layer.weight + dt / FADE_TIME).min(1.0);
        }
        let covered = self.layers.iter().rposition(|layer| layer.weight == 1.0).unwrap_or(0);
        self.layers.drain(..covered);
    }

    /// The lengths of a leg, between the hips, and of a foot, if it has legs that can be planted.
    pub fn leg_sizes(&self) -> Option<[f32; 3]> {
        self.costume.legs.as_ref().map(|legs| legs.sizes())
    }

    /// Puts its feet where `legs` has them, and swings the rest of it in time with those.
    pub fn step_in_time_with(&mut self, legs: LegPose) {
        self.legs = legs;
        for layer in self.layers.iter_mut().filter(|_| legs.weight() > 0.5) {
            if let Some(cycle) = self.costume.performance(layer.role).cycle {
                layer.progress = (cycle.start + legs.phase * cycle.length).fract();
            }
        }
    }

    fn change_to(&mut self, role: Role) {
        let old = self.newest();
        let [from, to] = [old.role, role].map(|role| self.costume.performance(role).choice);
        if from == to {
            let newest = self.layers.len() - 1;
            self.layers[newest].role = role;
            return;
        }
        // From one gait to another, the same foot stays forward.
        let progress = if from.made_for.is_on_foot() && to.made_for.is_on_foot() { old.progress } else { 0.0 };
        self.layers.push(Layer { role, progress, weight: 0.0 });
    }

    fn role_for(&self, cue: Cue) -> Role {
        let is_still = cue.speed < STILL;
        let is_finishing_landing = self.role() == Role::Land && self.newest().progress < 1.0;
        match cue.state {
            WalkerState::Jumping => Role::Jump,
            WalkerState::Falling => Role::Fall,
            WalkerState::Sliding => Role::Slide,
            WalkerState::Dashing => Role::Dash,
            WalkerState::Stunned => Role::Stun,
            WalkerState::Climbing => Role::Climb,
            WalkerState::Hanging => Role::Hang,
            WalkerState::Mantling => Role::Mantle,
            WalkerState::WallSliding => Role::WallSlide,
            WalkerState::WallRunning => Role::WallRun,
            WalkerState::CrouchSliding => Role::CrouchSlide,
            WalkerState::Vaulting => Role::Vault,
            WalkerState::FreeClimbing => Role::FreeClimb,
            WalkerState::Swinging => Role::Swing,
            WalkerState::Zipping => Role::Zip,
            WalkerState::Suspended => Role::Sit,
            WalkerState::Flying => Role::Fly,
            WalkerState::Swimming if is_still => Role::Tread,
            WalkerState::Swimming => Role::Swim,
            WalkerState::Idle if cue.is_crouching => Role::Crouch,
            _ if cue.is_crouching => Role::CrouchWalk,
            WalkerState::Landing if is_still => Role::Land,
            WalkerState::Idle if is_finishing_landing => Role::Land,
            WalkerState::Idle => Role::Idle,
            WalkerState::Running => self.gait_for(cue.speed, Role::Run, Role::Sprint),
            _ => self.gait_for(cue.speed, Role::Walk, Role::Run),
        }
    }

    /// The one whose clip needs its pace changed by the lesser factor.
    fn gait_for(&self, speed: f32, slower: Role, faster: Role) -> Role {
        let [low, high] =
            [slower, faster].map(|role| self.costume.performance(role).speed.or(role.usual_speed()).unwrap_or(speed));
        let margin = if self.role() == faster { 1.0 / GAIT_MARGIN } else { GAIT_MARGIN };
        if speed > (low * high).sqrt() * margin { faster } else { slower }
    }

    /// What each bone does to its vertices, to put them in the walker's frame.
    pub fn bones(&self) -> Vec<Mat4> {
        let file = &self.costume.file;
        let mut pose = file.skeleton.rest.clone();
        let mut shift = Vec3::ZERO;
        for layer in &self.layers {
            let Performance { choice, measures, lift, .. } = self.costume.performance(layer.role);
            let share = layer.weight * layer.weight * (3.0 - 2.0 * layer.weight);
            let mut its_pose = file.skeleton.rest.clone();
            file.clips[choice.clip].apply(layer.progress, &mut its_pose);
            pose.iter_mut().zip(&its_pose).for_each(|(node, its)| *node = Transform::towards(node, its, share));
            shift = shift.lerp(Vec3::Y * *lift - measures.travel * layer.progress, share);
        }
        let fit = Mat4::from_translation(shift) * self.costume.fit.0;
        let mut places: Vec<_> = file.skeleton.places(&pose).into_iter().map(|place| fit * place).collect();
        self.costume.legs.iter().for_each(|legs| legs.plant(&mut places, &self.legs));
        file.bones_at(&places)
    }
}
