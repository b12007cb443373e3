//! A server and its clients, over a link that takes 100 ms each way, jitters, and loses 5%.

mod among_bodies;
mod by_hand;
mod corrections;
mod moving_ground;
#[cfg(feature = "serde")]
mod packets;
mod remote_players;
mod session;

use crate::rig::*;
use session::*;
