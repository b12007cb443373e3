//! The user's own level: its surface, its look, and a place to start on it.

mod pacing;
mod sensors;
mod start;

pub use start::Start;

use crate::read::{Feature, FeatureKind, Look, Placing, Source, Wanted, read_level, warning_lines};
use rapier3d::prelude::*;
use std::cell::Cell;
use std::error::Error;
use std::rc::Rc;

pub struct Level {
    pub surface: TriMesh,
    /// Its water, ladders and ropes, each with the sensor that makes it work.
    pub features: Vec<(Feature, ColliderBuilder)>,
    /// `None` for a file that is bare geometry.
    pub look: Option<Rc<Look>>,
    /// A click moves it.
    pub start: Cell<Start>,
    /// What the user should be told of it.
    pub notes: Vec<String>,
}

impl Level {
    /// With no `start`, it finds one.
    pub fn load(source: Source, placing: Placing, start: Option<Vector>) -> Result<Self, Box<dyn Error>> {
        let file = read_level(&source, placing, Wanted::SurfaceAndLook)?;
        let size = file.size();
        let refuse = |cause: &str| format!("cannot walk the level {}: {cause}", source.path.display());
        let surface = TriMesh::new(file.vertices, file.triangles).map_err(|error| refuse(&error.to_string()))?;
        let with_sensor = |feature| sensors::sensor_of(&feature, &surface).map(|sensor| (feature, sensor));
        let features: Vec<(Feature, _)> = file.features.into_iter().filter_map(with_sensor).collect();
        let waters = features.iter().filter(|(feature, _)| feature.kind == FeatureKind::Water);
        let waters: Vec<_> = waters.map(|(_, sensor)| sensor.shape.clone()).collect();
        let start = match start {
            Some(place) => start::under(&surface, place).ok_or_else(|| {
                let Aabb { mins, maxs } = surface.local_aabb();
                refuse(&format!("there is no floor under --start {place}; the level goes from {mins:.1} to {maxs:.1}"))
            }),
            None => start::find(&surface, &waters).ok_or_else(|| {
                refuse(&format!(
                    "it has no floor 1 m wide with room to stand, and measures {:.2} × {:.2} × {:.2} m; try --scale, --up or --start",
                    size.x, size.y, size.z
                ))
            }),
        }?;
        Ok(Self {
            features,
            look: file.look.has_colours.then(|| Rc::new(file.look)),
            start: Cell::new(start),
            notes: [warning_lines(&source.path, &file.warnings), file.taken].concat(),
            surface,
        })
    }

    /// Starts from now on where `sight_line` meets a floor, if it does. Returns that start.
    pub fn start_along(&self, sight_line: Ray) -> Option<Start> {
        start::along(&self.surface, sight_line).inspect(|start| self.start.set(*start))
    }
}
