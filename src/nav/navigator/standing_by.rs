//! A navigator with no task, which still lands its leap, aims, and makes way and then goes back to where it stood.

use rapier3d::prelude::{Real, Vector};

use super::Navigator;
use super::arrival::NEAR_ENOUGH;
use super::crowd::{Crowd, Manner};
use super::pace::{drive, is_settled, speed_for, turn_on_spot};
use super::terrain::Terrain;
use crate::math::flatten;
use crate::{Movement, Senses};

/// It gives up going back after this many seconds, as someone has its place.
const RETURNING_TIME: Real = 15.0;

/// How far it is from where it stood. It is summed from its velocity over the ground, so it holds on a ship.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Displacement {
    pub offset: Vector,
    pub seconds: Real,
}

impl Navigator {
    /// Whether it has anything to do. It has not while the game steers it.
    pub(super) fn is_occupied(&mut self, senses: &Senses<'_>, movement: &Movement<'_>) -> bool {
        let is_steered = movement.direction() != Vector::ZERO;
        if is_steered || is_settled(senses) {
            self.route.crossing = None;
        }
        let may_make_way = self.config.makes_way && !is_steered && is_settled(senses);
        if !may_make_way {
            (self.displacement, self.making_way) = Default::default();
        }
        let is_in_way = may_make_way && (self.displacement.is_some() || self.making_way.is_wanted(senses));
        is_in_way || self.route.crossing.is_some() || (self.aim.is_some() && !is_steered)
    }

    pub(super) fn stand_by(&mut self, terrain: &Terrain<'_>, movement: &mut Movement<'_>) {
        let senses = terrain.senses;
        #[cfg(feature = "navigation")]
        if self.route.crossing.is_some() {
            self.keep_up_with_mesh(terrain);
            let advance = |leap: &mut super::route::Crossing| {
                leap.advance(senses, movement, self.config.max_drop) != super::crossing::Outcome::Going
            };
            self.route.crossing.take_if(advance);
            return;
        }
        turn_on_spot(senses, movement, self.aim_from(senses));
        if self.config.makes_way
            && is_settled(senses)
            && (self.displacement.is_some() || self.making_way.is_wanted(senses))
        {
            self.make_way_and_return(terrain, movement);
        }
    }

    fn make_way_and_return(&mut self, terrain: &Terrain<'_>, movement: &mut Movement<'_>) {
        let senses = terrain.senses;
        let is_making_way = self.makes_way(terrain, movement, None, None);
        let Some(mut moved) = self.displacement.or(is_making_way.then(Displacement::default)) else { return };
        moved.offset += flatten(senses.relative_velocity(), senses.up()) * senses.dt();
        moved.seconds = if is_making_way { 0.0 } else { moved.seconds + senses.dt() };
        let (way, distance) = (-moved.offset).normalize_and_length();
        let is_over = !is_making_way && (distance < NEAR_ENOUGH * senses.scale() || moved.seconds > RETURNING_TIME);
        self.displacement = (!is_over).then_some(moved);
        if !(is_making_way || is_over) {
            let sight = terrain.top_speed * super::making_way::WARNING_TIME + senses.walker().config().body.radius;
            let crowd = Crowd::look(terrain, sight, self.config.clearance.unwrap_or(0.0), None);
            let wanted = crowd.level.project(way * speed_for(senses, distance, 0.0).min(0.5 * terrain.top_speed));
            let velocity = self.guarded(terrain, crowd.level.to_world(crowd.allowed(wanted, Manner::Polite, None)));
            drive(senses, movement, velocity, Vector::ZERO);
        }
    }
}
