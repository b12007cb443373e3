//! How a walker senses its surroundings. Nothing here changes more than the [`SenseCache`].
//!
//! In [`open`] space one ray, or none, finds the footing. Anywhere else the colliders nearby are broken into convex
//! pieces ([`surroundings`]), and the nearest point of each gives the walls and the [`edges`] exactly, so that no beam
//! or crack can hide between rays. Positions are relative to the feet, which keeps them precise far from the origin.

mod colliders;
mod edges;
mod footing;
mod lips;
mod loads;
mod nearby;
mod open;
mod pairs;
mod platform;
pub mod pushes;
mod query;
mod replay;
mod room;
mod shortlist;
mod sleep;
mod stance;
mod surroundings;
mod underfoot;
mod volumes;

pub use footing::{Barrier, GroundAnswer, footing_on_arrival};
pub use lips::find_lip;
pub use loads::{each_load_piece, has_loads, lift_for_loads, meets, reach_of};
pub use open::{MOST_CLEARANCE, OpenSpace};
pub use platform::{is_leap, motion_of, velocity_on_boarding};
pub use query::{Footing, GroundQuery};
use rapier3d::prelude::{Real, Vector};
pub use replay::{Replay, ReplayedStep};
pub use room::{
    can_grow_to, first_wall_along, has_room, is_in_mesh, is_in_mesh_wall, is_in_solid, nearest_in_plane,
    nearest_to_legs,
};
use shortlist::Shortlist;
use sleep::Sleep;
pub use stance::Stance;
pub use surroundings::{Scope, Source, Surroundings};
pub use underfoot::{Foothold, Underfoot};
pub use volumes::{each_volume_in, wind};

use crate::packed::packed;

/// What a walker has found out lately. It is sound without any of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SenseCache {
    pub open: OpenSpace,
    pub sleep: Sleep,
    pub shortlist: Shortlist,
    pub replay: Replay,
}

packed!(struct SenseCache { open, sleep, shortlist, replay });

impl SenseCache {
    /// For a walker that is somewhere new.
    pub fn forget(&mut self) {
        self.open.distrust_index();
        self.replay = Replay::default();
        self.sleep.forget();
        self.shortlist.expire();
    }

    /// For time that passes in the world, beyond what passes for the walker.
    pub fn pass_extra_time(&mut self, seconds: Real) {
        self.open.hasten_look(seconds);
        self.sleep.pass_time(seconds);
        self.shortlist.pass_time(seconds);
    }

    /// For a walker that is asleep on `ground`, with its feet held to `point`.
    pub fn fall_asleep(&mut self, stance: &Stance, ground: Underfoot<'_>, point: Vector) {
        // The record must not hold a change that the walker has yet to notice.
        if self.open.has_just_looked(stance) && self.sleep.record(stance, ground, point) {
            // The others' timers do not run in a tick that is skipped.
            self.open.expire();
            self.shortlist.expire();
        }
    }

    /// What a tick through the air at `velocity` must search for, unless the air is open.
    #[inline]
    pub fn scope_in_air(&mut self, stance: &Stance, velocity: Vector) -> Option<Scope> {
        if stance.load_lift.is_some() {
            self.open.go_without();
        }
        let only_walkers = stance.load_lift.is_none() && self.open.is_air_clear(stance, velocity);
        (!(only_walkers && self.open.is_alone_in_air())).then_some(Scope {
            walkers: true,
            only_walkers,
            ..Scope::default()
        })
    }

    /// Whether it is known that no sensor is within a unit of the walker's legs.
    #[inline]
    pub fn is_clear_of_sensors(&self) -> bool {
        self.open.is_clear_of_sensors() || self.sleep.is_clear_of_sensors()
    }
}
