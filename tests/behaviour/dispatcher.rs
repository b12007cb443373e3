//! `CapsuleDispatcher` finds the contacts that rapier's own dispatcher does, and no result depends on what it has cached.

use fastrand::Rng;
use rapier3d::parry::query::{
    ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher, PersistentQueryDispatcher,
};
use rapier3d::parry::shape::HeightFieldFlags;
use rapier3d::parry::utils::Array2;

use crate::rig::*;

const PREDICTION: Real = 0.02;

/// The contacts of two shapes, from step to step.
#[derive(Default)]
struct Pair {
    manifolds: Vec<ContactManifold<(), ()>>,
    workspace: Option<ContactManifoldsWorkspace>,
}

impl Pair {
    fn update(&mut self, dispatcher: &dyn PersistentQueryDispatcher, pos12: &Pose, [first, second]: [&dyn Shape; 2]) {
        dispatcher
            .contact_manifolds(pos12, first, second, PREDICTION, &mut self.manifolds, &mut self.workspace)
            .unwrap();
    }

    /// Each triangle that is nearer than `distance`, and how near.
    fn within(&self, distance: Real) -> Vec<(u32, Real)> {
        let nearest =
            |it: &ContactManifold<(), ()>| Some((it.subshape1 + it.subshape2, it.find_deepest_contact()?.dist));
        self.manifolds.iter().filter_map(nearest).filter(|(_, gap)| *gap < distance).collect()
    }
}

fn hills(scale: Vector, flags: HeightFieldFlags) -> HeightField {
    let heights = Array2::from_fn(17, 17, |row, column| (row as Real * 1.3).sin() * (column as Real * 0.9).cos());
    HeightField::with_flags(heights, scale, flags)
}

fn mesh_of(field: &HeightField, flags: TriMeshFlags) -> SharedShape {
    let (vertices, triangles) = field.to_trimesh();
    SharedShape::trimesh_with_flags(vertices, triangles, flags).unwrap()
}

fn grounds(size: Real) -> Vec<SharedShape> {
    let scale = v(8.0, 0.5, 8.0) * size;
    let plain = hills(scale, HeightFieldFlags::empty());
    vec![
        mesh_of(&plain, TriMeshFlags::empty()),
        mesh_of(&plain, TriMeshFlags::FIX_INTERNAL_EDGES),
        SharedShape::new(hills(scale, HeightFieldFlags::FIX_INTERNAL_EDGES)),
        SharedShape::new(hills(scale * v(-1.0, 1.0, 1.0), HeightFieldFlags::empty())),
        SharedShape::new(plain),
    ]
}

/// The poses of a capsule that tumbles in and out of such ground, and now and then leaps to another place.
fn wandering(size: Real, rng: &mut Rng) -> impl Iterator<Item = Pose> {
    let (mut pose, mut way) = (Pose::IDENTITY, Vector::ZERO);
    (0..600).map(move |tick| {
        if tick % 100 == 0 {
            pose.translation = any_direction(rng) * v(3.0, 0.5, 3.0) * size + Vector::Y * (0.7 * size);
        }
        if tick % 10 == 0 {
            way = any_direction(rng) * v(0.08, 0.03, 0.08) * size;
        }
        pose.translation += way;
        pose.rotation = (Rotation::from_scaled_axis(any_direction(rng) * 0.05) * pose.rotation).normalize();
        pose
    })
}

