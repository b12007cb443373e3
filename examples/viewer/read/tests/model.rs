//! Small glTF files to test with.

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Model {
    pub json: Value,
    pub blob: Vec<u8>,
}

impl Model {
    /// A square floor, 2 m a side: accessor 0 has its four positions, and accessor 1 its six indices.
    pub fn square() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "extensionsRequired": ["KHR_texture_transform"],
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "mode": 4 }] }],
            "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut model = Self { json, blob: Vec::new() };
        model.add_floats(&[[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [2.0, 0.0, 2.0], [2.0, 0.0, 0.0]]);
        model.add_accessor([0, 1, 2, 0, 2, 3].map(u16::to_le_bytes).as_flattened(), 5123, 6, "SCALAR");
        model
    }

    /// A figure 0.9 m tall, on one joint that holds its top and one that holds its sole.
    ///
    /// Each clip has a name, a speed at which it slides the sole back for a second,
    /// and a height at which it holds the top.
    pub fn figure(clips: &[(&str, f32, f32)]) -> Self {
        let mut model = Self::square();
        let positions = model.add_floats(&[[-0.1, 0.0, 0.0], [0.1, 0.0, 0.0], [0.0, 0.9, 0.0]]);
        let joints = model.add_accessor(&[1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0], 5121, 3, "VEC4");
        let weights = model.add_floats(&[[1.0, 0.0, 0.0, 0.0]; 3]);
        let times = model.add_floats(&[[0.0], [1.0], [1.5], [2.0]]);
        let clip = |&(name, speed, top): &(&str, f32, f32)| {
            let sole = model.add_floats(&[[0.0; 3], [0.0, 0.0, -speed], [0.0, 0.3, -0.5 * speed], [0.0; 3]]);
            let top = model.add_floats(&[[0.0, top - 0.9, 0.0]; 4]);
            json!({
                "name": name,
                "samplers": [{ "input": times, "output": top }, { "input": times, "output": sole }],
                "channels": ([0, 1].map(|index| json!({ "sampler": index, "target": { "node": index + 1, "path": "translation" } }))),
            })
        };
        let animations: Vec<_> = clips.iter().map(clip).collect();
        let attributes = json!({ "POSITION": positions, "JOINTS_0": joints, "WEIGHTS_0": weights });
        model.json["meshes"][0]["primitives"][0] = json!({ "attributes": attributes });
        model.json["nodes"] = json!([{ "mesh": 0, "skin": 0, "children": [1, 2] }, {}, {}]);
        model.json["skins"] = json!([{ "joints": [1, 2] }]);
        model.json["animations"] = animations.into();
        model
    }

    pub fn add_view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.blob.len(), "byteLength": bytes.len() });
        self.blob.extend(bytes);
        self.blob.resize(self.blob.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn add_accessor(&mut self, bytes: &[u8], component: u32, count: usize, kind: &str) -> usize {
        let view = self.add_view(bytes);
        self.push("accessors", json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }))
    }

    pub fn add_floats<const N: usize>(&mut self, rows: &[[f32; N]]) -> usize {
        let bytes: Vec<_> = rows.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect();
        self.add_accessor(&bytes, 5126, rows.len(), ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1])
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    /// Sets the value at a JSON pointer, whose last step may be new.
    pub fn with(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match self.json.pointer_mut(pointer) {
            Some(old) => *old = value,
            None => self.json.pointer_mut(parent).unwrap()[key] = value,
        }
        self
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = word(28 + text.len() + self.blob.len());
        [
            &b"glTF"[..],
            &word(2),
            &length,
            &word(text.len()),
            b"JSON",
            &text,
            &word(self.blob.len()),
            b"BIN\0",
            &self.blob,
        ]
        .concat()
    }
}
