//! Name tags on things in the scene.

use super::painter::{Painter, Rect, text_width};
use crate::art::palette::{INK, WHITE};
use crate::game::Game;
use crate::render::Lens;
use crate::stage::Label;
use rapier3d::glamx::Vec2;
use rapier3d::prelude::{QueryFilter, Ray, Vector};

const TEXT_HEIGHT: f32 = 15.0;
const PADDING: Vec2 = Vec2::new(8.0, 2.5);
const RANGE: f32 = 40.0;
/// The player's figure, with its arms and its aerial, is within so many of the walker's radii and heights.
const PLAYER_RADII: f32 = 1.8;
const PLAYER_HEIGHTS: f32 = 1.1;

/// Paints the nearest first, and leaves out any that is out of sight, or would overlap the player or what is already
/// `covered`.
pub fn paint(painter: &mut Painter, lens: &Lens, game: &Game, mut covered: Vec<Rect>) {
    covered.extend(rect_round_player(painter, lens, game));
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

fn rect_round_player(painter: &Painter, lens: &Lens, game: &Game) -> Option<Rect> {
    let (feet, walker) = (game.player.pose_at(game.tick_fraction).translation, &game.player.hero.walker);
    let across = game.camera.pose().rotation * Vector::X * (PLAYER_RADII * walker.config().body.radius);
    let head = feet + game.player.up() * (PLAYER_HEIGHTS * walker.height());
    let corners =
        [feet - across, feet + across, head - across, head + across].into_iter().filter_map(|it| lens.pixel_of(it));
    let (low, high) = corners.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    (!game.player.is_first_person).then(|| Rect { corner: low / painter.scale, size: (high - low) / painter.scale })
}