#[test]
fn it_finds_each_contact_that_rapier_does_and_keeps_no_manifold_without_one() {
    let (mut rng, mut contacts, mut differing) = (Rng::with_seed(28), 0, 0);
    for (size, is_capsule_first) in pairs(&[0.2, 1.0, 10.0], &[false, true]) {
        let capsule = Capsule::new_y(0.4 * size, 0.3 * size);
        for (kind, ground) in grounds(size).iter().enumerate() {
            // Rapier then drops a contact whose normal is on the wrong side of a triangle, and at an edge rounding decides that.
            let has_fixed_edges = [1, 2].contains(&kind);
            let (mut ours, mut theirs) = (Pair::default(), Pair::default());
            for pose in wandering(size, &mut rng) {
                let (pos12, shapes): (_, [&dyn Shape; 2]) = if is_capsule_first {
                    (pose.inverse(), [&capsule, &**ground])
                } else {
                    (pose, [&**ground, &capsule])
                };
                ours.update(&CapsuleDispatcher::default(), &pos12, shapes);
                theirs.update(&DefaultQueryDispatcher, &pos12, shapes);
                // Where the capsule's own line is in a triangle, there is no one right depth.
                let is_shallow = |(_, gap): &(u32, Real)| *gap > -0.25 * size;
                for (one, other) in [(&ours, &theirs), (&theirs, &ours)] {
                    let found = other.within(Real::MAX);
                    for (triangle, gap) in one.within(0.5 * PREDICTION).into_iter().filter(is_shallow) {
                        let is_same = found.iter().any(|it| it.0 == triangle && (it.1 - gap).abs() < 0.01 * size);
                        assert!(
                            is_same || has_fixed_edges,
                            "ground {kind}, size {size}: {triangle} at {gap}, {found:?}"
                        );
                        (contacts, differing) = (contacts + 1, differing + usize::from(!is_same));
                    }
                }
                let is_mirrored = ground.as_heightfield().is_some_and(|field| field.scale().x < 0.0);
                assert!(is_mirrored || ours.within(Real::MAX).len() == ours.manifolds.len());
            }
        }
    }
    println!("{differing} of {contacts} differ");
    assert!(contacts > 10_000 && differing < contacts / 200);
}

#[test]
fn a_capsule_over_a_wide_floor_touches_it_by_as_much_as_it_is_too_low() {
    let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|[x, z]| v(x, 0.0, z) * 100.0);
    let floor = TriMesh::new(corners.into(), vec![[0, 1, 2], [0, 2, 3]]).unwrap();
    let (capsule, mut rng, mut pair) = (Capsule::new_y(0.4, 0.3), Rng::with_seed(3), Pair::default());
    for _ in 0..2000 {
        let gap = if rng.bool() { between(&mut rng, -0.1, 0.01) } else { between(&mut rng, 0.03, 0.2) };
        let pose = Pose::from_translation((any_direction(&mut rng) * 90.0).with_y(0.7 + gap));
        pair.update(&CapsuleDispatcher::default(), &pose, [&floor, &capsule]);
        match pair.within(Real::MAX).into_iter().map(|(_, gap)| gap).reduce(Real::min) {
            Some(found) => assert_near(found, gap, 2.0e-3),
            None => assert!(gap > PREDICTION, "it missed the floor at {pose:?}"),
        }
    }
}

/// It has more triangles near the capsule than are usually listed. Rapier's own depths are no guide there, being up to 1 cm out.
#[test]
fn a_capsule_that_skims_a_fine_floor_touches_it_by_as_much_as_it_is_too_low() {
    let field = HeightField::new(Array2::zeros(161, 161), v(8.0, 1.0, 8.0));
    for floor in [mesh_of(&field, TriMeshFlags::empty()), SharedShape::new(field)] {
        let (capsule, mut pair) = (Capsule::new_y(0.4, 0.3), Pair::default());
        for tick in 0..600 {
            let gap = 0.1 + 0.15 * (0.07 * tick as Real).sin();
            let pose = Pose::from_translation((bearing(tick as Real) * 3.0).with_y(0.7 + gap));
            pair.update(&CapsuleDispatcher::default(), &pose, [&*floor, &capsule]);
            match pair.within(Real::MAX).into_iter().map(|(_, gap)| gap).reduce(Real::min) {
                Some(found) => assert_near(found, gap, 2.0e-3),
                None => assert!(gap > PREDICTION - 1.0e-4, "it missed the floor at {pose:?}"),
            }
        }
    }
}

