//! [`footwork`]'s walkers and motions as Bevy components, for bevy_rapier3d.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_footwork::prelude::*;
//! use bevy_rapier3d::prelude::*;
//!
//! fn spawn(mut commands: Commands) {
//!     commands.spawn((Collider::cuboid(50.0, 0.5, 50.0), Transform::from_xyz(0.0, -0.5, 0.0)));
//!     commands.spawn((WalkerSettings::default(), Transform::default()));
//! }
//!
//! fn steer(mut hero: Single<&mut Controlled<Walker>>) {
//!     hero.walk(Vec3::X);
//! }
//!
//! App::new()
//!     .insert_resource(Time::<Fixed>::from_hz(60.0))
//!     .insert_resource(TimestepMode::Fixed { dt: 1.0 / 60.0, substeps: 1 })
//!     .add_plugins((MinimalPlugins, TransformPlugin))
//!     .add_plugins((RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule(), FootworkPlugin::default()))
//!     .add_systems(Startup, spawn)
//!     .add_systems(Update, steer)
//!     .update();
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Make a walker | [`WalkerSettings`] |
//! | Make a plane, an orbit, a path or a sequence | [`StartMotion`] |
//! | Steer or read either | [`Controlled`] |
//! | Climb, swim, fly or navigate | [`Uses`] |
//! | Send a plane, an orbit or a navigator after an entity | [`Targeting`] |
//! | Give navigators a mesh of your own, or say when to bake | `LevelNavMesh`, `OwnNavMesh`, `NavBaking` |
//! | Make ice, water or a ladder | [`ColliderSurface`] |
//! | Make a one-way platform | That, with [`FootworkHooks`] |
//! | Plant a walker's feet, or watch it from behind | [`WalkerGait`], [`WalkerCamera`] |
//! | Draw a body yourself between ticks | [`Unsmoothed`] |
//! | Teleport or suspend | [`FootworkPhysics`] |
//! | Take a snapshot, or replay by hand | [`with_character`] |
//! | Play over a network | [`PredictedWalker`], [`RemoteWalker`], [`ClientInputs`], [`LatestSnapshot`], [`FootworkTick`] |
//! | Shift the world's origin | [`ShiftOrigin`] |
//! | Hear what happened | [`WalkerMessage`], [`HitMessage`], [`FootstepMessage`], [`WalkerGround`], [`FootworkFault`] |
//! | Order a system | [`FootworkSet`] |

#![deny(missing_docs)]
#![forbid(unsafe_code)]

mod abilities;
mod bodies;
mod camera;
mod characters;
mod controlled;
mod disabling;
mod dispatcher;
mod fault;
mod forces;
mod gait;
mod hierarchy;
mod loads;
mod motions;
#[cfg(feature = "navigation")]
mod navigation;
mod observers;
mod one_way;
mod origin;
mod pauses;
mod physics;
mod plugin;
mod prediction;
mod reflection;
mod registration;
mod reports;
mod retraction;
mod schedule;
mod sets;
mod shins;
mod smoothing;
mod surfaces;
mod targeting;
mod teleports;
mod time_step;
mod triggers;
mod velocities;
mod walkers;

pub use abilities::{EntityAbilities, Uses};
pub use camera::WalkerCamera;
pub use characters::{EntityCharacter, with_character};
pub use controlled::Controlled;
pub use fault::FootworkFault;
pub use footwork;
pub use gait::{FootstepMessage, WalkerGait};
pub use motions::StartMotion;
#[cfg(feature = "navigation")]
pub use navigation::{LevelNavMesh, NavBaking, OwnNavMesh};
pub use one_way::FootworkHooks;
pub use origin::ShiftOrigin;
pub use physics::FootworkPhysics;
pub use plugin::FootworkPlugin;
pub use prediction::EntityInput;
pub use prediction::client::{CorrectionMessage, NearbyEntities, PredictedWalker};
pub use prediction::remote::RemoteWalker;
pub use prediction::server::{ClientInputs, LatestSnapshot};
pub use prediction::tick::FootworkTick;
pub use reports::{HitMessage, WalkerGround, WalkerMessage};
pub use sets::FootworkSet;
pub use smoothing::Unsmoothed;
pub use surfaces::ColliderSurface;
pub use targeting::Targeting;
pub use walkers::WalkerSettings;

/// All of this crate and of footwork, but for `footwork::Curve`, as Bevy's prelude has a `Curve` too.
pub mod prelude {
    pub use footwork::{
        self, Ability, AirConfig, AsPhysics, BodyConfig, BodySnapshot, CancelReason, CapsuleDispatcher, Carry,
        CarryConfig, CarryRefusal, Character, CharacterSnapshot, CircleMove, CircleMoveConfig, ClimbConfig, Controller,
        Correction, CrouchConfig, CrouchSlide, DashConfig, DropGuard, Easing, Error, Eye, EyeConfig, FlourishConfig,
        Fly, FlyConfig, FollowCamera, FollowCameraConfig, Foot, Footstep, FreeClimb, Gait, GaitConfig, GaitMotion,
        GiveInput, Ground, GroundConfig, GroundFilter, HeldPlace, Hold, Homing, HomingConfig, InputBuffer, JumpConfig,
        LadderClimb, LadderConfig, LedgeConfig, LedgeGrab, Limb, Load, MotionEvent, Movable, Movement, Navigator,
        NavigatorConfig, Nearby, Neighbour, Orbit, OrbitConfig, OrbitDirection, PaceConfig, Parkour, PathMove,
        PathMoveConfig, Physics, Plan, PlayerInput, Predictable, Predictor, PredictorConfig, PushConfig, RemoteConfig,
        RemotePlayer, Repeat, RopeConfig, RopeSwing, SensedPoint, SensedVolume, Senses, Sequence, Skills, SlideConfig,
        StateReader, StateValue, StateWriter, Status, Step, Stick, StrideConfig, Surface, SurfaceMap, Swim, SwimConfig,
        Target, Traversal, TurnConfig, Vault, VaultConfig, View, Walker, WalkerConfig, WalkerEvent, WalkerHit,
        WalkerInput, WalkerSnapshot, WalkerState, WallConfig, WallRun, WallRunConfig, WallSlide, ZipLine,
        ZipLineConfig, input, nalgebra, passes_one_way, rapier3d, shift_world, signed_angle, update_all,
    };
    #[cfg(feature = "navigation")]
    pub use footwork::{LinkId, LinkKind, NavBake, NavLink, NavMesh, NavPath, PathCorner};

    pub use crate::{
        ClientInputs, ColliderSurface, Controlled, CorrectionMessage, EntityAbilities, EntityCharacter, EntityInput,
        FootstepMessage, FootworkFault, FootworkHooks, FootworkPhysics, FootworkPlugin, FootworkSet, FootworkTick,
        HitMessage, LatestSnapshot, NearbyEntities, PredictedWalker, RemoteWalker, ShiftOrigin, StartMotion, Targeting,
        Unsmoothed, Uses, WalkerCamera, WalkerGait, WalkerGround, WalkerMessage, WalkerSettings, with_character,
    };
    #[cfg(feature = "navigation")]
    pub use crate::{LevelNavMesh, NavBaking, OwnNavMesh};
}
