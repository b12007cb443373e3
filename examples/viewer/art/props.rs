//! Models that several scenes share. Those that stand on the ground have their origin there.

use super::Finish::{Glossy, Matt, Misty};
use super::palette::*;
use super::{Mesh, Model};
use fastrand::Rng;
use rapier3d::glamx::{Pose3, Vec3};

pub fn tree(random: &mut Rng) -> Model {
    let mut tree = Model::new(Mesh::drum(0.2, 2.4, 0.05).at([0.0, 0.8, 0.0]), Matt.of(EARTH));
    if random.bool() {
        for (radius, base) in [(1.4, 1.3), (1.1, 2.2), (0.75, 3.1)] {
            tree.add(Mesh::spike(radius, 1.7, 8).turned(Vec3::Y * base).at([0.0, base, 0.0]), Matt.of(LEAF));
        }
    } else {
        let leaves = Matt.of([PINK, GOLD, LEAF][random.usize(..3)]);
        for (radius, centre) in [(1.1, [0.0, 2.8, 0.0]), (0.75, [0.8, 2.3, 0.2]), (0.7, [-0.7, 2.4, -0.3])] {
            tree.add(Mesh::ball(0.25).scaled(Vec3::splat(4.0 * radius)).at(centre), leaves);
        }
    }
    tree.scaled(0.85 + 0.5 * random.f32())
}

/// About four metres long.
pub fn cloud(random: &mut Rng) -> Model {
    let mut cloud = Model::default();
    for along in [-1.5_f32, -0.8, 0.0, 0.7, 1.4] {
        let radius = (1.0 - 0.3 * along.abs()) * (0.75 + 0.35 * random.f32());
        let puff = Mesh::ball(0.25).scaled(Vec3::new(4.4, 3.2, 4.0) * radius);
        cloud.add(puff.at([along, 0.5 * radius, 0.6 * random.f32()]), Misty.of(WHITE));
    }
    cloud
}

/// A scrap of floating land, about eight metres across.
pub fn islet(random: &mut Rng) -> Model {
    let mut islet = Model::new(Mesh::drum(4.0, 0.8, 0.3).at([0.0, -0.4, 0.0]), Matt.of(GRASS))
        .with(Mesh::spike(3.9, -5.0, 7).at([0.0, -0.7, 0.0]), Matt.of(EARTH));
    for spot in [[-1.6, 0.0, 0.5], [1.5, 0.0, -0.8]] {
        islet.place(tree(random), Pose3::from_translation(spot.into()));
    }
    islet
}

/// A cube about the origin, framed in darker wood.
pub fn wooden_crate(side: f32, colour: Colour) -> Model {
    let mut model = Model::new(Mesh::rounded_box(Vec3::splat(0.92), 0.01), Matt.of(colour));
    for [along, u, v] in [[Vec3::X, Vec3::Y, Vec3::Z], [Vec3::Y, Vec3::Z, Vec3::X], [Vec3::Z, Vec3::X, Vec3::Y]] {
        for corner in [u + v, u - v, v - u, -u - v] {
            model.add(Mesh::rounded_box(along + (u + v) * 0.13, 0.012).at(corner * 0.435), Matt.of(EARTH));
        }
    }
    model.scaled(side)
}

/// About a metre long, with its nose along −Z.
pub fn paper_plane() -> Model {
    let (nose, keel) = (Vec3::new(0.0, 0.0, -0.55), Vec3::new(0.0, -0.17, 0.4));
    let halves = [-1.0, 1.0].into_iter().flat_map(|side| {
        let (fold, tip) = (Vec3::new(side * 0.06, 0.02, 0.4), Vec3::new(side * 0.42, 0.1, 0.45));
        [[nose, fold, tip], [nose, keel, fold]]
    });
    Model::new(Mesh::sheet(halves), Matt.of(WHITE))
}

/// A ball about the origin with eyes that look along −Z, to show which way it faces.
pub fn watcher(radius: f32, colour: Colour) -> Model {
    let mut model = Model::new(Mesh::ball(1.0), Glossy.of(colour));
    for side in [-1.0, 1.0] {
        model.add(Mesh::ball(0.3).at([side * 0.33, 0.2, -0.75]), Glossy.of(WHITE));
        model.add(Mesh::ball(0.16).at([side * 0.34, 0.22, -0.95]), Glossy.of(INK));
    }
    model.scaled(radius)
}

/// Rungs up the Y axis from the origin, in the XY plane.
pub fn ladder(width: f32, height: f32) -> Model {
    const RUNG_PITCH: f32 = 0.32;
    let mut ladder = Model::default();
    for side in [-0.5, 0.5] {
        ladder
            .add(Mesh::rounded_box([0.07, height, 0.08], 0.02).at([side * width, height / 2.0, 0.0]), Glossy.of(CORAL));
    }
    for rung in 1..=(height / RUNG_PITCH) as usize {
        ladder
            .add(Mesh::rounded_box([width, 0.05, 0.05], 0.02).at(Vec3::Y * RUNG_PITCH * rung as f32), Glossy.of(CREAM));
    }
    ladder
}
