//! Ground that stays as it is, and the surfaces and volumes on it.

use super::*;

pub fn floor_and_walls(world: &mut PhysicsWorld, rng: &mut Rng) {
    let edge = HALF_WIDTH + 3.0;
    let floor = match rng.u8(..4) {
        0 => ColliderBuilder::new(SharedShape::new(HalfSpace::new(Vector::Y))),
        1 => cuboid_of(block([-edge, -2.0, -edge], [edge, 0.0, edge])),
        kind => terrain(kind == 2, 10, edge / 5.0, |_, _| 0.0),
    };
    world.insert_collider(floor, None);
    for degrees in [0.0, 90.0, 180.0, 270.0] {
        let wall = turned(block([-edge, -2.0, edge - 1.0], [edge, 200.0, edge + 1.0]), degrees);
        world.insert_collider(cuboid_of(wall), None);
    }
}

pub fn stairs(plot: &mut Plot<'_>) {
    let (riser, tread) = (plot.between(0.1, 0.38), plot.between(0.2, 0.55));
    let step = |index: Real| block([-2.0, 0.0, 3.0 - tread * index], [2.0, riser * (index + 1.0), -3.0]);
    plot.add_blocks(&(0..8).map(|index| step(index as Real)).collect::<Vec<_>>());
}

pub fn slopes(plot: &mut Plot<'_>) {
    for (x, low, high) in [(-1.5, 5.0, 48.0), (1.5, 40.0, 80.0)] {
        let (half, pose) = ramp(v(x, 0.0, 2.5), plot.between(low, high), 5.0);
        if plot.rng.u8(..4) == 0 {
            plot.lay(cuboid_of((half.with_x(1.5), pose)), Surface::default().with_traction(2.0));
        } else {
            plot.add_blocks(&[(half.with_x(1.5), pose)]);
        }
    }
}

pub fn low_roof(plot: &mut Plot<'_>) {
    let (height, thickness) = (plot.between(0.55, 2.3), plot.between(0.05, 0.6));
    plot.add_blocks(&[block([-3.0, height, -3.0], [3.0, height + thickness, 3.0])]);
}

pub fn rough(plot: &mut Plot<'_>) {
    let (a, b) = (plot.rng.f32(), plot.rng.f32());
    let hills =
        |x: Real, z: Real| (0.2 + 0.6 * a) * ((1.0 + b) * x).sin() * (1.5 * z).sin() + 0.7 - 0.12 * (x * x + z * z);
    let collider = match plot.rng.u8(..3) {
        0 => voxels(0.3 + 0.3 * a, 5, |cell| (0..(cell.x * 7 + cell.z * 3).rem_euclid(3)).contains(&cell.y)),
        kind => terrain(kind == 1, 14, 0.5, hills),
    };
    plot.add(collider);
}

pub fn round_shapes(plot: &mut Plot<'_>) {
    for corner in [v(-2.0, 0.0, -2.0), v(2.0, 0.0, -2.0), v(-2.0, 0.0, 2.0), v(2.0, 0.0, 2.0)] {
        let (a, b) = (plot.between(0.2, 1.1), plot.between(0.2, 1.1));
        let shape = match plot.rng.u8(..5) {
            0 => ColliderBuilder::ball(a + 0.3),
            1 => ColliderBuilder::capsule_x(a, 0.6 * b),
            2 => ColliderBuilder::cylinder(a, b),
            3 => ColliderBuilder::cone(a, b),
            _ => ColliderBuilder::round_cuboid(a, 0.5 * b, b, 0.1),
        };
        let tilt = any_direction(plot.rng) * plot.between(0.0, 1.0);
        plot.add(shape.position(Pose::new(corner, tilt)));
    }
}

pub fn ice_mud_and_belt(plot: &mut Plot<'_>) {
    let belt = plot.pose.rotation * Vector::Z * plot.between(1.0, 5.0);
    let plain = Surface::default();
    let surfaces = [plain.with_traction(2.0), plain.with_velocity(belt), plain.with_speed_factor(0.3)];
    for (x, surface) in [-3.3, -1.1, 1.1].into_iter().zip(surfaces) {
        plot.lay(cuboid_of(block([x, -0.5, -3.3], [x + 2.2, 0.05, 3.3])), surface);
    }
}

pub fn wind(plot: &mut Plot<'_>) {
    let velocity = any_direction(plot.rng) * plot.between(2.0, 8.0);
    let air = cuboid_of(block([-3.0, 0.0, -3.0], [3.0, 5.0, 3.0])).sensor(true);
    plot.lay(air, Surface::default().with_velocity(velocity));
    plot.add_blocks(&[block([-1.0, 0.0, -1.0], [1.0, 0.9, 1.0])]);
}

/// Water has no need of walls, so walkers can also wade in from the side.
pub fn pool(plot: &mut Plot<'_>) {
    let (depth, bank) = (plot.between(0.6, 3.5), plot.between(0.0, 0.8));
    let current = if plot.rng.bool() { bearing(plot.between(0.0, 360.0)) } else { Vector::ZERO };
    let water = cuboid_of(block([-3.3, -0.5, -2.0], [3.3, depth, 3.3])).sensor(true);
    plot.lay(water, Surface::water().with_velocity(current));
    plot.add_blocks(&[block([-3.3, 0.0, -3.3], [3.3, depth + bank, -2.0])]);
}

pub fn tower_with_ladder(plot: &mut Plot<'_>) {
    let height = plot.between(2.0, 6.0);
    plot.add_blocks(&[block([-2.0, 0.0, -2.0], [2.0, height, 2.0])]);
    for degrees in [0.0, 180.0] {
        let ladder = turned(block([-1.0, 0.0, 2.0], [1.0, height, 2.1]), degrees);
        plot.lay(cuboid_of(ladder).sensor(true), Surface::ladder());
    }
}
