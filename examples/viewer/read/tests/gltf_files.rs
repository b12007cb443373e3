use super::model::Model;
use super::*;
use serde_json::{Value, json};

const PRIMITIVE: &str = "/meshes/0/primitives/0";
/// The square, as Google's Draco encoder packs it.
const DRACO_SQUARE: &str =
    "RFJBQ08CAgEBAAAABAIAAgAAAR//AREB/wAAAQAJAwAAAgEBAQADAwEwARADACiCKAgAAAAA/z8AAAAAAAAAAAAAAAAAAAAAAEAO";
/// Its positions, as the meshoptimizer library packs them.
const MESHOPT_POSITIONS: &str = "oAAAAAEMAAAAgAAAAAAAAAABMwAAAIB/AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=";

fn load_model(model: &Model) -> Result<LevelFile, FileError> {
    load("a.GLB", model.glb())
}

fn load_glb_with(pointer: &str, value: Value) -> Result<LevelFile, FileError> {
    load_model(&Model::square().with(pointer, value))
}

fn from_base64(text: &str) -> Vec<u8> {
    data_url::forgiving_base64::decode_to_vec(text.as_bytes()).unwrap()
}

pub fn draco_square() -> Model {
    let mut model = Model::square();
    let packing = json!({ "bufferView": model.add_view(&from_base64(DRACO_SQUARE)), "attributes": { "POSITION": 0 } });
    model
        .with("/accessors/0/bufferView", Value::Null)
        .with("/accessors/1/bufferView", Value::Null)
        .with(&format!("{PRIMITIVE}/extensions"), json!({ "KHR_draco_mesh_compression": packing }))
}

pub fn meshopt_square() -> Model {
    let mut model = Model::square().with("/buffers", json!([{}, { "byteLength": 48 }]));
    let view = model.add_view(&from_base64(MESHOPT_POSITIONS));
    let mut packing = model.json["bufferViews"][view].clone();
    packing["mode"] = json!("ATTRIBUTES");
    packing["count"] = json!(4);
    packing["byteStride"] = json!(12);
    model.with(
        "/bufferViews/0",
        json!({ "buffer": 1, "byteLength": 48, "extensions": { "EXT_meshopt_compression": packing } }),
    )
}

pub fn textured_square() -> Model {
    let mut model = Model::square();
    let uvs = model.add_floats(&[[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]]);
    let picture = model.add_view(&png(2, 2));
    let transform = json!({ "KHR_texture_transform": { "offset": [5, 0], "scale": [2, 3] } });
    let usage = json!({ "index": 0, "texCoord": 1, "extensions": transform });
    model
        .with("/images", json!([{ "bufferView": picture }]))
        .with("/samplers", json!([{ "wrapS": 33071, "wrapT": 33071 }]))
        .with("/textures", json!([{ "source": 0, "sampler": 0 }]))
        .with("/materials", json!([{ "pbrMetallicRoughness": { "baseColorTexture": usage }, "alphaMode": "MASK" }]))
        .with(&format!("{PRIMITIVE}/material"), json!(0))
        .with(&format!("{PRIMITIVE}/attributes/TEXCOORD_1"), json!(uvs))
}

#[test]
fn gltf_nodes_move_turn_and_scale_their_children() {
    let half = 0.5_f32.sqrt();
    let nodes = json!([
        { "translation": [10, 5, 0], "rotation": [0, half, 0, half], "children": [1] },
        { "scale": [3, 1, 1], "mesh": 0 },
    ]);
    let mesh = load_glb_with("/nodes", nodes).unwrap();
    assert!(mesh.vertices[2].abs_diff_eq(Vec3::new(12.0, 5.0, -6.0), 1e-4), "{:?}", mesh.vertices);
}

#[test]
fn a_mirrored_floor_still_faces_up() {
    let mesh = load_glb_with("/nodes/0", json!({ "scale": [-1, 1, 1], "mesh": 0 })).unwrap();
    assert_eq!(areas(&mesh), (4.0, 0.0));
}

