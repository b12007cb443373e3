//! The triangles of a mesh that are near a walker, kept for a few ticks so that each need not search the mesh's tree.
//!
//! It gives the triangles that a search would, and in the same order, so it is never stored.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Weak};

use arrayvec::ArrayVec;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use crate::geometry::column::Span;
use crate::geometry::piece::Placement;
use crate::geometry::tree::{corners_of, each_leaf_in};
use crate::walker::tick::Tick;

const MOST_TRIANGLES: usize = 46;
/// It reaches as far as the walker goes in this many seconds, and this many units further.
const TRAVEL_TIME: Real = 0.13;
const MARGIN: Real = 0.08;

#[derive(Debug, Default)]
pub struct Shortlist {
    /// What it was made for, if it was.
    subject: Option<Subject>,
    /// Rapier copies a shape to edit it while anything else refers to it. So this keeps its address a sure sign.
    shape: Option<AssertUnwindSafe<Weak<dyn Shape>>>,
    /// It has all the triangles that meet `span` round `centre`, if it `is_complete`.
    centre: Vector,
    span: Span,
    triangles: ArrayVec<u32, MOST_TRIANGLES>,
    is_complete: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Subject {
    address: usize,
    position: Vector,
    rotation: [Real; 4],
    up: Vector,
}

/// A copy starts empty, and finds the same.
impl Clone for Shortlist {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Shortlist {
    /// The triangles of `mesh`, which is `collider`'s, among which are all that meet `span`.
    #[inline]
    pub(in crate::walker) fn triangles(
        &mut self,
        tick: &Tick,
        mesh: &TriMesh,
        collider: &Collider,
        span: &Span,
    ) -> Option<&[u32]> {
        let pose = collider.position();
        let subject = Some(Subject {
            address: std::ptr::from_ref(mesh).addr(),
            position: pose.translation,
            rotation: pose.rotation.to_array(),
            up: tick.up,
        });
        let wanted = tick.column(tick.feet - self.centre, span.distance, span.low, span.high);
        let is_new = self.subject != subject;
        if is_new {
            self.subject = subject;
            self.shape = Some(AssertUnwindSafe(Arc::downgrade(&collider.shared_shape().0)));
        }
        if is_new || !self.span.holds(&wanted.span()) {
            self.fill(tick, mesh, pose, span);
        }
        self.is_complete.then_some(&self.triangles)
    }

    #[inline(never)]
    fn fill(&mut self, tick: &Tick, mesh: &TriMesh, pose: &Pose, span: &Span) {
        let ahead = tick.body.linvel() * (0.5 * TRAVEL_TIME);
        let margin = MARGIN * tick.unit;
        let rise = ahead.dot(tick.up).abs() + margin;
        let radius = span.distance + tick.flatten(ahead).length() + margin;
        let region = tick.column(Vector::ZERO, radius, span.low - rise, span.high + rise);
        self.centre = tick.feet + ahead;
        self.span = region.span();

        self.triangles.clear();
        self.is_complete = true;

        // The slack covers the rounding between this frame and those that the list will be used in.
        let slack = tick.skin() + 4.0 * Real::EPSILON * self.centre.abs().max_element();
        let placement = Placement::new(&pose.append_translation(-self.centre));
        let axes = tick.upright_axes();
        each_leaf_in(mesh.bvh(), &placement.local(&region.aabb().loosened(slack)), |index| {
            if self.is_complete
                && self.span.meets(&placement.facet(corners_of(mesh, index)).span(axes.as_ref()).grown(slack))
            {
                self.is_complete = self.triangles.try_push(index).is_ok();
            }
        });
    }
}
