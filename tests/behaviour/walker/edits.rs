//! Colliders that the game enables, moves, reshapes and swaps near a walker.

use crate::rig::*;

/// Whether an edit comes between the update and the step, where it leaves no flag for the walker to see.
const TIMINGS: [bool; 2] = [false, true];

fn tick_with_edit(rig: &mut Rig, is_late: bool, edit: impl FnOnce(&mut PhysicsWorld)) {
    rig.tick_with(|walker, world| {
        let mut edit = Some(edit);
        edit.take_if(|_| !is_late).into_iter().for_each(|edit| edit(world));
        walker.update(world).unwrap();
        edit.into_iter().for_each(|edit| edit(world));
        world.step();
    });
}

fn add_far_scenery(world: &mut PhysicsWorld, count: usize) {
    for index in 0..count {
        let place = v((index % 40) as Real, -200.0, (index / 40) as Real) * 3.0;
        world.insert_collider(ColliderBuilder::cuboid(1.0, 1.0, 1.0).translation(place), None);
    }
}

#[derive(Clone, Copy, Debug)]
enum Arrival {
    Inserted,
    InsertedAsAnotherIsRemoved,
    Enabled,
    BodyEnabled,
    Moved,
    BodyMoved,
}

#[test]
fn a_faller_lands_at_its_true_speed_on_a_platform_that_appears_just_under_it() {
    use Arrival::*;
    let arrivals = [Inserted, InsertedAsAnotherIsRemoved, Enabled, BodyEnabled, Moved, BodyMoved];
    at_each_rate_for(pairs(&pairs(&arrivals, &[1.0, 4.0, 15.0]), &[0.05, 0.3]), |rate, ((arrival, fall), gap)| {
        let mut rig = Rig::new(rate, [], Vector::ZERO, WalkerConfig::default());
        let slab = |top: Real| ColliderBuilder::cuboid(3.0, 0.25, 3.0).translation(Vector::Y * (top - 0.25));
        let (body, collider) = rig.world.insert(RigidBodyBuilder::fixed().translation(Vector::X * 50.0), slab(0.0));
        let loose = rig.world.insert_collider(slab(50.0), None);
        // A copy of the fall says where the platform must wait, so that enabling it need not move it too.
        let mut copy = Rig::new(rate, [], Vector::ZERO, WalkerConfig::default());
        let seconds = copy.until(3.0, |copy| copy.feet().y <= -fall);
        let top = copy.feet().y - gap;
        let disabled = rig.world.insert_collider(slab(top).enabled(false), None);
        let (disabled_body, _) = rig.world.insert(RigidBodyBuilder::fixed().enabled(false), slab(top));
        rig.run(seconds);
        match arrival {
            Inserted => drop(rig.world.insert_collider(slab(top), None)),
            InsertedAsAnotherIsRemoved => {
                rig.world.remove_collider(collider);
                rig.world.insert_collider(slab(top), None);
            }
            Enabled => rig.world.colliders[disabled].set_enabled(true),
            BodyEnabled => rig.world.bodies[disabled_body].set_enabled(true),
            Moved => rig.world.colliders[loose].set_translation(Vector::Y * (top - 0.25)),
            BodyMoved => rig.world.bodies[body].set_translation(Vector::Y * top, false),
        }
        rig.watch(0.5, |rig| assert!(rig.feet().y > top - 0.01, "sunk by {}", top - rig.feet().y));
        let landings: Vec<_> = (rig.events.iter())
            .filter_map(
                |event| if let WalkerEvent::Landed { impact_speed, .. } = event { Some(*impact_speed) } else { None },
            )
            .collect();
        assert_eq!(landings.len(), 1);
        assert_near(landings[0] / (2.0 * GRAVITY * -top).sqrt(), 1.0, 0.05);
    });
}

#[test]
fn a_faller_sees_a_platform_as_soon_as_rapier_has_indexed_it_however_it_came() {
    at_each_rate_for(pairs(&pairs(&TIMINGS, &[0, 2000]), &[0, 1, 2, 3, 4]), |rate, ((is_late, scenery), phase)| {
        let mut rig = Rig::new(rate, [], Vector::ZERO, WalkerConfig::default());
        add_far_scenery(&mut rig.world, scenery);
        let slab =
            rig.world.insert_collider(ColliderBuilder::cuboid(3.0, 0.25, 3.0).translation(Vector::Y * 50.0), None);
        rig.run(1.0 + phase as Real * rig.dt);
        let top = rig.feet().y + 1.2 * rig.velocity.y * rig.dt;
        tick_with_edit(&mut rig, is_late, |world| world.colliders[slab].set_translation(Vector::Y * (top - 0.25)));
        rig.watch(0.3, |rig| assert!(rig.feet().y > top - 0.01, "sunk by {}", top - rig.feet().y));
    });
}

