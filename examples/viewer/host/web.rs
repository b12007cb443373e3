//! The console, files and the mouse, through the script of web/page.js.

use crate::read::{GivenFile, MAX_MEGABYTES, Source};
use js_sys::{Array, Uint8Array};
use kiss3d::event::WindowEvent;
use kiss3d::window::Window;
use rapier3d::glamx::Vec2;
use std::path::Path;
use std::time::Duration;
use wasm_bindgen::prelude::*;

pub const CAN_QUIT: bool = false;
pub const CHOOSE_FILES: Option<fn()> = Some(|| choose_files());

#[wasm_bindgen(js_namespace = footworkPage)]
extern "C" {
    /// The flags that the address asks for. The page fetches no file of over `most_bytes`.
    #[wasm_bindgen(js_name = begin)]
    fn begin(most_bytes: usize) -> Vec<String>;
    #[wasm_bindgen(js_name = hasTouchScreen)]
    pub fn has_touch_screen() -> bool;
    #[wasm_bindgen(js_name = showGame)]
    pub fn show_game();
    pub fn fail(message: &str);
    pub fn say(line: &str);
    pub fn note(line: &str);
    /// Each is a name, and bytes or null.
    #[wasm_bindgen(js_name = takeFiles)]
    fn take_given_files() -> Vec<Array>;
    #[wasm_bindgen(js_name = chooseFiles)]
    fn choose_files();
    fn download(name: &str, text: &str);
    #[wasm_bindgen(js_name = captureMouse)]
    fn capture_mouse(is_captured: bool);
    #[wasm_bindgen(js_name = hasMouse)]
    fn has_mouse() -> bool;
    #[wasm_bindgen(js_name = takeMouseMotion)]
    fn take_mouse_motion() -> Vec<f32>;
}

pub fn flags() -> Vec<String> {
    begin(MAX_MEGABYTES * 1_000_000)
}

/// Kiss3d waits for the browser.
pub fn wait_for_frame(_: Duration) {}

pub fn take_files(_: &Window) -> Vec<Source> {
    let file = |pair: Array| GivenFile {
        name: pair.get(0).as_string().unwrap_or_default(),
        bytes: pair.get(1).dyn_ref().map(Uint8Array::to_vec),
    };
    Source::each_of(take_given_files().into_iter().map(file).collect())
}

pub fn save(path: &Path, text: &str) -> std::io::Result<()> {
    download(&path.to_string_lossy(), text);
    Ok(())
}

/// Kiss3d gives touches in CSS pixels, and all else in the canvas's own.
pub fn touch_scale(window: &Window) -> f64 {
    window.scale_factor()
}

#[derive(Default)]
pub struct Mouse {}

impl Mouse {
    pub fn is_captured(&self) -> bool {
        has_mouse()
    }

    pub fn capture(&mut self, _: &Window, is_captured: bool) {
        capture_mouse(is_captured);
    }

    pub fn motion(&mut self, _: &Window, _: &[WindowEvent]) -> Vec2 {
        Vec2::from_slice(&take_mouse_motion())
    }
}
