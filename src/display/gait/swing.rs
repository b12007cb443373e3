//! A foot's way through the air, from one spot to the next.

use rapier3d::prelude::*;

use super::body::Body;
use super::spot::Spot;
use crate::display::smoothing::eased;
use crate::math::{PI, flatten, rotation_by, sin_cos};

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
    pub fn begin(body: &Body<'_>, from: Spot, wanted: Vector, span: Real, haste: Real) -> Option<Self> {
        let mut swing =
            Self { from, to: from, progress: 0.0, span, aimed_at: 0.0, clearances: None, plumb: 0.0, haste };
        swing.aim(body, wanted)?;
        swing.plumb = if swing.is_over_even_ground() { 0.0 } else { PLUMB_SHARE * (1.0 - 0.5 * haste) };
        Some(swing)
    }

    pub fn is_over_even_ground(&self) -> bool {
        self.clearances.is_none()
    }

    /// Makes for a spot near to `wanted`, if there is one, from where it is now.
    pub fn aim(&mut self, body: &Body<'_>, wanted: Vector) -> Option<()> {
        let (view, from) = (body.senses.view(), self.on_way(body)?);
        let (to, is_even) = Spot::find(body, Some(from), wanted)?;
        let end = to.placed(view)?.sole.translation;
        let is_same_way = self.progress > 0.0 && end.distance(self.to.placed(view)?.sole.translation) < 0.01 * body.leg;
        if !is_same_way {
            self.clearances = (!is_even).then(|| clearances(body, from.translation, end));
            (self.from, self.aimed_at) = (to.moved_to(view, from)?, self.progress);
        }
        self.to = to;
        Some(())
    }

    pub fn slide(&mut self, body: &Body<'_>, collider: ColliderHandle, shift: Vector) {
        for spot in [&mut self.from, &mut self.to].into_iter().filter(|spot| spot.collider == collider) {
            spot.slide(body.senses.view(), shift);
        }
    }

    /// It is `None` if the ground at either end has gone.
    pub fn sole(&self, body: &Body<'_>) -> Option<Pose> {
        let (sin, cos) = sin_cos(PI * self.progress);
        // Over steps it is high already, and its toe has less room.
        let (lift, roll) = if self.plumb > 0.0 { (0.6 * body.lift, 0.3 * ROLL) } else { (body.lift, ROLL) };
        let arc = lift * sin * (1.0 + 1.5 * self.haste * (1.0 + 0.6 * cos));
        let roll = roll * sin * (cos + 0.5) * (1.0 + self.haste);
        // The end that dips must not go into the ground.
        let height = arc.max(body.half_foot * roll.abs());
        let on_way = self.on_way(body)?;
        Some(Pose::from_parts(on_way.translation + body.up * height, on_way.rotation * rotation_by(Vector::X * -roll)))
    }

    /// Where it would be if it only just cleared the ground.
    fn on_way(&self, body: &Body<'_>) -> Option<Pose> {
        let view = body.senses.view();
        let (from, to) = (self.from.placed(view)?.sole, self.to.placed(view)?.sole);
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
        Some(Pose::from_parts(position, from.rotation.lerp(to.rotation, share)))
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
