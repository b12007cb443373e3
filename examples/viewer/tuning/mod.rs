//! Changing the settings: by preset, one at a time, or from a file.

mod fields;
pub mod file;

pub use fields::{Field, Kind, in_words, values_of};

use crate::settings::{PRESETS, Settings};
use footwork::WalkerConfig;
use std::rc::Rc;
use toml::Value;

/// A press of the D-pad moves a number by this many of its slider's steps. This many settings are listed round its choice.
const STEPS_A_PRESS: f64 = 5.0;
const ROWS: usize = 5;

pub struct Tuning {
    pub settings: Settings,
    pub fields: Rc<[Field]>,
    preset: usize,
    /// The walker's, in every preset, if the user gave one.
    height: Option<f32>,
    /// Among the walker's settings that a pad can change.
    chosen: usize,
}

impl Tuning {
    /// Starts from the preset of that name, or else from the first.
    pub fn new(preset: &str, height: Option<f32>) -> Self {
        let mut tuning =
            Self { settings: Settings::default(), fields: Field::all().into(), preset: 0, height, chosen: 0 };
        tuning.take_preset(PRESETS.iter().position(|it| it.name == preset).unwrap_or_default());
        let first = tuning.pad_fields().position(|field| field.name() == "speed");
        Self { chosen: first.unwrap_or_default(), ..tuning }
    }

    pub fn preset(&self) -> usize {
        self.preset
    }

    /// It replaces the walker's settings, and leaves the others.
    pub fn take_preset(&mut self, index: usize) {
        self.preset = index % PRESETS.len();
        self.take(Settings { walker: (PRESETS[self.preset].make)(), ..self.settings });
    }

    pub fn reset(&mut self) {
        self.settings = Settings::default();
        self.take_preset(self.preset);
    }

    /// Takes `settings` whole, but for any height that the user gave.
    pub fn take(&mut self, settings: Settings) {
        self.settings = settings;
        if let Some(height) = self.height {
            let WalkerConfig { body, ground, .. } = &mut self.settings.walker;
            let factor = height / std::mem::replace(&mut body.height, height);
            [&mut body.radius, &mut ground.step_height].into_iter().for_each(|length| *length *= factor);
        }
    }

    fn pad_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| field.path.starts_with("walker.") && field.kind != Kind::Vector)
    }

    pub fn choose(&mut self, by: isize) {
        self.chosen = (self.chosen as isize + by).rem_euclid(self.pad_fields().count() as isize) as usize;
    }

    /// Raises or lowers the chosen setting, as far as it may go. One that can be off is off below its least.
    pub fn adjust(&mut self, by: f64) {
        let Some(field) = self.pad_fields().nth(self.chosen) else { return };
        let value = match (field.get(&values_of(&self.settings)), &field.when_on) {
            (Value::Boolean(_), _) => (by > 0.0).into(),
            (Value::Integer(count), _) => (count + by as i64).into(),
            (Value::Float(number), when_on) => {
                let (range, step) = (field.range(), field.step());
                let next = (((number / step).round() + by * STEPS_A_PRESS) * step)
                    .clamp(*range.start(), range.end().max(*number));
                if when_on.is_some() && by < 0.0 && number - next < 0.5 * step { Field::off() } else { next.into() }
            }
            (_, Some(when_on)) if by > 0.0 => when_on.clone(),
            _ => return,
        };
        self.settings = field.set(&self.settings, value).unwrap_or(self.settings);
    }

    /// The names and values of the chosen setting and those round it, and whether each is the chosen one.
    pub fn rows(&self) -> Vec<(&str, String, bool)> {
        let (values, first) = (values_of(&self.settings), self.chosen.saturating_sub(ROWS / 2));
        let listed = self.pad_fields().enumerate().skip(first.min(self.pad_fields().count() - ROWS)).take(ROWS);
        listed
            .map(|(index, it)| (it.path.trim_start_matches("walker."), in_words(it.get(&values)), index == self.chosen))
            .collect()
    }

    /// The walker's settings.
    pub fn as_rust(&self) -> String {
        let preset = &PRESETS[self.preset];
        let [old, new] =
            [(preset.make)(), self.settings.walker].map(|walker| values_of(&Settings { walker, ..self.settings }));
        let statement = |field: &Field| {
            let (value, text) = (field.get(&new), in_words(field.get(&new)));
            let text = if field.kind == Kind::Vector { format!("Vector::new({text})") } else { text };
            let text = match field.when_on {
                Some(_) if Field::is_off(value) => "None".to_owned(),
                Some(_) => format!("Some({text})"),
                None => text,
            };
            format!("\n{} = {text};", field.path.replacen("walker", "config", 1))
        };
        let changes: String = self.fields.iter().filter(|it| it.get(&old) != it.get(&new)).map(statement).collect();
        format!(
            "let {}config = WalkerConfig::{}();{changes}",
            if changes.is_empty() { "" } else { "mut " },
            preset.name
        )
    }
}

#[cfg(test)]
mod tests;
