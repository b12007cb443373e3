//! Primitives that Draco has compressed.

use super::accessor::{Accessors, Component, Table, width_of};
use super::document::Json;
use crate::read::MAX_TRIANGLES;
use crate::read::error::{Cause, damaged};
use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder};
use serde_json::Value;

pub struct Unpacked<'a> {
    mesh: Mesh,
    /// Draco's number for each attribute.
    ids: &'a Value,
}

impl<'a> Unpacked<'a> {
    /// `None` for a primitive that is not compressed.
    pub fn of(primitive: &'a Value, accessors: &mut Accessors) -> Result<Option<Self>, Cause> {
        let Some(packing) = primitive["extensions"]["KHR_draco_mesh_compression"].present() else { return Ok(None) };
        let (bytes, _) = accessors.buffers.view(&packing["bufferView"])?;
        let limits =
            DecodeLimits::default().with_max_faces(MAX_TRIANGLES as u64).with_max_points(3 * MAX_TRIANGLES as u64);
        let mut mesh = Mesh::new();
        MeshDecoder::new().decode(&mut DecoderBuffer::new(&bytes).with_limits(limits), &mut mesh).map_err(|error| {
            match error.kind() {
                ErrorKind::LimitExceeded => Cause::TooManyTriangles,
                _ => damaged(format!("its Draco data cannot be unpacked ({error})")),
            }
        })?;
        accessors.buffers.spend(mesh.num_points() + mesh.num_faces(), size_of::<[f64; 8]>())?;
        Ok(Some(Self { mesh, ids: &packing["attributes"] }))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|point| point.0).collect()
    }

    /// The attribute called `name`, as its `accessor` describes it, if it was compressed too.
    pub fn attribute(&self, name: &str, accessor: &gltf::json::Accessor) -> Option<Table> {
        let attribute = self.mesh.attribute_by_unique_id(self.ids[name].whole()?.try_into().ok()?)?;
        let (component, width) = (Component::of(accessor)?, width_of(accessor)?);
        let is_float = attribute.data_type() == DataType::Float32;
        let stored = attribute.read_f32s(self.mesh.num_points(), width).into_iter().map(f64::from);
        Some(Table {
            width,
            numbers: stored.map(|number| if is_float { number } else { component.meaning_of(number) }).collect(),
        })
    }
}
