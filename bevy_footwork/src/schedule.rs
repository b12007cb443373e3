//! Putting the systems into rapier's schedule.

use bevy::app::RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop};
use bevy::ecs::intern::Interned;
use bevy::ecs::schedule::{InternedSystemSet, NodeId, ScheduleLabel};
use bevy::prelude::*;
use bevy::transform::systems::mark_dirty_trees;
use bevy_rapier3d::plugin::systems::writeback_rigid_bodies;
use bevy_rapier3d::plugin::{PhysicsSet, RapierTransformPropagateSet};
use footwork::Controller;

use crate::controlled::Controlled;
use crate::motions::StartMotion;
use crate::prediction::client::{self, PredictedWalker};
use crate::prediction::server::{self, ClientInputs};
use crate::prediction::{EntityInput, remote, tick};
use crate::registration::{is_registered, register};
use crate::sets::{FootworkSet, Stage};
use crate::{
    camera, characters, controlled, disabling, forces, gait, hierarchy, loads, motions, one_way, origin, pauses,
    registration, reports, shins, smoothing, targeting, teleports, time_step, triggers, velocities, walkers,
};

/// The schedule that rapier steps in.
#[derive(Resource, Clone, Copy)]
pub(crate) struct RapierSchedule {
    label: Interned<dyn ScheduleLabel>,
    is_fixed: bool,
    smooths: bool,
}

impl RapierSchedule {
    pub fn find(world: &World, may_smooth: bool) -> Option<Self> {
        let mut schedules = world.get_resource::<Schedules>()?.iter().map(|(_, schedule)| schedule);
        let label = schedules.find(|it| it.graph().system_sets.contains(RapierTransformPropagateSet))?.label();
        let fixed = [
            FixedFirst.intern(),
            FixedPreUpdate.intern(),
            FixedUpdate.intern(),
            FixedPostUpdate.intern(),
            FixedLast.intern(),
        ];
        let is_fixed = fixed.contains(&label);
        Some(Self { label, is_fixed, smooths: may_smooth && is_fixed })
    }

    /// The sets of rapier's own systems in `StepSimulation`. Their types depend on the game's hooks, so cannot be named.
    fn step_systems(&self, app: &App) -> Vec<InternedSystemSet> {
        let sets = app.get_schedule(self.label).map(Schedule::graph).and_then(|graph| {
            let step = graph.system_sets.get_key(PhysicsSet::StepSimulation.intern())?;
            let members = graph.hierarchy().graph().neighbors(NodeId::Set(step));
            let systems = members.filter_map(|member| graph.systems.get(member.as_system()?));
            Some(systems.flat_map(|system| system.system().default_system_sets()).collect())
        });
        sets.unwrap_or_default()
    }
}

fn order_stages(app: &mut App, RapierSchedule { label, .. }: RapierSchedule) {
    use FootworkSet::{Cameras, Motions, Prepare, Steer, Walkers};
    let before_sync = (Stage::Correct, Stage::BeforeSync).chain().before(RapierTransformPropagateSet);
    // Rapier's sync would overwrite velocities that were set any earlier.
    let before_step = (Prepare, Steer, Stage::AfterSteering, Motions, Walkers).chain();
    let after_step = (Stage::AfterStep, Stage::NoteEnd).chain().before(writeback_rigid_bodies);
    app.configure_sets(label, before_sync.in_set(PhysicsSet::SyncBackend))
        .configure_sets(label, before_step.after(PhysicsSet::SyncBackend).before(PhysicsSet::StepSimulation))
        .configure_sets(label, (Stage::Attach, Stage::StartMotions, Stage::PassOn).chain().in_set(Prepare))
        .configure_sets(label, (Stage::GiveInputs, Stage::UpdateWalkers, Stage::SendMessages).chain().in_set(Walkers))
        .configure_sets(label, after_step.in_set(PhysicsSet::Writeback))
        .configure_sets(PostUpdate, Cameras.after(PhysicsSet::Writeback).before(TransformSystems::Propagate));
}