#[test]
fn a_contact_with_a_mesh_goes_when_the_mesh_is_reshaped() {
    let floor = |height: Real| {
        let corners = [v(-5.0, height, -5.0), v(0.0, height, 5.0), v(5.0, height, -5.0)];
        SharedShape::trimesh(corners.into(), vec![[0, 1, 2]]).unwrap()
    };
    let mut world = world_at(60.0);
    world.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
    let ground = world.insert_collider(ColliderBuilder::new(floor(0.0)), None);
    let body = RigidBodyBuilder::dynamic().translation(Vector::Y * 0.7).lock_rotations().can_sleep(false);
    let (body, _) = world.insert(body, ColliderBuilder::capsule_y(0.4, 0.3));
    (0..60).for_each(|_| world.step());
    assert_near(world.bodies[body].translation().y, 0.7, 0.005);

    // It is so little lower that the two boxes still overlap, and the pair is kept.
    world.colliders[ground].set_shape(floor(-0.015));
    (0..60).for_each(|_| world.step());
    assert_near(world.bodies[body].translation().y, 0.685, 0.005);
}

#[cfg(feature = "serde")]
mod loading {
    use super::*;

    /// Loose capsules that roll about on `ground`, and walkers that run through them.
    fn yard(ground: SharedShape) -> (PhysicsWorld, Vec<Walker>) {
        let (mut world, mut rng) = (world_at(60.0), Rng::with_seed(5));
        world.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
        let place = |index: usize| v((index % 4) as Real - 1.5, 1.0, (index / 4) as Real - 1.5) * 1.5;
        for index in 0..16 {
            // Rapier puts the earlier collider first in a pair.
            if index == 8 {
                world.insert_collider(ColliderBuilder::new(ground.clone()), None);
            }
            let body = RigidBodyBuilder::dynamic().translation(place(index)).angvel(any_direction(&mut rng) * 5.0);
            world.insert(body, ColliderBuilder::capsule_x(0.3, 0.2).density(200.0));
        }
        let spawn =
            |index| Walker::spawn(&mut world, place(index) + v(0.7, 1.0, 0.7), WalkerConfig::default()).unwrap();
        let walkers = (0..8).map(spawn).collect();
        (world, walkers)
    }

    fn play(world: &mut PhysicsWorld, walkers: &mut [Walker], ticks: std::ops::Range<usize>) -> Vec<Pose> {
        for tick in ticks {
            for (index, walker) in walkers.iter_mut().enumerate() {
                walker.walk(bearing((3 * tick + 45 * index) as Real) * 0.6);
            }
            assert!(update_all(world, &mut *walkers).is_empty());
            world.step();
        }
        world.bodies.iter().map(|(_, body)| *body.position()).collect()
    }

    #[test]
    fn a_loaded_world_goes_on_with_the_same_bits_once_it_is_installed_again() {
        for ground in grounds(2.0) {
            let (mut world, mut walkers) = yard(ground);
            for start in (0..240).step_by(40) {
                let bytes = postcard::to_stdvec(&(&world, &walkers)).unwrap();
                let (mut loaded, mut copies): (PhysicsWorld, Vec<Walker>) = postcard::from_bytes(&bytes).unwrap();
                loaded.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
                let ticks = start..start + 40;
                assert_eq!(play(&mut loaded, &mut copies, ticks.clone()), play(&mut world, &mut walkers, ticks));
            }
        }
    }

    #[test]
    fn a_world_may_change_its_dispatcher_at_any_load_and_nothing_falls_through() {
        let (mut world, _) = yard(grounds(4.0).remove(0));
        for round in 0..12 {
            world = postcard::from_bytes(&postcard::to_stdvec(&world).unwrap()).unwrap();
            if round % 2 == 0 {
                world.narrow_phase.set_query_dispatcher(CapsuleDispatcher::default());
            }
            // The hills go 2 m down, and a fall through them would pass that within a second.
            assert!(play(&mut world, &mut [], 0..30).iter().all(|pose| pose.translation.y > -2.5));
        }
    }
}
