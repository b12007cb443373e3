//! What a game does to its meshes as it runs: it streams them, bakes them again, and marks and links them.

use fastrand::Rng;

use super::level::{HALF_WIDTH, Level, PLOT_WIDTH};
use crate::rig::*;

/// The area that some navigators keep off.
pub const LAWN: u8 = 1;
/// How often a quarter of the mesh is unloaded, a cost is changed, and the teleporter is turned off or on.
const EDITS_A_SECOND: Real = 0.1;

/// Places are from the middle of the yard.
#[derive(Clone, Debug, Default)]
pub struct MeshKeeper {
    streams: bool,
    /// The quarter that is not loaded, and for how many seconds more.
    unloaded: Option<(Aabb, Real)>,
    /// How many seconds after a change it bakes again, and how soon that next is.
    rebake_delay: Real,
    rebake_in: Option<Real>,
    pub lawn: Option<Aabb>,
    dear_ground: Option<Aabb>,
    teleporter: Option<LinkId>,
}

fn quarters() -> impl Iterator<Item = Aabb> {
    let (near, far) = (v(0.05, -20.0, 0.05), v(HALF_WIDTH + 2.0, 20.0, HALF_WIDTH + 2.0));
    let signs = pairs(&[-1.0, 1.0], &[-1.0, 1.0]).into_iter().map(|(x, z)| v(x, 1.0, z));
    signs.map(move |sign| Aabb::from_points([near * sign, far * sign]))
}

/// Where four plots meet, the floor is mostly open.
fn any_crossroads(rng: &mut Rng) -> Vector {
    v(rng.i8(-1..=1).into(), 0.0, rng.i8(-1..=1).into()) * PLOT_WIDTH
}

fn any_patch(rng: &mut Rng) -> Aabb {
    Aabb::from_half_extents(any_crossroads(rng), v(between(rng, 1.0, 2.0), 0.5, between(rng, 1.0, 2.0)))
}

impl MeshKeeper {
    /// The first mesh is the land's.
    pub fn bake(view: &View<'_>, level: &Level, config: &WalkerConfig, rng: &mut Rng) -> (Self, Vec<NavMesh>) {
        let mut land = NavMesh::empty(config, InteractionGroups::all()).unwrap();
        quarters().for_each(|quarter| _ = land.load_region(view, quarter).unwrap());
        let lawn = rng.bool().then(|| any_patch(rng)).inspect(|lawn| land.set_area(view, *lawn, LAWN).unwrap());
        for [from, to] in level.bridges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            // The next plot's scenery may stand on an end of a bridge.
            let added = land.add_link(from, to, LinkKind::Walk);
            assert!(matches!(added, Ok(_) | Err(Error::InvalidSetting { .. })), "{added:?}");
        }
        let entrance = land.nearest_point(any_crossroads(rng)).filter(|_| rng.bool());
        let teleporter = entrance.and_then(|from| {
            let link =
                land.add_link(from, land.random_point(from, 2.0 * HALF_WIDTH, rng.u64(..))?, LinkKind::Game).unwrap();
            land.set_link_cost(link, 1.0).unwrap().then_some(link)
        });
        let decks =
            level.decks.iter().filter(|_| rng.bool()).map(|deck| NavMesh::bake_on_body(view, config, *deck).unwrap());
        let meshes = [land].into_iter().chain(decks).collect();
        let rebake_delay = [0.0, 0.7][rng.usize(..2)];
        (Self { streams: rng.bool(), rebake_delay, lawn, teleporter, ..Self::default() }, meshes)
    }

    pub fn is_all_loaded(&self) -> bool {
        self.unloaded.is_none()
    }

    pub fn note_change(&mut self) {
        self.rebake_in.get_or_insert(self.rebake_delay);
    }

    pub fn tick(&mut self, land: &mut NavMesh, view: &View<'_>, origin: Vector, dt: Real, rng: &mut Rng) {
        let seconds = self.rebake_in.iter_mut().chain(self.unloaded.iter_mut().map(|(_, seconds)| seconds));
        seconds.for_each(|seconds| *seconds -= dt);
        if self.rebake_in.take_if(|seconds| *seconds < 0.0).is_some() {
            land.rebake(view).unwrap();
        }
        if let Some((quarter, _)) = self.unloaded.take_if(|(_, seconds)| *seconds < 0.0) {
            *land = land.begin_load(view, quarter.translated(origin)).unwrap().finish().unwrap();
        }
        let [unloads, changes_cost, switches] = [(); 3].map(|()| rng.f32() < EDITS_A_SECOND * dt);
        if unloads && self.streams && self.unloaded.is_none() {
            self.unloaded = quarters().nth(rng.usize(..4)).map(|quarter| (quarter, between(rng, 0.1, 4.0)));
            self.unloaded.inspect(|(quarter, _)| land.unload_region(quarter.translated(origin)));
        }
        if changes_cost {
            if let Some(old) = self.dear_ground.replace(any_patch(rng)) {
                land.clear_cost_and_area(view, old.translated(origin)).unwrap();
            }
            self.dear_ground
                .inspect(|new| land.set_cost(view, new.translated(origin), between(rng, 1.0, 20.0)).unwrap());
        }
        if let Some(link) = self.teleporter.filter(|_| switches) {
            land.set_link_enabled(link, !land.is_link_enabled(link));
        }
    }
}
