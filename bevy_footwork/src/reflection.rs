//! Reflection for footwork's own types, which know nothing of Bevy.

#![allow(missing_docs, reason = "these only mirror the settings, and cannot be named from outside")]

use bevy::prelude::*;
use bevy::reflect::reflect_remote;

/// Lists the fields of settings, so that an inspector can edit each.
macro_rules! reflected {
    ($($name:ident = $remote:path { $($(#[$how:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[reflect_remote($remote)]
        #[derive(Clone, Debug, Default, PartialEq)]
        #[reflect(Clone, Default)]
        pub struct $name {
            $($(#[$how])* pub $field: $type),*
        }
    )*};
}

reflected! {
    WalkerConfig = footwork::WalkerConfig {
        up: Vec3,
        #[reflect(remote = BodyConfig)] body: footwork::BodyConfig,
        #[reflect(remote = StrideConfig)] stride: footwork::StrideConfig,
        #[reflect(remote = TurnConfig)] turn: footwork::TurnConfig,
        #[reflect(remote = GroundConfig)] ground: footwork::GroundConfig,
        #[reflect(remote = JumpConfig)] jump: footwork::JumpConfig,
        #[reflect(remote = CrouchConfig)] crouch: footwork::CrouchConfig,
        #[reflect(remote = DashConfig)] dash: footwork::DashConfig,
        #[reflect(remote = PaceConfig)] pace: footwork::PaceConfig,
        #[reflect(remote = AirConfig)] air: footwork::AirConfig,
        #[reflect(remote = PushConfig)] push: footwork::PushConfig,
    }
    BodyConfig = footwork::BodyConfig {
        height: f32, radius: f32, mass: f32, shins: bool, local_up: Vec3, local_forward: Vec3,
    }
    StrideConfig = footwork::StrideConfig {
        speed: f32, acceleration: Option<f32>, braking: Option<f32>, air_acceleration: Option<f32>,
    }
    TurnConfig = footwork::TurnConfig { gain: f32, max_rate: Option<f32>, tank_rate: f32 }
    GroundConfig = footwork::GroundConfig { slope_limit: f32, step_height: f32, snap_distance: Option<f32> }
    JumpConfig = footwork::JumpConfig {
        height: f32, release_gravity_factor: f32, coyote_time: f32, buffer_time: f32, air_jumps: u32,
    }
    CrouchConfig = footwork::CrouchConfig { height_factor: f32, speed_factor: f32 }
    DashConfig = footwork::DashConfig { distance: f32, duration: f32, cooldown: f32, air_dashes: u32 }
    PaceConfig = footwork::PaceConfig {
        pivot_angle: Option<f32>, sideways_factor: f32, backwards_factor: f32, uphill_factor: f32, downhill_factor: f32,
    }
    AirConfig = footwork::AirConfig {
        braking: Option<f32>, rise_gravity_factor: f32, fall_gravity_factor: f32, apex_gravity_factor: f32,
        apex_speed: f32, slope_rise_share: f32, tucks_feet: bool,
    }
    PushConfig = footwork::PushConfig { force: Option<f32>, is_firm: bool }
    GaitConfig = footwork::GaitConfig {
        leg_length: Option<f32>, width_share: f32, foot_share: f32, lift_share: f32, stride_factor: f32, max_lean: f32,
    }
    FollowCameraConfig = footwork::FollowCameraConfig {
        distance: f32, height_share: f32, shoulder: f32, pitch: f32, min_pitch: f32, max_pitch: f32, clearance: f32,
        thin_width: f32, level_lag: f32, vertical_lag: f32, ease_time: f32, turn_time: f32,
        recentre_delay: Option<f32>, turns_with_ground: bool,
    }
}

/// Names a generic component as `bevy_footwork::Uses<Swim>`. Its parameter has no `TypePath`, and the full name of that
/// has private modules in it, which a stored scene must not depend on.
macro_rules! short_type_path {
    ($name:ident<$parameter:ident: $bound:path>) => {
        impl<$parameter: $bound + Sync + 'static> bevy::reflect::TypePath for $name<$parameter> {
            fn type_path() -> &'static str {
                static PATHS: bevy::reflect::utility::GenericTypePathCell =
                    bevy::reflect::utility::GenericTypePathCell::new();
                PATHS.get_or_insert::<Self, _>(|| format!("bevy_footwork::{}", ShortName::of::<Self>()))
            }

            fn short_type_path() -> &'static str {
                Self::type_path().trim_start_matches("bevy_footwork::")
            }
        }
    };
}

pub(crate) use short_type_path;
