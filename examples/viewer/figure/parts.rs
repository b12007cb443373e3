//! The robot's pieces. Each has its origin at the joint that carries it, and faces −Z.

use crate::art::Finish::{Glossy, Glowing, Matt};
use crate::art::palette::*;
use crate::art::{Mesh, Model};
use rapier3d::glamx::Vec3;

pub const THIGH: f32 = 0.28;
pub const SHIN: f32 = THIGH;
pub const ANKLE_HEIGHT: f32 = 0.11;
pub const UPPER_ARM: f32 = 0.22;
pub const SCARF_LINK: f32 = 0.15;
/// From the hips.
pub const NECK: Vec3 = Vec3::new(0.0, 0.57, 0.0);

pub fn head() -> Model {
    let mut head = Model::new(Mesh::rounded_box([0.6, 0.48, 0.5], 0.17).at([0.0, 0.28, 0.0]), Glossy.of(CREAM))
        .with(Mesh::rounded_box([0.47, 0.3, 0.24], 0.115).at([0.0, 0.27, -0.155]), Glossy.of(INK))
        .with(Mesh::drum(0.012, 0.16, 0.005).at([0.0, 0.58, 0.05]), Matt.of(SLATE))
        .with(Mesh::ball(0.045).at([0.0, 0.68, 0.05]), Glowing.of(GOLD))
        .with(
            Mesh::drum(0.1, 0.68, 0.035).turned(Vec3::Z * 90_f32.to_radians()).at([0.0, 0.27, 0.0]),
            Glossy.of(ORANGE),
        );
    for side in crate::legs::SIDES {
        head.add(Mesh::rounded_box([0.065, 0.125, 0.06], 0.03).at([side * 0.1, 0.28, -0.255]), Glowing.of(AQUA));
    }
    head
}

pub fn chest() -> Model {
    Model::new(Mesh::rounded_box([0.47, 0.48, 0.35], 0.15).at([0.0, 0.31, 0.0]), Glossy.of(ORANGE))
        .with(Mesh::rounded_box([0.36, 0.2, 0.27], 0.09).at([0.0, 0.05, 0.0]), Matt.of(SLATE))
        .with(Mesh::rounded_box([0.27, 0.24, 0.1], 0.05).at([0.0, 0.29, -0.14]), Glossy.of(CREAM))
        .with(Mesh::ball(0.04).at([0.0, 0.31, -0.18]), Glowing.of(AQUA))
        .with(Mesh::rounded_box([0.3, 0.28, 0.16], 0.06).at([0.0, 0.28, 0.2]), Glossy.of(CREAM))
        .with(Mesh::hoop(0.15, 0.11).at(NECK), Matt.of(TEAL))
}

pub fn thigh() -> Model {
    Model::new(bone(0.07, THIGH), Matt.of(SLATE))
}

pub fn shin() -> Model {
    Model::new(bone(0.085, SHIN), Glossy.of(CREAM))
}

pub fn foot() -> Model {
    Model::new(Mesh::rounded_box([0.19, 0.14, 0.31], 0.06).at([0.0, 0.07 - ANKLE_HEIGHT, -0.05]), Glossy.of(ORANGE))
}

pub fn upper_arm() -> Model {
    Model::new(bone(0.05, UPPER_ARM), Matt.of(SLATE)).with(Mesh::ball(0.085), Glossy.of(CREAM))
}

pub fn forearm() -> Model {
    Model::new(bone(0.062, 0.15), Glossy.of(CREAM)).with(Mesh::ball(0.08).at([0.0, -0.22, 0.0]), Glossy.of(ORANGE))
}

pub fn scarf_link() -> Model {
    let cloth = Mesh::rounded_box([0.14, SCARF_LINK + 0.03, 0.03], 0.012);
    Model::new(cloth.at(Vec3::NEG_Y * SCARF_LINK / 2.0), Matt.of(TEAL))
}

/// A capsule that hangs from the origin.
fn bone(radius: f32, length: f32) -> Mesh {
    Mesh::drum(radius, length + 2.0 * radius, radius).at(Vec3::NEG_Y * length / 2.0)
}
