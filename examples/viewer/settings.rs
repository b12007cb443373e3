//! Every setting that can be changed while playing.

use footwork::*;
use rapier3d::prelude::Vector;
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;

pub struct Preset {
    /// Also the name of the function that makes it.
    pub name: &'static str,
    pub make: fn() -> WalkerConfig,
}

pub const PRESETS: [Preset; 4] = [
    Preset { name: "default", make: WalkerConfig::default },
    Preset { name: "adventure", make: WalkerConfig::adventure },
    Preset { name: "platformer", make: WalkerConfig::platformer },
    Preset { name: "shooter", make: WalkerConfig::shooter },
];

/// Each table of its file is the stored form of one of footwork's own types, so a game can read those that it wants.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub walker: WalkerConfig,
    pub abilities: Abilities,
    pub camera: FollowCameraConfig,
    pub motions: Motions,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Abilities {
    pub ladders: LadderConfig,
    pub swimming: SwimConfig,
    pub ledges: LedgeConfig,
    pub walls: WallConfig,
    pub ropes: RopeConfig,
    pub zip_lines: ZipLineConfig,
    pub climbing: ClimbConfig,
    pub vaults: VaultConfig,
    pub wall_runs: WallRunConfig,
    pub slides: SlideConfig,
    pub carrying: CarryConfig,
    pub flying: FlyConfig,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Motions {
    pub homing: HomingConfig,
    pub path_move: PathMoveConfig,
    pub orbit: OrbitConfig,
    pub circle_move: CircleMoveConfig,
}

impl Default for Settings {
    fn default() -> Self {
        let mut camera = FollowCameraConfig::default();
        camera.distance = 6.5;
        Self { walker: WalkerConfig::default(), abilities: Abilities::default(), camera, motions: Motions::default() }
    }
}

/// They suit the scenes that show them.
impl Default for Motions {
    fn default() -> Self {
        let mut circle_move = CircleMoveConfig::default();
        circle_move.easing = Easing::InOut(Curve::Sine);
        Self {
            homing: leisurely_flight().with_turn_rate(4.0).with_flourish(TAU),
            path_move: PathMoveConfig::default().with_loop(true).with_facing(Vector::NEG_Z).with_bank_angle(1.1),
            orbit: OrbitConfig::default().with_period(7.0).with_radius(2.8).with_facing(Vector::X),
            circle_move,
        }
    }
}

/// Slower and wider than the default flight, so that the eye can follow it.
pub fn leisurely_flight() -> HomingConfig {
    HomingConfig::default().with_speed(6.5).with_turn_rate(3.0).with_bank_angle(0.8).with_arrival_radius(0.5)
}