#[test]
fn a_landing_has_its_true_speed_even_if_the_platform_appears_too_late_to_be_seen() {
    at_each_rate_for([0.02, 0.3], |rate, gap| {
        let mut rig = Rig::new(rate, [], Vector::ZERO, WalkerConfig::default());
        rig.until(3.0, |rig| rig.feet().y <= -15.0);
        let top = rig.feet().y - gap;
        tick_with_edit(&mut rig, true, |world| {
            world.insert_collider(cuboid_of(block([-3.0, top - 1.0, -3.0], [3.0, top, 3.0])), None);
        });
        rig.run(0.5);
        assert_near(rig.feet().y, top, 0.001);
        let landing = |event: &WalkerEvent| match event {
            WalkerEvent::Landed { impact_speed, .. } => Some(*impact_speed),
            _ => None,
        };
        assert_near(rig.events.iter().find_map(landing).unwrap() / (2.0 * GRAVITY * -top).sqrt(), 1.0, 0.05);
    });
}

#[test]
fn a_faller_sees_a_slab_that_a_shape_gains_under_it_after_the_update() {
    at_each_rate_for(pairs(&[Make::Compound, Make::Mesh], &[0, 1, 2, 3, 4]), |rate, (make, phase)| {
        let shape = |top: Real| {
            let posts = [-20.0, 19.0].map(|at| block([at, -30.0, at], [at + 1.0, 30.0, at + 1.0]));
            colliders_of(make, &[posts[0], posts[1], block([-3.0, top - 0.5, -3.0], [3.0, top, 3.0])]).remove(0)
        };
        let mut rig = Rig::new(rate, [], Vector::ZERO, WalkerConfig::default());
        let edited = rig.world.insert_collider(shape(20.0), None);
        rig.run(1.0 + phase as Real * rig.dt);
        let top = rig.feet().y + 1.2 * rig.velocity.y * rig.dt;
        tick_with_edit(&mut rig, true, |world| world.colliders[edited].set_shape(shape(top).shape));
        rig.watch(0.3, |rig| assert!(rig.feet().y > top - 0.01, "sunk by {}", top - rig.feet().y));
    });
}

#[test]
fn a_crowd_lands_on_platforms_that_all_appear_under_it_in_one_tick() {
    at_each_rate(|rate| {
        let mut world = world_at(rate);
        let place = |index: usize| v((index % 20) as Real, 0.0, (index / 20) as Real) * 3.0;
        let spawn = |index| Walker::spawn(&mut world, place(index), WalkerConfig::default()).unwrap();
        let mut crowd: Vec<_> = (0..300).map(spawn).collect();
        let mut top = Real::MIN;
        for tick in 0..rate as usize {
            if tick == rate as usize / 2 {
                top = crowd[0].feet(&world.bodies).unwrap().y - 0.005;
                for index in 0..crowd.len() {
                    let centre = place(index).with_y(top - 0.5);
                    world.insert_collider(ColliderBuilder::cuboid(1.0, 0.5, 1.0).translation(centre), None);
                }
            }
            assert!(update_all(&mut world, &mut crowd).is_empty());
            world.step();
            assert!(crowd.iter().all(|walker| walker.feet(&world.bodies).unwrap().y > top - 0.005));
        }
    });
}

