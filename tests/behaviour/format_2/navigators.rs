//! A mesh with a cost and a link of the game's, and navigators at each stage of an errand over it.

use serde::{Deserialize, Serialize};

use super::bodies::{Bodies, nth_body};
use crate::rig::*;
use crate::storage::{load_both, write_fixture};

type Npc = Character<(Navigator, Traversal)>;

// Places round a yard at the origin, each reached in its own way.
const OVER_THE_GAP: Vector = Vector::new(0.0, 0.0, -7.0);
const BEHIND_THE_GATE: Vector = Vector::new(0.0, 0.0, -12.0);
const UP_THE_LADDER: Vector = Vector::new(6.0, 5.0, 0.0);
const DOWN_THE_DROP: Vector = Vector::new(-7.0, -2.0, 0.0);
const OVER_THE_BRIDGE: Vector = Vector::new(0.0, 0.0, 11.0);
const OUT_OF_REACH: Vector = Vector::new(0.0, 0.0, 25.0);
const START: Vector = Vector::new(-2.5, 0.0, -1.0);
const PAST_THE_MIRE: Vector = Vector::new(2.5, 0.0, -1.0);
const BRIDGE_ENDS: [Vector; 2] = [Vector::new(2.0, 0.0, 2.0), Vector::new(2.0, 0.0, 10.0)];
// Bodies, by their place in the order.
const GATE: u32 = 1;
const LEADER: u32 = 2;

fn surface_of(_: ColliderHandle, collider: &Collider) -> Surface {
    if collider.is_sensor() { Surface::ladder() } else { Surface::default() }
}

fn yard() -> PhysicsWorld {
    let mut world = world_at(60.0);
    let blocks = [
        block([-4.0, -3.0, -3.0], [4.0, 0.0, 3.0]),
        block([-3.0, -3.0, -14.0], [3.0, 0.0, -5.0]),
        block([4.0, -3.0, -2.0], [8.0, 5.0, 2.0]),
        block([-9.0, -3.0, -3.0], [-4.0, -2.0, 3.0]),
        block([-3.0, -3.0, 9.0], [4.0, 0.0, 13.0]),
    ];
    blocks.into_iter().for_each(|block| _ = world.insert_collider(cuboid_of(block), None));
    world.insert_collider(cuboid_of(block([3.9, 0.0, -0.4], [4.0, 5.0, 0.4])).sensor(true), None);
    let unbaked = RigidBodyBuilder::kinematic_velocity_based;
    world.insert(unbaked(), cuboid_of(block([1.0, -0.2, 3.0], [3.0, 0.0, 9.0])));
    world.insert(unbaked(), cuboid_of(block([-9.0, 0.0, -10.2], [9.0, 4.0, -10.0])));
    world.insert_body(unbaked().translation(v(0.0, 0.0, 2.0)));
    world
}

fn baked() -> NavMesh {
    let world = yard();
    let view = View::from(&world).with_surfaces(&surface_of);
    let mut mesh = NavMesh::bake(&view, &WalkerConfig::default()).unwrap();
    mesh.set_cost(&view, Aabb::new(v(-1.0, -1.0, -3.0), v(1.0, 1.0, 1.0)), 50.0).unwrap();
    mesh.add_link(BRIDGE_ENDS[0], BRIDGE_ENDS[1], LinkKind::Walk).unwrap();
    mesh
}

struct Trip {
    world: PhysicsWorld,
    mesh: NavMesh,
    npc: Npc,
}

impl Trip {
    fn new(mesh: NavMesh) -> Self {
        let mut world = yard();
        let walker = Walker::spawn(&mut world, START, WalkerConfig::default()).unwrap();
        Self { world, mesh, npc: Character::new(walker, Default::default()) }
    }

    fn navigator(&mut self) -> &mut Navigator {
        &mut self.npc.abilities.0
    }

    fn feet(&self) -> Vector {
        self.world.bodies[self.npc.body()].translation()
    }