pub(crate) fn add_core(app: &mut App, rapier: RapierSchedule) {
    order_stages(app, rapier);
    let before_sync = (
        disabling::put_back,
        forces::renew_under_walkers,
        velocities::copy_before_sync,
        walkers::copy_shape_to_collider,
        teleports::keep_moves_by_calls,
        // Rapier's own propagation leaves this out, and so misses a new `Transform` on an entity that has children.
        mark_dirty_trees,
    );
    let attach = (
        time_step::check,
        registration::report_missing,
        hierarchy::report_moving_parents,
        disabling::take_out,
        teleports::teleport_those_moved,
        walkers::attach,
        walkers::pass_on_settings,
    );
    let pass_on = (targeting::aim_motions, targeting::aim_abilities, one_way::turn_on_hooks);
    let after_steering = (teleports::keep_moves_in_steering, pauses::note, pauses::forget_presses);
    let after_update = (
        shins::match_capsules,
        loads::note_carriers.run_if(resource_exists::<one_way::HasHooks>),
        loads::end_drops,
        reports::send_messages,
        triggers::mark_first_event,
    );
    let after_step = (remote::follow, reports::note_ground, gait::follow, server::take_snapshots, tick::count);
    // It is in the step's set, so that a game's system which follows that sees only the merged events.
    let merge_events =
        rapier.step_systems(app).into_iter().fold(triggers::merge_events.into_configs(), |it, step| it.after(step));
    app.insert_resource(time_step::IsInFixedLoop(rapier.is_fixed))
        .add_systems(rapier.label, before_sync.chain().in_set(Stage::BeforeSync))
        .add_systems(rapier.label, attach.chain().in_set(Stage::Attach))
        .add_systems(rapier.label, pass_on.chain().in_set(Stage::PassOn))
        .add_systems(rapier.label, after_steering.chain().in_set(Stage::AfterSteering))
        .add_systems(rapier.label, characters::update.in_set(Stage::UpdateWalkers))
        .add_systems(rapier.label, after_update.chain().in_set(Stage::SendMessages))
        .add_systems(rapier.label, merge_events.in_set(PhysicsSet::StepSimulation))
        .add_systems(rapier.label, after_step.chain().in_set(Stage::AfterStep))
        .add_systems(rapier.label, velocities::note_after_step.in_set(Stage::NoteEnd))
        .add_systems(
            rapier.label,
            teleports::note_after_step.in_set(PhysicsSet::Writeback).after(writeback_rigid_bodies),
        )
        .add_systems(First, pauses::note)
        .add_systems(PostUpdate, camera::follow.in_set(FootworkSet::Cameras));
    if rapier.smooths {
        app.add_systems(rapier.label, smoothing::note_start.in_set(Stage::AfterSteering).after(pauses::forget_presses))
            .add_systems(rapier.label, smoothing::note_end.in_set(Stage::NoteEnd))
            .add_systems(RunFixedMainLoop, smoothing::put_back.in_set(BeforeFixedMainLoop))
            .add_systems(RunFixedMainLoop, (smoothing::draw, gait::note_drawn_moment).in_set(AfterFixedMainLoop));
    }
    #[cfg(feature = "navigation")]
    add_navigation(app, rapier);
}

#[cfg(feature = "navigation")]
fn add_navigation(app: &mut App, rapier: RapierSchedule) {
    use crate::navigation::{NavBaking, upkeep};
    app.init_resource::<NavBaking>().init_resource::<upkeep::Upkeep>().register_type::<NavBaking>();
    app.add_observer(upkeep::note_new_walker).add_observer(upkeep::shift);
    let systems = (upkeep::note_sizes, upkeep::keep_up).chain().after(one_way::turn_on_hooks);
    app.add_systems(rapier.label, systems.in_set(Stage::PassOn));
}

/// The place of one type of motion among the others.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct NthMotion(usize);

#[derive(Resource, Default)]
struct MotionCount(usize);

pub(crate) fn add_motion<C: Controller + Sync + 'static>(app: &mut App, rapier: RapierSchedule) {
    if is_registered::<StartMotion<C>>(app.world()) {
        return;
    }
    register::<StartMotion<C>>(app.world_mut());
    let MotionCount(count) = app.world_mut().get_resource_or_init::<MotionCount>().into_inner();
    *count += 1;
    let (earlier, own) = (NthMotion(*count - 1), NthMotion(*count));
    controlled::watch::<C>(app);
    app.add_observer(hierarchy::remake_colliders::<StartMotion<C>>);
    app.add_observer(motions::drop_replaced::<C>).add_observer(origin::shift::<Controlled<C>>);
    app.configure_sets(rapier.label, own.after(earlier).in_set(FootworkSet::Motions))
        .add_systems(rapier.label, motions::start::<C>.in_set(Stage::StartMotions))
        .add_systems(rapier.label, motions::update::<C>.in_set(own));
}

pub(crate) fn add_input<I: EntityInput>(app: &mut App, rapier: RapierSchedule) {
    if is_registered::<PredictedWalker<I>>(app.world()) {
        return;
    }
    register::<PredictedWalker<I>>(app.world_mut());
    register::<ClientInputs<I>>(app.world_mut());
    app.add_observer(origin::shift::<PredictedWalker<I>>)
        .add_systems(rapier.label, client::correct::<I>.in_set(Stage::Correct))
        .add_systems(rapier.label, server::give_inputs::<I>.in_set(Stage::GiveInputs))
        .add_systems(rapier.label, client::update::<I>.in_set(Stage::UpdateWalkers).after(characters::update))
        .add_systems(First, client::forget_presses_in_pause::<I>.after(pauses::note));
    if rapier.smooths {
        app.add_systems(rapier.label, client::ease::<I, 0>.in_set(Stage::AfterSteering).after(smoothing::note_start))
            .add_systems(rapier.label, client::ease::<I, 1>.in_set(Stage::NoteEnd).after(smoothing::note_end));
    }
}
