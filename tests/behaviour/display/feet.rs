//! Where the feet and the hips go.

use super::*;

impl Strider {
    /// Holds each tick to what is always so, on ground whose height is `ground`. Returns the furthest that the hips dropped.
    fn check_feet(&mut self, seconds: Real, ground: impl Fn(Vector) -> Real) -> Real {
        let leg = self.gait.config().leg_length.unwrap_or(0.9);
        let (mut plants, mut deepest) = (self.soles(), 0.0);
        let mut were_planted = self.gait.feet().map(|foot| foot.is_planted);
        self.watch(seconds, |it| {
            let right = it.course.facing().cross(Vector::Y);
            for (index, (foot, sole)) in it.gait.feet().into_iter().zip(it.soles()).enumerate() {
                let has_landed = it.gait.footsteps().iter().any(|step| step.foot == index);
                assert_eq!(has_landed, foot.is_planted && !were_planted[index], "it was put down afresh at {sole}");
                if has_landed {
                    plants[index] = sole;
                }
                were_planted[index] = foot.is_planted;
                if foot.is_planted {
                    assert_at(sole, plants[index], 0.01);
                    assert_near(sole.y, ground(sole), 0.01);
                } else {
                    assert!(sole.y > ground(sole) - 0.005, "it swung through {sole}");
                }
                let side = right * (index as Real - 0.5) * 0.24 * leg;
                let hip = it.course.feet() + side + Vector::Y * (leg - it.gait.hip_drop());
                assert!(hip.distance(sole) < leg + 0.01, "{sole} is out of reach of {hip}");
            }
            deepest = it.gait.hip_drop().max(deepest);
        });
        deepest
    }

    fn assert_stands(&self) {
        assert!(self.gait.feet().iter().all(|foot| foot.is_planted), "{:?}", self.gait.feet());
    }
}

fn stair_at(point: Vector) -> Real {
    0.18 * (-point.z / 0.3).ceil().clamp(0.0, 40.0)
}

#[test]
fn planted_feet_keep_still_through_starts_turns_and_stops_with_legs_of_any_length() {
    at_each_rate_for(pairs(&pairs(&FRAMES, &[0.5, 0.9, 1.2]), &[0.25, 1.0]), |rate, ((frame, leg), throttle)| {
        let mut it = Strider::among(rate, frame, Make::Cuboid, &[floor()], Vector::ZERO);
        it.gait.set_config(GaitConfig::default().with_leg_length(leg)).unwrap();
        it.run(1.5);
        for degrees in [0.0, 70.0, 250.0] {
            it.course.stick = bearing(degrees) * throttle;
            assert!(it.check_feet(1.3, |_| 0.0) < 0.3 * leg);
        }
        it.course.stick = Vector::ZERO;
        it.check_feet(1.5, |_| 0.0);
        it.assert_stands();
        assert_near(it.gait.hip_drop(), 0.0, 0.02 * leg);
    });
}

#[test]
fn up_and_down_stairs_feet_are_on_the_treads_and_clear_the_risers() {
    let runs = pairs(&[0.12, 0.3, 1.0], &[0.0, 25.0, 180.0, 200.0]);
    at_each_rate_for(
        pairs(&pairs(&FRAMES, &[Make::Cuboid, Make::Mesh]), &runs),
        |rate, ((frame, make), (throttle, degrees))| {
            let start = if degrees < 90.0 { Vector::Z } else { v(0.0, 40.0 * 0.18, -12.7) };
            let mut it = Strider::among(rate, frame, make, &flight(0.18, 0.3), start);
            it.course.stick = bearing(degrees) * throttle;
            it.check_feet(1.5 / throttle.max(0.3), stair_at);
            it.course.stick = Vector::ZERO;
            it.check_feet(1.5, stair_at);
            it.assert_stands();
            for (foot, sole) in it.gait.feet().into_iter().zip(it.soles()) {
                let toe = it.course.pose().rotation.inverse() * foot.rotation * Vector::NEG_Z * 0.12;
                assert!(
                    [toe, -toe].into_iter().all(|end| stair_at(sole + end) < sole.y + 0.01),
                    "{sole} is in a riser"
                );
            }
        },
    );
}

#[test]
fn across_a_steep_slope_both_feet_lie_on_it_and_the_hips_drop_for_the_lower() {
    let (sin, cos) = Real::to_radians(35.0).sin_cos();
    let height = |point: Vector| -point.z * sin / cos;
    at_each_rate_for(pairs(&FRAMES, &[90.0, 0.0, 135.0]), |rate, (frame, degrees)| {
        let start = v(0.0, height(Vector::Z * -9.0), -9.0);
        let mut it = Strider::among(rate, frame, Make::Cuboid, &[ramp(Vector::ZERO, 35.0, 30.0)], start);
        it.course.stick = bearing(degrees) * 0.3;
        it.check_feet(2.5, height);
        it.course.stick = Vector::ZERO;
        it.check_feet(1.5, height);
        it.assert_stands();
        it.gait
            .feet()
            .iter()
            .for_each(|foot| assert_at(foot.normal, it.course.pose().rotation * v(0.0, cos, sin), 0.01));
        if degrees == 90.0 {
            assert_near(it.gait.hip_drop(), 0.108 * sin / cos, 0.02);
        }
    });
}

