//! Sound files, damaged at random. Each must be read or refused.

use super::gltf_files::{draco_square, meshopt_square, textured_square};
use super::model::Model;
use super::*;
use crate::read::folder::Folder;
use crate::read::level::LevelBuilder;
use fastrand::Rng;
use serde_json::{Value, json};

const ROUNDS: usize = 3000;

fn nowhere() -> Folder {
    Folder::of(&Source::on_disk(&Scratch::new().0.join("file")))
}

/// Reads `bytes` in every way, and returns whether any succeeded.
fn try_to_read(bytes: &[u8], folder: &Folder) -> bool {
    let levels = [obj::parse, gltf::parse_level].map(|parse| {
        let mut level = LevelBuilder::new(Placing::default(), Wanted::SurfaceAndLook);
        parse(bytes, folder.with_fresh_limit(), &mut level).and_then(|()| level.finish())
    });
    for level in levels.iter().flatten() {
        assert!(level.triangles.as_flattened().iter().all(|&index| level.vertices[index as usize].is_finite()));
        assert_sound(&level.look);
    }
    if let Ok(character) = gltf::parse_character(bytes, folder.with_fresh_limit(), &[]) {
        assert_sound(&character.look);
        let mut pose = character.skeleton.rest.clone();
        character.clips.iter().for_each(|clip| clip.apply(0.4, &mut pose));
        let bones = character.bones_in(&pose);
        assert!(character.look.parts.iter().all(|part| part.skinned(&bones).normals.len() == part.positions.len()));
    }
    levels.iter().any(Result::is_ok)
}

fn assert_sound(look: &Look) {
    for part in &look.parts {
        assert!(part.material.is_none_or(|index| index < look.materials.len()));
        assert!(
            [part.normals.len(), part.uvs.len(), part.colours.len()]
                .iter()
                .all(|count| [0, part.positions.len()].contains(count))
        );
    }
}

fn models() -> [Model; 4] {
    [textured_square(), draco_square(), meshopt_square(), Model::figure(&[("Walk", 0.5, 0.9)])]
}

#[test]
fn a_glb_cut_short_anywhere_is_refused() {
    let (whole, folder) = (Model::square().glb(), nowhere());
    assert!((0..whole.len()).all(|length| !try_to_read(&whole[..length], &folder)));
}

#[test]
fn a_file_with_scrambled_bytes_is_read_or_refused() {
    let (mut rng, folder) = (Rng::with_seed(1), nowhere());
    let obj = SQUARE.replace("f 1 2 3 4", "vt 0 1\nvn 0 1 0\nusemtl a\nf 1/1/1 2//1 -2/-1 4").into_bytes();
    for sound in models().iter().map(Model::glb).chain([obj]) {
        let scrambled = |_: &usize| {
            let mut bytes = sound.clone();
            // Packed data is at the end, and would seldom be hit.
            let from = if rng.bool() { 0 } else { sound.len().saturating_sub(100) };
            for _ in 0..rng.usize(1..4) {
                bytes[rng.usize(from..sound.len())] = if rng.bool() { rng.u8(..) } else { rng.u8(b'0'..=b'9') };
            }
            try_to_read(&bytes, &folder)
        };
        let read = (0..ROUNDS).filter(scrambled).count();
        assert!(read > 0 && read < ROUNDS, "{read} were read");
    }
}

#[test]
fn a_gltf_with_any_value_changed_is_read_or_refused() {
    let (mut rng, folder) = (Rng::with_seed(2), nowhere());
    let oddities = [
        json!(null),
        json!(-1),
        json!(0),
        json!(1),
        json!(2),
        json!(7),
        json!(1e30),
        json!(u64::MAX),
        json!(5120),
        json!("VEC2"),
        json!([]),
        json!({}),
    ];
    for sound in models() {
        let changed = |_: &usize| {
            let mut model = sound.clone();
            for _ in 0..rng.usize(1..3) {
                *any_value(&mut model.json, &mut rng) = oddities[rng.usize(..oddities.len())].clone();
            }
            try_to_read(&model.glb(), &folder)
        };
        let read = (0..ROUNDS).filter(changed).count();
        assert!(read > 0 && read < ROUNDS, "{read} were read");
    }
}

fn any_value<'a>(value: &'a mut Value, rng: &mut Rng) -> &'a mut Value {
    let count = value.as_array().map_or_else(|| value.as_object().map_or(0, |fields| fields.len()), Vec::len);
    if count == 0 || rng.u8(..12) == 0 {
        return value;
    }
    let index = rng.usize(..count);
    match value {
        Value::Object(fields) => any_value(fields.values_mut().nth(index).unwrap(), rng),
        list => any_value(&mut list[index], rng),
    }
}
