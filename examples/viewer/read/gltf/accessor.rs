//! Lists of numbers, however they are stored: as floats or whole numbers, interleaved or sparse.

use super::buffers::Buffers;
use super::document::{Document, Json};
use crate::read::MAX_TRIANGLES;
use crate::read::error::{Cause, damaged};
use crate::read::folder::Folder;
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
    pub fn of(accessor: &Value) -> Option<Self> {
        let (size, full, read): (_, _, fn(&[u8]) -> f64) = match accessor["componentType"].whole()? {
            5120 => (1, 127.0, |bytes| bytes[0].cast_signed().into()),
            5121 => (1, 255.0, |bytes| bytes[0].into()),
            5122 => (2, 32767.0, |bytes| i16::from_le_bytes([bytes[0], bytes[1]]).into()),
            5123 => (2, 65535.0, |bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into()),
            5125 => (4, 1.0, |bytes| u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into()),
            5126 => (4, 1.0, |bytes| f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into()),
            _ => return None,
        };
        Some(Self { size, read, full: if accessor["normalized"] == true { full } else { 1.0 } })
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
        let (index, accessor) = self.document.entry("accessors", reference)?;
        let unsound = || damaged(format!("accessor {index} has the wrong type or size"));
        let width = width_of(accessor).filter(|width| widths.contains(width)).ok_or_else(unsound)?;
        if !self.known.contains_key(&index) {
            let numbers = self.numbers_of(accessor, width)?.ok_or_else(unsound)?;
            self.known.insert(index, Rc::new(Table { width, numbers }));
        }
        Ok(self.known[&index].clone())
    }

    /// `None` if they do not fit their views.
    fn numbers_of(&mut self, accessor: &Value, width: usize) -> Result<Option<Vec<f64>>, Cause> {
        let (Some(component), Some(count)) = (Component::of(accessor), accessor["count"].whole()) else {
            return Ok(None);
        };
        if count > 3 * MAX_TRIANGLES {
            return Err(Cause::TooManyTriangles);
        }
        let Some(mut numbers) = self.stored_at(accessor, component, count, width)? else { return Ok(None) };
        let Some(sparse) = accessor["sparse"].present() else { return Ok(Some(numbers)) };

        let changes = sparse["count"].whole().filter(|changes| *changes <= count);
        let (Some(index_component), Some(changes)) = (Component::of(&sparse["indices"]), changes) else {
            return Ok(None);
        };
        let rows = self.stored_at(&sparse["indices"], index_component, changes, 1)?;
        let values = self.stored_at(&sparse["values"], component, changes, width)?;
        let (Some(rows), Some(values)) = (rows, values) else { return Ok(None) };
        for (row, values) in rows.into_iter().zip(values.chunks(width)) {
            let Some(row) = numbers.chunks_mut(width).nth(row as usize) else { return Ok(None) };
            row.copy_from_slice(values);
        }
        Ok(Some(numbers))
    }

    /// The numbers in the view that `place` names, or zeros if it names none.
    fn stored_at(
        &mut self,
        place: &Value,
        component: Component,
        count: usize,
        width: usize,
    ) -> Result<Option<Vec<f64>>, Cause> {
        self.buffers.spend(count * width, size_of::<f64>())?;
        let Some(view) = place["bufferView"].present() else { return Ok(Some(vec![0.0; count * width])) };
        let (bytes, stride) = self.buffers.view(view)?;
        let row_size = width * component.size;
        let offset = place["byteOffset"].whole().unwrap_or(0);
        let mut numbers = Vec::with_capacity(count * width);
        for row in 0..count {
            let start = row.saturating_mul(stride.unwrap_or(row_size)).saturating_add(offset);
            let Some(row) = bytes.get(start..).and_then(|rest| rest.get(..row_size)) else { return Ok(None) };
            numbers.extend(row.chunks(component.size).map(|bytes| component.meaning_of((component.read)(bytes))));
        }
        Ok(Some(numbers))
    }
}

pub fn width_of(accessor: &Value) -> Option<usize> {
    let types = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
    types.into_iter().find(|(name, _)| accessor["type"] == *name).map(|(_, width)| width)
}
