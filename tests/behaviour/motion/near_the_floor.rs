//! Planes that touch the floor, or chase something that hops on it.

use crate::rig::*;

fn floor_with_friction(sky: &mut Sky) {
    sky.world.insert_collider(cuboid_of(floor()).friction(0.5), None);
}

#[test]
fn a_plane_that_starts_nose_down_on_the_floor_skims_it_and_arrives() {
    at_each_rate_for(0..40, |rate, seed| {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let heading = Rotation::from_rotation_y(rng.f32() * TAU);
        let dive = Rotation::from_rotation_x(-between(rng, 30.0, 85.0).to_radians());
        let body = RigidBodyBuilder::dynamic().pose(Pose::from_parts(Vector::Y * 0.15, heading * dive));
        let shape = if seed % 4 == 3 { ColliderBuilder::cuboid(0.1, 0.03, 0.1) } else { ColliderBuilder::ball(0.1) };
        let mut sky = Sky::with(rate, body, shape.friction([0.5, 0.5, 1.0][seed as usize % 3]));
        floor_with_friction(&mut sky);
        let goal = heading * Vector::NEG_Z * 10.0 + Vector::Y * [0.15, 0.15, 1.0][rng.usize(..3)];
        let mut flight = Homing::new(sky.body, Target::Point(goal), HomingConfig::default()).unwrap();
        sky.until(&mut flight, 2.0, |_, flight| flight.status() == Status::Done);
    });
}

/// Returns how long a plane takes to reach a hopping walker, and the lowest that it flies.
fn chase(rate: Real, seed: u64, leads: bool) -> (Real, Real) {
    let rng = &mut fastrand::Rng::with_seed(seed);
    let mut sky =
        Sky::new(rate, bearing(rng.f32() * 360.0) * between(rng, 15.0, 40.0) + Vector::Y * between(rng, 1.0, 3.0));
    sky.world.insert_collider(ColliderBuilder::cuboid(500.0, 0.5, 500.0).translation(Vector::Y * -0.5), None);
    let mut walker = Walker::spawn(&mut sky.world, Vector::ZERO, WalkerConfig::default()).unwrap();
    let (throttle, turn_rate) = ([0.0, 0.5, 0.9][rng.usize(..3)], [0.0, 0.0, 40.0, 120.0][rng.usize(..4)]);
    let chest = Target::OnBody(walker.body(), Vector::Y);
    let mut flight = Homing::new(sky.body, chest, HomingConfig::default()).unwrap();
    let mut lowest = Real::MAX;
    let time = sky.until(&mut flight, 40.0, |sky, flight| {
        walker.walk(bearing(turn_rate * sky.time()) * throttle);
        walker.set_jump(!walker.is_grounded());
        walker.set_jump(true);
        walker.update(&mut sky.world).unwrap();
        let place = chest.position(&View::from(&sky.world)).unwrap();
        if !leads {
            flight.set_target(Target::Point(place));
        }
        lowest = lowest.min(sky.position().y);
        flight.status() == Status::Done || sky.position().distance(place) < 0.45
    });
    (time, lowest)
}

#[test]
fn a_plane_keeps_off_the_floor_as_it_chases_a_walker_that_hops() {
    at_each_rate_for(0..20, |rate, seed| {
        let (time, lowest) = chase(rate, seed, true);
        let (plain_time, _) = chase(rate, seed, false);
        assert!(lowest > 0.2, "it came down to {lowest} m");
        assert!(time < 1.2 * plain_time, "it took {time} s, against {plain_time} s");
    });
}

#[test]
fn its_lead_does_not_aim_through_the_ground() {
    at_each_rate(|rate| {
        let mut sky = Sky::new(rate, v(0.0, 1.0, 30.0));
        floor_with_friction(&mut sky);
        let lift = sky.add_mover(Vector::Y * 4.0, Vector::Y * -2.0);
        let mut flight = Homing::new(sky.body, Target::Body(lift), HomingConfig::default()).unwrap();
        sky.until(&mut flight, 5.5, |sky, flight| {
            if sky.world.bodies[lift].translation().y < 1.0 {
                sky.world.bodies[lift].set_linvel(Vector::ZERO, true);
            }
            assert!(sky.position().y > 0.5);
            flight.status() == Status::Done
        });
    });
}
