//! Plots of the player's speed and height.

use crate::game::{Sample, TRACK_TICKS};
use kiss3d::egui::{Align2, Color32, FontId, Sense, Shape, Stroke, Ui, pos2, remap, vec2};
use std::collections::VecDeque;

/// In points.
const HEIGHT: f32 = 46.0;
const PADDING: f32 = 3.0;
/// A plot spans at least this many of its units, or rounding would fill it.
const LEAST_SPAN: f32 = 1.0;

pub fn show(ui: &mut Ui, track: &VecDeque<Sample>) {
    let speeds: Vec<_> = track.iter().map(|sample| sample.speed).collect();
    let heights: Vec<_> = track.iter().map(|sample| sample.height).collect();
    plot(ui, "speed", "m/s", &speeds, 0.0, Color32::from_rgb(250, 200, 80));
    plot(ui, "height", "m", &heights, f32::MAX, Color32::from_rgb(110, 210, 230));
}

/// The newest of `values` is at the right. The bottom is at their least, or at `floor` if that is lower.
fn plot(ui: &mut Ui, name: &str, unit: &str, values: &[f32], floor: f32, colour: Color32) {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::hover());
    painter.rect_filled(response.rect, PADDING, ui.visuals().extreme_bg_color);
    let Some(newest) = values.last() else { return };
    let (low, high) = values.iter().fold((floor, f32::MIN), |(low, high), it| (low.min(*it), high.max(*it)));
    let rect = response.rect.shrink(PADDING);
    let point = |(age, value): (usize, &f32)| {
        let y = remap(*value, low..=high.max(low + LEAST_SPAN), rect.bottom()..=rect.top());
        pos2(rect.right() - rect.width() * age as f32 / TRACK_TICKS as f32, y)
    };
    painter.add(Shape::line(values.iter().rev().enumerate().map(point).collect(), Stroke::new(1.5, colour)));
    let caption = format!("{name} {newest:.2} {unit}   ({low:.2} to {high:.2})");
    painter.text(
        rect.left_top(),
        Align2::LEFT_TOP,
        caption,
        FontId::proportional(11.0),
        ui.visuals().strong_text_color(),
    );
}
