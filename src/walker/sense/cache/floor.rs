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
use crate::geometry::bounds::Bounds;
use crate::geometry::facet::Facet;
use crate::geometry::piece::{Piece, each_piece, is_one_sided};
use crate::geometry::ray::cast_at_cuboid;
use crate::geometry::tree::corners_of;
use crate::walker::tick::Tick;

/// Triangles that overlap by less than this, in skins, only touch.
const OVERLAP_ROUNDING: Real = 0.2;
/// A floor is level if its normal is within this cosine of up.
const LEVEL: Real = 0.999;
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
            TypedShape::Cuboid(cuboid) => {
                let face = self.face_round_area(cuboid, &pose);
                hindrances.restart(face.is_some_and(|normal| normal.dot(tick.up) > LEVEL));
                Some(if face.is_some() { GroundPatch::FLAT } else { GroundPatch::SMOOTH })
            }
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
                let (point, normal) = underfoot;
                let level = (normal.dot(tick.up) > LEVEL).then(|| point.dot(tick.up));
                let is_sheet =
                    self.sort_mesh(&pose, level, hindrances).or_else(|| self.sort_mesh(&pose, None, hindrances))?;
                Some(if is_sheet { GroundPatch::sheet(triangle) } else { GroundPatch::SMOOTH })
            }
            _ => shape.is_convex().then_some(GroundPatch::SMOOTH),
        }
    }

    /// The normal of the face underfoot, if the whole area is on that.
    fn face_round_area(&self, cuboid: &Cuboid, pose: &Pose) -> Option<Vector> {
        let tick = self.tick;
        let ray = Ray::new(tick.up * tick.knee, -tick.up).inverse_transform_by(pose);
        let hit = cast_at_cuboid(cuboid, &ray, 2.0 * tick.knee)?;
        let is_face_axis = hit.normal.cmpne(Vector::ZERO);
        let furthest = pose.inverse_transform_point(self.reach.centre).abs() + 2.0 * self.reach.range;
        (is_face_axis.any() && (furthest.cmplt(cuboid.half_extents) | is_face_axis).all())
            .then(|| pose.rotation * hit.normal)
    }

    /// Returns whether the floor is a sheet, in which no triangle is over another. It is `None` if the floor was taken
    /// to be `level` at some height, and slopes after all.
    fn sort_mesh(&self, pose: &Pose, level: Option<Real>, hindrances: &mut Hindrances<'a>) -> Option<bool> {
        let tick = self.tick;
        let Reach { centre, range } = self.reach;
        let reach = Bounds::from(&tick.column(centre, range, -range - tick.knee, range + tick.knee).aabb());
        let mut outlines = ArrayVec::<Outline, MOST_IN_SHEET>::new();
        let mut is_sheet = true;
        let mut slopes = false;
        self.sort_triangles(pose, level, hindrances, |facet| {
            slopes |= facet.lean(tick.up).abs() <= LEVEL;
            if is_sheet && Bounds::round(facet.corners).overlaps(&reach) {
                let [a, b, c] = facet.corners;
                let corners = [plan_view(a, tick.up), plan_view(b, tick.up), plan_view(c, tick.up)];
                let outline = Outline::new(corners, OVERLAP_ROUNDING * tick.skin());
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
        let tick = self.tick;
        let shape = self.ground.collider.shape();
        let has_back = !is_one_sided(shape);
        let is_floor = |facet: &Facet| {
            let lean = facet.lean(tick.up);
            // A shelf is walkable too, but its plane passes high over the feet.
            (if has_back { lean.abs() } else { lean }) >= tick.slope_cos
                && facet.height_over(Vector::ZERO, tick.up) <= tick.step
        };
        let is_below = |facet: &Facet| level.is_some_and(|level| facet.reach_along(tick.up) <= level + tick.skin());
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
