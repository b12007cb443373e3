//! A navigator does not fall, at any speed or in any crowd.

use super::party::{ICE, Party};
use crate::rig::*;

/// Two floors, with a pit of `width` between them from z = 0.
fn banks(width: Real) -> Vec<Block> {
    vec![block([-12.0, -9.0, -12.0], [12.0, 0.0, 0.0]), block([-12.0, -9.0, width], [12.0, 0.0, 12.0 + width])]
}

#[test]
fn too_slow_for_a_pit_it_goes_round_by_the_bridge() {
    let blocks = [banks(1.5), vec![block([9.0, -0.3, 0.0], [11.0, 0.0, 1.5])]].concat();
    at_each_rate_for([(0.3, 0.0), (0.3, 0.4), (0.6, 0.0), (1.0, 0.0)], |rate, (scale, slowed_after)| {
        let mut party = Party::among(rate, &blocks).baked();
        party.add(Vector::Z * -4.0).go_to(Vector::Z * 5.0);
        party.run(slowed_after);
        party.npcs[0].walker.set_speed_scale(scale);
        party.until_done_above(-0.2, 25.0);
    });
}

#[test]
fn it_does_not_jump_to_a_floor_that_has_gone() {
    let mut party = Party::among(60.0, &banks(1.5)[..1]);
    let far = party.world.insert_collider(cuboid_of(banks(1.5)[1]), None);
    let mut party = party.baked();
    party.world.colliders[far].set_enabled(false);
    party.add(Vector::Z * -4.0).go_to(Vector::Z * 5.0);
    party.watch(8.0, |party| assert!(party.feet(0).y > -0.2));
    party.world.colliders[far].set_enabled(true);
    party.until_done_above(-0.2, 20.0);
}

#[test]
fn it_goes_round_a_trapdoor_that_has_opened_since_the_bake() {
    at_each_rate_for([0.3, 1.0, 2.4], |rate, scale| {
        let sides = [-9.0, 1.0].map(|x| block([x, -1.0, 0.0], [x + 8.0, 0.0, 2.0]));
        let mut party = Party::among(rate, &[banks(2.0), sides.into()].concat());
        let door = party.world.insert_collider(cuboid_of(block([-1.0, -0.2, 0.0], [1.0, 0.0, 2.0])), None);
        let mut party = party.baked();
        party.world.remove_collider(door);
        party.add(Vector::Z * -9.0).go_to(Vector::Z * 7.0);
        party.npcs[0].walker.set_speed_scale(scale);
        party.until_done_above(-0.2, 25.0);
    });
}

#[test]
fn none_steps_aside_into_a_trapdoor_that_has_opened_beside_its_way() {
    at_each_rate_for([-1.0, 1.0], |rate, side: Real| {
        let lane = block([-side * 3.0, -1.0, -12.0], [side * 0.3, 0.0, 12.0]);
        let mut party = Party::among(rate, &[(lane.0.abs(), lane.1)]);
        let door = (v(1.5, 0.5, 12.0), Pose::from_translation(v(side * 1.8, -0.5, 0.0)));
        let door = party.world.insert_collider(cuboid_of(door), None);
        let mut party = party.baked();
        party.world.remove_collider(door);
        party.add(Vector::Z * -9.0).go_to(Vector::Z * 9.0);
        party.add(v(-0.2 * side, 0.0, 7.0)).go_to(v(-0.2 * side, 0.0, -7.0));
        party.until_done_above(-0.2, 12.0);
    });
}

#[test]
fn none_of_a_crowd_goes_down_a_wide_hole_that_has_opened_since_the_bake() {
    at_each_rate_for([3.0, 5.0], |rate, half: Real| {
        let sides = [-12.0, half].map(|x| block([x, -1.0, 0.0], [x + 12.0 - half, 0.0, 2.0 * half]));
        let mut party = Party::among(rate, &[banks(2.0 * half), sides.into()].concat());
        let door = party.world.insert_collider(cuboid_of(block([-half, -0.2, 0.0], [half, 0.0, 2.0 * half])), None);
        let mut party = party.baked();
        party.world.remove_collider(door);
        for index in 0..10 {
            let place = v((index % 5) as Real - 2.0, 0.0, 7.0 + (index / 5) as Real);
            party.add(place * v(1.0, 0.0, -1.0)).go_to(place + Vector::Z * 2.0 * half);
            party.npcs[index].walker.set_speed_scale(0.4 + 0.11 * index as Real);
        }
        party.watch(20.0, |party| {
            (0..10).for_each(|index| assert!(party.feet(index).y > -0.2, "at {}", party.feet(index)))
        });
    });
}

