//! The player of a headless run.

use super::{Command, Device, Input};
use footwork::Stick;
use std::f32::consts::TAU;

const TICKS_PER_LAP: u64 = 240;

/// Runs clockwise laps, which keep the walker near its start. In each lap it uses the scene's action and jumps.
pub fn input_at(tick: u64) -> Input {
    let into_lap = tick % TICKS_PER_LAP;
    let (across, away) = (TAU * into_lap as f32 / TICKS_PER_LAP as f32).sin_cos();
    Input {
        device: Device::Script,
        stick: Stick::new(0.9 * across, 0.9 * away),
        held: Vec::from_iter((150..180).contains(&into_lap).then_some(Command::Jump)),
        pressed: Vec::from_iter((into_lap == 20).then_some(Command::Act)),
        ..Input::default()
    }
}
