mod damage;
mod gltf_files;
pub mod model;
mod names;
mod obj_files;

use super::error::FileError;
use super::level::LevelFile;
use super::placing::Axis;
use super::*;
use rapier3d::glamx::{Vec2, Vec3};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

const SQUARE: &str = "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nf 1 2 3 4\n";

/// A temporary folder that removes itself.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("footwork-level-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let path = std::env::temp_dir().join(name);
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
    }
}

fn load(name: &str, contents: impl AsRef<[u8]>) -> Result<LevelFile, FileError> {
    read(&Scratch::new().write(name, contents))
}

#[track_caller]
fn assert_refused(result: Result<LevelFile, FileError>, cause: &str) {
    let error = result.err().expect("the level should be refused");
    let message = error.to_string();
    assert!(message.contains(cause) && message.contains(error.path.to_str().unwrap()), "{message}");
}

/// The areas of the faces that look up and of those that look down.
fn areas(mesh: &LevelFile) -> (f32, f32) {
    mesh.triangles.iter().fold((0.0, 0.0), |(up, down), triangle| {
        let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
        let area = (b - a).cross(c - a).y / 2.0;
        (up + area.max(0.0), down - area.min(0.0))
    })
}

fn read(path: &Path) -> Result<LevelFile, FileError> {
    read_level(&Source::on_disk(path), Placing::default(), Wanted::SurfaceAndLook)
}

#[track_caller]
fn assert_warns(level: &LevelFile, words: &str) {
    assert!(level.warnings.iter().any(|warning| warning.contains(words)), "{:?}", level.warnings);
}

/// A red picture.
fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(width, height, image::Rgb([255, 0, 0]))
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}
