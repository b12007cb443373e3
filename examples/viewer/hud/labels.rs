//! Name tags on things in the scene.

use super::painter::{Painter, Rect, text_width};
use crate::art::palette::{INK, WHITE};
use crate::game::Game;
use crate::render::Lens;
use crate::stage::Label;
use rapier3d::glamx::Vec2;
use rapier3d::prelude::{QueryFilter, Ray};

const TEXT_HEIGHT: f32 = 15.0;
const PADDING: Vec2 = Vec2::new(8.0, 2.5);
const RANGE: f32 = 40.0;

/// Paints the nearest first, and leaves out any that is out of sight or would overlap what is already `covered`.
pub fn paint(painter: &mut Painter, lens: &Lens, game: &Game, mut covered: Vec<Rect>) {
    let eye = game.camera.eye();
    let in_sight = |label: &&Label| {
        let sight_line = Ray::new(eye, label.position - eye);
        sight_line.dir.length() < RANGE
            && game.stage.world.cast_ray(&sight_line, 1.0, true, QueryFilter::default()).is_none()
    };
    let mut labels: Vec<_> = game.stage.labels.iter().filter(in_sight).collect();
    labels.sort_by(|a, b| a.position.distance(eye).total_cmp(&b.position.distance(eye)));

    for label in labels {
        let Some(pixel) = lens.pixel_of(label.position) else { continue };
        let size = Vec2::new(text_width(&label.text, TEXT_HEIGHT), TEXT_HEIGHT) + 2.0 * PADDING;
        let rect = Rect { corner: pixel / painter.scale - size / 2.0, size };
        let fits = rect.corner.min(painter.size - rect.corner - size).min_element() >= 0.0;
        if fits && !covered.iter().any(|other| other.overlaps(&rect)) {
            painter.rounded_rect(rect, size.y / 2.0, WHITE, 0.85);
            painter.text(&label.text, rect.corner + PADDING, TEXT_HEIGHT, INK);
            covered.push(rect);
        }
    }
}
