use super::*;

#[test]
fn an_obj_reads_the_same_however_it_was_saved() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{SQUARE}").encode_utf16().flat_map(unit).collect();
    let files: [(&str, Vec<u8>); 16] = [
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
        ("stray normals.obj", SQUARE.replace("f 1 2 3 4", "vt 0 0\nvn nan\nf 1/9/1 2/1/7 3/-5 4/x").into()),
        ("face first.obj", format!("f 1 2 3 4\no b\n{}", SQUARE.replace("f 1 2 3 4", "")).into()),
        ("indented.obj", SQUARE.replace('v', "\t v\t").replace("f ", "o\nusemtl\nf  ").into()),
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
    let folder = Scratch::new();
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
        ("f 1 2 3 4", "f 1 2 9", "a vertex that the file does not have"),
        ("f 1 2 3 4", "f 0 1 -9", "a vertex that the file does not have"),
        ("v 2 0 2", "v nan 0 2", "not finite"),
        ("v 2 0 2", "v 1e99 0 2", "not finite"),
        ("v 2 0 2", "v 2e4 0 2", "--scale 0.01"),
    ] {
        assert_refused(load("a.obj", SQUARE.replace(sound, damaged)), cause);
    }
}

#[test]
fn a_level_over_a_limit_is_refused_with_the_limit() {
    let folder = Scratch::new();
    let path = folder.0.join("huge.obj");
    fs::File::create(&path).unwrap().set_len(128_000_001).unwrap();
    assert_refused(read(&path), "128 MB");
    assert_refused(load("a.obj", format!("{SQUARE}f{}", " 1".repeat(1001))), "1001 corners");
}

#[test]
fn what_has_no_surface_is_left_out_with_a_warning() {
    for (line, warning) in [("f 1 2", "fewer than three corners"), ("l 1 2", "lines")] {
        let level = load("a.obj", format!("{SQUARE}{line}")).unwrap();
        assert_eq!(areas(&level), (4.0, 0.0));
        assert_warns(&level, warning);
    }
}

#[test]
fn a_level_in_centimetres_with_z_up_is_hinted_at_and_then_placed() {
    let folder = Scratch::new();
    let path = folder.write("a.obj", "v 0 0 0\nv 900 0 0\nv 0 800 0\nv 0 0 300\nf 1 2 3\nf 1 4 2");
    assert_warns(&read(&path).unwrap(), "--scale 0.01");
    let level =
        read_level(&Source::on_disk(&path), Placing { scale: 0.01, up: Axis::Z, all_solid: false }, Wanted::Surface)
            .unwrap();
    assert!(level.size().abs_diff_eq(Vec3::new(9.0, 3.0, 8.0), 1e-4) && level.warnings.is_empty());
    assert!((areas(&level).0 - 36.0).abs() < 1e-3, "the floor should face up");
}

#[test]
fn materials_and_their_textures_are_found_as_exporters_name_them() {
    let textured = SQUARE.replace("f 1 2 3 4", "vt 0 0\nvt 1 0.25\nusemtl Brick #1\nf 1/1 2/2 3/1 4/1");
    for map in ["red brick.png", "-bm 1.0 -clamp off red brick.png", "C:\\art\\red brick.png"] {
        let folder = Scratch::new();
        folder.write("my level.mtl", format!("newmtl Brick #1\r\nKd 1 0.5 1\r\nKs spectral a.rfl\r\nmap_Kd {map}\r\n"));
        let path = folder.write("a.obj", format!("mtllib my level.mtl\n{textured}"));
        assert_warns(&read(&path).unwrap(), "red brick.png is left out");

        folder.write("red brick.png", png(2, 1));
        let LevelFile { look, warnings, .. } = read(&path).unwrap();
        assert!(warnings.is_empty(), "{warnings:?}");
        assert_eq!(look.materials[0].colour.y, 0.5);
        assert_eq!(look.materials[0].colour_map.as_ref().unwrap().picture.dimensions(), (2, 1));
        assert_eq!(look.parts[0].uvs[1], Vec2::new(1.0, 0.75));

        folder.write("red brick.png", png(8193, 1));
        assert_warns(&read(&path).unwrap(), "limit of 8192");
    }
}

#[test]
fn a_level_whose_material_file_is_missing_is_bare_geometry() {
    let level = load("a.obj", format!("mtllib absent.mtl\nusemtl stone\n{SQUARE}")).unwrap();
    assert_warns(&level, "absent.mtl");
    assert!(!level.look.has_colours);
}

