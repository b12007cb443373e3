//! Boxes of text at the window's edges.

use super::painter::{Painter, Rect, text_width};
use crate::art::palette::{AQUA, Colour, INK, MIST, WHITE};
use rapier3d::glamx::Vec2;

const MARGIN: f32 = 14.0;
const PADDING: Vec2 = Vec2::new(12.0, 9.0);
const TEXT_HEIGHT: f32 = 15.0;
const LINE_HEIGHT: f32 = 17.0;
const TITLE_GAP: f32 = 4.0;
const OPACITY: f32 = 0.9;

pub struct Row {
    pub cells: [String; 2],
    pub colours: [Colour; 2],
}

impl Row {
    pub fn new(name: &str, value: impl Into<String>) -> Self {
        Self { cells: [name.to_owned(), value.into()], colours: [MIST, WHITE] }
    }
}

pub struct Panel {
    pub title: String,
    pub rows: Vec<Row>,
    /// Of the names and of the values.
    pub widths: [f32; 2],
}

impl Panel {
    /// `anchor` is a corner of the window: (0, 0) is the top left and (1, 1) the bottom right.
    pub fn paint(&self, painter: &mut Painter, anchor: Vec2) -> Rect {
        let height = (self.rows.len() + 1) as f32 * LINE_HEIGHT + TITLE_GAP + 2.0 * PADDING.y;
        let rect = backdrop(painter, Vec2::new(self.widths[0] + self.widths[1] + 2.0 * PADDING.x, height), anchor);
        painter.text(&self.title, rect.corner + PADDING, TEXT_HEIGHT + 1.0, AQUA);
        for (index, row) in self.rows.iter().enumerate() {
            let down = (index + 1) as f32 * LINE_HEIGHT + TITLE_GAP;
            for ((text, colour), across) in row.cells.iter().zip(row.colours).zip([0.0, self.widths[0]]) {
                painter.text(text, rect.corner + PADDING + Vec2::new(across, down), TEXT_HEIGHT, colour);
            }
        }
        rect
    }
}

/// One line at the top.
pub fn paint_banner(painter: &mut Painter, text: &str) -> Rect {
    let rect = backdrop(painter, Vec2::new(text_width(text, TEXT_HEIGHT), TEXT_HEIGHT) + 2.0 * PADDING, 0.45 * Vec2::X);
    painter.text(text, rect.corner + PADDING, TEXT_HEIGHT, WHITE);
    rect
}

fn backdrop(painter: &mut Painter, size: Vec2, anchor: Vec2) -> Rect {
    let rect = Rect { corner: MARGIN + (painter.size - size - 2.0 * MARGIN) * anchor, size };
    painter.rounded_rect(rect, 9.0, INK, OPACITY);
    rect
}
