//! Vaulting.

use WalkerState::*;

use crate::rig::*;
use crate::traversal::course::*;

/// Its near face is at z = −6.
fn hurdle(height: Real, depth: Real) -> Block {
    block([-9.0, 0.0, -6.0 - depth], [9.0, height, -6.0])
}

/// Presses jump with `gap` between its body and the hurdle.
fn jump_before(course: &mut Course<Parkour>, throttle: Real, gap: Real) {
    course.stick = AHEAD * throttle;
    course.until(5.0, |course| course.feet().z < -5.7 + gap);
    course.jump();
}

#[test]
fn it_vaults_what_is_low_and_narrow_and_keeps_its_speed() {
    let cases = [(0.5, 0.1, 1.15), (0.9, 0.5, 0.7), (1.3, 0.95, 1.15), (1.3, 0.2, 0.3)];
    at_each_rate_for(pairs(&pairs(&FRAMES, &MAKES), &cases), |rate, ((frame, make), (height, depth, gap))| {
        let mut course = Course::parkour(rate, frame, make, &[hurdle(height, depth)], Vector::ZERO);
        jump_before(&mut course, 1.0, gap);
        course.until(1.0, |course| {
            course.assert_outside();
            course.feet().z < -6.5 - depth
        });
        assert_eq!(course.times_it_was(Vaulting), 1);
        assert!(-course.velocity.z > 0.8 * 5.0, "at {} m/s", course.velocity);
        course.until(1.0, |course| course.walker().is_grounded());
        assert_near(course.feet().y, 0.0, 0.05);
        course.assert_never(Jumping);
    });
}

#[test]
fn it_ducks_through_a_window() {
    let sides = [-1.0, 1.0].map(|side| block([0.5 * side, 0.0, -6.3], [9.0 * side, 4.0, -6.0]));
    let blocks = [hurdle(0.9, 0.3), block([-9.0, 2.15, -6.3], [9.0, 4.0, -6.0]), sides[0], sides[1]];
    at_each_rate_for(pairs(&FRAMES, &MAKES), |rate, (frame, make)| {
        let mut course = Course::parkour(rate, frame, make, &blocks, Vector::ZERO);
        jump_before(&mut course, 1.0, 1.0);
        course.watch(0.6, |course| course.assert_outside());
        assert!(course.feet().z < -6.8 && -course.velocity.z > 4.0, "at {}, {}", course.feet(), course.velocity);
    });
}

#[test]
fn the_jump_is_an_ordinary_one_where_a_vault_does_not_fit() {
    let backed = vec![hurdle(0.9, 0.3), block([-9.0, 0.0, -8.0], [9.0, 4.0, -6.6])];
    let slot = vec![hurdle(0.9, 0.3), block([-9.0, 1.6, -6.3], [9.0, 4.0, -6.0])];
    let plain = |height, depth| vec![hurdle(height, depth)];
    let cases = [
        (backed, 1.0, 0.8),
        (slot, 1.0, 0.8),
        (plain(0.4, 0.3), 1.0, 0.8),
        (plain(1.45, 0.3), 1.0, 0.8),
        (plain(0.9, 1.3), 1.0, 0.8),
        (plain(0.9, 0.3), 0.4, 0.8),
        (plain(0.9, 0.3), 1.0, 1.6),
    ];
    for make in MAKES {
        at_each_rate_for(cases.clone(), |rate, (blocks, throttle, gap)| {
            let mut course = Course::parkour(rate, Frame::Sailing, make, &blocks, Vector::ZERO);
            jump_before(&mut course, throttle, gap);
            course.run(1.0);
            course.assert_never(Vaulting);
            assert_eq!(course.times_it_was(Jumping), 1);
        });
    }
}