#[test]
fn with_no_snapping_it_does_not_run_off_a_dome() {
    at_each_rate_for([0.0, 40.0, 100.0], |rate, degrees| {
        let dome = ColliderBuilder::ball(1.4);
        let mut party = Party::with_colliders(rate, vec![dome, cuboid_of(block([-9.0, -9.0, -9.0], [9.0, -8.0, 9.0]))]);
        (party.config.ground.snap_distance, party.config.stride.acceleration) = (None, Some(80.0));
        let mut party = party.baked();
        let across = bearing(degrees) * 0.5;
        party.add(Vector::Y * 1.31 - across).go_to(Vector::Y * 1.3 + across * 1.3);
        party.npcs[0].walker.set_speed_scale(2.4);
        party.watch(3.0, |party| assert!(party.feet(0).y > 0.7));
    });
}

#[test]
fn a_drop_guard_does_not_cut_the_corner_of_a_hole() {
    at_each_rate_for([0.2, 0.25, 0.3, 0.35, 0.4, 0.45], |rate, z: Real| {
        let ground = [block([-9.0, -1.0, -9.0], [0.0, 0.0, 9.0]), block([0.0, -1.0, -9.0], [9.0, 0.0, 0.0])];
        let mut hero = Hero::new(Rig::among(rate, Make::Cuboid, &ground, v(-0.3, 0.0, z + 0.3)), DropGuard::default());
        hero.set_off(v(0.2, 0.0, -0.2));
        hero.watch(2.0, |hero| hero.assert_grounded());
    });
}

#[test]
fn a_drop_guard_does_not_count_on_a_ledge_that_it_would_fly_past() {
    // From a metre up, a run of 5 m/s lands 2.3 m out, and a walk of 0.5 m/s lands 0.2 m out.
    at_each_rate_for(
        [(0.5, 1.0, 0.0), (1.5, 1.0, 0.0), (5.0, 1.0, -1.0), (1.5, 0.1, -1.0)],
        |rate, (width, throttle, end)| {
            let cliff = [block([-9.0, -9.0, -9.0], [0.0, 0.0, 9.0]), block([0.0, -9.0, -9.0], [width, -1.0, 9.0])];
            let mut hero = Hero::new(Rig::among(rate, Make::Cuboid, &cliff, Vector::X * -2.0), DropGuard::default());
            hero.set_off(Vector::X * throttle);
            hero.run(8.0);
            assert_near(hero.feet().y, end, 0.01);
        },
    );
}

#[test]
fn a_drop_guard_judges_a_fall_past_a_ledge_by_its_whole_depth() {
    at_each_rate_for([(-4.0, 0.0), (-2.4, -2.4)], |rate, (bottom, end)| {
        let tiers =
            [(0.0, 0.0), (1.0, -2.0), (60.0, bottom)].map(|(edge, top)| block([-9.0, -9.0, -9.0], [edge, top, 9.0]));
        let mut hero = Hero::new(Rig::among(rate, Make::Cuboid, &tiers, Vector::X * -2.0), DropGuard::default());
        hero.set_off(Vector::X);
        hero.run(3.0);
        assert_near(hero.feet().y, end, 0.01);
    });
}

#[test]
fn a_drop_guard_does_not_let_a_run_clear_many_tall_steps_in_one_fall() {
    at_each_rate_for([(0.45, 0.6), (0.8, 1.0), (0.5, 0.5)], |rate, (rise, tread): (Real, Real)| {
        let step = |index: Real| block([-9.0, -30.0, -30.0], [tread * index, -rise * index, 30.0]);
        let steps: Vec<_> = (0..24).map(|index| step(index as Real)).collect();
        let mut hero = Hero::new(Rig::among(rate, Make::Cuboid, &steps, Vector::X * -3.0), DropGuard::default());
        hero.set_off(Vector::X);
        let mut last_stood_at = 0.0;
        for _ in 0..(4.0 * rate) as usize {
            hero.tick();
            assert!(hero.feet().y > last_stood_at - 2.5, "at {} from {last_stood_at}", hero.feet());
            last_stood_at = hero.walker.ground().map_or(last_stood_at, |ground| ground.point.y);
        }
    });
}

#[test]
fn a_drop_guard_does_not_take_the_leaf_of_a_door_for_ground() {
    at_each_rate_for([(0.04, 0.0), (0.5, 1.3)], |rate, (half_width, end)| {
        let mut rig =
            Rig::among(rate, Make::Cuboid, &[floor(), block([-3.0, 0.0, -3.0], [3.0, 4.0, 0.0])], v(0.0, 4.0, -1.0));
        let leaf = cuboid_of(block([-half_width, 0.0, 0.05], [half_width, 3.7, 1.5])).mass(200.0);
        rig.world.insert(RigidBodyBuilder::dynamic().lock_rotations(), leaf);
        let mut hero = Hero::new(rig, DropGuard::default());
        hero.set_off(Vector::Z * 0.4);
        hero.run(3.0);
        assert_near(hero.feet().z, end, 0.25);
    });
}

