//! Looking before it leaps, and taking turns at a link.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Real, Vector};

use super::crowd::has_right_of_way;
use super::goal::STANDING;
use super::obstacles::obstacles_near;
use super::pace::{pace_of, surface_underfoot};
use super::trip::Trip;
use crate::LinkKind;
use crate::math::{LevelAxes, flatten};
use crate::nav::link::Link;
use crate::nav::mesh::Traveller;

/// Beside others, it leaps from up to this many radii along the edge, if the mesh is within this many radii of both ends.
const FURTHEST_ALONG: Real = 5.0;
const ON_MESH: Real = 0.4;
/// Another walker is in its way if their sides would be within this many radii.
const ELBOW_ROOM: Real = 0.4;
/// It does not jump if another will get to the far end within this many seconds.
const LEAP_TIME: Real = 1.0;
/// It follows another along a ladder once that is this many heights ahead.
const LADDER_SPACING: Real = 1.5;
/// It waits this many seconds for one that stands at the far end.
const WAITING_TIME: Real = 1.5;

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Turn {
    Go,
    Wait,
    /// Someone needs the place where it would start.
    StandBack,
    /// Someone stays in its way, so another link may be better.
    Taken,
}

/// Whether it may take `link` now. A leap is moved along its edge to where the walker is, if others want the start too.
pub(super) fn turn_at(trip: &Trip<'_>, link: Link) -> (Link, Turn) {
    if link.kind == LinkKind::Game {
        return (link, Turn::Go);
    }
    let (turn, is_busy) = among_walkers(trip, &link);
    let moved = (is_busy || turn != Turn::Go).then(|| moved_along(trip, link)).flatten();
    let moved = moved.map(|moved| (moved, among_walkers(trip, &moved).0));
    moved.filter(|(_, its_turn)| *its_turn <= turn).unwrap_or((link, turn))
}

fn moved_along(trip: &Trip<'_>, link: Link) -> Option<Link> {
    let (senses, config) = (trip.terrain.senses, trip.terrain.senses.walker().config());
    let onward = flatten(link.to - link.from, senses.up()).try_normalize()?;
    let shift = flatten(senses.feet() - link.from, senses.up()).reject_from_normalized(onward);
    let is_leap =
        link.id.is_none() && link.kind != LinkKind::Ladder && shift.length() < FURTHEST_ALONG * config.body.radius;
    let moved = |end: Vector| {
        let stand = trip.terrain.stand_at(end + shift)?;
        (stand.distance(end + shift) < ON_MESH * config.body.radius).then_some(stand)
    };
    let (from, to) = is_leap.then(|| moved(link.from).zip(moved(link.to)))??;
    // Nothing has been baked between these two, so it looks along the higher one's level.
    let over = |end: Vector| {
        end + senses.up() * ((from - end).dot(senses.up()).max((to - end).dot(senses.up())) + 0.5 * config.body.height)
    };
    let is_clear = [-1.0, 0.0, 1.0].into_iter().all(|side: Real| {
        let beside = onward.cross(senses.up()) * (side * 0.9 * config.body.radius);
        senses.cast_ray(over(from) + beside, onward, over(from).distance(over(to))).is_none()
    });
    let moved = Link { from, to, ..link };
    (is_clear && trip.placed.can_take(&trip.chosen.traveller, &moved)).then_some(moved)
}

