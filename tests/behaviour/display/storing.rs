//! The first stored format of the settings of a gait, a camera and an eye.

use crate::rig::*;
use crate::storage::{load_both, write_fixture};

type Settings = (GaitConfig, FollowCameraConfig, EyeConfig);

fn settings() -> Settings {
    let (mut camera, mut eye) = (FollowCameraConfig::default().scaled(2.0), EyeConfig::default());
    (camera.recentre_delay, eye.height_share) = (Some(1.5), 0.8);
    (GaitConfig::default().with_leg_length(0.7), camera, eye)
}

#[test]
#[ignore = "writes fixtures"]
fn write_missing_display() {
    write_fixture("format-7/display", &settings());
}

#[test]
fn they_load_whole_and_are_checked() {
    assert_eq!(load_both::<Settings>("format-7/display"), [settings(); 2]);
    let error = toml::from_str::<FollowCameraConfig>("distance = -1.0").unwrap_err();
    assert!(error.to_string().contains("camera.distance"), "{error}");
    assert_eq!(toml::from_str::<GaitConfig>("leg_length = \"off\"").unwrap(), GaitConfig::default());
}
