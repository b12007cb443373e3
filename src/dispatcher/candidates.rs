//! The triangles that one capsule may soon touch. They are kept from step to step, and change no result.

use std::sync::LazyLock;

use rapier3d::glamx::Vec3A;
use rapier3d::parry::query::details::VoxelsShapeContactManifoldsWorkspace;
use rapier3d::parry::query::{TypedWorkspaceData, WorkspaceData};
use rapier3d::prelude::{Aabb, Real};

use super::plane::{ContactZone, Cover, Plane};
use super::triangles::Triangles;
use crate::geometry::bounds::Bounds;
use crate::geometry::facet::Facet;

/// Triangles are listed for this many steps of the capsule's travel, but for no more than this many of its reaches.
const STEPS_AHEAD: Real = 16.0;
const FURTHEST_AHEAD: Real = 5.0;
/// They are listed for this many reaches all round as well. Much more would take in the floor under a walker.
const MARGIN: Real = 0.5;
/// Where that finds more than this many triangles, as on a fine mesh, both are halved, up to this many times.
/// Each halving lasts for this many lists.
const USUAL_MOST: usize = 48;
const MOST_HALVINGS: u8 = 4;
const LISTS_TO_RECOVER: u8 = 6;

#[derive(Clone, Default)]
pub(super) struct Candidates {
    /// The region that they were listed for, and the middle of the capsule in the last step.
    listed: Option<(Bounds, Vec3A)>,
    /// Each triangle's index, and the plane that last parted it from the capsule.
    triangles: Vec<(u32, Plane)>,
    /// A plane that has them all behind it. On open ground no other needs testing.
    over_all: Plane,
    /// How many more lists are to be made for less than the whole region.
    short_lists_left: u8,
}

impl Candidates {
    /// Calls `visit` with each triangle that may be in `zone`, other than those that it `skips`.
    #[inline]
    pub fn each_near(
        &mut self,
        triangles: Triangles<'_>,
        zone: &ContactZone,
        skips: impl Fn(u32) -> bool,
        mut visit: impl FnMut(u32, &Facet),
    ) {
        let bounds = zone.bounds();
        match &mut self.listed {
            Some((region, middle)) if region.holds(&bounds) => *middle = bounds.centre(),
            _ => self.list(triangles, zone),
        }
        if self.over_all.has_in_front(zone) {
            return;
        }
        for (index, plane) in
            self.triangles.iter_mut().filter(|(index, plane)| !plane.has_in_front(zone) && !skips(*index))
        {
            let Some(corners) = triangles.corners(*index).filter(|it| Bounds::round(*it).overlaps(&bounds)) else {
                continue;
            };
            let facet = Facet::new(corners);
            match Plane::between(&facet, zone) {
                Some(found) => *plane = found.to_keep(zone),
                None => visit(*index, &facet),
            }
        }
    }

    #[inline(never)]
    fn list(&mut self, triangles: Triangles<'_>, zone: &ContactZone) {
        let bounds = zone.bounds();
        let travel = self.listed.map_or(Vec3A::ZERO, |(_, last_middle)| bounds.centre() - last_middle);
        let ahead = (travel * STEPS_AHEAD).clamp_length_max(FURTHEST_AHEAD * zone.reach);
        let (under, over) =
            (ahead.min(Vec3A::ZERO) - MARGIN * zone.reach, ahead.max(Vec3A::ZERO) + MARGIN * zone.reach);
        self.short_lists_left = self.short_lists_left.saturating_sub(1);
        loop {
            let halvings = self.short_lists_left.div_ceil(LISTS_TO_RECOVER);
            let share = 1.0 / Real::from(1_u8 << halvings);
            let region = Bounds { low: bounds.low + under * share, high: bounds.high + over * share };
            self.listed = Some((region, bounds.centre()));
            self.triangles.clear();
            let mut cover = Cover::new(zone);
            let is_whole = triangles.all_in(&Aabb::new(region.low.into(), region.high.into()), |index, corners| {
                self.triangles.push((index, Plane::default()));
                cover.take_in(corners);
                self.triangles.len() <= USUAL_MOST || halvings == MOST_HALVINGS
            });
            if is_whole {
                self.over_all = cover.plane();
                return;
            }
            self.short_lists_left = (halvings + 1) * LISTS_TO_RECOVER;
        }
    }
}

impl WorkspaceData for Candidates {
    /// Rapier cannot load a workspace of a kind that it does not know. So this is stored as an empty one of a kind that
    /// no mesh or heightfield uses, which either dispatcher replaces.
    fn as_typed_workspace_data(&self) -> TypedWorkspaceData<'_> {
        static EMPTY: LazyLock<VoxelsShapeContactManifoldsWorkspace<2>> = LazyLock::new(Default::default);
        TypedWorkspaceData::VoxelsShapeContactManifoldsWorkspace(&EMPTY)
    }

    fn clone_dyn(&self) -> Box<dyn WorkspaceData> {
        Box::new(self.clone())
    }
}
