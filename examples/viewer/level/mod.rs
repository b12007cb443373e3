//! The user's own level: its surface, its look, and a place to start on it.

mod start;

pub use start::Start;

use crate::read::{Look, Placing, Wanted, read_level};
use rapier3d::prelude::*;
use std::error::Error;
use std::path::Path;
use std::rc::Rc;

pub struct Level {
    pub surface: TriMesh,
    /// `None` for a file that is bare geometry.
    pub look: Option<Rc<Look>>,
    pub start: Start,
    pub warnings: Vec<String>,
}

impl Level {
    /// With no `start`, it finds one.
    pub fn load(path: &Path, placing: Placing, start: Option<Vector>) -> Result<Self, Box<dyn Error>> {
        let file = read_level(path, placing, Wanted::SurfaceAndLook)?;
        let size = file.size();
        let refuse = |cause: &str| format!("cannot walk the level {}: {cause}", path.display());
        let surface = TriMesh::new(file.vertices, file.triangles).map_err(|error| refuse(&error.to_string()))?;
        let start = match start {
            Some(place) => start::under(&surface, place).ok_or_else(|| {
                let Aabb { mins, maxs } = surface.local_aabb();
                refuse(&format!("there is no floor under --start {place}; the level goes from {mins:.1} to {maxs:.1}"))
            }),
            None => start::find(&surface).ok_or_else(|| {
                refuse(&format!(
                    "it has no floor 1 m wide with room to stand, and measures {:.2} × {:.2} × {:.2} m; try --scale, --up or --start",
                    size.x, size.y, size.z
                ))
            }),
        }?;
        Ok(Self { surface, look: file.look.has_colours().then(|| Rc::new(file.look)), start, warnings: file.warnings })
    }
}
