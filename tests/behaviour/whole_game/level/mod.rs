//! A walled yard of square plots, each with something on it.

mod changing;
mod ground;
mod machines;
mod one_way;
mod parkour;
mod props;

use fastrand::Rng;
pub use machines::Driven;
pub use props::Float;

use super::changes::Changer;
use crate::rig::*;

const PLOTS_ACROSS: usize = 4;
pub const PLOT_WIDTH: Real = 8.0;
pub const HALF_WIDTH: Real = PLOTS_ACROSS as Real * PLOT_WIDTH / 2.0;

/// What a plot can hold.
const FEATURES: &[fn(&mut Plot<'_>)] = &[
    ground::stairs,
    ground::slopes,
    ground::low_roof,
    ground::rough,
    ground::round_shapes,
    ground::ice_mud_and_belt,
    ground::wind,
    ground::pool,
    ground::tower_with_ladder,
    machines::lift,
    machines::ship,
    machines::turntable,
    machines::press,
    props::crates,
    props::seesaw,
    props::raft,
    props::door,
    props::plank_bridge,
    changing::shelf,
    changing::twin_floors,
    changing::dug_ground,
    changing::safety_net,
];

/// What the game keeps about its scenery. A save holds none of it, as a game would build it again.
#[derive(Clone, Default)]
pub struct Level {
    /// What each collider is like, by its `user_data` less one.
    pub surfaces: Vec<Surface>,
    pub driven: Vec<Driven>,
    pub floats: Vec<Float>,
    pub props: Vec<RigidBodyHandle>,
    pub changers: Vec<Changer>,
    /// The bodies that may be given meshes of their own, and the ends of the bridges that are not baked.
    pub decks: Vec<RigidBodyHandle>,
    pub bridges: Vec<[Vector; 2]>,
}

impl Level {
    /// Also returns the controllers of its lifts, ships and turntables.
    pub fn build(
        world: &mut PhysicsWorld,
        is_for_parkour: bool,
        has_one_way: bool,
        rng: &mut Rng,
    ) -> (Self, Vec<Sequence>) {
        let (mut level, mut motions) = (Self::default(), Vec::new());
        ground::floor_and_walls(world, rng);
        let mut features = FEATURES.to_vec();
        rng.shuffle(&mut features);
        if is_for_parkour {
            features.truncate(PLOTS_ACROSS * PLOTS_ACROSS - parkour::FEATURES.len());
            features.extend(parkour::FEATURES);
            rng.shuffle(&mut features);
        }
        if has_one_way {
            features.splice(..one_way::FEATURES.len(), one_way::FEATURES);
            features.truncate(PLOTS_ACROSS * PLOTS_ACROSS);
            rng.shuffle(&mut features);
        }
        for (index, feature) in features.into_iter().take(PLOTS_ACROSS * PLOTS_ACROSS).enumerate() {
            let along = |place: usize| (place as Real + 0.5) * PLOT_WIDTH - HALF_WIDTH;
            let centre = v(along(index % PLOTS_ACROSS), 0.0, along(index / PLOTS_ACROSS));
            let turn = if rng.bool() { rng.f32() * TAU } else { rng.u8(..4) as Real * FRAC_PI_2 };
            let pose = Pose::new(centre, Vector::Y * turn);
            feature(&mut Plot { world, level: &mut level, motions: &mut motions, rng, pose });
        }
        (level, motions)
    }

    pub fn surface_of(&self, collider: &Collider) -> Surface {
        (collider.user_data as usize).checked_sub(1).map_or(Surface::default(), |index| self.surfaces[index])
    }
}

/// Builds in one plot's own frame, whose origin is the middle of its floor.
pub struct Plot<'a> {
    world: &'a mut PhysicsWorld,
    level: &'a mut Level,
    motions: &'a mut Vec<Sequence>,
    rng: &'a mut Rng,
    pose: Pose,
}

impl Plot<'_> {
    fn between(&mut self, low: Real, high: Real) -> Real {
        between(self.rng, low, high)
    }

    fn placed(&self, collider: ColliderBuilder) -> ColliderBuilder {
        let pose = self.pose * collider.position;
        collider.position(pose)
    }

    fn add(&mut self, collider: ColliderBuilder) -> ColliderHandle {
        self.world.insert_collider(self.placed(collider), None)
    }

    /// The blocks as cuboids, hulls, a compound or a mesh.
    fn any_make(&mut self, blocks: &[Block]) -> Vec<ColliderBuilder> {
        colliders_of(MAKES[self.rng.usize(..MAKES.len())], blocks)
    }

    fn add_blocks(&mut self, blocks: &[Block]) {
        for collider in self.any_make(blocks) {
            self.add(collider);
        }
    }

    fn made_of(&mut self, collider: ColliderBuilder, surface: Surface) -> ColliderBuilder {
        self.level.surfaces.push(surface);
        collider.user_data(self.level.surfaces.len() as u128)
    }

    fn lay(&mut self, collider: ColliderBuilder, surface: Surface) {
        let collider = self.made_of(collider, surface);
        self.add(collider);
    }

    fn add_body(&mut self, body: RigidBodyBuilder, at: Vector, colliders: Vec<ColliderBuilder>) -> RigidBodyHandle {
        let body = self.world.insert_body(body.pose(self.pose.prepend_translation(at)));
        for collider in colliders {
            self.world.insert_collider(collider, Some(body));
        }
        body
    }
}
