//! Two that meet where they cannot pass. The one that is nearer to room behind it backs out.
//!
//! Both work that out from the mesh, so they agree. It sends a whole queue the same way, however the passage bends.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Real, Vector};

use super::crowd::{has_right_of_way, share_of};
use super::samples::{Sample, samples_along};
use super::terrain::Terrain;
use crate::math::{LevelAxes, flatten, sin_cos};

/// Two can pass where the mesh is this many radii across.
const PASSING_ROOM: Real = 2.2;
/// It looks for room every this many radii, along this many walks. Distances that differ by less than this many are even.
const SAMPLE_SPACING: Real = 1.0;
const MOST_SAMPLES: usize = 200;
const MOST_WALKS: usize = 12;
const EVEN: Real = 3.0;
/// A walk leads ahead if, by this many of those places, it is within this cosine of its path.
const FIRST_SAMPLES: usize = 4;
const SAME_WAY: Real = 0.5;
/// It stands from this many radii out of the passage to twice that, at one of these angles to it in radians.
const STANDING_OFF: Real = 5.0;
const ASIDE: [Real; 3] = [1.2, 0.7, 0.0];

/// Each has the place to back out to, if there is one.
pub(super) enum Verdict {
    CanPass,
    Holds(Option<Vector>),
    BacksOut(Vector),
}

/// `to_other` is from its feet to those of the one that it faces, and `path` is its own next corners.
pub(super) fn judge(terrain: &Terrain<'_>, to_other: Vector, path: &[Vector]) -> Verdict {
    let (senses, radius) = (terrain.senses, terrain.senses.walker().config().body.radius);
    let has_room_at = |point: Vector| terrain.is_as_wide_as(point, PASSING_ROOM * radius);
    let (way, gap) = to_other.normalize_and_length();
    let has_other_room = match [Vector::ZERO, to_other].map(|offset| has_room_at(senses.feet() + offset)) {
        [Some(false), Some(has_room)] => has_room,
        [Some(true), Some(false)] => {
            return Verdict::BacksOut(refuge_beyond(
                terrain,
                Sample { point: senses.feet(), distance: 0.0, onward: -way },
            ));
        }
        _ => return Verdict::CanPass,
    };
    let walks = terrain.walks_to_width(PASSING_ROOM * radius, MOST_WALKS);
    let samples = |walk| samples_along(senses.feet(), walk, SAMPLE_SPACING * radius).take(MOST_SAMPLES);
    let setting_out =
        |walk| samples(walk).take(FIRST_SAMPLES).last().map_or(Vector::ZERO, |it| it.point - senses.feet());
    let (mut behind, mut ahead) = (None, None);
    for walk in &walks {
        let is_ahead = setting_out(walk).normalize_or_zero().dot(setting_out(path).normalize_or(way)) > SAME_WAY;
        let (exit, from) = if is_ahead { (&mut ahead, gap) } else { (&mut behind, 0.0) };
        *exit = exit.or_else(|| samples(walk).find(|it| it.distance >= from && has_room_at(it.point) == Some(true)));
    }
    let Some(behind) = behind else { return Verdict::Holds(None) };
    let lead = ahead.map_or(Real::MAX, |ahead| ahead.distance - gap) - behind.distance;
    let level_way = LevelAxes::shared(senses.up()).project(way);
    let backs_out = !has_other_room
        && if lead.abs() < EVEN * radius { !has_right_of_way(level_way, -level_way) } else { lead > 0.0 };
    let refuge = refuge_beyond(terrain, behind);
    if backs_out { Verdict::BacksOut(refuge) } else { Verdict::Holds(Some(refuge)) }
}

/// A place to one side of the passage's mouth.
fn refuge_beyond(terrain: &Terrain<'_>, exit: Sample) -> Vector {
    let (senses, level) = (terrain.senses, LevelAxes::shared(terrain.senses.up()));
    let (share, radius) = (share_of(senses), senses.walker().config().body.radius);
    let onward = level.project(flatten(exit.onward, senses.up())).normalize_or(Vec2::X);
    let (length, side) = (STANDING_OFF * (1.0 + share) * radius, if (share * 8.0).fract() < 0.5 { 1.0 } else { -1.0 });
    let ends = ASIDE.into_iter().flat_map(|angle| [side * angle, -side * angle]).map(|angle| {
        let (sin, cos) = sin_cos(angle);
        terrain.end_from(exit.point, level.to_world(Vec2::new(cos, sin).rotate(onward)), length)
    });
    let further = |best: Vector, next: Vector| {
        if next.distance(exit.point) > best.distance(exit.point) + radius { next } else { best }
    };
    ends.reduce(further).unwrap_or(exit.point)
}
