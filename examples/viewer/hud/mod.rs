//! What is written over the scene: status, help, tuning by pad, labels, and the on-screen stick and buttons.

mod labels;
mod painter;
mod panel;

pub use painter::{Painter, pixels_per_unit};

use crate::art::palette::{GOLD, INK, MIST, WHITE};
use crate::game::Game;
use crate::host;
use crate::input::{Controls, Device, HELP};
use crate::play::Play;
use crate::render::Lens;
use crate::settings::PRESETS;
use footwork::input::TouchStick;
use panel::{Panel, Row};
use rapier3d::glamx::Vec2;

/// In a window smaller than this, in the HUD's units, the lower panels would hide the scene.
const ROOM_FOR_HELP: Vec2 = Vec2::new(960.0, 540.0);

pub struct Hud<'a> {
    pub play: &'a Play,
    pub device: Device,
    pub controls: &'a Controls,
    pub shows_help: bool,
}

impl Hud<'_> {
    pub fn paint(&self, painter: &mut Painter, lens: &Lens) {
        let mut covered = vec![self.status().paint(painter, Vec2::ZERO)];
        if self.shows_help && painter.size.cmpge(ROOM_FOR_HELP).all() {
            covered.extend((self.device != Device::Touch).then(|| self.help().paint(painter, Vec2::Y)));
            covered
                .extend((self.device == Device::Gamepad).then(|| self.settings().paint(painter, Vec2::new(0.5, 1.0))));
            covered.extend(self.hint().map(|hint| panel::paint_banner(painter, hint)));
        }
        labels::paint(painter, lens, &self.play.game, covered);
        paint_stick(painter, self.controls.touch_stick());
        if self.device == Device::Touch {
            paint_buttons(painter, self.controls);
        }
    }

    /// Chooses between words for the mouse and keys, and words for a pad.
    fn for_device<'a>(&self, [keys, pad]: [&'a str; 2]) -> &'a str {
        if self.device == Device::Gamepad { pad } else { keys }
    }

    fn status(&self) -> Panel {
        let Game { player, tick_seconds, .. } = &self.play.game;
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
        rows.extend(self.play.game.scene.readings().into_iter().map(|(name, value)| Row::new(name, value)));
        let timeline = &self.play.timeline;
        rows.extend(timeline.is_paused.then(|| Row::new("Time", "Paused")));
        rows.extend(
            (timeline.speed < 1.0 && !timeline.is_paused).then(|| Row::new("Time", format!("{:.2}×", timeline.speed))),
        );
        Panel { title: format!("footwork / {}", self.play.game.name), rows, widths: [90.0, 90.0] }
    }

    fn help(&self) -> Panel {
        let offered = HELP.into_iter().filter(|[action, ..]| host::CAN_QUIT || *action != "Quit");
        let rows = offered.map(|[action, keys, pad]| Row::new(action, self.for_device([keys, pad]))).collect();
        Panel { title: "Controls".to_owned(), rows, widths: [90.0, 130.0] }
    }

    fn settings(&self) -> Panel {
        let row = |(name, value, chosen)| Row {
            colours: if chosen { [GOLD; 2] } else { [MIST, WHITE] },
            ..Row::new(name, value)
        };
        let tuning = &self.play.tuning;
        let mut rows: Vec<_> = tuning.rows().into_iter().map(row).collect();
        rows.extend([Row::new("Choose and change", "D-pad"), Row::new("Next preset", "Left trigger + right")]);
        Panel { title: format!("Tuning / {}", PRESETS[tuning.preset()].name), rows, widths: [175.0, 110.0] }
    }

    fn hint(&self) -> Option<&str> {
        self.play.game.scene.hint().map(|wordings| self.for_device(wordings))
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

fn paint_buttons(painter: &mut Painter, controls: &Controls) {
    const TEXT_HEIGHT: f32 = 19.0;
    for button in controls.buttons() {
        let (middle, radius) = (button.middle / painter.scale, button.radius / painter.scale);
        let (face, text) = if button.is_down() { (WHITE, INK) } else { (INK, WHITE) };
        painter.disc(middle, radius, face, 0.6);
        painter.ring(middle, [radius, radius + 2.0], WHITE, 0.85);
        let size = Vec2::new(painter::text_width(button.label, TEXT_HEIGHT), TEXT_HEIGHT);
        painter.text(button.label, middle - 0.5 * size, TEXT_HEIGHT, text);
    }
}
