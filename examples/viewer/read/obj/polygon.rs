//! Cuts a polygon, concave or not, into triangles.

use rapier3d::math::Vector;

/// Twice its area, along its normal.
pub(super) fn normal_of(corners: &[Vector]) -> Vector {
    // Measuring from one corner keeps precision far from the origin.
    corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0])).sum()
}

/// Clips ears until a triangle is left. The triangles keep the polygon's winding.
pub(super) fn triangulate(corners: &[Vector]) -> Vec<[u32; 3]> {
    let point = |index: u32| corners[index as usize] - corners[0];
    let normal = normal_of(corners);
    let turn = |a: Vector, b: Vector, c: Vector| (b - a).cross(c - a).dot(normal);
    let is_ear = |triangle: [u32; 3], outline: &[u32]| {
        let [a, b, c] = triangle.map(point);
        let covers = |p| ![a, b, c].contains(&p) && turn(a, b, p).min(turn(b, c, p)).min(turn(c, a, p)) >= 0.0;
        turn(a, b, c) > 0.0 && !outline.iter().map(|&index| point(index)).any(covers)
    };

    let mut outline = Vec::from_iter(0..corners.len() as u32);
    let mut triangles = Vec::new();
    let mut tip = 1;
    while outline.len() >= 3 {
        let count = outline.len();
        let triangle_at = |tip: usize| [count - 1, 0, 1].map(|step| outline[(tip + step) % count]);
        // A polygon that crosses itself may have no ear. Any cut will do for it.
        tip = (tip..tip + count).find(|&tip| is_ear(triangle_at(tip), &outline)).unwrap_or(tip) % count;
        triangles.push(triangle_at(tip));
        outline.remove(tip);
    }
    triangles
}