/// Its turn as far as other walkers go, and whether any is by the start.
fn among_walkers(trip: &Trip<'_>, link: &Link) -> (Turn, bool) {
    let (senses, body) = (trip.terrain.senses, trip.terrain.senses.walker().config().body);
    let (up, level) = (senses.up(), LevelAxes::shared(senses.up()));
    let (span, rise) = (level.project(link.to - link.from), (link.to - link.from).dot(up));
    let (onward, length) = (span.normalize_or_zero(), span.length());
    let own_distance = level.project(senses.feet() - link.from).length();
    let base = link.from.midpoint(link.to) - up * (0.5 * rise.abs() + body.radius);
    let (mut worst, mut is_busy) = (Turn::Go, false);
    senses.each_movable(base, 0.5 * length + 5.0 * body.radius, rise.abs() + 2.0 * body.height, |movable| {
        let Some(other) = senses.as_neighbour(movable).filter(|other| other.is_walker) else { return };
        let place = level.project(senses.feet() - link.from + other.offset);
        let height = (other.rigid_body.translation() - link.from).dot(up);
        let velocity = other.rigid_body.linvel() - senses.walker().ground_velocity();
        let is_level = velocity.dot(up).abs() < 6.0 * STANDING * senses.scale();
        let is_standing = is_level && flatten(velocity, up).length() < STANDING * senses.scale();
        let room = other.radius + (1.0 + ELBOW_ROOM) * body.radius;
        let is_at =
            |end: Vec2, its_height: Real| place.distance(end) < room && (height - its_height).abs() < body.radius;
        let is_on_line = place.distance(onward * place.dot(onward).clamp(0.0, length)) < room;
        let is_under_ladder = link.kind == LinkKind::Ladder && rise > 0.0 && is_level;
        let is_by_start = height.abs() < body.radius && (place.dot(onward) < body.radius || is_under_ladder);
        is_busy |= is_by_start && place.length() < FURTHEST_ALONG * body.radius;
        let facing = level.project(*other.rigid_body.rotation() * body.local_forward);
        let is_opposed = facing.dot(onward) < -0.3 && !other.rigid_body.is_sleeping();
        let will_be_at_end = || {
            let walk = level.project(velocity) * LEAP_TIME;
            let share = (span - place).dot(walk) / walk.length_squared().max(Real::MIN_POSITIVE);
            share > 0.0
                && (height - rise).abs() < body.radius
                && !is_by_start
                && (place + walk * share.min(1.0)).distance(span) < room
        };

        let turn = if is_at(span, rise) {
            let waits = if link.kind == LinkKind::Ladder { WAITING_TIME } else { 2.0 * WAITING_TIME };
            let has_stopped_there = other.rigid_body.is_sleeping() || (is_standing && trip.stalled_for > waits);
            match () {
                // It can ask the other to make way only by touching it, which over a pit would be its end.
                () if has_stopped_there && !is_over_pit(trip, link) => Turn::Go,
                () if is_opposed && !has_right_of_way(onward, facing) && !has_stopped_there => Turn::StandBack,
                () if !is_standing || trip.stalled_for <= WAITING_TIME => Turn::Wait,
                () => Turn::Taken,
            }
        } else if link.kind == LinkKind::Jump && will_be_at_end() {
            Turn::Wait
        } else if is_by_start {
            // One that had stopped there and now makes way is not queueing, and would come back if it were waited for.
            let is_stepping_aside =
                onward.perp_dot(level.project(velocity)) * onward.perp_dot(place).signum() > STANDING * senses.scale();
            let is_first = is_at(Vec2::ZERO, 0.0)
                && !is_stepping_aside
                && place.length() < own_distance
                && !is_standing
                && facing.dot(onward) > 0.0
                && trip.stalled_for < WAITING_TIME;
            if is_first { Turn::StandBack } else { Turn::Go }
        } else if !is_on_line || link.kind == LinkKind::Walk || height < rise.min(0.0) - body.radius {
            Turn::Go
        } else if link.kind == LinkKind::Ladder {
            let is_leaving = velocity.dot(up) * rise > 0.0 && !is_standing;
            match is_leaving {
                true if height.abs() > LADDER_SPACING * body.height => Turn::Go,
                _ if is_standing && trip.stalled_for > 2.0 * WAITING_TIME => Turn::Taken,
                _ => Turn::StandBack,
            }
        } else if is_standing && trip.stalled_for > WAITING_TIME {
            Turn::Taken
        } else if is_opposed {
            Turn::StandBack
        } else {
            Turn::Wait
        };
        worst = if turn > worst { turn } else { worst };
    });
    (worst, is_busy)
}

fn is_over_pit(trip: &Trip<'_>, link: &Link) -> bool {
    let senses = trip.terrain.senses;
    let depth = (link.to - link.from).dot(senses.up()).abs() + senses.walker().config().ground.step_height;
    let over = |share: Real| link.from.lerp(link.to, share) + senses.up() * (0.5 * depth);
    link.kind == LinkKind::Jump
        && [0.25, 0.5, 0.75].into_iter().any(|share| senses.ground_under(over(share), 1.5 * depth).is_none())
}

/// Whether the world is as the mesh has it: there is ground to land on, nothing has been put in the way, and the ground
/// that it leaves from lets it get up speed.
pub(super) fn is_as_baked(trip: &Trip<'_>, link: &Link) -> bool {
    let (senses, config) = (trip.terrain.senses, trip.terrain.senses.walker().config());
    if matches!(link.kind, LinkKind::Game | LinkKind::Walk) {
        return true;
    }
    let leeway = config.ground.step_height.max(config.body.radius);
    let has_ground = senses.ground_under(link.to + senses.up() * (0.5 * leeway), 2.0 * leeway).is_some()
        || trip.terrain.is_water_at(link.to);

    let level = LevelAxes::shared(senses.up());
    let (span, rise) = (level.project(link.to - link.from), (link.to - link.from).dot(senses.up()));
    // It goes across at the level of the higher end, and is at that of the far end once it is there.
    let is_free = [(rise.max(0.0), Vec2::ZERO), (rise, span * 0.99)].into_iter().all(|(height, from)| {
        let obstacles = obstacles_near(
            trip.terrain,
            link.from + senses.up() * height,
            span.length() + config.body.radius,
            trip.goal.body,
        );
        obstacles.iter().all(|it| it.outline.entry(from, span, 0.7 * config.body.radius).is_none())
    });
    let traction = surface_underfoot(senses).and_then(|surface| surface.traction());
    let traveller = Traveller { speed: trip.terrain.top_speed * pace_of(senses), traction, ..trip.chosen.traveller };
    has_ground && is_free && trip.placed.can_take(&traveller, link)
}
