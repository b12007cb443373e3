//! Following a ledge with the hands, along it and round its corners.

use rapier3d::prelude::{Real, Vector};

use super::hold::{is_climbable, stand_off};
use super::stick::AT_HOLD;
use crate::math::flatten;
use crate::{Movement, SensedPoint, Senses};

/// How far beyond its body it reaches, in radii.
pub(super) const ARM: Real = 0.5;
/// How far a ledge may rise or fall within a radius along it, in radii.
const MOST_SLANT: Real = 0.8;
/// How far over the lip it feels for a wall across its way, in radii.
const FINGERS: Real = 0.1;
/// The ledge must go on for a radius, which is tried in this many steps.
const STEPS_AHEAD: u8 = 3;
/// It looks for an inside corner this share of its stride towards its own wall, which leaves that wall out.
const INWARD: Real = 0.35;
/// A lip whose normal is within this cosine of its own is in line.
const IN_LINE: Real = 0.98;

/// Where the feet hang, with the top of the head level with the lip.
pub(super) fn feet_under(senses: &Senses<'_>, lip: Vector, normal: Vector) -> Vector {
    lip + normal * stand_off(senses) - senses.up() * senses.walker().config().body.height
}

/// The hold that is `stride` to the right of `hands`, unless the ledge soon ends or the way is blocked.
pub(super) fn shimmy(
    senses: &Senses<'_>,
    movement: &mut Movement<'_>,
    hands: &SensedPoint,
    stride: Real,
) -> Option<SensedPoint> {
    let radius = senses.walker().config().body.radius;
    // The hands must not run on ahead of a body that something has stopped.
    let side = senses.up().cross(hands.normal) * stride.signum();
    let lead = (hands.point - senses.feet()).dot(side);
    // A ledge that ends at a wall would seem to go on round its own corner, into that.
    let above = hands.point + (senses.up() * MOST_SLANT - hands.normal * FINGERS) * radius;
    let meets_wall =
        || senses.cast_ray(above, side, radius + stride.abs()).is_some_and(|it| it.normal.dot(side) < -AT_HOLD);
    if stride == 0.0 || lead > ARM * radius || meets_wall() {
        return None;
    }
    let next = step_along(senses, movement, hands, stride)?;
    let step = (radius / Real::from(STEPS_AHEAD)).copysign(stride);
    let ahead = (0..STEPS_AHEAD).try_fold(next, |lip, _| step_along(senses, movement, &lip, step))?;
    let has_room = || senses.has_room(feet_under(senses, ahead.point, ahead.normal), false);
    (ahead.normal.dot(hands.normal) > IN_LINE || has_room()).then_some(next)
}

/// Like [`lip_along`], but it takes to a ledge that turns in across its way.
fn step_along(
    senses: &Senses<'_>,
    movement: &mut Movement<'_>,
    hands: &SensedPoint,
    distance: Real,
) -> Option<SensedPoint> {
    let side = senses.up().cross(hands.normal) * distance.signum();
    let reach = (side - hands.normal * INWARD).normalize() * stand_off(senses);
    let across = lip_from(senses, movement, hands, distance, reach).filter(|lip| lip.normal.dot(side) < 0.0);
    across.or_else(|| lip_along(senses, movement, hands, distance))
}

/// The nearest lip to a body that has moved `distance` to the right of `hands`. Past a corner, that is the corner itself.
pub(super) fn lip_along(
    senses: &Senses<'_>,
    movement: &mut Movement<'_>,
    hands: &SensedPoint,
    distance: Real,
) -> Option<SensedPoint> {
    let reach = stand_off(senses) + ARM * senses.walker().config().body.radius;
    lip_from(senses, movement, hands, distance, -hands.normal * reach)
}

fn lip_from(
    senses: &Senses<'_>,
    movement: &mut Movement<'_>,
    hands: &SensedPoint,
    distance: Real,
    reach: Vector,
) -> Option<SensedPoint> {
    let (up, slant) = (senses.up(), MOST_SLANT * senses.walker().config().body.radius);
    let from = hands.point + hands.normal * stand_off(senses) + up.cross(hands.normal) * distance + up * slant;
    let lip = senses.ledge(from, reach, 2.0 * slant)?;
    // On a ledge that slants, the nearest point is a little uphill. Following that would carry the walker along.
    let uphill = flatten(lip.point - from, up).reject_from_normalized(lip.normal);
    is_climbable(senses, movement, lip.collider).then_some(SensedPoint { point: lip.point - uphill, ..lip })
}
