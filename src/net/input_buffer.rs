//! The server's half of prediction.

use std::collections::BTreeMap;

use super::input::{PlayerInput, WalkerInput};

/// It keeps no more inputs than this, which is a second's worth at 240 Hz.
const MOST_WAITING: usize = 256;
/// An input stands in for no more than this many ticks, so that a player who has gone silent stops.
const MOST_REPEATS: u64 = 60;

/// Holds one client's inputs until their ticks come, however late, doubled or shuffled they arrive.
///
/// ```
/// use footwork::{InputBuffer, WalkerInput};
///
/// let mut inputs = InputBuffer::default();
/// let run = WalkerInput::default().with_walk([1.0, 0.0, 0.0]);
/// inputs.receive([(7, run)]);
/// assert_eq!(inputs.take(6), WalkerInput::default());
/// assert_eq!(inputs.take(7), run);
/// assert_eq!(inputs.take(8), run); // It has not come, so the last one goes on.
/// ```
#[derive(Clone, Debug)]
pub struct InputBuffer<Input = WalkerInput> {
    waiting: BTreeMap<u64, Input>,
    /// The newest input that has been taken, as it would be repeated.
    last: Option<(u64, Input)>,
    /// The tick that was last asked for.
    now: Option<u64>,
    /// The newest tick in the last packet.
    newest: Option<u64>,
}

impl<Input> Default for InputBuffer<Input> {
    fn default() -> Self {
        Self { waiting: BTreeMap::new(), last: None, now: None, newest: None }
    }
}

impl<Input: PlayerInput> InputBuffer<Input> {
    /// Takes in a packet, such as [`Predictor::recent_inputs`](crate::Predictor::recent_inputs) gives. The first input
    /// to come for a tick stands. It reads no more than 256 of them, and drops any that are over 256 ticks early.
    pub fn receive(&mut self, inputs: impl IntoIterator<Item = (u64, Input)>) {
        let mut newest = None;
        for (tick, input) in inputs.into_iter().take(MOST_WAITING) {
            newest = newest.max(Some(tick));
            let is_new = self.last.as_ref().is_none_or(|(last, _)| tick > *last);
            if is_new && self.now.is_none_or(|now| tick.saturating_sub(now) <= MOST_WAITING as u64) {
                self.waiting.entry(tick).or_insert_with(|| input.checked());
            }
            if self.waiting.len() > MOST_WAITING {
                self.waiting.pop_last();
            }
        }
        self.newest = newest.or(self.newest);
    }

    /// The input for `tick`, with the presses of any that came too late for their own ticks. If it has not come, the
    /// newest earlier one is [repeated](PlayerInput::repeated), for up to 60 ticks.
    pub fn take(&mut self, tick: u64) -> Input {
        self.now = Some(tick);
        self.waiting.split_off(&tick.saturating_add(MOST_WAITING as u64 + 1));
        let mut input: Option<Input> = None;
        while let Some(due) = self.waiting.first_entry().filter(|first| *first.key() <= tick) {
            let (due, later) = due.remove_entry();
            self.last = Some((due, later.repeated()));
            input = Some(input.iter().fold(later, Input::with_presses_of));
        }
        let last = self.last.as_ref().filter(|(last, _)| tick.saturating_sub(*last) <= MOST_REPEATS);
        input.or_else(|| last.map(|(_, input)| input.clone())).unwrap_or_default()
    }

    /// How many ticks the last packet was ahead of the tick that was last taken. Tell the client to hurry its clock when
    /// this is under two or so, and to slow it when it is much more.
    pub fn lead(&self) -> i64 {
        self.newest.zip(self.now).map_or(0, |(newest, now)| newest.wrapping_sub(now).cast_signed())
    }
}
