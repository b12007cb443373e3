//! Reflection, scenes and serde.

use bevy::asset::{AssetPath, LoadFromPath, UntypedHandle};
use bevy::ecs::entity::EntityHashMap;
use bevy::reflect::{GetPath, ReflectRef};
use bevy::world_serialization::DynamicWorldBuilder;
use bevy::world_serialization::serde::WorldDeserializer;
use serde::de::DeserializeSeed;
use serde_json::Value;

use crate::rig::*;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/scene.ron");

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: std::any::TypeId, path: AssetPath<'static>) -> UntypedHandle {
        panic!("the scene names the asset {path}")
    }
}

/// A slow hero on mud, with a follower and a camera.
fn saved_scene() -> String {
    let mut game = Game::new();
    game.spawn((Transform::default(), ColliderSurface(Surface::default().with_speed_factor(0.5))));
    let settings = WalkerSettings(WalkerConfig::default().with_speed(2.0));
    let hero =
        game.spawn((settings, Uses(Parkour::default()), WalkerGait::new(GaitConfig::default().with_leg_length(0.7))));
    let mut follower = Navigator::default();
    follower.follow(Vec3::ZERO, 3.0);
    game.spawn_walker(Vec3::X * 9.0, (Uses(follower), Targeting::Entity(hero), Unsmoothed));
    let mut camera = WalkerCamera::new(hero);
    camera.config.distance = 7.0;
    game.spawn(camera);
    game.run(0.2);
    let entities =
        game.once(|all: Query<Entity, Or<(With<WalkerSettings>, With<WalkerCamera>, With<ColliderSurface>)>>| {
            all.iter().collect::<Vec<_>>()
        });
    let registry = game.0.world().resource::<AppTypeRegistry>().clone();
    registry.write().register::<Transform>();
    let scene = DynamicWorldBuilder::from_world(game.0.world(), &registry.read())
        .deny_component::<RapierContextEntityLink>()
        .extract_entities(entities.into_iter())
        .build();
    scene.serialize(&registry.read()).unwrap()
}

fn assert_loads_and_plays(text: &str) {
    let mut game = Game::new();
    // Neither its entities nor its handles are those of the game that saved.
    game.block([20.0, 0.0, 20.0], [21.0, 1.0, 21.0], RigidBody::Dynamic);
    game.run(DT);
    let registry = game.0.world().resource::<AppTypeRegistry>().clone();
    registry.write().register::<Transform>();
    let reader = WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut NoAssets };
    let scene = reader.deserialize(&mut ron::Deserializer::from_str(text).unwrap()).unwrap();
    scene.write_to_world(game.0.world_mut(), &mut EntityHashMap::default()).unwrap();
    game.run(3.0);

    let hero = game.once(|hero: Single<Entity, With<Uses<Parkour>>>| *hero);
    let follower = game.once(|follower: Single<Entity, (With<Uses<Navigator>>, With<Unsmoothed>)>| *follower);
    let camera = game.once(|camera: Single<&WalkerCamera>| camera.clone());
    assert_eq!(game.walker(hero).config().stride.speed, 2.0);
    assert_eq!(game.get::<WalkerGait>(hero).config().leg_length, Some(0.7));
    assert_eq!((camera.walker, camera.config().distance), (hero, 7.0));
    assert_eq!(game.once(|mud: Single<&ColliderSurface>| mud.speed_factor()), 0.5);
    assert_eq!(*game.get::<Targeting>(follower), Targeting::Entity(hero));
    assert!((2.7..3.5).contains(&game.place(follower).distance(game.place(hero))));
    game.assert_no_faults();
}

#[test]
#[ignore = "writes fixtures"]
fn write_missing_scene() {
    std::io::Write::write_all(&mut std::fs::File::create_new(FIXTURE).unwrap(), saved_scene().as_bytes()).unwrap();
}

#[test]
fn a_scene_loads_into_another_game_and_plays() {
    assert_loads_and_plays(&saved_scene());
}

#[test]
fn a_scene_in_the_first_format_loads_whole() {
    assert_loads_and_plays(&std::fs::read_to_string(FIXTURE).unwrap());
}

#[test]
fn an_inspector_can_change_a_setting() {
    let mut game = Game::new();
    let hero = game.spawn_walker(Vec3::ZERO, ());
    *game.get_mut::<WalkerSettings>(hero).path_mut::<f32>("0.stride.speed").unwrap() = 3.0;
    game.walker(hero).walk(Vec3::X);
    game.run(1.0);
    assert!((game.walker(hero).ground_speed() - 3.0).abs() < 0.01);
}

#[test]
fn reflection_has_every_setting_that_is_stored() {
    fn assert_same_fields(reflected: &dyn PartialReflect, stored: &Value) {
        let (ReflectRef::Struct(reflected), Value::Object(stored)) = (reflected.reflect_ref(), stored) else { return };
        for (name, value) in stored.iter().filter(|(name, _)| *name != "format") {
            assert_same_fields(reflected.field(name).unwrap_or_else(|| panic!("`{name}` is not reflected")), value);
        }
    }

    let (settings, gait, camera) =
        (WalkerSettings::default(), WalkerGait::default(), WalkerCamera::new(Entity::PLACEHOLDER));
    for (reflected, stored) in [
        (settings.reflect_path("0"), serde_json::to_value(settings.0)),
        (gait.reflect_path("config"), serde_json::to_value(gait.config)),
        (camera.reflect_path("config"), serde_json::to_value(camera.config)),
    ] {
        assert!(matches!(reflected.as_ref().unwrap().reflect_ref(), ReflectRef::Struct(_)));
        assert_same_fields(reflected.unwrap(), &stored.unwrap());
    }
}

#[test]
fn components_come_back_equal_through_serde() {
    #[track_caller]
    fn assert_comes_back<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>(value: &T) {
        assert_eq!(serde_json::from_str::<T>(&serde_json::to_string(value).unwrap()).unwrap(), *value);
    }

    let mut game = Game::new();
    game.build_ladder();
    let drone = game.spawn(StartMotion::new(|body| PathMove::line(body, Vec3::splat(7.0), 2.0)));
    let hero = game.spawn_walker(Vec3::ZERO, (Uses(Traversal::default()), LatestSnapshot::default()));
    let npc = game.spawn_walker(Vec3::X * 9.0, (Uses(Navigator::default()), Targeting::Point(Vec3::Z * 9.0)));
    game.walker(hero).walk(Vec3::NEG_Z);
    game.run(0.6);
    assert_comes_back(game.get::<WalkerSettings>(hero));
    assert_comes_back(game.get::<Uses<Traversal>>(hero));
    assert_comes_back(game.get::<Uses<Navigator>>(npc));
    assert_comes_back(game.get::<Controlled<PathMove>>(drone));
    assert_comes_back(game.get::<Controlled<Walker>>(hero));
    assert_comes_back(game.get::<Controlled<Walker>>(npc));
    assert_comes_back(&ColliderSurface(Surface::water().with_velocity(Vec3::X)));
}
