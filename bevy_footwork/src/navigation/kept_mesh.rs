//! One mesh, and the bake that will bring it up to date.

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task, TaskPool};
use bevy_rapier3d::rapier::geometry::{Collider as RawCollider, InteractionGroups};
use footwork::{Error, NavMesh, View, WalkerConfig};

use super::scenery::Scenery;

/// A mesh serves walkers that are up to this many times smaller. A larger one would shut doors that they fit.
const MOST_OVERSIZE: f32 = 1.1;

pub(super) struct KeptMesh {
    /// The walker that it is for.
    config: WalkerConfig,
    groups: InteractionGroups,
    /// There is none until the first bake has ended.
    mesh: Option<NavMesh>,
    /// What the last bake began from.
    scenery: Scenery,
    /// With how far the origin has been shifted since it began.
    bake: Option<(Task<Result<NavMesh, Error>>, Vec3)>,
    /// Whether an edit by the game has made a bake useless. The next is not left for later, as that might never end.
    is_overdue: bool,
}

impl KeptMesh {
    pub fn for_walker(config: WalkerConfig, groups: InteractionGroups) -> Self {
        Self { config, groups, mesh: None, scenery: default(), bake: None, is_overdue: false }
    }

    pub fn from_game(mesh: &NavMesh) -> Self {
        Self { mesh: Some(mesh.clone()), ..Self::for_walker(*mesh.config(), InteractionGroups::all()) }
    }

    pub fn mesh(&self) -> Option<&NavMesh> {
        self.mesh.as_ref()
    }

    pub fn config(&self) -> &WalkerConfig {
        &self.config
    }

    /// Whether it covers the fixed ground for `walker`.
    pub fn serves(&self, walker: &WalkerConfig) -> bool {
        let fits = |own: f32, other: f32| (other..=MOST_OVERSIZE * other).contains(&own);
        self.mesh().is_none_or(|mesh| mesh.body().is_none())
            && fits(self.config.body.radius, walker.body.radius)
            && fits(self.config.body.height, walker.body.height)
    }

    /// Takes the game's `mesh` in the place of its own. That may be an older one, so it is checked against the level again.
    pub fn replace(&mut self, mesh: &NavMesh) {
        *self = Self { is_overdue: self.is_overdue || self.bake.is_some(), ..Self::from_game(mesh) };
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.mesh.iter_mut().for_each(|mesh| mesh.shift_origin(offset));
        self.bake.iter_mut().for_each(|(_, shift)| *shift += offset);
    }

    /// Begins a bake if the colliders have changed and none is under way. Returns whether the mesh is new already.
    pub fn catch_up(&mut self, view: &View<'_>, at_once: bool) -> Result<bool, Error> {
        if self.bake.is_some() {
            return Ok(false);
        }
        let scenery = Scenery::of(view, self.mesh().and_then(NavMesh::body));
        if scenery == self.scenery || !scenery.has_solid() {
            return Ok(false);
        }
        self.scenery = scenery;
        let is_sensed = |_, _, collider: &RawCollider| self.groups.test(collider.collision_groups());
        let view = view.with_ground_filter(&is_sensed);
        let bake = match &self.mesh {
            Some(mesh) => mesh.begin_rebake(&view)?,
            None => NavMesh::begin_bake(&view, &self.config)?,
        };
        if std::mem::take(&mut self.is_overdue) || at_once || bake.is_done() {
            let has_work = !bake.is_done() || self.mesh.is_none();
            self.mesh = Some(bake.finish()?);
            return Ok(has_work);
        }
        let task = AsyncComputeTaskPool::get_or_init(TaskPool::default).spawn(async move { bake.finish() });
        self.bake = Some((task, Vec3::ZERO));
        Ok(false)
    }

    /// Takes in a bake that has ended, and returns whether there was one.
    pub fn collect(&mut self) -> Result<bool, Error> {
        let Some((baked, shift)) = self.bake.as_mut().and_then(|(task, shift)| Some((check_ready(task)?, *shift)))
        else {
            return Ok(false);
        };
        self.bake = None;
        self.mesh.insert(baked?).shift_origin(shift);
        Ok(true)
    }
}
