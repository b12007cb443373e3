//! Each single setting, found from the stored form so that none can be missed.

use super::file::{keys_of, text_of};
use crate::settings::{PRESETS, Settings};
use footwork::{Curve::*, Easing, OrbitDirection};
use std::cell::OnceCell;
use std::ops::RangeInclusive;
use toml::Value;

const OFF: &str = "off";
/// A slider reaches this many times the largest value that a preset has, or to this if that is zero, in this many steps.
const REACH: f64 = 4.0;
const REACH_FROM_ZERO: f64 = 2.0;
const STEPS: i32 = 200;
const MOST_COUNTED: f64 = 5.0;

pub struct Field {
    /// Such as `walker.jump.height`.
    pub path: String,
    pub kind: Kind,
    /// What it becomes when it is turned on, if it can be off.
    pub when_on: Option<Value>,
    /// The largest size that it has in any preset.
    largest: f64,
    range: OnceCell<RangeInclusive<f64>>,
}

#[derive(PartialEq)]
pub enum Kind {
    Number,
    Count,
    Switch,
    Vector,
    Choice(Vec<Value>),
}

pub fn values_of(settings: &Settings) -> Value {
    Value::try_from(settings).expect("all of footwork's settings can be written as TOML")
}

impl Field {
    /// In the order of the file.
    pub fn all() -> Vec<Self> {
        let presets = PRESETS.map(|preset| values_of(&Settings { walker: (preset.make)(), ..Settings::default() }));
        let paths = keys_of(&text_of(&Settings::default())).into_iter().map(|(path, _)| path);
        paths
            .filter(|path| !path.ends_with(".format") && !path.contains(".easing."))
            .filter_map(|it| Self::at(it, &presets))
            .collect()
    }

    /// There is none for a table.
    fn at(path: String, presets: &[Value]) -> Option<Self> {
        let mut field = Self { path, kind: Kind::Switch, when_on: None, largest: 0.0, range: OnceCell::new() };
        let allows = |value: &Value| field.set(&Settings::default(), value.clone()).is_ok();
        let mut known: Vec<_> = presets.iter().map(|it| field.get(it).clone()).filter(|it| !Self::is_off(it)).collect();
        if known.is_empty() {
            known.extend([Value::from(2.0), Value::from(vec![0.0, 0.0, -1.0])].into_iter().find(allows));
        }
        let when_on = allows(&Self::off()).then(|| known.first().cloned()).flatten();
        field.kind = match (field.name(), known.first()?) {
            ("easing", _) => choice_of(easings()),
            ("direction", _) => choice_of([OrbitDirection::Clockwise, OrbitDirection::CounterClockwise]),
            (_, Value::Float(_)) => Kind::Number,
            (_, Value::Integer(_)) => Kind::Count,
            (_, Value::Boolean(_)) => Kind::Switch,
            (_, Value::Array(_)) => Kind::Vector,
            _ => return None,
        };
        let largest = known.iter().filter_map(Value::as_float).map(f64::abs).fold(0.0, f64::max);
        Some(Self { when_on, largest, ..field })
    }

    pub fn off() -> Value {
        OFF.into()
    }

    pub fn is_off(value: &Value) -> bool {
        value.as_str() == Some(OFF)
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }

    /// Its own, out of the [`values_of`] some settings.
    pub fn get<'a>(&self, values: &'a Value) -> &'a Value {
        self.path.split('.').fold(values, |table, key| &table[key])
    }

    /// `settings` with this one changed, or footwork's reason for refusing that.
    pub fn set(&self, settings: &Settings, value: Value) -> Result<Settings, String> {
        let mut values = values_of(settings);
        *self.path.split('.').fold(&mut values, |table, key| &mut table[key]) = value;
        values.try_into().map_err(|error: toml::de::Error| error.message().to_owned())
    }

    /// What its slider covers. That stops where footwork would refuse, with the other settings at their defaults.
    pub fn range(&self) -> RangeInclusive<f64> {
        let find = || {
            let values = values_of(&Settings::default());
            let usual = self.get(&values).as_float().or_else(|| self.when_on.as_ref()?.as_float()).unwrap_or(0.0);
            let is_allowed = |steps: &i32| self.set(&Settings::default(), self.in_steps(*steps).into()).is_ok();
            let from = (usual / self.step()).round() as i32;
            let furthest = |steps: Vec<i32>| steps[steps.partition_point(is_allowed).saturating_sub(1)];
            let ends = [(-STEPS..=from).rev().collect(), (from..=STEPS).collect()].map(furthest);
            self.in_steps(ends[0])..=self.in_steps(ends[1])
        };
        if self.kind == Kind::Count { 0.0..=MOST_COUNTED } else { self.range.get_or_init(find).clone() }
    }

    /// A round number, of which a slider has a few hundred.
    pub fn step(&self) -> f64 {
        let least = if self.largest > 0.0 { REACH * self.largest } else { REACH_FROM_ZERO } / f64::from(STEPS);
        let decade = 10_f64.powf(least.log10().floor());
        decade * [1.0, 2.0, 5.0].into_iter().find(|digit| digit * decade >= 0.99 * least).unwrap_or(10.0)
    }

    fn in_steps(&self, steps: i32) -> f64 {
        f64::from(steps) * self.step()
    }
}

fn choice_of(choices: impl IntoIterator<Item = impl serde::Serialize>) -> Kind {
    Kind::Choice(choices.into_iter().filter_map(|choice| Value::try_from(choice).ok()).collect())
}

fn easings() -> impl Iterator<Item = Easing> {
    let curves = [Quad, Cubic, Quart, Quint, Sine, Expo, Back, Elastic, Bounce];
    [Easing::Linear]
        .into_iter()
        .chain(curves.into_iter().flat_map(|it| [Easing::In(it), Easing::Out(it), Easing::InOut(it)]))
}

/// As a person would write it. A setting is an `f32`, so more digits than that has are noise.
pub fn in_words(value: &Value) -> String {
    match value {
        Value::Float(number) => format!("{:?}", *number as f32),
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(in_words)).join(", "),
        Value::Table(table) => table.iter().map(|(key, value)| format!("{key} {}", in_words(value))).collect(),
        other => other.to_string(),
    }
}