#[test]
fn swapping_its_floor_for_a_twin_changes_nothing() {
    let cases = pairs(&pairs(&TIMINGS, &[false, true]), &pairs(&[0, 2000], &[0.0, 1.0]));
    at_each_rate_for(cases, |rate, ((is_late, by_body), (scenery, throttle))| {
        let mut world = world_at(rate);
        add_far_scenery(&mut world, scenery);
        let twins = [true, false].map(|is_on| {
            world.insert(
                RigidBodyBuilder::fixed().enabled(is_on || !by_body),
                cuboid_of(floor()).enabled(is_on || by_body),
            )
        });
        let mut rig = Rig::in_world(world, Vector::ZERO, WalkerConfig::default());
        rig.walker.walk(bearing(0.0) * throttle);
        rig.run(2.0);
        rig.events.clear();
        for is_swapped in [true, false, true] {
            tick_with_edit(&mut rig, is_late, |world| {
                for ((body, collider), is_on) in twins.into_iter().zip([!is_swapped, is_swapped]) {
                    if by_body {
                        world.bodies[body].set_enabled(is_on)
                    } else {
                        world.colliders[collider].set_enabled(is_on)
                    }
                }
            });
            for _ in 0..rig.ticks_in(0.2) {
                rig.assert_grounded();
                assert_at(rig.velocity, bearing(0.0) * 5.0 * throttle, 0.01);
                rig.tick();
            }
        }
        assert_eq!(rig.events, []);
    });
}

/// Asleep, awake but still, creeping and running, as the seconds to wait and the throttle.
const GAITS: [(Real, Real); 4] = [(2.0, 0.0), (0.2, 0.0), (0.5, 0.02), (0.5, 1.0)];

#[derive(Clone, Copy, Debug)]
enum Digging {
    Voxels,
    MeshWithHole,
    MeshLowered,
    FieldLowered,
    CompoundPart,
    CuboidShrunk,
}

/// Ground whose top is at zero, and the same with a pit wherever a walker that sets off along −Z can be by then.
fn ground_and_pit(digging: Digging) -> [SharedShape; 2] {
    let in_pit = |x: Real, z: Real| x.abs() < 2.5 && (-6.5..2.5).contains(&z);
    let lowered = |as_mesh, depth: Real| {
        // The corners are a pit and a peak already, so the box stays as it is.
        terrain(as_mesh, 20, 1.0, |x, z| if x.abs() > 9.5 { x } else { -depth * Real::from(in_pit(x, z)) }).shape
    };
    let rim = [block([-9.0, -1.0, -9.0], [-3.0, 0.0, 9.0]), block([3.0, -1.0, -9.0], [9.0, 0.0, 9.0])];
    let whole = [rim[0], rim[1], block([-3.0, -1.0, -9.0], [3.0, 0.0, 9.0])];
    let made = |make, blocks: &[Block]| colliders_of(make, blocks).remove(0).shape;
    match digging {
        Digging::Voxels => [false, true]
            .map(|is_dug| voxels(1.0, 9, |at| at.y == -1 && !(is_dug && in_pit(at.x as Real, at.z as Real))).shape),
        Digging::MeshWithHole => [made(Make::Mesh, &whole), made(Make::Mesh, &rim)],
        Digging::MeshLowered => [lowered(true, 0.0), lowered(true, 3.0)],
        Digging::FieldLowered => [lowered(false, 0.0), lowered(false, 3.0)],
        Digging::CompoundPart => [made(Make::Compound, &whole), made(Make::Compound, &[rim[0], rim[1], rim[1]])],
        Digging::CuboidShrunk => [SharedShape::cuboid(9.0, 2.0, 9.0), SharedShape::cuboid(9.0, 0.1, 9.0)],
    }
}

#[test]
fn it_falls_within_two_ticks_of_its_ground_being_dug_away() {
    use Digging::*;
    let diggings = [Voxels, MeshWithHole, MeshLowered, FieldLowered, CompoundPart, CuboidShrunk];
    at_each_rate_for(pairs(&pairs(&diggings, &TIMINGS), &GAITS), |rate, ((digging, is_late), (wait, throttle))| {
        let [whole, dug] = ground_and_pit(digging);
        let lift = if matches!(digging, CuboidShrunk) { -2.0 } else { 0.0 };
        let ground = ColliderBuilder::new(whole).translation(Vector::Y * lift);
        let mut rig = Rig::new(rate, [ground], v(0.3, 0.0, 0.2), WalkerConfig::default());
        rig.walker.walk(bearing(0.0) * throttle);
        rig.run(wait);
        let ground = rig.walker.ground().unwrap().collider;
        tick_with_edit(&mut rig, is_late, |world| world.colliders[ground].set_shape(dug));
        rig.tick();
        assert!(rig.feet().y < 0.0 && rig.walker.ground().is_none(), "at {}", rig.feet());
    });
}

