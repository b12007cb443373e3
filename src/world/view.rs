//! The read-only half of the world.

use std::fmt;
use std::sync::OnceLock;

use rapier3d::parry::partitioning::Bvh;
use rapier3d::prelude::*;

use super::changes::{EditList, Edits};
use super::movers::MoverGrid;
use super::one_way::passes_one_way;
use crate::geometry::tree::all_leaves_in;
use crate::{Error, Surface, check};

/// The game's say in what walkers sense: given the walker's body and a collider, `false` hides the collider.
///
/// A walker neither stands on a hidden collider nor steers round it, but rapier still collides the two. Collision
/// and solver groups are honoured without a filter. Contact hooks are not, so a rule in a hook is needed here too.
pub type GroundFilter<'a> = dyn Fn(RigidBodyHandle, ColliderHandle, &Collider) -> bool + Sync + 'a;

/// The game's say in what each collider is like to a walker. It is asked in every tick, so keep it quick.
pub type SurfaceMap<'a> = dyn Fn(ColliderHandle, &Collider) -> Surface + Sync + 'a;

/// What the controllers of a batch would each work out. Each part is made when one first asks for it.
pub(crate) struct SharedWork {
    /// There is none of what would cost more than it saves.
    edits: Option<EditList>,
    movers: Option<OnceLock<Option<MoverGrid>>>,
}

impl SharedWork {
    pub fn for_batch(view: &View<'_>, controllers: usize) -> Self {
        Self {
            edits: EditList::is_worth_making(view.bodies, view.colliders, controllers).then(EditList::default),
            movers: MoverGrid::is_worth_making(view.bodies, controllers).then(OnceLock::new),
        }
    }
}

/// What a controller may read while it plans. It is `Copy` and `Sync`, so many controllers can plan at once.
///
/// Get one from [`Physics::view`](crate::Physics::view), `View::from(&world)` or [`View::new`].
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) bodies: &'a RigidBodySet,
    pub(crate) colliders: &'a ColliderSet,
    /// Its leaves are the indices of colliders.
    tree: &'a Bvh,
    /// Whether that is a replay's, which has each collider where it is, edited or not.
    is_tree_local: bool,
    narrow_phase: &'a NarrowPhase,
    /// The same, even in a replay.
    real_narrow_phase: &'a NarrowPhase,
    pub(crate) parameters: &'a IntegrationParameters,
    pub(crate) dt: Real,
    pub(crate) gravity: Vector,
    is_ticking: bool,
    /// `dt` over the length of the coming step. It is not 1 for a walker that keeps its own time.
    pub(crate) time_scale: Real,
    /// In a replay, the contacts of its last step, which take the place of the narrow phase's.
    replayed_contacts: Option<&'a [ContactPair]>,
    ground_filter: Option<&'a GroundFilter<'a>>,
    surfaces: Option<&'a SurfaceMap<'a>>,
    pub(super) joints: Option<(&'a ImpulseJointSet, &'a MultibodyJointSet)>,
    /// What the walker that is being planned will have on a joint by the coming step.
    pub(crate) picked_up: Option<RigidBodyHandle>,
    shared: Option<&'a SharedWork>,
    #[cfg(feature = "navigation")]
    nav_meshes: &'a [crate::NavMesh],
}

impl<'a> View<'a> {
    /// Borrows loose sets. `parameters` and `gravity` are those that the coming step will use.
    pub fn new(
        bodies: &'a RigidBodySet,
        colliders: &'a ColliderSet,
        broad_phase: &'a BroadPhaseBvh,
        narrow_phase: &'a NarrowPhase,
        parameters: &'a IntegrationParameters,
        gravity: impl Into<Vector>,
    ) -> Self {
        let (dt, gravity) = (parameters.dt, gravity.into());
        Self {
            bodies,
            colliders,
            tree: broad_phase
                .as_query_pipeline(narrow_phase.query_dispatcher(), bodies, colliders, QueryFilter::new())
                .bvh,
            is_tree_local: false,
            real_narrow_phase: narrow_phase,
            narrow_phase,
            parameters,
            dt,
            gravity,
            is_ticking: false,
            time_scale: 1.0,
            replayed_contacts: None,
            ground_filter: None,
            surfaces: None,
            joints: None,
            picked_up: None,
            shared: None,
            #[cfg(feature = "navigation")]
            nav_meshes: &[],
        }
        .with_dt(dt)
    }

    /// Sets the coming step's length in seconds, for hosts that write it into the parameters only as they step.
    #[must_use]
    pub fn with_dt(self, dt: Real) -> Self {
        Self { dt, is_ticking: dt > 0.0 && dt <= 1.0e3 && check::is_sane(self.gravity), ..self }
    }

    /// Lets the game say what walkers may stand on. See [`GroundFilter`].
    #[must_use]
    pub fn with_ground_filter(self, filter: &'a GroundFilter<'a>) -> Self {
        Self { ground_filter: Some(filter), ..self }
    }

