//! The two-bone solver.

use rapier3d::prelude::{Real, Rotation, Vector};

use crate::math::{flatten, rotation_by, turn_onto};
use crate::{Error, check};

/// The three joints of a leg or an arm, in any one frame.
///
/// ```
/// use footwork::Limb;
/// use rapier3d::prelude::Vector;
///
/// let straight = Limb::new([0.0, 1.0, 0.0], [0.0, 0.5, 0.0], [0.0, 0.0, 0.0]);
/// let bent = straight.reaching([0.0, 0.4, 0.0], Vector::NEG_Z)?;
/// assert!(bent.joint.abs_diff_eq(Vector::new(0.0, 0.7, -0.4), 1.0e-5));
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limb {
    /// The hip or the shoulder.
    pub root: Vector,
    /// The knee or the elbow.
    pub joint: Vector,
    /// The ankle or the wrist.
    pub end: Vector,
}

impl Limb {
    /// The limb as it is posed now, which gives its bones their lengths.
    pub fn new(root: impl Into<Vector>, joint: impl Into<Vector>, end: impl Into<Vector>) -> Self {
        Self { root: root.into(), joint: joint.into(), end: end.into() }
    }

    /// The same bones, with the end as near to `target` as they allow, and the joint out along `bend`.
    ///
    /// # Errors
    /// If a point or `bend` is not finite.
    pub fn reaching(self, target: impl Into<Vector>, bend: impl Into<Vector>) -> Result<Self, Error> {
        let (Self { root, joint, end }, target, bend) = (self, target.into(), bend.into());
        let arguments = [("root", root), ("joint", joint), ("end", end), ("target", target), ("bend", bend)];
        arguments.into_iter().try_for_each(|(name, value)| check::vector(name, value))?;

        let (upper, lower) = (root.distance(joint), joint.distance(end));
        let way = (target - root).try_normalize().or((end - root).try_normalize()).unwrap_or(Vector::NEG_Y);
        let span = root.distance(target).clamp((upper - lower).abs(), upper + lower);
        let along = if span > 0.0 { (upper * upper - lower * lower + span * span) / (2.0 * span) } else { 0.0 };
        let is_across = |side: &Vector| flatten(side.normalize_or_zero(), way).length() > LEAST_SINE;
        let side = [bend, joint - root].into_iter().find(is_across).unwrap_or(way.any_orthonormal_vector());
        let out = flatten(side, way).normalize() * (upper * upper - along * along).max(0.0).sqrt();
        Ok(Self { root, joint: root + way * along + out, end: root + way * span })
    }

    /// The least turns that take its upper and its lower bone onto those of `other`, in the frame of their points.
    pub fn turns_to(self, other: Self) -> [Rotation; 2] {
        let turn = |from: Vector, to: Vector| match from.try_normalize().zip(to.try_normalize()) {
            Some((from, to)) => {
                let (axis, angle) = turn_onto(from, to, from.any_orthonormal_vector());
                rotation_by(axis * angle)
            }
            None => Rotation::IDENTITY,
        };
        let upper = turn(self.joint - self.root, other.joint - other.root);
        [upper, turn(upper * (self.end - self.joint), other.end - other.joint) * upper]
    }
}

/// A `bend` that is within this sine of the limb's own line says nothing of where the joint goes.
const LEAST_SINE: Real = 1.0e-3;
