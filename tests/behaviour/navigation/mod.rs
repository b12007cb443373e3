//! Walkers that find their own way.

mod answers;
mod arriving;
mod avoiding;
mod baking;
mod changes;
mod errands;
mod falls;
mod fidelity;
mod finding;
mod game_links;
mod kinds;
mod ladders;
mod links;
mod making_way;
mod obstacles;
mod origin_shifts;
mod party;
mod statuses;
#[cfg(feature = "serde")]
mod stored_tasks;
#[cfg(feature = "serde")]
mod storing;
mod streaming;
mod water;