    /// Lets the game say what each collider is like. See [`Surface`].
    #[must_use]
    pub fn with_surfaces(self, surfaces: &'a SurfaceMap<'a>) -> Self {
        Self { surfaces: Some(surfaces), ..self }
    }

    /// Adds the joints, which a view of a `PhysicsWorld` has already.
    /// See [`Physics::with_joints`](crate::Physics::with_joints).
    #[must_use]
    pub fn with_joints(self, impulse_joints: &'a ImpulseJointSet, multibody_joints: &'a MultibodyJointSet) -> Self {
        Self { joints: Some((impulse_joints, multibody_joints)), ..self }
    }

    /// Gives navigators a mesh to find their way by.
    #[cfg(feature = "navigation")]
    #[must_use]
    pub fn with_nav_mesh(self, mesh: &'a crate::NavMesh) -> Self {
        self.with_nav_meshes(std::slice::from_ref(mesh))
    }

    /// Gives navigators several meshes: one for each size of walker, and for each deck. Each takes the smallest that it fits.
    #[cfg(feature = "navigation")]
    #[must_use]
    pub fn with_nav_meshes(self, meshes: &'a [crate::NavMesh]) -> Self {
        Self { nav_meshes: meshes, ..self }
    }

    /// The mesh from [`with_nav_mesh`](Self::with_nav_mesh).
    #[cfg(feature = "navigation")]
    pub fn nav_mesh(&self) -> Option<&'a crate::NavMesh> {
        self.nav_meshes.first()
    }

    /// The meshes from [`with_nav_meshes`](Self::with_nav_meshes).
    #[cfg(feature = "navigation")]
    pub fn nav_meshes(&self) -> &'a [crate::NavMesh] {
        self.nav_meshes
    }

    /// The world's bodies.
    pub fn bodies(&self) -> &'a RigidBodySet {
        self.bodies
    }

    /// The world's colliders.
    pub fn colliders(&self) -> &'a ColliderSet {
        self.colliders
    }

    /// The contacts that the last step found.
    pub fn narrow_phase(&self) -> &'a NarrowPhase {
        self.narrow_phase
    }

    /// The length of the coming step, in seconds. Zero means that the world is paused.
    pub fn dt(&self) -> Real {
        self.dt
    }

    /// The world's gravity, in m/s².
    pub fn gravity(&self) -> Vector {
        self.gravity
    }

    /// The parameters of the coming step. For its length use [`dt`](Self::dt), which a host may have set apart.
    pub fn parameters(&self) -> &'a IntegrationParameters {
        self.parameters
    }

    /// What the game says that a collider is like. If it has not said, that is [`Surface::default`].
    ///
    /// # Errors
    /// If a value in the game's answer is out of range.
    #[inline]
    pub fn surface_of(&self, handle: ColliderHandle, collider: &Collider) -> Result<Surface, Error> {
        self.surfaces.map_or(Ok(Surface::default()), |surfaces| surfaces(handle, collider).checked(handle))
    }

    #[inline]
    pub(crate) fn has_surfaces(&self) -> bool {
        self.surfaces.is_some()
    }

    /// Rapier's ray and shape queries, for a game's own controller.
    pub fn queries(&self, filter: QueryFilter<'a>) -> QueryPipeline<'a> {
        let (bodies, colliders) = (self.bodies, self.colliders);
        QueryPipeline { dispatcher: self.narrow_phase.query_dispatcher(), bvh: self.tree, bodies, colliders, filter }
    }

    /// Whether the body `asking` may sense this collider, by any ground filter and by [one-way surfaces](Surface::with_one_way).
    #[inline]
    pub fn allows_ground(&self, asking: RigidBodyHandle, handle: ColliderHandle, collider: &Collider) -> bool {
        self.allows_ground_by(asking, handle, collider, || {
            passes_one_way(asking, collider, self.bodies, self.colliders)
        })
    }

    /// The same, for one that knows whether it `passes` through this collider, should that be one-way.
    #[inline(always)]
    pub(crate) fn allows_ground_by(
        &self,
        asking: RigidBodyHandle,
        handle: ColliderHandle,
        collider: &Collider,
        passes: impl FnOnce() -> bool,
    ) -> bool {
        self.ground_filter.is_none_or(|filter| filter(asking, handle, collider))
            && (collider.active_hooks().is_empty() || !self.is_passed(handle, collider, passes))
    }

    #[cold]
    fn is_passed(&self, handle: ColliderHandle, collider: &Collider, passes: impl FnOnce() -> bool) -> bool {
        self.is_one_way(handle, collider) && passes()
    }

    pub(crate) fn is_one_way(&self, handle: ColliderHandle, collider: &Collider) -> bool {
        !collider.active_hooks().is_empty()
            && self.surfaces.is_some_and(|surfaces| surfaces(handle, collider).is_one_way())
    }

    /// For a tick that is run again. The world's own contacts are of another moment, so it has these `contacts` instead.
    pub(crate) fn in_replay(self, empty: &'a NarrowPhase, contacts: &'a [ContactPair]) -> Self {
        Self { narrow_phase: empty, replayed_contacts: Some(contacts), ..self }
    }

    pub(super) fn with_index(self, tree: &'a Bvh) -> Self {
        Self { tree, is_tree_local: true, ..self }
    }

    pub(crate) fn is_replay(&self) -> bool {
        self.replayed_contacts.is_some()
    }

    /// The pairs of the last step that `collider` is in.
    #[inline]
    pub(crate) fn contacts_of(&self, collider: ColliderHandle) -> impl Iterator<Item = &'a ContactPair> + use<'a> {
        let replayed = self.replayed_contacts.unwrap_or_default().iter();
        (self.narrow_phase.contact_pairs_with(collider))
            .chain(replayed.filter(move |pair| pair.collider1 == collider || pair.collider2 == collider))
    }

    /// Whether anything touched `collider` in the last step. A replay steps only some of what may hold a body up, so it goes by
    /// the real step as well.
    pub(crate) fn is_touched(&self, collider: ColliderHandle) -> bool {
        let real = self.is_replay().then(|| self.real_narrow_phase.contact_pairs_with(collider));
        self.contacts_of(collider).chain(real.into_iter().flatten()).any(ContactPair::has_any_active_contact)
    }

    /// Calls `visit` with each collider that may overlap `region`, perhaps twice. It finds those just edited too.
    pub(crate) fn each_collider_near(&self, region: &Aabb, mut visit: impl FnMut(ColliderHandle, &'a Collider)) {
        let mut go_on = |handle: ColliderHandle, collider: &'a Collider| {
            visit(handle, collider);
            true
        };
        all_leaves_in(self.tree(), region, &mut |leaf| {
            self.colliders.get_unknown_gen(leaf).is_none_or(|(collider, handle)| go_on(handle, collider))
        });
        self.edits().all_in(region, &mut go_on);
    }

    /// As if only `scale` times the coming step were to pass.
    pub(crate) fn with_time_scale(self, scale: Real) -> Self {
        Self { time_scale: scale, ..self.with_dt(self.dt * scale) }
    }

    pub(crate) fn sharing(self, work: &'a SharedWork) -> Self {
        Self { shared: Some(work), ..self }
    }

    pub(crate) fn edits(&self) -> Edits<'a> {
        let list = self.shared.and_then(|shared| shared.edits.as_ref());
        Edits { bodies: self.bodies, colliders: self.colliders, list, are_indexed: self.is_tree_local }
    }

    /// It has the same movers as the tree.
    #[inline]
    pub(crate) fn mover_grid(&self) -> Option<&'a MoverGrid> {
        let grid = self.shared?.movers.as_ref()?;
        grid.get_or_init(|| MoverGrid::new(self.bodies, self.colliders, self.tree, self.gravity)).as_ref()
    }

    /// The broad phase's tree, whose leaves are collider indices.
    pub(crate) fn tree(&self) -> &'a Bvh {
        self.tree
    }

    #[inline]
    pub(crate) fn parent_of(&self, collider: &Collider) -> Option<&'a RigidBody> {
        self.bodies.get(collider.parent()?)
    }

    /// Whether the coming step takes some time, and its length and gravity are sound.
    #[inline]
    pub(crate) fn is_ticking(&self) -> bool {
        self.is_ticking
    }

    /// Whether the coming step takes any time.
    #[inline]
    pub(crate) fn advances(&self) -> Result<bool, Error> {
        if !self.is_ticking {
            check::between("dt", self.dt, 0.0, 1.0e3)?;
            check::vector("gravity", self.gravity)?;
        }
        Ok(self.dt > 0.0)
    }

    /// The body, if velocities can move it. Kinematic bodies pass only if `or_kinematic`.
    #[inline]
    pub(crate) fn movable(&self, handle: RigidBodyHandle, or_kinematic: bool) -> Result<&'a RigidBody, Error> {
        let Some(body) = self.bodies.get(handle) else { return Err(Error::BodyMissing(handle)) };
        if !body.is_enabled() {
            return Err(Error::BodyDisabled(handle));
        }
        self.check_free_of_multibody(handle)?;
        match body.body_type() {
            RigidBodyType::Dynamic => Ok(body),
            RigidBodyType::KinematicVelocityBased if or_kinematic => Ok(body),
            found => {
                let allowed = if or_kinematic { "Dynamic or KinematicVelocityBased" } else { "Dynamic" };
                Err(Error::WrongBodyType { body: handle, found, allowed })
            }
        }
    }
}

impl<'a> From<&'a PhysicsWorld> for View<'a> {
    fn from(world: &'a PhysicsWorld) -> Self {
        let PhysicsWorld { bodies, colliders, broad_phase, narrow_phase, integration_parameters, gravity, .. } = world;
        Self::new(bodies, colliders, broad_phase, narrow_phase, integration_parameters, *gravity)
            .with_joints(&world.impulse_joints, &world.multibody_joints)
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("bodies", &self.bodies.len())
            .field("colliders", &self.colliders.len())
            .field("dt", &self.dt)
            .field("gravity", &self.gravity)
            .finish_non_exhaustive()
    }
}
