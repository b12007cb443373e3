//! Where one walker can go on a mesh, and what that costs it.

use rapier3d::glamx::Vec3Swizzles;
use rapier3d::prelude::{Pose, Real, Vector};

use super::Portal;
use crate::check::LARGEST;
use crate::nav::area::AreaCost;
use crate::nav::link::{Barrier, Link, LinkKind, MOST_TRIES};
use crate::nav::mesh::grid::Grid;
use crate::nav::mesh::tile::GroundKind;
use crate::{Skills, WalkerConfig};

/// The share of its reach that the walker is asked for.
const SAFETY: Real = 0.85;
/// It runs up for at most this many radii past the start of a link, and plans on this share of that.
pub(in crate::nav) const RUN_UP: Real = 0.8;
const RUN_UP_COUNTED: Real = 0.4;
/// It can jump onto a ledge that is this share of a step above the top of its jump.
const STEP_AT_TOP: Real = 0.8;
/// What a link costs on top of its length, in walker heights, as it takes slowing down and can go wrong.
const DROP_COST: Real = 1.0;
const JUMP_COST: Real = 1.5;
const MANTLE_COST: Real = 4.0;
/// A link that it has failed at, or found taken, costs this many walker heights more.
const FAILURE_COST: Real = 5.0;
/// A ladder and a swim cost this many times their length.
const LADDER_COST: Real = 2.0;
const SWIM_COST: Real = 2.0;

#[derive(Clone, Copy)]
pub(in crate::nav) struct Traveller<'a> {
    pub walker: &'a WalkerConfig,
    /// Its top speed as it is now, and gravity's pull on it.
    pub speed: Real,
    pub pull: Real,
    /// That of the ground that it would leap from, if it is known and limited.
    pub traction: Option<Real>,
    pub skills: Skills,
    pub max_drop: Option<Real>,
    pub area_costs: &'a [AreaCost],
    /// The starts of links that it has failed at, once for each failure, and the way from the mesh's frame to theirs.
    pub failures: &'a [Vector],
    pub mesh_pose: Pose,
    /// These are in the same frame as the failures.
    pub barriers: &'a [Barrier],
    /// Whether it can make every jump, whatever the rest says.
    pub takes_any_jump: bool,
}

impl<'a> Traveller<'a> {
    /// The walker that `grid` is for, which climbs ladders and has no other skill.
    pub fn plain(grid: &'a Grid) -> Self {
        Self {
            walker: &grid.walker,
            speed: grid.walker.stride.speed,
            pull: 0.0,
            traction: None,
            skills: Skills { climbs_ladders: true, ..Skills::default() },
            max_drop: None,
            area_costs: &[],
            failures: &[],
            barriers: &[],
            mesh_pose: Pose::IDENTITY,
            takes_any_jump: true,
        }
    }

    /// What a metre of `ground` costs it, unless it keeps off that.
    #[inline]
    pub fn cost_of(&self, ground: GroundKind) -> Option<Real> {
        let own = self.area_costs.iter().find(|own| Some(own.area) == ground.area).map_or(Some(1.0), |own| own.cost)?;
        let wet = if ground.is_water { self.skills.swims.then_some(SWIM_COST)? } else { 1.0 };
        Some(ground.cost * own * wet)
    }

    /// Whether it may step from one ground to another. Once it is where it should not be, it may go on to get out.
    #[inline]
    pub fn may_enter(&self, from: GroundKind, to: GroundKind) -> bool {
        from == to || self.cost_of(to).is_some() || (self.cost_of(from).is_none() && from.is_water >= to.is_water)
    }

    #[inline]
    pub fn may_pass(&self, from: GroundKind, portal: &Portal, grid: &Grid) -> bool {
        self.may_enter(from, portal.beyond) && portal.link.as_ref().is_none_or(|link| self.can_take(link, grid))
    }

    pub fn can_take(&self, link: &Link, grid: &Grid) -> bool {
        let (rise, length) = ((link.to - link.from).y, (link.to - link.from).xz().length());
        let is_low_enough = self.max_drop.is_none_or(|max_drop| -rise <= max_drop);
        let is_able = match link.kind {
            LinkKind::Drop | LinkKind::Walk => is_low_enough,
            LinkKind::Jump => {
                // A game that adds a jump may know of a run-up or a launch pad.
                let is_trusted = self.takes_any_jump || link.id.is_some();
                is_low_enough && (is_trusted || (rise <= self.highest_jump() && length <= self.jump_reach(rise)))
            }
            LinkKind::Ladder => self.skills.climbs_ladders,
            LinkKind::Mantle => self.highest_mantle().is_some_and(|highest| rise <= highest),
            LinkKind::ClimbOut => self.skills.swims && rise <= grid.floating_depth() + self.skills.bank_height,
            LinkKind::Game => true,
        };
        is_able && self.failures_at(link) < MOST_TRIES
    }

