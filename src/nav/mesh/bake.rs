//! The ways to make a mesh, and to keep it up to date.

use std::collections::BTreeSet;
use std::fmt;

use rapier3d::prelude::{Aabb, InteractionGroups, Pose, Real, RigidBodyHandle, Vector};

use super::NavMesh;
use super::baking::{Baking, MarkedBox, Site, Source};
use super::coverage::{Coverage, Rectangle, Region};
use super::graph::Graph;
use super::grid::Grid;
use crate::{Error, View, WalkerConfig, check};

/// A bake that is under way. It holds all that it needs, so it can be spread over frames or sent to another thread.
///
/// ```
/// use footwork::{NavMesh, View, WalkerConfig};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// world.insert_collider(ColliderBuilder::cuboid(20.0, 0.5, 20.0), None);
/// let mut bake = NavMesh::begin_bake(&View::from(&world), &WalkerConfig::default())?;
/// while !bake.is_done() {
///     bake.advance(4)?;
///     println!("{:.0}%", 100.0 * bake.progress());
/// }
/// let mesh = bake.finish()?;
/// # Ok::<(), footwork::Error>(())
/// ```
#[must_use = "a bake does nothing until it is advanced or finished"]
pub struct NavBake {
    mesh: NavMesh,
    baking: Baking,
}

impl NavBake {
    /// Does about the work of baking so many `tiles`, on every core with the `parallel` feature.
    ///
    /// # Errors
    /// If a tile cannot be baked.
    pub fn advance(&mut self, tiles: usize) -> Result<(), Error> {
        self.baking.advance(&mut self.mesh.graph, tiles)
    }

    /// How far it has got, from 0 to 1.
    pub fn progress(&self) -> Real {
        self.baking.progress()
    }

    /// Whether [`finish`](Self::finish) has nothing left to do.
    pub fn is_done(&self) -> bool {
        self.baking.is_done()
    }

    /// Does the rest. The mesh has the same bits however the work was split.
    ///
    /// # Errors
    /// As for [`advance`](Self::advance).
    pub fn finish(mut self) -> Result<NavMesh, Error> {
        while !self.is_done() {
            self.advance(usize::MAX)?;
        }
        Ok(self.mesh)
    }
}

impl fmt::Debug for NavBake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavBake").field("progress", &self.progress()).finish_non_exhaustive()
    }
}

/// What a mesh is to be baked for, where that differs from what it was.
pub(super) struct Change {
    pub coverage: Coverage,
    pub boxes: Vec<MarkedBox>,
    /// Where those differ.
    pub region: Option<Rectangle>,
}

pub(super) fn check_box(region: &Aabb) -> Result<(), Error> {
    let is_box = region.mins.cmple(region.maxs).all();
    check::require(is_box, "region", format_args!("from {} to {}", region.mins, region.maxs), "a box")
}

/// Baking.
impl NavMesh {
    /// Bakes a mesh from the fixed colliders that a walker with `config` would sense, with links for the drops, jumps and
    /// climbs that it can make. If `view` has surfaces, it takes in ladders and water too. The same world gives the same bits.
    ///
    /// The mesh has square tiles of 32 walker radii, and at most 262,144 of them: 4.9 km square for a default walker.
    ///
    /// # Errors
    /// If a setting is out of range, there is no fixed collider, one is not finite, or they take too many tiles.
    pub fn bake(view: &View<'_>, config: &WalkerConfig) -> Result<Self, Error> {
        Self::begin_bake(view, config)?.finish()
    }

    /// Like [`bake`](Self::bake), but it leaves the work for later.
    ///
    /// # Errors
    /// As for `bake`.
    pub fn begin_bake(view: &View<'_>, config: &WalkerConfig) -> Result<NavBake, Error> {
        Self::empty(config, InteractionGroups::all())?.begin_whole(view)
    }

    /// Like [`bake`](Self::bake), for walkers whose collider has the collision groups `groups`.
    ///
    /// # Errors
    /// As for `bake`.
    pub fn bake_for_groups(view: &View<'_>, config: &WalkerConfig, groups: InteractionGroups) -> Result<Self, Error> {
        Self::empty(config, groups)?.begin_whole(view)?.finish()
    }

