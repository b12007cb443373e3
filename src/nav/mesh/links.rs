//! Finding the drops, jumps and ladders that the walker can make.

use rapier3d::glamx::{Vec2, Vec3Swizzles};
use rapier3d::prelude::{Aabb, Real, Vector};

use super::graph::{Graph, Node};
use super::grid::TileKey;
use super::scenery::{FixedShape, Scenery};
use super::tile::NavLink;
use crate::LinkKind;

/// How far apart links are tried along an edge, and the shortest edge that is tried, in radii.
const SPACING: Real = 5.0;
const SHORTEST_EDGE: Real = 0.9;
/// The nearest that a link ends, in radii. Any nearer, and the walker would not be clear of the edge.
const SHORTEST: Real = 3.0;
/// A link that ends this many radii further in is preferred, as it leaves room for error.
const LANDING_MARGIN: Real = 0.7;
/// The deepest drop that is linked, in walker heights. Each navigator takes only those within its own limit.
const DEEPEST: Real = 3.5;
/// The share of its reach that the walker is asked for.
const SAFETY: Real = 0.85;
/// A link is left out if walking round is no longer than this many times it, and this many walker heights more.
const DETOUR: Real = 1.5;
const DETOUR_EXTRA: Real = 2.0;
/// How far from a ladder's middle its links end, in radii.
const LADDER_STAND: Real = 2.2;

pub(super) struct LinkFinder<'a> {
    pub graph: &'a Graph,
    pub scenery: &'a Scenery<'a>,
    /// In m/s², downwards.
    pub pull: Real,
}

