//! What a walker is made of. Each part owns its state, and only the tick passes news between them.

use rapier3d::prelude::{RigidBodyHandle, Vector};

use super::reshaping::Reshaping;
use super::sense::SenseCache;
use super::state::{Build, Hits, Memory, Motor, WalkerEvent};
use super::weight::Weight;
use crate::packed::packed;

/// Room for what a plain walker can say in one tick, so that only abilities can make the list grow.
const USUAL_EVENTS: usize = 4;

/// A character: a dynamic capsule that rides a step above its feet, turns towards the stick and travels along its
/// facing.
///
/// Set its intent whenever you like; each setter holds until it is called again. Then
/// [`update`](crate::Controller::update) it before each step. Its reports describe the world as that step leaves it.
/// To give it more ways of moving, put it in a [`Character`](crate::Character).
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
#[derive(Clone, Debug, PartialEq)]
pub struct Walker {
    pub(super) build: Build,
    pub(super) parts: Parts,
    pub(super) cache: SenseCache,
}

/// What a tick changes, and a save holds.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Parts {
    pub memory: Memory,
    pub hits: Hits,
    pub events: Vec<WalkerEvent>,
    pub weight: Weight,
    pub reshaping: Reshaping,
    /// The body that it stands on or is held to.
    pub frame_body: Option<RigidBodyHandle>,
}

packed!(struct Parts { memory, hits, events, weight, reshaping, frame_body since 4 or None });

impl Walker {
    /// A walker that starts out on something that moves at `velocity`.
    pub(super) fn new(build: Build, velocity: Vector) -> Self {
        let parts = Parts {
            memory: Memory { motor: Motor::starting(velocity, velocity), ..Memory::default() },
            hits: Hits::default(),
            events: Vec::with_capacity(USUAL_EVENTS),
            weight: Weight::default(),
            reshaping: Reshaping::default(),
            frame_body: None,
        };
        Self { build, parts, cache: SenseCache::default() }
    }
}
