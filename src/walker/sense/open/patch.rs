//! How little work it takes to find the ground round a walker.

use rapier3d::prelude::*;

use crate::geometry::ray::{any_triangle_along, cast_at_shape, in_frame_of};
use crate::geometry::tree::KeptTriangle;
use crate::math::greater;
use crate::packed::packed;
use crate::walker::config::tolerances::{SAME_WAY, STEP_SPEED};
use crate::walker::sense::query::{Footing, GroundQuery};
use crate::walker::sense::stance::Stance;
use crate::walker::sense::underfoot::{Foothold, Underfoot};

/// How far a fine mesh that has been even is trusted to stay so, in radii. With more, the feet would cut through a bump.
const EVEN_REACH: Real = 0.8;

/// Ground with no face that is too steep and no shelf that is too high.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum GroundPatch {
    /// It needs a whole ray in each tick.
    #[default]
    Smooth,
    /// One plane, which needs no ray once the feet are known to be on it.
    Flat { is_on_plane: bool },
    /// Part of a mesh in which nothing overlaps, so that any triangle under the feet is the right one.
    Sheet { last_triangle: KeptTriangle },
    /// A mesh whose triangles are smaller than a foot, in which a ray is dear.
    Fine {
        /// How many surveys in a row, up to two, have had every ray find the plane of the one before.
        even_surveys: u8,
        /// How much further the last ray's plane serves, in metres.
        plane_left: Real,
    },
}

packed!(enum GroundPatch {
    0 => Smooth,
    1 => Flat { is_on_plane },
    2 => Sheet { last_triangle },
    3 => Fine { even_surveys, plane_left },
});

impl GroundPatch {
    pub const FLAT: Self = Self::Flat { is_on_plane: false };

    /// A fine mesh that comes after this patch.
    pub fn next_fine(self) -> Self {
        let was_even = matches!(self, Self::Fine { even_surveys: 1.., .. });
        Self::Fine { even_surveys: 1 + u8::from(was_even), plane_left: 0.0 }
    }

    /// For a tick that may put the feet anywhere.
    #[inline]
    pub fn forget_plane(&mut self) {
        match self {
            Self::Flat { is_on_plane } => *is_on_plane = false,
            Self::Fine { plane_left, .. } => *plane_left = 0.0,
            Self::Smooth | Self::Sheet { .. } => {}
        }
    }

    /// Where the feet are after a tick at the level `velocity`, in a frame at `platform`, unless they come to a step.
    #[inline(always)]
    pub fn footing(
        &mut self,
        stance: &Stance,
        ground: &Foothold,
        velocity: Vector,
        platform: Vector,
    ) -> Option<Footing> {
        let on_plane = ground.height + ground.gradient.dot(velocity) * stance.dt;
        let stays_on_plane = match self {
            Self::Flat { is_on_plane } => *is_on_plane,
            Self::Fine { plane_left, .. } => {
                // One that stands still must see the mesh change too.
                *plane_left =
                    greater(*plane_left - greater(velocity.length(), STEP_SPEED * stance.unit) * stance.dt, 0.0);
                *plane_left > 0.0
            }
            Self::Smooth | Self::Sheet { .. } => false,
        };
        let (height, normal) = if stays_on_plane {
            (on_plane, ground.normal)
        } else {
            self.cast(stance, ground, velocity, platform, on_plane)?
        };
        let Underfoot { handle, collider, .. } = ground.underfoot;
        let contact = velocity * stance.dt + stance.up * height;
        Some(Footing { collider: handle, body: collider.parent(), height, normal, contact })
    }

    /// The ground's height and normal. `on_plane` is the height that the last plane gives.
    #[inline]
    fn cast(
        &mut self,
        stance: &Stance,
        last: &Foothold,
        velocity: Vector,
        platform: Vector,
        on_plane: Real,
    ) -> Option<(Real, Vector)> {
        let query = GroundQuery::walking(stance, last, velocity, platform);
        let ground = last.underfoot;
        let (origin, length) = query.ray(stance);
        let ray = Ray::new(origin, -stance.up);
        let shape = ground.collider.shape();
        let pose = ground.collider.position().append_translation(-stance.feet);
        let hit = match self {
            Self::Sheet { last_triangle } => in_frame_of(&pose, ray, |ray| {
                let TypedShape::TriMesh(mesh) = shape.as_typed_shape() else { return None };
                let (triangle, hit) = any_triangle_along(mesh, ray, length, *last_triangle)?;
                *last_triangle = triangle;
                Some(hit)
            }),
            _ => cast_at_shape(shape, &pose, ray, length),
        }?;
        let footing = Footing::under(stance, origin, hit, ground.handle, ground.collider);
        let is_even =
            (footing.height - on_plane).abs() <= 0.5 * stance.skin() && hit.normal.dot(last.normal) >= SAME_WAY;
        // The plane of ground that moves does not keep its place in the world.
        let keeps_still = ground.mover.is_none();
        match self {
            Self::Flat { is_on_plane } => *is_on_plane = keeps_still,
            Self::Fine { even_surveys, plane_left } => {
                *even_surveys *= u8::from(is_even);
                *plane_left = if *even_surveys > 1 && keeps_still { EVEN_REACH * stance.radius } else { 0.0 };
            }
            Self::Smooth | Self::Sheet { .. } => {}
        }
        query.is_smooth_to(stance, &footing).then_some((footing.height, footing.normal))
    }
}