    #[track_caller]
    fn until(&mut self, done: impl Fn(&Self) -> bool) {
        for _ in 0..900 {
            let mut physics = Physics::from(&mut self.world).with_surfaces(&surface_of).with_nav_mesh(&self.mesh);
            let result = self.npc.update(&mut physics);
            assert!(matches!(result, Ok(()) | Err(Error::TargetMissing(_))), "{result:?}");
            self.world.step();
            if done(self) {
                return;
            }
        }
        panic!("it is {:?} at {}", self.npc.abilities.0.status(), self.feet());
    }

    #[track_caller]
    fn until_it_is(&mut self, status: Status) {
        self.until(|trip| trip.npc.abilities.0.status() == status);
    }

    fn go_until(&mut self, goal: Vector, done: impl Fn(&Self) -> bool) {
        self.navigator().go_to(goal);
        self.until(done);
    }

    #[track_caller]
    fn arrives_at(&mut self, goal: Vector) {
        self.until_it_is(Status::Done);
        assert_at(self.feet(), goal, 0.2);
    }
}

/// A name, what the release did before it saved, and what must come of it.
type Case = (&'static str, fn(&mut Trip), fn(&mut Trip));

fn search_slowly(trip: &mut Trip) {
    let mut config = NavigatorConfig::default();
    (config.search_steps, config.max_drop, config.clearance) = (1, Some(2.2), None);
    trip.navigator().set_config(config).unwrap();
    trip.until(|trip| trip.npc.walker.is_grounded());
    trip.go_until(OVER_THE_BRIDGE, |_| true);
    (0..2).for_each(|_| trip.until(|_| true));
    assert_eq!(trip.navigator().path().count(), 0);
}

fn cases() -> [Case; 13] {
    [
        ("searching", search_slowly, |trip| trip.arrives_at(OVER_THE_BRIDGE)),
        (
            "in a jump",
            |trip| trip.go_until(OVER_THE_GAP, |it| it.feet().z < -3.8),
            |trip| trip.arrives_at(OVER_THE_GAP),
        ),
        ("in a drop", |trip| trip.go_until(DOWN_THE_DROP, |it| it.feet().y < -0.5), |it| it.arrives_at(DOWN_THE_DROP)),
        ("on a ladder", |trip| trip.go_until(UP_THE_LADDER, |it| it.feet().y > 2.0), |it| it.arrives_at(UP_THE_LADDER)),
        (
            "on the game's link",
            |trip| trip.go_until(OVER_THE_BRIDGE, |trip| trip.feet().z > 5.0),
            |trip| trip.arrives_at(OVER_THE_BRIDGE),
        ),
        (
            "following",
            |trip| {
                trip.navigator().follow(nth_body(LEADER), 1.5);
                trip.until(|trip| trip.feet().distance(START) > 0.5);
            },
            |trip| {
                trip.world.bodies[nth_body(LEADER)].set_translation(OVER_THE_BRIDGE, true);
                trip.until(|trip| trip.feet().z > 9.0 && trip.npc.walker.state() == WalkerState::Idle);
                assert_near(trip.feet().distance(OVER_THE_BRIDGE), 1.5, 0.5);
            },
        ),
        (
            "patrolling, past its first stop",
            |trip| {
                trip.navigator().patrol([v(-2.5, 0.0, 2.0), PAST_THE_MIRE, START]);
                trip.until(|trip| trip.feet().x > 0.0);
            },
            |trip| {
                for stop in [PAST_THE_MIRE, START, v(-2.5, 0.0, 2.0), PAST_THE_MIRE] {
                    trip.until(|trip| trip.npc.walker.events().contains(&WalkerEvent::Arrived));
                    assert_at(trip.feet(), stop, 0.7);
                }
            },
        ),
        (
            "held up by a blow",
            |trip| {
                trip.go_until(PAST_THE_MIRE, |trip| trip.feet().distance(START) > 1.0);
                trip.npc.walker.knock_back(Vector::NEG_X, 1.0);
                trip.until(|trip| trip.npc.walker.state() == WalkerState::Stunned);
            },
            |trip| trip.arrives_at(PAST_THE_MIRE),
        ),
        (
            "blocked",
            |trip| trip.go_until(BEHIND_THE_GATE, |trip| trip.npc.abilities.0.status() == Status::Blocked),
            |trip| {
                trip.world.remove_body(nth_body(GATE));
                trip.arrives_at(BEHIND_THE_GATE);
            },
        ),
        (
            "as near as it can get",
            |trip| trip.go_until(OUT_OF_REACH, |trip| trip.npc.abilities.0.status() == Status::Unreachable),
            |trip| {
                trip.until_it_is(Status::Unreachable);
                assert_near(trip.feet().z, 12.5, 0.5);
            },
        ),
        (
            "arrived",
            |trip| trip.go_until(PAST_THE_MIRE, |trip| trip.npc.abilities.0.status() == Status::Done),
            |trip| {
                trip.npc.walker.teleport(&mut trip.world, START).unwrap();
                trip.until(|trip| trip.feet().distance(PAST_THE_MIRE) < 0.2);
            },
        ),
        (
            "with its target lost",
            |trip| {
                trip.navigator().go_to(nth_body(LEADER));
                trip.until(|trip| trip.feet().distance(START) > 0.5);
                trip.world.remove_body(nth_body(LEADER));
                trip.until_it_is(Status::TargetLost);
            },
            |trip| trip.until(|trip| trip.feet().distance(v(0.0, 0.0, 2.0)) < 0.5),
        ),
        (
            "with a refused errand",
            |trip| trip.navigator().go_to(Vector::NAN),
            |trip| {
                assert!(trip.npc.update(&mut trip.world).is_err());
            },
        ),
    ]
}

#[derive(Serialize, Deserialize)]
struct Save {
    name: String,
    npc: Npc,
    reports: (NavigatorConfig, Option<Target>, Status),
    bodies: Bodies,
}

fn reports(npc: &Npc) -> (NavigatorConfig, Option<Target>, Status) {
    let navigator = &npc.abilities.0;
    (*navigator.config(), navigator.target(), navigator.status())
}

#[test]
#[ignore = "writes fixtures"]
fn write_missing_navigators() {
    let mesh = baked();
    let saves = cases().map(|(name, lead_up, _)| {
        println!("{name}");
        let mut trip = Trip::new(mesh.clone());
        lead_up(&mut trip);
        Save { name: name.into(), reports: reports(&trip.npc), bodies: Bodies::of(&trip.world), npc: trip.npc }
    });
    write_fixture("format-2/mesh", &mesh);
    write_fixture("format-2/navigators", &Vec::from(saves));
}

#[test]
fn its_mesh_keeps_its_cost_and_its_added_link_through_a_load_and_a_rebake() {
    let assert_whole = |mesh: &NavMesh| {
        let round = mesh.path(START, PAST_THE_MIRE).unwrap();
        assert!(round.reaches_goal && round.corners.iter().any(|corner| corner.point.z > 0.8), "{round:?}");
        let added = mesh.links().find(|link| link.kind == LinkKind::Walk).unwrap();
        assert_at(added.from, BRIDGE_ENDS[0], 0.05);
        assert_at(added.to, BRIDGE_ENDS[1], 0.05);
        for goal in [OVER_THE_GAP, UP_THE_LADDER, DOWN_THE_DROP, OVER_THE_BRIDGE] {
            assert!(mesh.path(START, goal).unwrap().reaches_goal, "no way to {goal}");
        }
    };
    for mut mesh in load_both::<NavMesh>("format-2/mesh") {
        assert_whole(&mesh);
        let mut world = yard();
        world.insert_collider(cuboid_of(block([-0.2, 0.0, -2.8], [0.2, 3.0, -2.6])), None);
        assert!(mesh.rebake(&View::from(&world).with_surfaces(&surface_of)).unwrap() > 0);
        assert_whole(&mesh);
    }
}

#[test]
fn its_navigators_keep_their_errands_and_finish_them() {
    for (mesh, saves) in
        load_both::<NavMesh>("format-2/mesh").into_iter().zip(load_both::<Vec<Save>>("format-2/navigators"))
    {
        assert_eq!(saves.len(), cases().len());
        for (save, (name, _, goes_on)) in saves.into_iter().zip(cases()) {
            println!("{name}");
            assert_eq!((save.name.as_str(), reports(&save.npc)), (name, save.reports));
            let mut trip = Trip { npc: save.npc, ..Trip::new(mesh.clone()) };
            save.bodies.put_into(&mut trip.world);
            goes_on(&mut trip);
        }
    }
}
