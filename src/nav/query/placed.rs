//! A mesh at its place in the world, as one traveller sees it. Points are in the world.

use rapier3d::glamx::Vec3Swizzles;
use rapier3d::prelude::{Pose, Real, Vector};

use super::funnel::{waypoints_at, waypoints_through};
use super::sight::WalkEnd;
use crate::check::{LARGEST, is_sane};
use crate::nav::link::{Link, Waypoint};
use crate::nav::mesh::{Given, Graph, Place, Portal, Traveller};

/// A point that is off the mesh is taken to its nearest polygon within one of these many tiles.
const STRAY_REACHES: [Real; 2] = [0.3, 2.0];
/// No short cut is looked for across more polygons than this.
const MOST_IN_SHORT_CUT: usize = 48;

#[derive(Clone, Copy)]
pub(in crate::nav) struct PlacedMesh<'a> {
    pub graph: &'a Graph,
    /// From the mesh's frame to the world's.
    pub pose: Pose,
}

/// The first stretch of the way to a goal.
pub(in crate::nav) struct Stretch {
    /// From the start on.
    pub waypoints: Vec<Waypoint>,
    /// The tiles that it crosses, with their generations.
    pub tiles: Vec<([i32; 2], u32)>,
    /// About how long the rest of the way is, unless there is none.
    pub rest: Option<Real>,
    pub reaches_goal: bool,
}

pub(in crate::nav) fn length_through(points: impl IntoIterator<Item = Vector>) -> Real {
    let mut last = None;
    points.into_iter().filter_map(|point| Some(last.replace(point)?.distance(point))).sum()
}