#[test]
fn a_voxel_that_is_dug_in_place_drops_a_sleeper() {
    at_each_rate_for(TIMINGS, |rate, is_late| {
        let mut rig = Rig::new(rate, [voxels(1.0, 4, |at| at.y == -1)], v(0.5, 0.0, 0.5), WalkerConfig::default());
        rig.run(2.0);
        assert!(rig.body().is_sleeping());
        let ground = rig.walker.ground().unwrap().collider;
        tick_with_edit(&mut rig, is_late, |world| {
            world.colliders[ground].shape_mut().as_voxels_mut().unwrap().set_voxel(IVector::NEG_Y, false);
        });
        rig.tick();
        assert!(rig.feet().y < 0.0);
    });
}

#[test]
fn it_soon_steps_onto_a_slab_that_a_shape_gains_within_its_old_box() {
    let cases = pairs(&pairs(&[Make::Compound, Make::Mesh], &[false, true]), &pairs(&TIMINGS, &GAITS));
    at_each_rate_for(cases, |rate, ((make, is_own_ground), (is_late, (wait, throttle)))| {
        let shape = |slab_top: Real| {
            let posts = [-20.0, 19.0].map(|at| block([at, -3.0, at], [at + 1.0, 3.0, at + 1.0]));
            let slab = block([-9.0, slab_top - 0.2, -9.0], [9.0, slab_top, 9.0]);
            let blocks: Vec<_> =
                posts.into_iter().chain(is_own_ground.then(floor)).chain((slab_top > 0.0).then_some(slab)).collect();
            colliders_of(make, &blocks).remove(0)
        };
        let mut rig =
            Rig::new(rate, (!is_own_ground).then(|| cuboid_of(floor())), Vector::ZERO, WalkerConfig::default());
        let edited = rig.world.insert_collider(shape(0.0), None);
        rig.walker.walk(bearing(0.0) * throttle);
        rig.run(wait);
        tick_with_edit(&mut rig, is_late, |world| world.colliders[edited].set_shape(shape(0.2).shape));
        let limit = if is_own_ground { rig.dt } else { 0.1 - rig.dt + 1.0e-4 };
        let seconds = rig.until(0.5, |rig| rig.feet().y > 0.001);
        assert!(seconds <= limit, "it took {seconds} s more");
    });
}

#[test]
fn a_slab_that_turns_up_just_as_it_falls_asleep_is_not_slept_through() {
    at_each_rate_for(0..8, |rate, ticks_before| {
        let make = || Rig::among(rate, Make::Cuboid, &[floor()], Vector::ZERO);
        let slab = |top: Real| cuboid_of(block([-2.0, top - 0.2, -2.0], [2.0, top, 2.0]));
        let seconds = make().until(5.0, |rig| rig.body().is_sleeping());
        let mut rig = make();
        let edited = rig.world.insert_collider(slab(50.0), None);
        rig.run(seconds - ticks_before as Real * rig.dt);
        tick_with_edit(&mut rig, true, |world| world.colliders[edited].set_translation(Vector::Y * 0.1));
        rig.run(0.3);
        assert_near(rig.feet().y, 0.2, 0.001);
    });
}

#[test]
fn editing_a_mesh_beside_it_does_not_copy_the_mesh() {
    let mut rig = Rig::among(60.0, Make::Mesh, &[floor(), block([-9.0, 0.0, -2.0], [9.0, 3.0, -1.0])], Vector::ZERO);
    rig.walker.walk(bearing(0.0));
    rig.run(1.0);
    let mesh = &mut rig.world.colliders[rig.walker.ground().unwrap().collider];
    let before = mesh.shape().as_trimesh().unwrap().vertices().as_ptr();
    assert_eq!(mesh.shape_mut().as_trimesh().unwrap().vertices().as_ptr(), before);
}

/// A new offset makes rapier refit the tree of the whole world.
#[test]
fn crouching_leaves_its_colliders_offset_alone() {
    let mut rig = Rig::flat(60.0);
    for is_held in [true, false, true] {
        rig.walker.set_crouch(is_held);
        rig.run(0.1);
        assert_eq!(rig.world.colliders[rig.walker.collider()].position_wrt_parent(), Some(&Pose::IDENTITY));
        assert_eq!(rig.walker.is_crouching(), is_held);
    }
}
