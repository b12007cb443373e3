//! The walkers and loose things round a navigator, as discs in the level plane, and the velocities that keep off them.

use arrayvec::ArrayVec;
use rapier3d::glamx::{Vec2, Vec3A};
use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::bodies::is_loose;
use super::obstacles::is_light;
use super::pace::braking;
use super::terrain::Terrain;
use crate::math::{HalfPlane, LevelAxes, flatten, greater, lesser, nearest_within, turned};
use crate::{Controller, Neighbour, Senses};

pub(super) const MOST_NEIGHBOURS: usize = 10;
/// Facings that are within this cosine of its way go with it, and those beyond this one go against it.
pub(super) const ALONG: Real = 0.3;
pub(super) const AGAINST: Real = -0.15;
/// One that is beside it, to within this sine, is abreast.
const ABREAST: Real = 0.45;
/// It closes no gap in less than this many seconds, beyond this share of the speed at which the other is getting away.
const CLOSING_TIME: Real = 0.15;
const FOLLOWING_SHARE: Real = 0.82;
/// In a crush it keeps only this share of its clearance.
const LEAST_CLEARANCE: Real = 0.2;
/// It comes no nearer to an edge than it would go in this many seconds, and heeds this many edges.
const EDGE_TIME: Real = 0.12;
const MOST_EDGES: usize = 2;
/// One that moves at under this many m/s, for a default walker, is standing still. Those in a jam shuffle faster.
const STILL: Real = 0.02;
/// For a default walker, a nudge comes within this many metres, this many times as fast as usual, and a push is at this many m/s.
const NUDGING_GAP: Real = 0.012;
const NUDGING_HASTE: Real = 1.3;
const PUSHING_SPEED: Real = 0.6;
/// Things wider than this many of its radii are too unlike a disc.
const WIDEST_DISC: Real = 6.0;

type Limits = ArrayVec<HalfPlane, { 2 * MOST_NEIGHBOURS + 1 + MOST_EDGES }>;

/// How it treats one that stands still in its way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    Polite,
    /// It comes right up to it, which asks a navigator to make way.
    Nudging,
    /// It walks gently into it, if there is ground behind that.
    Pushing,
}

/// A neighbour that is a walker, or is on the move.
#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub body: RigidBodyHandle,
    pub offset: Vec2,
    pub velocity: Vec2,
    /// The sum of its radius and the walker's, and how much further apart than that they are.
    pub radius: Real,
    pub gap: Real,
    /// Zero, unless it is a walker that is awake.
    pub facing: Vec2,
    pub is_still: bool,
}

impl Disc {
    /// How far along a line through it the walker is, and how far to the left of that line.
    pub fn place_on_line(&self, way: Vec2) -> (Real, Real) {
        (-self.offset.dot(way), way.perp_dot(-self.offset))
    }
}

pub(super) struct Crowd<'a> {
    pub terrain: &'a Terrain<'a>,
    pub level: LevelAxes,
    /// Nearest first.
    pub discs: ArrayVec<Disc, MOST_NEIGHBOURS>,
    pub clearance: Real,
    /// Whether there is anything about that is not fixed and is no walker.
    pub has_props: bool,
}

/// A target that it comes no nearer to than it is told.
#[derive(Clone, Copy)]
pub(super) struct KeptOff {
    /// The level unit vector towards it.
    pub way: Vector,
    /// How near it may come, and how much further off than that it is.
    pub distance: Real,
    pub gap: Real,
    pub velocity: Vector,
}

