//! The settings that can be changed while playing.

use footwork::WalkerConfig;

struct Setting {
    name: &'static str,
    unit: &'static str,
    /// The least value, and the size of each change.
    step: f32,
    most: f32,
    get: fn(&WalkerConfig) -> f32,
    set: fn(WalkerConfig, f32) -> WalkerConfig,
    /// The name of `set`, for printing.
    setter: &'static str,
}

const SETTINGS: [Setting; 4] = [
    Setting {
        name: "Speed",
        unit: "m/s",
        step: 0.5,
        most: 20.0,
        get: |config| config.stride.speed,
        set: WalkerConfig::with_speed,
        setter: "with_speed",
    },
    Setting {
        name: "Turn gain",
        unit: "/s",
        step: 1.0,
        most: 40.0,
        get: |config| config.turn.gain,
        set: WalkerConfig::with_turn_gain,
        setter: "with_turn_gain",
    },
    Setting {
        name: "Acceleration",
        unit: "m/s²",
        step: 5.0,
        most: 150.0,
        get: |config| config.stride.acceleration.unwrap_or(f32::INFINITY),
        set: WalkerConfig::with_acceleration,
        setter: "with_acceleration",
    },
    Setting {
        name: "Jump height",
        unit: "m",
        step: 0.2,
        most: 6.0,
        get: |config| config.jump.height,
        set: WalkerConfig::with_jump_height,
        setter: "with_jump_height",
    },
];

pub struct Preset {
    /// Also the name of the function that makes it.
    pub name: &'static str,
    make: fn() -> WalkerConfig,
}

pub const PRESETS: [Preset; 4] = [
    Preset { name: "default", make: WalkerConfig::default },
    Preset { name: "adventure", make: WalkerConfig::adventure },
    Preset { name: "platformer", make: WalkerConfig::platformer },
    Preset { name: "shooter", make: WalkerConfig::shooter },
];

#[derive(Default)]
pub struct Tuning {
    preset: usize,
    config: WalkerConfig,
    chosen: usize,
}

impl Tuning {
    /// Starts from the preset of that name, or else from the first.
    pub fn of_preset(name: &str) -> Self {
        let preset = PRESETS.iter().position(|preset| preset.name == name).unwrap_or_default();
        Self { preset, config: (PRESETS[preset].make)(), chosen: 0 }
    }

    pub fn preset(&self) -> &'static str {
        PRESETS[self.preset].name
    }

    /// It drops any changes to the last one.
    pub fn take_next_preset(&mut self) {
        *self = Self { chosen: self.chosen, ..Self::of_preset(PRESETS[(self.preset + 1) % PRESETS.len()].name) };
    }

    pub fn config(&self) -> WalkerConfig {
        self.config
    }

    pub fn choose(&mut self, by: isize) {
        self.chosen = (self.chosen as isize + by).rem_euclid(SETTINGS.len() as isize) as usize;
    }

    pub fn adjust(&mut self, steps: f32) {
        let Setting { step, most, get, set, .. } = SETTINGS[self.chosen];
        let value = (get(&self.config) + steps * step).clamp(step, most);
        // Rounding makes the value in force the very one that is printed.
        let value = (value * 10.0).round() / 10.0;
        // Acceleration sets braking too, so going back to the preset's must restore that.
        let preset = (PRESETS[self.preset].make)();
        self.config = set(self.config, value);
        if self.config.stride.acceleration == preset.stride.acceleration {
            self.config.stride.braking = preset.stride.braking;
        }
    }

    /// Each setting's name and value, and whether it is the one that `adjust` changes.
    pub fn rows(&self) -> impl Iterator<Item = (&'static str, String, bool)> {
        SETTINGS.iter().enumerate().map(|(index, setting)| {
            (setting.name, format!("{} {}", (setting.get)(&self.config), setting.unit), index == self.chosen)
        })
    }

    pub fn as_rust(&self) -> String {
        let preset = (PRESETS[self.preset].make)();
        let changed = SETTINGS.iter().filter(|setting| (setting.get)(&self.config) != (setting.get)(&preset));
        let calls: String =
            changed.map(|setting| format!("\n    .{}({:.1})", setting.setter, (setting.get)(&self.config))).collect();
        format!("let config = WalkerConfig::{}(){calls};", self.preset())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_printed_rust_builds_the_settings_in_force() {
        let mut tuning = Tuning::default();
        for _ in SETTINGS {
            tuning.adjust(1.0);
            tuning.choose(1);
        }
        macro_rules! pasted {
            ($code:expr) => {
                ($code, format!("let config = {};", stringify!($code)))
            };
        }
        let (config, code) = pasted!(
            WalkerConfig::default().with_speed(5.5).with_turn_gain(11.0).with_acceleration(45.0).with_jump_height(1.4)
        );
        assert_eq!(tuning.config(), config);
        assert_eq!(tuning.as_rust().replace(char::is_whitespace, ""), code.replace(char::is_whitespace, ""));
    }

    #[test]
    fn it_goes_round_the_presets_and_prints_the_one_in_force() {
        let mut tuning = Tuning::of_preset("platformer");
        assert_eq!(tuning.config(), WalkerConfig::platformer());
        tuning.take_next_preset();
        assert_eq!(tuning.as_rust(), "let config = WalkerConfig::shooter();");
        tuning.take_next_preset();
        assert_eq!(tuning.config(), WalkerConfig::default());
    }

    #[test]
    fn no_setting_can_be_pushed_out_of_the_walkers_range() {
        for steps in [-1000.0, 1000.0] {
            let mut tuning = Tuning::default();
            for _ in SETTINGS {
                tuning.choose(-1);
                tuning.adjust(steps);
            }
            assert!(tuning.config().validate().is_ok());
        }
    }
}
