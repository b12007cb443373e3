//! A character that walks, jumps, crouches and dashes.

mod air;
mod body;
mod carry;
mod config;
mod crouch;
mod cruise;
mod dash;
mod ground;
mod intent;
mod jump;
mod lock_on;
mod memory;
mod push;
mod rest;
mod sense;
mod setup;
mod state;
mod stride;
mod tick;
mod turn;
mod update;

use arrayvec::ArrayVec;
pub use body::BodyConfig;
pub use config::WalkerConfig;
pub use crouch::CrouchConfig;
pub use dash::DashConfig;
pub use ground::{Ground, GroundConfig};
use intent::Intent;
pub use jump::JumpConfig;
use memory::{Memory, Support};
use rapier3d::prelude::{ColliderHandle, Real, RigidBodyHandle, Vector};
pub use state::{WalkerEvent, WalkerState};
pub use stride::StrideConfig;
use tick::{Constants, Tick};
pub use turn::TurnConfig;

use crate::stored::stored;
use crate::{Error, check};

/// A character: a dynamic capsule that rides a step above its feet, turns towards the stick and travels along its
/// facing.
///
/// Set its intent whenever you like; each setter holds until it is called again. Then
/// [`update`](crate::Controller::update) it before each step. Its reports describe the world as that step leaves it.
///
/// ```
/// use footwork::{Controller, Walker, WalkerConfig};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0), None);
/// let mut hero = Walker::spawn(&mut world, Vector::Y * 0.5, WalkerConfig::default())?;
///
/// hero.walk(Vector::X * 0.5);
/// for _ in 0..60 {
///     hero.update(&mut world)?;
///     world.step();
/// }
/// assert!(hero.is_grounded());
/// assert!((hero.ground_speed() - 2.5).abs() < 0.01);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Walker {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    /// Where the feet are in the body's frame.
    local_feet: Vector,
    config: WalkerConfig,
    constants: Constants,
    intent: Intent,
    memory: Memory,
    events: Events,
}

/// No update has more to say than that it jumped or dashed, landed, and changed state.
type Events = ArrayVec<WalkerEvent, 3>;

stored!(Walker {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    local_feet: Vector,
    config: WalkerConfig,
    constants: Constants,
    intent: Intent,
    memory: Memory,
    events: Events,
});

impl Walker {
    fn new(body: RigidBodyHandle, collider: ColliderHandle, local_feet: Vector, config: WalkerConfig) -> Self {
        let (constants, intent, memory, events) = Default::default();
        Self { body, collider, local_feet, config, constants, intent, memory, events }
    }

    /// The walker's capsule.
    pub fn collider(&self) -> ColliderHandle {
        self.collider
    }

    /// The settings in force, with their axes normalised.
    pub fn config(&self) -> &WalkerConfig {
        &self.config
    }

    /// Whether it can walk and jump: it stands on walkable ground, or is wedged firmly between steep faces.
    pub fn is_grounded(&self) -> bool {
        matches!(self.memory.support, Support::Ground | Support::Wedged)
    }

    /// What is underfoot, which may be too steep to stand on.
    pub fn ground(&self) -> Option<Ground> {
        self.memory.ground.filter(|_| matches!(self.memory.support, Support::Ground | Support::Steep | Support::Wedged))
    }

    /// How fast it really moved over its ground in the last step, in m/s: zero when it runs into a wall or rides a
    /// platform. In the air this is its level speed.
    pub fn ground_speed(&self) -> Real {
        self.memory.ground_speed
    }

    /// What it is doing, for choosing an animation.
    pub fn state(&self) -> WalkerState {
        self.memory.state
    }

    /// What happened in the last update.
    pub fn events(&self) -> &[WalkerEvent] {
        &self.events
    }

    fn validate(&self) -> Result<(), Error> {
        let (up, body) = (self.config.up, &self.config.body);
        check::vector("local_feet", self.local_feet)?;
        let squared = up.is_normalized() && body.local_up.is_normalized() && body.local_forward.is_normalized();
        check::require(squared, "config", "a set of axes that are not unit vectors", "as a walker stored it")?;
        check::require(self.intent.is_sane(), "intent", "not finite", "as a walker stored it")?;
        check::require(self.memory.is_sane(), "memory", "not finite", "as a walker stored it")
    }
}
