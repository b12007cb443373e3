//! A character's file, made ready to play: sized to the walker, with a measured clip for each role.

use super::Role;
use super::casting::{Choice, Wish, cast};
use super::legs::{Cycle, SkinnedLegs};
use super::measure::{Facing, Fit, Measures};
use crate::read::{CharacterFile, Clip, Source, clips_in, read_character, warning_lines};
use clap::{Args, ValueEnum};
use std::error::Error;
use std::path::PathBuf;
use std::rc::Rc;

/// A swimmer's highest point is at these shares of the walker's height, upright and prone.
/// Clips put the water anywhere.
const TREADING_TOP: f32 = 0.97;
const SWIMMING_TOP: f32 = 0.88;

/// The flags that say how to play a character.
#[derive(Args, Clone, Default)]
pub struct Wishes {
    /// Choose the character's clip for a state, such as run=Jog_Loop; give it once for each
    #[arg(long, value_name = "STATE=CLIP", value_parser = Wish::parse, requires = "character")]
    pub clip: Vec<Wish>,

    /// Add the clips of another .gltf or .glb file whose joints have the same names; give it once for each
    #[arg(long, value_name = "FILE", requires = "character")]
    pub clips: Vec<PathBuf>,

    /// The axis that the character faces along in its file [default: as its feet walk, or else z]
    #[arg(long, value_name = "AXIS", ignore_case = true, allow_hyphen_values = true, requires = "character")]
    pub facing: Option<Facing>,

    /// Leave out the character's parts that have these names
    #[arg(long, value_name = "NAMES", value_delimiter = ',', requires = "character")]
    pub hide: Vec<String>,
}

pub struct Costume {
    source: Source,
    facing: Facing,
    pub file: Rc<CharacterFile>,
    /// Of the walker that it is fitted to.
    pub height: f32,
    pub(super) fit: Fit,
    pub(super) legs: Option<SkinnedLegs>,
    /// One for each role.
    performances: Vec<Performance>,
}

/// How a role is played.
#[derive(Clone, Copy)]
pub(super) struct Performance {
    pub choice: Choice,
    pub measures: Measures,
    /// The speed in m/s at which the clip plays at its own pace, if it is one that travels.
    pub speed: Option<f32>,
    /// How far to raise the figure, in metres.
    pub lift: f32,
    /// For a clip that walks on legs that can be planted.
    pub cycle: Option<Cycle>,
}

impl Costume {
    /// Whether a file is more likely a character than a level, in which a door may have a clip too.
    pub fn is_in(source: &Source) -> bool {
        let (names, has_skin) = clips_in(source);
        let has_clip = |role: Role| role.best_of(names.iter().map(String::as_str)).is_some();
        has_clip(Role::Walk) || has_clip(Role::Run) || (has_skin && !names.is_empty())
    }

    /// For a walker of this `height`.
    pub fn load(source: Source, wishes: &Wishes, height: f32) -> Result<Self, Box<dyn Error>> {
        let more_clips: Vec<_> = wishes.clips.iter().map(|path| Source::on_disk(path)).collect();
        let mut file = read_character(&source, &wishes.hide, &more_clips)?;
        let refuse = |cause: String| format!("cannot play the character {}: {cause}", source.path.display());
        let names: Vec<_> = file.clips.iter().map(|clip| clip.name.as_str()).collect();
        let choices = cast(&names, &wishes.clip).map_err(refuse)?;
        if wishes.clip.is_empty() && Role::all().all(|role| role.best_of(names.iter().copied()).is_none()) {
            let warning = format!(
                "no clip has a usual name, so the first is played; choose with --clip from {}",
                names.join(", ")
            );
            file.warnings.push(warning);
        }
        let standing = standing_clip(&file, &choices);
        let gaits = [Role::Walk, Role::Run].map(|role| choices[role as usize]);
        let mut gaits = gaits.iter().filter(|choice| choice.made_for.is_on_foot());
        let shown = gaits.find_map(|choice| Facing::shown_by(&file, &file.clips[choice.clip], standing, height));
        let facing = wishes.facing.or(shown).unwrap_or(Facing::Z);
        if shown.is_some_and(|shown| shown != facing) {
            file.warnings
                .push("its feet walk another way than --facing says, so its paces may be misjudged".to_owned());
        }
        let costume = Self::fitted(source.clone(), Rc::new(file), &choices, facing, height);
        Ok(costume.ok_or_else(|| refuse("it has no height".to_owned()))?)
    }