#[test]
fn fans_and_strips_become_triangles_and_lines_do_not() {
    let load_mode =
        |mode: u32| load_glb_with("/meshes/0/primitives/0", json!({ "attributes": { "POSITION": 0 }, "mode": mode }));
    assert_eq!(load_mode(6).unwrap().triangles, [[0, 1, 2], [0, 2, 3]]);
    assert_eq!(load_mode(5).unwrap().triangles, [[0, 1, 2], [2, 1, 3]]);
    assert_refused(load_mode(1), "no faces");
}

#[test]
fn what_is_not_needed_is_no_reason_to_refuse() {
    for (pointer, value) in [
        ("/scenes", json!([{ "nodes": [0] }, { "name": "empty" }])),
        ("/scenes", json!([])),
        ("/meshes/0/primitives/0/attributes/_HEAT", json!(0)),
        ("/meshes/0/primitives/0/attributes/NORMAL", json!(99)),
        ("/meshes/0/primitives/0/material", json!(99)),
        ("/meshes/0/primitives/0/indices", json!(1.0)),
        ("/meshes/0/primitives", json!([{ "attributes": {} }, { "attributes": { "POSITION": 0 }, "indices": 1 }])),
        ("/animations", json!([{ "channels": [{ "sampler": 0, "target": { "path": "pointer" } }] }])),
        ("/buffers", json!([{}, { "uri": "absent.bin" }])),
        ("/nodes/0/extras", json!("anything")),
        ("/accessors/0/count", json!(4.0)),
        ("/cameras", json!("nonsense")),
    ] {
        assert_eq!(areas(&load_glb_with(pointer, value).unwrap()), (4.0, 0.0), "{pointer}");
    }
}

#[test]
fn positions_read_the_same_however_they_are_stored() {
    let mut quantised = Model::square();
    let full = i16::MAX;
    let shorts = [0, 0, 0, 9, 0, 0, full, 9, full, 0, full, 9, full, 0, 0, 9].map(i16::to_le_bytes);
    let accessor = quantised.add_accessor(shorts.as_flattened(), 5122, 4, "VEC3");
    let quantised = quantised
        .with("/bufferViews/2/byteStride", json!(8))
        .with("/accessors/2/normalized", json!(true))
        .with("/nodes/0/scale", json!([2, 2, 2]))
        .with(&format!("{PRIMITIVE}/attributes/POSITION"), json!(accessor));

    let mut sparse = Model::square().with("/accessors/0/bufferView", Value::Null);
    let indices = json!({ "bufferView": sparse.add_view(&[1, 2, 3]), "componentType": 5121 });
    let sparse = sparse.with(
        "/accessors/0/sparse",
        json!({ "count": 3, "indices": indices, "values": { "bufferView": 0, "byteOffset": 12 } }),
    );

    for (index, model) in [quantised, sparse, draco_square(), meshopt_square()].iter().enumerate() {
        let (up, down) = areas(&load_model(model).unwrap());
        assert!((up - 4.0).abs() < 1e-3 && down == 0.0, "model {index} has {up} m²");
    }
}

#[test]
fn instances_are_placed_within_their_node() {
    let mut model = Model::square();
    let attributes = json!({
        "TRANSLATION": model.add_floats(&[[0.0; 3], [10.0, 0.0, 0.0]]),
        "SCALE": model.add_floats(&[[1.0; 3], [-2.0, 1.0, 1.0]]),
    });
    let node = json!({ "mesh": 0, "scale": [3, 1, 1], "extensions": { "EXT_mesh_gpu_instancing": { "attributes": attributes } } });
    let level =
        load_model(&model.with("/nodes/0", node).with("/extensionsRequired/0", json!("EXT_mesh_gpu_instancing")))
            .unwrap();
    assert_eq!((areas(&level), level.size().x), ((12.0 + 24.0, 0.0), 30.0));
}

#[test]
fn a_skinned_mesh_is_placed_by_its_joints_and_not_by_its_node() {
    let nodes = json!([{ "mesh": 0, "skin": 0, "translation": [50, 0, 0] }, { "translation": [0, 2, 0] }, { "translation": [0, 0, 3] }]);
    let level = load_model(&Model::figure(&[]).with("/nodes", nodes)).unwrap();
    assert_eq!(level.vertices, [Vec3::new(-0.1, 0.0, 3.0), Vec3::new(0.1, 0.0, 3.0), Vec3::new(0.0, 2.9, 0.0)]);
}

