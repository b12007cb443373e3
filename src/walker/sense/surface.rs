//! What one collider is like round a walker, which decides how little work finding the ground there takes.

use arrayvec::ArrayVec;
use rapier3d::glamx::{Vec2, Vec3A};
use rapier3d::prelude::*;

use super::piece::{Piece, each_piece};
use super::ray::{Hit, cast_at_shape, cast_at_triangle, in_frame_of, leaves_in, ray_bounds};
use crate::walker::{Ground, Tick};

const GRID: Real = 1024.0;
const NOWHERE: [[i16; 2]; 3] = [[0; 2]; 3];

/// Ground with no face that is too steep and no shelf that is too high.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Surface {
    /// One plane, which needs no ray.
    Flat,
    /// Part of a mesh in which nothing overlaps, so it is one plane for as long as the feet are over the last triangle
    /// hit. Its corners are seen from above, in 1024ths of a unit from the middle of the area.
    Sheet { corners: [[i16; 2]; 3] },
    /// Anything else, which needs a whole ray.
    Smooth,
}

impl Surface {
    /// Describes `collider` within `region`, unless it is rough there. The feet will stay within `range` of `centre`.
    pub fn of(
        tick: &Tick,
        ground: &Ground,
        collider: &Collider,
        region: &Aabb,
        (centre, range): (Vector, Real),
    ) -> Option<Self> {
        let (shape, pose) = (collider.shape(), tick.pose_of(collider));
        if tick.capsule_meets_slopes() {
            return shape.is_convex().then_some(Self::Smooth);
        }
        match shape.as_typed_shape() {
            TypedShape::HalfSpace(_) => Some(Self::Flat),
            TypedShape::Cuboid(cuboid) => {
                let (face, place) =
                    (pose.inverse_transform_vector(ground.normal).abs(), pose.inverse_transform_point(centre).abs());
                let within_face = (place + 2.0 * range).cmplt(cuboid.half_extents) | face.cmpgt(Vector::splat(0.99999));
                Some(if within_face.all() && face.max_element() > 0.99999 { Self::Flat } else { Self::Smooth })
            }
            _ if shape.is_convex() => Some(Self::Smooth),
            _ => Self::of_triangles(tick, shape, &pose, region, (centre, range)),
        }
    }

    fn of_triangles(
        tick: &Tick,
        shape: &dyn Shape,
        pose: &Pose,
        region: &Aabb,
        (centre, range): (Vector, Real),
    ) -> Option<Self> {
        let centre = plan_view(centre.into(), tick.up);
        let (up, mut plan) = (Vec3A::from(tick.up), ArrayVec::<_, 48>::new());
        let (mut is_smooth, mut is_sheet) = (true, shape.as_trimesh().is_some());
        each_piece(shape, pose, region, &mut |piece| {
            let Piece::Triangle(triangle) = piece else {
                is_smooth = false;
                return;
            };
            let (a, b, c) = (Vec3A::from(triangle.a), Vec3A::from(triangle.b), Vec3A::from(triangle.c));
            let normal = (b - a).cross(c - a);
            let lean = normal.dot(up);
            // A shelf is walkable too, but its plane passes high over the feet.
            is_smooth &= lean * lean >= tick.slope_cos * tick.slope_cos * normal.length_squared()
                && a.dot(normal) * lean <= tick.step * lean * lean;
            if is_sheet && is_smooth {
                let outline = Outline::new(
                    [plan_view(a, tick.up), plan_view(b, tick.up), plan_view(c, tick.up)],
                    0.2 * tick.skin(),
                );
                if (outline.low - centre).max(centre - outline.high).cmplt(Vec2::splat(range)).all() {
                    is_sheet = plan.iter().all(|other| outline.is_apart_from(other)) && plan.try_push(outline).is_ok();
                }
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
        (a.perp_dot(b) > 0.0) & (b.perp_dot(c) > 0.0) & (c.perp_dot(a) > 0.0)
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
            let mut triangles = leaves_in(mesh.bvh(), &ray_bounds(local, length)).map(|index| mesh.triangle(index));
            let (triangle, hit) =
                triangles.find_map(|triangle| Some((triangle, cast_at_triangle(&triangle, local, length)?)))?;
            let seen = |corner: Vector| {
                plan_view(pose.rotation * Vec3A::from(corner) + Vec3A::from(pose.translation + offset), -ray.dir)
            };
            let seen =
                [seen(triangle.a) * (GRID / unit), seen(triangle.b) * (GRID / unit), seen(triangle.c) * (GRID / unit)];
            let outline = Outline::new(seen, 0.0);
            if outline.low.min(-outline.high).min_element() > Real::from(i16::MIN) {
                *corners = outline.corners.map(|corner| [corner.x as i16, corner.y as i16]);
            }
            Some(hit)
        })
    }
}

/// A point seen from above.
#[inline(always)]
fn plan_view(point: Vec3A, up: Vector) -> Vec2 {
    if up == Vector::Y {
        return Vec2::new(point.x, point.z);
    }
    let (x, y) = Vec3A::from(up).any_orthonormal_pair();
    Vec2::new(point.dot(x), point.dot(y))
}

/// A triangle seen from above.
struct Outline {
    corners: [Vec2; 3],
    /// Its bounds, drawn in by the slack so that neighbours which only touch do not overlap.
    low: Vec2,
    high: Vec2,
    slack: Real,
}

impl Outline {
    #[inline]
    fn new([a, b, c]: [Vec2; 3], slack: Real) -> Self {
        let corners = if (b - a).perp_dot(c - a) < 0.0 { [a, c, b] } else { [a, b, c] };
        Self { corners, low: a.min(b).min(c) + slack, high: a.max(b).max(c) - slack, slack }
    }

    #[inline]
    fn is_apart_from(&self, other: &Self) -> bool {
        let boxes_overlap = (self.low.x < other.high.x)
            & (other.low.x < self.high.x)
            & (self.low.y < other.high.y)
            & (other.low.y < self.high.y);
        !boxes_overlap || self.has_edge_against(other) || other.has_edge_against(self)
    }

    /// Whether all of `other` lies outside one of this triangle's edges.
    fn has_edge_against(&self, other: &Self) -> bool {
        (0..3).any(|index| {
            let (from, edge) = (self.corners[index], self.corners[(index + 1) % 3] - self.corners[index]);
            let slack = self.slack * edge.abs().max_element();
            other.corners.iter().all(|corner| edge.perp_dot(*corner - from) <= slack)
        })
    }
}