#[test]
fn at_a_ledge_both_feet_find_the_ground_and_rest() {
    at_each_rate_for(
        pairs(&FRAMES, &[v(0.0, 0.0, -0.15), v(0.15, 0.0, 2.0), v(0.1, 0.0, -0.1)]),
        |rate, (frame, feet)| {
            let mut it = Strider::among(
                rate,
                frame,
                Make::Cuboid,
                &[block([-9.0, -9.0, 0.0], [0.0, 0.0, 9.0])],
                feet + v(-0.01, 0.0, 0.0),
            );
            it.check_feet(2.0, |sole| if sole.x <= 0.0 && sole.z >= 0.0 { 0.0 } else { -9.0 });
            it.assert_stands();
            assert!(it.footsteps.is_empty());
        },
    );
}

#[test]
fn on_a_turntable_feet_go_round_with_it() {
    at_each_rate(|rate| {
        let mut course = Course::among(rate, Frame::Sailing, &[floor()], Vector::X * 3.0);
        let deck = course.deck;
        course.hero.world.bodies[deck].set_angvel(Vector::Y, true);
        let mut it = Strider::on(course);
        it.run(1.5);
        it.footsteps.clear();
        it.check_feet(3.0, |_| 0.0);
        assert!(it.footsteps.is_empty());
        it.course.stick = AHEAD * 0.3;
        it.check_feet(3.0, |_| 0.0);
        assert!(it.footsteps.len() > 4);
    });
}

#[test]
fn on_a_belt_feet_go_along_with_it() {
    at_each_rate(|rate| {
        let mut course = Course::among(rate, Frame::Still, &[], Vector::ZERO);
        course.lay(cuboid_of(floor()), Surface::default().with_velocity(Vector::X * 2.0));
        let mut it = Strider::on(course);
        it.run(1.5);
        let (start, steps) = (it.soles(), it.footsteps.len());
        it.run(1.0);
        assert_eq!(it.footsteps.len(), steps);
        (0..2).for_each(|foot| assert_at(it.soles()[foot], start[foot] + Vector::X * 2.0, 0.01));
    });
}

#[test]
fn its_feet_come_along_with_a_jump_and_a_teleport() {
    at_each_rate(|rate| {
        let mut it = Strider::among(rate, Frame::Still, Make::Cuboid, &[floor()], Vector::ZERO);
        it.course.jump();
        it.run(0.4);
        assert!(it.gait.feet().iter().all(|foot| !foot.is_planted && foot.position.y > 0.9));
        it.run(1.0);
        assert_eq!(it.footsteps.len(), 2);
        for stick in [Vector::ZERO, AHEAD] {
            it.course.stick = stick;
            it.run(0.45);
            let (place, rig) = (it.course.feet() + Vector::X * 9.0, &mut *it.course.hero);
            rig.walker.teleport(&mut rig.world, place).unwrap();
            it.tick();
            it.soles().into_iter().for_each(|sole| assert_at(sole, place, 0.4));
        }
    });
}

#[test]
fn on_stairs_the_hips_neither_lunge_nor_jump() {
    at_each_rate_for(pairs(&[0.15, 0.25, 1.0], &[1.0, -1.0]), |rate, (throttle, way)| {
        let start = if way > 0.0 { Vector::Z } else { v(0.0, 40.0 * 0.18, -12.5) };
        let mut it = Strider::among(rate, Frame::Still, Make::Cuboid, &flight(0.18, 0.3), start);
        it.course.stick = AHEAD * way * throttle;
        it.run(0.8 / throttle);
        let mut heights = Vec::new();
        it.watch(1.0 / throttle, |it| heights.push(it.course.feet().y - it.gait.hip_drop() + 0.6 * it.course.feet().z));
        // They keep to a ramp along the stairs, within a riser and a half.
        let (low, high) = heights.iter().fold((Real::MAX, Real::MIN), |(low, high), it| (it.min(low), it.max(high)));
        let jerk = heights.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, Real::max);
        assert!(high - low < 1.5 * 0.18, "{low} to {high}");
        // To take a riser in one tick would be 5.4 m/s at the slowest rate, and 43 at the fastest.
        assert!(jerk * rate < 3.0 + 0.5 * 5.0 * throttle, "{jerk}");
    });
}

impl Strider {
    /// The fastest that either foot goes past the walker, and that the hips drop, in m/s.
    fn fastest_moves(&mut self, seconds: Real) -> [Real; 2] {
        let parts =
            |it: &Self| (it.soles().map(|sole| sole - it.course.feet()), it.course.feet().y - it.gait.hip_drop());
        let (mut last, mut fastest) = (parts(self), [0.0; 2]);
        let rate = self.course.hero.ticks_in(1.0) as Real;
        self.watch(seconds, |it| {
            let ((before, high), (soles, hips)) = (std::mem::replace(&mut last, parts(it)), parts(it));
            let feet = soles[0].distance(before[0]).max(soles[1].distance(before[1]));
            fastest = [(feet * rate).max(fastest[0]), ((high - hips) * rate).max(fastest[1])];
        });
        fastest
    }
}

