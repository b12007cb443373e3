//! Arrival, and how its time compares with the best that a limited turn allows.

use crate::rig::*;

/// The shortest path from the origin to a point, for a turning radius of 1. It is a turn and a straight line, or for a
/// point inside the turning circle a turn away and a turn back.
fn shortest_path(ahead: f64, aside: f64) -> f64 {
    use std::f64::consts::TAU;
    let to_near_centre = ahead.hypot(aside - 1.0);
    if to_near_centre >= 1.0 {
        let turn = ahead.atan2(1.0 - aside) - (1.0 / to_near_centre).acos();
        return (turn + 1.0e-9).rem_euclid(TAU) + (to_near_centre.powi(2) - 1.0).sqrt();
    }
    // The two centres and the point make a triangle with sides 2, 1 and d.
    let d = ahead.hypot(aside + 1.0);
    let away = ahead.atan2(aside + 1.0) + ((3.0 + d * d) / (4.0 * d)).acos();
    away + TAU - ((5.0 - d * d) / 4.0).acos()
}

#[test]
fn the_closed_form_agrees_with_paths_that_are_easy_to_measure() {
    use std::f64::consts::PI;
    for ((ahead, aside), length) in
        [((3.0, 0.0), 3.0), ((1.0, 4.0), PI / 2.0 + 3.0), ((-2.0, 2.0), PI + 2.0), ((0.0, 1.0e-12), 2.0 * PI)]
    {
        assert!((shortest_path(ahead, aside) - length).abs() < 1.0e-4);
    }
}

/// Flies to `target`, and checks the time against the shortest path's.
fn fly(rate: Real, rotation: Rotation, target: Vector, config: HomingConfig) -> Real {
    let body = RigidBodyBuilder::dynamic().pose(Pose::from_rotation(rotation));
    let mut sky = Sky::with(rate, body, ColliderBuilder::ball(0.05));
    let speed = config.speed * config.cruise_factor;
    let (radius, nose) = (speed / config.turn_rate, sky.nose());
    let best = shortest_path((target.dot(nose) / radius).into(), (target.cross(nose).length() / radius).into()) as Real
        * radius
        / speed;

    println!(
        "to {target} from {rotation} at {speed} m/s and {} rad/s, within {}",
        config.turn_rate, config.arrival_radius
    );
    let mut flight = Homing::new(sky.body, Target::Point(target), config).unwrap();
    let time = sky.until(&mut flight, 1.1 * best + 3.0 * sky.dt, |_, flight| flight.status() == Status::Done);
    assert_at(sky.position(), target, config.arrival_radius + 1.0e-4);
    time
}

#[test]
fn every_nearby_target_is_reached_in_nearly_the_shortest_time() {
    at_each_rate(|rate| {
        let mut rng = fastrand::Rng::with_seed(2);
        for index in 0..2000 {
            let direction = if index % 2 == 0 { any_direction(&mut rng) } else { bearing(rng.f32() * 360.0) };
            assert!(fly(rate, Rotation::IDENTITY, direction * rng.f32() * 3.0, HomingConfig::default()) < 3.0);
        }
    });
}

#[test]
fn that_holds_for_any_settings_and_starting_pose() {
    at_each_rate(|rate| {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..400 {
            let config = HomingConfig::default()
                .with_speed(between(&mut rng, 1.0, 40.0))
                .with_turn_rate(between(&mut rng, 1.5, 20.0))
                .with_arrival_radius(between(&mut rng, 0.03, 0.5))
                .with_bank_angle(if rng.bool() { 0.7 } else { 0.0 });
            let rotation = Rotation::from_scaled_axis(any_direction(&mut rng) * rng.f32() * PI);
            let reach = 3.0 * config.speed / config.turn_rate;
            fly(rate, rotation, any_direction(&mut rng) * rng.f32() * reach, config);
        }
    });
}
