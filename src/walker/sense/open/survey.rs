//! A ball of space in which the feet may go anywhere that a few planes allow.

use arrayvec::ArrayVec;
use rapier3d::glamx::Vec3A;
use rapier3d::prelude::*;

use super::extent::Extent;
use super::floor::FloorSurvey;
use super::hindrances::{Boundaries, Hindrances};
use super::patch::GroundPatch;
use crate::math::turned;
use crate::packed::packed;
use crate::walker::sense::nearby::Nearby;
use crate::walker::sense::stance::Stance;
use crate::walker::sense::underfoot::Underfoot;
use crate::world::changes::Fingerprint;

/// In the air, a ball of more than this range, in units, would hold too much to be worth a look.
const MOST_RANGE_IN_AIR: Real = 4.0;
/// So would any with more colliders than this.
const MOST_SOLIDS: usize = 32;

/// It is kept in the ground's frame, so it goes along with a ship. In the air, that is the world's.
#[derive(Clone, Debug, PartialEq)]
pub struct Survey {
    extent: Extent,
    /// With none, no part of the ball is clear.
    boundaries: Option<Boundaries>,
    pub patch: GroundPatch,
    /// It holds while the ground and what is nearby keep their fingerprints.
    ground: Option<Fingerprint>,
    pub nearby: Nearby,
}

packed!(struct Survey { extent, boundaries, patch, ground, nearby });

/// What a survey says of one tick's move.
#[derive(Clone, Copy, PartialEq)]
pub enum Clearance {
    Clear,
    /// It is near something.
    Hindered,
    /// It leaves the ball, or the ground is not the one that was surveyed.
    Unsurveyed,
}

impl Survey {
    /// Over `ground`, or else in the air. It is `None` if something near can move.
    pub fn new<'a>(
        stance: &'a Stance<'a>,
        ground: Option<Underfoot<'a>>,
        extent: Extent,
        last: Option<&Self>,
    ) -> Option<Self> {
        if ground.is_none() && extent.range > MOST_RANGE_IN_AIR * stance.unit {
            return None;
        }
        let space = extent.space(stance);
        let mut solids = ArrayVec::<_, MOST_SOLIDS>::new();
        let mut has_all = true;
        let nearby = Nearby::in_space(stance, ground, &space, |solid| has_all &= solids.try_push(solid).is_ok())?;

        let mut hindrances = Hindrances::new(stance, extent, ground.is_some());
        let last_patch = last.map(|last| last.patch).unwrap_or_default();
        let patch = match ground {
            _ if !has_all => None,
            Some(ground) => FloorSurvey { stance, ground, extent, space }.patch(last_patch, &mut hindrances),
            None => Some(GroundPatch::Smooth),
        };
        let frame = frame_of(ground).append_translation(-stance.feet);
        let boundaries = patch.and_then(|_| {
            solids.iter().for_each(|solid| hindrances.add_collider(solid, &space));
            hindrances.boundaries(frame.rotation)
        });
        Some(Self {
            extent: Extent { centre: frame.inverse_transform_point(extent.centre), ..extent },
            boundaries,
            patch: patch.unwrap_or_default(),
            ground: ground.map(|ground| ground.fingerprint()),
            nearby,
        })
    }

    /// Looks at what is near again, and returns whether that is as it was.
    pub fn still_holds(&mut self, stance: &Stance, ground: Option<Underfoot<'_>>) -> bool {
        let centre = frame_of(ground).append_translation(-stance.feet) * self.extent.centre;
        let nearby = Nearby::in_space(stance, ground, &Extent { centre, ..self.extent }.space(stance), |_| {});
        nearby.is_some_and(|nearby| std::mem::replace(&mut self.nearby, nearby).solids == nearby.solids)
    }

    pub fn range(&self) -> Real {
        self.extent.range
    }

    #[inline]
    pub fn is_of_air(&self) -> bool {
        self.ground.is_none()
    }

    /// For one tick at `velocity`.
    #[inline(always)]
    pub fn clearance(&self, stance: &Stance, ground: Option<Underfoot<'_>>, velocity: Vector) -> Clearance {
        let frame = frame_of(ground);
        let is_turned = frame.rotation != Rotation::IDENTITY;
        let local = |vector: Vec3A| if is_turned { turned(frame.rotation.conjugate(), vector) } else { vector };
        let start = local((stance.feet - frame.translation).into()) - Vec3A::from(self.extent.centre);
        let end = start + local(Vec3A::from(velocity) * stance.dt);
        let is_inside = end.length_squared() <= self.extent.range * self.extent.range;
        if !is_inside || self.ground != ground.map(|ground| ground.fingerprint()) {
            return Clearance::Unsurveyed;
        }
        let allow = |boundaries: &Boundaries| boundaries.iter().all(|it| it.allows(start) && it.allows(end));
        if self.boundaries.as_ref().is_some_and(allow) { Clearance::Clear } else { Clearance::Hindered }
    }
}

#[inline]
fn frame_of<'a>(ground: Option<Underfoot<'a>>) -> &'a Pose {
    ground.map_or(&Pose::IDENTITY, |ground| ground.collider.position())
}
