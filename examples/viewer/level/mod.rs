//! The user's own level: its surface, and a place to start on it.

mod read;
mod start;

pub use start::Start;

use rapier3d::prelude::*;
use std::error::Error;
use std::path::Path;

pub struct Level {
    pub surface: TriMesh,
    pub start: Start,
}

impl Level {
    pub fn load(path: &Path) -> Result<Self, Box<dyn Error>> {
        let mesh = read::read(path)?;
        let refuse = |cause: &str| format!("cannot walk the level {}: {cause}", path.display());
        let surface = TriMesh::new(mesh.vertices, mesh.triangles).map_err(|error| refuse(&error.to_string()))?;
        let start = start::find(&surface)
            .ok_or_else(|| refuse("it has no floor 1 m wide with room to stand; export it in metres, with +Y up"))?;
        Ok(Self { surface, start })
    }
}
