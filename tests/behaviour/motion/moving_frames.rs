//! Centres that move or are teleported, and settings that change in every tick.

use crate::rig::*;

fn teleport(sky: &mut Sky, body: RigidBodyHandle, by: Vector) {
    let place = sky.world.bodies[body].translation() + by;
    sky.world.bodies[body].set_translation(place, true);
}

#[test]
fn an_orbiter_that_is_teleported_with_its_target_does_not_miss_a_beat() {
    at_each_rate_for([false, true], |rate, is_point| {
        let mut sky = Sky::new(rate, Vector::X * 3.0);
        let planet = sky.add_mover(Vector::ZERO, if is_point { Vector::ZERO } else { Vector::Z });
        let centre = |x: Real| if is_point { Target::Point(Vector::X * x) } else { Target::Body(planet) };
        let mut orbit = Orbit::new(sky.body, centre(0.0), OrbitConfig::default().with_period(2.0)).unwrap();
        sky.run(&mut orbit, 1.0);
        [sky.body, planet].into_iter().for_each(|body| teleport(&mut sky, body, Vector::X * 100.0));
        orbit.set_target(centre(100.0));
        sky.watch(&mut orbit, 1.0, |sky, orbit| {
            let expected = Rotation::from_rotation_y(-PI * sky.time()) * Vector::X * 3.0;
            assert_at(sky.position() - sky.world.bodies[planet].translation(), expected, 0.005);
            assert_eq!(orbit.status(), Status::Running);
        });
    });
}

#[test]
fn an_orbit_follows_a_radius_that_is_set_in_every_tick() {
    at_each_rate_for(pairs(&[0.0, FRAC_PI_2], &[0.0, 0.1]), |rate, (phase, delay)| {
        let radius_at = |time: Real| 2.0 + (TAU * time + phase).sin();
        let mut sky = Sky::new(rate, Vector::X * radius_at(0.0));
        let mut orbit = Orbit::new(sky.body, Target::Point(Vector::ZERO), OrbitConfig::default()).unwrap();
        sky.run(&mut orbit, delay);
        for tick in 0..3 * rate as usize {
            let radius = radius_at(tick as Real / rate);
            orbit.set_config(orbit.config().with_radius(radius)).unwrap();
            sky.try_tick(&mut orbit).unwrap();
            assert_near(sky.position().length() / radius, 1.0, 0.05);
        }
    });
}

#[test]
fn an_orbit_keeps_its_radius_round_a_point_that_is_set_in_every_tick() {
    let courses: [fn(Real) -> Vector; 2] = [|time| v(2.0, 0.5, 0.0) * time, |time| bearing(90.0 * time) * 4.0];
    at_each_rate_for([0, 1], |rate, course| {
        let centre_at = courses[course];
        let mut sky = Sky::new(rate, centre_at(0.0) + Vector::X * 3.0);
        let mut orbit =
            Orbit::new(sky.body, Target::Point(centre_at(0.0)), OrbitConfig::default().with_period(4.0)).unwrap();
        for tick in 0..10 * rate as usize {
            let centre = centre_at(tick as Real / rate);
            orbit.set_target(Target::Point(centre));
            sky.try_tick(&mut orbit).unwrap();
            assert_near(sky.position().distance(centre) / 3.0, 1.0, if sky.time() < 0.7 { 0.05 } else { 0.005 });
        }
    });
}
