//! What the command line asks for.

use clap::Parser;

use crate::scenes::Scene::*;
use crate::scenes::{Level, Scene};

const SCENES: [Scene; 22] = [
    Level,
    LevelJumping,
    Cuboid,
    Heightfield,
    Mesh,
    Strafing,
    Jumping,
    Bullets,
    Ship,
    Mesh10cm,
    Mesh2cm,
    Field10cm,
    Field2cm,
    Shins,
    Clutter,
    Doorway,
    Drowsy,
    Asleep,
    Homing,
    Chase,
    Orbits,
    Mix,
];
pub const COUNTS: [usize; 4] = [100, 1_000, 10_000, 100_000];

#[derive(Parser)]
#[command(about = "Times a tick of each scene, beside rapier's own controller and bare bodies")]
struct Arguments {
    /// Scenes and agent counts to narrow it down to, or `traversal`, `display` or `prediction` for what those cost
    #[arg(value_parser = Word::parse)]
    words: Vec<Word>,
    /// An OBJ file to take the place of the generated building
    #[arg(long, value_name = "FILE", value_parser = Level::read)]
    level: Option<Level>,
    /// Also draw cost against agents, in an SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<String>,
    /// Leave out the other contenders, so that a profiler sees only ours
    #[arg(long)]
    alone: bool,
    /// Cargo passes this.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Scene(Scene),
    Count(usize),
    Traversal,
    Display,
    Prediction,
}

impl Word {
    fn parse(word: &str) -> Result<Self, String> {
        Ok(match (word, word.parse()) {
            ("traversal", _) => Self::Traversal,
            ("display", _) => Self::Display,
            ("prediction", _) => Self::Prediction,
            (_, Ok(count @ 1..)) => Self::Count(count),
            _ => Self::Scene(scene_named(word)?),
        })
    }
}

pub struct Options {
    /// Each scene to time, with a number of agents.
    pub trials: Vec<(Scene, usize)>,
    pub level: Level,
    pub plot: Option<String>,
    pub is_alone: bool,
    pub times_traversal: bool,
    pub times_display: bool,
    pub times_prediction: bool,
}

impl Options {
    pub fn from_command_line() -> Self {
        let Arguments { words, level, plot, alone, .. } = Arguments::parse();
        let counts =
            Vec::from_iter(words.iter().filter_map(|it| if let Word::Count(it) = it { Some(*it) } else { None }));
        let named = words.iter().filter_map(|it| if let Word::Scene(it) = it { Some(*it) } else { None });
        let scenes = if counts.len() == words.len() { SCENES.into() } else { Vec::from_iter(named) };
        let trials_of = |scene| {
            let counts = if counts.is_empty() { default_counts(scene) } else { counts.clone() };
            counts.into_iter().map(move |count| (scene, count))
        };
        let times = |word| words.is_empty() || words.contains(&word);
        Self {
            trials: scenes.into_iter().flat_map(trials_of).collect(),
            level: level.unwrap_or_else(Level::building),
            plot,
            is_alone: alone,
            times_traversal: times(Word::Traversal),
            times_display: times(Word::Display),
            times_prediction: times(Word::Prediction),
        }
    }
}

fn scene_named(word: &str) -> Result<Scene, String> {
    let name = |scene: Scene| format!("{scene:?}").to_lowercase();
    let scenes = || format!("the scenes are {}", SCENES.map(name).join(", "));
    SCENES.into_iter().find(|scene| name(*scene) == word).ok_or_else(scenes)
}

/// How many agents the scene's target is stated for. Fine terrain has millions of triangles even with few.
pub fn usual_count(scene: Scene) -> usize {
    match scene {
        Level | LevelJumping => 300,
        Mesh10cm | Field10cm => 400,
        Mesh2cm | Field2cm => 25,
        Homing | Chase | Orbits => 10_000,
        _ => 1_000,
    }
}

fn default_counts(scene: Scene) -> Vec<usize> {
    if matches!(scene, Cuboid | Heightfield | Mesh) { COUNTS.into() } else { vec![usual_count(scene)] }
}
