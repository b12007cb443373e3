//! Jumps, dashes, crouches, blows and root motion, both pending and under way.

use super::*;

fn jump(walker: &mut Walker) {
    walker.set_jump(true);
}

fn press_again(rig: &mut Rig) {
    rig.walker.set_jump(false);
    rig.walker.set_jump(true);
}

fn jumps_to_full_height(rig: &mut Rig) {
    assert_near(rig.peak(0.9), 1.2, 0.03);
}

pub fn jumps() -> Vec<Case> {
    vec![
        case("about to jump", flat, |rig| order(rig, 0.0, jump), jumps_to_full_height),
        case("rising in a jump", flat, |rig| order(rig, 0.1, jump), jumps_to_full_height),
        case(
            "with its jump let go",
            flat,
            |rig| {
                order(rig, 0.05, jump);
                rig.walker.set_jump(false);
                rig.tick();
            },
            |rig| assert_near(rig.peak(0.9), 0.4, 0.1),
        ),
        case(
            "with a jump buffered",
            || among(&[floor()], Vector::Y),
            |rig| {
                rig.run(0.15);
                order(rig, 0.03, jump);
            },
            jumps_to_full_height,
        ),
        case(
            "just off a ledge",
            || among(&[floor(), block([-5.0, 0.0, -4.0], [5.0, 3.0, 5.0])], Vector::Y * 3.0),
            |rig| {
                order(rig, 0.0, |walker| walker.walk(Vector::NEG_Z));
                rig.until(2.0, |rig| !rig.walker.is_grounded());
            },
            |rig| {
                jump(&mut rig.walker);
                assert_near(rig.peak(0.9), 4.2, 0.05);
            },
        ),
        case(
            "with one of two air jumps used",
            || flat().tuned(|config| config.jump.air_jumps = 2),
            |rig| {
                order(rig, 0.4, jump);
                press_again(rig);
                rig.run(0.1);
            },
            |rig| {
                for _ in 0..2 {
                    press_again(rig);
                    rig.run(0.2);
                }
                assert_eq!(rig.count(WalkerEvent::Jumped), 1);
            },
        ),
    ]
}

fn knock_back(walker: &mut Walker) {
    walker.walk(Vector::NEG_Z);
    walker.knock_back(v(6.0, 4.0, 0.0), 0.5);
}

fn is_stunned_and_recovers(rig: &mut Rig) {
    rig.watch(0.3, |rig| {
        assert_eq!(rig.walker.state(), WalkerState::Stunned);
        assert!(rig.velocity.x > 1.0 && rig.velocity.z.abs() < 0.01);
    });
    rig.run(1.5);
    assert_settles_at_velocity(rig, Vector::Z * -5.0);
}

fn launch(walker: &mut Walker) {
    walker.launch(v(9.0, 8.0, 0.0));
}

fn coasts(rig: &mut Rig) {
    assert_keeps_level_velocity(rig, 0.3, Vector::X * 9.0);
    assert_near(rig.peak(1.0), 8.0 * 8.0 / (2.0 * GRAVITY), 0.05);
}

fn ends_a_dash_from_the_origin(rig: &mut Rig) {
    rig.tick();
    let mut last = rig.feet();
    rig.until(0.3, |rig| {
        let is_over = rig.walker.state() != WalkerState::Dashing;
        last = if is_over { last } else { rig.feet() };
        is_over
    });
    assert_at(last, Vector::Z * -3.0, 0.1);
}

pub fn others() -> Vec<Case> {
    vec![
        case("about to dash", flat, |rig| order(rig, 0.0, Walker::dash), ends_a_dash_from_the_origin),
        case("in mid-dash", flat, |rig| order(rig, 0.1, Walker::dash), ends_a_dash_from_the_origin),
        case(
            "cooling from a dash",
            flat,
            |rig| order(rig, 0.3, Walker::dash),
            |rig| {
                assert_near(rig.until(0.5, |rig| rig.walker.can_dash()), 0.3, 0.05);
            },
        ),
        case(
            "with its air dash used",
            || among(&[floor()], Vector::Y * 20.0),
            |rig| order(rig, 0.7, Walker::dash),
            |rig| {
                rig.watch(0.5, |rig| assert!(!rig.walker.can_dash()));
            },
        ),
        case("about to be knocked back", flat, |rig| order(rig, 0.0, knock_back), is_stunned_and_recovers),
        case("stunned", flat, |rig| order(rig, 0.1, knock_back), is_stunned_and_recovers),
        case("about to be launched", flat, |rig| order(rig, 0.0, launch), coasts),
        case("coasting after a launch", flat, |rig| order(rig, 0.2, launch), coasts),
        case(
            "with root motion pending",
            flat,
            |rig| order(rig, 0.0, |it| it.move_by(Vector::X * 0.1)),
            |rig| {
                rig.run(0.3);
                assert_at(rig.feet(), Vector::X * 0.1, 0.005);
            },
        ),
        case(
            "held aloft by root motion",
            flat,
            |rig| {
                rig.run(0.2);
                rig.watch(0.5, |rig| rig.walker.move_by(Vector::Y * 0.03));
            },
            |rig| {
                let height = rig.feet().y;
                assert_near(rig.peak(0.2), height + 0.03, 0.02);
                land(rig);
            },
        ),
        case(
            "crouched",
            flat,
            |rig| {
                rig.walker.walk(Vector::NEG_Z);
                order(rig, 0.3, |walker| walker.set_crouch(true));
            },
            |rig| {
                assert_keeps_level_velocity(rig, 0.3, Vector::Z * -2.5);
                assert_near(rig.world.colliders[rig.walker.collider()].compute_aabb().maxs.y, 1.08, 0.01);
            },
        ),
        case(
            "kept down by a roof",
            || among(&[floor(), block([-3.0, 1.3, -4.0], [3.0, 1.5, -1.0])], Vector::ZERO),
            |rig| {
                rig.walker.set_crouch(true);
                order(rig, 0.8, |walker| walker.walk(Vector::NEG_Z));
                rig.walker.set_crouch(false);
                rig.tick();
            },
            |rig| {
                rig.until(2.0, |rig| !rig.walker.is_crouching());
                assert_near(rig.feet().z, -4.3, 0.3);
            },
        ),
    ]
}
