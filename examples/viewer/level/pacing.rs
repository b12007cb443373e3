//! Finding how much of a level can be walked over from a place, by rays.

use rapier3d::glamx::IVec3;
use rapier3d::parry::query::RayCast;
use rapier3d::prelude::*;
use std::collections::{HashSet, VecDeque};

/// In metres.
const PACE: f32 = 0.5;
const HEADROOM: f32 = 1.9;
pub const KNEE: Vector = Vector::new(0.0, 0.45, 0.0);
/// A region is explored as far as this many cells, each a pace across. It is then as good as any larger one.
const MOST_CELLS: usize = 4000;
/// One in so many of its cells is looked over and under.
const SAMPLING: usize = 7;
/// A roof counts for this share of its size, and a sealed room for this.
const ROOF_WORTH: f32 = 0.1;
const SEALED_WORTH: f32 = 0.25;

fn cast(mesh: &TriMesh, from: Vector, direction: Vector, reach: f32) -> Option<f32> {
    mesh.cast_local_ray(&Ray::new(from, direction), reach, false)
}

/// The floor a pace along the level unit vector `way`, unless there is a wall, a drop or a low roof.
pub fn pace(mesh: &TriMesh, from: Vector, way: Vector) -> Option<Vector> {
    let ahead = from + KNEE + way * PACE;
    let floor = ahead - Vector::Y * cast(mesh, ahead, Vector::NEG_Y, 2.0 * KNEE.y)?;
    let blocked = cast(mesh, from + KNEE, way, PACE).or_else(|| cast(mesh, ahead, Vector::Y, HEADROOM - KNEE.y));
    blocked.is_none().then_some(floor)
}

/// Floor that is joined by walking.
pub struct Region {
    cells: HashSet<IVec3>,
    /// How good it is to start in: its size, but less for a roof, or for a room with no way into the open.
    pub worth: f32,
}

impl Region {
    pub fn round(mesh: &TriMesh, start: Vector) -> Self {
        let (mut cells, mut places, mut next) = (HashSet::from([cell_of(start)]), Vec::new(), VecDeque::from([start]));
        while let Some(place) = next.pop_front().filter(|_| places.len() < MOST_CELLS) {
            places.push(place);
            for way in [Vector::X, Vector::Z, Vector::NEG_X, Vector::NEG_Z] {
                if !cells.contains(&cell_of(place + way * PACE)) {
                    next.extend(pace(mesh, place, way).filter(|floor| cells.insert(cell_of(*floor))));
                }
            }
        }
        let share = |holds: &dyn Fn(Vector) -> bool| {
            let samples = || places.iter().step_by(SAMPLING);
            samples().filter(|place| holds(**place)).count() as f32 / samples().count() as f32
        };
        let is_covered = |place: Vector| cast(mesh, place + KNEE, Vector::Y, f32::MAX).is_some();
        // What a ray meets first from within a thick slab is the underside of that.
        let is_over_floor = |place: Vector| {
            let (top, ray) = (place - Vector::Y * HEADROOM, |from| Ray::new(from, Vector::NEG_Y));
            let hit = mesh.cast_local_ray_and_get_normal(&ray(top), f32::MAX, false);
            hit.is_some_and(|hit| {
                !mesh.is_backface(hit.feature)
                    || cast(mesh, top - KNEE - Vector::Y * hit.time_of_impact, Vector::NEG_Y, f32::MAX).is_some()
            })
        };
        let factor = if share(&|place| !is_covered(place) && is_over_floor(place)) > 0.6 {
            ROOF_WORTH
        } else if share(&is_covered) == 1.0 {
            SEALED_WORTH
        } else {
            1.0
        };
        Self { worth: factor * places.len() as f32, cells }
    }

    pub fn has(&self, place: Vector) -> bool {
        self.cells.contains(&cell_of(place))
    }
}

/// Two floors in one cell would leave no headroom.
fn cell_of(place: Vector) -> IVec3 {
    (place / Vector::new(PACE, 0.5 * HEADROOM, PACE)).round().as_ivec3()
}
