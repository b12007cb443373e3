//! Cuts a polygon, concave or not, into triangles.

use earcut::Earcut;
use rapier3d::math::Vector;

/// The triangles keep the polygon's winding.
pub(super) fn triangulate(corners: &[Vector]) -> Vec<[u32; 3]> {
    if corners.len() == 3 {
        return vec![[0, 1, 2]];
    }
    // Measuring from one corner keeps precision far from the origin.
    let offsets: Vec<_> = corners.iter().map(|corner| corner - corners[0]).collect();
    let normal: Vector = offsets.windows(2).map(|edge| edge[0].cross(edge[1])).sum();
    let Some((x, y)) = normal.try_normalize().map(|normal| normal.any_orthonormal_pair()) else { return Vec::new() };
    let mut indices: Vec<u32> = Vec::new();
    Earcut::new().earcut(offsets.iter().map(|offset| [offset.dot(x), offset.dot(y)].map(f64::from)), &[], &mut indices);
    let wound = |&[a, b, c]: &[u32; 3]| {
        let [first, second, third] = [a, b, c].map(|index| offsets[index as usize]);
        if (second - first).cross(third - first).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    indices.as_chunks().0.iter().map(wound).collect()
}
