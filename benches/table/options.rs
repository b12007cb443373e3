//! What the command line asks for.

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

pub struct Options {
    /// Each scene to time, with a number of agents.
    pub trials: Vec<(Scene, usize)>,
    pub level: Level,
    pub plot: Option<String>,
    /// Whether to leave the other contenders out, so that a profiler sees only ours.
    pub is_alone: bool,
    pub times_traversal: bool,
    pub times_display: bool,
    pub times_prediction: bool,
}

impl Options {
    pub fn parse(mut words: impl Iterator<Item = String>) -> Result<Self, String> {
        let (mut scenes, mut counts) = (Vec::new(), Vec::new());
        let mut options = Self {
            trials: Vec::new(),
            level: Level::building(),
            plot: None,
            is_alone: false,
            times_traversal: false,
            times_display: false,
            times_prediction: false,
        };
        while let Some(word) = words.next() {
            let (name, attached) =
                word.split_once('=').map_or((word.as_str(), None), |(name, file)| (name, Some(file)));
            let mut file = || {
                let file = attached.map(String::from).or_else(|| words.next());
                file.filter(|file| !file.starts_with("--")).ok_or_else(|| format!("{name} needs a file"))
            };
            match name {
                "--bench" => {}
                "--level" => options.level = Level::read(&file()?)?,
                "--plot" => options.plot = Some(file()?),
                "--alone" => options.is_alone = true,
                "traversal" => options.times_traversal = true,
                "display" => options.times_display = true,
                "prediction" => options.times_prediction = true,
                _ => match word.parse() {
                    Ok(count @ 1..) => counts.push(count),
                    _ => scenes.push(scene_named(&word)?),
                },
            }
        }
        if scenes.is_empty() && !options.times_traversal && !options.times_display && !options.times_prediction {
            scenes = SCENES.into();
            options.times_traversal = counts.is_empty();
            options.times_display = counts.is_empty();
            options.times_prediction = counts.is_empty();
        }
        for scene in scenes {
            let counts = if counts.is_empty() { default_counts(scene) } else { counts.clone() };
            options.trials.extend(counts.into_iter().map(|count| (scene, count)));
        }
        Ok(options)
    }
}

fn scene_named(word: &str) -> Result<Scene, String> {
    let name = |scene: Scene| format!("{scene:?}").to_lowercase();
    SCENES.into_iter().find(|scene| name(*scene) == word).ok_or_else(|| {
        let scenes = SCENES.map(name).join(", ");
        format!("cannot read `{word}`: expected agent counts, --level FILE.obj, --plot FILE.svg, --alone, traversal, display, prediction or scenes out of {scenes}")
    })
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
