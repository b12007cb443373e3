//! How deep in water a walker is.

use rapier3d::prelude::{Collider, Ray, Real, RigidBodyHandle, Vector};

use crate::{Movement, SensedVolume, Senses, WalkerState};

/// Volumes this far apart still touch, in metres for a default walker. Otherwise rounding would leave a dry seam.
const SEAM: Real = 0.02;
/// The surface is looked for up to this many heights above the feet. Any deeper is all the same.
const DEEPEST: Real = 3.0;

#[derive(Clone, Copy)]
pub(super) struct Water {
    /// The height of the surface above the feet.
    pub depth: Real,
    /// The body that the water is part of, and the current relative to that.
    pub body: Option<RigidBodyHandle>,
    pub current: Vector,
    /// How much of the walker's height is in the volume that those came from.
    wetted: Real,
}

impl Water {
    /// The water that the walker's axis is in, if any.
    #[inline]
    pub fn around(senses: &Senses<'_>, movement: &mut Movement<'_>) -> Option<Self> {
        let mut water: Option<Self> = None;
        let outcome = senses.each_volume(|volume| {
            if let Some(more) = Self::of(senses, &volume) {
                water = Some(water.map_or(more, |water| water.joined(more)));
            }
        });
        outcome.unwrap_or_else(|error| movement.fail(error));
        water
    }

    fn of(senses: &Senses<'_>, volume: &SensedVolume<'_>) -> Option<Self> {
        if !volume.surface.is_water() {
            return None;
        }
        let seam = SEAM * senses.scale();
        let is_swimming = senses.walker().state() == WalkerState::Swimming;
        // A swimmer stays in until all of it is out, or a current at the water's side would put it in and out.
        let reaches = [Some(seam), is_swimming.then_some(senses.walker().config().body.radius)].into_iter().flatten();
        let (ahead, left) = senses.up().any_orthonormal_pair();
        let around = reaches.flat_map(|reach| [ahead, left, -ahead, -left].map(|way| way * reach));
        let mut offsets = [Vector::ZERO].into_iter().chain(around);
        let (bottom, top) = offsets.find_map(|offset| span(senses, volume.sensor, senses.feet() + offset))?;
        let height = senses.walker().config().body.height;
        // Water that it is only reaching up into, from below, does not bear it.
        let is_in = top > 0.0 && (bottom < 0.5 * height || (bottom < height + seam && is_swimming));
        is_in.then_some(Self {
            depth: top,
            body: volume.sensor.parent(),
            current: volume.surface.velocity(),
            wetted: top.min(height) - bottom,
        })
    }

    fn joined(self, other: Self) -> Self {
        let main = if other.wetted > self.wetted { other } else { self };
        Self { depth: self.depth.max(other.depth), ..main }
    }
}

/// The heights above `base` between which an upright line is in a convex collider.
fn span(senses: &Senses<'_>, collider: &Collider, base: Vector) -> Option<(Real, Real)> {
    let up = senses.up();
    let length = DEEPEST * senses.walker().config().body.height;
    let cast = |ray: Ray| collider.shape().cast_ray(collider.position(), &ray, length, true);
    let bottom = cast(Ray::new(base, up))?;
    let top = length - cast(Ray::new(base + up * length, -up))?;
    Some((bottom, top))
}
