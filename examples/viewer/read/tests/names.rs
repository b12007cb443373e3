use super::model::Model;
use super::*;
use crate::read::names::Purpose;
use serde_json::json;

/// An upright sheet that is named, so wide and so high, with its foot at `x`.
fn sheet(name: &str, x: f32, width: f32, height: f32) -> String {
    let far = x + width;
    format!("o {name}\nv {x} 0 0\nv {far} 0 0\nv {far} {height} 0.05\nv {x} {height} 0.05\nf -4 -3 -2 -1\n")
}

#[test]
fn names_tell_what_parts_are_for() {
    let [water, ladder, rope] = [FeatureKind::Water, FeatureKind::Ladder, FeatureKind::Rope].map(Purpose::Feature);
    for (names, purpose) in [
        (&["Water", "M_Water.001", "PoolWater", "water_plane_02", "Ocean"][..], Some(water)),
        (&["SM_Ladder_Wood", "ladder01"], Some(ladder)),
        (&["Rope.003", "JungleVine"], Some(rope)),
        (&["UCX_Wall_01", "Stairs-colonly", "RockCollider"], Some(Purpose::CollisionOnly)),
        (&["Grass_NoCollision", "leaves-nocol", "PosterDecal"], Some(Purpose::NoCollision)),
        (&["WaterTower", "Water_Temple_Floor", "Underwater", "Europe", "Column", "Floor-col", ""], None),
    ] {
        names.iter().for_each(|name| assert_eq!(Purpose::of(name), purpose, "{name}"));
    }
}

#[test]
fn only_what_has_the_shape_of_its_name_stops_being_solid() {
    let parts = [sheet("Ladder", 3.0, 0.6, 4.0), sheet("Ladder", 9.0, 0.6, 4.0), sheet("Rope_Bridge", 12.0, 8.0, 2.0)];
    let level = load("a.obj", format!("{SQUARE}{}", parts.concat())).unwrap();
    assert_eq!(Vec::from_iter(level.features.iter().map(|it| it.kind)), [FeatureKind::Ladder; 2]);
    assert_eq!((level.triangles.len(), level.taken), (4, vec!["Taken as a ladder: Ladder".to_owned()]));
}

#[test]
fn a_part_may_be_solid_and_unseen_or_the_reverse_unless_a_flag_says_otherwise() {
    let folder = Scratch::new();
    let text =
        format!("{SQUARE}{}usemtl NoCollision\n{}", sheet("UCX_Wall", 3.0, 1.0, 2.0), sheet("Bush", 7.0, 1.0, 1.0));
    let path = folder.write("a.obj", text);
    let level = read(&path).unwrap();
    let drawn = || level.look.parts.iter().flat_map(|part| &part.positions);
    assert!(level.size().x == 4.0 && drawn().any(|it| it.x == 8.0) && !drawn().any(|it| it.x == 4.0));
    let placing = Placing { all_solid: true, ..Placing::default() };
    assert_eq!(read_level(&Source::on_disk(&path), placing, Wanted::Surface).unwrap().size().x, 8.0);
    assert_refused(load("a.obj", format!("o Water\n{SQUARE}")), "--all-solid");
}

#[test]
fn a_gltf_part_is_named_by_its_node_its_holder_or_its_material() {
    let floor = json!({ "mesh": 0 });
    let model = Model::square().with("/scenes/0/nodes", json!([0, 1]));
    let meshes = json!([model.json["meshes"][0], { "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }]);
    let model = model.with("/meshes", meshes).with("/materials", json!([{ "name": "Water" }]));
    for nodes in [
        json!([floor, { "mesh": 0, "name": "Water" }]),
        json!([floor, { "name": "Water", "children": [2] }, floor]),
        json!([floor, { "mesh": 1 }]),
    ] {
        let level = load("a.glb", model.clone().with("/nodes", nodes).glb()).unwrap();
        assert_eq!((level.triangles.len(), level.features.len()), (2, 1));
    }
}
