//! What is written over the scene: status, help, tuning, labels and the on-screen stick.

mod labels;
mod painter;
mod panel;

pub use painter::{Painter, pixels_per_unit};

use crate::art::palette::{GOLD, INK, MIST, WHITE};
use crate::game::Game;
use crate::input::{Device, HELP};
use crate::render::Lens;
use crate::tuning::Tuning;
use footwork::input::TouchStick;
use panel::{Panel, Row};
use rapier3d::glamx::Vec2;

/// In a window smaller than this, in the HUD's units, the lower panels would hide the scene.
const ROOM_FOR_HELP: Vec2 = Vec2::new(960.0, 540.0);

pub struct Hud<'a> {
    pub game: &'a Game,
    pub tuning: &'a Tuning,
    pub device: Device,
    pub touch_stick: &'a TouchStick,
    pub shows_help: bool,
}

impl Hud<'_> {
    pub fn paint(&self, painter: &mut Painter, lens: &Lens) {
        let mut covered = vec![self.status().paint(painter, Vec2::ZERO)];
        if self.shows_help && painter.size.cmpge(ROOM_FOR_HELP).all() {
            covered.push(self.help().paint(painter, Vec2::Y));
            covered.push(self.settings().paint(painter, Vec2::ONE));
            covered.extend(self.hint().map(|hint| panel::paint_banner(painter, hint)));
        }
        labels::paint(painter, lens, self.game, covered);
        paint_stick(painter, self.touch_stick);
    }

    /// Chooses between words for the mouse and keys, and words for a pad.
    fn for_device<'a>(&self, [keys, pad]: [&'a str; 2]) -> &'a str {
        if self.device == Device::Gamepad { pad } else { keys }
    }

    fn status(&self) -> Panel {
        let Game { player, tick_seconds, .. } = self.game;
        let cost = match tick_seconds * 1e6 {
            micros if micros < 1e3 => format!("{micros:.0} µs"),
            micros => format!("{:.1} ms", micros / 1e3),
        };
        let mut rows = vec![
            Row::new("Device", format!("{:?}", self.device)),
            Row::new("State", player.state_name()),
            Row::new("Speed", format!("{:.1} m/s", player.hero.walker.ground_speed())),
            Row::new("Tick", cost),
        ];
        rows.extend(self.game.scene.readings().into_iter().map(|(name, value)| Row::new(name, value)));
        Panel { title: format!("footwork / {}", self.game.name), rows, width: 204.0 }
    }

    fn help(&self) -> Panel {
        let rows = HELP.map(|[action, keys, pad]| Row::new(action, self.for_device([keys, pad])));
        Panel { title: "Controls".to_owned(), rows: rows.into(), width: 216.0 }
    }

    fn settings(&self) -> Panel {
        let row = |(name, value, chosen)| Row {
            colours: if chosen { [GOLD; 2] } else { [MIST, WHITE] },
            ..Row::new(name, value)
        };
        let mut rows: Vec<_> = self.tuning.rows().map(row).collect();
        rows.push(Row::new("Change", self.for_device(["Arrows", "D-pad"])));
        rows.push(Row::new("Next preset", self.for_device(["Tab", "Left trigger + right"])));
        rows.push(Row::new("Print as Rust", self.for_device(["P", "Start"])));
        Panel { title: format!("Tuning / {}", self.tuning.preset()), rows, width: 190.0 }
    }

    fn hint(&self) -> Option<&str> {
        self.game.scene.hint().map(|wordings| self.for_device(wordings))
    }
}

fn paint_stick(painter: &mut Painter, stick: &TouchStick) {
    let (Some(base), Some(knob)) = (stick.base(), stick.knob()) else { return };
    let [base, knob] = [base, knob].map(|pixel| Vec2::from(pixel) / painter.scale);
    let radius = stick.radius() / painter.scale;
    painter.disc(base, radius, INK, 0.35);
    painter.ring(base, [radius, radius + 3.0], WHITE, 0.85);
    painter.disc(knob, 0.36 * radius, WHITE, 0.9);
}
