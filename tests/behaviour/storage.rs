//! Stored settings and controllers: the fixtures that every release must load, and bytes that none should trust.

mod text_formats;

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::rig::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Settings {
    walker: WalkerConfig,
    homing: HomingConfig,
    orbit: OrbitConfig,
    circle_move: CircleMoveConfig,
}

fn settings() -> Settings {
    let mut walker =
        WalkerConfig::default().with_up(Vector::Z).with_speed(7.0).with_acceleration(None).with_size(2.0, 0.4);
    (walker.jump.air_jumps, walker.body.shins, walker.turn.max_rate, walker.dash.distance) = (2, true, Some(9.0), 4.5);
    Settings {
        walker,
        homing: HomingConfig::default().with_flourish(6.0).with_planar(true).with_bank_angle(0.5),
        orbit: OrbitConfig::default()
            .with_direction(OrbitDirection::CounterClockwise)
            .with_radius(3.0)
            .with_facing(Vector::X),
        circle_move: CircleMoveConfig::default().with_axis(Vector::X).with_easing(Easing::InOut(Curve::Back)),
    }
}

/// A world with one controller of each kind in full swing.
fn fair_in_progress() -> Fair {
    let mut fair = Fair::new(60.0, 1);
    fair.run(32);
    fair
}

pub fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures", name].iter().collect()
}

/// The fixture as text, which names its fields, and in binary, which does not.
pub fn load_both<T: DeserializeOwned>(name: &str) -> [T; 2] {
    let read = |extension: &str| std::fs::read(fixture(name).with_extension(extension)).unwrap();
    [serde_json::from_slice(&read("json")).unwrap(), postcard::from_bytes(&read("postcard")).unwrap()]
}

/// Spells stored JSON as format 1 did: numbers for all numbers, and `null` for a setting that is off.
pub fn respell_as_format_1(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(respell_as_format_1),
        Value::Object(fields) => {
            fields.values_mut().for_each(respell_as_format_1);
            fields.entry("format").and_modify(|format| *format = 1.into());
        }
        Value::String(word) if word == "off" => *value = Value::Null,
        Value::String(word) => {
            if let Ok(number) = word.parse::<f64>() {
                *value = number.into();
            }
        }
        _ => {}
    }
}

/// It never overwrites. For a new format, write to a new folder and run that ignored test once.
pub fn write_fixture(name: &str, value: &impl Serialize) {
    let (text, binary) = (serde_json::to_string(value).unwrap() + "\n", postcard::to_stdvec(value).unwrap());
    for (extension, bytes) in [("json", text.into_bytes()), ("postcard", binary)] {
        let mut file = std::fs::File::create_new(fixture(name).with_extension(extension)).unwrap();
        std::io::Write::write_all(&mut file, &bytes).unwrap();
    }
}

#[test]
#[ignore = "writes fixtures"]
fn write_missing_fixtures() {
    write_fixture("format-1/settings", &settings());
    write_fixture("format-1/controllers", &fair_in_progress().agents);
}

#[test]
fn settings_in_format_1_load_whole() {
    for loaded in load_both::<Settings>("format-1/settings") {
        assert_eq!(loaded, settings());
    }
}

#[test]
fn controllers_in_format_1_load_whole_and_carry_on() {
    for agents in load_both::<Vec<Agent>>("format-1/controllers") {
        // Rapier's half of a snapshot is tied to its version, so the world is built afresh.
        let (mut fair, mut original) = (Fair { agents, ..fair_in_progress() }, fair_in_progress());
        fair.run(20);
        original.run(20);
        for ((_, body), (_, other)) in fair.world.bodies.iter().zip(original.world.bodies.iter()) {
            assert_at(body.translation(), other.translation(), 0.01);
        }
    }
}