    /// Like [`bake`](Self::bake), from the colliders of `body`, such as a ship. The mesh goes where the body goes.
    /// `config.up` is taken in the body's own frame.
    ///
    /// # Errors
    /// As for `bake`, or if the body has been removed.
    pub fn bake_on_body(view: &View<'_>, config: &WalkerConfig, body: RigidBodyHandle) -> Result<Self, Error> {
        Self { body: Some(body), ..Self::empty(config, InteractionGroups::all())? }.begin_whole(view)?.finish()
    }

    /// Like [`bake`](Self::bake), for only the tiles that `region` is over or under.
    ///
    /// # Errors
    /// As for [`load_region`](Self::load_region).
    pub fn bake_region(view: &View<'_>, config: &WalkerConfig, region: Aabb) -> Result<Self, Error> {
        Self::empty(config, InteractionGroups::all())?.begin_load(view, region)?.finish()
    }

    /// A mesh with no region loaded yet, for walkers whose collider has the collision groups `groups`.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn empty(config: &WalkerConfig, groups: InteractionGroups) -> Result<Self, Error> {
        config.validate()?;
        Ok(Self {
            graph: Graph::new(Grid { walker: *config, groups }),
            coverage: Coverage::NOTHING,
            boxes: Vec::new(),
            sources: [].into(),
            next_link_id: 0,
            body: None,
            placement: Pose::IDENTITY,
        })
    }

    /// Bakes again the tiles whose colliders have come, gone or changed, and returns how many they were.
    ///
    /// Give `view` the same surfaces as before, or ladders and water count as gone.
    ///
    /// Navigators whose paths cross those tiles find their way afresh. It reads every collider, so call it after a door opens or
    /// shuts, and not in every tick.
    ///
    /// # Errors
    /// As for [`bake`](Self::bake). The mesh is then as it was.
    pub fn rebake(&mut self, view: &View<'_>) -> Result<usize, Error> {
        self.bake_now(view, self.no_change())
    }

    /// Like [`rebake`](Self::rebake), but it leaves the work for later, as [`begin_load`](Self::begin_load) does.
    ///
    /// # Errors
    /// As for `rebake`.
    pub fn begin_rebake(&self, view: &View<'_>) -> Result<NavBake, Error> {
        self.clone().bake_later(view, self.no_change())
    }

    /// Adds the tiles that `region` is over or under. Like [`rebake`](Self::rebake), it takes in any change to the others, and
    /// returns how many it baked.
    ///
    /// # Errors
    /// If `region` is not finite, is empty or is too large, or as for [`bake`](Self::bake). The mesh is then as it was.
    pub fn load_region(&mut self, view: &View<'_>, region: Aabb) -> Result<usize, Error> {
        self.bake_now(view, self.loading(view, region)?)
    }

    /// Like [`load_region`](Self::load_region), but it leaves the work for later, and does it on a copy of this mesh. Use
    /// this one meanwhile, and then that one in its place. The copy lacks any change that is made to this in between,
    /// so shift it too if the origin was shifted.
    ///
    /// # Errors
    /// As for `load_region`.
    pub fn begin_load(&self, view: &View<'_>, region: Aabb) -> Result<NavBake, Error> {
        self.clone().bake_later(view, self.loading(view, region)?)
    }

    /// Takes away every tile that `region` is over or under. But if it was loaded as that very region, a tile that is
    /// also in another loaded region stays.
    ///
    /// Costs, areas and the game's links come back with their tiles.
    pub fn unload_region(&mut self, region: Aabb) {
        let grid = self.graph.grid;
        let Ok(region) = self.region_in_mesh(region, &self.placement) else { return };
        let rectangle = region.rectangle();
        if !self.coverage.remove(region, grid.cell_size()) {
            let [low, high] = grid.keys_under(&rectangle.grown(-0.01 * grid.cell_size()));
            self.coverage.cut_out(grid.rectangle_of(low).hull(grid.rectangle_of(high)), grid.cell_size());
        }
        let is_unwanted = |key: &_| self.coverage.parts_of(grid.rectangle_of(*key)).next().is_none();
        let keys = self.graph.keys_within(grid.keys_under(&rectangle.grown(grid.tile_size())));
        let unwanted: BTreeSet<_> = keys.filter(is_unwanted).collect();
        unwanted.iter().for_each(|key| self.graph.replace(*key, None));
        self.graph.keys_touched_by(&unwanted).into_iter().for_each(|key| self.graph.connect(key));
    }

    pub(super) fn no_change(&self) -> Change {
        Change { coverage: self.coverage.clone(), boxes: self.boxes.clone(), region: None }
    }

    fn loading(&self, view: &View<'_>, region: Aabb) -> Result<Change, Error> {
        let region = self.region_in_mesh(region, &self.placement_in(view)?)?;
        self.graph.grid.check_reach("region", &region.rectangle())?;
        let mut change = Change { region: Some(region.rectangle()), ..self.no_change() };
        change.coverage.add(region, self.graph.grid.cell_size());
        Ok(change)
    }

    fn region_in_mesh(&self, region: Aabb, placement: &Pose) -> Result<Region, Error> {
        check_box(&region)?;
        // A region may have no bounds in height. Turning a huge one into the mesh's frame would widen it by rounding.
        let reach = 2.0 * self.graph.grid.furthest();
        let within = |corner: Vector| corner.clamp(placement.translation - reach, placement.translation + reach);
        let to_mesh = (*placement * self.graph.rotation).inverse();
        Ok(Region::of(&Aabb::new(within(region.mins), within(region.maxs)).transform_by(&to_mesh)))
    }

    fn begin_whole(self, view: &View<'_>) -> Result<NavBake, Error> {
        let change = Change { coverage: Coverage::default(), ..self.no_change() };
        self.bake_later(view, change)
    }

    fn bake_later(mut self, view: &View<'_>, change: Change) -> Result<NavBake, Error> {
        let (baking, sources) = self.begin(view, &change)?;
        self.take_on(view, change, sources)?;
        Ok(NavBake { mesh: self, baking })
    }

    pub(super) fn bake_now(&mut self, view: &View<'_>, change: Change) -> Result<usize, Error> {
        let (mut baking, sources) = self.begin(view, &change)?;
        while !baking.is_done() {
            baking.advance(&mut self.graph, usize::MAX)?;
        }
        self.take_on(view, change, sources)?;
        Ok(baking.changed())
    }

    fn begin(&self, view: &View<'_>, change: &Change) -> Result<(Baking, Vec<Source>), Error> {
        check::vector("gravity", view.gravity)?;
        let (grid, pose) = (&self.graph.grid, self.pose_in(view)?);
        let to_mesh = if self.body.is_some() { Pose::from_rotation(grid.rotation()) } else { pose }.inverse();
        let site = Site { grid, coverage: &change.coverage, body: self.body, to_mesh };
        let mut suspects = BTreeSet::new();
        if let Some(region) = change.region {
            site.add_tiles(region, "region", &mut suspects)?;
        }
        // A mesh in an old format does not know what it was baked from.
        if self.sources.is_empty() {
            suspects.extend(self.graph.tiles().map(|tile| tile.key));
        }
        let new_tiles = suspects.iter().filter(|key| self.graph.tile(**key).is_none()).count();
        grid.check_count("region", self.graph.tiles().len() + new_tiles)?;
        // A ship's roll at the moment of baking must not change its links.
        let pull =
            if self.body.is_some() { view.gravity.length() } else { -view.gravity.dot(grid.walker.up.normalize()) };
        let (baking, sources) = Baking::begin(view, &site, &self.sources, change.boxes.clone(), suspects, pull)?;
        // A region may be empty, but a whole world that is has most likely not been filled yet.
        check::require(
            !change.coverage.is_everything() || !sources.is_empty(),
            "colliders",
            "empty",
            "at least one fixed, solid collider",
        )?;
        Ok((baking, sources))
    }

    fn take_on(&mut self, view: &View<'_>, change: Change, sources: Vec<Source>) -> Result<(), Error> {
        (self.coverage, self.boxes, self.sources) = (change.coverage, change.boxes, sources.into());
        self.follow_body(view)
    }
}
