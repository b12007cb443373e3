//! The same solid, built from each kind of collider.

use rapier3d::parry::utils::Array2;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Make {
    Cuboid,
    Hull,
    Compound,
    Mesh,
}

pub const MAKES: [Make; 4] = [Make::Cuboid, Make::Hull, Make::Compound, Make::Mesh];

/// A box, given its half extents and its pose.
pub type Block = (Vector, Pose);

/// The upright box between two corners.
pub fn block(low: [Real; 3], high: [Real; 3]) -> Block {
    let (low, high) = (Vector::from(low), Vector::from(high));
    ((high - low).abs() / 2.0, Pose::from_translation((low + high) / 2.0))
}

/// A floor 200 m across, whose top is at zero.
pub fn floor() -> Block {
    block([-100.0, -1.0, -100.0], [100.0, 0.0, 100.0])
}

/// A slab whose top starts at `foot` and rises towards −Z for `length`.
pub fn ramp(foot: Vector, degrees: Real, length: Real) -> Block {
    let pose = Pose::from_parts(foot, Rotation::from_rotation_x(degrees.to_radians()));
    (v(20.0, 0.5, length / 2.0), pose.prepend_translation(v(0.0, -0.5, -length / 2.0)))
}

/// Stairs that start at z = 0, rise towards −Z and end on a long landing.
pub fn stairs(count: usize, riser: Real, tread: Real) -> Vec<Block> {
    let step = |i: usize| {
        let (near, top) = (-tread * i as Real, riser * (i + 1) as Real);
        block([-20.0, 0.0, if i + 1 == count { near - 60.0 } else { near - tread }], [20.0, top, near])
    };
    (0..count).map(step).collect()
}

pub fn turned((half, pose): Block, degrees: Real) -> Block {
    (half, Pose::from_rotation(Rotation::from_rotation_y(degrees.to_radians())) * pose)
}

pub fn cuboid_of((half, pose): Block) -> ColliderBuilder {
    ColliderBuilder::cuboid(half.x, half.y, half.z).position(pose)
}

pub fn colliders_of(make: Make, blocks: &[Block]) -> Vec<ColliderBuilder> {
    let mesh_of = |(half, pose): &Block| {
        let (corners, triangles) = Cuboid::new(*half).to_trimesh();
        (corners.into_iter().map(|corner| pose * corner).collect::<Vec<_>>(), triangles)
    };
    let cuboid = |half: &Vector| SharedShape::cuboid(half.x, half.y, half.z);
    match make {
        Make::Cuboid => blocks.iter().copied().map(cuboid_of).collect(),
        Make::Hull => blocks.iter().map(|block| ColliderBuilder::convex_hull(&mesh_of(block).0).unwrap()).collect(),
        Make::Compound => {
            vec![ColliderBuilder::compound(blocks.iter().map(|(half, pose)| (*pose, cuboid(half))).collect())]
        }
        Make::Mesh => {
            let (mut vertices, mut indices) = (Vec::new(), Vec::new());
            for (corners, triangles) in blocks.iter().map(mesh_of) {
                indices.extend(triangles.iter().map(|triangle| triangle.map(|index| index + vertices.len() as u32)));
                vertices.extend(corners);
            }
            vec![ColliderBuilder::trimesh(vertices, indices).unwrap()]
        }
    }
}

/// Square terrain centred on the origin, as a heightfield or as the same triangles in a mesh.
pub fn terrain(as_mesh: bool, cells: usize, cell: Real, height: impl Fn(Real, Real) -> Real) -> ColliderBuilder {
    let (size, points) = (cells as Real * cell, cells + 1);
    let at = |index: usize| index as Real * cell - size / 2.0;
    let heights = (0..points * points).map(|index| height(at(index / points), at(index % points))).collect();
    let field = HeightField::new(Array2::new(points, points, heights), v(size, 1.0, size));
    if as_mesh {
        let (vertices, indices) = field.to_trimesh();
        return ColliderBuilder::trimesh(vertices, indices).unwrap();
    }
    ColliderBuilder::new(SharedShape::new(field))
}

/// Unit cubes of `size` at the grid cells for which `solid` holds, within `extent` cells of the origin.
pub fn voxels(size: Real, extent: i32, solid: impl Fn(IVector) -> bool) -> ColliderBuilder {
    let range = || -extent..extent;
    let cells = range().flat_map(|x| range().flat_map(move |y| range().map(move |z| IVector::new(x, y, z))));
    ColliderBuilder::voxels(Vector::splat(size), &cells.filter(|cell| solid(*cell)).collect::<Vec<_>>())
}
