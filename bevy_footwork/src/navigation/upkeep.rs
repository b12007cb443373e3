//! Which meshes there should be, and handing them to the navigators.

use bevy::ecs::resource::IsResource;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use footwork::{Ability, NavMesh, Walker};

use super::components::{LevelNavMesh, NavBaking, OwnNavMesh};
use super::kept_mesh::KeptMesh;
use crate::abilities::AbilityKinds;
use crate::characters::CharacterParts;
use crate::controlled::Controlled;
use crate::fault::Faults;
use crate::origin::ShiftOrigin;
use crate::physics::{FootworkPhysics, MeshesInUse};

/// Navigators and colliders are looked over once in so many ticks.
const TICKS_BETWEEN_LOOKS: u32 = 6;
/// One of the plugin's meshes is dropped when so many looks have found no navigator for it.
const MOST_LOOKS_UNUSED: u32 = 300;
/// A walker is upright if its way up is this near to the opposite of gravity, as a cosine.
const UPRIGHT: f32 = 0.999;

#[derive(Resource, Default)]
pub(crate) struct Upkeep {
    entries: Vec<Entry>,
    /// The navigators that get no mesh, as they are not upright.
    left_out: Vec<Entity>,
    ticks_to_look: u32,
    /// A new navigator does not wait for the next look.
    has_new_walker: bool,
    /// Whether the contexts' copies are out of date.
    has_changed: bool,
}

struct Entry {
    context: Entity,
    owner: Owner,
    kept: KeptMesh,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Level,
    Entity(Entity),
    Plugin { looks_unused: u32 },
}

#[derive(SystemParam)]
pub(crate) struct GamesMeshes<'w, 's> {
    level: Option<ResMut<'w, LevelNavMesh>>,
    own: Query<'w, 's, (Entity, &'static mut OwnNavMesh)>,
}

impl GamesMeshes<'_, '_> {
    fn iter_mut(&mut self) -> impl Iterator<Item = (Owner, Mut<'_, NavMesh>)> {
        let level = self.level.as_mut().map(|level| (Owner::Level, level.reborrow().map_unchanged(|it| &mut it.0)));
        let own = self.own.iter_mut().map(|(entity, mesh)| (Owner::Entity(entity), mesh.map_unchanged(|it| &mut it.0)));
        level.into_iter().chain(own)
    }
}

/// Takes in the game's meshes, bakes what is due, and hands the results back.
pub(crate) fn keep_up(
    (upkeep, baking): (ResMut<Upkeep>, Res<NavBaking>),
    mut games: GamesMeshes,
    (links, contexts): (Query<&RapierContextEntityLink>, Query<Entity, With<RapierContextSimulation>>),
    mut physics: FootworkPhysics,
    mut commands: Commands,
    mut faults: Faults,
) {
    let upkeep = upkeep.into_inner();
    upkeep.has_changed |= baking.is_changed();
    upkeep.take_in(&mut games, |owner| match owner {
        Owner::Entity(entity) if contexts.contains(entity) => Some(entity),
        Owner::Entity(entity) if links.contains(entity) => links.get(entity).ok().map(|link| link.0),
        _ => physics.default_context(),
    });
    let is_off = *baking == NavBaking::Off;
    upkeep.retain(|entry| match entry.owner {
        Owner::Plugin { looks_unused } => {
            !is_off && looks_unused < MOST_LOOKS_UNUSED && contexts.contains(entry.context)
        }
        _ => true,
    });

    let looks = upkeep.ticks_to_look == 0 && !is_off;
    upkeep.ticks_to_look = upkeep.ticks_to_look.checked_sub(1).unwrap_or(TICKS_BETWEEN_LOOKS - 1);
    for Entry { context, owner, kept } in &mut upkeep.entries {
        let outcome = physics.with_context(*context, |physics| {
            Ok(kept.collect()? | (looks && kept.catch_up(&physics.view(), *baking == NavBaking::AtOnce)?))
        });
        match outcome {
            Some(Ok(true)) => {
                upkeep.has_changed = true;
                let games = games.iter_mut().filter(|(other, _)| other == owner);
                games.zip(kept.mesh()).for_each(|((_, mut mesh), baked)| mesh.clone_from(baked));
            }
            Some(Err(error)) => faults.report(None, error),
            _ => {}
        }
    }
    if std::mem::take(&mut upkeep.has_changed) {
        for context in &contexts {
            let entries = upkeep.entries.iter().filter(|entry| entry.context == context);
            let meshes = entries.filter_map(|entry| entry.kept.mesh().cloned()).collect();
            commands.entity(context).try_insert(MeshesInUse {
                meshes,
                is_added_to: !is_off,
                left_out: upkeep.left_out.clone(),
            });
        }
    }
}

impl Upkeep {
    fn take_in(&mut self, games: &mut GamesMeshes, context_of: impl Fn(Owner) -> Option<Entity>) {
        let mut present = Vec::new();
        for (owner, mesh) in games.iter_mut() {
            let Some(context) = context_of(owner) else { continue };
            present.push((context, owner));
            match self.entries.iter_mut().find(|entry| (entry.context, entry.owner) == (context, owner)) {
                Some(entry) if mesh.is_changed() => entry.kept.replace(&mesh),
                Some(_) => continue,
                None => {
                    let kept = KeptMesh::from_game(&mesh);
                    self.retain(|it| {
                        !(matches!(it.owner, Owner::Plugin { .. })
                            && it.context == context
                            && kept.serves(it.kept.config()))
                    });
                    // It comes first, so that the plugin's own are not kept on for its walkers.
                    self.entries.insert(0, Entry { context, owner, kept });
                }
            }
            self.has_changed = true;
        }
        self.retain(|it| matches!(it.owner, Owner::Plugin { .. }) || present.contains(&(it.context, it.owner)));
    }

