//! Sticks, pads and the clock.

use footwork::input::PadAxis::{LeftX, LeftY};
use footwork::input::PadEvent::{Disconnected, Moved, Pressed, Released};
use footwork::input::*;

use crate::rig::*;

#[track_caller]
fn assert_tilt(stick: Stick, x: Real, y: Real) {
    assert_at(v(stick.x(), stick.y(), 0.0), v(x, y, 0.0), 1.0e-4);
}

fn touched(base: TouchBase) -> TouchStick {
    let mut touch = TouchStick::new(100.0).unwrap().with_base(base);
    assert!(touch.press(1, [500.0, 400.0]));
    touch
}

#[test]
fn a_press_shows_the_base_there_with_no_tilt() {
    let touch = touched(TouchBase::Floating);
    assert_eq!(touch.base(), Some([500.0, 400.0]));
    assert_eq!(touch.stick(), Stick::ZERO);
}

#[test]
fn a_drag_tilts_the_stick_and_the_knob_stops_at_the_rim() {
    let mut touch = touched(TouchBase::Floating);
    touch.drag(1, [530.0, 360.0]);
    assert_tilt(touch.stick(), 0.3, 0.4);
    touch.drag(1, [800.0, 400.0]);
    assert_tilt(touch.stick(), 1.0, 0.0);
    assert_eq!(touch.knob(), Some([600.0, 400.0]));
}

#[test]
fn releasing_or_cancelling_zeroes_and_hides_the_stick() {
    for let_go in [|touch: &mut TouchStick| touch.release(1), TouchStick::cancel] {
        let mut touch = touched(TouchBase::Floating);
        touch.drag(1, [550.0, 400.0]);
        let_go(&mut touch);
        assert_eq!((touch.stick(), touch.base(), touch.knob()), (Stick::ZERO, None, None));
    }
}

#[test]
fn a_second_finger_changes_nothing() {
    let mut touch = touched(TouchBase::Floating);
    touch.drag(1, [550.0, 400.0]);
    let before = touch.clone();
    assert!(!touch.press(2, [10.0, 10.0]));
    touch.drag(2, [90.0, 10.0]);
    touch.release(2);
    touch.drag(1, [Real::NAN, 0.0]);
    assert_eq!(touch, before);
}

#[test]
fn a_fixed_base_tilts_at_the_press_and_ignores_far_presses() {
    let mut touch = touched(TouchBase::Fixed([450.0, 400.0]));
    assert_tilt(touch.stick(), 0.5, 0.0);
    touch.release(1);
    assert!(!touch.press(1, [900.0, 400.0]));
    assert_eq!((touch.stick(), touch.base()), (Stick::ZERO, Some([450.0, 400.0])));
}

#[test]
fn a_following_base_is_dragged_along_so_reversing_is_quick() {
    let mut touch = touched(TouchBase::Following);
    touch.drag(1, [800.0, 400.0]);
    assert_eq!(touch.base(), Some([700.0, 400.0]));
    touch.drag(1, [650.0, 400.0]);
    assert_tilt(touch.stick(), -0.5, 0.0);
}

#[test]
fn the_dead_zone_is_radial_rescaled_and_applied_once() {
    for (raw, length) in [([0.1, 0.0], 0.0), ([0.0, 0.16], 0.01 / 0.85), ([1.0, 1.0], 1.0)] {
        assert_near(Stick::from(raw).with_dead_zone(0.15).length(), length, 1.0e-5);
        let mut pads = Pads::new();
        pads.handle(0, Moved(LeftX, raw[0]));
        pads.handle(0, Moved(LeftY, raw[1]));
        assert_near(pads.left_stick().length(), length, 1.0e-5);
    }
}

