//! The panel's rows for saving and opening files.

use super::choice::choice;
use crate::host;
use crate::options::Options;
use crate::play::Play;
use crate::puppet::{Facing, Wishes};
use crate::read::{Placing, Source};
use crate::tuning::file;
use clap::ValueEnum;
use kiss3d::egui::{DragValue, TextEdit, Ui};
use std::error::Error;
use std::path::Path;

pub struct Files {
    /// Of the settings.
    path: String,
    /// How to open a file of art again.
    placing: Placing,
    wishes: Wishes,
}

impl Files {
    pub fn new(options: &Options) -> Self {
        let path = options.settings.as_ref().map_or("footwork.toml".into(), |path| path.display().to_string());
        Self { path, placing: options.placing, wishes: options.wishes.clone() }
    }

    pub fn settings_row(&mut self, ui: &mut Ui, play: &mut Play) {
        ui.horizontal(|ui| {
            if ui.button("Save").clicked() {
                let outcome = self.save(play);
                play.note(outcome);
            }
            if ui.button("Load").clicked() {
                match host::CHOOSE_FILES {
                    Some(choose) => choose(),
                    None => play.load_settings(&Source::on_disk(self.path.as_ref())),
                }
            }
            ui.add(TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY));
        });
    }

    fn save(&self, play: &mut Play) -> Result<(), Box<dyn Error>> {
        let path = Path::new(&self.path);
        if path.exists() && !file::is_as_saved(&Source::on_disk(path)) {
            return Err(format!("{} is not as the viewer saved it, and is kept; choose another name", self.path).into());
        }
        host::save(path, &file::text_of(&play.tuning.settings))
            .map_err(|error| format!("cannot save {}: {error}", self.path))?;
        play.notes.push(format!("Saved the settings to {}", self.path));
        Ok(())
    }

    pub fn art_rows(&mut self, ui: &mut Ui, play: &mut Play) {
        ui.label("Drop a level or a character on the picture, with its textures: .obj, .gltf or .glb.");
        if let Some(choose) = host::CHOOSE_FILES.filter(|_| ui.button("Choose files").clicked()) {
            choose();
        }
        let name = |source: &Source| source.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let Some(newest) = play.art.first() else { return };
        if let Some(index) = choice(ui, "file", &name(newest), play.art.iter().map(name)) {
            play.art[..=index].rotate_right(1);
        }
        let source = play.art[0].clone();
        ui.horizontal_wrapped(|ui| {
            let placing = &mut self.placing;
            if ui.button("Open as a level").clicked() {
                play.load_level(source.clone(), *placing);
            }
            ui.add(DragValue::new(&mut placing.scale).range(1e-6..=1e6).speed(0.01).prefix("scale "));
            placing.up = axis(ui, "up", Some(placing.up)).unwrap_or(placing.up);
            ui.checkbox(&mut placing.all_solid, "all solid");
        });
        ui.horizontal_wrapped(|ui| {
            if ui.button("Open as a character").clicked() {
                play.load_costume(source, &self.wishes);
            }
            self.wishes.facing = axis::<Facing>(ui, "facing", self.wishes.facing);
        });
    }
}

/// A list of the values that the flag of this `name` takes.
fn axis<T: ValueEnum>(ui: &mut Ui, name: &str, chosen: Option<T>) -> Option<T> {
    let label =
        |value: &T| value.to_possible_value().map_or_else(String::new, |it| format!("{name} {}", it.get_name()));
    let shown = chosen.as_ref().map_or_else(|| name.to_owned(), label);
    let index = choice(ui, name, &shown, T::value_variants().iter().map(label));
    index.map(|index| T::value_variants()[index].clone()).or(chosen)
}
