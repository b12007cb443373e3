//! The floating land that most scenes stand on.

use crate::art::Finish::{Matt, Tiled};
use crate::art::palette::{CREAM, Colour, EARTH};
use crate::art::{Mesh, props};
use crate::stage::{Solid, Stage};
use fastrand::Rng;
use rapier3d::prelude::*;
use std::f32::consts::TAU;

/// The widest that one collider of the ground may be. Rapier slows when very many bodies are over one collider.
const WIDEST_SLAB: f32 = 64.0;

/// A square of level ground at height zero, reaching `half_width` from the origin, with nothing to stop a fall.
pub fn ground(stage: &mut Stage, half_width: f32, colour: Colour) {
    let width = 2.0 * half_width;
    let slabs = (width / WIDEST_SLAB).ceil() as usize;
    let half_slab = half_width / slabs as f32;
    let centre = |index: usize| (2 * index + 1) as f32 * half_slab - half_width;
    for index in 0..slabs * slabs {
        let centre = Vector::new(centre(index % slabs), -0.5, centre(index / slabs));
        stage.world.insert_collider(ColliderBuilder::cuboid(half_slab, 0.5, half_slab).translation(centre), None);
    }

    let layer = |extra: f32, top: f32, depth: f32| {
        Mesh::rounded_box([width + extra, depth, width + extra], 0.08).at(Vector::Y * (top - depth / 2.0))
    };
    stage.scenery.add(layer(0.0, 0.0, 0.5), Tiled.of(colour));
    stage.scenery.add(layer(0.3, -0.3, 0.7), Matt.of(CREAM));
    underside(stage, half_width, -0.9);
}

/// The earth that hangs under an island, from the height `top`.
pub fn underside(stage: &mut Stage, half_width: f32, top: f32) {
    let root = Mesh::spike(1.38 * half_width, -0.7 * half_width, 4).turned(Vector::Y * TAU / 8.0);
    stage.scenery.add(root.at(Vector::Y * top), Matt.of(EARTH));
}

/// Trees near the edges of the ground, and clouds and islets beyond them.
pub fn countryside(stage: &mut Stage, half_width: f32) {
    let random = &mut Rng::with_seed(5);
    for index in 0..36 {
        let outwards = bearing(index as f32 / 36.0 + 0.012 * random.f32());
        let foot = outwards / outwards.abs().max_element() * (half_width - 1.5 - 3.0 * random.f32());
        stage.fix_posed(tree(random, 1.0), Pose::new(foot, Vector::Y * TAU * random.f32()));
    }
    for index in 0..9 {
        let place = bearing((index as f32 + 0.55) / 9.0) * (half_width + 35.0 + 35.0 * random.f32());
        stage.scenery.place(props::islet(random), Pose::from_translation(place.with_y(2.0 + 12.0 * random.f32())));
    }
    clouds(stage, Vector::ZERO, half_width);
}

/// A ring of clouds, well clear of a `radius` about `centre`.
pub fn clouds(stage: &mut Stage, centre: Vector, radius: f32) {
    let random = &mut Rng::with_seed(3);
    for index in 0..26 {
        let turns = (index as f32 + random.f32()) / 26.0;
        let height = [-24.0, 14.0][index % 2] + 20.0 * random.f32();
        let place = centre + (bearing(turns) * (radius + 70.0 + 60.0 * random.f32())).with_y(height);
        let cloud = props::cloud(random).scaled(3.5 + 4.0 * random.f32());
        stage.scenery.place(cloud, Pose::new(place, Vector::Y * TAU * turns));
    }
}

/// Only its trunk is solid.
pub fn tree(random: &mut Rng, scale: f32) -> Solid {
    Solid { collider: ColliderBuilder::capsule_y(2.0 * scale, 0.22 * scale), model: props::tree(random).scaled(scale) }
}

/// The level direction that is some share of a full turn to the left of −Z.
pub fn bearing(turns: f32) -> Vector {
    Rotation::from_rotation_y(TAU * turns) * Vector::NEG_Z
}
