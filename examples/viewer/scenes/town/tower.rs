//! A tower with a room behind a locked door, and a lift to its roof.

use super::super::folk::Folk;
use super::passage::{Layout, Passage};
use crate::art::Finish::{Glossy, Matt, Tiled};
use crate::art::palette::{CREAM, GOLD, MIST, VIOLET};
use crate::stage::{Solid, Stage};
use footwork::Error;
use rapier3d::prelude::*;

/// The middle of its floor, half its width and its height.
pub const FOOT: Vector = Vector::new(-8.0, 0.0, -3.0);
const HALF_SIDE: f32 = 2.6;
pub const HEIGHT: f32 = 4.6;
const WALL: f32 = 0.3;
const DOORWAY: Vector = Vector::new(2.0, 2.4, WALL);
const LIFT: Vector = Vector::new(2.2, 0.1, 2.4);

/// Returns the door and the lift, for [`connect`] once there is a mesh.
pub fn build(stage: &mut Stage) -> [Layout; 2] {
    let (side, inset) = (2.0 * HALF_SIDE, HALF_SIDE - WALL / 2.0);
    let (pier, height) = (HALF_SIDE - DOORWAY.x / 2.0, HEIGHT - WALL);
    let mut wall =
        |size: [f32; 3], centre: [f32; 3]| stage.fix(Solid::block(size, Matt.of(CREAM)), FOOT + Vector::from(centre));
    wall([side, height, WALL], [0.0, height / 2.0, -inset]);
    wall([DOORWAY.x, height - DOORWAY.y, WALL], [0.0, height.midpoint(DOORWAY.y), inset]);
    for sign in [-1.0, 1.0] {
        wall([WALL, height, side - 2.0 * WALL], [sign * inset, height / 2.0, 0.0]);
        wall([pier, height, WALL], [sign * (HALF_SIDE - pier / 2.0), height / 2.0, inset]);
    }
    stage.fix(Solid::block([side, WALL, side], Tiled.of(MIST)), FOOT.with_y(HEIGHT - WALL / 2.0));

    let threshold = FOOT + Vector::Z * inset;
    let shut = threshold.with_y(DOORWAY.y / 2.0);
    let leaf = Solid::block(DOORWAY.with_z(0.15), Glossy.of(VIOLET));
    let door = Layout {
        body: stage.spawn(leaf, RigidBodyBuilder::kinematic_velocity_based(), shut),
        ends: [threshold + Vector::Z * 1.6, threshold - Vector::Z * 1.6],
        stations: [shut + Vector::Y * 2.1; 2],
        rest: shut,
        middle: threshold,
    };

    let shaft = FOOT + Vector::X * (HALF_SIDE + LIFT.x / 2.0 + 0.02);
    let stations = [0.02, HEIGHT].map(|top| shaft.with_y(top - LIFT.y / 2.0));
    let lift = Layout {
        body: stage.spawn(
            Solid::block(LIFT, Glossy.of(GOLD)),
            RigidBodyBuilder::kinematic_velocity_based(),
            stations[0],
        ),
        ends: [shaft + Vector::X * 2.4, shaft.with_y(HEIGHT) - Vector::X * 2.4],
        stations,
        rest: stations[0],
        middle: shaft,
    };
    [door, lift]
}

/// Keeps the folk out of the doorway and the shaft, links the two sides of each, and gives them errands beyond.
pub fn connect(stage: &Stage, folk: &mut Folk, [door, lift]: [Layout; 2]) -> Result<[Passage; 2], Error> {
    folk.forbid(stage, Aabb::from_half_extents(door.middle, Vector::new(DOORWAY.x, 1.0, 0.6)))?;
    folk.forbid(stage, Aabb::from_half_extents(lift.middle, LIFT / 2.0 + 0.4))?;
    folk.attractions = vec![FOOT - Vector::Z, FOOT.with_y(HEIGHT) - Vector::X];
    Ok([Passage::new(folk, door)?, Passage::new(folk, lift)?])
}
