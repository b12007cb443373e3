use super::*;
use serde_json::{Value, json};
use std::sync::atomic::{AtomicU32, Ordering};

const SQUARE: &str = "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nf 1 2 3 4\n";

/// A temporary folder that removes itself.
struct Folder(PathBuf);

impl Folder {
    fn new() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("footwork-level-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let path = std::env::temp_dir().join(name);
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.join(name);
        fs::write(&path, contents).unwrap();
        path
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
    }
}

fn load(name: &str, contents: impl AsRef<[u8]>) -> Result<LevelMesh, LevelError> {
    read(&Folder::new().write(name, contents))
}

#[track_caller]
fn assert_refused(result: Result<LevelMesh, LevelError>, cause: &str) {
    let error = result.expect_err("the level should be refused");
    let message = error.to_string();
    assert!(message.contains(cause) && message.contains(error.path.to_str().unwrap()), "{message}");
}

/// The areas of the faces that look up and of those that look down.
fn areas(mesh: &LevelMesh) -> (f32, f32) {
    mesh.triangles.iter().fold((0.0, 0.0), |(up, down), triangle| {
        let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
        let area = (b - a).cross(c - a).y / 2.0;
        (up + area.max(0.0), down - area.min(0.0))
    })
}

#[test]
fn an_obj_reads_the_same_however_it_was_saved() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{SQUARE}").encode_utf16().flat_map(unit).collect();
    let files: [(&str, Vec<u8>); 13] = [
        ("plain.obj", SQUARE.into()),
        ("UPPER.OBJ", SQUARE.into()),
        ("crlf.obj", SQUARE.replace('\n', "\r\n").into()),
        ("cr.obj", SQUARE.replace('\n', "\r").into()),
        ("bom.obj", format!("\u{feff}{SQUARE}").into()),
        ("utf16le.obj", utf16(u16::to_le_bytes)),
        ("utf16be.obj", utf16(u16::to_be_bytes)),
        ("latin1.obj", [b"o caf\xe9\n", SQUARE.as_bytes()].concat()),
        ("no material.obj", format!("mtllib absent.mtl\nusemtl stone\n{SQUARE}").into()),
        ("comments.obj", SQUARE.replace('\n', " # note\n").into()),
        ("continued.obj", SQUARE.replace("f 1 2", "f 1 2 \\\n").into()),
        ("relative.obj", SQUARE.replace("f 1 2 3 4", "vt 0\nf -4/1 -3/1 -2/-1 -1/1").into()),
        ("coloured.obj", SQUARE.replace("v 0 0 2", "v 0 0 2 1 0 0 1").into()),
    ];
    for (name, contents) in files {
        assert_eq!(areas(&load(name, contents).unwrap()), (4.0, 0.0), "{name}");
    }
}

#[test]
fn a_concave_polygon_keeps_its_notch_from_any_first_corner() {
    let mut u_shape = [(0, 0), (0, 3), (1, 3), (1, 1), (2, 1), (2, 3), (3, 3), (3, 0), (1, 0)];
    for _ in 0..u_shape.len() {
        u_shape.rotate_left(1);
        let vertices = u_shape.map(|(x, z)| format!("v {x} 0 {z}\n")).concat();
        assert_eq!(areas(&load("u.obj", vertices + "f 1 2 3 4 5 6 7 8 9").unwrap()), (7.0, 0.0), "{u_shape:?}");
    }
}

#[test]
fn faces_with_no_area_are_left_out() {
    assert_eq!(load("a.obj", format!("{SQUARE}f 1 1 2\n")).unwrap().triangles.len(), 2);
}

#[test]
fn a_missing_empty_or_unknown_file_is_named_with_the_cause() {
    let folder = Folder::new();
    assert_refused(read(&folder.0.join("absent.obj")), "os error 2");
    fs::create_dir(folder.0.join("folder.obj")).unwrap();
    assert_refused(read(&folder.0.join("folder.obj")), "not a regular file");
    assert_refused(load("a.glb", ""), "empty");
    assert_refused(load("a.fbx", SQUARE), ".obj, .gltf or .glb");
    assert_refused(load("a.obj", "v 0 0 0\n"), "no faces");
}

#[test]
fn a_damaged_obj_is_refused_with_the_fault() {
    for (sound, damaged, cause) in [
        ("v 2 0 2", "v 2,5 0 2", "line 3 (\"v 2,5 0 2\")"),
        ("f 1 2 3 4", "f 1 2 x", "line 5"),
        ("f 1 2 3 4", "f 1 2", "fewer than three corners"),
        ("f 1 2 3 4", "f 1 2 9", "a vertex that the file does not have"),
        ("f 1 2 3 4", "f 0 1 -9", "a vertex that the file does not have"),
        ("v 2 0 2", "v nan 0 2", "not finite"),
        ("v 2 0 2", "v 1e99 0 2", "not finite"),
        ("v 2 0 2", "v 2e4 0 2", "10000 m"),
    ] {
        assert_refused(load("a.obj", SQUARE.replace(sound, damaged)), cause);
    }
}