impl<'a> Crowd<'a> {
    /// The nearest neighbours within `sight`. The body that it is going to counts only if it is a walker.
    pub fn look(terrain: &'a Terrain<'a>, sight: Real, clearance: Real, target: Option<RigidBodyHandle>) -> Self {
        let (senses, level) = (terrain.senses, LevelAxes::shared(terrain.senses.up()));
        let (body, carried) = (senses.walker().config().body, senses.walker().ground_velocity());
        let (mut discs, mut has_props) = (ArrayVec::<Disc, MOST_NEIGHBOURS>::new(), false);
        let disc_of = |other: &Neighbour<'_>| {
            let velocity = level.project(other.rigid_body.linvel() - carried);
            let is_still = velocity.length() < STILL * senses.scale();
            let is_awake = other.is_walker && !other.rigid_body.is_sleeping();
            let facing =
                if is_awake { turned(*other.rigid_body.rotation(), body.local_forward.into()) } else { Vec3A::ZERO };
            let (offset, facing) = (level.project(other.offset), level.project(facing));
            let radius = body.radius + other.radius;
            Disc { body: other.body, offset, velocity, radius, gap: offset.length() - radius, facing, is_still }
        };
        // Props that stay where they are have a way planned round them, and so may those that it is pushing.
        let is_coming_at_it = |prop: &Neighbour<'_>| {
            has_props = true;
            let disc = disc_of(prop);
            !disc.is_still
                && !is_light(senses, prop.rigid_body)
                && prop.radius < WIDEST_DISC * body.radius
                && Some(prop.body) != target
                && disc.velocity.dot(disc.offset) < 0.0
                && disc.gap > 0.0
        };
        senses.each_nearest_neighbour(MOST_NEIGHBOURS, sight, is_coming_at_it, |other| discs.push(disc_of(&other)));
        Self { terrain, level, discs, clearance, has_props }
    }

    /// The velocity nearest to `wanted` that leaves time to stop short of every neighbour and edge.
    pub fn allowed(&self, wanted: Vec2, manner: Manner, kept_off: Option<KeptOff>) -> Vec2 {
        let Self { terrain, level, .. } = self;
        let (mut planes, braking) = (self.limits(manner, kept_off), braking(terrain.senses));
        let mut velocity = nearest_within(wanted, terrain.top_speed, &planes);
        // Only the edges that it would run into are looked for.
        for _ in 0..MOST_EDGES {
            let (way, speed) = level.to_world(velocity).normalize_and_length();
            let seconds = EDGE_TIME.max(speed / braking);
            let Some(edge) = (speed > 0.0).then(|| terrain.edge_along(way, speed * seconds)).flatten() else { break };
            let outward = level.project(edge.outward);
            planes.push(HalfPlane {
                point: outward * (edge.distance * way.dot(edge.outward) / seconds),
                normal: -outward,
            });
            velocity = nearest_within(wanted, terrain.top_speed, &planes);
        }
        velocity
    }

    pub fn is_clear_of_others(&self, velocity: Vec2, kept_off: Option<KeptOff>) -> bool {
        self.limits(Manner::Polite, kept_off).iter().all(|plane| plane.holds(velocity))
    }

    fn limits(&self, manner: Manner, kept_off: Option<KeptOff>) -> Limits {
        let Self { terrain, level, .. } = self;
        let (senses, braking) = (terrain.senses, braking(terrain.senses));
        let towards = |way: Vec2, gap: Real, receding: Real| {
            let gap = greater(gap, 0.0);
            let closing = lesser(gap / CLOSING_TIME, (braking * gap).sqrt());
            HalfPlane { point: way * (closing + greater(receding, 0.0)), normal: -way }
        };
        let (mut planes, facing) = (Limits::new(), level.project(senses.facing()));
        planes.extend(walls(senses, level).take(MOST_NEIGHBOURS));
        planes.extend(kept_off.map(|it| towards(level.project(it.way), it.gap, it.velocity.dot(it.way))));
        for disc in &self.discs {
            let (way, distance) = disc.offset.normalize_and_length();
            let has_ground_behind = || {
                let (way, length) = (level.to_world(way), distance + 0.5 * disc.radius);
                let depth = 2.0 * senses.walker().config().ground.step_height + length;
                terrain.edge_along(way, length).is_none()
                    && senses.ground_under(senses.feet() + way * length + senses.up() * (0.5 * length), depth).is_some()
            };
            let (gap, receding) =
                (disc.gap - LEAST_CLEARANCE * self.clearance, FOLLOWING_SHARE * disc.velocity.dot(way));
            planes.push(match manner {
                Manner::Pushing if disc.is_still && disc.gap < self.clearance && has_ground_behind() => {
                    towards(way, gap, PUSHING_SPEED * senses.scale())
                }
                // Two that meet and are almost abreast brush past, where keeping clear would stop both for good.
                _ if disc.gap > 0.0 && disc.facing.dot(facing) < AGAINST && way.dot(facing).abs() < ABREAST => {
                    towards(way, disc.gap, receding)
                }
                Manner::Nudging | Manner::Pushing if disc.is_still => {
                    towards(way, NUDGING_HASTE * (disc.gap - NUDGING_GAP * senses.scale()), 0.0)
                }
                // To follow one that faces it, and is only making room, would drive that back for good.
                _ if gap < 0.0 && !disc.is_still && (receding <= 0.0 || disc.facing.dot(way) < AGAINST) => {
                    HalfPlane { point: way * (gap / CLOSING_TIME), normal: -way }
                }
                _ => towards(way, gap, receding),
            });
        }
        planes
    }
}

/// The velocities that do not lead into the scenery that it is up against.
fn walls<'a>(senses: &'a Senses<'_>, level: &'a LevelAxes) -> impl Iterator<Item = HalfPlane> {
    let normals = senses.walker().hits().iter().filter(move |hit| !is_loose(senses, hit.collider));
    let normals = normals.filter_map(|hit| flatten(hit.normal, senses.up()).try_normalize());
    normals.map(|normal| HalfPlane { point: Vec2::ZERO, normal: level.project(normal) })
}

/// Of two that meet, the one that heads more nearly this way has right of way. It is along no likely corridor or its normal.
const RIGHT_OF_WAY: Vec2 = Vec2::new(0.92, 0.39);

/// Whether one that heads along the unit vector `way` has right of way over one that heads along `other`.
pub(super) fn has_right_of_way(way: Vec2, other: Vec2) -> bool {
    (way - other).dot(RIGHT_OF_WAY) > 0.0
}

/// Multiples of this share, less whole numbers, spread evenly.
const GOLDEN_SHARE: f64 = 0.618_033_988_75;

/// A number from 0 to 1 that is this walker's own. Those of a crowd spread evenly.
pub(super) fn share_of(senses: &Senses<'_>) -> Real {
    let (index, _) = senses.walker().body().into_raw_parts();
    ((f64::from(index) + 1.0) * GOLDEN_SHARE).fract() as Real
}