#[test]
fn unplugging_zeroes_the_stick_and_other_pads_take_over() {
    let mut pads = Pads::new();
    pads.handle(0, Moved(LeftY, 1.0));
    pads.handle(0, Pressed(PadButton::South));
    assert_tilt(pads.left_stick(), 0.0, 1.0);
    pads.handle(0, Disconnected);
    assert_eq!((pads.left_stick(), pads.is_down(PadButton::South)), (Stick::ZERO, false));
    for id in [1, 0] {
        pads.handle(id, Moved(LeftX, 1.0));
        assert_eq!(pads.active(), Some(id));
        assert_tilt(pads.left_stick(), 1.0, 0.0);
    }
}

#[test]
fn a_device_stuck_in_a_corner_never_beats_a_real_pad() {
    let mut pads = Pads::new();
    let report_stuck =
        |pads: &mut Pads| [-1.0, -0.98].map(|at| [LeftX, LeftY].map(|axis| pads.handle(7, Moved(axis, at))));
    report_stuck(&mut pads);
    assert_eq!(pads.left_stick(), Stick::ZERO);
    pads.handle(0, Moved(LeftX, 1.0));
    report_stuck(&mut pads);
    assert_tilt(pads.left_stick(), 1.0, 0.0);
    pads.handle(0, Moved(LeftX, 0.0));
    report_stuck(&mut pads);
    assert_eq!(pads.left_stick(), Stick::ZERO);
}

#[test]
fn a_drifting_pad_does_not_take_over_from_the_player() {
    for (players_tilt, drifts_first) in pairs(&[0.3, 1.0], &[false, true]) {
        let mut pads = Pads::new();
        if drifts_first {
            pads.handle(1, Moved(LeftY, 0.2));
        }
        pads.handle(0, Moved(LeftX, players_tilt));
        pads.handle(1, Moved(LeftX, 0.2 * Real::from(!drifts_first)));
        assert_eq!(pads.active(), Some(0));
        pads.handle(0, Pressed(PadButton::South));
        for drift in [0.2, -0.2, 0.45] {
            pads.handle(1, Moved(LeftY, drift));
            assert!(pads.is_down(PadButton::South));
            assert_tilt(pads.left_stick(), (players_tilt - 0.15) / 0.85, 0.0);
        }
        pads.handle(1, Moved(LeftY, 0.9));
        assert_eq!(pads.active(), Some(1));
    }
}

#[test]
fn each_pad_can_be_read_and_inverted_apart() {
    let mut pads = Pads::new();
    pads.set_inverted(LeftY, true);
    for id in [5, 2, 9] {
        pads.handle(id, Moved(LeftY, 1.0));
    }
    pads.handle(2, Pressed(PadButton::South));
    pads.get_mut(9).unwrap().set_inverted(LeftY, false);
    pads.handle(5, Disconnected);
    let read: Vec<_> = pads.iter().map(|pad| (pad.id(), pad.left_stick().y(), pad.is_down(PadButton::South))).collect();
    assert_eq!(read, [(2, -1.0, true), (9, 1.0, false)]);
    assert!(pads.get(5).is_none());
}

#[test]
fn a_trigger_that_is_an_axis_is_pressed_once_for_each_pull() {
    let mut pads = Pads::new();
    let frames = [-1.0, 0.0, 0.6, 0.45, 1.0, -1.0, 0.9].map(|value| {
        pads.begin_frame();
        pads.handle(0, Moved(PadAxis::RightTrigger, value));
        u8::from(pads.is_down(PadButton::RightTrigger)) + u8::from(pads.was_pressed(PadButton::RightTrigger))
    });
    assert_eq!(frames, [0, 0, 2, 1, 1, 0, 2]);
}

#[test]
fn a_pad_tap_within_one_frame_is_seen_for_that_frame() {
    let mut pads = Pads::new();
    pads.handle(0, Pressed(PadButton::South));
    pads.handle(0, Released(PadButton::South));
    assert!(pads.is_down(PadButton::South) && pads.was_pressed(PadButton::South));
    pads.begin_frame();
    assert!(!pads.is_down(PadButton::South) && !pads.was_pressed(PadButton::South));
}

