//! The footwork viewer. Run it with `cargo viewer`; docs/viewer.md is its manual.
//!
//! Each frame, `app` reads the `input` and gives it to the `game`, which runs one of the `scenes` on a `stage` in
//! fixed ticks. `render` then draws the stage, the `figure` and the `hud`. The calls that a game would make to
//! footwork are in `player` and the scenes.

mod app;
mod art;
mod camera;
mod display;
mod figure;
mod game;
mod hud;
mod input;
mod level;
mod options;
mod player;
mod render;
mod scenes;
mod smoothing;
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
