//! Format 1, frozen. The public types within it only ever gain variants.

use rapier3d::prelude::{Real, Vector};
use serde::Deserialize;

use super::format_2::{self, Parts, Rise, Setter, Steering, Touching, UNSTEADY_AFTER_LANDING};
use crate::{Ground, Load, WalkerEvent, WalkerState};

/// What follows the settings.
#[derive(Deserialize)]
pub(super) struct Rest {
    #[expect(dead_code, reason = "it is empty")]
    pub constants: Constants,
    pub intent: Intent,
    pub memory: Memory,
    pub events: Events,
}

#[derive(Deserialize)]
pub(super) struct Constants {}

pub(super) type Events = Vec<WalkerEvent>;

#[derive(Deserialize)]
pub(super) struct Intent {
    /// Format 2 only added variants to it.
    steering: Steering,
    gravity: Option<Vector>,
    jump_held: bool,
    jump_pressed: bool,
    crouch_held: bool,
    dash_pressed: bool,
    knocked_back: bool,
    knock_back: (Vector, Real),
    up_refused: bool,
    gravity_refused: bool,
    knock_back_refused: bool,
}

#[derive(Deserialize)]
pub(super) struct Memory {
    support: Support,
    ground: Option<Ground>,
    velocity: Vector,
    rise: Real,
    carry: Vector,
    planned: Vector,
    expected: Vector,
    ground_commanded_early: bool,
    load: Option<Load>,
    #[expect(dead_code, reason = "a walker looks round again without its cache")]
    lookout: Lookout,
    stalled_for: Real,
    stunned_for: Real,
    landing_for: Real,
    jump: JumpMemory,
    dash: DashMemory,
    crouching: bool,
    needs_reshaping: bool,
    ground_speed: Real,
    state: WalkerState,
}

#[derive(Deserialize)]
enum Support {
    Unknown,
    Ground,
    Steep,
    Slipping,
    Wedged,
    Air,
}

#[derive(Deserialize)]
struct JumpMemory {
    buffered_for: Real,
    coyote_for: Real,
    air_jumps_used: u8,
    rising: bool,
}

#[derive(Deserialize)]
struct DashMemory {
    active: bool,
    time_left: Real,
    air_dashes_used: u8,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "it is read only to get past it")]
struct Lookout {
    outlook: Outlook,
    time_left: Real,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "it is read only to get past it")]
enum Outlook {
    Unknown,
    Unindexed,
    Busy,
    Open { centre: Vector, range: Real, stamp: u32, surface: Surface },
    Asleep { poses: u32, neighbours: u32 },
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "it is read only to get past it")]
enum Surface {
    Flat,
    Sheet { corners: [[i16; 2]; 3] },
    Smooth,
}

impl Rest {
    pub fn migrate(self) -> Parts {
        let Self { intent, memory, events, .. } = self;
        let Memory { jump, dash, .. } = &memory;
        let landed_hard = memory.landing_for != 0.0;
        Parts {
            build: [memory.needs_reshaping, false, false],
            intent: intent.migrate(),
            motor: format_2::Motor {
                own: memory.velocity,
                vertical: memory.rise,
                platform: memory.carry,
                planned: memory.planned,
                expected: memory.expected,
                platform_is_commanded_early: memory.ground_commanded_early,
                ..Default::default()
            },
            support: memory.support(),
            weight: format_2::Weight { load: memory.load, ..Default::default() },
            jump: format_2::Jump {
                is_held: intent.jump_held,
                is_pressed: intent.jump_pressed,
                buffered_for: jump.buffered_for,
                coyote_for: jump.coyote_for,
                air_jumps_used: jump.air_jumps_used,
                rise: if jump.rising { Rise::WhileHeld } else { Rise::Over },
            },
            dash: format_2::Dash {
                is_pressed: intent.dash_pressed,
                is_active: dash.active,
                time_left: dash.time_left,
                air_dashes_used: dash.air_dashes_used,
            },
            crouch: format_2::Crouch { is_held: intent.crouch_held, is_crouching: memory.crouching },
            stun: format_2::Stun {
                blow: if intent.knocked_back { intent.knock_back } else { (Vector::ZERO, -1.0) },
                time_left: memory.stunned_for,
            },
            report: format_2::Report {
                state: memory.state,
                unsteady_for: if landed_hard { memory.landing_for + UNSTEADY_AFTER_LANDING } else { 0.0 },
                landed_hard,
                ground_speed: memory.ground_speed,
                events,
                ..Default::default()
            },
            ..Parts::default()
        }
    }
}

impl Intent {
    fn migrate(&self) -> format_2::Intent {
        let refusals = [
            (self.up_refused, Setter::Up),
            (self.gravity_refused, Setter::Gravity),
            (self.knock_back_refused, Setter::KnockBack),
        ];
        let refused = refusals.into_iter().map(|(is_refused, setter)| u16::from(is_refused) << setter as u16).sum();
        format_2::Intent {
            steering: self.steering,
            gravity: self.gravity,
            speed_scale: 1.0,
            refused,
            ..Default::default()
        }
    }
}

impl Memory {
    fn support(&self) -> format_2::Support {
        let airborne = |touching| format_2::Support::Airborne { touching, stalled_for: self.stalled_for };
        match (&self.support, self.ground) {
            (Support::Unknown, _) if self.stalled_for > 0.0 => format_2::Support::Awaited,
            (Support::Unknown, _) => format_2::Support::Unknown,
            (Support::Ground, Some(ground)) => format_2::Support::Ground(ground),
            (Support::Steep, Some(ground)) => airborne(Touching::Face(ground)),
            (Support::Slipping, Some(ground)) => airborne(Touching::Edge(ground)),
            (Support::Wedged, ground) => format_2::Support::Wedged(ground),
            _ => airborne(Touching::Nothing),
        }
    }
}
