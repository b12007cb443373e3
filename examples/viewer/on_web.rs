//! Running on a page, whose address gives the flags.

use crate::app::App;
use crate::host;
use crate::input::{Controls, Device};
use crate::options::Options;
use crate::play::Play;
use clap::Parser;
use kiss3d::window::Window;
use std::error::Error;

pub fn main() {
    std::panic::set_hook(Box::new(|panic| host::fail(&format!("The viewer has stopped: {panic}"))));
    kiss3d::wasm_bindgen_futures::spawn_local(async {
        if let Err(error) = run().await {
            host::fail(&format!("The viewer cannot start: {error}"));
        }
    });
}

async fn run() -> Result<(), Box<dyn Error>> {
    let options = Options::try_parse_from(["viewer".to_owned()].into_iter().chain(host::flags())).map_err(|error| {
        let text = error.to_string().replace("--", "?");
        format!("its address has an {}", text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: "))
    })?;
    let device = if host::has_touch_screen() { Device::Touch } else { Device::Keyboard };
    let (play, controls) = (Play::new(&options)?, Controls::new(device)?);
    let mut app = App::new(Window::new("footwork").await, play, controls, &options);
    host::show_game();
    app.play_live(&options).await;
    Ok(())
}
