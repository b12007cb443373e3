//! Sorting the ground's collider, round a walker, into floor and hindrances.

use arrayvec::ArrayVec;
use rapier3d::glamx::Vec2;
use rapier3d::prelude::*;

use super::extent::Extent;
use super::fine::{is_fine, lies_in_slab};
use super::hindrances::Hindrances;
use super::outline::{Outline, plan_view};
use super::patch::GroundPatch;
use crate::geometry::bounds::Bounds;
use crate::geometry::facet::Facet;
use crate::geometry::piece::{Piece, each_piece, is_one_sided};
use crate::geometry::ray::any_triangle_along;
use crate::geometry::ray::cast_at_cuboid;
use crate::walker::config::tolerances::SAME_WAY;
use crate::walker::sense::stance::Stance;
use crate::walker::sense::underfoot::Underfoot;

/// Comparing more triangles than this with each other costs more than it saves.
const MOST_IN_SHEET: usize = 48;

pub(super) struct FloorSurvey<'a> {
    pub stance: &'a Stance<'a>,
    pub ground: Underfoot<'a>,
    pub extent: Extent,
    pub space: Aabb,
}

impl<'a> FloorSurvey<'a> {
    /// Describes the floor, if one ray can find it, and adds the rest of the collider to `hindrances`.
    pub fn patch(&self, last: GroundPatch, hindrances: &mut Hindrances<'a>) -> Option<GroundPatch> {
        let stance = self.stance;
        let shape = self.ground.collider.shape();
        if self.ground.collider.contact_skin() > 0.0 {
            return None;
        }
        if stance.capsule_meets_slopes() {
            return shape.is_convex().then_some(GroundPatch::Smooth);
        }
        let pose = stance.pose_of(self.ground.collider);
        let is_smooth_and_fine = |diagonal: Real, underfoot| {
            is_fine(stance, diagonal) && lies_in_slab(stance, shape, &pose, self.extent, underfoot)
        };
        match shape.as_typed_shape() {
            TypedShape::HalfSpace(_) => Some(GroundPatch::FLAT),
            TypedShape::Cuboid(cuboid) => {
                let face = self.face_round_extent(cuboid, &pose);
                hindrances.restart(face.is_some_and(|normal| normal.dot(stance.up) > SAME_WAY));
                Some(if face.is_some() { GroundPatch::FLAT } else { GroundPatch::Smooth })
            }
            TypedShape::HeightField(field) => {
                if !is_smooth_and_fine(Vec2::new(field.cell_width(), field.cell_height()).length(), None) {
                    self.sort_triangles(&pose, None, hindrances, |_| {});
                }
                Some(GroundPatch::Smooth)
            }
            TypedShape::TriMesh(mesh) => {
                let ray = Ray::new(stance.up * stance.knee, -stance.up).inverse_transform_by(&pose);
                let likely =
                    if let GroundPatch::Sheet { last_triangle } = last { last_triangle } else { Default::default() };
                let (triangle, hit) = any_triangle_along(mesh, &ray, 2.0 * stance.knee, likely)?;
                let diagonal = 2.0 * Bounds::round(triangle.corners(mesh)?).half_size().length();
                let underfoot = (pose * ray.point_at(hit.distance), pose.rotation * hit.normal);
                if is_smooth_and_fine(diagonal, Some(underfoot)) {
                    return Some(last.next_fine());
                }
                let (point, normal) = underfoot;
                let level = (normal.dot(stance.up) > SAME_WAY).then(|| point.dot(stance.up));
                let is_sheet =
                    self.sort_mesh(&pose, level, hindrances).or_else(|| self.sort_mesh(&pose, None, hindrances))?;
                Some(if is_sheet { GroundPatch::Sheet { last_triangle: triangle } } else { GroundPatch::Smooth })
            }
            _ => shape.is_convex().then_some(GroundPatch::Smooth),
        }
    }

    /// The normal of the face underfoot, if the whole extent is on that.
    fn face_round_extent(&self, cuboid: &Cuboid, pose: &Pose) -> Option<Vector> {
        let stance = self.stance;
        let ray = Ray::new(stance.up * stance.knee, -stance.up).inverse_transform_by(pose);
        let hit = cast_at_cuboid(cuboid, &ray, 2.0 * stance.knee)?;
        let is_face_axis = hit.normal.cmpne(Vector::ZERO);
        let furthest = pose.inverse_transform_point(self.extent.centre).abs() + 2.0 * self.extent.range;
        (is_face_axis.any() && (furthest.cmplt(cuboid.half_extents) | is_face_axis).all())
            .then(|| pose.rotation * hit.normal)
    }

    /// Returns whether the floor is a sheet, in which no triangle is over another. It is `None` if the floor was taken
    /// to be `level` at some height, and slopes after all.
    fn sort_mesh(&self, pose: &Pose, level: Option<Real>, hindrances: &mut Hindrances<'a>) -> Option<bool> {
        let stance = self.stance;
        let Extent { centre, range } = self.extent;
        let extent = Bounds::from(&stance.column(centre, range, -range - stance.knee, range + stance.knee).aabb());
        let mut outlines = ArrayVec::<Outline, MOST_IN_SHEET>::new();
        let mut is_sheet = true;
        let mut slopes = false;
        self.sort_triangles(pose, level, hindrances, |facet| {
            slopes |= facet.lean(stance.up).abs() <= SAME_WAY;
            if is_sheet && Bounds::round(facet.corners).overlaps(&extent) {
                let [a, b, c] = facet.corners;
                let corners = [plan_view(a, stance.up), plan_view(b, stance.up), plan_view(c, stance.up)];
                let outline = Outline::new(corners, stance.rounding());
                is_sheet =
                    outlines.iter().all(|other| outline.is_apart_from(other)) && outlines.try_push(outline).is_ok();
            }
        });
        (level.is_none() || !slopes).then_some(is_sheet)
    }

    /// What is below a floor that is `level` at some height can be reached only by a drop, which the ray will find.
    #[inline]
    fn sort_triangles(
        &self,
        pose: &Pose,
        level: Option<Real>,
        hindrances: &mut Hindrances<'a>,
        mut on_floor: impl FnMut(&Facet),
    ) {
        let stance = self.stance;
        let shape = self.ground.collider.shape();
        let has_back = !is_one_sided(shape);
        let is_floor = |facet: &Facet| {
            let lean = facet.lean(stance.up);
            // A shelf is walkable too, but its plane passes high over the feet.
            (if has_back { lean.abs() } else { lean }) >= stance.slope_cos
                && facet.height_over(Vector::ZERO, stance.up) <= stance.step
        };
        let is_below = |facet: &Facet| level.is_some_and(|level| facet.reach_along(stance.up) <= level + stance.skin());
        hindrances.restart(level.is_some());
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