#[test]
fn at_twelve_metres_a_second_it_keeps_to_a_catwalk_with_corners() {
    let catwalk = [
        block([-0.6, -0.2, -0.6], [0.6, 0.0, 20.0]),
        block([-0.6, -0.2, -0.6], [20.0, 0.0, 0.6]),
        block([18.8, -0.2, -3.0], [20.0, 0.0, 0.6]),
        block([18.8, -0.2, -3.0], [30.0, 0.0, -1.8]),
    ];
    at_each_rate_for(pairs(&[0.0, 17.0, 45.0], &[15.0, 40.0]), |rate, (degrees, braking)| {
        let mut party = Party::among(rate, &catwalk.map(|part| turned(part, degrees)));
        (party.config.stride.speed, party.config.stride.braking, party.config.jump.height) = (12.0, Some(braking), 0.0);
        let (mut party, turn) = (party.baked(), Rotation::from_rotation_y(Real::to_radians(degrees)));
        party.add(turn * Vector::Z * 19.0).go_to(turn * v(29.5, 0.0, -2.4));
        party.until_done_above(-0.2, 9.0);
    });
}

#[test]
fn ten_meet_ten_on_a_narrow_bridge() {
    at_each_rate_for(pairs(&[1.0, 1.5, 2.5], &[2.0, 5.0, 9.0]), |rate, (width, speed)| {
        let mut party =
            Party::among(rate, &[banks(8.0), vec![block([-width / 2.0, -0.3, 0.0], [width / 2.0, 0.0, 8.0])]].concat());
        (party.config.stride.speed, party.config.jump.height) = (speed, 0.0);
        let mut party = party.baked();
        for index in 0..10 {
            let place = v(1.5 * (index % 5) as Real - 3.0, 0.0, 6.0 + 1.5 * (index / 5) as Real);
            for side in [-1.0, 1.0] {
                party.add(Vector::Z * 4.0 + place * side).go_to(Vector::Z * 4.0 - (place + Vector::Z * 3.0) * side);
            }
        }
        party.until_done_above(-0.2, 30.0 + 60.0 / speed);
    });
}

#[test]
fn they_take_turns_on_a_ladder_whichever_way_each_is_going() {
    at_each_rate_for([(3, 0), (0, 3), (3, 3)], |rate, (down, up)| {
        let blocks = [block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]), block([-4.0, 0.0, -6.0], [4.0, 6.0, 0.0])];
        let mut colliders = colliders_of(Make::Cuboid, &blocks);
        colliders.push(cuboid_of(block([-0.4, 0.0, 0.0], [0.4, 6.0, 0.1])).sensor(true));
        let mut party = Party::with_colliders(rate, colliders).baked();
        let along = |index: usize| 1.5 * index as Real - 1.5;
        (0..down).for_each(|index| party.add(v(along(index), 6.0, -2.0)).go_to(v(along(index), 0.0, 6.0)));
        (0..up).for_each(|index| party.add(v(along(index), 0.0, 2.0)).go_to(v(along(index), 6.0, -5.0)));
        party.watch_until_all(Status::Done, 35.0, |party| {
            (0..down + up)
                .for_each(|index| assert!(party.body(index).linvel().y > -5.0, "one fell, at {}", party.feet(index)));
        });
    });
}

#[test]
fn two_crowds_jump_a_pit_towards_each_other() {
    at_each_rate_for([1.0, 4.0, 12.0], |rate, half_width| {
        let necks = [
            block([-half_width, -9.0, -2.0], [half_width, 0.0, 0.0]),
            block([-half_width, -9.0, 1.5], [half_width, 0.0, 3.5]),
        ];
        let floors = banks(5.5).into_iter().map(|(half, pose)| (half, pose.append_translation(Vector::Z * -2.0)));
        let mut party = Party::among(rate, &floors.chain(necks).collect::<Vec<_>>()).baked();
        for (index, side) in pairs(&[0.0, 1.0, 2.0, 3.0, 4.0], &[-1.0, 1.0]) {
            let place = v(1.2 * index - 2.4, 0.0, 5.0);
            party.add(Vector::Z * 0.75 + place * side).go_to(Vector::Z * 0.75 - (place + Vector::Z * 3.0) * side);
        }
        party.until_done_above(-0.3, 40.0);
    });
}