    fn failures_at(&self, link: &Link) -> usize {
        let is_there = |start: &&Vector| start.distance(self.mesh_pose * link.from) < self.walker.body.radius / 3.0;
        self.failures.iter().filter(is_there).count()
    }

    /// Whether a straight walk goes through one of its barriers.
    pub fn is_barred(&self, from: Vector, to: Vector) -> bool {
        self.barriers_in_mesh().any(|[a, b]| {
            let side_of = |[start, end]: [Vector; 2], point: Vector| (end - start).xz().perp_dot((point - start).xz());
            let [before, after] = [from, to].map(|point| side_of([a, b], point));
            let crossing = from.lerp(to, before / (before - after));
            (before > 0.0) != (after > 0.0)
                && (side_of([from, to], a) > 0.0) != (side_of([from, to], b) > 0.0)
                && (crossing.y - a.y).abs() < self.walker.body.height
        })
    }

    /// A bit for each barrier, which says the side of its line that `point` is on.
    pub fn sides_at(&self, point: Vector) -> u8 {
        self.barriers_in_mesh()
            .fold(0, |bits, [a, b]| bits << 1 | u8::from((b - a).xz().perp_dot((point - a).xz()) > 0.0))
    }

    pub fn barriers_in_mesh(&self) -> impl Iterator<Item = [Vector; 2]> {
        self.barriers.iter().map(|barrier| barrier.ends.map(|end| self.mesh_pose.inverse_transform_point(end)))
    }

    pub fn cost_of_link(&self, link: &Link) -> Real {
        let (length, height) = (link.from.distance(link.to), self.walker.body.height);
        let doubt = self.failures_at(link) as Real * FAILURE_COST * height;
        doubt
            + link.cost.unwrap_or(match link.kind {
                LinkKind::Drop => length + DROP_COST * height,
                LinkKind::Jump => length + JUMP_COST * height,
                LinkKind::Mantle | LinkKind::ClimbOut => length + MANTLE_COST * height,
                LinkKind::Ladder => length * LADDER_COST,
                LinkKind::Walk | LinkKind::Game => length,
            })
    }

    pub fn highest_jump(&self) -> Real {
        self.walker.jump.height + STEP_AT_TOP * self.walker.ground.step_height
    }

    pub fn highest_mantle(&self) -> Option<Real> {
        let WalkerConfig { jump, body, .. } = self.walker;
        let reach = self.skills.ledge_reach.filter(|_| jump.height > 0.0)?;
        Some(SAFETY * jump.height + body.height + reach)
    }

    pub fn jump_speed(&self) -> Real {
        self.walker.air.speed_to_reach(self.walker.jump.height, self.pull)
    }

    /// How far it can jump to a place `rise` higher, with a run-up from the mesh's edge to the ground's.
    pub fn jump_reach(&self, rise: Real) -> Real {
        if self.walker.jump.height <= 0.0 || self.pull <= 0.0 {
            return 0.0;
        }
        let acceleration = self.walker.stride.acceleration.into_iter().chain(self.traction).reduce(Real::min);
        let run_up = RUN_UP_COUNTED * RUN_UP * self.walker.body.radius;
        let take_off = acceleration.map_or(self.speed, |acceleration| (2.0 * acceleration * run_up).sqrt());
        leap_length(self.walker, take_off, self.speed, self.walker.air.time_in_air(self.pull, self.jump_speed(), -rise))
    }

    /// Numbers that grow with what it can get across or onto.
    pub fn abilities(&self) -> [Real; 4] {
        let Skills { climbs_ladders, swims, bank_height, .. } = self.skills;
        let highest = self.highest_mantle().unwrap_or(self.highest_jump());
        let others = Real::from(climbs_ladders) + Real::from(swims) * (1.0 + bank_height);
        [self.speed, self.max_drop.unwrap_or(LARGEST), highest, others]
    }
}

/// How far `walker` can be trusted to get in so many `seconds` in the air, from the speed of its `take_off`.
pub(in crate::nav) fn leap_length(walker: &WalkerConfig, take_off: Real, top_speed: Real, seconds: Real) -> Real {
    let (take_off, acceleration) = (take_off.clamp(0.0, top_speed), walker.stride.air_acceleration);
    let landing = acceleration.map_or(top_speed, |acceleration| top_speed.min(take_off + acceleration * seconds));
    let speeding_up =
        acceleration.filter(|it| *it > 0.0).map_or(0.0, |acceleration| (landing - take_off) / acceleration);
    SAFETY * (landing * seconds - 0.5 * (landing - take_off) * speeding_up)
}