#[test]
fn a_level_over_a_limit_is_refused_with_the_limit() {
    let folder = Folder::new();
    let path = folder.0.join("huge.obj");
    fs::File::create(&path).unwrap().set_len(128_000_001).unwrap();
    assert_refused(read(&path), "128 MB");
    assert_refused(load("a.obj", format!("{SQUARE}f{}", " 1".repeat(1001))), "1001 corners");
    assert_refused(load_glb_with("/accessors/0/count", json!(4_000_000)), "1000000 triangles");
}

/// The same square as `SQUARE`: four positions, then six indices.
fn square_buffer() -> Vec<u8> {
    let positions = [0.0, 0.0, 0.0, 0.0, 0.0, 2.0, 2.0, 0.0, 2.0, 2.0, 0.0, 0.0].map(f32::to_le_bytes);
    [positions.as_flattened(), [0, 1, 2, 0, 2, 3].map(u16::to_le_bytes).as_flattened()].concat()
}

fn square_document() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["KHR_texture_transform"],
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "mode": 4 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [2, 0, 2] },
            { "bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }, { "buffer": 0, "byteOffset": 48, "byteLength": 12 }],
        "buffers": [{ "byteLength": 60 }],
    })
}

fn glb(document: &Value) -> Vec<u8> {
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let json = document.to_string().into_bytes().into();
    gltf::Glb { header, json, bin: Some(square_buffer().into()) }.to_vec().unwrap()
}

fn load_glb_with(pointer: &str, value: Value) -> Result<LevelMesh, LevelError> {
    let mut document = square_document();
    *document.pointer_mut(pointer).unwrap() = value;
    load("a.GLB", glb(&document))
}

#[test]
fn gltf_nodes_move_turn_and_scale_their_children() {
    let half = 0.5_f32.sqrt();
    let nodes = json!([
        { "translation": [10, 5, 0], "rotation": [0, half, 0, half], "children": [1] },
        { "scale": [3, 1, 1], "mesh": 0 },
    ]);
    let mesh = load_glb_with("/nodes", nodes).unwrap();
    assert!(mesh.vertices[2].abs_diff_eq(Vector::new(12.0, 5.0, -6.0), 1e-4), "{:?}", mesh.vertices);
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
fn a_gltf_finds_its_buffer_file_or_names_it() {
    let folder = Folder::new();
    let mut document = square_document();
    document["buffers"][0]["uri"] = json!("my%20floor.bin");
    let path = folder.write("a.gltf", format!("\u{feff}{document:#}").replace('\n', "\r\n"));
    assert_refused(read(&path), "my%20floor.bin");
    folder.write("my floor.bin", &square_buffer()[..50]);
    assert_refused(read(&path), "past the end");
    folder.write("my floor.bin", square_buffer());
    assert_eq!(areas(&read(&path).unwrap()), (4.0, 0.0));
}

#[test]
fn a_damaged_gltf_is_refused_with_the_fault() {
    for (pointer, value, cause) in [
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "accessor 7"),
        ("/meshes/0/primitives/0/indices", json!(0), "accessor 0 has the wrong type"),
        ("/accessors/0/count", json!(0), "accessor 0"),
        ("/accessors/0/count", json!(3), "vertex 3 of only 3"),
        ("/bufferViews/1/byteOffset", json!(u64::MAX), "accessor 1"),
        ("/nodes/0", json!({ "children": [0] }), "its own ancestor"),
        ("/nodes/0", json!({ "mesh": 0, "scale": [3e38, 1, 1] }), "not finite"),
        ("/extensionsRequired/0", json!("KHR_draco_mesh_compression"), "KHR_draco_mesh_compression"),
    ] {
        assert_refused(load_glb_with(pointer, value), cause);
    }
    assert_refused(load("a.glb", b"glTF\x02\0\0\0\x04\0\0\0"), "header");
}

#[test]
fn a_glb_cut_short_anywhere_is_refused() {
    let whole = glb(&square_document());
    for length in 0..whole.len() {
        assert!(gltf_file::parse(&whole[..length], Path::new("")).is_err(), "cut at {length}");
    }
}

#[test]
fn a_file_with_scrambled_bytes_gives_an_error_or_a_sound_mesh() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut scramble = |sound: &[u8]| {
        let mut bytes = sound.to_vec();
        for _ in 0..random.usize(1..4) {
            bytes[random.usize(..sound.len())] = if random.bool() { random.u8(..) } else { random.u8(b'0'..=b'9') };
        }
        bytes
    };
    let sound_glb = glb(&square_document());
    for _ in 0..20_000 {
        let results =
            [obj_file::parse(&scramble(SQUARE.as_bytes())), gltf_file::parse(&scramble(&sound_glb), Path::new(""))];
        for mesh in results.into_iter().flatten() {
            assert!(mesh.triangles.as_flattened().iter().all(|&index| mesh.vertices[index as usize].is_finite()));
        }
    }
}
