//! Telling the game what went wrong.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use footwork::Error;

/// Something kept a controller from doing as it was asked. It is sent in each tick that this lasts, and logged once.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct FootworkFault {
    /// The controller's entity, or `None` for a fault of the whole world.
    pub entity: Option<Entity>,
    /// What went wrong.
    pub error: Error,
}

#[derive(SystemParam)]
pub(crate) struct Faults<'w, 's> {
    messages: MessageWriter<'w, FootworkFault>,
    /// The kind of error that was last logged for each entity.
    logged: Local<'s, EntityHashMap<std::mem::Discriminant<Error>>>,
}

impl Faults<'_, '_> {
    /// It forgets what it has logged after this many entities, most of which will be gone.
    const MOST_REMEMBERED: usize = 4096;

    pub fn report(&mut self, entity: Option<Entity>, error: Error) {
        if self.logged.len() > Self::MOST_REMEMBERED {
            self.logged.clear();
        }
        let kind = std::mem::discriminant(&error);
        if self.logged.insert(entity.unwrap_or(Entity::PLACEHOLDER), kind) != Some(kind) {
            match entity {
                Some(entity) => log::error!("{entity}: {error}"),
                None => log::error!("{error}"),
            }
        }
        self.messages.write(FootworkFault { entity, error });
    }
}
