//! What a game says about meshes.

use bevy::prelude::*;
use footwork::NavMesh;

/// A mesh of the game's own for the default context, such as one that was stored, or that has links or costs.
///
/// The plugin keeps it up to date with the colliders, and bakes none of its own for that size of walker.
#[derive(Resource, Clone, Debug, Deref, DerefMut, Reflect)]
#[reflect(opaque, Resource, Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), reflect(Serialize, Deserialize))]
#[type_path = "bevy_footwork"]
pub struct LevelNavMesh(pub NavMesh);

/// Like a [`LevelNavMesh`], for another size, another context or a deck.
///
/// It serves the context that its entity is or is linked to, and otherwise the default one. Put a deck's on its ship.
#[derive(Component, Clone, Debug, Deref, DerefMut, Reflect)]
#[reflect(opaque, Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), reflect(Serialize, Deserialize))]
#[type_path = "bevy_footwork"]
pub struct OwnNavMesh(pub NavMesh);

/// When the plugin bakes: a mesh for each size of navigator in each context, and again wherever the colliders change.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_footwork"]
#[non_exhaustive]
pub enum NavBaking {
    /// On Bevy's `AsyncComputeTaskPool`. Navigators go by the old mesh meanwhile, or head straight if there is none.
    #[default]
    InBackground,
    /// Within the tick, so that every run of the game is the same.
    AtOnce,
    /// Never. Navigators have only the game's own meshes, as they are.
    Off,
}
