//! What a game can tell the plugin, and its setting up.

use bevy::prelude::*;
use footwork::{
    Ability, Carry, CircleMove, Controller, CrouchSlide, DropGuard, Fly, FreeClimb, Homing, LadderClimb, LedgeGrab,
    Navigator, Orbit, Parkour, PathMove, RopeSwing, Sequence, Swim, Traversal, Vault, WalkerInput, WallRun, WallSlide,
    ZipLine,
};

use crate::abilities::{AbilityKinds, Uses};
use crate::loads::DropLoad;
use crate::observers;
use crate::prediction::EntityInput;
use crate::registration::is_registered;
use crate::schedule::{self, RapierSchedule};

/// Runs every controller once before each of rapier's steps, in whichever schedule `RapierPhysicsPlugin` is in.
///
/// # Panics
/// When the app is finished, if it has no `RapierPhysicsPlugin`.
#[derive(Clone, Debug)]
pub struct FootworkPlugin {
    abilities: Vec<fn(&mut World)>,
    /// These add the systems for a type of motion or of input.
    systems: Vec<fn(&mut App, RapierSchedule)>,
    smooths: bool,
}

impl Default for FootworkPlugin {
    fn default() -> Self {
        // What rides or chases comes after what it may ride or chase.
        Self { abilities: Vec::new(), systems: Vec::new(), smooths: true }
            .with_motion::<PathMove>()
            .with_motion::<Sequence>()
            .with_motion::<CircleMove>()
            .with_motion::<Orbit>()
            .with_motion::<Homing>()
            .with_input::<WalkerInput>()
    }
}

impl FootworkPlugin {
    /// Lets walkers have a [`Uses<A>`] of an ability of the game's own, or of a tuple. Call it once for each.
    ///
    /// Abilities act in the order of these calls, after `Navigator` and before footwork's others. To move one of
    /// footwork's, name it here too.
    #[must_use]
    pub fn with_ability<A: Ability + Sync + 'static>(mut self) -> Self {
        self.abilities.push(AbilityKinds::push::<A>);
        self
    }

    /// Lets a [`StartMotion`](crate::StartMotion) make a controller of the game's own. It is updated after footwork's motions.
    #[must_use]
    pub fn with_motion<C: Controller + Sync + 'static>(mut self) -> Self {
        self.systems.push(schedule::add_motion::<C>);
        self
    }

    /// Lets [`PredictedWalker`](crate::PredictedWalker) and [`ClientInputs`](crate::ClientInputs) have an input of the game's own.
    #[must_use]
    pub fn with_input<I: EntityInput>(mut self) -> Self {
        self.systems.push(schedule::add_input::<I>);
        self
    }

    /// Leaves every `Transform` at its last tick's pose, for a server or a game that interpolates for itself.
    #[must_use]
    pub fn without_smoothing(self) -> Self {
        Self { smooths: false, ..self }
    }

    fn add_abilities(&self, app: &mut App) {
        AbilityKinds::push::<DropLoad>(app.world_mut());
        add_built_in::<Navigator>(app);
        self.abilities.iter().for_each(|push| push(app.world_mut()));
        add_built_in::<Carry>(app);
        add_built_in::<Fly>(app);
        add_built_in::<Parkour>(app);
        add_built_in::<Traversal>(app);
        // These come as they do in a `Parkour`.
        add_built_in::<LadderClimb>(app);
        add_built_in::<RopeSwing>(app);
        add_built_in::<ZipLine>(app);
        add_built_in::<FreeClimb>(app);
        add_built_in::<Swim>(app);
        add_built_in::<Vault>(app);
        add_built_in::<WallRun>(app);
        add_built_in::<LedgeGrab>(app);
        add_built_in::<WallSlide>(app);
        add_built_in::<CrouchSlide>(app);
        add_built_in::<DropGuard>(app);
    }

    /// It does nothing until rapier's plugin has been added.
    fn add_systems_once(&self, app: &mut App) {
        if !app.world().contains_resource::<RapierSchedule>()
            && let Some(rapier) = RapierSchedule::find(app.world(), self.smooths)
        {
            app.insert_resource(rapier);
            schedule::add_core(app, rapier);
            self.systems.iter().for_each(|add| add(app, rapier));
        }
    }
}

impl Plugin for FootworkPlugin {
    fn build(&self, app: &mut App) {
        self.add_abilities(app);
        observers::add(app);
        self.add_systems_once(app);
    }

    fn finish(&self, app: &mut App) {
        self.add_systems_once(app);
        assert!(
            app.world().contains_resource::<RapierSchedule>(),
            "FootworkPlugin needs RapierPhysicsPlugin, with its default systems"
        );
    }
}

#[cfg(feature = "serde")]
trait BuiltIn: Ability + Clone + Default + Sync + serde::Serialize + serde::de::DeserializeOwned + 'static {}
#[cfg(feature = "serde")]
impl<A: Ability + Clone + Default + Sync + serde::Serialize + serde::de::DeserializeOwned + 'static> BuiltIn for A {}
#[cfg(not(feature = "serde"))]
trait BuiltIn: Ability + Clone + Default + Sync + 'static {}
#[cfg(not(feature = "serde"))]
impl<A: Ability + Clone + Default + Sync + 'static> BuiltIn for A {}

/// Puts one of footwork's abilities last, unless the game has given it a place.
fn add_built_in<A: BuiltIn>(app: &mut App) {
    if !is_registered::<Uses<A>>(app.world()) {
        AbilityKinds::push::<A>(app.world_mut());
    }
    app.register_type::<Uses<A>>().register_type_data::<Uses<A>, ReflectDefault>();
    #[cfg(feature = "serde")]
    app.register_type_data::<Uses<A>, ReflectSerialize>().register_type_data::<Uses<A>, ReflectDeserialize>();
}
