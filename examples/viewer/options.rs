//! The command line.

use crate::puppet::Wishes;
use crate::read::Placing;
use crate::scenes::SCENES;
use crate::settings::PRESETS;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, value_parser};
use footwork::input::PadAxis;
use rapier3d::prelude::Vector;
use std::ops::RangeInclusive;
use std::path::PathBuf;

const SIDES: RangeInclusive<u32> = 64..=4096;

/// Walk a footwork character with a gamepad, the mouse or the keys.
#[derive(Parser)]
#[command(name = "viewer", bin_name = "cargo viewer")]
pub struct Options {
    /// The scene to start in [default: course]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(SCENES.map(|scene| scene.name)))]
    pub scene: Option<String>,

    /// The walker's settings to start with
    #[arg(long, value_name = "NAME", default_value = "default", value_parser = PossibleValuesParser::new(PRESETS.map(|preset| preset.name)))]
    pub preset: String,

    /// Start with the settings in a .toml file that the panel has saved
    #[arg(long, value_name = "FILE", conflicts_with = "preset")]
    pub settings: Option<PathBuf>,

    /// Walk your own level: an .obj, .gltf or .glb file
    #[arg(long, value_name = "FILE", conflicts_with = "scene")]
    pub level: Option<PathBuf>,

    #[command(flatten)]
    pub placing: Placing,

    /// Start on the floor under this place in the level, in metres with +Y up [default: where there is most room]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_place, allow_hyphen_values = true, requires = "level")]
    pub start: Option<Vector>,

    /// Start with the level coloured by what is walkable, in place of its textures
    #[arg(long, requires = "level")]
    pub slopes: bool,

    /// Play your own character: an animated .gltf or .glb file
    #[arg(long, value_name = "FILE")]
    pub character: Option<PathBuf>,

    #[command(flatten)]
    pub wishes: Wishes,

    /// The player's height in metres, which the walker's radius and step are scaled to [default: 1.8]
    #[arg(long, value_name = "METRES", value_parser = parse_height, allow_negative_numbers = true)]
    pub height: Option<f32>,

    /// Turn a pad's axes round: any of left-x, left-y, right-x and right-y
    #[arg(long, value_name = "AXES", value_delimiter = ',', value_parser = parse_pad_axis)]
    pub invert: Vec<PadAxis>,

    /// How many agents the crowd [default: 1000], the town [300] or your level [0] has, up to 100000;
    /// by itself, starts the crowd
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(..=100_000).map(|count| count as usize))]
    pub agents: Option<usize>,

    /// Open no window: play a scripted stick and save a picture
    #[arg(long)]
    pub headless: bool,

    /// Stop after this many ticks, of 60 a second [default when headless: 120]
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,

    /// The size of the window or the picture
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    pub size: Size,

    /// Save the last frame as a .png or .jpg file [default when headless: footwork.png]
    #[arg(long, value_name = "FILE", value_parser = parse_picture_path)]
    pub screenshot: Option<PathBuf>,

    /// Start with the debug lines on
    #[arg(long)]
    pub debug_lines: bool,

    /// Print the walker's place, heading and speed for every frame drawn
    #[arg(long)]
    pub trace: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

fn parse_size(text: &str) -> Result<Size, String> {
    let side = |digits: &str| digits.trim().parse().ok().filter(|pixels| SIDES.contains(pixels));
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(Size { width: side(width)?, height: side(height)? }))
        .ok_or_else(|| format!("give a width and a height from {} to {}, such as 640x360", SIDES.start(), SIDES.end()))
}

fn parse_place(text: &str) -> Result<Vector, &'static str> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let place = numbers.and_then(|numbers| <[f32; 3]>::try_from(numbers).ok()).map(Vector::from);
    place.filter(|place| place.is_finite()).ok_or("give three numbers, such as 4,0,-2.5")
}

fn parse_height(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|metres| (0.1..=20.0).contains(metres)).ok_or("give a number from 0.1 to 20, such as 1.2")
}

fn parse_pad_axis(text: &str) -> Result<PadAxis, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "left-x" => Ok(PadAxis::LeftX),
        "left-y" => Ok(PadAxis::LeftY),
        "right-x" => Ok(PadAxis::RightX),
        "right-y" => Ok(PadAxis::RightY),
        _ => Err("give left-x, left-y, right-x or right-y"),
    }
}

/// Refuses now what would otherwise fail only after the run.
fn parse_picture_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    if !matches!(path.extension().unwrap_or_default().to_ascii_lowercase().to_str(), Some("png" | "jpg" | "jpeg")) {
        return Err("the name must end in .png or .jpg".to_owned());
    }
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(format!("there is no folder {}", folder.display())),
        None => Ok(path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Options, clap::Error> {
        Options::try_parse_from(["viewer"].into_iter().chain(line.split(' ')))
    }

    #[test]
    fn a_size_is_width_then_height() {
        assert_eq!(parse("--size 640X360").unwrap().size, Size { width: 640, height: 360 });
    }

    #[test]
    fn a_start_and_an_axis_may_be_negative() {
        assert_eq!(parse("--level a.obj --up -Z --start -1,2,3.5").unwrap().start, Some(Vector::new(-1.0, 2.0, 3.5)));
    }

    #[test]
    fn a_bad_flag_is_refused_with_what_would_do() {
        for (line, advice) in [
            ("--size 0x100", "from 64 to 4096"),
            ("--size 640", "such as 640x360"),
            ("--scene nowhere", "course"),
            ("--preset racing", "platformer"),
            ("--scene course --level a.obj", "cannot be used with"),
            ("--level a.obj --scale -1", "such as 0.01"),
            ("--level a.obj --up w", "x, y, z"),
            ("--level a.obj --start 1,2", "three numbers"),
            ("--scale 2", "--level"),
            ("--character a.glb --clip trot=Jog", "idle, walk, run"),
            ("--character a.glb --height 180", "from 0.1 to 20"),
            ("--character a.glb --facing y", "z, -z, x, -x"),
            ("--invert up", "left-y"),
            ("--agents 100001", "100000"),
            ("--screenshot shot.txt", ".png or .jpg"),
            ("--screenshot no/such/folder/shot.png", "there is no folder no/such/folder"),
        ] {
            let message = parse(line).err().expect(line).to_string();
            assert!(message.contains(advice), "{message}");
        }
    }
}
