//! A hand-written loop: rapier's loose sets, collision groups, a one-way platform through hooks and the ground
//! filter, and a controller of the game's own.

use footwork::{Controller, Physics, Plan, View, Walker, WalkerConfig, update_all};
use rapier3d::prelude::*;

const PLAYERS: Group = Group::GROUP_1;
const GHOSTS: Group = Group::GROUP_2;
const SHELF_TOP: Real = 1.0;

/// The game's own controller: a lift that rises to a height and stops.
struct Lift {
    body: RigidBodyHandle,
    top: Real,
}

impl Controller for Lift {
    fn body(&self) -> RigidBodyHandle {
        self.body
    }

    fn plan(&mut self, view: &View<'_>) -> Plan {
        match view.bodies().get(self.body) {
            Some(body) => Plan::new(self.body).with_linvel(Vector::Y * (self.top - body.translation().y).min(1.0)),
            None => Plan::new(self.body).with_error(footwork::Error::other("the lift has been demolished")),
        }
    }
}

/// A shelf that is solid only to feet that are above it.
struct OneWayShelf;

impl OneWayShelf {
    fn holds(feet: Vector) -> bool {
        feet.y > SHELF_TOP - 0.05
    }
}

impl PhysicsHooks for OneWayShelf {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let visitor = context.rigid_body1.or(context.rigid_body2)?;
        Self::holds(context.bodies[visitor].translation()).then(SolverFlags::default)
    }
}

fn main() -> Result<(), footwork::Error> {
    let (mut pipeline, mut islands, mut ccd) = (PhysicsPipeline::new(), IslandManager::new(), CCDSolver::new());
    let (mut bodies, mut colliders, mut soft_bodies) = (RigidBodySet::new(), ColliderSet::new(), SoftBodySet::new());
    let (mut broad_phase, mut narrow_phase) = (BroadPhaseBvh::new(), NarrowPhase::new());
    let (mut joints, mut multibodies) = (ImpulseJointSet::new(), MultibodyJointSet::new());
    let (parameters, gravity) = (IntegrationParameters::default(), Vector::Y * -9.81);

    let slab =
        |z: Real, top: Real| ColliderBuilder::cuboid(2.0, 0.05, 2.0).translation(Vector::new(0.0, top - 0.05, z));
    colliders.insert(slab(0.0, 0.0));
    let shelf = colliders.insert(slab(0.0, SHELF_TOP).active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS));
    let ghost_wall = ColliderBuilder::cuboid(2.0, 3.0, 0.1).translation(Vector::Z * -1.5);
    colliders.insert(ghost_wall.collision_groups(InteractionGroups::all().with_filter(GHOSTS)));
    let mut lift = Lift { body: bodies.insert(RigidBodyBuilder::kinematic_velocity_based()), top: 0.0 };
    colliders.insert_with_parent(slab(-4.0, SHELF_TOP), lift.body, &mut bodies);

    // The game inserts the walker's body itself, to give it a group.
    let config = WalkerConfig::default();
    let body = bodies.insert(config.body_builder(Vector::ZERO));
    let capsule = config.collider_builder().collision_groups(InteractionGroups::all().with_memberships(PLAYERS));
    colliders.insert_with_parent(capsule, body, &mut bodies);
    let mut physics = Physics::new(&mut bodies, &mut colliders, &broad_phase, &narrow_phase, &parameters, gravity);
    let mut hero = Walker::attach(&mut physics, body, config)?;

    for tick in 0..600 {
        // Jump up through the shelf, walk through the ghosts' wall onto the lift, and ride it.
        let feet = bodies[body].translation();
        hero.set_jump(true);
        hero.walk(if tick > 60 && feet.z > -4.0 { -Vector::Z } else { Vector::ZERO });
        lift.top = if feet.z < -3.0 { 3.0 } else { 0.0 };

        let filter = |_, collider: ColliderHandle, _: &Collider| collider != shelf || OneWayShelf::holds(feet);
        let mut physics = Physics::new(&mut bodies, &mut colliders, &broad_phase, &narrow_phase, &parameters, gravity)
            .with_ground_filter(&filter);
        // A walker follows a platform exactly if the platform was given its velocity first.
        lift.update(&mut physics)?;
        for (_, error) in update_all(&mut physics, [&mut hero]) {
            eprintln!("{error}");
        }
        pipeline.step(
            gravity,
            &parameters,
            &mut islands,
            &mut broad_phase,
            &mut narrow_phase,
            &mut bodies,
            &mut colliders,
            &mut joints,
            &mut multibodies,
            &mut soft_bodies,
            &mut ccd,
            &OneWayShelf,
            &(),
        );
    }
    let feet = bodies[body].translation();
    println!("the hero rode the lift to {feet:.2}");
    assert!((feet.y - (SHELF_TOP + 3.0)).abs() < 0.01);
    Ok(())
}
