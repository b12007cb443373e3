//! Taking back messages that nobody has read yet.

use bevy::prelude::*;

/// `Messages` cannot drop its newest, and readers go by number, so this builds another whose older ones have the same numbers.
pub(crate) struct Retractor<M: Message> {
    /// Replaced ones, emptied. Each has counted nearly as far as the next will need to.
    spares: Vec<Messages<M>>,
}

impl<M: Message> Default for Retractor<M> {
    fn default() -> Self {
        Self { spares: Vec::new() }
    }
}

impl<M: Message + Copy> Retractor<M> {
    const MOST_SPARES: usize = 8;

    /// Leaves `messages` as it was before its newest `count` were written.
    pub fn take_back(&mut self, messages: &mut Messages<M>, count: usize) {
        let (first, recent) = (messages.oldest_message_count(), messages.iter_current_update_messages().len());
        let all: Vec<_> = messages.drain().collect();
        let Some(&filler) = all.first() else { return };
        let spare = self.spares.iter().rposition(|spare| spare.oldest_message_count() <= first);
        let mut rebuilt = spare.map_or_else(Messages::default, |index| self.spares.remove(index));
        while rebuilt.oldest_message_count() < first {
            rebuilt.write_batch(std::iter::repeat_n(filler, (first - rebuilt.oldest_message_count()).min(1024)));
            rebuilt.clear();
        }
        let (older, recent) = all.split_at(all.len() - recent);
        rebuilt.write_batch(older.iter().copied());
        rebuilt.update();
        rebuilt.write_batch(recent[..recent.len().saturating_sub(count)].iter().copied());
        self.spares.truncate(Self::MOST_SPARES);
        self.spares.push(std::mem::replace(messages, rebuilt));
    }
}
