//! Stepping aside, or backing out, for someone who walks into a navigator that has stopped.
//!
//! It looks round only once rapier has found something astir right beside it, so one that is asleep costs little.

use rapier3d::glamx::Vec2;
use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::avoidance::INTERVAL;
use super::crowd::{Crowd, Disc, KeptOff, Manner};
use super::terrain::Terrain;
use crate::Senses;
use crate::check::is_sane;

/// It keeps out of the way of one that would reach it within this many seconds, and stays aside for this many more.
pub(super) const WARNING_TIME: Real = 0.4;
const HOLDING_TIME: Real = 0.3;
/// It looks this many radii round. One whose side is within this many touches it: navigators stop further off, unless they nudge.
const SIGHT: Real = 9.0;
const TOUCHING: Real = 0.065;
/// It is out of the way once the other would pass it by this many radii.
const PASSING_GAP: Real = 0.12;
/// One that is slower than this many m/s, for a default walker, is not coming, unless it leans on the navigator.
const COMING: Real = 0.25;
/// It leaves the other's line at this rate, in 1/s.
const LEAVING_RATE: Real = 8.0;
/// With no room to either side, it backs out this many times as fast as the other comes, and at least this share of its speed.
const BACKING: Real = 1.2;
const LEAST_BACKING: Real = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct MakingWay {
    /// Whom it is making way for, and for how many seconds more.
    for_body: Option<RigidBodyHandle>,
    seconds_left: Real,
    velocity: Vector,
    next_look_in: Real,
}

impl MakingWay {
    /// Whether it is making way, or has cause to look whether it should.
    pub fn is_wanted(&self, senses: &Senses<'_>) -> bool {
        let (view, own) = (senses.view(), senses.walker().collider());
        let is_astir = |handle| {
            let body = view.colliders().get(handle).and_then(|collider| view.bodies().get(collider.parent()?));
            body.is_some_and(|body| body.is_dynamic() && !body.is_sleeping())
        };
        let mut pairs = view.contacts_of(own);
        self.for_body.is_some()
            || pairs.any(|pair| is_astir(if pair.collider1 == own { pair.collider2 } else { pair.collider1 }))
    }

    /// The velocity to go at, for as long as it makes way. It does not wait for a touch from one that is `expected`.
    pub fn velocity(
        &mut self,
        terrain: &Terrain<'_>,
        clearance: Real,
        expected: Option<RigidBodyHandle>,
        kept_off: Option<KeptOff>,
    ) -> Option<Vector> {
        let (senses, radius) = (terrain.senses, terrain.senses.walker().config().body.radius);
        self.next_look_in -= senses.dt();
        self.seconds_left = (self.seconds_left - senses.dt()).max(0.0);
        if self.next_look_in <= 0.5 * senses.dt() {
            self.next_look_in = INTERVAL;
            let is_watching = self.for_body.or(expected).is_some();
            let crowd = Crowd::look(terrain, if is_watching { SIGHT * radius } else { 2.0 * radius }, clearance, None);
            let is_heeded =
                |disc: &&Disc| disc.gap < TOUCHING * radius || [self.for_body, expected].contains(&Some(disc.body));
            let asking =
                crowd.discs.iter().filter(is_heeded).find_map(|disc| Some((disc, out_of_way_of(&crowd, disc)?)));
            // One that has only just got clear must not go back into the line of one that has yet to pass.
            if let Some((disc, _)) = asking.filter(|(_, wanted)| *wanted != Vec2::ZERO || self.for_body.is_some()) {
                (self.for_body, self.seconds_left) = (Some(disc.body), HOLDING_TIME);
            }
            // It passes the request on only if it is itself being pressed.
            let (nudges, wanted) = asking.map_or((false, Vec2::ZERO), |(disc, wanted)| (disc.gap < clearance, wanted));
            self.velocity = if wanted == Vec2::ZERO {
                Vector::ZERO
            } else {
                crowd.level.to_world(crowd.allowed(
                    wanted,
                    if nudges { Manner::Nudging } else { Manner::Polite },
                    kept_off,
                ))
            };
        }
        self.for_body.take_if(|_| self.seconds_left == 0.0);
        self.for_body.map(|_| self.velocity)
    }

    pub fn is_moving(&self) -> bool {
        self.velocity != Vector::ZERO
    }

    pub fn is_sane(&self) -> bool {
        is_sane(self.velocity) && self.next_look_in <= INTERVAL && self.seconds_left <= HOLDING_TIME
    }
}

/// The velocity that lets `disc` by, if that is coming. It is zero once the navigator is out of its line.
fn out_of_way_of(crowd: &Crowd<'_>, disc: &Disc) -> Option<Vec2> {
    let terrain = crowd.terrain;
    let least = COMING * terrain.senses.scale();
    let is_leaning =
        disc.gap < TOUCHING * terrain.senses.walker().config().body.radius && disc.facing.dot(disc.offset) < 0.0;
    let (way, speed) = match disc.velocity.normalize_and_length() {
        (way, speed) if speed > least => (way, speed),
        _ if is_leaning => (disc.facing, least),
        _ => return None,
    };
    let (ahead, aside) = disc.place_on_line(way);
    if ahead <= 0.0 || disc.gap > WARNING_TIME * speed + crowd.clearance {
        return None;
    }
    let passing = disc.radius + PASSING_GAP * terrain.senses.walker().config().body.radius;
    let needed = |side: Real| passing - side * aside;
    if needed(aside.signum()) <= 0.0 {
        return Some(Vec2::ZERO);
    }
    let has_room = |side: &Real| terrain.edge_along(crowd.level.to_world(way.perp() * *side), needed(*side)).is_none();
    Some(match [aside.signum(), -aside.signum()].into_iter().find(has_room) {
        Some(side) => way.perp() * (side * (needed(side) + crowd.clearance) * LEAVING_RATE) + way * (0.2 * speed),
        None => (way + way.perp() * (0.2 * aside.signum())) * (BACKING * speed).max(LEAST_BACKING * terrain.top_speed),
    })
}
