//! Triangle meshes for drawing. Texture coordinates are in metres, so tiles are the same size on everything.

use rapier3d::glamx::{Pose3, Quat, Vec2, Vec3, Vec3Swizzles};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// A box about the origin whose edges are rounded to the radius `bevel`.
    pub fn rounded_box(size: impl Into<Vec3>, bevel: f32) -> Self {
        let core = (size.into() / 2.0 - bevel).max(Vec3::ZERO);
        let steps = ((bevel.sqrt() * 9.0) as usize).clamp(1, 16);
        // Across a face: round one edge, over the flat middle, and round the other edge.
        let across = |half: f32, index: usize| {
            let (side, step) = if index <= steps { (-1.0, steps - index) } else { (1.0, index - steps - 1) };
            side * (half + bevel * (FRAC_PI_4 * step as f32 / steps as f32).tan())
        };
        let mut mesh = Self::default();
        for (u, v) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
            for (u, v) in [(u, v), (v, u)] {
                let out = u.cross(v);
                mesh.join(Self::grid(2 * steps + 2, 2 * steps + 2, |column, row| {
                    let uv = Vec2::new(across(core.dot(u), column), across(core.dot(v), row));
                    let on_box = u * uv.x + v * uv.y + out * (core.dot(out.abs()) + bevel);
                    let on_core = on_box.clamp(-core, core);
                    let normal = (on_box - on_core).normalize();
                    Vertex { position: on_core + normal * bevel, normal, uv }
                }));
            }
        }
        mesh
    }

    pub fn ball(radius: f32) -> Self {
        Self::rounded_box(Vec3::splat(2.0 * radius), radius)
    }

    /// An upright cylinder about the origin with rounded rims. With a `bevel` of its radius it is a capsule.
    pub fn drum(radius: f32, height: f32, bevel: f32) -> Self {
        let rim = |side: f32, step: usize| {
            let normal = Vec2::from_angle(FRAC_PI_2 * (step as f32 / 3.0 + side.min(0.0)));
            (Vec2::new(radius - bevel, side * (height / 2.0 - bevel)) + normal * bevel, normal)
        };
        let pole = |side: f32| (Vec2::Y * side * height / 2.0, Vec2::Y * side);
        let rims = [-1.0, 1.0].into_iter().flat_map(|side| (0..4).map(move |step| rim(side, step)));
        Self::lathe(&[pole(-1.0)].into_iter().chain(rims).chain([pole(1.0)]).collect::<Vec<_>>())
    }

    /// A level hoop about the origin.
    pub fn hoop(radius: f32, thickness: f32) -> Self {
        let normals = (0..=8).map(|step| Vec2::from_angle(TAU * step as f32 / 8.0));
        Self::lathe(&normals.map(|normal| (Vec2::X * radius + normal * thickness / 2.0, normal)).collect::<Vec<_>>())
    }

    /// A faceted cone standing on the origin. A negative `height` hangs it point down.
    pub fn spike(radius: f32, height: f32, sides: usize) -> Self {
        let corner = |index: usize| Quat::from_rotation_y(TAU * index as f32 / sides as f32) * Vec3::X * radius;
        Self::faceted((0..sides).flat_map(|side| {
            let (a, b) = if height > 0.0 { (corner(side), corner(side + 1)) } else { (corner(side + 1), corner(side)) };
            [[a, b, Vec3::Y * height], [b, a, Vec3::ZERO]]
        }))
    }

    /// Flat-shaded triangles, each seen from its counter-clockwise side.
    pub fn faceted(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let mut mesh = Self::default();
        for [a, b, c] in triangles {
            let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
            let project = match (normal.abs() * Vec3::new(1.0, 2.0, 1.0)).max_position() {
                0 => Vec3::zy,
                1 => Vec3::xz,
                _ => Vec3::xy,
            };
            mesh.triangles.push([0, 1, 2].map(|corner| mesh.vertices.len() as u32 + corner));
            mesh.vertices.extend([a, b, c].map(|position| Vertex { position, normal, uv: project(position) }));
        }
        mesh
    }

    /// Flat-shaded triangles seen from both sides.
    pub fn sheet(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        Self::faceted(triangles.into_iter().flat_map(|[a, b, c]| [[a, b, c], [c, b, a]]))
    }

    /// Sweeps an outline of (radius, height) points and their normals round the Y axis.
    fn lathe(outline: &[(Vec2, Vec2)]) -> Self {
        let widest = outline.iter().map(|(point, _)| point.x).fold(0.0, f32::max);
        let sides = ((widest.sqrt() * 36.0) as usize).clamp(10, 96);
        Self::grid(sides + 1, outline.len(), |column, row| {
            let turn = Quat::from_rotation_y(TAU * column as f32 / sides as f32);
            let position = turn * outline[row].0.extend(0.0);
            Vertex { position, normal: turn * outline[row].1.extend(0.0), uv: position.xz() }
        })
    }

    fn grid(columns: usize, rows: usize, vertex: impl Fn(usize, usize) -> Vertex) -> Self {
        let vertices = (0..columns * rows).map(|index| vertex(index % columns, index / columns)).collect();
        let cells = (0..columns * (rows - 1)).filter(|index| index % columns != columns - 1);
        let halves = |at: usize| [[at, at + 1, at + columns + 1], [at, at + columns + 1, at + columns]];
        Self { vertices, triangles: cells.flat_map(halves).map(|half| half.map(|index| index as u32)).collect() }
    }

    pub fn at(self, offset: impl Into<Vec3>) -> Self {
        self.posed(Pose3::from_translation(offset.into()))
    }

    /// Turned about the origin by a rotation vector.
    pub fn turned(self, axis_angle: Vec3) -> Self {
        self.posed(Pose3::rotation(axis_angle))
    }

    pub fn posed(mut self, pose: Pose3) -> Self {
        for vertex in &mut self.vertices {
            vertex.position = pose * vertex.position;
            vertex.normal = pose.rotation * vertex.normal;
        }
        self
    }

    pub fn scaled(mut self, scale: impl Into<Vec3>) -> Self {
        let scale = scale.into();
        for vertex in &mut self.vertices {
            vertex.position *= scale;
            vertex.normal = (vertex.normal / scale).normalize();
        }
        self
    }

    pub fn join(&mut self, other: Self) {
        let first = self.vertices.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        self.vertices.extend(other.vertices);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solids_face_outwards_and_enclose_their_volume() {
        for (mesh, expected) in [
            (Mesh::rounded_box([1.0, 2.0, 3.0], 0.01), 6.0),
            (Mesh::ball(1.0), 4.19),
            (Mesh::drum(1.0, 2.0, 0.01), TAU),
            (Mesh::hoop(2.0, 1.0), 8.89),
            (Mesh::spike(1.0, 3.0, 4).at([0.0, 1.0, 0.0]), 2.0),
            (Mesh::spike(1.0, -3.0, 4), 2.0),
        ] {
            let corners = mesh.triangles.iter().map(|triangle| triangle.map(|n| mesh.vertices[n as usize].position));
            let volume: f32 = corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
            assert!((volume / expected - 1.0).abs() < 0.02, "{volume} is not {expected}");
        }
    }
}
