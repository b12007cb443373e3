//! Batches, plans and a game's own controllers.

use crate::rig::*;

/// Sets one velocity, and complains if it is backwards.
struct Conveyor(RigidBodyHandle, Vector);

impl Controller for Conveyor {
    fn body(&self) -> RigidBodyHandle {
        self.0
    }

    fn plan(&mut self, _: &View<'_>) -> Plan {
        let plan = Plan::new(self.0).with_linvel(self.1);
        if self.1.x < 0.0 { plan.with_error(Error::other("backwards")) } else { plan }
    }
}

#[test]
fn of_two_plans_for_one_body_the_later_wins_even_if_it_changes_nothing() {
    let mut world = world_at(60.0);
    let body = world.insert_body(RigidBodyBuilder::dynamic().linvel(Vector::Z));
    assert!(update_all(&mut world, [Conveyor(body, Vector::X), Conveyor(body, Vector::Z)]).is_empty());
    assert_eq!(world.bodies[body].linvel(), Vector::Z);
}

#[test]
fn a_plan_with_an_error_is_still_applied_and_a_non_finite_one_is_not() {
    let mut world = world_at(60.0);
    let body = world.insert_body(RigidBodyBuilder::dynamic());
    assert_eq!(Conveyor(body, -Vector::X).update(&mut world).unwrap_err().to_string(), "backwards");
    assert!(matches!(Conveyor(body, Vector::NAN).update(&mut world), Err(Error::NonFinitePlan(_))));
    assert_eq!(world.bodies[body].linvel(), -Vector::X);
}

#[test]
fn each_unusable_body_has_its_own_error_and_the_rest_of_the_batch_is_updated() {
    let mut world = Rig::flat(60.0).world;
    let spawn = |i| Walker::spawn(&mut world, v(2.0 + 2.0 * i as Real, 0.0, 0.0), WalkerConfig::default()).unwrap();
    let mut walkers: Vec<_> = (0..5).map(spawn).collect();
    walkers.iter_mut().for_each(|walker| walker.walk(Vector::NEG_Z));
    world.remove_body(walkers[0].body());
    world.bodies[walkers[1].body()].set_enabled(false);
    world.bodies[walkers[2].body()].set_body_type(RigidBodyType::Fixed, true);
    world.bodies[walkers[3].body()].set_body_type(RigidBodyType::KinematicPositionBased, true);

    let mut boxed: Vec<Box<dyn Controller>> = walkers.iter().map(|walker| Box::new(walker.clone()) as _).collect();
    assert!(matches!(
        update_all(&mut world, &mut boxed)[..],
        [
            (0, Error::BodyMissing(_)),
            (1, Error::BodyDisabled(_)),
            (2, Error::WrongBodyType { found: RigidBodyType::Fixed, .. }),
            (3, Error::WrongBodyType { found: RigidBodyType::KinematicPositionBased, .. }),
        ]
    ));
    assert!(world.bodies[walkers[4].body()].linvel().z < 0.0);
}

#[test]
fn controllers_are_plain_values_and_a_view_can_be_shared() {
    fn plain<T: Clone + std::fmt::Debug + Send + Sync>() {}
    let _ = [plain::<Walker>, plain::<Character<Traversal>>, plain::<Homing>, plain::<Orbit>, plain::<Sequence>];
    let rig = Rig::flat(60.0);
    let (view, mut walker) = (View::from(&rig.world), rig.walker.clone());
    let plan = std::thread::scope(|scope| scope.spawn(|| walker.plan(&view)).join().unwrap());
    assert_eq!(plan.body(), rig.walker.body());
}

#[test]
fn a_batch_and_a_loop_of_updates_agree() {
    at_each_rate(|rate| {
        let (mut batched, mut looped) = (Fair::new(rate, 1), Fair::new(rate, 1));
        for _ in 0..2 * rate as usize {
            looped.play(batched.scripted_buttons());
            // Followers go before the walkers that they follow, and so see them as a batch does.
            looped.agents.iter_mut().rev().for_each(|agent| agent.controller().update(&mut looped.world).unwrap());
            looped.world.step();
            looped.ticks += 1;
            batched.run(1);
            for (agent, other) in batched.agents.iter_mut().zip(&mut looped.agents) {
                let at = |fair: &PhysicsWorld, agent: &mut Agent| fair.bodies[agent.controller().body()].translation();
                assert_at(at(&batched.world, agent), at(&looped.world, other), 1.0e-4);
            }
        }
    });
}