#[test]
fn a_mesh_has_the_morphed_shape_that_it_was_saved_with() {
    let model = Model::square()
        .with(&format!("{PRIMITIVE}/targets"), json!([{ "POSITION": 0 }]))
        .with("/meshes/0/weights", json!([0.5]));
    assert_eq!(areas(&load_model(&model).unwrap()), (9.0, 0.0));
}

#[test]
fn a_texture_comes_with_its_coordinates_or_is_a_warning() {
    let LevelFile { look, warnings, .. } = load_model(&textured_square()).unwrap();
    let map = look.materials[0].colour_map.as_ref().unwrap();
    assert_eq!(
        (map.picture[(0, 0)].0, map.wrap, look.materials[0].alpha),
        ([255, 0, 0, 255], Wrap::Clamp, Alpha::Cut(0.5))
    );
    assert_eq!((look.parts[0].uvs[2], warnings.len()), (Vec2::new(7.0, 3.0), 0));

    for (pointer, value, warning) in [
        ("/images/0", json!({ "uri": "absent.png" }), "absent.png"),
        ("/images/0", json!({ "bufferView": 0 }), "not a sound"),
        ("/textures/0", json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } }), "KHR_texture_basisu"),
    ] {
        assert_warns(&load_model(&textured_square().with(pointer, value)).unwrap(), warning);
    }
}

#[test]
fn a_gltf_finds_its_buffer_file_or_names_it() {
    let folder = Scratch::new();
    let Model { json, blob } = Model::square().with("/buffers/0/uri", json!("my%20floor.bin"));
    let path = folder.write("a.gltf", format!("\u{feff}{json:#}").replace('\n', "\r\n"));
    assert_refused(read(&path), "my%20floor.bin");
    folder.write("my floor.bin", &blob[..50]);
    assert_refused(read(&path), "past the end");
    folder.write("my floor.bin", blob);
    assert_eq!(areas(&read(&path).unwrap()), (4.0, 0.0));
}

#[test]
fn a_damaged_gltf_is_refused_with_the_fault() {
    for (pointer, value, cause) in [
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "accessors[7]"),
        ("/meshes/0/primitives/0/indices", json!(0), "accessor 0 has the wrong type"),
        ("/accessors/0/count", json!(5), "accessor 0"),
        ("/accessors/0/count", json!(3), "vertex 3 of only 3"),
        ("/accessors/0/count", json!(4_000_000), "1000000 triangles"),
        ("/bufferViews/1/byteOffset", json!(u64::MAX), "past the end"),
        ("/nodes/0", json!({ "children": [0] }), "its own ancestor"),
        ("/nodes/0", json!({ "mesh": 0, "scale": [3e38, 1, 1] }), "not finite"),
        ("/nodes/0", json!({ "mesh": 0, "scale": [2, 2] }), "nodes[0] is unsound"),
        ("/extensionsRequired/0", json!("ACME_voxels"), "ACME_voxels"),
        ("/asset/version", json!("1.0"), "glTF 1.0"),
    ] {
        assert_refused(load_glb_with(pointer, value), cause);
    }
    assert_refused(load("a.glb", b"glTF\x02\0\0\0\x04\0\0\0"), "header");
}

#[test]
fn a_small_file_that_would_grow_past_a_limit_is_refused() {
    let mut model = Model::square();
    let places = model.add_floats(&[[0.0; 3]]);
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    let zeros = json!({ "componentType": 5126, "count": 600_000, "type": "VEC3" });
    assert_refused(
        load_model(&model.with("/accessors/2", zeros).with("/nodes/0/extensions", instancing)),
        "1000000 triangles",
    );
    let count = "/bufferViews/0/extensions/EXT_meshopt_compression/count";
    assert_refused(load_model(&meshopt_square().with(count, json!(1_000_000_000))), "1024 MB");
}

#[test]
fn a_hidden_node_is_left_out_with_its_children() {
    let hidden = json!({ "children": [2], "extensions": { "KHR_node_visibility": { "visible": false } } });
    let model = Model::square().with("/nodes", json!([{ "mesh": 0, "children": [1] }, hidden, { "mesh": 0 }]));
    let level = load_model(&model).unwrap();
    assert_eq!(level.triangles.len(), 2);
    assert_warns(&level, "hidden");
}
