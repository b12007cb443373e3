//! The geometry of a ladder, as the walker meets it.

use rapier3d::prelude::{ColliderHandle, Real, Vector};

use super::hold::stand_off;
use crate::math::{flatten, within};
use crate::{SensedVolume, Senses};

/// A ladder is taken to be no thicker than twice this, in radii. The rest of a deep sensor is only for catching.
const HALF_THICKNESS: Real = 0.33;

/// Lengths are from the walker, as it is now.
#[derive(Clone, Copy)]
pub(super) struct Rails {
    pub collider: ColliderHandle,
    /// The unit vectors up it, and across it.
    pub along: Vector,
    pub across: Vector,
    /// The level unit vector out of the side that is climbed.
    pub normal: Vector,
    /// How far out along `normal` the walker is from where it would climb, and from the middle of the ladder.
    pub gap: Real,
    pub offset: Real,
    /// How far along `across` it is from the middle.
    pub aside: Real,
    pub half_width: Real,
    pub half_thickness: Real,
    /// The heights of the ends, above the feet.
    pub bottom: Real,
    pub top: Real,
}

impl Rails {
    /// The ladder that fills the box of `volume`, seen from the side that `side` points out of.
    pub fn of(senses: &Senses<'_>, volume: &SensedVolume<'_>, side: Vector) -> Option<Self> {
        let config = senses.walker().config();
        let up = senses.up();
        let bounds = volume.sensor.shape().compute_local_aabb();
        let pose = volume.sensor.position();
        let mut axes = [0, 1, 2].map(|axis| (pose.rotation * Vector::AXES[axis], bounds.half_extents()[axis]));
        axes.sort_by(|a, b| a.0.dot(up).abs().total_cmp(&b.0.dot(up).abs()));
        axes[..2].sort_by(|a, b| a.1.total_cmp(&b.1));
        let [(face, half_thickness), (across, half_width), (along, half_length)] = axes;
        let along = along * along.dot(up).signum();
        let face = face * face.dot(side).signum();

        let from_centre = senses.feet() - pose * bounds.center();
        let (normal, level_share) = flatten(face, up).normalize_and_length();
        // On a ladder that leans, one end of the capsule is the nearer.
        let ends = [config.ground.step_height + config.body.radius, config.body.height - config.body.radius];
        let [knee, neck] = ends.map(|height| (from_centre + up * height).dot(face));
        let wanted = stand_off(senses) + half_thickness.min(HALF_THICKNESS * config.body.radius);
        let middle = -from_centre.dot(up);
        let half_rise = half_length * along.dot(up);
        (level_share > 0.0 && half_length.is_finite()).then_some(Self {
            collider: volume.collider,
            along,
            across,
            normal,
            gap: (knee.min(neck) - wanted) / level_share,
            offset: knee / level_share,
            aside: from_centre.dot(across),
            half_width,
            half_thickness,
            bottom: middle - half_rise,
            top: middle + half_rise,
        })
    }

    /// Whether the walker's centre is no more than `margin` beyond either edge.
    pub fn is_abreast(&self, margin: Real) -> bool {
        self.aside.abs() <= self.half_width + margin
    }

    /// One ladder, made of this and another in line with it.
    pub fn joined(self, other: Self) -> Self {
        let distance = |rails: &Self| rails.bottom.max(-rails.top).max(0.0) + rails.gap.abs();
        let nearer = if distance(&other) < distance(&self) { other } else { self };
        Self { bottom: self.bottom.min(other.bottom), top: self.top.max(other.top), ..nearer }
    }

    /// The move along `across` that is nearest to `wanted` and leaves a body of this radius on the rungs.
    pub fn sidestep(&self, wanted: Real, radius: Real) -> Real {
        within(self.aside + wanted, (self.half_width - radius).max(0.0)) - self.aside
    }
}
