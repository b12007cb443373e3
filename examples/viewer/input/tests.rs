use super::*;
use footwork::input::{PadAxis, PadButton, PadEvent};
use kiss3d::event::{Action, Key, Modifiers, MouseButton, TouchAction};

fn read(controls: &mut Controls, events: &[WindowEvent]) -> Input {
    controls.read(events.iter().copied(), &Pads::new(), 0.1)
}

fn read_pad(events: impl IntoIterator<Item = PadEvent>) -> Input {
    let mut pads = Pads::new();
    events.into_iter().for_each(|event| pads.handle(0, event));
    Controls::new(Device::Keyboard).unwrap().read([], &pads, 0.1)
}

fn cursor(x: f64, y: f64) -> WindowEvent {
    WindowEvent::CursorPos(x, y, Modifiers::empty())
}

fn left_button(action: Action) -> WindowEvent {
    WindowEvent::MouseButton(MouseButton::Button1, action, Modifiers::empty())
}

#[test]
fn a_drag_tilts_the_stick_and_is_not_a_click() {
    let controls = &mut Controls::new(Device::Keyboard).unwrap();
    let dragged = read(controls, &[cursor(100.0, 100.0), left_button(Action::Press), cursor(140.0, 100.0)]);
    assert_eq!((dragged.stick, dragged.device), (Stick::new(0.5, 0.0), Device::Mouse));
    let released = read(controls, &[cursor(100.0, 100.0), left_button(Action::Release)]);
    assert_eq!((released.stick, released.click), (Stick::ZERO, None));
}

#[test]
fn a_press_that_stays_put_is_a_click() {
    let events = [cursor(9.0, 7.0), left_button(Action::Press), cursor(10.0, 7.0), left_button(Action::Release)];
    assert_eq!(read(&mut Controls::new(Device::Keyboard).unwrap(), &events).click, Some(Vec2::new(9.0, 7.0)));
}

#[test]
fn a_second_finger_looks_round_and_leaves_the_stick_alone() {
    let touches = [(1, 0.0, TouchAction::Start), (2, 300.0, TouchAction::Start), (2, 400.0, TouchAction::Move)];
    let events = touches.map(|(finger, x, action)| WindowEvent::Touch(finger, x, 0.0, action, Modifiers::empty()));
    let input = read(&mut Controls::new(Device::Keyboard).unwrap(), &events);
    assert_eq!((input.stick, input.look, input.device), (Stick::ZERO, Vec2::new(0.5, 0.0), Device::Touch));
}

#[test]
fn a_tap_within_a_frame_counts_and_key_repeat_does_not() {
    let controls = &mut Controls::new(Device::Keyboard).unwrap();
    let [press, release] =
        [Action::Press, Action::Release].map(|it| WindowEvent::Key(Key::Space, it, Modifiers::empty()));
    assert_eq!(read(controls, &[press, release]).held, [Command::Jump]);
    assert_eq!(read(controls, &[press]).pressed, [Command::Jump]);
    assert_eq!(read(controls, &[press]).pressed, []);
}

#[test]
fn every_command_can_be_given_from_the_pad() {
    for (command, _, buttons) in BINDINGS {
        let input = read_pad(buttons.iter().copied().map(PadEvent::Pressed));
        assert!(input.pressed.contains(&command) && input.device == Device::Gamepad, "{command:?}");
    }
}

#[test]
fn half_of_the_quit_chord_does_not_quit() {
    assert_eq!(read_pad([PadEvent::Pressed(PadButton::Start)]).pressed, [Command::PrintSettings]);
}

#[test]
fn the_left_stick_moves_and_the_right_stick_looks() {
    let input = read_pad([PadEvent::Moved(PadAxis::LeftY, 1.0), PadEvent::Moved(PadAxis::RightX, 1.0)]);
    assert!(input.stick.y() > 0.99 && input.look.x > 0.2 && input.look.y == 0.0);
}

#[test]
fn keys_are_let_go_at_a_sign_that_the_window_has_lost_them() {
    let press = |key| WindowEvent::Key(key, Action::Press, Modifiers::empty());
    let release = |key| WindowEvent::Key(key, Action::Release, Modifiers::empty());
    for (events, is_held) in [
        (vec![press(Key::W)], true),
        (vec![press(Key::W), press(Key::W), press(Key::Space), release(Key::Space)], true),
        (vec![press(Key::W), press(Key::W)], false),
        (vec![press(Key::W), press(Key::LWin)], false),
    ] {
        let controls = &mut Controls::new(Device::Keyboard).unwrap();
        read(controls, &events);
        let after_a_second = (0..10).map(|_| read(controls, &[])).last().unwrap();
        assert_eq!(after_a_second.stick.y() > 0.0, is_held, "{events:?}");
    }
}

#[test]
fn the_stick_grows_with_the_window() {
    let controls = &mut Controls::new(Device::Keyboard).unwrap();
    controls.set_window(Vec2::splat(900.0), 2.0).unwrap();
    let dragged = read(controls, &[cursor(100.0, 100.0), left_button(Action::Press), cursor(140.0, 100.0)]);
    assert_eq!(dragged.stick, Stick::new(0.25, 0.0));
}

#[test]
fn the_arrows_move_as_the_letters_do_and_shift_sprints() {
    for keys in [[Key::W, Key::D, Key::LShift], [Key::Up, Key::Right, Key::RShift]] {
        let events = keys.map(|key| WindowEvent::Key(key, Action::Press, Modifiers::empty()));
        let input = read(&mut Controls::new(Device::Keyboard).unwrap(), &events);
        assert_eq!((input.stick, input.held), (Stick::new(1.0, 1.0), vec![Command::Sprint]));
    }
}

#[test]
fn a_thumb_holds_a_button_while_another_works_the_stick_and_sprint_stays_on() {
    let controls = &mut Controls::new(Device::Touch).unwrap();
    controls.set_window(Vec2::new(800.0, 400.0), 1.0).unwrap();
    let touch =
        |finger, at: Vec2, action| WindowEvent::Touch(finger, at.x.into(), at.y.into(), action, Modifiers::empty());
    let [jump, sprint] = [Command::Jump, Command::Sprint]
        .map(|command| controls.buttons().iter().find(|it| it.command == command).unwrap().middle);
    read(
        controls,
        &[touch(1, sprint, TouchAction::Start), touch(1, sprint, TouchAction::End), touch(1, jump, TouchAction::Start)],
    );
    let drag = [touch(2, Vec2::ZERO, TouchAction::Start), touch(2, Vec2::X * 80.0, TouchAction::Move)];
    let input = read(controls, &drag);
    assert_eq!((input.stick, input.held), (Stick::new(1.0, 0.0), vec![Command::Jump, Command::Sprint]));
    let input = read(controls, &[touch(1, jump, TouchAction::End), touch(1, sprint, TouchAction::Start)]);
    assert_eq!((input.held, input.click), (vec![], None));
}
