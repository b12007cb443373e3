//! How a walker senses its surroundings.
//!
//! On open ground one ray finds the footing ([`cache`]). Anywhere else the colliders nearby are broken into convex
//! pieces, and the nearest point of each gives the walls ([`obstacles`]) and the [`edges`] exactly, so
//! that no beam or crack can hide between rays. Positions are relative to the feet, which keeps them precise far from
//! the origin.

mod cache;
mod clip;
mod colliders;
pub(super) mod contacts;
mod crease;
mod edges;
mod footing;
mod lips;
mod obstacles;
mod platform;
mod room;
mod search;
mod shortlist;
mod shove;
mod surroundings;
mod touch;
mod volumes;

pub(super) use cache::{OpenGroundCache, Underfoot};
pub(super) use clip::Clipped;
pub(super) use lips::find_lip;
pub(super) use obstacles::Obstacles;
pub(super) use platform::{PlatformMotion, board, follow, motion_of, ride};
pub(super) use room::{has_room, has_room_to_stand};
pub(super) use search::{Footing, Search};
pub(super) use surroundings::{Scope, Surroundings};
pub(super) use volumes::{each_volume_in, wind};
