//! Random input over random courses.

#[path = "../../../examples/check_level/heap.rs"]
mod heap;

use crate::audit::{self, Audit};
use crate::rig::*;

/// One obstacle, about 4 m across and near the origin.
fn part(rng: &mut fastrand::Rng) -> Vec<ColliderBuilder> {
    let make = MAKES[rng.usize(..4)];
    let narrowed = |(half, pose): Block| (half.min(v(2.0, 9.0, 2.0)), pose);
    let (a, b, c) = (rng.f32(), rng.f32(), rng.f32());
    let blocks = match rng.usize(..10) {
        0 => vec![narrowed(ramp(Vector::ZERO, 5.0 + 80.0 * a, 4.0))],
        1 => (0..6)
            .map(|i| block([-1.5, 0.0, -(0.05 + 0.4 * b) * i as Real], [1.5, (0.1 + 0.4 * a) * (i + 1) as Real, -3.0]))
            .collect(),
        2 => vec![block([-0.05 - a, 0.0, -2.0], [0.05, 0.1 + 2.0 * b, 2.0])],
        3 => vec![block([-2.0, 0.5 + 2.0 * a, -2.0], [2.0, 0.52 + 2.0 * a + b * b, 2.0])],
        4 => [1.0, -1.0]
            .map(|side| turned(block([0.0, 0.0, 0.0], [0.1 * side, 2.5, 4.0]), side * (5.0 + 40.0 * a)))
            .into(),
        5 => [0.0, 180.0].map(|degrees| turned(narrowed(ramp(Vector::ZERO, 45.0 + 35.0 * a, 3.0)), degrees)).into(),
        6 => vec![(v(0.2 + a, 0.2 + b, 0.2 + c), Pose::new(Vector::Y * a, any_direction(rng) * PI * c))],
        7 => return vec![ColliderBuilder::ball(0.2 + 1.5 * a).translation(Vector::Y * (b - 0.5))],
        8 => {
            return vec![terrain(rng.bool(), 12, 0.4, |x, z| {
                (0.3 + a) * ((2.0 + b) * x).sin() * (2.0 * z + c).sin() - 0.1 * (x * x + z * z)
            })];
        }
        _ => {
            return vec![voxels(0.25 + 0.3 * a, 4, |cell| {
                cell.y >= 0 && cell.y < (cell.x * 7 + cell.z * 3).rem_euclid(4)
            })];
        }
    };
    colliders_of(make, &blocks)
}

fn course(rate: Real, rng: &mut fastrand::Rng) -> PhysicsWorld {
    let mut world = world_at(rate);
    let ground = if rng.bool() {
        ColliderBuilder::new(SharedShape::new(HalfSpace::new(Vector::Y)))
    } else {
        terrain(true, 20, 1.0, |_, _| 0.0)
    };
    let walls = [0.0, 90.0, 180.0, 270.0].map(|degrees| turned(block([-9.0, -1.0, 8.0], [9.0, 30.0, 8.05]), degrees));
    for collider in colliders_of(Make::Mesh, &walls).into_iter().chain([ground]) {
        world.insert_collider(collider, None);
    }
    for _ in 0..12 {
        let place = Pose::new(v(between(rng, -6.0, 6.0), 0.0, between(rng, -6.0, 6.0)), Vector::Y * rng.f32() * TAU);
        for collider in part(rng) {
            let pose = place * collider.position;
            world.insert_collider(collider.position(pose), None);
        }
    }
    world
}

#[test]
fn no_walker_passes_through_is_flung_is_trapped_or_climbs_what_it_should_not() {
    // For a longer hunt, set this to a range such as 0..300.
    let range = std::env::var("FOOTWORK_COURSES").unwrap_or("0..8".into());
    let (first, end) = range.split_once("..").unwrap();
    let mut faults = Vec::new();
    at_each_rate_for(first.parse::<u64>().unwrap()..end.parse().unwrap(), |rate, seed| {
        let mut rng = fastrand::Rng::with_seed(seed * 1000 + rate as u64);
        let config = WalkerConfig::default();
        let mut world = course(rate, &mut rng);
        let starts =
            audit::standing_places(&mut world, &config, Aabb::new(v(-7.0, 0.0, -7.0), v(7.0, 3.0, 7.0)), 4, &mut rng);
        let report =
            Audit { config, has_parkour: seed % 2 == 1, starts: &starts, bottom: -1.0, seconds: 20.0, replay: None }
                .run(&mut world, &mut rng);
        assert!(report.mean_distance > 5.0);
        faults.extend(report.faults.iter().map(|fault| format!("course {seed} at {rate} Hz: {fault}")));
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn walkers_of_every_size_are_sound_on_heaps_of_boxes_hulls_and_round_shapes() {
    let mut faults = Vec::new();
    at_each_rate_for(audit::builds(), |rate, (size, config)| {
        let (mut world, mut rng) = (world_at(rate), fastrand::Rng::with_seed(1));
        let (colliders, bounds) = heap::heap(config.body.height / 1.8, &mut rng);
        for collider in colliders {
            world.insert_collider(collider, None);
        }
        let starts = audit::standing_places(&mut world, &config, bounds, 10, &mut rng);
        let report = Audit { config, has_parkour: false, starts: &starts, bottom: -1.0, seconds: 15.0, replay: None }
            .run(&mut world, &mut rng);
        assert_eq!(report.agent_ticks, 10 * 15 * rate as usize);
        faults.extend(report.faults.iter().map(|fault| format!("{size} at {rate} Hz: {fault}")));
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
