//! The footwork viewer. Run it with `cargo viewer`; docs/viewer.md is its manual.
//!
//! Each frame, `app` reads the `input` and the `panel`, and gives those to what is in `play`: a `game`, which runs one of the
//! `scenes` on a `stage` in fixed ticks. `render` then draws the stage, the `hud`, and the robot `figure` or the user's own
//! `puppet`. The calls that a game would make to footwork are in `player` and the scenes.

#![cfg_attr(target_arch = "wasm32", allow(dead_code, reason = "a page has no use for headless runs"))]

mod app;
mod art;
mod camera;
mod controls;
#[cfg(not(target_arch = "wasm32"))]
mod display;
mod figure;
mod game;
mod host;
mod hud;
mod input;
mod legs;
mod level;
#[cfg(not(target_arch = "wasm32"))]
mod on_desktop;
#[cfg(target_arch = "wasm32")]
mod on_web;
mod options;
mod panel;
mod play;
mod player;
mod puppet;
mod read;
mod render;
mod scenes;
mod settings;
mod stage;
mod timeline;
mod tuning;
mod world_copy;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    on_desktop::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {
    on_web::main();
}