#[test]
fn textures_are_found_by_names_that_were_written_on_windows() {
    let textured = SQUARE.replace("f 1 2 3 4", "vt 0 0\nusemtl m\nf 1/1 2/1 3/1 4/1");
    let cases: [(&str, &[u8], &str); 5] = [
        ("C:\\me\\a.mtl", b"tex\\t.png", "tex/t.png"),
        ("mat/a.mtl", b"C:\\me\\t.png", "mat/t.png"),
        ("a.mtl", b"TEX\\T.PNG", "tex/t.png"),
        ("a.mtl", b"t\xfcr.png", "t\u{fc}r.png"),
        ("a.mtl", b"-bm 1 01 floor.png", "01 floor.png"),
    ];
    for (library, map, picture) in cases {
        let folder = Scratch::new();
        folder.write(library.trim_start_matches("C:\\me\\"), [b"newmtl m\nmap_Kd ", map].concat());
        folder.write(picture, png(1, 1));
        let level = read(&folder.write("a.obj", format!("mtllib {library}\n{textured}"))).unwrap();
        assert!(level.look.materials[0].colour_map.is_some(), "{:?}", level.warnings);
    }
}

#[test]
fn a_face_with_no_texture_coordinates_leaves_the_others_theirs() {
    let folder = Scratch::new();
    folder.write("a.mtl", "newmtl m\nmap_Kd a.png");
    folder.write("a.png", png(1, 1));
    let faces = SQUARE.replace("f 1 2 3 4", "vt 0.5 0.25\nusemtl m\nf 1/1 2/1 3/1\nf 1 3 4");
    let level = read(&folder.write("a.obj", format!("mtllib a.mtl\n{faces}"))).unwrap();
    assert_eq!(level.look.parts[0].uvs, [[Vec2::new(0.5, 0.75); 3], [Vec2::ZERO; 3]].concat());
    assert_warns(&level, "no texture coordinates");
}

#[test]
fn materials_whose_8_bit_names_read_alike_are_warned_of() {
    let folder = Scratch::new();
    folder.write("a.mtl", b"newmtl \xf1\xf2\nnewmtl \xea\xf0");
    assert_warns(&read(&folder.write("a.obj", format!("mtllib a.mtl\n{SQUARE}"))).unwrap(), "not UTF-8");
}

#[test]
fn transparency_is_read_and_a_colour_that_is_not_numbers_is_warned_of() {
    let folder = Scratch::new();
    folder.write("a.mtl", "newmtl m\nKd 0,8 0,1 0,1\nTr 0.75\n");
    let level = read(&folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{SQUARE}"))).unwrap();
    assert_eq!(level.look.materials[0].colour.w, 0.25);
    assert_warns(&level, "Kd 0,8");
}

#[test]
fn a_level_in_metres_is_not_told_to_shrink_for_its_hills_or_its_sky() {
    let hill = "v -300 0 0\nv 300 0 0\nv 0 200 -400\nf -3 -2 -1\n";
    let sky = "v -500 0 9\nv 500 0 9\nv 0 500 9\nf -3 -2 -1\n".to_owned()
        + &"v 0 0 0\nv 4 0 0\nv 0 3 0\nf -3 -2 -1\n".repeat(20);
    for level in [hill, &sky] {
        assert_eq!(load("a.obj", level).unwrap().warnings, [""; 0]);
    }
}

#[test]
fn materials_that_have_lost_their_textures_are_not_all_white() {
    let folder = Scratch::new();
    folder.write("a.mtl", "newmtl a\nmap_Kd a.png\nnewmtl b\nKd 1\nmap_Kd b.png\nnewmtl c\nKd 1 0 0\n");
    let faces = format!("mtllib a.mtl\nusemtl a\n{SQUARE}usemtl b\nf 1 2 3\n");
    assert!(!read(&folder.write("a.obj", &faces)).unwrap().look.has_colours);
    let look = read(&folder.write("a.obj", faces + "usemtl c\nf 1 2 3")).unwrap().look;
    let [a, b] = [0, 1].map(|index| look.materials[index].colour.truncate());
    assert!(look.has_colours && a.distance(b) > 0.2 && a.max(b).max_element() < 0.7);
}

#[test]
fn files_that_are_given_together_find_each_other_by_name() {
    let obj = format!("mtllib mat/A.mtl\n{}", SQUARE.replace("f 1 2 3 4", "vt 0 0\nusemtl m\nf 1/1 2/1 3/1 4/1"));
    let read_with = |picture: Option<(&str, Option<Vec<u8>>)>| {
        let files = [("a.obj", Some(obj.clone().into())), ("a.mtl", Some(b"newmtl m\nmap_Kd tex\\t.png".to_vec()))];
        let files = files.into_iter().chain(picture).map(|(name, bytes)| GivenFile { name: name.to_owned(), bytes });
        read_level(&Source::each_of(files.collect())[0], Placing::default(), Wanted::SurfaceAndLook).unwrap()
    };
    assert!(read_with(Some(("t.png", Some(png(1, 1))))).look.materials[0].colour_map.is_some());
    assert_warns(&read_with(Some(("t.png", None))), "128 MB");
    assert_warns(&read_with(None), "not given");
}
