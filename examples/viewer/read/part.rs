//! Triangles that share a material.

use rapier3d::glamx::{Mat3, Mat4, Vec2, Vec3};

/// Each list but `triangles` has an entry for each position, or else is empty.
#[derive(Clone, Debug, Default)]
pub struct Part {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// With v growing down the picture.
    pub uvs: Vec<Vec2>,
    pub colours: Vec<Vec3>,
    /// The bones that move each vertex, and their shares of it.
    pub influences: Vec<Vec<(usize, f32)>>,
    pub triangles: Vec<[u32; 3]>,
    pub material: Option<usize>,
}

impl Part {
    pub fn transformed(&self, transform: Mat4) -> Self {
        let mut part = Self { influences: Vec::new(), ..self.clone() };
        part.move_vertices(|_| transform);
        // A mirror turns faces inside out.
        if transform.determinant() < 0.0 {
            part.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        }
        part
    }

    /// Its positions and normals where `bones` put them, and nothing else.
    pub fn skinned(&self, bones: &[Mat4]) -> Self {
        let mut part = Self { positions: self.positions.clone(), normals: self.normals.clone(), ..Self::default() };
        part.move_vertices(|vertex| self.blend_at(vertex, bones));
        part
    }

    /// Turns round the faces that `bones` mirror, which would be inside out.
    pub fn wind_for(&mut self, bones: &[Mat4]) {
        for index in 0..self.triangles.len() {
            if self.blend_at(self.triangles[index][0] as usize, bones).determinant() < 0.0 {
                self.triangles[index].reverse();
            }
        }
    }

    /// The mix of `bones` that moves a vertex.
    pub fn blend_at(&self, vertex: usize, bones: &[Mat4]) -> Mat4 {
        self.influences[vertex].iter().map(|&(bone, share)| bones[bone] * share).sum()
    }

    fn move_vertices(&mut self, transform_of: impl Fn(usize) -> Mat4) {
        for (vertex, position) in self.positions.iter_mut().enumerate() {
            let transform = transform_of(vertex);
            *position = transform.transform_point3(*position);
            if let Some(normal) = self.normals.get_mut(vertex) {
                *normal = turn_normal(Mat3::from_mat4(transform), *normal);
            }
        }
    }

    /// The same with just these vertices, in this order, which `triangles` are numbered by.
    pub fn picked(&self, vertices: &[u32], triangles: Vec<[u32; 3]>) -> Self {
        fn pick<T: Clone>(values: &[T], vertices: &[u32]) -> Vec<T> {
            vertices.iter().filter_map(|vertex| values.get(*vertex as usize).cloned()).collect()
        }
        Self {
            positions: pick(&self.positions, vertices),
            normals: pick(&self.normals, vertices),
            uvs: pick(&self.uvs, vertices),
            colours: pick(&self.colours, vertices),
            influences: pick(&self.influences, vertices),
            triangles,
            material: self.material,
        }
    }

    /// The same with three vertices to each triangle.
    pub fn unshared(&self) -> Self {
        let triangles = (0..self.triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
        self.picked(self.triangles.as_flattened(), triangles.collect())
    }

    /// Shades it flat, if it has no normals of its own.
    pub fn with_normals(self) -> Self {
        if !self.normals.is_empty() {
            return self;
        }
        let part = self.unshared();
        let normal = |&[a, b, c]: &[Vec3; 3]| [(b - a).cross(c - a).normalize_or(Vec3::Y); 3];
        Self { normals: part.positions.as_chunks().0.iter().flat_map(normal).collect(), ..part }
    }

    /// What two parts must share to be joined.
    pub fn kind(&self) -> (Option<usize>, [bool; 3]) {
        (self.material, [self.normals.is_empty(), self.uvs.is_empty(), self.colours.is_empty()])
    }

    pub fn join(&mut self, other: Self) {
        let first = self.positions.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        self.positions.extend(other.positions);
        self.normals.extend(other.normals);
        self.uvs.extend(other.uvs);
        self.colours.extend(other.colours);
        self.material = other.material;
    }
}

/// By the cofactors, which serve for an uneven scale too.
fn turn_normal(matrix: Mat3, normal: Vec3) -> Vec3 {
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = matrix;
    let turned = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * normal;
    (turned * matrix.determinant().signum()).normalize_or(Vec3::Y)
}
