//! A simpler cousin of the player's robot, with few triangles, for crowds.

use super::Finish::{Glossy, Glowing, Matt};
use super::palette::{INK, SLATE, WHITE};
use super::{Mesh, Model};
use rapier3d::glamx::Vec3;

/// The length of a thigh, and of a shin.
pub const BONE: f32 = 0.31;
/// From the middle of a sole to its ankle.
pub const ANKLE: Vec3 = Vec3::new(0.0, 0.08, 0.04);
pub const LEG: f32 = 2.0 * BONE + ANKLE.y;
pub const HIP_WIDTH: f32 = 0.24;
pub const FOOT: f32 = 0.26;

/// All but the legs, with its origin on the ground.
pub fn trunk() -> Model {
    let mut model = Model::new(Mesh::drum(0.26, 0.62, 0.2).at([0.0, 0.91, 0.0]), Glossy.of(WHITE))
        .with(Mesh::rounded_box([0.56, 0.48, 0.5], 0.11).at([0.0, 1.47, 0.0]), Glossy.of(WHITE))
        .with(Mesh::rounded_box([0.42, 0.26, 0.1], 0.045).at([0.0, 1.47, -0.22]), Glossy.of(INK));
    for side in [-1.0, 1.0] {
        model.add(Mesh::rounded_box([0.07, 0.12, 0.04], 0.015).at([side * 0.09, 1.47, -0.26]), Glowing.of(WHITE));
    }
    model
}

/// It hangs from the origin.
pub fn bone() -> Model {
    Model::new(Mesh::rounded_box([0.13, BONE + 0.08, 0.13], 0.03).at(Vec3::NEG_Y * BONE / 2.0), Matt.of(SLATE))
}

/// Its origin is the middle of its sole.
pub fn shoe() -> Model {
    Model::new(Mesh::rounded_box([0.17, 0.11, FOOT], 0.03).at(Vec3::Y * 0.055), Glossy.of(WHITE))
}