impl LinkFinder<'_> {
    /// The links that start in a tile.
    pub fn links_in(&self, key: TileKey) -> Vec<NavLink> {
        let mut links = Vec::new();
        for index in self.graph.nodes_in(key).filter(|_| self.pull > 0.0) {
            for (from, outward) in self.places_along_rim(&self.graph.nodes[index]) {
                links.extend(
                    [LinkKind::Drop, LinkKind::Jump]
                        .into_iter()
                        .filter_map(|kind| self.leap(index as u32, from, outward, kind)),
                );
            }
        }
        let ladders = self.scenery.shapes_in(key).filter(|fixed| fixed.is_ladder);
        links.extend(
            ladders
                .filter(|ladder| self.graph.grid.key_at(ladder.bounds.center()) == key)
                .flat_map(|ladder| self.climbs(ladder)),
        );
        links
    }

    /// Points on the edges of a polygon that lead to no other, each with the way out.
    fn places_along_rim(&self, node: &Node) -> Vec<(Vector, Vec2)> {
        let radius = self.graph.grid.radius();
        let mut places = Vec::new();
        for [start, end] in node.polygon.edges().map(|edge| edge.map(Vec3Swizzles::xz)) {
            let (along, length) = (end - start).normalize_and_length();
            let count = if length < SHORTEST_EDGE * radius { 0 } else { (length / (SPACING * radius)).ceil() as usize };
            for place in (0..count).map(|index| start.lerp(end, (index as Real + 0.5) / count as Real)) {
                let is_portal = node.portals.iter().any(|portal| {
                    let [right, left] = [portal.right, portal.left].map(Vec3Swizzles::xz);
                    right.distance(place) + place.distance(left) < right.distance(left) + 1.0e-3 * radius
                });
                if !is_portal {
                    places.push((node.polygon.surface_at(place), -along.perp()));
                }
            }
        }
        places
    }

    /// The shortest drop or jump straight out from `from`, which is on `node`, if it saves a walk.
    fn leap(&self, node: u32, from: Vector, outward: Vec2, kind: LinkKind) -> Option<NavLink> {
        let grid = &self.graph.grid;
        let (radius, step) = (grid.radius(), grid.walker.ground.step_height);
        let heights = match kind {
            LinkKind::Drop => -DEEPEST * grid.height()..-step,
            _ => -DEEPEST * grid.height()..grid.walker.jump.height + 0.25 * step,
        };
        let furthest = self.reach(kind, heights.start).min(grid.tile_size() / 2.0);
        let distances =
            (0..).map(|steps| (SHORTEST + steps as Real) * radius).take_while(|distance| *distance <= furthest);
        let floor_at = |distance: Real| {
            self.highest_floor(from.xz() + outward * distance, from.y + heights.start, from.y + heights.end)
        };
        let mut last_tried = None;
        for distance in distances {
            let Some(near) = floor_at(distance) else { continue };
            let to = floor_at(distance + LANDING_MARGIN * radius)
                .filter(|far| (far.y - near.y).abs() < step)
                .unwrap_or(near);
            // Further out on the same floor is no better, and a jump down onto a floor that is just below is a drop.
            let is_same_floor = last_tried.replace(to.y).is_some_and(|last: Real| (last - to.y).abs() < step);
            let is_drop =
                kind == LinkKind::Jump && to.y < from.y - step && distance <= self.reach(LinkKind::Drop, to.y - from.y);
            if is_same_floor || is_drop || (to - from).xz().length() > self.reach(kind, to.y - from.y) {
                continue;
            }
            let link = NavLink { from, to, kind };
            if self.is_clear(&link) && !self.is_short_walk(node, &link) {
                return Some(link);
            }
        }
        None
    }

    fn highest_floor(&self, place: Vec2, low: Real, high: Real) -> Option<Vector> {
        let column = Aabb::new(Vector::new(place.x, low, place.y), Vector::new(place.x, high, place.y));
        let over = self.graph.nodes_near(column).filter(|(_, node)| node.polygon.nearest_in_plan(place) == place);
        let floors =
            over.map(|(_, node)| node.polygon.surface_at(place)).filter(|floor| (low..=high).contains(&floor.y));
        floors.max_by(|a, b| a.y.total_cmp(&b.y))
    }

    fn take_off_speed(&self, kind: LinkKind) -> Real {
        let walker = &self.graph.grid.walker;
        if kind == LinkKind::Jump { walker.air.speed_to_reach(walker.jump.height, self.pull) } else { 0.0 }
    }

    fn time_in_air(&self, kind: LinkKind, rise: Real) -> Real {
        self.graph.grid.walker.air.time_in_air(self.pull, self.take_off_speed(kind), -rise)
    }

    /// How far it can go from a standing start, to a place `rise` higher.
    fn reach(&self, kind: LinkKind, rise: Real) -> Real {
        let grid = &self.graph.grid;
        if kind == LinkKind::Drop {
            return (SHORTEST + 3.0) * grid.radius();
        }
        let stride = grid.walker.stride;
        let time = if grid.walker.jump.height > 0.0 { self.time_in_air(kind, rise) } else { 0.0 };
        let speeding_up = stride.air_acceleration.map_or(0.0, |acceleration| (stride.speed / acceleration).min(time));
        let top_speed =
            stride.air_acceleration.map_or(stride.speed, |acceleration| stride.speed.min(acceleration * time));
        SAFETY * top_speed * (time - 0.5 * speeding_up)
    }

    /// Whether there is room along the arc, and straight down from where that ends.
    fn is_clear(&self, link: &NavLink) -> bool {
        let grid = &self.graph.grid;
        let NavLink { from, to, kind } = *link;
        let time = self.time_in_air(kind, to.y - from.y);
        let top = from.y.max(to.y);
        let shares = |length: Real| {
            let steps = (length / grid.radius()).ceil().max(1.0) as usize;
            (0..=steps).map(move |step| step as Real / steps as Real)
        };
        let on_arc = |share: Real| {
            let height = grid.walker.air.height_after(self.pull, self.take_off_speed(kind), share * time);
            from.lerp(to, share).with_y(top.max(from.y + height))
        };
        let across = shares((to - from).xz().length()).map(on_arc);
        let down = shares((top - to.y) / 3.0).map(|share| to.with_y(top).lerp(to, share));
        across.chain(down).all(|feet| self.scenery.has_room(grid, feet))
    }

    fn is_short_walk(&self, node: u32, link: &NavLink) -> bool {
        let most = DETOUR * link.from.distance(link.to) + DETOUR_EXTRA * self.graph.grid.height();
        let mut search = self.graph.begin_search((node, link.from), link.to, 0);
        while self.graph.search_step(&mut search, most, &|_| false) {}
        search.has_reached_goal()
    }

    /// The ways up and down a ladder that has a floor at its foot, and one behind its top.
    fn climbs(&self, ladder: &FixedShape<'_>) -> Vec<NavLink> {
        let grid = &self.graph.grid;
        let bounds = ladder.shape.compute_local_aabb();
        let mut axes = [0, 1, 2].map(|axis| ladder.pose.rotation * (Vector::AXES[axis] * bounds.half_extents()[axis]));
        axes.sort_by(|a, b| a.normalize_or_zero().y.abs().total_cmp(&b.normalize_or_zero().y.abs()));
        let thin = if axes[0].length() < axes[1].length() { axes[0] } else { axes[1] };
        let (centre, upwards) = (ladder.pose * bounds.center(), axes[2] * axes[2].y.signum());
        let (foot, head) = (centre - upwards, centre + upwards);
        let on_side = |side: Real| {
            let out = thin.with_y(0.0).try_normalize()? * (side * LADDER_STAND * grid.radius());
            let bottom = self.highest_floor((foot + out).xz(), foot.y - grid.height(), foot.y.midpoint(head.y))?;
            let top = self.highest_floor((head - out).xz(), bottom.y + grid.height(), head.y + 0.5 * grid.height())?;
            self.scenery.has_room(grid, centre + out).then_some([(bottom, top), (top, bottom)])
        };
        [1.0, -1.0]
            .into_iter()
            .filter_map(on_side)
            .flatten()
            .map(|(from, to)| NavLink { from, to, kind: LinkKind::Ladder })
            .collect()
    }
}
