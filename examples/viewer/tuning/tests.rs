use super::*;
use rapier3d::prelude::Vector;

#[test]
fn every_stored_value_has_a_field() {
    fn count(value: &serde_json::Value) -> usize {
        let Some(table) = value.as_object() else { return 1 };
        table.iter().filter(|(key, _)| *key != "format").map(|(_, value)| count(value)).sum()
    }
    assert_eq!(Field::all().len(), count(&serde_json::to_value(Settings::default()).unwrap()));
}

#[test]
fn each_slider_has_room_to_move_and_both_of_its_ends_are_allowed() {
    for field in Field::all().iter().filter(|field| field.kind == Kind::Number) {
        let (low, high) = field.range().into_inner();
        assert!(high - low >= 5.0 * field.step(), "{}: {low} to {high}", field.path);
        for end in [low, high] {
            assert_eq!(field.set(&Settings::default(), end.into()).err(), None, "{}", field.path);
        }
    }
}

#[test]
fn the_printed_rust_builds_the_settings_in_force() {
    let mut tuning = Tuning::new("adventure", None);
    assert_eq!(tuning.as_rust(), "let config = WalkerConfig::adventure();");
    tuning.settings.walker = {
        let mut config = WalkerConfig::adventure();
        config.body.local_forward = Vector::new(0.0, 0.0, 1.0);
        config.stride.speed = 6.1;
        config.stride.braking = None;
        config.ground.snap_distance = Some(0.3);
        config.jump.air_jumps = 2;
        config
    };
    let expected = "let mut config = WalkerConfig::adventure();
        config.body.local_forward = Vector::new(0.0, 0.0, 1.0);
        config.stride.speed = 6.1;
        config.stride.braking = None;
        config.ground.snap_distance = Some(0.3);
        config.jump.air_jumps = 2;";
    assert_eq!(tuning.as_rust(), expected.replace("        ", ""));
}

#[test]
fn a_preset_replaces_the_walker_and_a_reset_replaces_all_but_keeps_the_users_height() {
    let mut tuning = Tuning::new("shooter", Some(0.9));
    tuning.settings.camera.distance = 3.0;
    tuning.take_preset(tuning.preset() + 1);
    let Settings { walker, camera, .. } = tuning.settings;
    assert_eq!((walker.stride, walker.body.height, walker.body.radius), (WalkerConfig::default().stride, 0.9, 0.15));
    assert_eq!(camera.distance, 3.0);
    tuning.reset();
    assert_eq!(tuning.settings, Settings { walker, ..Settings::default() });
}

#[test]
fn a_pad_changes_each_setting_and_pushes_none_out_of_range() {
    let mut tuning = Tuning::new("default", None);
    tuning.adjust(1.0);
    assert_eq!(tuning.settings.walker.stride.speed, 6.0);
    for _ in 0..tuning.pad_fields().count() {
        let ends = [-1.0, 1.0].map(|by| {
            tuning.reset();
            (0..8).for_each(|_| tuning.adjust(by));
            assert!(tuning.settings.walker.validate().is_ok());
            tuning.settings
        });
        assert_ne!(ends[0], ends[1], "{:?}", tuning.rows());
        tuning.choose(1);
    }
}
