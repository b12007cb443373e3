//! The parts of the course that stand still.

use crate::art::Finish::{Matt, Tiled};
use crate::art::palette::*;
use crate::art::{Mesh, Model};
use crate::stage::{Solid, Stage};
use rapier3d::prelude::*;

/// The height of the terrace and the tower, which the beam and the moving platform join.
pub const TERRACE_HEIGHT: f32 = 2.4;
/// The height of the deck, which the lift and the one-way platforms lead to.
pub const DECK_HEIGHT: f32 = 4.0;
/// The terrace, the tower and the deck stand in a row, with their middles at this Z.
pub const ROW: f32 = -11.0;
const ROW_DEPTH: f32 = 4.0;
const ROW_FRONT: f32 = ROW + ROW_DEPTH / 2.0;

pub fn build(stage: &mut Stage) {
    for (x, width, height) in [(-10.5, 14.0, TERRACE_HEIGHT), (5.0, 4.0, TERRACE_HEIGHT), (12.0, 4.0, DECK_HEIGHT)] {
        stage.fix(Solid::block([width, height, ROW_DEPTH], Tiled.of(CREAM)), [x, height / 2.0, ROW]);
    }
    stage.fix(Solid::block([6.5, 0.2, 0.25], Matt.of(CORAL)), [-0.25, TERRACE_HEIGHT - 0.1, ROW]);
    stage.label("Beam", [-0.25, TERRACE_HEIGHT + 0.6, ROW]);
    ramps(stage);
    stairs(stage);
    tunnel(stage);
}

fn ramps(stage: &mut Stage) {
    for (degrees, x, colour) in [(15.0, -16.2, TEAL), (30.0, -13.4, GOLD), (45.0, -10.6, ORANGE), (60.0, -7.8, CORAL)] {
        let run = TERRACE_HEIGHT / f32::to_radians(degrees).tan();
        let end = |x: f32| [[x, 0.0, 0.0], [x, TERRACE_HEIGHT, 0.0], [x, 0.0, run]].map(Vector::from);
        let Some(collider) = ColliderBuilder::convex_hull([end(-1.3), end(1.3)].as_flattened()) else { continue };
        let Some((corners, faces)) = collider.shape.as_convex_polyhedron().map(|hull| hull.to_trimesh()) else {
            continue;
        };
        let mesh = Mesh::faceted(faces.iter().map(|face| face.map(|index| corners[index as usize])));
        stage.fix(Solid { collider, model: Model::new(mesh, Tiled.of(colour)) }, [x, 0.0, ROW_FRONT]);
        stage.label(format!("{degrees}°"), [x, TERRACE_HEIGHT + 0.5, ROW_FRONT]);
    }
}

fn stairs(stage: &mut Stage) {
    const STEPS: usize = 8;
    const TREAD: f32 = 0.5;
    for from_top in 0..STEPS {
        let height = TERRACE_HEIGHT * (STEPS - from_top) as f32 / STEPS as f32;
        let step = Solid::block([2.6, height, TREAD], Matt.of([BLUE, MIST][from_top % 2]));
        stage.fix(step, [-4.9, height / 2.0, ROW_FRONT + TREAD * (from_top as f32 + 0.5)]);
    }
    stage.label("Stairs", [-4.9, TERRACE_HEIGHT + 0.5, ROW_FRONT]);
}

fn tunnel(stage: &mut Stage) {
    const HEADROOM: f32 = 1.3;
    let floor = Vector::new(-1.0, 0.0, -3.5);
    for side in [-1.0, 1.0] {
        let wall = Solid::block([0.3, HEADROOM, 4.0], Matt.of(CREAM));
        stage.fix(wall, floor + Vector::new(side * 1.1, HEADROOM / 2.0, 0.0));
    }
    stage.fix(Solid::block([2.8, 0.25, 4.2], Tiled.of(VIOLET)), floor + Vector::Y * (HEADROOM + 0.125));
    stage.label("Low tunnel", floor + Vector::new(0.0, HEADROOM + 0.7, 1.5));
}
