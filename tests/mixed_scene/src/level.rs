//! What stands still. It is built with no trigonometry, as the standard library's differs between targets.

use footwork::Surface;
use rapier3d::prelude::*;

/// Along x, the lanes that lead to a ladder, a ledge, a high wall, a pool, stairs and rough ground.
pub const LANES: [Real; 6] = [-7.5, -4.5, -1.5, 1.5, 4.5, 7.5];

const POOL: u128 = 1;

pub fn surface_of(_: ColliderHandle, collider: &Collider) -> Surface {
    match collider.is_sensor() {
        true if collider.user_data == POOL => Surface::water(),
        true => Surface::ladder(),
        false => Surface::default(),
    }
}

fn block(low: [Real; 3], high: [Real; 3]) -> ColliderBuilder {
    let bounds = Aabb::new(low.into(), high.into());
    let half = bounds.half_extents();
    ColliderBuilder::cuboid(half.x, half.y, half.z).translation(bounds.center())
}

fn rough_ground() -> ColliderBuilder {
    let vertices = (0..5_u8).flat_map(|row| (0..3_u8).map(move |column| (row, column))).map(|(row, column)| {
        let height = 0.1 * Real::from(row * (column + 2) % 4);
        Vector::new(LANES[5] - 1.0 + Real::from(column), height, -1.0 - Real::from(row))
    });
    let cells = (0..4).flat_map(|row| [3 * row, 3 * row + 1]);
    let triangles = cells.flat_map(|first| [[first, first + 1, first + 3], [first + 1, first + 4, first + 3]]);
    ColliderBuilder::trimesh(vertices.collect(), triangles.collect()).expect("the mesh has triangles")
}

pub fn colliders() -> Vec<ColliderBuilder> {
    let across_lane =
        |lane: usize, top: Real, near: Real| block([LANES[lane] - 1.0, 0.0, -5.0], [LANES[lane] + 1.0, top, near]);
    let mut colliders = vec![
        block([-9.0, -1.0, -6.0], [9.0, 0.0, 9.0]),
        block([-9.0, 0.0, -6.0], [9.0, 12.0, -5.0]),
        across_lane(0, 4.0, -1.0),
        block([LANES[0] - 0.4, 0.0, -1.0], [LANES[0] + 0.4, 4.0, -0.9]).sensor(true),
        across_lane(1, 2.9, -1.0),
        across_lane(2, 9.0, -1.0),
        across_lane(3, 3.0, -0.5).sensor(true).user_data(POOL),
        rough_ground(),
    ];
    colliders.extend((1..=8_u8).map(Real::from).map(|step| across_lane(4, 0.18 * step, -1.0 - 0.28 * step)));
    // Only a mesh leads navigators round a wall.
    if cfg!(feature = "determinism") {
        colliders.push(block([-2.0, 0.0, 4.9], [2.0, 2.0, 5.1]));
    }
    colliders
}