    fn retain(&mut self, is_kept: impl FnMut(&Entry) -> bool) {
        let count = self.entries.len();
        self.entries.retain(is_kept);
        self.has_changed |= self.entries.len() < count;
    }
}

/// Adds an entry for each size of navigator that has none.
pub(crate) fn note_sizes(
    mut walkers: Query<CharacterParts, Without<IsResource>>,
    (baking, kinds): (Res<NavBaking>, Res<AbilityKinds>),
    contexts: Query<(&RapierConfiguration, &RapierContextColliders)>,
    mut upkeep: ResMut<Upkeep>,
) {
    let looks = upkeep.ticks_to_look == 0;
    if !(std::mem::take(&mut upkeep.has_new_walker) || looks) || *baking == NavBaking::Off {
        return;
    }
    let mut left_out = Vec::new();
    let mut wanted: Vec<_> = (walkers.iter_mut())
        .filter_map(|(entity, context, walker, others)| {
            let (settings, colliders) = contexts.get(context.0).ok().filter(|_| kinds.of(others).navigates())?;
            // A mesh has one way up, so it would not cover a planet.
            let is_upright = -settings.gravity.normalize_or_zero().dot(walker.config().up) > UPRIGHT;
            let groups = colliders.colliders.get(walker.collider())?.collision_groups();
            left_out.extend((!is_upright).then_some(entity));
            is_upright.then_some((context.0, walker.into_inner().config(), groups))
        })
        .collect();
    upkeep.has_changed |= upkeep.left_out != left_out;
    upkeep.left_out = left_out;
    // The largest come first, as their meshes may serve the next.
    wanted.sort_by(|(_, a, _), (_, b, _)| {
        b.body.radius.total_cmp(&a.body.radius).then(b.body.height.total_cmp(&a.body.height))
    });
    for entry in &mut upkeep.entries {
        if let Owner::Plugin { looks_unused } = &mut entry.owner {
            *looks_unused += u32::from(looks);
        }
    }
    for (context, config, groups) in wanted {
        match upkeep.entries.iter_mut().find(|entry| entry.context == context && entry.kept.serves(config)) {
            Some(Entry { owner: Owner::Plugin { looks_unused }, .. }) => *looks_unused = 0,
            Some(_) => {}
            None => {
                let kept = KeptMesh::for_walker(*config, groups);
                upkeep.entries.push(Entry { context, owner: Owner::Plugin { looks_unused: 0 }, kept });
                upkeep.ticks_to_look = 0;
            }
        }
    }
}

pub(crate) fn note_new_walker(_: On<Add<Controlled<Walker>>>, mut upkeep: ResMut<Upkeep>) {
    upkeep.has_new_walker = true;
}

pub(crate) fn shift(event: On<ShiftOrigin>, mut upkeep: ResMut<Upkeep>, mut games: GamesMeshes) {
    games.iter_mut().for_each(|(_, mut mesh)| mesh.bypass_change_detection().shift_origin(event.offset()));
    upkeep.entries.iter_mut().for_each(|entry| entry.kept.shift_origin(event.offset()));
    upkeep.has_changed = true;
}
