//! A mesh's triangles, and what its vertices carry.

use super::accessor::{Accessors, Table};
use super::document::Json;
use super::draco::Unpacked;
use super::material::Materials;
use crate::read::Part;
use crate::read::error::{Cause, Warnings, damaged};
use rapier3d::glamx::{Affine2, Vec2, Vec3};
use serde_json::Value;
use std::collections::HashMap;
use std::rc::Rc;

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

pub struct MeshReader<'a, 'w> {
    pub accessors: Accessors<'a>,
    /// `None` if only shapes are wanted.
    pub materials: Option<Materials>,
    pub warnings: &'w mut Warnings,
}

/// One primitive's attributes, of which only the `vertices` that its triangles use are kept.
struct Source<'a> {
    primitive: &'a Value,
    unpacked: Option<Unpacked<'a>>,
    count: usize,
    vertices: Vec<usize>,
}

impl<'a> MeshReader<'a, '_> {
    /// The parts of the mesh that `node` has, each with the name of its material. None is empty.
    pub fn parts_of(&mut self, node: &'a Value) -> Result<(Vec<Part>, Vec<&'a str>), Cause> {
        let (_, mesh) = self.accessors.document.entry("meshes", &node["mesh"])?;
        let morphs = node["weights"].present().unwrap_or(&mesh["weights"]).list();
        let document = self.accessors.document;
        let parts = mesh["primitives"].list().iter().map(|primitive| {
            let material = document.entry("materials", &primitive["material"]).ok();
            let name = material.and_then(|(_, material)| material["name"].as_str()).unwrap_or_default();
            Ok(self.part_of(primitive, morphs, !node["skin"].is_null())?.map(|part| (part, name)))
        });
        parts.filter_map(Result::transpose).collect()
    }

    fn part_of(&mut self, primitive: &'a Value, morphs: &[Value], is_skinned: bool) -> Result<Option<Part>, Cause> {
        let mode = primitive["mode"].whole().unwrap_or(TRIANGLES);
        if !matches!(mode, TRIANGLES | STRIP | FAN) {
            self.warnings.add("its points and lines are left out");
            return Ok(None);
        }
        let mut source = Source {
            primitive,
            unpacked: Unpacked::of(primitive, &mut self.accessors)?,
            count: 0,
            vertices: Vec::new(),
        };
        let Some(positions) = self.table(&source, "POSITION", &[3])? else {
            self.warnings.add("a primitive with no positions is left out");
            return Ok(None);
        };
        source.count = positions.len();
        let mut part = Part { triangles: self.triangles_of(&source, mode)?, ..Part::default() };
        source.vertices = renumber(&mut part.triangles, source.count)?;
        self.accessors.buffers.spend(part.triangles.len() + source.vertices.len(), size_of::<[f32; 12]>())?;
        part.positions = source.vertices.iter().map(|vertex| positions.row(*vertex).into()).collect();
        self.morph(&mut part, &source, morphs)?;
        if is_skinned {
            part.influences = self.influences_of(&source)?;
        }
        if let Err(cause) = self.add_look(&mut part, &source) {
            self.warnings.add(format!("a mesh is drawn plainly: {cause}"));
        }
        Ok((!part.triangles.is_empty()).then_some(part))
    }

    fn table(&mut self, source: &Source, name: &str, widths: &[usize]) -> Result<Option<Rc<Table>>, Cause> {
        let Some(reference) = source.primitive["attributes"][name].present() else { return Ok(None) };
        let (_, accessor) = self.accessors.document.typed("accessors", reference)?;
        match source.unpacked.as_ref().and_then(|unpacked| unpacked.attribute(name, &accessor)) {
            Some(table) => Ok(Some(Rc::new(table))),
            None => self.accessors.read(reference, widths).map(Some),
        }
    }

    /// It is empty if the primitive has no such attribute.
    fn attribute<const N: usize>(&mut self, source: &Source, name: &str) -> Result<Vec<[f32; N]>, Cause> {
        let table = self.table(source, name, &[N, N + 1])?;
        table.map_or(Ok(Vec::new()), |table| source.rows_of(&table, name))
    }

    fn triangles_of(&mut self, source: &Source, mode: usize) -> Result<Vec<[u32; 3]>, Cause> {
        let indices: Vec<u32> = match (&source.unpacked, source.primitive["indices"].present()) {
            (Some(unpacked), _) => return Ok(unpacked.indices().as_chunks().0.to_vec()),
            (_, Some(indices)) => {
                self.accessors.read(indices, &[1])?.numbers.iter().map(|index| *index as u32).collect()
            }
            _ => (0..source.count as u32).collect(),
        };
        let runs = indices.windows(3);
        Ok(match mode {
            FAN => runs.map(|run| [indices[0], run[1], run[2]]).collect(),
            STRIP => runs.enumerate().map(|(n, run)| [run[n % 2], run[1 - n % 2], run[2]]).collect(),
            _ => indices.as_chunks().0.to_vec(),
        })
    }

    /// Gives it the shape that the file was saved with.
    fn morph(&mut self, part: &mut Part, source: &Source, weights: &[Value]) -> Result<(), Cause> {
        for (target, weight) in source.primitive["targets"].list().iter().zip(weights) {
            let weight = weight.number_or(0.0);
            let Some(shifts) = target["POSITION"].present().filter(|_| weight != 0.0) else { continue };
            self.accessors.buffers.spend(source.vertices.len(), size_of::<Vec3>())?;
            let shifts = source.rows_of(&*self.accessors.read(shifts, &[3])?, "morph target")?;
            part.positions.iter_mut().zip(shifts).for_each(|(position, shift)| *position += Vec3::from(shift) * weight);
        }
        Ok(())
    }

    fn influences_of(&mut self, source: &Source) -> Result<Vec<Vec<(usize, f32)>>, Cause> {
        let mut influences = Vec::new();
        for set in 0.. {
            let joints = self.attribute::<4>(source, &format!("JOINTS_{set}"))?;
            let weights = self.attribute::<4>(source, &format!("WEIGHTS_{set}"))?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            self.accessors.buffers.spend(joints.len(), size_of::<[(usize, f32); 4]>())?;
            influences.resize(joints.len(), Vec::new());
            for ((list, joints), weights) in influences.iter_mut().zip(joints).zip(weights) {
                list.extend(
                    joints.map(|joint| joint as usize).into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0),
                );
            }
        }
        for list in &mut influences {
            let total: f32 = list.iter().map(|(_, weight)| weight).sum();
            list.iter_mut().for_each(|(_, weight)| *weight /= total);
            if list.is_empty() {
                list.push((0, 1.0));
            }
        }
        Ok(influences)
    }

    fn add_look(&mut self, part: &mut Part, source: &Source) -> Result<(), Cause> {
        let Some(materials) = &mut self.materials else { return Ok(()) };
        let mut mapping = None;
        if let Some(reference) = source.primitive["material"].present() {
            let (index, its_mapping) = materials.find(reference, &mut self.accessors.buffers, self.warnings)?;
            part.material = Some(index);
            mapping = its_mapping;
        }
        part.normals = self.attribute(source, "NORMAL")?.into_iter().map(Vec3::from).collect();
        if let Some((set, transform)) = mapping {
            part.uvs = self.uvs_of(source, set, transform)?;
        }
        let colours: Vec<_> = self.attribute(source, "COLOR_0")?.into_iter().map(Vec3::from).collect();
        if colours.iter().any(|colour| *colour != Vec3::ONE) {
            match mapping {
                Some(_) => self.warnings.add("vertex colours are left out where there is a texture too"),
                None => part.colours = colours,
            }
        }
        Ok(())
    }

    fn uvs_of(&mut self, source: &Source, set: usize, transform: Affine2) -> Result<Vec<Vec2>, Cause> {
        let uvs = self.attribute(source, &format!("TEXCOORD_{set}"))?;
        if uvs.is_empty() {
            self.warnings.add("a textured mesh has no texture coordinates");
        }
        Ok(uvs.into_iter().map(|uv| transform.transform_point2(uv.into())).collect())
    }
}

impl Source<'_> {
    fn rows_of<const N: usize>(&self, table: &Table, name: &str) -> Result<Vec<[f32; N]>, Cause> {
        if table.len() < self.count {
            return Err(damaged(format!("a mesh's {name} has {} entries for {} vertices", table.len(), self.count)));
        }
        Ok(self.vertices.iter().map(|vertex| table.row(*vertex)).collect())
    }
}

/// Numbers the vertices in the order that `triangles` use them, and returns their old numbers. Many small primitives
/// can share one large list.
fn renumber(triangles: &mut [[u32; 3]], count: usize) -> Result<Vec<usize>, Cause> {
    let mut new_numbers = HashMap::new();
    let mut old_numbers = Vec::new();
    for index in triangles.as_flattened_mut() {
        let old = *index as usize;
        if old >= count {
            return Err(damaged(format!("a face uses vertex {old} of only {count}")));
        }
        *index = *new_numbers.entry(old).or_insert_with(|| {
            old_numbers.push(old);
            old_numbers.len() as u32 - 1
        });
    }
    Ok(old_numbers)
}
