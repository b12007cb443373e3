//! Finding the drops, jumps and climbs that the walker can make.

use std::ops::Range;

use rapier3d::glamx::{Vec2, Vec3Swizzles};
use rapier3d::prelude::{Aabb, Real, Vector};

use super::scenery::Scenery;
use crate::nav::link::{Link, LinkKind};
use crate::nav::mesh::graph::{Graph, Node, NodeId, Place, Portal, Search, Traveller};
use crate::nav::mesh::grid::{TileKey, are_near};
use crate::{LedgeConfig, Skills, SwimConfig, WalkerConfig};

/// How far apart links are tried along an edge, and the shortest edge that is tried, in radii.
const SPACING: Real = 5.0;
const SHORTEST_EDGE: Real = 0.9;
/// The nearest that a link ends, in radii. Any nearer, and the walker would not be clear of the edge.
const SHORTEST: Real = 3.0;
/// The furthest that a drop ends, and a climb over a lip, in radii.
const FURTHEST_DROP: Real = 6.0;
const FURTHEST_CLIMB: Real = 4.0;
/// A link that ends this many radii further in is preferred, as it leaves room for error.
const LANDING_MARGIN: Real = 0.7;
/// The deepest drop that is linked, in walker heights. Each navigator takes only those within its own limit.
const DEEPEST: Real = 3.5;
/// A lip is met head on within this cosine.
const HEAD_ON: Real = 0.85;
/// A link is left out if walking round is no longer than this many times it, and this many walker heights more.
const DETOUR: Real = 1.5;
const DETOUR_EXTRA: Real = 2.0;

pub(super) struct LinkFinder<'a> {
    pub graph: &'a Graph,
    pub scenery: &'a Scenery,
    /// The walker that the mesh is for, with the built-in skills.
    traveller: Traveller<'a>,
}

impl<'a> LinkFinder<'a> {
    /// `pull` is gravity, in m/s² downwards.
    pub fn new(graph: &'a Graph, scenery: &'a Scenery, pull: Real) -> Self {
        let size = graph.grid.height() / WalkerConfig::default().body.height;
        let skills = Skills {
            climbs_ladders: true,
            ledge_reach: Some(LedgeConfig::default().reach * size),
            swims: true,
            bank_height: SwimConfig::default().bank_height * size,
        };
        Self {
            graph,
            scenery,
            traveller: Traveller { pull, skills, takes_any_jump: false, ..Traveller::plain(&graph.grid) },
        }
    }

    /// The links that start in a tile.
    pub fn links_in(&self, key: TileKey) -> Vec<Link> {
        let mut links = self.climbs_in(key);
        for id in self.graph.polygons_in(key).filter(|_| self.traveller.pull > 0.0) {
            let kinds: &[_] = match self.is_water(id) {
                true => &[LinkKind::ClimbOut],
                false => &[LinkKind::Drop, LinkKind::Jump, LinkKind::Mantle],
            };
            for (from, outward) in self.places_along_rim(id) {
                links.extend(kinds.iter().filter_map(|kind| self.leap((id, from), outward, *kind)));
            }
        }
        links
    }

    fn is_water(&self, id: NodeId) -> bool {
        self.graph.polygon(id).1.ground.is_water
    }

    /// Points on the edges of a polygon that lead to no other, each with the way out.
    fn places_along_rim(&self, id: NodeId) -> Vec<(Vector, Vec2)> {
        let (radius, (polygon, node)) = (self.graph.grid.radius(), self.graph.polygon(id));
        let mut places = Vec::new();
        for [start, end] in polygon.edges().map(|edge| edge.map(Vec3Swizzles::xz)) {
            let (along, length) = (end - start).normalize_and_length();
            let count = if length < SHORTEST_EDGE * radius { 0 } else { (length / (SPACING * radius)).ceil() as usize };
            let mut distances: Vec<_> =
                (0..count).map(|index| length * (index as Real + 0.5) / count as Real).collect();
            for distance in self.openings_facing(polygon.surface_at(start), polygon.surface_at(end)) {
                if distances.iter().all(|known| (known - distance).abs() > radius) {
                    distances.push(distance);
                }
            }
            for place in distances.into_iter().map(|distance| start + along * distance) {
                let is_portal = node.portals.iter().filter(|portal| portal.link.is_none()).any(|portal| {
                    let [right, left] = [portal.right, portal.left].map(Vec3Swizzles::xz);
                    right.distance(place) + place.distance(left) < right.distance(left) + 1.0e-3 * radius
                });
                if !is_portal {
                    places.push((polygon.surface_at(place), -along.perp()));
                }
            }
        }
        places
    }