/// With no file descriptors left, gilrs cannot start on any machine. That takes a process of its own.
#[test]
#[cfg(all(feature = "gamepad", target_os = "linux"))]
fn a_machine_without_gamepad_support_gets_a_notice() {
    const NAME: &str = "input::a_machine_without_gamepad_support_gets_a_notice";
    const IS_CHILD: &str = "FOOTWORK_NO_DESCRIPTORS";
    if std::env::var_os(IS_CHILD).is_some() {
        let open_files: Vec<_> = std::iter::from_fn(|| std::fs::File::open("/dev/null").ok()).collect();
        let outcome = Gamepads::new();
        drop(open_files);
        println!("{}", outcome.unwrap_err());
        return;
    }
    let mut child = std::process::Command::new("sh");
    child.args(["-c", "ulimit -n 64 && exec \"$0\" \"$1\" --exact --nocapture"]);
    let output = child.arg(std::env::current_exe().unwrap()).arg(NAME).env(IS_CHILD, "1").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.contains("gamepads are not available: "), "{output:?}");
}

#[test]
fn a_pitched_camera_keeps_the_sticks_length() {
    let stick = Stick::new(0.3, 0.4);
    assert_at(stick.direction(v(0.0, -3.0, -1.0), Vector::Y), v(0.3, 0.0, -0.4), 1.0e-6);
    assert_at(stick.direction(v(1.0, 1.0, 0.0), Vector::Y), v(0.4, 0.0, 0.3), 1.0e-6);
    for (forward, up) in
        [(-Vector::Y, Vector::Y), (-Vector::Z, Vector::Z), (Vector::ZERO, Vector::X), (-Vector::ONE, Vector::ONE)]
    {
        let direction = stick.direction(forward, up);
        assert_near(direction.length(), 0.5, 1.0e-5);
        assert_near(direction.dot(up), 0.0, 1.0e-5);
    }
}

#[test]
fn a_tap_between_ticks_is_exactly_one_jump_however_many_ticks_a_frame_holds() {
    at_each_rate_for([[0, 0, 1], [1, 1, 1], [3, 0, 3]], |rate, frames| {
        let mut rig = Rig::flat(rate).tuned(|config| config.jump.air_jumps = 2);
        rig.run(0.1);
        rig.walker.set_jump(true);
        for ticks in frames {
            rig.walker.set_jump(false);
            (0..ticks).for_each(|_| rig.tick());
        }
        rig.run(2.0);
        assert_eq!(rig.count(WalkerEvent::Jumped), 1);
    });
}

#[test]
fn the_clock_bounds_its_catching_up() {
    let mut clock = FixedClock::new(1.0 / 60.0).unwrap();
    assert_eq!([0.0, Real::NAN, -1.0, 5.0, 0.0].map(|frame| clock.advance(frame)), [0, 0, 0, 15, 0]);
    assert_names(FixedClock::new(0.0), "dt");
}

#[test]
fn interpolated_poses_move_evenly_on_a_fast_display_and_a_teleport_does_not_smear() {
    let mut clock = FixedClock::new(1.0 / 60.0).unwrap();
    let (mut history, mut x) = (PoseHistory::new(Pose::IDENTITY), 0.0);
    for frame in 1..=288 {
        for _ in 0..clock.advance(1.0 / 144.0) {
            x += 1.0 / 60.0;
            history.push(Pose::translation(x, 0.0, 0.0));
        }
        // Drawing runs one tick behind, at 1 m/s.
        let expected = (frame as Real / 144.0 - 1.0 / 60.0).max(0.0);
        assert_near(history.at(clock.fraction()).translation.x, expected, 1.0e-4);
    }
    history.reset(Pose::translation(50.0, 0.0, 0.0));
    assert_eq!(history.at(0.3).translation.x, 50.0);
}

#[test]
fn a_body_is_still_drawn_between_its_last_two_poses_after_an_origin_shift() {
    let mut history = PoseHistory::new(Pose::IDENTITY);
    history.push(Pose::translation(1.0, 0.0, 0.0));
    history.shift_origin(Vector::NAN);
    history.shift_origin(Vector::Z * 500.0);
    assert_eq!(history.at(0.25).translation, v(0.25, 0.0, 500.0));
}
