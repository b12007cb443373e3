//! What a walker is made of. Each part owns its state, and only the chain passes news between them.

use rapier3d::prelude::Vector;

use super::build::Build;
use super::intent::Intent;
use super::motor::Motor;
use super::moves::{Crouch, Dash, Jump, RootMotion, Stun};
use super::report::Report;
use super::sense::OpenGroundCache;
use super::support::Support;
use super::weight::Weight;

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
#[derive(Clone, Debug)]
pub struct Walker {
    pub(super) build: Build,
    pub(super) intent: Intent,
    pub(super) motor: Motor,
    pub(super) support: Support,
    pub(super) cache: OpenGroundCache,
    pub(super) weight: Weight,
    pub(super) jump: Jump,
    pub(super) dash: Dash,
    pub(super) crouch: Crouch,
    pub(super) stun: Stun,
    pub(super) root_motion: RootMotion,
    pub(super) report: Report,
}

impl Walker {
    /// A walker that starts out on something that moves at `velocity`.
    pub(super) fn new(build: Build, velocity: Vector) -> Self {
        Self {
            build,
            intent: Intent::default(),
            motor: Motor::starting(velocity, velocity),
            support: Support::Unknown,
            cache: OpenGroundCache::default(),
            weight: Weight::default(),
            jump: Jump::default(),
            dash: Dash::default(),
            crouch: Crouch::default(),
            stun: Stun::default(),
            root_motion: RootMotion::default(),
            report: Report::default(),
        }
    }
}