    /// The same character, for a walker of another `height`.
    pub fn refitted(&self, height: f32) -> Option<Self> {
        let choices: Vec<_> = self.performances.iter().map(|performance| performance.choice).collect();
        Self::fitted(self.source.clone(), self.file.clone(), &choices, self.facing, height)
    }

    fn fitted(
        source: Source,
        file: Rc<CharacterFile>,
        choices: &[Choice],
        facing: Facing,
        height: f32,
    ) -> Option<Self> {
        let fit = Fit::of(&file, standing_clip(&file, choices), height, facing)?;
        let legs = SkinnedLegs::find(&file, &fit);
        let mut performances: Vec<Performance> = Vec::new();
        for &choice in choices {
            let known = performances.iter().find(|known| known.choice == choice).copied();
            performances.push(known.unwrap_or_else(|| {
                let clip = &file.clips[choice.clip];
                let cycle = legs
                    .as_ref()
                    .filter(|_| choice.made_for.is_on_foot())
                    .and_then(|it| it.cycle_of(&file, clip, &fit));
                Performance::new(choice, Measures::of(&file, clip, &fit), cycle, height)
            }));
        }
        Some(Self { source, facing, file, height, fit, legs, performances })
    }

    pub(super) fn performance(&self, role: Role) -> &Performance {
        &self.performances[role as usize]
    }

    /// What the user should be told: any warnings, what plays each role, and how it faces and steps.
    pub fn notes(&self) -> Vec<String> {
        let line = |role: Role| {
            let Performance { choice, speed, .. } = self.performance(role);
            let note = match speed {
                _ if choice.made_for != role => format!(" (none of its own, so as for {})", choice.made_for.name()),
                Some(speed) => format!(" ({speed:.1} m/s at its own pace)"),
                None => String::new(),
            };
            format!("{:>12}  {}{note}", role.name(), self.file.clips[choice.clip].name)
        };
        let feet = match self.legs {
            Some(_) => "Its feet are planted on the ground.",
            None => "Its feet go as its clips say, as no bone that is named as a foot hangs from a knee and a hip.",
        };
        let axis = self.facing.to_possible_value().map_or_else(String::new, |value| value.get_name().to_owned());
        let mut notes = warning_lines(&self.source.path, &self.file.warnings);
        notes.push(format!("The clips for {}, which --clip STATE=CLIP changes:", self.source.path.display()));
        notes.extend(Role::all().map(line));
        notes.extend([format!("It faces along {axis}, which --facing changes."), feet.to_owned()]);
        notes
    }
}

fn standing_clip<'a>(file: &'a CharacterFile, choices: &[Choice]) -> Option<&'a Clip> {
    let idle = choices[Role::Idle as usize];
    (idle.made_for == Role::Idle).then(|| &file.clips[idle.clip])
}

impl Performance {
    fn new(choice: Choice, measures: Measures, cycle: Option<Cycle>, height: f32) -> Self {
        let role = choice.made_for;
        let speed = measures.foot_speed.filter(|_| role.is_on_foot()).or(role.usual_speed());
        let lift = match role {
            Role::Tread => TREADING_TOP * height - measures.top,
            Role::Swim => SWIMMING_TOP * height - measures.top,
            _ => 0.0,
        };
        Self { choice, measures, speed, lift, cycle }
    }
}
