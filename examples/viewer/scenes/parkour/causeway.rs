//! The run beyond the beach: a bar, a wall over a pit, a hurdle, a window, a face to climb, a rope and a zip line.

use super::{CLIMBING_FACE, LADDER_THICKNESS, ROPE, SMOOTH, ZIP_LINE, block, ladder, lagoon, lip};
use crate::art::Finish::{Glossy, Matt, Tiled};
use crate::art::palette::*;
use crate::art::{Mesh, Sketch};
use crate::player::Player;
use crate::stage::Stage;
use fastrand::Rng;
use footwork::WalkerState;
use rapier3d::prelude::*;

pub const DECK: f32 = lagoon::BEACH;
pub const HEIGHTS: f32 = DECK + 6.0;
/// The floor under the gaps, from which ladders lead back.
const PIT: f32 = DECK - 3.6;
const HALF_WIDTH: f32 = 3.0;
const ROPE_TOP: Vector = Vector::new(0.0, HEIGHTS + 7.5, -106.0);
const ROPE_LENGTH: f32 = 7.0;
const HANDLE_LENGTH: Real = 0.22;
const ZIP_LINE_ENDS: [Vector; 2] = [Vector::new(0.0, HEIGHTS + 2.9, -115.0), Vector::new(0.0, DECK + 3.0, -138.0)];

pub fn build(stage: &mut Stage) {
    block(stage, [-8.0, lagoon::BED, -150.0], [8.0, PIT, -64.0], Tiled.of(GRASS));
    let stretches = [
        (-64.0, -74.0, DECK),
        (-82.0, -96.0, DECK),
        (-96.2, -102.0, HEIGHTS),
        (-110.0, -116.0, HEIGHTS),
        (-132.0, -150.0, DECK),
    ];
    for (near, far, top) in stretches {
        block(stage, [-HALF_WIDTH, PIT, far], [HALF_WIDTH, top, near], Tiled.of(CREAM));
        lip(stage, [-HALF_WIDTH, HALF_WIDTH], top, near, GOLD);
    }
    for (_, far, top) in [0, 2, 3].map(|index| stretches[index]) {
        stage.fix(ladder(top + 0.9 - PIT), [-2.2, PIT, far - LADDER_THICKNESS / 2.0]);
    }
    gateway(stage, -68.0, [0.0, 1.2], 2.6);
    stage.label("Crouch at a run to slide", [0.0, DECK + 2.0, -67.8]);
    block(stage, [1.0, PIT, -83.0], [1.5, DECK + 4.5, -72.0], Tiled.of(TEAL));
    stage.label("Jump, and steer a little into the wall", [1.0, DECK + 3.0, -76.0]);
    block(stage, [-HALF_WIDTH, DECK, -87.4], [HALF_WIDTH, DECK + 0.9, -87.0], Matt.of(CORAL));
    stage.label("Jump at a run to vault", [0.0, DECK + 1.6, -87.0]);
    gateway(stage, -92.0, [0.9, 2.2], 1.0);
    climbing_face(stage);
    lines(stage);
}

/// A wall across the way at `z`, with an opening between two heights.
fn gateway(stage: &mut Stage, z: f32, [sill, lintel]: [f32; 2], half_opening: f32) {
    let spans = [
        ([-HALF_WIDTH, -half_opening], [0.0, 3.0]),
        ([half_opening, HALF_WIDTH], [0.0, 3.0]),
        ([-half_opening, half_opening], [lintel, 3.0]),
        ([-half_opening, half_opening], [-0.1, sill - 0.001]),
    ];
    for (index, ([left, right], [low, high])) in spans.into_iter().enumerate() {
        let part = block(stage, [left, DECK + low, z - 0.3], [right, DECK + high, z], Glossy.of(VIOLET));
        stage.world.colliders[part].user_data = if index < 3 { SMOOTH } else { 0 };
    }
}

fn climbing_face(stage: &mut Stage) {
    let face = block(stage, [-HALF_WIDTH, PIT, -96.2], [HALF_WIDTH, HEIGHTS, -96.0], Matt.of(EARTH));
    stage.world.colliders[face].user_data = CLIMBING_FACE;
    let random = &mut Rng::with_seed(3);
    for index in 0..60 {
        let place = Vector::new(5.4 * (random.f32() - 0.5), DECK + 0.4 + 0.09 * index as f32, -96.0);
        stage.scenery.add(Mesh::ball(0.08).at(place), Matt.of(bright(index)));
    }
    stage.label("Push to climb", [-1.8, DECK + 3.6, -95.8]);
}

fn lines(stage: &mut Stage) {
    let rope =
        ColliderBuilder::capsule_y(ROPE_LENGTH / 2.0, 0.02).translation(ROPE_TOP - Vector::Y * (ROPE_LENGTH / 2.0));
    stage.world.insert_collider(rope.sensor(true).user_data(ROPE), None);
    stage.label("Jump to the rope, and again to let go", [0.0, HEIGHTS + 4.5, ROPE_TOP.z]);

    let [top, bottom] = ZIP_LINE_ENDS;
    let pose =
        Pose::from_parts(top.midpoint(bottom), Rotation::from_rotation_arc(Vector::Y, (top - bottom).normalize()));
    let cable = ColliderBuilder::capsule_y(top.distance(bottom) / 2.0, 0.02).position(pose);
    stage.world.insert_collider(cable.sensor(true).user_data(ZIP_LINE), None);
    stage.label("Zip line", top + Vector::Y * 0.6);
    for end in [ROPE_TOP, top, bottom] {
        block(stage, [-4.2, end.y, end.z - 0.12], [4.2, end.y + 0.24, end.z + 0.12], Matt.of(WOOD));
        for x in [-4.0, 4.0] {
            block(stage, [x - 0.12, PIT, end.z - 0.12], [x + 0.12, end.y, end.z + 0.12], Matt.of(WOOD));
        }
    }
}

/// The rope's sensor stays where it is, so the rope is drawn to whoever holds it.
pub fn sketch_lines(player: &Player, sketch: &mut Sketch) {
    let hands = player.feet() + Vector::Y * player.hero.walker.height();
    // The sensor is where a rider's hands go, on a handle that hangs under the cable.
    let handle = Vector::Y * HANDLE_LENGTH;
    let [top, bottom] = ZIP_LINE_ENDS.map(|end| end + handle);
    let is_riding = player.hero.walker.state() == WalkerState::Zipping;
    // Behind a rider, the cable would pass through the camera.
    sketch.line(if is_riding { (hands + handle).move_towards(top, 2.0) } else { top }, bottom, INK, 4.0);
    if is_riding {
        sketch.line(hands, hands + handle, PEAT, 6.0);
    }
    let held = player.parkour().ropes.anchor().map(|_| hands);
    let bend = held.unwrap_or(ROPE_TOP);
    sketch.line(ROPE_TOP, bend, PEAT, 5.0);
    sketch.line(bend, bend - Vector::Y * (ROPE_LENGTH - bend.distance(ROPE_TOP)), PEAT, 5.0);
}
