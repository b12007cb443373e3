//! Telling the game what went wrong.

use std::mem::Discriminant;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::platform::collections::HashMap;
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
    logged: Local<'s, Logged>,
    ticks: SystemChangeTick,
}

#[derive(Default)]
struct Logged {
    /// When each fault was last reported. The text tells apart those that are `Error::Other`.
    faults: HashMap<(Option<Entity>, Discriminant<Error>, String), Tick>,
    /// How many were left when those that had ended were last forgotten.
    lasting: usize,
}

impl Faults<'_, '_> {
    /// It forgets the faults that have ended after this many more, most of whose entities will be gone.
    const MOST_REMEMBERED: usize = 4096;

    pub fn report(&mut self, entity: Option<Entity>, error: Error) {
        let (Logged { faults, lasting }, recent) = (&mut *self.logged, [self.ticks.last_run(), self.ticks.this_run()]);
        if faults.len() > *lasting + Self::MOST_REMEMBERED {
            faults.retain(|_, reported| recent.contains(reported));
            *lasting = faults.len();
        }
        // The figures in a message may change from tick to tick.
        let words =
            if let Error::Other(other) = &error { other.to_string().replace(char::is_numeric, "") } else { default() };
        if faults.insert((entity, std::mem::discriminant(&error), words), self.ticks.this_run()).is_none() {
            match entity {
                Some(entity) => log::error!("{entity}: {error}"),
                None => log::error!("{error}"),
            }
        }
        self.messages.write(FootworkFault { entity, error });
    }
}
