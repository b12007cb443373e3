//! Settings that suit three kinds of game.

use rapier3d::prelude::Real;

use super::{AirConfig, CrouchConfig, JumpConfig, PaceConfig, PushConfig, StrideConfig, WalkerConfig};

/// What a default walker pushes with, in newtons.
const USUAL_PUSH: Real = 3200.0;

/// Presets. Each has the default size, and is a place to start tuning from.
impl WalkerConfig {
    /// For a third-person adventure: some weight, a pivot on reversing, slower uphill, and a short jump that commits.
    pub fn adventure() -> Self {
        Self {
            stride: StrideConfig {
                speed: 5.5,
                acceleration: Some(22.0),
                braking: Some(30.0),
                air_acceleration: Some(9.0),
            },
            jump: JumpConfig { height: 1.1, release_gravity_factor: 2.0, ..JumpConfig::default() },
            pace: PaceConfig {
                pivot_angle: Some(Real::to_radians(120.0)),
                sideways_factor: 0.75,
                backwards_factor: 0.55,
                uphill_factor: 0.7,
                downhill_factor: 1.1,
            },
            air: AirConfig {
                braking: Some(3.0),
                rise_gravity_factor: 1.6,
                fall_gravity_factor: 2.0,
                slope_rise_share: 1.0,
                ..AirConfig::default()
            },
            push: PushConfig { force: Some(USUAL_PUSH), is_firm: false },
            ..Self::default().with_turn_gain(12.0)
        }
    }

    /// For a platformer: quick starts and stops, and a high jump that hangs at its top, falls fast and steers freely.
    pub fn platformer() -> Self {
        Self {
            stride: StrideConfig {
                speed: 7.0,
                acceleration: Some(55.0),
                braking: Some(70.0),
                air_acceleration: Some(35.0),
            },
            jump: JumpConfig { height: 2.0, release_gravity_factor: 4.0, ..JumpConfig::default() },
            pace: PaceConfig { pivot_angle: Some(Real::to_radians(110.0)), ..PaceConfig::default() },
            air: AirConfig {
                braking: Some(20.0),
                rise_gravity_factor: 3.4,
                fall_gravity_factor: 4.6,
                apex_gravity_factor: 1.7,
                apex_speed: 1.5,
                slope_rise_share: 1.0,
                tucks_feet: false,
            },
            push: PushConfig { force: Some(USUAL_PUSH), is_firm: false },
            ..Self::default().with_turn_gain(20.0)
        }
    }

    /// For a first-person shooter: it answers at once, keeps its momentum in a jump of one height, tucks its feet, and
    /// blocks other players.
    pub fn shooter() -> Self {
        Self {
            stride: StrideConfig {
                speed: 6.0,
                acceleration: Some(70.0),
                braking: Some(50.0),
                air_acceleration: Some(8.0),
            },
            jump: JumpConfig {
                height: 1.0,
                release_gravity_factor: 1.0,
                coyote_time: 0.1,
                buffer_time: 0.1,
                air_jumps: 0,
            },
            crouch: CrouchConfig { speed_factor: 0.4, ..CrouchConfig::default() },
            pace: PaceConfig { sideways_factor: 0.9, backwards_factor: 0.75, ..PaceConfig::default() },
            air: AirConfig {
                braking: Some(0.0),
                rise_gravity_factor: 1.8,
                fall_gravity_factor: 1.8,
                slope_rise_share: 0.5,
                tucks_feet: true,
                ..AirConfig::default()
            },
            push: PushConfig { force: Some(USUAL_PUSH), is_firm: true },
            ..Self::default().with_turn_gain(30.0)
        }
    }
}
