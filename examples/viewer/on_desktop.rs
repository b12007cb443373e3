//! Running from the command line, with a window or without.

use crate::app::App;
use crate::display::{Display, save_frame};
use crate::host;
use crate::input::{Controls, Device};
use crate::options::Options;
use crate::play::Play;
use clap::Parser;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

const HEADLESS_TICKS: u64 = 120;
const HEADLESS_PICTURE: &str = "footwork.png";

pub fn main() -> ExitCode {
    let outcome = run(&Options::parse());
    outcome
        .inspect_err(|error| host::note(&format!("error: {error}")))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    // What can fail is done before any window opens.
    let (mut play, controls) = (Play::new(options)?, Controls::new(Device::Keyboard)?);
    play.notes.drain(..).for_each(|note| host::note(&note));
    let Display { window, is_headless } = Display::open(options.size, options.headless)?;
    let mut app = App::new(window, play, controls, options);

    let mut picture = options.screenshot.as_deref();
    if is_headless {
        // Only the last frame is drawn, since software rendering is far slower than the physics.
        let game = &mut app.play.game;
        let outcome = (0..options.ticks.unwrap_or(HEADLESS_TICKS)).try_for_each(|tick| {
            let input = game.scripted_input(tick);
            game.play_tick(&input)
        });
        pollster::block_on(app.draw(Device::Script));
        outcome?;
        picture = picture.or(Some(Path::new(HEADLESS_PICTURE)));
    } else {
        pollster::block_on(app.play_live(options));
    }
    if let Some(path) = picture.map(std::path::absolute).transpose()? {
        save_frame(&app.window, &path).map_err(|error| format!("cannot save {}: {error}", path.display()))?;
        host::say(&format!("Saved the picture to {}", path.display()));
    }
    Ok(())
}