impl PlacedMesh<'_> {
    pub fn in_mesh(&self, point: Vector) -> Option<Vector> {
        Some(point).filter(|point| is_sane(*point)).map(|point| self.pose.inverse_transform_point(point))
    }

    /// The nearest polygon, and its nearest point in the mesh's frame.
    pub fn locate(&self, point: Vector, given: Given) -> Option<Place> {
        let point = self.in_mesh(point)?;
        let further = |tiles: Real| self.graph.nearest(point, given, tiles * self.graph.grid.tile_size());
        self.graph.beside(point, given).or_else(|| STRAY_REACHES.into_iter().find_map(further))
    }

    /// The polygon that `feet` are on, or in the margin of.
    pub fn under(&self, feet: Vector) -> Option<Place> {
        self.graph.beside(self.in_mesh(feet)?, Given::AtFeet)
    }

    pub fn has_generations(&self, tiles: &[([i32; 2], u32)]) -> bool {
        tiles.iter().all(|(key, generation)| self.generation_of(*key) == Some(*generation))
    }

    fn generation_of(&self, key: [i32; 2]) -> Option<u32> {
        self.graph.generation_of(key).map(|generation| (generation >> 32) as u32)
    }

    pub fn can_take(&self, traveller: &Traveller<'_>, link: &Link) -> bool {
        traveller.can_take(&link.moved_by(&self.pose.inverse()), &self.graph.grid)
    }

    pub fn is_in_sight(&self, traveller: &Traveller<'_>, from: Vector, to: Vector) -> bool {
        self.costs_between(traveller, from, to).is_some()
    }

    /// Whether the straight way is open, and over ground that is as cheap as any on the way by `corner`, or as any can be.
    pub fn has_short_cut(&self, traveller: &Traveller<'_>, from: Vector, corner: Option<Vector>, to: Vector) -> bool {
        let is_barred = || {
            !traveller.barriers.is_empty()
                && traveller.is_barred(self.pose.inverse_transform_point(from), self.pose.inverse_transform_point(to))
        };
        let is_as_cheap = |[_, highest]: [Real; 2]| {
            let is_no_cheaper = |a, b| self.costs_between(traveller, a, b).is_some_and(|[lowest, _]| lowest >= highest);
            highest == 1.0
                || corner
                    .filter(|_| highest < Real::MAX)
                    .is_some_and(|corner| is_no_cheaper(from, corner) && is_no_cheaper(corner, to))
        };
        self.costs_between(traveller, from, to).is_some_and(is_as_cheap) && !is_barred()
    }

    /// The least and the most that a metre of the straight way costs, if that is open.
    fn costs_between(&self, traveller: &Traveller<'_>, from: Vector, to: Vector) -> Option<[Real; 2]> {
        let (start, to) = (self.under(from)?, self.in_mesh(to)?);
        let cost_of = |ground| traveller.cost_of(ground).unwrap_or(Real::MAX);
        let mut costs = [cost_of(self.graph.polygon(start.0).1.ground); 2];
        let end = self.graph.walk_straight(start, to, MOST_IN_SHORT_CUT, |here, there| {
            costs = [costs[0].min(cost_of(there)), costs[1].max(cost_of(there))];
            traveller.may_enter(here, there)
        });
        (end.has_arrived && self.graph.is_standing_on(to, end.point())).then_some(costs)
    }

    /// How far a walk from `start` along the level unit vector `way` gets, if that is short of `length`, and the way out of
    /// the mesh there.
    pub fn edge_along(
        &self,
        traveller: &Traveller<'_>,
        start: Place,
        way: Vector,
        length: Real,
    ) -> Option<(Real, Vector)> {
        let (place, outward) = self.walk_along(traveller, start, way, length).stop()?;
        Some((place.distance(start.1.xz()), self.pose.rotation * Vector::new(outward.x, 0.0, outward.y)))
    }

    /// Where that walk ends.
    pub fn end_along(&self, traveller: &Traveller<'_>, start: Place, way: Vector, length: Real) -> Vector {
        self.pose * self.walk_along(traveller, start, way, length).point()
    }

    fn walk_along(&self, traveller: &Traveller<'_>, start: Place, way: Vector, length: Real) -> WalkEnd<'_> {
        let to = start.1 + self.pose.inverse_transform_vector(way) * length;
        self.graph.walk_straight(start, to, MOST_IN_SHORT_CUT, |here, there| traveller.may_enter(here, there))
    }

    /// The corners of some walks from `start` that fan out over all that is within about `length`.
    pub fn walks_from(&self, traveller: &Traveller<'_>, start: Place, length: Real) -> Vec<Vec<Vector>> {
        self.corners_of(start, self.graph.walks_from(start, traveller, length))
    }

    /// The corners of at most so many walks from `start` to places that are `width` across, nearest first.
    pub fn walks_to_width(
        &self,
        traveller: &Traveller<'_>,
        start: Place,
        width: Real,
        most: usize,
    ) -> Vec<Vec<Vector>> {
        let is_wide = |place| self.is_as_wide_as(traveller, place, width);
        self.corners_of(start, self.graph.walks_to(start, traveller, is_wide, most))
    }

    fn corners_of(&self, start: Place, walks: Vec<(Vec<&Portal>, Vector)>) -> Vec<Vec<Vector>> {
        let corners = |(portals, end): (Vec<_>, Vector)| {
            waypoints_through(start.1, &portals, end).iter().map(|waypoint| self.pose * waypoint.point).collect()
        };
        walks.into_iter().map(corners).collect()
    }

    /// Whether it is `width` across at `place`, along the axes and the diagonals.
    pub fn is_as_wide_as(&self, traveller: &Traveller<'_>, place: Place, width: Real) -> bool {
        let room_along = |way: Vector| self.edge_along(traveller, place, way, width).map_or(width, |edge| edge.0);
        let ways = [Vector::X, Vector::Z, Vector::X + Vector::Z, Vector::X - Vector::Z];
        ways.map(|way| self.pose.rotation * way.normalize())
            .into_iter()
            .all(|way| room_along(way) + room_along(-way) >= width)
    }

    /// A place within `radius` of `from` on the level, which can be walked to from there.
    pub fn random_point(&self, traveller: &Traveller<'_>, from: Vector, radius: Real, seed: u64) -> Option<Vector> {
        let start = self.locate(from, Given::OnBody).filter(|_| radius >= 0.0)?;
        Some(
            self.pose
                * self.graph.random_point(traveller, start, self.in_mesh(from)?.xz(), radius.min(LARGEST), seed)?,
        )
    }

    /// The cheapest way, in full for about `length` metres.
    pub fn stretch(&self, traveller: &Traveller<'_>, start: Place, to: Vector, length: Real) -> Option<Stretch> {
        let corridor = self.graph.corridor(start, self.in_mesh(to)?, traveller, length);
        let mut waypoints = waypoints_through(start.1, &corridor.portals, corridor.end);
        // Pulled taut, a way round a barrier may cut through it again.
        if !corridor.round_barriers.is_empty()
            && waypoints.windows(2).any(|pair| traveller.is_barred(pair[0].point, pair[1].point))
        {
            waypoints = waypoints_at(start.1, &corridor.portals, &corridor.round_barriers, corridor.end);
        }
        let rest = (!corridor.rest.is_empty()).then(|| {
            length_through(
                waypoints_through(corridor.end, &corridor.rest, corridor.destination).iter().map(|it| it.point),
            )
        });
        let mut keys: Vec<_> = corridor.portals.iter().map(|portal| portal.to.tile).chain([start.0.tile]).collect();
        keys.sort_unstable();
        keys.dedup();
        Some(Stretch {
            waypoints: waypoints.into_iter().map(|waypoint| waypoint.moved_by(&self.pose)).collect(),
            tiles: keys.into_iter().filter_map(|key| Some((key, self.generation_of(key)?))).collect(),
            rest,
            reaches_goal: corridor.reaches_goal,
        })
    }
}
