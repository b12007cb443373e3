//! A slider, a box or a list for each setting, under the tables that they are stored in.

use super::choice::choice;
use crate::tuning::{Field, Kind, Tuning, in_words, values_of};
use kiss3d::egui::{CollapsingHeader, DragValue, Slider, SliderClamping, Ui};
use rapier3d::glamx::DVec3;
use toml::Value;

const OPEN_AT_FIRST: [&str; 3] = ["walker", "walker.stride", "walker.jump"];
const WHERE_SEEN: [(&str, &str); 4] = [
    ("motions.homing", "The planes that you throw in `planes`"),
    ("motions.path_move", "The gold plane in `planes`"),
    ("motions.orbit", "The red orbiter in `orbits`"),
    ("motions.circle_move", "The innermost swing in `orbits`"),
];

#[derive(Default)]
pub struct Sliders {
    /// The path of a setting whose last change was refused, and why.
    refusal: Option<(String, String)>,
}

impl Sliders {
    pub fn show(&mut self, ui: &mut Ui, tuning: &mut Tuning) {
        ui.spacing_mut().indent = 10.0;
        let (fields, values) = (tuning.fields.clone(), values_of(&tuning.settings));
        self.table(ui, &fields, 0, &values, tuning);
    }

    /// The paths of all `fields` share their first `depth` keys.
    fn table(&mut self, ui: &mut Ui, fields: &[Field], depth: usize, values: &Value, tuning: &mut Tuning) {
        let table_of =
            |field: &Field| field.path.match_indices('.').nth(depth).map(|(end, _)| field.path[..end].to_owned());
        for run in fields.chunk_by(|a, b| table_of(a) == table_of(b)) {
            let Some(path) = table_of(&run[0]) else {
                run.iter().for_each(|field| self.row(ui, field, field.get(values), tuning));
                continue;
            };
            let header = CollapsingHeader::new(path.rsplit('.').next().unwrap_or_default()).id_salt(&run[0].path);
            header.default_open(OPEN_AT_FIRST.contains(&path.as_str())).show(ui, |ui| {
                WHERE_SEEN.iter().filter(|(table, _)| *table == path).for_each(|(_, words)| _ = ui.weak(*words));
                self.table(ui, run, depth + 1, values, tuning);
            });
        }
    }

    fn row(&mut self, ui: &mut Ui, field: &Field, old: &Value, tuning: &mut Tuning) {
        let mut value = old.clone();
        ui.horizontal(|ui| {
            edit(ui, field, &mut value);
            let mut is_on = !Field::is_off(old);
            match &field.when_on {
                Some(when_on) if ui.checkbox(&mut is_on, field.name()).changed() => {
                    value = if is_on { when_on.clone() } else { Field::off() };
                }
                None if field.kind != Kind::Switch => _ = ui.label(field.name()),
                _ => {}
            }
        });
        if value != *old {
            let changed = field.set(&tuning.settings, value).map(|settings| tuning.settings = settings);
            self.refusal = changed.err().map(|why| (field.path.clone(), why));
        }
        if let Some((_, why)) = self.refusal.as_ref().filter(|(path, _)| *path == field.path) {
            ui.colored_label(ui.visuals().warn_fg_color, why);
        }
    }
}

fn edit(ui: &mut Ui, field: &Field, value: &mut Value) {
    match (&field.kind, value) {
        (Kind::Choice(choices), value) => {
            let chosen = choice(ui, &field.path, &in_words(value), choices.iter().map(in_words));
            chosen.inspect(|index| *value = choices[*index].clone());
        }
        (_, Value::Float(stored)) => {
            // A number that is typed may be beyond the slider's ends, or between its steps.
            let mut number = *stored as f32;
            let (low, high) = field.range().into_inner();
            if ui.add(Slider::new(&mut number, low as f32..=high as f32).clamping(SliderClamping::Never)).changed() {
                *stored = number.into();
            }
        }
        (_, Value::Integer(count)) => {
            _ = ui.add(Slider::new(count, 0..=*field.range().end() as i64).clamping(SliderClamping::Never));
        }
        (_, Value::Boolean(is_on)) => _ = ui.checkbox(is_on, field.name()),
        (_, Value::Array(stored)) => {
            let mut parts = [0, 1, 2].map(|axis| stored[axis].as_float().unwrap_or_default());
            if parts
                .each_mut()
                .map(|part| ui.add(DragValue::new(part).speed(0.01).max_decimals(2)).changed())
                .contains(&true)
            {
                // Each is a direction.
                *stored = DVec3::from(parts).normalize_or_zero().to_array().map(Value::from).into();
            }
        }
        _ => {}
    }
}