#[test]
#[cfg(feature = "parallel")]
fn any_number_of_threads_gives_the_same_bits_and_the_same_errors() {
    let run = |threads: usize| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut fair = Fair::new(60.0, 144);
            fair.run(100);
            for index in [3, 703] {
                fair.world.remove_body(fair.agents[index].controller().body());
            }
            (fair.tick(0).into_iter().map(|(index, _)| index).collect::<Vec<_>>(), fair.fingerprint())
        })
    };
    let alone = run(1);
    assert_eq!(alone.0, [3, 703]);
    assert!(run(2) == alone && run(5) == alone);
}

/// Drifts sideways, and nudges two other bodies.
struct Drone(RigidBodyHandle, [RigidBodyHandle; 2]);

impl Controller for Drone {
    fn body(&self) -> RigidBodyHandle {
        self.0
    }

    fn plan(&mut self, view: &View<'_>) -> Plan {
        let velocity = Vector::X * view.parameters().length_unit;
        let plan = Plan::new(self.0).with_linvel(view.linvel_for(&view.bodies()[self.0], velocity));
        self.1.iter().fold(plan, |plan, other| plan.with_impulse(*other, Vector::Z * view.dt()))
    }
}

#[test]
fn a_games_controller_can_hold_its_height_against_gravity_and_give_impulses() {
    at_each_rate(|rate| {
        let mut world = world_at(rate);
        let [drone, first, second] = [0.0, 10.0, 20.0].map(|x| {
            world.insert(RigidBodyBuilder::dynamic().translation(Vector::X * x), ColliderBuilder::ball(0.1).mass(2.0)).0
        });
        for _ in 0..rate as usize {
            Drone(drone, [first, second]).update(&mut world).unwrap();
            world.step();
        }
        assert_at(world.bodies[drone].translation(), Vector::X, 1.0e-3);
        assert_near(world.bodies[first].linvel().z, 0.5, 1.0e-3);
        assert_near(world.bodies[second].linvel().z, 0.5, 1.0e-3);
    });
}

/// A batch that is known to be large finds neighbours in a grid of its own. One of unknown size uses rapier's tree.
#[test]
fn a_crowd_goes_the_same_way_to_the_bit_however_its_neighbours_are_found() {
    for (up, middle) in [(Vector::Y, Vector::ZERO), (Vector::Z, v(-900.0, 300.0, 40.0))] {
        let frame = Pose::from_parts(middle, Rotation::from_rotation_arc(Vector::Y, up));
        let [by_grid, by_tree] = [true, false].map(|is_counted| {
            let (mut world, mut rng) =
                (PhysicsWorld { gravity: up * -GRAVITY, ..world_at(60.0) }, fastrand::Rng::with_seed(4));
            world.insert_collider(
                ColliderBuilder::cuboid(40.0, 0.5, 40.0).position(frame.prepend_translation(Vector::Y * -0.5)),
                None,
            );
            // A cart that is wider than a cell, a ball that rolls into the crowd, and a crate that falls far from it.
            let props =
                [(v(0.0, 1.0, -14.0), 2.5, 1.0), (v(14.0, 0.6, 0.0), 0.5, -5.0), (v(5.0e3, 0.0, 0.0), 0.3, 0.0)];
            for (place, radius, speed) in props {
                let body = RigidBodyBuilder::dynamic().pose(frame.prepend_translation(place)).linvel(Vector::X * speed);
                world.insert(body, ColliderBuilder::ball(radius).mass(300.0));
            }
            let mut config = WalkerConfig::default();
            config.up = up;
            let npc = |index: usize| {
                let start = v((index % 10) as Real - 4.5, 0.0, (index / 10) as Real - 4.5) * 0.8;
                let mut npc =
                    Character::new(Walker::spawn(&mut world, frame * start, config).unwrap(), Navigator::default());
                npc.abilities.go_to(frame * (bearing(rng.f32() * 360.0) * 18.0));
                npc
            };
            let mut npcs: Vec<_> = (0..100).map(npc).collect();
            for _ in 0..240 {
                let (counted, uncounted) =
                    if is_counted { (&mut npcs[..], &mut [][..]) } else { (&mut [][..], &mut npcs[..]) };
                assert!(
                    update_all(&mut world, counted.iter_mut().chain(uncounted.iter_mut().filter(|_| true))).is_empty()
                );
                world.step();
            }
            npcs.iter().map(|npc| world.bodies[npc.body()].translation()).collect::<Vec<_>>()
        });
        assert_eq!(by_grid, by_tree);
        assert!(by_grid.iter().filter(|feet| feet.distance(middle) > 8.0).count() > 80);
    }
}
