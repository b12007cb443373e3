//! What a look round finds. With no ground, it is a look round in the air.

use arrayvec::ArrayVec;
use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;

use super::area::{Area, Place, Reach};
use super::boundary::Boundaries;
use super::company::Company;
use super::floor::FloorSurvey;
use super::hindrances::Hindrances;
use super::patch::GroundPatch;
use super::stamp::stamp_of;
use super::{INTERVAL, Underfoot};
use crate::walker::tick::Tick;

/// In the air, an area of more than this range, in units, would hold too much to be worth a look.
const MOST_RANGE_ALOFT: Real = 4.0;
/// So would any area with more colliders than this.
const MOST_NEIGHBOURS: usize = 32;

#[derive(Clone, Copy, Debug, Default)]
pub struct Findings {
    pub area: Area,
    pub patch: GroundPatch,
    /// They hold while the ground, and the colliders round it, keep these stamps.
    pub stamp: u32,
    pub neighbours: u32,
}

impl Findings {
    /// Finds them afresh, unless the company that it returns has no stamp.
    pub(in crate::walker) fn survey<'a>(
        &mut self,
        tick: &'a Tick<'a>,
        ground: Option<Underfoot<'a>>,
        reach: Reach,
    ) -> Company {
        if ground.is_none() && reach.range > MOST_RANGE_ALOFT * tick.unit {
            return Company::default();
        }
        let space = reach.space(tick);
        let mut others = ArrayVec::<_, MOST_NEIGHBOURS>::new();
        let mut has_all = true;
        let company =
            Company::in_space(tick, ground, &space, INTERVAL, |other| has_all &= others.try_push(other).is_ok());
        let Some(neighbours) = company.stamp else { return company };

        let mut hindrances = Hindrances::new(tick, reach, ground.is_some());
        let patch = match ground {
            _ if !has_all => None,
            Some(ground) => FloorSurvey { tick, ground, reach, space }.patch(self.patch.triangle, &mut hindrances),
            None => Some(GroundPatch::SMOOTH),
        };
        let frame = frame_of(ground);
        let boundaries = patch.map_or(Boundaries::NOWHERE, |_| {
            others.iter().for_each(|other| hindrances.add_collider(other, &space));
            hindrances.boundaries(frame.rotation)
        });
        let area = Area::new(tick, frame, reach, boundaries);
        *self = Self { area, patch: patch.unwrap_or_default(), stamp: stamp_for(ground), neighbours };
        company
    }

    pub(in crate::walker) fn company_now(&self, tick: &Tick, ground: Option<Underfoot<'_>>) -> Company {
        let space = self.area.reach(tick, frame_of(ground)).space(tick);
        Company::in_space(tick, ground, &space, INTERVAL, |_| {})
    }

    #[inline]
    pub fn is_aloft(&self) -> bool {
        self.stamp == stamp_for(None)
    }

    #[inline(always)]
    pub fn hinders(&self, ground: Option<Underfoot<'_>>, point: Vec3A) -> bool {
        self.area.hinders(frame_of(ground), point)
    }

    #[inline(always)]
    pub fn place_of(&self, ground: Option<Underfoot<'_>>, from: Vec3A, to: Vec3A) -> Place {
        if self.stamp == stamp_for(ground) { self.area.place_of(frame_of(ground), from, to) } else { Place::Outside }
    }
}

#[inline(always)]
fn frame_of<'a>(ground: Option<Underfoot<'a>>) -> &'a Pose {
    ground.map_or(&Pose::IDENTITY, |ground| ground.collider.position())
}

/// The air's is even and any ground's is odd, so that neither passes for the other.
#[inline(always)]
fn stamp_for(ground: Option<Underfoot<'_>>) -> u32 {
    ground.map_or(0, |ground| stamp_of(ground.handle, ground.collider, ground.mover.is_some()).rotate_left(1) | 1)
}
