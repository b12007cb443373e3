//! A character's file, made ready to play: sized to the walker, with a measured clip for each role.

use super::Role;
use super::casting::{Choice, Wish, cast};
use super::legs::{Cycle, SkinnedLegs};
use super::measure::{Fit, Measures};
use crate::read::{CharacterFile, read_character};
use std::error::Error;
use std::path::Path;

/// A swimmer's highest point is at these shares of the walker's height, upright and prone.
/// Clips put the water anywhere.
const TREADING_TOP: f32 = 0.97;
const SWIMMING_TOP: f32 = 0.88;

pub struct Costume {
    pub file: CharacterFile,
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
    /// For a walker of this `height`.
    pub fn load(path: &Path, wishes: &[Wish], height: f32) -> Result<Self, Box<dyn Error>> {
        let mut file = read_character(path)?;
        let refuse = |cause: String| format!("cannot play the character {}: {cause}", path.display());
        let names: Vec<_> = file.clips.iter().map(|clip| clip.name.as_str()).collect();
        let choices = cast(&names, wishes).map_err(refuse)?;
        if wishes.is_empty() && Role::all().all(|role| role.best_of(names.iter().copied()).is_none()) {
            let warning = format!(
                "no clip has a usual name, so the first is played; choose with --clip from {}",
                names.join(", ")
            );
            file.warnings.push(warning);
        }
        let standing = Some(choices[Role::Idle as usize]).filter(|idle| idle.made_for == Role::Idle);
        let fit = Fit::of(&file, standing.map(|idle| &file.clips[idle.clip]), height)
            .ok_or_else(|| refuse("it has no height".to_owned()))?;

        let legs = SkinnedLegs::find(&file, &fit);
        let mut performances: Vec<Performance> = Vec::new();
        for choice in choices {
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
        Ok(Self { file, fit, legs, performances })
    }

    pub(super) fn performance(&self, role: Role) -> &Performance {
        &self.performances[role as usize]
    }

    /// A line for each role, which says what plays it, and one for the feet.
    pub fn cast_list(&self) -> Vec<String> {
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
        Role::all().map(line).chain([feet.to_owned()]).collect()
    }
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
