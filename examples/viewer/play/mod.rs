//! What is being played, with which settings and whose art. Nothing here needs a graphics adapter.

use crate::game::Game;
use crate::input::Command;
use crate::level::Level;
use crate::options::Options;
use crate::puppet::{Costume, Puppet, Wishes};
use crate::read::{Placing, Source};
use crate::scenes::Programme;
use crate::timeline::Timeline;
use crate::tuning::{self, Tuning};
use std::error::Error;
use std::rc::Rc;

/// A press of the rewind key goes back this many seconds.
const REWIND_STEP: f32 = 1.0;
/// A page holds the bytes of each file that is kept.
const MOST_ART: usize = 4;

type Outcome = Result<(), Box<dyn Error>>;

pub struct Play {
    pub programme: Programme,
    pub game: Game,
    pub tuning: Tuning,
    pub timeline: Timeline,
    costume: Option<Rc<Costume>>,
    /// The files that were given last, newest first. Refused ones too, so that they can be tried in another way.
    pub art: Vec<Source>,
    /// Whether the stage has been replaced since this was last cleared.
    pub has_new_stage: bool,
    /// What the user has yet to be told.
    pub notes: Vec<String>,
}

impl Play {
    pub fn new(options: &Options) -> Result<Self, Box<dyn Error>> {
        let mut tuning = Tuning::new(&options.preset, options.height);
        if let Some(path) = &options.settings {
            tuning.take(tuning::file::read(&Source::on_disk(path))?);
        }
        let load_level = |path| Level::load(Source::on_disk(path), options.placing, options.start);
        let load_costume =
            |path| Costume::load(Source::on_disk(path), &options.wishes, tuning.settings.walker.body.height);
        let level = options.level.as_deref().map(load_level).transpose()?;
        let costume = options.character.as_deref().map(load_costume).transpose()?.map(Rc::new);
        let notes =
            level.iter().flat_map(|it| it.notes.clone()).chain(costume.iter().flat_map(|it| it.notes())).collect();

        let scene = options.scene.as_deref().or(options.agents.and(Some("crowd")));
        let programme = Programme::new(scene, level, options.agents);
        let mut game = Game::new(&programme, &tuning.settings)?;
        game.player.puppet = costume.clone().map(Puppet::new);
        (game.shows_slopes, game.shows_debug_lines) = (options.slopes, options.debug_lines);
        let art = options.level.iter().chain(&options.character).map(|path| Source::on_disk(path)).collect();
        Ok(Self { programme, game, tuning, timeline: Timeline::new()?, costume, art, has_new_stage: false, notes })
    }

    /// Carries out a command that is for the viewer and not for the walker.
    pub fn obey(&mut self, command: Command) {
        match command {
            Command::NextScene => self.show(self.programme.advanced(1)),
            Command::PreviousScene => self.show(self.programme.advanced(-1)),
            Command::Restart => self.show(self.programme.clone()),
            Command::ToggleDebugLines => self.game.shows_debug_lines ^= true,
            Command::ToggleSlopes => self.game.shows_slopes ^= true,
            Command::NextSetting => self.tuning.choose(1),
            Command::PreviousSetting => self.tuning.choose(-1),
            Command::RaiseSetting => self.tuning.adjust(1.0),
            Command::LowerSetting => self.tuning.adjust(-1.0),
            Command::NextPreset => self.tuning.take_preset(self.tuning.preset() + 1),
            Command::Pause => self.timeline.is_paused ^= true,
            Command::Step => self.timeline.step(),
            Command::SlowMotion => self.timeline.toggle_slow_motion(),
            Command::Rewind => {
                let seconds = self.timeline.rewound_by(&self.game) + REWIND_STEP;
                self.timeline.rewind_to(&mut self.game, seconds);
            }
            _ => {}
        }
    }

    /// Gives the game any settings that it lacks. If it refuses them, the old ones stay.
    pub fn apply_tuning(&mut self) {
        let old = *self.game.settings();
        if old != self.tuning.settings
            && let Err(error) = self.game.tune(&self.tuning.settings)
        {
            self.tuning.settings = old;
            let undone = self.game.tune(&old);
            self.note(undone.and(Err(error)).map_err(Into::into));
        }
        let height = self.tuning.settings.walker.body.height;
        if let Some(costume) = self.costume.as_ref().filter(|it| it.height != height).and_then(|it| it.refitted(height))
        {
            self.wear(costume);
        }
    }

    fn wear(&mut self, costume: Costume) {
        self.costume = Some(Rc::new(costume));
        self.game.player.puppet = self.costume.clone().map(Puppet::new);
    }

    /// Starts the programme's current scene. If that cannot be built, the old one goes on.
    pub fn show(&mut self, programme: Programme) {
        let outcome = self.try_to_show(programme);
        self.note(outcome);
    }

    fn try_to_show(&mut self, programme: Programme) -> Outcome {
        let old = std::mem::replace(&mut self.game, Game::new(&programme, &self.tuning.settings)?);
        self.game.player.puppet = self.costume.clone().map(Puppet::new);
        self.game.player.is_first_person = old.player.is_first_person;
        (self.game.shows_debug_lines, self.game.shows_slopes) = (old.shows_debug_lines, old.shows_slopes);
        (self.programme, self.has_new_stage) = (programme, true);
        self.timeline.forget_past();
        Ok(())
    }

    /// Takes each file for what it is: settings, a character or a level. The rest are what those may name.
    pub fn open(&mut self, sources: Vec<Source>) {
        let is_main = |source: &&Source| matches!(source.extension().as_str(), "toml" | "obj" | "gltf" | "glb");
        let mut main: Vec<_> = sources.iter().filter(is_main).cloned().collect();
        if let Some(source) = sources.first().filter(|_| main.is_empty()) {
            let advice = "give a level or a character (.obj, .gltf or .glb) with its textures, or settings (.toml)";
            return self.note(Err(format!("cannot open {}: {advice}", source.path.display()).into()));
        }
        // A character is fitted to the walker that the settings make.
        main.sort_by_key(|source| source.extension() != "toml");
        for source in main {
            if source.extension() == "toml" {
                self.load_settings(&source);
                continue;
            }
            self.art.retain(|known| known.path != source.path);
            self.art.insert(0, source.clone());
            self.art.truncate(MOST_ART);
            if Costume::is_in(&source) {
                self.load_costume(source, &Wishes::default());
            } else {
                self.load_level(source, Placing::default());
            }
        }
    }

    pub fn load_settings(&mut self, source: &Source) {
        let outcome = tuning::file::read(source).map(|settings| {
            self.tuning.take(settings);
            self.notes.push(format!("Loaded the settings {}", source.path.display()));
        });
        self.note(outcome);
    }

    pub fn load_level(&mut self, source: Source, placing: Placing) {
        let outcome = Level::load(source, placing, None).and_then(|level| {
            self.notes.extend(level.notes.iter().cloned());
            self.try_to_show(self.programme.with_level(level))
        });
        self.note(outcome);
    }

    pub fn load_costume(&mut self, source: Source, wishes: &Wishes) {
        let outcome = Costume::load(source, wishes, self.tuning.settings.walker.body.height).map(|costume| {
            self.notes.extend(costume.notes());
            self.wear(costume);
            self.has_new_stage = true;
        });
        self.note(outcome);
    }

    pub fn note(&mut self, outcome: Outcome) {
        self.notes.extend(outcome.err().map(|error| format!("Error: {error}")));
    }
}

#[cfg(test)]
mod tests;