    /// How far along an edge the short edges that face it are. Places that are evenly spaced could miss those.
    fn openings_facing(&self, start: Vector, end: Vector) -> Vec<Real> {
        let grid = &self.graph.grid;
        let ((along, length), (rises, reach)) =
            ((end - start).xz().normalize_and_length(), self.scope_of(LinkKind::Jump));
        if length < 2.0 * grid.radius() {
            return Vec::new();
        }
        let out = Vector::new(along.y, 0.0, -along.x) * reach.max(FURTHEST_DROP * grid.radius());
        let [low, high] =
            [rises.start, self.traveller.highest_mantle().unwrap_or(rises.end)].map(|rise| Vector::Y * rise);
        let region = Aabb::from_points([start + low, end + low, start + out + high, end + out + high]);
        let opening = |node: &Node, edge: [Vector; 2]| {
            let [from, to] = edge.map(|point| (point - start).xz());
            let (distance, ahead) = (from.midpoint(to).dot(along), from.midpoint(to).perp_dot(along));
            let faces_it =
                (from - to).dot(along) > HEAD_ON * from.distance(to) && from.distance(to) < SPACING * grid.radius();
            let is_rim = || {
                node.portals
                    .iter()
                    .all(|portal| portal.link.is_some() || portal.right.xz().distance(edge[0].xz()) > grid.cell_size())
            };
            (faces_it
                && (0.0..length).contains(&distance)
                && (grid.radius()..out.length()).contains(&ahead)
                && is_rim())
            .then_some(distance)
        };
        let mut openings = Vec::new();
        self.graph.all_polygons_near(&region, |id, polygon| {
            openings.extend(polygon.edges().filter_map(|edge| opening(self.graph.polygon(id).1, edge)));
            true
        });
        openings
    }

    /// The rises that a link of this kind is for, and how far off it may end.
    fn scope_of(&self, kind: LinkKind) -> (Range<Real>, Real) {
        let (grid, traveller) = (&self.graph.grid, &self.traveller);
        let (deepest, climb) = (-DEEPEST * grid.height(), FURTHEST_CLIMB * grid.radius());
        match kind {
            LinkKind::Drop => (deepest..-grid.step(), FURTHEST_DROP * grid.radius()),
            LinkKind::Jump => {
                (deepest..traveller.highest_jump(), traveller.jump_reach(deepest).min(grid.tile_size() / 2.0))
            }
            LinkKind::Mantle => (traveller.highest_jump()..traveller.highest_mantle().unwrap_or(0.0), climb),
            _ => (grid.step()..grid.floating_depth() + traveller.skills.bank_height, climb),
        }
    }

    /// The shortest link of this kind straight out from `start`, if it saves a walk.
    fn leap(&self, start: Place, outward: Vec2, kind: LinkKind) -> Option<Link> {
        let (grid, from) = (&self.graph.grid, start.1);
        let (radius, step) = (grid.radius(), grid.step());
        let (rises, furthest) = self.scope_of(kind);
        let distances =
            (0..).map(|steps| (SHORTEST + steps as Real) * radius).take_while(|distance| *distance <= furthest);
        let floor_at = |distance: Real| {
            let floor = self.highest_floor(from.xz() + outward * distance, from.y + rises.start..from.y + rises.end);
            floor.filter(|(id, _)| kind == LinkKind::Drop || !self.is_water(*id))
        };
        let mut last_tried = None;
        for distance in distances {
            let Some(near) = floor_at(distance) else { continue };
            let far = floor_at(distance + LANDING_MARGIN * radius).filter(|(_, far)| (far.y - near.1.y).abs() < step);
            let (end, to) = far.filter(|_| distance + LANDING_MARGIN * radius <= furthest).unwrap_or(near);
            // Further out on the same floor is no better, and a jump down onto a floor that is just below is a drop.
            let is_same_floor = last_tried.replace(to.y).is_some_and(|last: Real| (last - to.y).abs() < step);
            let is_drop = kind == LinkKind::Jump && to.y < from.y - step && distance <= FURTHEST_DROP * radius;
            let link = Link::new(from, to, kind);
            if !(is_same_floor || is_drop)
                && self.traveller.can_take(&link, grid)
                && self.is_clear(&link)
                && (matches!(kind, LinkKind::Drop | LinkKind::Jump) || self.faces_lip(&link))
                && !self.is_short_walk(start, (end, to))
            {
                return Some(link);
            }
        }
        None
    }

