//! Opens a window, or a picture in memory where there is no display, and saves what it shows.

use crate::options::Size;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, ImageResult};
use kiss3d::window::{CanvasSetup, Window};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

const NO_ADAPTER_ADVICE: &str = "Install your graphics card's Vulkan driver, or Mesa's software one. \
    On Debian and Ubuntu: sudo apt install mesa-vulkan-drivers libvulkan1";

pub struct Display {
    pub window: Window,
    pub is_headless: bool,
}

impl Display {
    pub fn open(Size { width, height }: Size, headless: bool) -> Result<Self, String> {
        if !headless {
            match attempt(Window::new_with_size("footwork", width, height)) {
                Ok(window) => return Ok(Self { window, is_headless: false }),
                Err(cause) if cause.contains("adapter") => return Err(no_adapter()),
                Err(cause) => eprintln!("No display could be opened ({}), so running headless.", brief(&cause)),
            }
        }
        match attempt(Window::new_headless_with_setup(width, height, CanvasSetup::default())) {
            Ok(window) => Ok(Self { window, is_headless: true }),
            Err(cause) if cause.contains("adapter") => Err(no_adapter()),
            Err(cause) => Err(format!("the graphics adapter would not start: {cause}\n{NO_ADAPTER_ADVICE}")),
        }
    }
}

/// Saves the last frame drawn, in the format that the path's extension names.
pub fn save_frame(window: &Window, path: &Path) -> ImageResult<()> {
    let frame = window.snap_image();
    if ImageFormat::from_path(path)? != ImageFormat::Jpeg {
        return frame.save(path);
    }
    // The default quality smears the HUD's text.
    let mut bytes = Vec::new();
    frame.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 90))?;
    Ok(std::fs::write(path, bytes)?)
}

fn no_adapter() -> String {
    format!("no graphics adapter was found. {NO_ADAPTER_ADVICE}")
}

/// kiss3d panics when it has no display or no adapter. This gives the panic's message as an error.
fn attempt(opening: impl Future<Output = Window>) -> Result<Window, String> {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| pollster::block_on(opening)));
    panic::set_hook(usual_hook);
    outcome.map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().copied().unwrap_or("no reason given").to_owned(),
    })
}

/// winit wraps its reason in a source path and type names.
fn brief(cause: &str) -> &str {
    let reason = cause.rsplit("error: ").next().unwrap_or(cause).trim_end_matches(" })");
    reason.split('"').nth(1).unwrap_or(reason).trim_end_matches('.')
}
