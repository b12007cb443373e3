//! What one collider is like round a walker, which decides how little work finding the ground there takes.

use arrayvec::ArrayVec;
use rapier3d::glamx::{Vec2, Vec3A};
use rapier3d::prelude::*;

use super::outline::{Outline, plan_view};
use super::piece::{Piece, each_piece, is_one_sided};
use super::ray::{Hit, cast_at_shape, cast_at_triangle, in_frame_of, ray_bounds};
use super::tree::all_leaves_in;
use crate::walker::support::Ground;
use crate::walker::tick::Tick;

/// A remembered triangle's corners are kept in these parts of a unit.
const GRID: Real = 1024.0;
/// They are drawn in by this many of those parts, so that rounding does not take them over the next triangle.
const GRID_MARGIN: Real = 4.0;
const NOWHERE: [[i16; 2]; 3] = [[0; 2]; 3];
/// A normal within this cosine of a cuboid's axis is that of a face. Any other is an edge's.
const ON_FACE: Real = 0.99999;
/// Triangles that overlap by less than this, in skins, only touch.
const OVERLAP_ROUNDING: Real = 0.2;
/// Comparing more triangles than this with each other costs more than it saves.
const MOST_IN_SHEET: usize = 48;

/// Ground with no face that is too steep and no shelf that is too high.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GroundPatch {
    /// One plane, which needs no ray.
    Flat,
    /// Part of a mesh in which nothing overlaps, so it is one plane for as long as the feet are over the last triangle
    /// hit. Its corners are seen from above, and measured from the middle of the area.
    Sheet { corners: [[i16; 2]; 3] },
    /// Anything else, which needs a whole ray.
    Smooth,
}

/// Where the feet will stay for the next moment, relative to where they are.
#[derive(Clone, Copy)]
pub struct Area {
    pub centre: Vector,
    pub range: Real,
}

impl GroundPatch {
    /// Describes `collider` within `region`, unless it is rough there.
    pub(super) fn of(tick: &Tick, ground: &Ground, collider: &Collider, region: &Aabb, area: Area) -> Option<Self> {
        let shape = collider.shape();
        if collider.contact_skin() > 0.0 {
            return None;
        }
        if tick.capsule_meets_slopes() {
            return shape.is_convex().then_some(Self::Smooth);
        }
        let pose = tick.pose_of(collider);
        match shape.as_typed_shape() {
            TypedShape::HalfSpace(_) => Some(Self::Flat),
            TypedShape::Cuboid(cuboid) => {
                let is_face_axis = pose.inverse_transform_vector(ground.normal).abs().cmpgt(Vector::splat(ON_FACE));
                let furthest = pose.inverse_transform_point(area.centre).abs() + 2.0 * area.range;
                let is_within_face = is_face_axis.any() && (furthest.cmplt(cuboid.half_extents) | is_face_axis).all();
                Some(if is_within_face { Self::Flat } else { Self::Smooth })
            }
            _ if shape.is_convex() => Some(Self::Smooth),
            _ => Self::of_triangles(tick, shape, &pose, region, area),
        }
    }

    fn of_triangles(tick: &Tick, shape: &dyn Shape, pose: &Pose, region: &Aabb, area: Area) -> Option<Self> {
        let centre = plan_view(area.centre.into(), tick.up);
        let up = Vec3A::from(tick.up);
        let mut outlines = ArrayVec::<Outline, MOST_IN_SHEET>::new();
        let has_no_back = is_one_sided(shape);
        let mut is_smooth = true;
        let mut is_sheet = shape.as_trimesh().is_some();
        each_piece(shape, pose, region, &mut |piece| {
            let Piece::Triangle(triangle) = piece else {
                is_smooth = false;
                return;
            };
            let (a, b, c) = (Vec3A::from(triangle.a), Vec3A::from(triangle.b), Vec3A::from(triangle.c));
            let normal = (b - a).cross(c - a);
            let lean = normal.dot(up);
            let is_walkable = lean * lean >= tick.slope_cos * tick.slope_cos * normal.length_squared();
            // A shelf is walkable too, but its plane passes high over the feet.
            let is_low = a.dot(normal) * lean <= tick.step * lean * lean;
            is_smooth &= is_walkable && is_low && (lean > 0.0 || !has_no_back);
            if !(is_sheet && is_smooth) {
                return;
            }
            let corners = [plan_view(a, tick.up), plan_view(b, tick.up), plan_view(c, tick.up)];
            let outline = Outline::new(corners, OVERLAP_ROUNDING * tick.skin());
            let is_in_area = (outline.low - centre).max(centre - outline.high).cmplt(Vec2::splat(area.range)).all();
            if is_in_area {
                is_sheet =
                    outlines.iter().all(|other| outline.is_apart_from(other)) && outlines.try_push(outline).is_ok();
            }
        });
        is_smooth.then_some(if is_sheet { Self::Sheet { corners: NOWHERE } } else { Self::Smooth })
    }

    pub fn forget_plane(&mut self) {
        if let Self::Sheet { corners } = self {
            *corners = NOWHERE;
        }
    }

    /// Whether the ground at `offset` from the middle of the area is in the plane that the feet were last on.
    #[inline(always)]
    pub fn is_same_plane(&self, offset: Vec3A, up: Vector, unit: Real) -> bool {
        let Self::Sheet { corners } = self else { return *self == Self::Flat };
        let point = plan_view(offset, up) * (GRID / unit);
        let corner = |[x, y]: [i16; 2]| Vec2::new(x.into(), y.into()) - point;
        let (a, b, c) = (corner(corners[0]), corner(corners[1]), corner(corners[2]));
        a.perp_dot(b).min(b.perp_dot(c)).min(c.perp_dot(a)) > 0.0
    }

    /// Casts a ray down at the ground, and remembers the triangle that it hits. The ray and the pose are relative to
    /// feet that are at `offset` from the middle of the area.
    pub fn cast(
        &mut self,
        shape: &dyn Shape,
        pose: &Pose,
        ray: Ray,
        length: Real,
        offset: Vector,
        unit: Real,
    ) -> Option<Hit> {
        let (Self::Sheet { corners }, Some(mesh)) = (self, shape.as_trimesh()) else {
            return cast_at_shape(shape, pose, ray, length);
        };
        *corners = NOWHERE;
        in_frame_of(pose, ray, |local| {
            let mut found = None;
            all_leaves_in(mesh.bvh(), &ray_bounds(local, length), &mut |index| {
                let triangle = mesh.triangle(index);
                found = cast_at_triangle(&triangle, local, length).map(|hit| (triangle, hit));
                found.is_none()
            });
            let (triangle, hit) = found?;
            let on_grid = |corner: Vector| {
                let from_middle = pose.rotation * Vec3A::from(corner) + Vec3A::from(pose.translation + offset);
                plan_view(from_middle, -ray.dir) * (GRID / unit)
            };
            let outline = Outline::new([on_grid(triangle.a), on_grid(triangle.b), on_grid(triangle.c)], 0.0);
            let fits_grid = outline.low.min(-outline.high).min_element() > Real::from(i16::MIN);
            if fits_grid {
                let middle = outline.corners.iter().sum::<Vec2>() / 3.0;
                let drawn_in = outline.corners.map(|corner| corner.move_towards(middle, GRID_MARGIN));
                *corners = drawn_in.map(|corner| [corner.x as i16, corner.y as i16]);
            }
            Some(hit)
        })
    }
}