    pub(super) fn highest_floor(&self, place: Vec2, heights: Range<Real>) -> Option<Place> {
        let [low, high] = [heights.start, heights.end].map(|height| Vector::new(place.x, height, place.y));
        let mut highest = None::<Place>;
        self.graph.all_polygons_near(&Aabb::new(low, high), |id, polygon| {
            let floor = (polygon.nearest_in_plan(place) == place).then(|| polygon.surface_at(place));
            let is_higher = |floor: &Vector| highest.is_none_or(|(_, known)| floor.y >= known.y);
            highest = floor.filter(|floor| heights.contains(&floor.y)).filter(is_higher).map(|it| (id, it)).or(highest);
            true
        });
        highest
    }

    fn has_room_along(&self, length: Real, feet_at: impl Fn(Real) -> Vector) -> bool {
        let steps = (length / self.graph.grid.radius()).ceil().max(1.0);
        (0..=steps as u32).all(|step| self.scenery.has_room(&self.graph.grid, feet_at(step as Real / steps)))
    }

    pub(super) fn has_room_between(&self, from: Vector, to: Vector) -> bool {
        // The capsule is tall, so it needs fewer tries going up or down.
        let length = ((to - from) * Vector::new(1.0, 1.0 / 3.0, 1.0)).length();
        self.has_room_along(length, |share| from.lerp(to, share))
    }

    /// Whether there is room up from the start, across, and down to the end. A jump goes across in an arc.
    fn is_clear(&self, link: &Link) -> bool {
        let Link { from, to, kind, .. } = *link;
        let Traveller { walker, pull, .. } = self.traveller;
        let top = from.y.max(to.y);
        let speed = if kind == LinkKind::Jump { self.traveller.jump_speed() } else { 0.0 };
        let time = walker.air.time_in_air(pull, speed, from.y - to.y);
        let on_arc = |share: Real| {
            from.lerp(to, share).with_y(top.max(from.y + walker.air.height_after(pull, speed, share * time)))
        };
        // On the way down to a lower floor, the feet must not meet another.
        let in_fall = |share: Real| {
            let feet = from.lerp(to, share).with_y(from.y + walker.air.height_after(pull, speed, share * time));
            if feet.y < from.y { feet.with_y((feet.y - self.graph.grid.step()).max(to.y)) } else { on_arc(share) }
        };
        self.has_room_along((to - from).xz().length(), on_arc)
            && (kind != LinkKind::Jump || to.y >= from.y || self.has_room_along(from.distance(to), in_fall))
            && [from, to].into_iter().all(|end| end.y == top || self.has_room_between(end.with_y(top), end))
    }

    /// Whether it meets the lip head on, with nothing under that to keep it off.
    fn faces_lip(&self, link: &Link) -> bool {
        let grid = &self.graph.grid;
        let (way, length) = (link.to - link.from).with_y(0.0).normalize_and_length();
        let wall_at = |height: Real| self.scenery.cast_ray(grid, link.from.with_y(height), way, length);
        let Some(lip) = wall_at(link.to.y - 0.5 * grid.radius()) else { return false };
        let is_sheer =
            |height: Real| wall_at(height).is_none_or(|wall| wall.distance > lip.distance - 0.5 * grid.radius());
        lip.normal.dot(way) < -HEAD_ON && is_sheer(link.from.y.midpoint(link.to.y))
    }

    /// It looks no further than the tiles next to the start's, as only a change to those has its links found again.
    fn is_short_walk(&self, start: Place, end: Place) -> bool {
        let most = DETOUR * start.1.distance(end.1) + DETOUR_EXTRA * self.graph.grid.height();
        let is_wet = self.is_water(start.0) || self.is_water(end.0);
        let mut search = Search::between(self.graph, &self.traveller, start, end);
        let is_walk =
            |it: &Portal| it.link.is_none() && are_near(it.to.tile, start.0.tile) && (is_wet || !it.beyond.is_water);
        std::iter::from_fn(|| search.step(is_walk))
            .take_while(|(_, estimate)| *estimate <= most)
            .any(|(id, _)| id == end.0)
    }
}
