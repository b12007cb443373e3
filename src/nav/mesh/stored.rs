//! The stored forms of a mesh. Older ones are frozen in [`format_2`] and [`format_3`].

use std::collections::{BTreeMap, BTreeSet};

use rapier3d::prelude::{Pose, Real, RigidBodyHandle, Vector};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::NavMesh;
use super::baking::{MarkedBox, Source};
use super::coverage::Coverage;
use super::graph::{AddedLink, Graph};
use super::grid::{FURTHEST_TILE, Grid, MOST_TILES};
use super::tile::{MOST_CORNERS, Polygon, Tile};
use crate::check::is_sane;
use crate::nav::link::{Link, LinkId};
use crate::stored::stored;
use crate::{Error, check};

struct Baked {
    grid: Grid,
    /// In the order of their keys.
    tiles: Vec<Tile>,
    added_links: Vec<Link>,
    boxes: Vec<MarkedBox>,
    disabled_links: BTreeSet<LinkId>,
    next_link_id: u32,
    coverage: Coverage,
    sources: Vec<Source>,
    body: Option<RigidBodyHandle>,
    placement: Pose,
    link_costs: Vec<(LinkId, Real)>,
}

stored!(Baked, format 4 after [2: format_2::Baked, 3: format_3::Baked] {
    grid: Grid,
    tiles: Vec<Tile>,
    added_links: Vec<Link>,
    #[serde(rename = "areas")]
    boxes: Vec<MarkedBox>,
    #[serde(default)]
    disabled_links: BTreeSet<LinkId>,
    #[serde(default)]
    next_link_id: u32,
    #[serde(default)]
    coverage: Coverage,
    #[serde(default)]
    sources: Vec<Source>,
    body: Option<RigidBodyHandle>,
    #[serde(default, with = "crate::stored::pose")]
    placement: Pose,
    #[serde(default)]
    link_costs: Vec<(LinkId, Real)>,
});

impl Baked {
    fn validate(&self) -> Result<(), Error> {
        MarkedBox::check_all(&self.boxes)?;
        let ids = || self.added_links.iter().map(|link| link.id);
        let is_sound = self.tiles.len() <= MOST_TILES
            && self.tiles.is_sorted_by(|a, b| a.key < b.key)
            && self.tiles.iter().all(|tile| tile.is_sane(&self.grid))
            && self.added_links.iter().all(Link::is_sane)
            && (ids().all(|id| id.is_none()) || (ids().all(|id| id.is_some()) && ids().is_sorted_by(|a, b| a < b)))
            && self.sources.iter().all(|source| source.is_sane(&self.grid))
            && self.link_costs.iter().all(|(_, cost)| *cost >= 0.0 && is_sane(Vector::X * *cost))
            && ids().flatten().all(|id| id.0 < self.next_link_id)
            && self.coverage.is_sane();
        check::require(is_sound, "tiles", "out of range", "as a mesh stored them")
    }
}

impl Polygon {
    fn is_sane(&self) -> bool {
        let mut points = self.corners.iter().chain(self.surface.as_flattened());
        (3..=MOST_CORNERS).contains(&self.corners.len())
            && points.all(|point| is_sane(*point))
            && self.cost >= 1.0
            && is_sane(Vector::X * self.cost)
    }
}

impl Tile {
    fn is_sane(&self, grid: &Grid) -> bool {
        let is_inside =
            |corner: &Vector| grid.padded_tile(self.key, Real::MIN, Real::MAX).contains_local_point(*corner);
        self.key.iter().all(|key| key.unsigned_abs() <= FURTHEST_TILE as u32 + 1)
            && self.polygons.iter().all(|polygon| polygon.is_sane() && polygon.corners.iter().all(is_inside))
            && self.links.iter().all(Link::is_sane)
            && self.cuts.iter().all(|cut| cut.is_finite())
    }
}

