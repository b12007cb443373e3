//! Lists of numbers, however they are stored: as floats or whole numbers, interleaved or sparse.

use super::buffers::Buffers;
use super::document::Document;
use crate::read::MAX_TRIANGLES;
use crate::read::error::{Cause, damaged};
use crate::read::folder::Folder;
use gltf::json::Index;
use gltf::json::accessor::{Accessor, ComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::{Checked, USize64};
use serde_json::Value;
use std::collections::HashMap;
use std::rc::Rc;

/// Rows of `width` numbers each. An `f64` holds any index exactly.
pub struct Table {
    pub width: usize,
    pub numbers: Vec<f64>,
}

impl Table {
    pub fn len(&self) -> usize {
        self.numbers.len() / self.width
    }

    /// The first `N` numbers of a row, with zeros for any that it lacks.
    pub fn row<const N: usize>(&self, index: usize) -> [f32; N] {
        let row = &self.numbers[index * self.width..][..self.width];
        std::array::from_fn(|column| row.get(column).map_or(0.0, |number| *number as f32))
    }

    pub fn rows<const N: usize>(&self) -> impl Iterator<Item = [f32; N]> {
        (0..self.len()).map(|index| self.row(index))
    }
}

/// How one number is stored.
#[derive(Clone, Copy)]
pub struct Component {
    size: usize,
    read: fn(&[u8]) -> f64,
    /// What stands for one, if it is normalised.
    full: f64,
}

impl Component {
    pub fn of(accessor: &Accessor) -> Option<Self> {
        Some(Self::new(valid(accessor.component_type)?.0, accessor.normalized))
    }

    fn new(kind: ComponentType, is_normalised: bool) -> Self {
        let (full, read): (_, fn(&[u8]) -> f64) = match kind {
            ComponentType::I8 => (127.0, |bytes| bytes[0].cast_signed().into()),
            ComponentType::U8 => (255.0, |bytes| bytes[0].into()),
            ComponentType::I16 => (32767.0, |bytes| i16::from_le_bytes([bytes[0], bytes[1]]).into()),
            ComponentType::U16 => (65535.0, |bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into()),
            ComponentType::U32 => (1.0, |bytes| u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into()),
            ComponentType::F32 => (1.0, |bytes| f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into()),
        };
        Self { size: kind.size(), read, full: if is_normalised { full } else { 1.0 } }
    }

    pub fn meaning_of(&self, stored: f64) -> f64 {
        if self.full == 1.0 { stored } else { (stored / self.full).max(-1.0) }
    }
}

pub struct Accessors<'a> {
    pub document: &'a Document<'a>,
    pub buffers: Buffers<'a>,
    known: HashMap<usize, Rc<Table>>,
}

impl<'a> Accessors<'a> {
    pub fn new(document: &'a Document<'a>, folder: Folder) -> Self {
        Self { document, buffers: Buffers::new(document, folder), known: HashMap::new() }
    }

    /// An accessor's numbers, whose rows must have one of these `widths`.
    pub fn read(&mut self, reference: &Value, widths: &[usize]) -> Result<Rc<Table>, Cause> {
        let (index, accessor) = self.document.typed("accessors", reference)?;
        let unsound = || damaged(format!("accessor {index} has the wrong type or size"));
        let width = width_of(&accessor).filter(|width| widths.contains(width)).ok_or_else(unsound)?;
        if !self.known.contains_key(&index) {
            let numbers = self.numbers_of(&accessor, width)?.ok_or_else(unsound)?;
            self.known.insert(index, Rc::new(Table { width, numbers }));
        }
        Ok(self.known[&index].clone())
    }

    /// `None` if they do not fit their views.
    fn numbers_of(&mut self, accessor: &Accessor, width: usize) -> Result<Option<Vec<f64>>, Cause> {
        let Some(component) = Component::of(accessor) else { return Ok(None) };
        if accessor.count.0 > 3 * MAX_TRIANGLES as u64 {
            return Err(Cause::TooManyTriangles);
        }
        let place = accessor.buffer_view.map(|view| (view, accessor.byte_offset.unwrap_or_default()));
        let Some(mut numbers) = self.stored_at(place, component, accessor.count.0 as usize, width)? else {
            return Ok(None);
        };
        let Some(sparse) = &accessor.sparse else { return Ok(Some(numbers)) };

        let (indices, values, changes) = (&sparse.indices, &sparse.values, sparse.count.0 as usize);
        let Some(kind) = valid(indices.component_type).filter(|_| sparse.count.0 <= accessor.count.0) else {
            return Ok(None);
        };
        let rows = self.stored_at(
            Some((indices.buffer_view, indices.byte_offset)),
            Component::new(kind.0, false),
            changes,
            1,
        )?;
        let values = self.stored_at(Some((values.buffer_view, values.byte_offset)), component, changes, width)?;
        let (Some(rows), Some(values)) = (rows, values) else { return Ok(None) };
        for (row, values) in rows.into_iter().zip(values.chunks(width)) {
            let Some(row) = numbers.chunks_mut(width).nth(row as usize) else { return Ok(None) };
            row.copy_from_slice(values);
        }
        Ok(Some(numbers))
    }

    /// The numbers at an offset in a view, or zeros if there is no such `place`.
    fn stored_at(
        &mut self,
        place: Option<(Index<View>, USize64)>,
        component: Component,
        count: usize,
        width: usize,
    ) -> Result<Option<Vec<f64>>, Cause> {
        self.buffers.spend(count * width, size_of::<f64>())?;
        let Some((view, offset)) = place else { return Ok(Some(vec![0.0; count * width])) };
        let (bytes, stride) = self.buffers.view(&view.value().into())?;
        let row_size = width * component.size;
        let offset = usize::try_from(offset.0).unwrap_or(usize::MAX);
        let mut numbers = Vec::with_capacity(count * width);
        for row in 0..count {
            let start = row.saturating_mul(stride.unwrap_or(row_size)).saturating_add(offset);
            let Some(row) = bytes.get(start..).and_then(|rest| rest.get(..row_size)) else { return Ok(None) };
            numbers.extend(row.chunks(component.size).map(|bytes| component.meaning_of((component.read)(bytes))));
        }
        Ok(Some(numbers))
    }
}

pub fn width_of(accessor: &Accessor) -> Option<usize> {
    Some(valid(accessor.type_)?.multiplicity())
}

fn valid<T>(checked: Checked<T>) -> Option<T> {
    if let Checked::Valid(value) = checked { Some(value) } else { None }
}