/// A sprinter's foot passes its hips at about twice its pace. To be put down afresh would be 18 m/s at the slowest rate.
const FASTEST_FOOT: Real = 3.0 * 5.0;

#[test]
fn no_foot_snaps_whenever_in_its_stride_it_stops_or_turns_back() {
    at_each_rate_for(pairs(&[0.0, -1.0], &[0, 1, 2, 3, 4, 5, 6, 7]), |rate, (then, moment)| {
        let mut it = Strider::among(rate, Frame::Still, Make::Cuboid, &[floor()], Vector::ZERO);
        it.course.stick = AHEAD * 0.9;
        it.run(1.0 + 0.04 * moment as Real);
        it.course.stick = AHEAD * then;
        let [foot, _] = it.fastest_moves(1.5);
        assert!(foot < FASTEST_FOOT, "{foot}");
    });
}

#[test]
fn along_a_ledge_or_a_beam_it_steps_on_what_there_is() {
    at_each_rate_for(
        pairs(&[[-5.0, -0.15], [-5.0, 0.05], [-0.04, 0.04]], &[0.4, 1.0]),
        |rate, ([left, right], throttle)| {
            let blocks = [block([left, -3.0, -60.0], [right, 0.0, 5.0])];
            let mut it = Strider::among(rate, Frame::Still, Make::Cuboid, &blocks, Vector::ZERO);
            it.course.stick = AHEAD * throttle;
            it.run(1.0);
            let mut furthest_ahead = [Real::MAX; 2];
            it.watch(2.0, |it| {
                for step in it.gait.footsteps() {
                    furthest_ahead[step.foot] = furthest_ahead[step.foot].min(it.course.feet().z - step.position.z);
                }
            });
            assert!(furthest_ahead.iter().all(|lead| (0.05..0.6).contains(lead)), "{furthest_ahead:?}");
            it.course.stick = Vector::ZERO;
            let [foot, _] = it.fastest_moves(1.0);
            assert!(foot < FASTEST_FOOT, "{foot}");
        },
    );
}

#[test]
fn over_the_top_of_a_flight_the_hips_go_down_no_faster_than_half_its_pace_more_than_the_stairs() {
    at_each_rate_for(pairs(&[0.5, 1.0], &[0, 1, 2, 3, 4]), |rate, (throttle, start)| {
        let blocks = [flight(0.18, 0.3), vec![block([-9.0, 0.0, -30.0], [9.0, 40.0 * 0.18, -11.8])]].concat();
        let start = v(0.0, 40.0 * 0.18, -16.0 - 0.3 * start as Real);
        let mut it = Strider::among(rate, Frame::Still, Make::Cuboid, &blocks, start);
        it.course.stick = -AHEAD * throttle;
        let [foot, hips] = it.fastest_moves(1.6 / throttle);
        assert!(foot < FASTEST_FOOT + 5.0 && hips < 3.0 + (0.6 + 0.5) * 5.0 * throttle, "{foot} and {hips}");
    });
}

#[test]
fn a_giant_and_a_midget_keep_their_planted_feet_still_on_a_planet() {
    at_each_rate_for([0.25, 4.0], |rate, scale| {
        let (radius, config) = (10.0 * scale, WalkerConfig::default().scaled(scale));
        let mut rig = Rig::new(rate, [ColliderBuilder::ball(radius)], Vector::Y * radius, config);
        let (mut gait, mut plants, mut steps) = (Gait::default(), [Vector::ZERO; 2], 0);
        for _ in 0..rig.ticks_in(8.0) {
            let up = rig.feet().normalize();
            rig.walker.set_up(up);
            rig.walker.set_gravity(Some(up * -GRAVITY * scale));
            rig.walker.walk(rig.facing() * 0.5);
            rig.tick();
            gait.follow(&rig.walker, &View::from(&rig.world)).unwrap();
            gait.footsteps().iter().for_each(|step| plants[step.foot] = step.position);
            steps += gait.footsteps().len();
            for (foot, plant) in gait.feet().into_iter().zip(plants).filter(|(foot, _)| foot.is_planted) {
                assert_at(foot.position, plant, 0.01 * scale);
                assert_near(foot.position.length(), radius, 0.01 * scale);
            }
        }
        // 20 m in strides of about two legs, at any size.
        assert!((16..28).contains(&steps), "{steps}");
    });
}

#[test]
fn a_teleport_that_only_turns_it_is_no_turn() {
    let mut it = Strider::among(60.0, Frame::Still, Make::Cuboid, &[floor()], Vector::ZERO);
    let rig = &mut *it.course.hero;
    rig.walker.teleport_facing(&mut rig.world, Vector::ZERO, Vector::Z).unwrap();
    it.watch(0.2, |it| assert_near(it.gait.motion().turn_rate, 0.0, 0.01));
}
