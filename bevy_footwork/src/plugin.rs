//! Putting the systems into rapier's schedule.

use std::marker::PhantomData;

use bevy::prelude::*;
use bevy_rapier3d::plugin::{PhysicsSet, RapierTransformPropagateSet};
use footwork::{Ability, CircleMove, Homing, Navigator, Orbit, PathMove, Sequence, Traversal, Walker};

use crate::controlled::{drop_with_body, release};
use crate::fault::FootworkFault;
use crate::origin::{shift_abilities, shift_controllers, shift_targets};
use crate::physics::check_time_step;
use crate::walkers::WalkerMessage;
use crate::{Controlled, Uses, forces, motions, targeting, walkers};

/// Runs every controller once before each of rapier's steps, in whichever schedule `RapierPhysicsPlugin` is in.
///
/// `A` is the game's own ability, if it [has one](Self::with_ability).
///
/// # Panics
/// When the app is finished, if it has no `RapierPhysicsPlugin`.
pub struct FootworkPlugin<A = ()>(PhantomData<fn() -> A>);

impl Default for FootworkPlugin {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl FootworkPlugin {
    /// Lets walkers have a [`Uses<A>`] of the game's own ability, or of a tuple of them.
    /// It must not be one of footwork's alone.
    #[must_use]
    pub fn with_ability<A: Ability + Sync + 'static>(self) -> FootworkPlugin<A> {
        FootworkPlugin(PhantomData)
    }
}

/// The stages of a tick, in order. They are between rapier's `SyncBackend` and `StepSimulation`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FootworkSet {
    /// New entities get their controllers, and changed settings and targets are passed on.
    Prepare,
    /// It is empty, for the game to steer in once a tick. Steering from `Update` works too.
    Steer,
    /// Planes, orbits, paths and sequences. They come first, as walkers may ride them.
    Motions,
    /// Walkers, with their abilities.
    Walkers,
}

#[derive(Resource)]
struct Installed;

impl<A: Ability + Sync + 'static> Plugin for FootworkPlugin<A> {
    fn build(&self, app: &mut App) {
        app.add_message::<FootworkFault>().add_message::<WalkerMessage>();
        app.add_observer(walkers::give_collider).add_observer(walkers::take_controller);
        app.add_observer(release::<Walker>).add_observer(release::<Homing>).add_observer(release::<Orbit>);
        app.add_observer(release::<CircleMove>).add_observer(release::<PathMove>).add_observer(release::<Sequence>);
        app.add_observer(walkers::remove_shins).add_observer(walkers::cancel_abilities::<A>);
        app.add_observer(targeting::stop_navigator).add_observer(drop_with_body);
        app.add_observer(shift_controllers::<Walker>).add_observer(shift_controllers::<Homing>);
        app.add_observer(shift_controllers::<Orbit>).add_observer(shift_controllers::<CircleMove>);
        app.add_observer(shift_controllers::<PathMove>).add_observer(shift_controllers::<Sequence>);
        app.add_observer(shift_abilities::<Navigator>).add_observer(shift_abilities::<Traversal>);
        app.add_observer(shift_abilities::<A>).add_observer(shift_targets);
        install::<A>(app);
    }

    /// Rapier's plugin may have been added after this one.
    fn finish(&self, app: &mut App) {
        install::<A>(app);
        assert!(
            app.world().contains_resource::<Installed>(),
            "FootworkPlugin needs RapierPhysicsPlugin, with its default systems"
        );
    }
}

fn install<A: Ability + Sync + 'static>(app: &mut App) {
    let mut schedules = app.world().resource::<Schedules>().iter().map(|(_, schedule)| schedule);
    let rapiers = schedules
        .find(|schedule| schedule.graph().system_sets.contains(RapierTransformPropagateSet))
        .map(Schedule::label);
    drop(schedules);
    let Some(schedule) = rapiers.filter(|_| !app.world().contains_resource::<Installed>()) else { return };

    let start = (
        motions::start::<Homing>,
        motions::start::<Orbit>,
        motions::start::<CircleMove>,
        motions::start::<PathMove>,
        motions::start::<Sequence>,
    );
    let targeting = (
        targeting::follow::<Controlled<Homing>>,
        targeting::follow::<Controlled<Orbit>>,
        targeting::follow::<Uses<Navigator>>,
    );
    let prepare = (check_time_step, walkers::attach, walkers::pass_on_settings, start.chain(), targeting.chain());
    // What rides or chases comes after what it may ride or chase.
    let drive = (
        motions::drive::<PathMove>,
        motions::drive::<Sequence>,
        motions::drive::<CircleMove>,
        motions::drive::<Orbit>,
        motions::drive::<Homing>,
    );
    let sets = (FootworkSet::Prepare, FootworkSet::Steer, FootworkSet::Motions, FootworkSet::Walkers);
    app.insert_resource(Installed)
        // Rapier's sync would overwrite velocities that were set any earlier.
        .configure_sets(schedule, sets.chain().after(PhysicsSet::SyncBackend).before(PhysicsSet::StepSimulation))
        .add_systems(schedule, forces::renew_under_walkers.before(PhysicsSet::SyncBackend))
        .add_systems(schedule, prepare.chain().in_set(FootworkSet::Prepare))
        .add_systems(schedule, drive.chain().in_set(FootworkSet::Motions))
        .add_systems(schedule, walkers::drive::<A>.in_set(FootworkSet::Walkers));
}
