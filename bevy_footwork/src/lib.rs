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
//!     .add_plugins((MinimalPlugins, TransformPlugin))
//!     .add_plugins((RapierPhysicsPlugin::<NoUserData>::default(), FootworkPlugin::default()))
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
//! | Make ice, water or a ladder | [`ColliderSurface`] |
//! | Teleport, take a snapshot or bake a mesh | [`FootworkPhysics`] |
//! | Shift the world's origin | [`OriginShifted`] |
//! | Hear what happened | [`WalkerMessage`], [`FootworkFault`] |
//! | Order a system | [`FootworkSet`] |

#![deny(missing_docs)]
#![forbid(unsafe_code)]

mod controlled;
mod fault;
mod forces;
mod motions;
mod origin;
mod physics;
mod plugin;
mod targeting;
mod walkers;

pub use controlled::Controlled;
pub use fault::FootworkFault;
pub use footwork;
pub use motions::StartMotion;
pub use origin::OriginShifted;
#[cfg(feature = "navigation")]
pub use physics::LevelNavMesh;
pub use physics::{ColliderSurface, FootworkPhysics};
pub use plugin::{FootworkPlugin, FootworkSet};
pub use targeting::Targeting;
pub use walkers::{Uses, WalkerMessage, WalkerSettings};

/// All of this crate, and all of footwork.
pub mod prelude {
    pub use footwork::*;

    #[cfg(feature = "navigation")]
    pub use crate::LevelNavMesh;
    pub use crate::{
        ColliderSurface, Controlled, FootworkFault, FootworkPhysics, FootworkPlugin, FootworkSet, OriginShifted,
        StartMotion, Targeting, Uses, WalkerMessage, WalkerSettings,
    };
}
