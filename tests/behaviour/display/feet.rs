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
