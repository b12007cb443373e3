//! Format 1, frozen. The public types within it only ever gain variants.

use rapier3d::prelude::{Real, Vector};
use serde::Deserialize;

use super::format_2::Parts;
use crate::walker::intent::{self, Setter, Steering};
use crate::walker::motor::Motor;
use crate::walker::moves::{Crouch, Dash, Jump, RootMotion, Stun};
use crate::walker::report::Report;
use crate::walker::sense::OpenGroundCache;
use crate::walker::support::{self, Ground, Touching};
use crate::walker::weight::Weight;
use crate::{Load, Stick, Target, WalkerEvent, WalkerState};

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
    steering: OldSteering,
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
#[serde(rename = "Steering")]
enum OldSteering {
    Released,
    Walk(Vector),
    Strafe { direction: Vector, aim: Vector },
    Tank(Stick),
    LockOn { target: Target, stick: Stick, range: Real },
    Refused(Setter),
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
        let velocities = [memory.velocity, memory.carry, memory.planned, memory.expected];
        let jump_flags = [intent.jump_held, intent.jump_pressed, jump.rising];
        Parts {
            build: [memory.needs_reshaping, false, false],
            intent: intent.migrate(),
            motor: Motor::restored(velocities, memory.rise, memory.ground_commanded_early),
            support: memory.support(),
            weight: Weight::restored(memory.load),
            jump: Jump::restored(jump_flags, [jump.buffered_for, jump.coyote_for], jump.air_jumps_used),
            dash: Dash::restored(intent.dash_pressed, dash.active, dash.time_left, dash.air_dashes_used),
            crouch: Crouch::restored(intent.crouch_held, memory.crouching),
            stun: Stun::restored(intent.knocked_back.then_some(intent.knock_back), memory.stunned_for),
            root_motion: RootMotion::default(),
            report: Report::restored(memory.state, memory.landing_for, memory.ground_speed, events),
            cache: OpenGroundCache::default(),
        }
    }
}

impl Intent {
    fn migrate(&self) -> intent::Intent {
        let steering = match self.steering {
            OldSteering::Released => Steering::Released,
            OldSteering::Walk(direction) => Steering::Walk(direction),
            OldSteering::Strafe { direction, aim } => Steering::Strafe { direction, aim },
            OldSteering::Tank(stick) => Steering::Tank(stick),
            OldSteering::LockOn { target, stick, range } => Steering::LockOn { target, stick, range },
            OldSteering::Refused(setter) => Steering::Refused(setter),
        };
        let mut intent = intent::Intent::restored(steering, self.gravity);
        intent.accept(Setter::Up, !self.up_refused);
        intent.accept(Setter::Gravity, !self.gravity_refused);
        intent.accept(Setter::KnockBack, !self.knock_back_refused);
        intent
    }
}

impl Memory {
    fn support(&self) -> support::Support {
        let airborne = |touching| support::Support::Airborne { touching, stalled_for: self.stalled_for };
        match (&self.support, self.ground) {
            (Support::Unknown, _) if self.stalled_for > 0.0 => support::Support::Awaited,
            (Support::Unknown, _) => support::Support::Unknown,
            (Support::Ground, Some(ground)) => support::Support::Ground(ground),
            (Support::Steep, Some(ground)) => airborne(Touching::Face(ground)),
            (Support::Slipping, Some(ground)) => airborne(Touching::Edge(ground)),
            (Support::Wedged, ground) => support::Support::Wedged(ground),
            _ => airborne(Touching::Nothing),
        }
    }
}
