//! A walker's abilities, each in a component of its own.

use bevy::ecs::component::ComponentId;
use bevy::ecs::world::FilteredEntityMut;
use bevy::prelude::*;
use footwork::{Ability, CancelReason, Movement, Senses, Skills, StateReader, StateWriter, Target, Walker};

use crate::reflection::short_type_path;
use crate::registration::{NeedsRegistering, note_use, register};

/// An ability of an entity's walker. It derefs to that.
///
/// Each of footwork's works as it is. Any other, or a tuple, must be [registered](crate::FootworkPlugin::with_ability),
/// which also says in what order they act.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[component(on_add = note_use::<Self>)]
#[reflect(opaque, Component, type_path = false, where A: Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Uses<A: Ability + Sync + 'static>(pub A);

short_type_path!(Uses<A: Ability>);

impl<A: Ability + Sync + 'static> NeedsRegistering for Uses<A> {
    const METHOD: &'static str = "with_ability";
}

/// The way to one type of `Uses` on any entity.
pub(crate) struct AbilityKind {
    id: ComponentId,
    get: for<'a> fn(&'a FilteredEntityMut<'_, '_>) -> Option<&'a dyn Ability>,
    get_mut: for<'a> fn(&'a mut FilteredEntityMut<'_, '_>) -> Option<&'a mut dyn Ability>,
}

/// The registered abilities, with the most important first.
#[derive(Resource, Default)]
pub(crate) struct AbilityKinds(Vec<AbilityKind>);

impl AbilityKinds {
    /// Puts `A` last, from wherever it was.
    pub fn push<A: Ability + Sync + 'static>(world: &mut World) {
        let id = register::<Uses<A>>(world);
        let Self(kinds) = world.get_resource_or_init::<Self>().into_inner();
        kinds.retain(|kind| kind.id != id);
        kinds.push(AbilityKind {
            id,
            get: |entity| Some(&entity.get::<Uses<A>>()?.0),
            get_mut: |entity| Some(&mut entity.get_mut::<Uses<A>>()?.into_inner().0),
        });
    }

    pub fn of<'a, 's: 'a>(&'a self, entity: impl Into<FilteredEntityMut<'a, 's>>) -> EntityAbilities<'a> {
        EntityAbilities { entity: entity.into(), kinds: &self.0 }
    }
}

/// All that an entity [`Uses`], in order, as one ability.
pub struct EntityAbilities<'a> {
    entity: FilteredEntityMut<'a, 'a>,
    kinds: &'a [AbilityKind],
}

impl EntityAbilities<'_> {
    /// The one in the entity's `Uses<A>`.
    pub fn get<A: Ability + Sync + 'static>(&self) -> Option<&A> {
        Some(&self.entity.get::<Uses<A>>()?.0)
    }

    /// Likewise, to command it.
    pub fn get_mut<A: Ability + Sync + 'static>(&mut self) -> Option<&mut A> {
        Some(&mut self.entity.get_mut::<Uses<A>>()?.into_inner().0)
    }

    fn iter(&self) -> impl Iterator<Item = &dyn Ability> {
        self.kinds.iter().filter(|kind| self.entity.contains_id(kind.id)).filter_map(|kind| (kind.get)(&self.entity))
    }

    /// Each comes as an `Option`, which gives way to an earlier claim as a tuple's members do.
    fn for_each(&mut self, mut visit: impl FnMut(Option<&mut dyn Ability>)) {
        for kind in self.kinds {
            if self.entity.contains_id(kind.id) {
                visit((kind.get_mut)(&mut self.entity));
            }
        }
    }
}

impl Ability for EntityAbilities<'_> {
    fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.for_each(|mut ability| ability.act(senses, movement));
    }

    fn act_stunned(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
        self.for_each(|mut ability| ability.act_stunned(senses, movement));
    }

    fn cancel(&mut self, why: CancelReason) {
        self.for_each(|mut ability| ability.cancel(why));
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.for_each(|mut ability| ability.shift_origin(offset));
    }

    fn save_state(&self, walker: &Walker, state: &mut StateWriter<'_>) {
        self.iter().for_each(|ability| ability.save_state(walker, state));
    }

    fn restore_state(&mut self, state: &mut StateReader<'_>) -> Option<()> {
        let mut outcome = Some(());
        self.for_each(|mut ability| outcome = outcome.and_then(|()| ability.restore_state(state)));
        outcome
    }

    fn skills(&self) -> Skills {
        self.iter().map(Ability::skills).fold(Skills::default(), Skills::and)
    }

    fn navigates(&self) -> bool {
        self.iter().any(Ability::navigates)
    }

    fn retarget(&mut self, target: Option<Target>) {
        self.for_each(|mut ability| ability.retarget(target));
    }
}