impl Serialize for NavMesh {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let added = self.graph.added_links();
        let baked = Baked {
            grid: self.graph.grid,
            tiles: self.graph.tiles().cloned().collect(),
            added_links: added.iter().map(|added| added.link).collect(),
            boxes: self.boxes.clone(),
            disabled_links: added.iter().filter(|added| !added.is_enabled).filter_map(|added| added.link.id).collect(),
            next_link_id: self.next_link_id,
            coverage: self.coverage.clone(),
            sources: self.sources.to_vec(),
            body: self.body,
            placement: self.placement,
            link_costs: added.iter().filter_map(|added| added.link.id.zip(added.link.cost)).collect(),
        };
        baked.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for NavMesh {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Baked {
            grid,
            tiles,
            added_links,
            boxes,
            disabled_links,
            next_link_id,
            coverage,
            sources,
            body,
            placement,
            link_costs,
        } = Baked::deserialize(deserializer)?;
        let costs = BTreeMap::from_iter(link_costs);
        // Before format 3, links had no ids.
        let next_link_id = next_link_id.max(added_links.len() as u32);
        let added = |(index, link): (u32, Link)| {
            let id = link.id.unwrap_or(LinkId(index));
            AddedLink {
                link: Link { id: Some(id), cost: costs.get(&id).copied(), ..link },
                is_enabled: !disabled_links.contains(&id),
            }
        };
        let graph = Graph::of(grid, tiles, (0..).zip(added_links).map(added).collect());
        Ok(Self { graph, coverage, boxes, sources: sources.into(), next_link_id, body, placement })
    }
}

mod format_2 {
    use rapier3d::prelude::{Aabb, Pose, Real, Vector};
    use serde::Deserialize;

    use crate::nav::link::{Link, LinkKind};
    use crate::nav::mesh::baking::MarkedBox;
    use crate::nav::mesh::grid::{Grid, TileKey};
    use crate::nav::mesh::tile::{self, GroundKind};

    #[derive(Deserialize)]
    pub struct Baked(Grid, Vec<Tile>, Vec<OldLink>, Vec<(Aabb, Real)>);

    #[derive(Deserialize)]
    struct Tile(TileKey, #[serde(with = "crate::stored::exact")] u64, Vec<Polygon>, Vec<OldLink>);

    type Polygon = (Vec<Vector>, Vec<[Vector; 3]>, Real);
    type OldLink = (Vector, Vector, LinkKind);

    impl From<Baked> for super::Baked {
        fn from(Baked(grid, tiles, added_links, costs): Baked) -> Self {
            let links = |old: Vec<OldLink>| old.into_iter().map(|(from, to, kind)| Link::new(from, to, kind)).collect();
            let polygon = |(corners, surface, cost)| {
                tile::Polygon::new(corners, surface, GroundKind { cost, ..GroundKind::PLAIN })
            };
            let tile = |Tile(key, stamp, polygons, old_links)| tile::Tile {
                key,
                stamp,
                polygons: polygons.into_iter().map(polygon).collect(),
                links: links(old_links),
                cuts: Vec::new(),
            };
            Self {
                grid,
                tiles: tiles.into_iter().map(tile).collect(),
                added_links: links(added_links),
                boxes: costs.into_iter().map(|(bounds, cost)| MarkedBox { bounds, cost, area: None }).collect(),
                disabled_links: Default::default(),
                next_link_id: 0,
                coverage: Default::default(),
                sources: Vec::new(),
                body: None,
                placement: Pose::IDENTITY,
                link_costs: Vec::new(),
            }
        }
    }
}

mod format_3 {
    use std::collections::BTreeSet;

    use rapier3d::prelude::{Pose, RigidBodyHandle};

    use super::{Coverage, Grid, Link, LinkId, MarkedBox, Source, Tile};
    use crate::nav::mesh::coverage::Rectangle;

    #[derive(serde::Deserialize)]
    pub struct Baked(
        Grid,
        Vec<Tile>,
        Vec<Link>,
        Vec<MarkedBox>,
        BTreeSet<LinkId>,
        u32,
        Vec<Rectangle>,
        Vec<Source>,
        Option<RigidBodyHandle>,
        #[serde(with = "crate::stored::pose")] Pose,
    );

    impl From<Baked> for super::Baked {
        fn from(old: Baked) -> Self {
            let Baked(grid, tiles, added_links, boxes, disabled_links, next_link_id, covered, sources, body, placement) =
                old;
            let (coverage, link_costs) = (Coverage(covered.into_iter().map(Into::into).collect()), Vec::new());
            Self {
                grid,
                tiles,
                added_links,
                boxes,
                disabled_links,
                next_link_id,
                coverage,
                sources,
                body,
                placement,
                link_costs,
            }
        }
    }
}
