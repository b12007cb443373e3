//! The dry part of the run: a ledge to move along, a tower with ladders, a shaft and a diving board.

use super::{LADDER_THICKNESS, SMOOTH, block, ladder, lagoon, lip};
use crate::art::Finish::{Glossy, Matt, Tiled};
use crate::art::palette::*;
use crate::scenes::island;
use crate::stage::Stage;
use fastrand::Rng;

pub const TERRACE: f32 = 3.9;
pub const TOWER: f32 = 9.0;
pub const SUMMIT: f32 = 15.0;
/// How far the shaft's walls are from its middle.
const SHAFT: f32 = 1.25;

pub fn build(stage: &mut Stage) {
    block(stage, [-8.0, lagoon::BED, 6.0], [8.0, 0.0, lagoon::NEAR], Tiled.of(GRASS));
    let random = &mut Rng::with_seed(2);
    for foot in [[-7.0, 0.0, 7.5], [6.8, 0.0, 8.0]] {
        stage.fix(island::tree(random, 1.0), foot);
    }
    terrace(stage);
    tower(stage);
    shaft(stage);
}

/// Its lip is in reach only from the plinth, and there a parapet leaves no room to get up.
fn terrace(stage: &mut Stage) {
    block(stage, [-5.0, lagoon::BED, -4.0], [5.0, TERRACE, 6.0], Tiled.of(SAND));
    lip(stage, [-5.0, 5.0], TERRACE, 6.0, GOLD);
    block(stage, [-4.6, 0.0, 6.0], [-2.4, 1.2, 8.5], Tiled.of(TEAL));
    let parapet = block(stage, [-5.0, TERRACE, 5.3], [-0.5, TERRACE + 1.6, 5.85], Glossy.of(ICE));
    stage.world.colliders[parapet].user_data = SMOOTH;
    stage.label("Jump to the ledge, and move along it", [-2.5, 3.0, 6.3]);
}

fn tower(stage: &mut Stage) {
    block(stage, [-3.75, lagoon::BED, -11.0], [3.75, TOWER, -4.0], Tiled.of(MIST));
    lip(stage, [-3.75, 3.75], TOWER, -4.0, GOLD);
    stage.fix(ladder(TOWER + 0.9 - TERRACE), [0.0, TERRACE, -4.0 + LADDER_THICKNESS / 2.0]);
    // This one is the way back from the water.
    stage.fix(ladder(TERRACE + 2.0), [4.4, -2.0, -4.0 - LADDER_THICKNESS / 2.0]);
    stage.label("Ladder", [1.3, TERRACE + 2.0, -3.8]);
}

fn shaft(stage: &mut Stage) {
    block(stage, [-3.75, TOWER, -10.5], [-SHAFT, SUMMIT, -7.5], Tiled.of(VIOLET));
    block(stage, [SHAFT, TOWER, -10.5], [3.75, SUMMIT, -7.5], Tiled.of(VIOLET));
    let back = block(stage, [-3.75, TOWER, -11.0], [3.75, SUMMIT - 0.3, -10.5], Glossy.of(ICE));
    stage.world.colliders[back].user_data = SMOOTH;
    block(stage, [-3.75, SUMMIT - 0.3, -12.5], [3.75, SUMMIT, -10.5], Matt.of(WOOD));
    block(stage, [-0.7, SUMMIT - 0.15, -15.0], [0.7, SUMMIT, -12.5], Matt.of(CORAL));
    stage.label("Jump from wall to wall", [0.0, TOWER + 2.6, -7.6]);
}
