//! The connected parts of a triangle mesh, and which of them are closed.

use std::sync::{Arc, OnceLock};

use rapier3d::prelude::*;
use rustc_hash::FxHashMap;

use crate::geometry::tree::corners_of;

/// They are found when they are first asked for, and kept from one bake to the next while the shape stays the same.
#[derive(Clone, Default)]
pub(super) struct SharedParts(Arc<OnceLock<Parts>>);

struct Parts {
    of_triangle: Vec<u32>,
    parts: Vec<Part>,
}

#[derive(Clone, Copy)]
pub(super) struct Part {
    /// In the mesh's own frame.
    pub bounds: Aabb,
    /// Whether it has no open edge, and faces outwards.
    pub is_closed: bool,
}

impl SharedParts {
    pub fn part_with(&self, mesh: &TriMesh, triangle: u32) -> Part {
        let found = self.0.get_or_init(|| parts_of(mesh));
        found.parts[found.of_triangle[triangle as usize] as usize]
    }
}

fn parts_of(mesh: &TriMesh) -> Parts {
    let count = mesh.indices().len();
    let mut parts: Vec<usize> = (0..count).collect();
    let part_of = |parts: &mut [usize], mut triangle: usize| {
        while parts[triangle] != triangle {
            parts[triangle] = parts[parts[triangle]];
            triangle = parts[triangle];
        }
        triangle
    };
    // For each edge, a triangle that has it, and how many more go along it one way than the other.
    let mut edges = FxHashMap::with_capacity_and_hasher(2 * count, Default::default());
    for triangle in 0..count {
        // Adding zero makes minus zero the same.
        let [a, b, c] = corners_of(mesh, triangle as u32).map(|corner| (corner + 0.0).to_array().map(Real::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let (first, balance) = edges.entry((from.min(to), from.max(to))).or_insert((triangle, 0));
            *balance += from.cmp(&to) as i32;
            let [joined, to_part] = [triangle, *first].map(|it| part_of(&mut parts, it));
            parts[joined] = to_part;
        }
    }
    let (mut of_triangle, mut indices, mut found) = (Vec::new(), FxHashMap::default(), Vec::new());
    for triangle in 0..count {
        let (root, corners) = (part_of(&mut parts, triangle), corners_of(mesh, triangle as u32));
        let index = *indices.entry(root).or_insert(found.len());
        found.resize(found.len().max(index + 1), (Aabb::new_invalid(), 0.0));
        let ([a, b, c], (bounds, volume)) =
            (corners.map(|it| it - corners_of(mesh, root as u32)[0]), &mut found[index]);
        *volume += a.dot(b.cross(c));
        corners.into_iter().for_each(|corner| bounds.take_point(corner.into()));
        of_triangle.push(index as u32);
    }
    for (triangle, _) in edges.into_values().filter(|(_, balance)| *balance != 0) {
        found[of_triangle[triangle] as usize].1 = 0.0;
    }
    let parts = found.into_iter().map(|(bounds, volume)| Part { bounds, is_closed: volume > 0.0 }).collect();
    Parts { of_triangle, parts }
}
