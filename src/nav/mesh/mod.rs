//! A navigation mesh: where a walker can go, as convex polygons in square tiles, and the links between them.

mod bake;
mod baking;
mod coverage;
mod editing;
mod graph;
mod grid;
#[cfg(feature = "serde")]
mod stored;
mod tile;

use std::fmt;
use std::sync::Arc;

pub use bake::NavBake;
use baking::{MarkedBox, Source};
use coverage::Coverage;
pub(super) use graph::{Given, Graph, NodeId, Place, Portal, RUN_UP, Traveller, leap_length};
use rapier3d::prelude::{Pose, RigidBodyHandle, Vector};
pub(super) use tile::{GroundKind, Polygon};

use crate::{Error, View, WalkerConfig, check};

/// Where a walker with certain settings can go among the fixed colliders,
/// for [`Navigator`](crate::Navigator)s to follow.
///
/// ```
/// use footwork::{Character, Controller, NavMesh, Navigator, Physics, Status, View, Walker, WalkerConfig};
/// use rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::default();
/// world.insert_collider(ColliderBuilder::cuboid(8.0, 0.5, 8.0).translation(Vector::Y * -0.5), None);
/// world.insert_collider(ColliderBuilder::cuboid(0.2, 3.0, 5.0), None);
/// let config = WalkerConfig::default();
/// let mesh = NavMesh::bake(&View::from(&world), &config)?;
///
/// let mut npc = Character::new(Walker::spawn(&mut world, Vector::X * -3.0, config)?, Navigator::default());
/// npc.abilities.go_to(Vector::X * 3.0);
/// while npc.abilities.status() == Status::Running {
///     npc.update(&mut Physics::from(&mut world).with_nav_mesh(&mesh))?;
///     world.step();
/// }
/// assert_eq!(npc.abilities.status(), Status::Done);
/// # Ok::<(), footwork::Error>(())
/// ```
#[derive(Clone)]
pub struct NavMesh {
    pub(super) graph: Graph,
    coverage: Coverage,
    boxes: Vec<MarkedBox>,
    /// The colliders that it was last baked from.
    sources: Arc<[Source]>,
    next_link_id: u32,
    /// The body that it rides.
    body: Option<RigidBodyHandle>,
    /// From the frame that it was baked in to the world's.
    placement: Pose,
}

/// Where it is.
impl NavMesh {
    /// The settings of the walker that it was baked for.
    pub fn config(&self) -> &WalkerConfig {
        &self.graph.grid.walker
    }

    /// The body that it was [baked on](Self::bake_on_body).
    pub fn body(&self) -> Option<RigidBodyHandle> {
        self.body
    }

    /// Moves it by `offset`, along with a world whose origin is shifted. An offset that is not finite is ignored.
    pub fn shift_origin(&mut self, offset: impl Into<Vector>) {
        let offset = offset.into();
        if check::is_sane(offset) && check::is_sane(self.placement.translation + offset) {
            self.placement.translation += offset;
        }
    }

    /// Puts a mesh that rides a body where that body now is, for the game's own queries and for drawing. Navigators need no
    /// such call.
    ///
    /// # Errors
    /// If the body has been removed.
    pub fn follow_body(&mut self, view: &View<'_>) -> Result<(), Error> {
        self.placement = self.placement_in(view)?;
        Ok(())
    }

    /// Whether the ground at `point`, in its own frame, is in a region that is loaded.
    pub(super) fn covers(&self, point: Vector) -> bool {
        let grid = &self.graph.grid;
        self.coverage.parts_of(grid.rectangle_of(grid.key_at(point))).next().is_some()
    }

    fn placement_in(&self, view: &View<'_>) -> Result<Pose, Error> {
        let pose_of = |body| view.bodies.get(body).map(|body| *body.position()).ok_or(Error::BodyMissing(body));
        self.body.map_or(Ok(self.placement), pose_of)
    }

    /// From the mesh's own frame to the world's, as it was last put.
    pub(super) fn pose(&self) -> Pose {
        self.placement * self.graph.rotation
    }

    pub(super) fn pose_in(&self, view: &View<'_>) -> Result<Pose, Error> {
        Ok(self.placement_in(view)? * self.graph.rotation)
    }
}

impl fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let links = self.graph.polygons().flat_map(|(_, node)| &node.portals).filter(|portal| portal.link.is_some());
        f.debug_struct("NavMesh")
            .field("tiles", &self.graph.tiles().len())
            .field("polygons", &self.graph.polygons().count())
            .field("links", &links.count())
            .field("version", &self.graph.version())
            .finish_non_exhaustive()
    }
}
