//! A foot's way through the air, from one spot to the next.

use rapier3d::prelude::*;

use super::body::Body;
use super::spot::Spot;
use crate::display::smoothing::eased;
use crate::math::flatten;

/// Uneven ground is measured at this many places along the way.
const SAMPLES: usize = 11;
/// Over that, the foot spends this share of its time at each end in going straight up or down.
const PLUMB_SHARE: Real = 0.14;
/// The toe dips by this many radians as it leaves, and rises by a part of that before it lands.
const ROLL: Real = 0.55;

#[derive(Clone, Copy, Debug)]
pub struct Swing {
    /// Where its way began as it was last aimed, which may be in the air.
    from: Spot,
    pub to: Spot,
    /// From 0 to 1, and the share of a stride that all of it takes.
    pub progress: Real,
    pub span: Real,
    /// The progress at which it was last aimed.
    aimed_at: Real,
    /// How high the foot must be above the straight way, if the ground is uneven.
    clearances: Option<[Real; SAMPLES]>,
    /// The share of its time at each end that it goes straight up or down. It is fixed as the foot lifts.
    plumb: Real,
    /// From 0 at a walk to 1 at a sprint.
    haste: Real,
}

impl Swing {
    /// From a sole that is at `from`, to a spot near to `wanted`, if there is one.
    pub fn begin(body: &Body<'_>, from: Pose, wanted: Vector, span: Real, haste: Real) -> Option<Self> {
        let (to, is_even) = Spot::find(body, Some(from), wanted)?;
        let clearances = (!is_even).then(|| clearances(body, from.translation, to.sole.translation));
        let plumb = if is_even { 0.0 } else { PLUMB_SHARE * (1.0 - 0.5 * haste) };
        Some(Self { from: to.moved_to(from), to, progress: 0.0, span, aimed_at: 0.0, clearances, plumb, haste })
    }

    pub fn is_over_even_ground(&self) -> bool {
        self.clearances.is_none()
    }

    /// Makes for a spot near to `wanted`, if there is one, from where it is now.
    pub fn aim(&mut self, body: &Body<'_>, wanted: Vector) {
        let from = self.on_way(body);
        let Some((to, is_even)) = Spot::find(body, Some(from), wanted) else { return };
        if to.sole.translation.distance(self.to.sole.translation) >= 0.01 * body.leg {
            self.clearances = (!is_even).then(|| clearances(body, from.translation, to.sole.translation));
            (self.from, self.aimed_at) = (to.moved_to(from), self.progress);
        }
        self.to = to;
    }

    /// Returns whether the ground at both ends is still there.
    #[inline]
    pub fn follow_ground(&mut self, body: &Body<'_>) -> bool {
        self.from.follow_ground(body) && self.to.follow_ground(body)
    }

    #[inline]
    pub fn sole(&self, body: &Body<'_>) -> Pose {
        // A parabola, and a line from 1 down to −1.
        let (arch, early) = (4.0 * self.progress * (1.0 - self.progress), 1.0 - 2.0 * self.progress);
        // Over steps it is high already, and its toe has less room.
        let (lift, roll) = if self.plumb > 0.0 { (0.6 * body.lift, 0.3 * ROLL) } else { (body.lift, ROLL) };
        let arc = lift * arch * (1.0 + 1.5 * self.haste * (1.0 + 0.6 * early));
        let roll = roll * arch * (early + 0.5) * (1.0 + self.haste);
        // The end that dips must not go into the ground.
        let height = arc.max(body.half_foot * roll.abs());
        let on_way = self.on_way(body);
        let dip = Rotation::from_xyzw(-0.5 * roll, 0.0, 0.0, 1.0).normalize();
        Pose::from_parts(on_way.translation + body.up * height, on_way.rotation * dip)
    }

    /// Where it would be if it only just cleared the ground.
    #[inline]
    fn on_way(&self, body: &Body<'_>) -> Pose {
        let (from, to) = (&self.from.sole, &self.to.sole);
        let before = self.share_covered(self.aimed_at);
        let share = (self.share_covered(self.progress) - before) / (1.0 - before).max(Real::EPSILON);
        let over_steps = self.clearances.map_or(0.0, |heights| {
            let place = share * (SAMPLES - 1) as Real;
            let index = (place as usize).min(SAMPLES - 2);
            let height = heights[index] + (heights[index + 1] - heights[index]) * (place - index as Real);
            let from_ends = (self.progress - self.aimed_at).min(1.0 - self.progress);
            height.max(0.0) * eased(from_ends / self.plumb.max(0.5 * PLUMB_SHARE))
        });
        let position = from.translation.lerp(to.translation, share) + body.up * over_steps;
        Pose::from_parts(position, from.rotation.lerp(to.rotation, share))
    }

    /// How much of the whole way it has gone at `progress`.
    fn share_covered(&self, progress: Real) -> Real {
        let moving = ((progress - self.plumb) / (1.0 - 2.0 * self.plumb)).clamp(0.0, 1.0);
        // A runner's foot must keep up with its hips.
        eased(moving) + (moving - eased(moving)) * 0.6 * self.haste
    }
}

/// For each of some even places on the straight way, how far above that the highest ground within a foot of it is.
fn clearances(body: &Body<'_>, from: Vector, to: Vector) -> [Real; SAMPLES] {
    let spacing = flatten(to - from, body.up).length() / (SAMPLES - 1) as Real;
    let place = |index: usize| from.lerp(to, index as Real / (SAMPLES - 1) as Real);
    let heights: [Real; SAMPLES] = std::array::from_fn(|index| {
        let is_end = index == 0 || index == SAMPLES - 1;
        let ground = (!is_end).then(|| body.senses.ground_under(place(index), 0.5 * body.leg)).flatten();
        (ground.map_or(place(index), |ground| ground.point) - from).dot(body.up)
    });
    // A riser may be anywhere between two places.
    let window = 1 + (0.5 + body.half_foot / spacing.max(Real::MIN_POSITIVE)).min(SAMPLES as Real) as usize;
    std::array::from_fn(|index| {
        let near = &heights[index.saturating_sub(window)..(index + window + 1).min(SAMPLES)];
        near.iter().copied().fold(Real::MIN, Real::max) - (place(index) - from).dot(body.up)
    })
}
