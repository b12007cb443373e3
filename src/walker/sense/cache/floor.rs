//! Sorting the ground's collider, round a walker, into floor and hindrances.

use arrayvec::ArrayVec;
use rapier3d::glamx::Vec2;
use rapier3d::prelude::*;

use super::Underfoot;
use super::area::Reach;
use super::fine::{is_fine, lies_in_slab};
use super::hindrances::Hindrances;
use super::outline::{Outline, plan_view};
use super::patch::{GroundPatch, any_triangle_along};
use crate::walker::sense::bounds::Bounds;
use crate::walker::sense::facet::Facet;
use crate::walker::sense::piece::{Piece, each_piece, is_one_sided};
use crate::walker::sense::ray::cast_at_cuboid;
use crate::walker::sense::tree::corners_of;
use crate::walker::tick::Tick;

/// Triangles that overlap by less than this, in skins, only touch.
const OVERLAP_ROUNDING: Real = 0.2;
/// Comparing more triangles than this with each other costs more than it saves.
const MOST_IN_SHEET: usize = 48;

pub(super) struct FloorSurvey<'a> {
    pub tick: &'a Tick<'a>,
    pub ground: Underfoot<'a>,
    pub reach: Reach,
    pub space: Aabb,
}

impl<'a> FloorSurvey<'a> {
    /// Describes the floor, if one ray can find it, and adds the rest of the collider to `hindrances`.
    pub fn patch(&self, last_triangle: u32, hindrances: &mut Hindrances<'a>) -> Option<GroundPatch> {
        let tick = self.tick;
        let shape = self.ground.collider.shape();
        if self.ground.collider.contact_skin() > 0.0 {
            return None;
        }
        if tick.capsule_meets_slopes() {
            return shape.is_convex().then_some(GroundPatch::SMOOTH);
        }
        let pose = tick.pose_of(self.ground.collider);
        let is_smooth_and_fine = |diagonal: Real, underfoot| {
            is_fine(tick, diagonal) && lies_in_slab(tick, shape, &pose, self.reach, underfoot)
        };
        match shape.as_typed_shape() {
            TypedShape::HalfSpace(_) => Some(GroundPatch::FLAT),
            TypedShape::Cuboid(cuboid) if self.is_within_face(cuboid, &pose) => Some(GroundPatch::FLAT),
            TypedShape::HeightField(field) => {
                if !is_smooth_and_fine(Vec2::new(field.cell_width(), field.cell_height()).length(), None) {
                    self.sort_triangles(&pose, None, hindrances, |_| {});
                }
                Some(GroundPatch::SMOOTH)
            }
            TypedShape::TriMesh(mesh) => {
                let ray = Ray::new(tick.up * tick.knee, -tick.up).inverse_transform_by(&pose);
                let (triangle, hit) = any_triangle_along(mesh, &ray, 2.0 * tick.knee, last_triangle)?;
                let diagonal = 2.0 * Bounds::round(corners_of(mesh, triangle)).half_size().length();
                let underfoot = (pose * ray.point_at(hit.distance), pose.rotation * hit.normal);
                if is_smooth_and_fine(diagonal, Some(underfoot)) {
                    return Some(GroundPatch::fine(last_triangle));
                }
                let is_sheet = self.sort_mesh(&pose, underfoot, hindrances);
                Some(if is_sheet { GroundPatch::sheet(triangle) } else { GroundPatch::SMOOTH })
            }
            _ => shape.is_convex().then_some(GroundPatch::SMOOTH),
        }
    }

    fn is_within_face(&self, cuboid: &Cuboid, pose: &Pose) -> bool {
        let tick = self.tick;
        let ray = Ray::new(tick.up * tick.knee, -tick.up).inverse_transform_by(pose);
        let Some(hit) = cast_at_cuboid(cuboid, &ray, 2.0 * tick.knee) else { return false };
        let is_face_axis = hit.normal.cmpne(Vector::ZERO);
        let furthest = pose.inverse_transform_point(self.reach.centre).abs() + 2.0 * self.reach.range;
        is_face_axis.any() && (furthest.cmplt(cuboid.half_extents) | is_face_axis).all()
    }

    /// Returns whether the floor is a sheet, in which no triangle is over another.
    fn sort_mesh(&self, pose: &Pose, underfoot: (Vector, Vector), hindrances: &mut Hindrances<'a>) -> bool {
        let tick = self.tick;
        let Reach { centre, range } = self.reach;
        let reach = Bounds::from(&tick.column(centre, range, -range - tick.knee, range + tick.knee).aabb());
        let mut outlines = ArrayVec::<Outline, MOST_IN_SHEET>::new();
        let mut is_sheet = true;
        self.sort_triangles(pose, Some(underfoot), hindrances, |facet| {
            if is_sheet && Bounds::round(facet.corners).overlaps(&reach) {
                let [a, b, c] = facet.corners;
                let corners = [plan_view(a, tick.up), plan_view(b, tick.up), plan_view(c, tick.up)];
                let outline = Outline::new(corners, OVERLAP_ROUNDING * tick.skin());
                is_sheet =
                    outlines.iter().all(|other| outline.is_apart_from(other)) && outlines.try_push(outline).is_ok();
            }
        });
        is_sheet
    }

    /// What is below the plane `underfoot`, a point and a normal, hinders nothing: the ray will find the drop to it.
    #[inline]
    fn sort_triangles(
        &self,
        pose: &Pose,
        underfoot: Option<(Vector, Vector)>,
        hindrances: &mut Hindrances<'a>,
        mut on_floor: impl FnMut(&Facet),
    ) {
        let tick = self.tick;
        let shape = self.ground.collider.shape();
        let has_back = !is_one_sided(shape);
        let is_floor = |facet: &Facet| {
            let lean = facet.lean(tick.up);
            // A shelf is walkable too, but its plane passes high over the feet.
            (if has_back { lean.abs() } else { lean }) >= tick.slope_cos
                && facet.height_over(Vector::ZERO, tick.up) <= tick.step
        };
        let is_below = |facet: &Facet| {
            underfoot.is_some_and(|(point, normal)| facet.reach_along(normal) <= point.dot(normal) + tick.skin())
        };
        each_piece(
            shape,
            pose,
            &self.space,
            #[inline(always)]
            |piece| match piece {
                Piece::Triangle(facet) if is_floor(facet) => on_floor(facet),
                Piece::Triangle(facet) if !facet.has_area() || is_below(facet) => {}
                _ => hindrances.add(piece, 0.0),
            },
        );
    }
}
