//! The footwork viewer. Run it with `cargo viewer`; docs/viewer.md is its manual.
//!
//! Each frame, `app` reads the `input` and gives it to the `game`, which runs one of the `scenes` on a `stage` in
//! fixed ticks. `render` then draws the stage, the `hud`, and the robot `figure` or the user's own `puppet`. The calls
//! that a game would make to footwork are in `player` and the scenes.

mod app;
mod art;
mod camera;
mod controls;
mod display;
mod figure;
mod game;
mod hud;
mod input;
mod legs;
mod level;
mod options;
mod player;
mod puppet;
mod read;
mod render;
mod scenes;
mod stage;
mod tuning;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    match app::run(&options::Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
