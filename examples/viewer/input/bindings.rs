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
    Quit,
}

/// Any one of the keys gives the command. The pad buttons must all be down together, and a longer chord wins.
pub const BINDINGS: [(Command, &[Key], &[PadButton]); 22] = [
    (Command::Jump, &[Key::Space], &[PadButton::South]),
    (Command::Crouch, &[Key::C], &[PadButton::East]),
    (Command::Dash, &[Key::LShift, Key::RShift], &[PadButton::West]),
    (Command::Sprint, &[Key::Q], &[PadButton::RightTrigger]),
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
    (Command::NextSetting, &[Key::Down], &[PadButton::Down]),
    (Command::PreviousSetting, &[Key::Up], &[PadButton::Up]),
    (Command::RaiseSetting, &[Key::Right], &[PadButton::Right]),
    (Command::LowerSetting, &[Key::Left], &[PadButton::Left]),
    (Command::NextPreset, &[Key::Tab], &[PadButton::LeftTrigger, PadButton::Right]),
    (Command::PrintSettings, &[Key::P], &[PadButton::Start]),
    (Command::Quit, &[Key::Escape], &[PadButton::Select, PadButton::Start]),
];

/// The HUD's summary: what can be done, how with mouse and keys, and how with a pad.
pub const HELP: [[&str; 3]; 14] = [
    ["Move", "Drag or WASD", "Left stick"],
    ["Look", "Right-drag", "Right stick"],
    ["Zoom", "Wheel", "Left trigger + D-pad"],
    ["Jump", "Space", "South"],
    ["Crouch", "C", "East"],
    ["Dash", "Shift", "West"],
    ["Sprint", "Q", "Right trigger"],
    ["First person", "V", "Left trigger + North"],
    ["Fly", "F", "Left trigger + West"],
    ["Scene", "B / N", "Bumpers"],
    ["Restart", "R", "Press left stick"],
    ["Debug lines", "G", "Select"],
    ["Hide help", "H", "Press right stick"],
    ["Quit", "Esc", "Select + Start"],
];
