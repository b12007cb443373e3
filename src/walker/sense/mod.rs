//! How a walker senses its surroundings.
//!
//! On open ground one ray finds the footing ([`lookout`]). Anywhere else the colliders nearby are broken into convex
//! [`piece`]s, and the nearest point of each gives the walls ([`obstacles`]) and the [`edges`] exactly, so
//! that no beam or crack can hide between rays. Positions are relative to the feet, which keeps them precise far from
//! the origin.

mod edges;
mod footing;
mod lookout;
mod obstacles;
mod piece;
mod ray;
mod search;
mod slide;
mod surface;
mod surroundings;

pub(super) use footing::Footing;
pub(super) use lookout::Lookout;
pub(super) use obstacles::{Obstacles, Stance};
pub(super) use ray::cast_at_shape;
pub(super) use search::Search;
pub(super) use slide::Shove;
pub(super) use surroundings::Surroundings;