#[test]
fn it_slows_before_ice_and_keeps_off_a_slope_of_it() {
    at_each_rate(|rate| {
        let (half, pose) = ramp(Vector::Z * -2.0, 20.0, 4.0);
        let mut colliders = colliders_of(
            Make::Cuboid,
            &[block([-9.0, -9.0, 3.0], [9.0, 0.0, 30.0]), block([-9.0, -9.0, -9.0], [9.0, 0.0, -1.0])],
        );
        colliders.extend(
            [block([-9.0, -9.0, -1.0], [9.0, 0.0, 3.0]), (half.with_x(2.0), pose)]
                .map(|ice| cuboid_of(ice).user_data(ICE)),
        );
        let mut party = Party::with_colliders(rate, colliders);
        party.config.stride.speed = 12.0;
        let mut party = party.baked();
        assert!(party.mesh().polygons().flatten().all(|corner| corner.y < 0.5));
        party.add(v(6.0, 0.0, 29.0)).go_to(v(6.0, 0.0, 0.0));
        party.watch_until_all(Status::Done, 8.0, |party| assert!(party.feet(0).z > -0.3, "{}", party.feet(0)));
    });
}

#[test]
fn one_that_does_not_snap_to_the_ground_slows_for_a_crest() {
    at_each_rate(|rate| {
        let hill = terrain(false, 20, 2.0, |x, _| (4.0 - 0.7 * x.abs()).max(0.0));
        let mut party = Party::with_colliders(rate, vec![hill]).baked();
        (party.config.stride.speed, party.config.ground.snap_distance) = (12.0, None);
        party.add(Vector::X * -16.0).go_to(Vector::X * 16.0);
        let mut stood_at = 0.0;
        party.watch_until_all(Status::Done, 12.0, |party| {
            assert!(stood_at - party.feet(0).y < 2.5);
            stood_at = if party.npcs[0].walker.is_grounded() { party.feet(0).y } else { stood_at };
        });
    });
}

#[test]
fn it_keeps_to_a_bridge_of_ice_that_it_enters_at_an_angle() {
    at_each_rate_for(pairs(&[0.55, 1.0], &[5.0, 12.0]), |rate, (half_width, speed)| {
        let bank = |from: Real, to: Real| cuboid_of(block([-6.0, -1.0, from], [6.0, 0.0, to]));
        let bridge = cuboid_of(block([-half_width, -1.0, -4.0], [half_width, 0.0, 4.0])).user_data(super::party::ICE);
        let mut party = Party::with_colliders(rate, vec![bank(4.0, 14.0), bank(-14.0, -4.0), bridge]).baked();
        party.config.stride.speed = speed;
        party.add(v(4.0, 0.0, 6.0)).go_to(v(-4.0, 0.0, -6.0));
        party.until_done_above(-0.1, 15.0);
        party.navigator(0).go_to(v(4.0, 0.0, 6.0));
        party.add(v(-4.0, 0.0, 6.0)).go_to(v(4.0, 0.0, -6.0));
        party.until_done_above(-0.1, 60.0);
    });
}

fn either_side_of_gap(rate: Real, width: Real, config: WalkerConfig) -> Party {
    let banks =
        [block([-3.0, -1.0, 0.5 * width], [3.0, 0.0, 12.0]), block([-3.0, -1.0, -12.0], [3.0, 0.0, -0.5 * width])];
    let mut party = Party { config, ..Party::among(rate, &banks) }.baked();
    party.add(Vector::Z * 5.0).go_to(Vector::Z * -5.0);
    party
}

#[test]
fn one_that_is_stopped_in_mid_leap_still_lands() {
    at_each_rate_for([0.05, 0.3], |rate, seconds| {
        let mut party = either_side_of_gap(rate, 1.8, WalkerConfig::default());
        while party.feet(0).y < 0.05 && party.time < 5.0 {
            party.tick();
        }
        party.run(seconds);
        party.navigator(0).stop();
        party.run(2.0);
        assert!(party.feet(0).z < -0.6 && party.feet(0).y.abs() < 0.01, "{}", party.feet(0));
    });
}

#[test]
fn every_preset_jumps_a_gap_of_a_metre_and_none_falls_into_a_wider_one() {
    let presets =
        [WalkerConfig::default(), WalkerConfig::adventure(), WalkerConfig::platformer(), WalkerConfig::shooter()];
    at_each_rate_for(pairs(&[0, 1, 2, 3], &[1.0, 1.4, 1.8, 2.2, 2.6, 3.0]), |rate, (preset, width)| {
        let mut party = either_side_of_gap(rate, width, presets[preset]);
        party.watch(5.0, |party| assert!(party.feet(0).y > -0.3));
        assert!(party.status(0) == Status::Done || (width > 1.0 && party.status(0) == Status::Unreachable));
    });
}

#[test]
fn it_tries_a_gap_again_once_it_has_its_speed_back() {
    at_each_rate(|rate| {
        let mut party = either_side_of_gap(rate, 1.8, WalkerConfig::default());
        party.npcs[0].walker.set_speed_scale(0.3);
        party.until_all(Status::Unreachable, 6.0);
        party.npcs[0].walker.set_speed_scale(1.0);
        party.until_done_above(-0.1, 4.0);
    });
}
