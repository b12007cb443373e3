//! Going to, following, patrolling and keeping off drops, with no mesh.

use super::party::Party;
use crate::rig::*;

const SPEED: Real = 5.0;

#[test]
fn it_goes_straight_to_a_point_stops_there_and_says_so_once() {
    at_each_rate_for(pairs(&[0.3, 1.0, 4.0, 30.0], &[0.0, 70.0, 180.0, -130.0]), |rate, (distance, degrees)| {
        let mut party = Party::among(rate, &[floor()]);
        let goal = bearing(degrees) * distance;
        party.add(Vector::ZERO).go_to(goal);
        let seconds = party.until_all(Status::Done, 10.0);
        assert!(seconds < 1.15 * distance / SPEED + 0.5, "{seconds} s");
        party.watch(1.0, |party| {
            party.navigator(0).go_to(goal);
            assert_at(party.feet(0), goal, 0.1);
        });
        assert_eq!(party.arrivals, [1]);
    });
}

#[test]
fn it_stops_in_the_right_place_with_weak_brakes_and_at_any_size() {
    at_each_rate_for(pairs(&[0.2, 1.0, 5.0], &[4.0, 40.0]), |rate, (scale, braking)| {
        let mut party = Party::among(rate, &[floor()]);
        party.config.stride.braking = Some(braking);
        party.config = party.config.scaled(scale);
        party.add(Vector::ZERO).go_to(v(9.0, 0.0, 4.0) * scale);
        party.until_all(Status::Done, 15.0);
        party.run(1.0);
        assert_at(party.feet(0), v(9.0, 0.0, 4.0) * scale, 0.1 * scale);
    });
}

#[test]
fn a_follower_keeps_its_distance_at_an_even_pace_and_says_when_its_target_is_gone() {
    at_each_rate_for([0.6, 2.0, 4.0], |rate, speed| {
        let mut party = Party::among(rate, &[floor()]);
        let cart = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::X * 3.0).linvel(Vector::X * speed);
        let cart = party.world.insert_body(cart);
        party.add(Vector::ZERO).follow(cart, 2.0);
        party.run(4.0);
        party.watch(3.0, |party| {
            assert_near(party.world.bodies[cart].translation().distance(party.feet(0)), 2.0, 0.2);
            assert_near(party.body(0).linvel().x, speed, 0.05 * speed);
        });
        party.world.remove_body(cart);
        party.run(1.0);
        assert_eq!(party.status(0), Status::TargetLost);
        assert!(party.body(0).linvel().length() < 0.01);
    });
}

#[test]
fn a_patrol_visits_its_stops_in_order_over_and_over() {
    at_each_rate(|rate| {
        let stops = [v(6.0, 0.0, 0.0), v(6.0, 0.0, 6.0), v(0.0, 0.0, 3.0)];
        let mut party = Party::among(rate, &[floor()]);
        party.add(Vector::ZERO).patrol(stops);
        let mut passed = 0;
        party.watch(15.0, |party| {
            if party.arrivals[0] > passed {
                assert_at(party.feet(0), stops[passed % 3], 0.6);
                passed += 1;
            }
        });
        assert!(passed > 6, "{passed}");
    });
}

#[test]
fn it_goes_down_a_drop_only_if_its_setting_allows() {
    at_each_rate_for(pairs(&[0.8, 1.4, 9.0], &[0.0, 40.0]), |rate, (depth, degrees)| {
        let mut party = Party::among(rate, &[floor(), block([-30.0, 0.0, -5.0], [30.0, depth, 5.0])]);
        let mut config = NavigatorConfig::default();
        config.max_drop = Some(1.0);
        let navigator = party.add(Vector::Y * depth);
        navigator.set_config(config).unwrap();
        navigator.go_to(bearing(degrees) * 12.0);
        party.run(6.0);
        let (height, status) = if depth < 1.0 { (0.0, Status::Done) } else { (depth, Status::Blocked) };
        assert_near(party.feet(0).y, height, 0.02);
        assert_eq!(party.status(0), status);
        if status == Status::Done {
            party.assert_all_are_there();
        }
    });
}

fn beam() -> Block {
    block([-0.25, -1.0, -20.0], [0.25, 0.0, 20.0])
}

#[test]
fn it_turns_round_on_a_beam() {
    at_each_rate(|rate| {
        let mut party = Party::among(rate, &[beam()]);
        party.add(Vector::ZERO).patrol([Vector::Z * -6.0, Vector::Z * 6.0]);
        party.watch(12.0, |party| assert_near(party.feet(0).y, 0.0, 0.02));
        assert!(party.arrivals[0] >= 4);
    });
}

#[test]
fn a_guarded_player_cannot_walk_off_a_beam() {
    at_each_rate(|rate| {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut hero = Hero::new(Rig::among(rate, Make::Cuboid, &[beam()], Vector::ZERO), DropGuard::default());
        hero.walker.walk(Vector::NEG_Z);
        hero.run(1.0);
        assert!(hero.feet().z < -4.0);
        for _ in 0..30 {
            hero.walker.walk(bearing(between(&mut rng, 0.0, 360.0)));
            hero.watch(between(&mut rng, 0.1, 1.0), |hero| assert_near(hero.feet().y, 0.0, 0.1));
        }
    });
}

#[test]
fn a_guarded_player_cannot_slide_over_an_edge_along_a_wall() {
    at_each_rate_for([20.0, 45.0, 70.0], |rate, degrees| {
        let blocks = [block([0.0, -1.0, -9.0], [9.0, 0.0, 9.0]), block([-9.0, -5.0, -2.0], [9.0, 3.0, -0.4])];
        let mut hero = Hero::new(Rig::among(rate, Make::Cuboid, &blocks, Vector::X * 2.0), DropGuard::default());
        hero.walker.walk(bearing(degrees));
        hero.watch(6.0, |hero| assert!(hero.feet().x > -0.1, "{}", hero.feet()));
        assert!(hero.feet().x < 1.5);
    });
}

#[test]
fn a_guard_lets_a_player_run_down_stairs_at_full_speed() {
    at_each_rate(|rate| {
        let blocks = [vec![floor()], stairs(20, 0.2, 0.3)].concat();
        let rig = Rig::among(rate, Make::Cuboid, &blocks, v(0.0, 4.0, -8.0));
        let mut hero = Hero::new(rig, DropGuard::new(0.0).unwrap());
        hero.set_off(Vector::Z);
        hero.run(2.5);
        assert!(hero.feet().z > 1.0, "{}", hero.feet());
    });
}

#[test]
fn a_bad_task_is_named_and_moves_nothing() {
    type Task = fn(&mut Navigator);
    let tasks: [(&str, Task); 3] = [
        ("go_to", |navigator| navigator.go_to(Vector::NAN)),
        ("follow", |navigator| navigator.follow(Vector::X, -1.0)),
        ("patrol", |navigator| navigator.patrol([Vector::X; 0])),
    ];
    for (name, give) in tasks {
        let mut party = Party::among(60.0, &[floor()]);
        give(party.add(Vector::ZERO));
        assert_names::<()>(Err(party.try_tick().remove(0).1), name);
        assert_at(party.feet(0), Vector::ZERO, 0.02);
        party.navigator(0).go_to(Vector::X);
        party.until_all(Status::Done, 2.0);
    }
    assert_names(DropGuard::new(-1.0), "max_drop");
}
