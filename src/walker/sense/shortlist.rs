//! The triangles of a mesh that are near a walker, kept for a few ticks so that each need not search the mesh's tree.

use arrayvec::ArrayVec;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::nearby::wait_for;
use super::stance::Stance;
use crate::geometry::column::Span;
use crate::geometry::piece::Placement;
use crate::geometry::tree::{corners_of, each_leaf_in};
use crate::math::count_down;
use crate::packed::packed;
use crate::walker::config::tolerances::LOOK_INTERVAL;
use crate::world::changes::{Fingerprint, is_edited};

const MOST_TRIANGLES: usize = 32;
/// It reaches this many units further than the walker is heading.
const MARGIN: Real = 0.08;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shortlist {
    /// Seconds until it must be made again, in case the mesh has been edited.
    time_left: Real,
    list: Box<TriangleList>,
}

packed!(struct Shortlist { time_left, list } if |shortlist| shortlist.time_left <= LOOK_INTERVAL);

/// It has all the triangles that meet `span` round `centre`, if it `is_complete`.
#[derive(Clone, Debug, Default, PartialEq)]
struct TriangleList {
    fingerprint: Fingerprint,
    centre: Vector,
    span: Span,
    triangles: ArrayVec<u32, MOST_TRIANGLES>,
    is_complete: bool,
}

packed!(struct TriangleList { fingerprint, centre, span, triangles, is_complete });
packed!(struct Span { distance, low, high });

impl Shortlist {
    #[inline]
    pub fn pass_time(&mut self, dt: Real) {
        count_down(&mut self.time_left, dt);
    }

    pub fn expire(&mut self) {
        self.time_left = 0.0;
    }

    /// The triangles of `mesh`, which is `collider`'s, among which are all that meet `span`.
    #[inline]
    pub fn triangles(
        &mut self,
        stance: &Stance,
        handle: ColliderHandle,
        collider: &Collider,
        mesh: &TriMesh,
        span: &Span,
    ) -> Option<&[u32]> {
        if is_edited(collider, stance.view.parent_of(collider)) {
            self.expire();
            return None;
        }
        let list = &mut *self.list;
        let outline = Fingerprint::of(handle, collider, false).with_points([stance.up]);
        let wanted = stance.column(stance.feet - list.centre, span.distance, span.low, span.high);
        if !(self.time_left > 0.0
            && list.span.holds(&wanted.span())
            && list.sample(outline, mesh) == Some(list.fingerprint))
        {
            self.time_left = wait_for(stance, LOOK_INTERVAL);
            list.fill(stance, mesh, collider.position(), span, self.time_left);
            list.fingerprint = list.sample(outline, mesh).unwrap_or_default();
        }
        list.is_complete.then_some(&list.triangles)
    }
}

impl TriangleList {
    /// `outline` with a corner of each listed triangle, which tells a mesh whose triangles are in another order.
    /// It is `None` if the mesh lacks one.
    fn sample(&self, outline: Fingerprint, mesh: &TriMesh) -> Option<Fingerprint> {
        let corner = |index: &u32| Some(mesh.vertices()[mesh.indices().get(*index as usize)?[0] as usize]);
        Some(outline.with_points([self.triangles.iter().map(corner).sum::<Option<Vector>>()?]))
    }

    /// For a walker that goes on as it is for so many `seconds`.
    #[inline(never)]
    fn fill(&mut self, stance: &Stance, mesh: &TriMesh, pose: &Pose, span: &Span, seconds: Real) {
        let ahead = stance.body.linvel() * (0.5 * seconds);
        let margin = MARGIN * stance.unit;
        let rise = ahead.dot(stance.up).abs() + margin;
        let radius = span.distance + stance.flatten(ahead).length() + margin;
        let region = stance.column(Vector::ZERO, radius, span.low - rise, span.high + rise);
        self.centre = stance.feet + ahead;
        self.span = region.span();

        self.triangles.clear();
        self.is_complete = true;

        // The slack covers the rounding between this frame and those that the list will be used in.
        let slack = stance.skin() + 4.0 * Real::EPSILON * self.centre.abs().max_element();
        let placement = Placement::new(&pose.append_translation(-self.centre));
        let axes = stance.upright_axes();
        each_leaf_in(mesh.bvh(), &placement.local(&region.aabb().loosened(slack)), |index| {
            if self.is_complete
                && self.span.meets(&placement.facet(corners_of(mesh, index)).span(axes.as_ref()).grown(slack))
            {
                self.is_complete = self.triangles.try_push(index).is_ok();
            }
        });
    }
}