#[test]
fn a_settings_file_may_leave_fields_out_but_is_checked() {
    let load = |text: &str| serde_json::from_str::<WalkerConfig>(text).map_err(|error| error.to_string());
    assert_eq!(load(r#"{"jump": {"height": 2.0}}"#), Ok(WalkerConfig::default().with_jump_height(2.0)));
    let bad = [
        (r#"{"jump": {"height": -2.0}}"#, "`jump.height`"),
        (r#"{"jump": {"hieght": 2.0}}"#, "`hieght`"),
        (r#"{"format": 99}"#, "`format` is 99"),
    ];
    for (text, cause) in bad {
        assert!(load(text).unwrap_err().contains(cause));
    }
    assert!(serde_json::from_str::<OrbitConfig>(r#"{"period": 0}"#).unwrap_err().to_string().contains("`period`"));
}

/// Runs whatever was accepted, and returns whether anything was.
fn survives(agents: Option<Vec<Agent>>, world: &[u8]) -> bool {
    let Some(agents) = agents else { return false };
    let mut fair = Fair { world: postcard::from_bytes(world).unwrap(), agents, ticks: 32 };
    for tick in 0..12 {
        fair.tick([0, 1, 6][tick / 4]);
        fair.assert_finite();
    }
    true
}

fn numbers_in(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers_in).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers_in).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

#[test]
fn any_number_in_a_stored_controller_can_be_wrong_without_harm() {
    let fair = fair_in_progress();
    let (world, mut accepted) = (postcard::to_stdvec(&fair.world).unwrap(), 0);
    for agent in &fair.agents {
        let mut stored = serde_json::to_value([agent]).unwrap();
        for index in 0..numbers_in(&mut stored).len() {
            for wrong in [
                Value::from(0),
                3.into(),
                u32::MAX.into(),
                (-1.0).into(),
                1.0e-30.into(),
                9.0e8.into(),
                (-3.0e38).into(),
            ] {
                let mut spoilt = stored.clone();
                *numbers_in(&mut spoilt)[index] = wrong;
                println!("{spoilt}");
                accepted += usize::from(survives(serde_json::from_value(spoilt).ok(), &world));
            }
        }
    }
    assert!(accepted > 100);
}

#[test]
fn any_bytes_are_refused_or_harmless() {
    let mut fair = fair_in_progress();
    fair.run(70);
    let (world, stored) = (postcard::to_stdvec(&fair.world).unwrap(), postcard::to_stdvec(&fair.agents).unwrap());
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(6), 0);
    for _ in 0..3000 {
        let mut bytes = stored.clone();
        for _ in 0..rng.usize(1..4) {
            bytes[rng.usize(..stored.len())] = [rng.u8(..), 0, 1, 0x7f, 0xff][rng.usize(..5)];
        }
        accepted += usize::from(survives(postcard::from_bytes(&bytes).ok(), &world));
    }
    assert!((100..2900).contains(&accepted));
}

#[test]
fn a_missing_format_number_means_1_and_a_later_one_is_refused() {
    let text = std::fs::read_to_string(fixture("format-1/controllers.json")).unwrap();
    assert!(serde_json::from_str::<Vec<Agent>>(&text.replace(r#""format":1,"#, "")).is_ok());
    let error = serde_json::from_str::<Vec<Agent>>(&text.replacen(r#""format":1"#, r#""format":99"#, 1)).unwrap_err();
    assert!(error.to_string().contains("`format` is 99"));
}

#[test]
fn what_is_spelt_differently_in_text_is_not_written_as_format_1() {
    let [walker, orbit] = [serde_json::json!(WalkerConfig::default()), serde_json::json!(fair_in_progress().agents[2])];
    assert_eq!((&walker["format"], &walker["turn"]["max_rate"]), (&3.into(), &"off".into()));
    assert!(orbit["Orbit"]["format"] == 2 && orbit["Orbit"]["revolution"]["phase"].is_string());
}

#[test]
fn a_cache_from_another_version_is_dropped_and_the_walker_goes_on() {
    let mut rig = Rig::flat(60.0);
    rig.walker.walk(bearing(0.0));
    rig.run(0.5);
    let mut stored = serde_json::to_value(&rig.walker).unwrap();
    stored["cache"] = serde_json::json!({"version": 999, "packed": {"bits": vec![7; 100], "numbers": [1.5]}});
    rig.walker = serde_json::from_value(stored).unwrap();
    rig.watch(0.5, |rig| assert_at(rig.velocity, bearing(0.0) * 5.0, 0.01));
}

#[test]
fn a_character_is_stored_with_its_abilities_and_goes_on_bit_for_bit() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Spiral(Real);

    impl Ability for Spiral {
        fn act(&mut self, senses: &Senses<'_>, movement: &mut Movement<'_>) {
            self.0 += senses.dt();
            if self.0.fract() < 0.5 {
                movement.move_freely(bearing(200.0 * self.0) * 3.0 + Vector::Y);
            }
        }
    }

    let mut hero = Hero::new(Rig::flat(60.0), Spiral(0.0));
    for _ in 0..150 {
        let character = Character::new(hero.walker.clone(), hero.abilities.clone());
        let character: Character<Spiral> = serde_json::from_str(&serde_json::to_string(&character).unwrap()).unwrap();
        let mut character: Character<Spiral> = postcard::from_bytes(&postcard::to_stdvec(&character).unwrap()).unwrap();
        let mut world: PhysicsWorld = postcard::from_bytes(&postcard::to_stdvec(&hero.world).unwrap()).unwrap();
        character.update(&mut world).unwrap();
        world.step();
        hero.tick();
        assert_eq!(world.bodies[character.body()].translation(), hero.feet());
    }
}

#[test]
fn a_walker_on_a_ship_that_bears_huge_forces_loads_again() {
    let mut world = world_at(60.0);
    let hull = ColliderBuilder::cuboid(20.0, 1.0, 20.0).mass(1.0e9);
    let (ship, _) = world.insert(RigidBodyBuilder::dynamic().translation(Vector::NEG_Y), hull);
    world.bodies[ship].add_force(Vector::Y * GRAVITY * 1.0e9, true);
    let mut rig = Rig::in_world(world, Vector::ZERO, WalkerConfig::default());
    rig.run(0.1);
    let bytes = postcard::to_stdvec(&rig.walker).unwrap();
    let loaded: Walker = postcard::from_bytes(&bytes).unwrap();
    assert_eq!(loaded.ground(), rig.walker.ground());
    assert!(loaded.is_grounded());
}

#[test]
fn old_settings_keep_the_crouch_that_they_had() {
    let factor_in = |format: u32| {
        let text = format!(r#"{{"format": {format}, "crouch": {{"height_factor": 0.4}}}}"#);
        serde_json::from_str::<WalkerConfig>(&text).unwrap().crouch.height_factor
    };
    assert_near(factor_in(2) * 1.8, 0.4 + 2.0 * 0.3, 1.0e-5);
    assert_eq!(factor_in(3), 0.4);
}

fn surfaces() -> [Surface; 6] {
    let icy_belt = Surface::default().with_traction(2.0).with_speed_factor(0.5).with_velocity(Vector::X);
    let plain = icy_belt.with_climbable(false).with_one_way(true);
    [plain, Surface::water(), Surface::ladder(), Surface::climbing_face(), Surface::rope(), Surface::zip_line()]
}

#[test]
#[ignore = "writes fixtures"]
fn write_missing_surfaces() {
    write_fixture("format-9/surfaces", &surfaces());
}

#[test]
fn surfaces_load_whole_and_are_checked() {
    assert_eq!(load_both::<[Surface; 6]>("format-9/surfaces"), [surfaces(); 2]);
    assert_eq!(toml::from_str::<Surface>("kind = \"Water\"").unwrap(), Surface::water());
    assert!(toml::from_str::<Surface>("traction = -1.0").unwrap_err().to_string().contains("traction"));
}
