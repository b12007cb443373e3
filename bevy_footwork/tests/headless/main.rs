//! The plugin in a real app, with no window.

mod abilities;
mod basics;
mod bodies;
mod contexts;
mod display;
mod example_game;
mod navigation;
mod networking;
mod one_way;
mod rig;
mod smoothing;
#[cfg(feature = "serde")]
mod storing;
mod teleports;
mod time;
mod triggers;
