//! The terminal, files and the mouse, on a desktop.

use crate::read::Source;
use kiss3d::event::WindowEvent;
use kiss3d::window::Window;
use rapier3d::glamx::Vec2;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

pub const CAN_QUIT: bool = true;
/// Asks the user for files, where they cannot be named by their paths.
pub const CHOOSE_FILES: Option<fn()> = None;
/// Nothing waits for the display while the window is minimised, so frames would spin a core.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

/// Unlike `println!`, carries on when the output is a pipe that has closed.
pub fn say(line: &str) {
    writeln!(std::io::stdout(), "{line}").ok();
}

pub fn note(line: &str) {
    writeln!(std::io::stderr(), "{line}").ok();
}

pub fn wait_for_frame(since_last: Duration) {
    std::thread::sleep(SHORTEST_FRAME.saturating_sub(since_last));
}

/// Those that have been dropped since the last call.
pub fn take_files(window: &Window) -> Vec<Source> {
    window.dropped_files().iter().map(|path| Source::on_disk(path)).collect()
}

pub fn save(path: &Path, text: &str) -> std::io::Result<()> {
    std::fs::write(path, text)
}

/// The window's pixels to one unit of a touch's place.
pub fn touch_scale(_: &Window) -> f64 {
    1.0
}

/// Kiss3d gives no raw motion, so a captured cursor is hidden, and put back in the middle whenever it strays.
#[derive(Default)]
pub struct Mouse {
    is_captured: bool,
    last: Option<Vec2>,
    is_being_put_back: bool,
}

impl Mouse {
    pub fn is_captured(&self) -> bool {
        self.is_captured
    }

    pub fn capture(&mut self, window: &Window, is_captured: bool) {
        window.set_cursor_grab(is_captured);
        window.hide_cursor(is_captured);
        (self.is_captured, self.is_being_put_back) = (is_captured, false);
    }

    /// How far it has moved in `events` while captured, in points.
    pub fn motion(&mut self, window: &Window, events: &[WindowEvent]) -> Vec2 {
        let (middle, mut motion) = (0.5 * window.size().as_vec2(), Vec2::ZERO);
        for event in events {
            let WindowEvent::CursorPos(x, y, _) = *event else { continue };
            let place = Vec2::new(x as f32, y as f32);
            let last = self.last.replace(place).unwrap_or(place);
            let is_put_back = self.is_being_put_back && place.distance(middle) < 0.5 * last.distance(middle);
            self.is_being_put_back &= !is_put_back;
            motion += place - if is_put_back { middle } else { last };
        }
        if !self.is_captured {
            return Vec2::ZERO;
        }
        if self.last.is_some_and(|place| place.distance(middle) > 0.4 * middle.min_element()) && !self.is_being_put_back
        {
            window.set_cursor_position(middle.x.into(), middle.y.into());
            self.is_being_put_back = true;
        }
        motion / window.scale_factor() as f32
    }
}
