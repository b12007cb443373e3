//! Which key and which pad button gives each command.

use footwork::input::PadButton;
use kiss3d::event::Key;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Jump,
    Crouch,
    Dash,
    Sprint,
    /// Whatever the scene offers.
    Act,
    ToggleFirstPerson,
    ToggleFlying,
    ZoomIn,
    ZoomOut,
    NextScene,
    PreviousScene,
    Restart,
    ToggleDebugLines,
    ToggleSlopes,
    ToggleHelp,
    NextSetting,
    PreviousSetting,
    RaiseSetting,
    LowerSetting,
    NextPreset,
    PrintSettings,
    Pause,
    Step,
    SlowMotion,
    Rewind,
    Quit,
}

/// Any one of the keys gives the command. The pad buttons must all be down together, and a longer chord wins.
pub const BINDINGS: [(Command, &[Key], &[PadButton]); 26] = [
    (Command::Jump, &[Key::Space], &[PadButton::South]),
    (Command::Crouch, &[Key::C], &[PadButton::East]),
    (Command::Dash, &[Key::Q], &[PadButton::West]),
    (Command::Sprint, &[Key::LShift, Key::RShift], &[PadButton::RightTrigger]),
    (Command::Act, &[Key::E], &[PadButton::North]),
    (Command::ToggleFirstPerson, &[Key::V], &[PadButton::LeftTrigger, PadButton::North]),
    (Command::ToggleFlying, &[Key::F], &[PadButton::LeftTrigger, PadButton::West]),
    (Command::ZoomIn, &[Key::Z], &[PadButton::LeftTrigger, PadButton::Up]),
    (Command::ZoomOut, &[Key::X], &[PadButton::LeftTrigger, PadButton::Down]),
    (Command::NextScene, &[Key::N], &[PadButton::RightBumper]),
    (Command::PreviousScene, &[Key::B], &[PadButton::LeftBumper]),
    (Command::Restart, &[Key::R], &[PadButton::LeftStick]),
    (Command::ToggleDebugLines, &[Key::G], &[PadButton::Select]),
    (Command::ToggleSlopes, &[Key::T], &[PadButton::LeftTrigger, PadButton::Select]),
    (Command::ToggleHelp, &[Key::H], &[PadButton::RightStick]),
    (Command::NextSetting, &[], &[PadButton::Down]),
    (Command::PreviousSetting, &[], &[PadButton::Up]),
    (Command::RaiseSetting, &[], &[PadButton::Right]),
    (Command::LowerSetting, &[], &[PadButton::Left]),
    (Command::NextPreset, &[Key::Tab], &[PadButton::LeftTrigger, PadButton::Right]),
    (Command::PrintSettings, &[Key::P], &[PadButton::Start]),
    (Command::Pause, &[Key::K], &[PadButton::LeftTrigger, PadButton::Start]),
    (Command::Step, &[Key::L], &[PadButton::LeftTrigger, PadButton::RightBumper]),
    (Command::SlowMotion, &[Key::M], &[PadButton::LeftTrigger, PadButton::Left]),
    (Command::Rewind, &[Key::J], &[PadButton::LeftTrigger, PadButton::LeftBumper]),
    (Command::Quit, &[Key::Escape], &[PadButton::Select, PadButton::Start]),
];

/// The HUD's summary: what can be done, how with mouse and keys, and how with a pad.
pub const HELP: [[&str; 3]; 16] = [
    ["Move", "Drag, WASD, arrows", "Left stick"],
    ["Look", "Right-drag", "Right stick"],
    ["Zoom", "Wheel", "Left trigger + D-pad"],
    ["Jump", "Space", "South"],
    ["Crouch", "C", "East"],
    ["Sprint", "Shift", "Right trigger"],
    ["Dash", "Q", "West"],
    ["First person", "V", "Left trigger + North"],
    ["Fly", "F", "Left trigger + West"],
    ["Pause", "K", "Left trigger + Start"],
    ["Rewind, step", "J, L", "Left trigger + bumpers"],
    ["Scene", "B / N", "Bumpers"],
    ["Restart", "R", "Press left stick"],
    ["Debug lines", "G", "Select"],
    ["Hide help", "H", "Press right stick"],
    ["Quit", "Esc", "Select + Start"],
];
