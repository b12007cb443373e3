//! The ground, with a canal cut into it and the bridges over that.

use super::super::folk::WATER;
use super::super::island;
use super::{HALF_WIDTH, RISER, add_stairs};
use crate::art::Finish::{Liquid, Matt, Tiled};
use crate::art::Mesh;
use crate::art::palette::{CORAL, MIST, SAND, SEA, WOOD};
use crate::stage::{Solid, Stage};
use rapier3d::prelude::*;

/// The middle of the canal along z, and half its width and length.
pub const MIDDLE: f32 = -12.0;
const HALF_CANAL: f32 = 2.5;
const HALF_LENGTH: f32 = 36.0;
/// The heights of the water and of its bed.
pub const LEVEL: f32 = -0.4;
const BED: f32 = -2.4;
/// Along x. The ferry plies between the last two.
pub const BRIDGES: [f32; 3] = [-20.0, 0.0, 31.0];
const BRIDGE_STEPS: usize = 8;

pub fn build(stage: &mut Stage) {
    let (near, far, depth) = (MIDDLE + HALF_CANAL, MIDDLE - HALF_CANAL, BED - 0.5);
    for (low, high) in [
        ([-HALF_WIDTH, depth, near], [HALF_WIDTH, 0.0, HALF_WIDTH]),
        ([-HALF_WIDTH, depth, -HALF_WIDTH], [HALF_WIDTH, 0.0, far]),
        ([-HALF_WIDTH, depth, far], [-HALF_LENGTH, 0.0, near]),
        ([HALF_LENGTH, depth, far], [HALF_WIDTH, 0.0, near]),
        ([-HALF_LENGTH, depth, far], [HALF_LENGTH, BED, near]),
    ] {
        let (low, high) = (Vector::from(low), Vector::from(high));
        stage.fix(Solid::block(high - low, Tiled.of(SAND)), low.midpoint(high));
    }
    island::underside(stage, HALF_WIDTH, depth);

    let water = ColliderBuilder::cuboid(HALF_LENGTH, (LEVEL - BED) / 2.0, HALF_CANAL).sensor(true).user_data(WATER);
    stage.world.insert_collider(water.translation(Vector::new(0.0, LEVEL.midpoint(BED), MIDDLE)), None);
    let [a, b, c, d] =
        [(-1.0, near), (1.0, near), (1.0, far), (-1.0, far)].map(|(side, z)| Vector::new(side * HALF_LENGTH, LEVEL, z));
    stage.scenery.add(Mesh::sheet([[a, b, c], [a, c, d]]), Liquid.of(SEA));

    // Parapets that are too high to jump keep swimmers out of the ferry's way.
    let [_, west, east] = BRIDGES;
    for bank in [near, far] {
        stage.fix(Solid::block([east - west, 1.4, 0.3], Matt.of(MIST)), [west.midpoint(east), 0.7, bank]);
    }
    BRIDGES.into_iter().for_each(|x| add_bridge(stage, x));
}

fn add_bridge(stage: &mut Stage, x: f32) {
    let top = RISER * BRIDGE_STEPS as f32;
    stage.fix(Solid::block([5.0, 0.2, 2.0 * HALF_CANAL], Tiled.of(WOOD)), [x, top - 0.1, MIDDLE]);
    for side in [-1.0, 1.0] {
        add_stairs(stage, Vector::new(x, 0.0, MIDDLE + side * HALF_CANAL), Vector::Z * side, BRIDGE_STEPS, 5.0);
        stage.fix(Solid::block([0.2, 1.0, 2.0 * HALF_CANAL], Matt.of(CORAL)), [x + 2.4 * side, top + 0.5, MIDDLE]);
    }
}
