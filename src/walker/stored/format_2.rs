//! Format 2, frozen. A public type within it may gain variants, but must be copied here before it gains a field.
//!
//! It migrates by writing format 3, which later formats only add to. So nothing here follows the walker's parts.

use rapier3d::prelude::{Real, Vector};
use serde::Deserialize;

use crate::packed::{Packed, Writer};
use crate::{Ground, Load, Stick, Target, WalkerEvent, WalkerHit, WalkerState};

/// The format that [`Parts::migrate`] and [`Parts::write_memory`] give.
pub(super) const MIGRATED: u32 = 3;
/// A landing set `unsteady_for` to 0.3 s, and showed until this much of that was left.
pub(super) const UNSTEADY_AFTER_LANDING: Real = 0.18;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Parts {
    /// Whether the capsule and the shins need reshaping, and whether shins may be added.
    pub build: [bool; 3],
    pub intent: Intent,
    pub motor: Motor,
    pub support: Support,
    pub weight: Weight,
    pub jump: Jump,
    pub dash: Dash,
    pub crouch: Crouch,
    pub stun: Stun,
    pub root_motion: RootMotion,
    pub report: Report,
    #[expect(dead_code, reason = "a walker looks round again without its cache")]
    pub cache: Cache,
}

#[derive(Default, Deserialize)]
pub(super) struct Intent {
    pub steering: Steering,
    pub gravity: Option<Vector>,
    pub speed_scale: Real,
    pub launch: Vector,
    pub will_launch: bool,
    pub was_teleported: bool,
    /// A bit for each [`Setter`].
    pub refused: u16,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) enum Steering {
    #[default]
    Released,
    Walk(Vector),
    Strafe {
        direction: Vector,
        aim: Vector,
    },
    Tank(Stick),
    LockOn {
        target: Target,
        stick: Stick,
        range: Real,
    },
    Refused(Setter),
    FirstPerson {
        direction: Vector,
        aim: Vector,
    },
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Setter {
    Walk,
    Strafe,
    Tank,
    LockOn,
    Up,
    Gravity,
    KnockBack,
    Launch,
    MoveBy,
    SpeedScale,
    FirstPerson,
}

#[derive(Default, Deserialize)]
pub(super) struct Motor {
    pub own: Vector,
    pub vertical: Real,
    pub platform: Vector,
    pub drift: Vector,
    pub planned: Vector,
    pub expected: Vector,
    pub is_blown: bool,
    pub is_coasting: bool,
    pub platform_is_commanded_early: bool,
    pub platform_leapt: bool,
}

#[derive(Default, Deserialize)]
pub(super) enum Support {
    #[default]
    Unknown,
    Awaited,
    Ground(Ground),
    Wedged(Option<Ground>),
    Airborne {
        touching: Touching,
        stalled_for: Real,
    },
    Ability,
}

#[derive(Deserialize)]
pub(super) enum Touching {
    Nothing,
    Face(Ground),
    Edge(Ground),
}

#[derive(Default, Deserialize)]
pub(super) struct Weight {
    pub load: Option<Load>,
    pub other_force: Real,
    pub other_torque: Vector,
    pub habit: Habit,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) enum Habit {
    #[default]
    Keeps,
    MayReset,
    Resets,
}

#[derive(Default, Deserialize)]
pub(super) struct Jump {
    pub is_held: bool,
    pub is_pressed: bool,
    pub buffered_for: Real,
    pub coyote_for: Real,
    pub air_jumps_used: u8,
    pub rise: Rise,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) enum Rise {
    #[default]
    Over,
    WhileHeld,
    Full,
}

#[derive(Default, Deserialize)]
pub(super) struct Dash {
    pub is_pressed: bool,
    pub is_active: bool,
    pub time_left: Real,
    pub air_dashes_used: u8,
}

#[derive(Default, Deserialize)]
pub(super) struct Crouch {
    pub is_held: bool,
    pub is_crouching: bool,
}

#[derive(Default, Deserialize)]
pub(super) struct Stun {
    /// A velocity and seconds, which are negative if there is no blow.
    pub blow: (Vector, Real),
    pub time_left: Real,
}

#[derive(Default, Deserialize)]
pub(super) struct RootMotion {
    pub displacement: Vector,
    pub is_pending: bool,
    pub is_aloft: bool,
}

#[derive(Default, Deserialize)]
pub(super) struct Report {
    pub state: WalkerState,
    pub left_states: u8,
    pub settling_for: Real,
    pub scrambling_for: Real,
    pub unsteady_for: Real,
    pub landed_hard: bool,
    pub ground_speed: Real,
    pub is_crushed: bool,
    pub events: Vec<WalkerEvent>,
    pub hits: Vec<WalkerHit>,
    pub has_hits: bool,
    pub are_hits_fresh: bool,
}

#[derive(Default, Deserialize)]
#[expect(dead_code, reason = "it is read only to get past it")]
pub(super) struct Cache {
    version: u32,
    words: Vec<u32>,
}

impl Parts {
    pub fn migrate(&self) -> Packed {
        let Self { report, weight, .. } = self;
        let hits = if report.has_hits { report.hits.clone() } else { Vec::new() };
        Packed::new(MIGRATED, |writer| {
            self.write_memory(writer).put(&hits).put(&report.are_hits_fresh).put(&report.events);
            writer.put(&weight.load).put(&weight.other_force).put(&weight.other_torque).put(&(weight.habit as u8));
            // It kept no tallies.
            writer.put(&[0_u32; 3]).put(&[0_u32; 3]);
            // Its capsule was never turned over.
            writer.put(&self.build).put(&false)
        })
    }

    /// Writes the parts that a snapshot has too.
    pub fn write_memory<'a, 'b>(&self, writer: &'a mut Writer<'b>) -> &'a mut Writer<'b> {
        let Self { intent, motor, support, jump, dash, crouch, stun, root_motion, report, .. } = self;
        intent.steering.write(writer).put(&intent.gravity).put(&intent.speed_scale);
        writer.put(&intent.will_launch.then_some(intent.launch)).put(&intent.was_teleported).put(&intent.refused);

        writer.put(&motor.own).put(&motor.vertical).put(&[motor.platform, motor.drift, motor.planned, motor.expected]);
        writer.put(&[motor.is_blown, motor.is_coasting, motor.platform_is_commanded_early, motor.platform_leapt]);
        support.write(writer).put(&[report.scrambling_for, report.unsteady_for]);

        writer.put(&[jump.is_held, jump.is_pressed]).put(&[jump.buffered_for, jump.coyote_for]);
        writer.put(&[jump.air_jumps_used, jump.rise as u8]);
        writer.put(&[dash.is_pressed, dash.is_active]).put(&dash.time_left).put(&dash.air_dashes_used);
        // It kept no size of its own, and was never squashed.
        writer.put(&[crouch.is_held, crouch.is_crouching, false, false]);
        let (velocity, seconds) = stun.blow;
        writer.put(&(seconds >= 0.0).then(|| velocity.extend(seconds).to_array())).put(&stun.time_left);
        writer.put(&root_motion.is_pending.then_some(root_motion.displacement)).put(&root_motion.is_aloft);

        let landing_for =
            if report.landed_hard { (report.unsteady_for - UNSTEADY_AFTER_LANDING).max(0.0) } else { 0.0 };
        writer.put(&report.state).put(&report.left_states).put(&[
            report.settling_for,
            landing_for,
            report.ground_speed,
        ]);
        writer.put(&report.is_crushed)
    }
}

impl Steering {
    fn write<'a, 'b>(&self, writer: &'a mut Writer<'b>) -> &'a mut Writer<'b> {
        match self {
            Self::Released => writer.put(&0_u8),
            Self::Walk(direction) => writer.put(&1_u8).put(direction),
            Self::Strafe { direction, aim } => writer.put(&2_u8).put(direction).put(aim),
            Self::Tank(stick) => writer.put(&3_u8).put(stick),
            Self::LockOn { target, stick, range } => writer.put(&4_u8).put(target).put(stick).put(range),
            Self::Refused(setter) => writer.put(&5_u8).put(&(*setter as u8)),
            Self::FirstPerson { direction, aim } => writer.put(&6_u8).put(direction).put(aim),
        }
    }
}

impl Support {
    fn write<'a, 'b>(&self, writer: &'a mut Writer<'b>) -> &'a mut Writer<'b> {
        match self {
            Self::Unknown => writer.put(&0_u8),
            Self::Awaited => writer.put(&1_u8),
            Self::Ground(ground) => writer.put(&2_u8).put(ground),
            Self::Wedged(ground) => writer.put(&3_u8).put(ground),
            Self::Airborne { touching: Touching::Nothing, stalled_for } => writer.put(&[4_u8, 0]).put(stalled_for),
            Self::Airborne { touching: Touching::Face(it), stalled_for } => {
                writer.put(&[4_u8, 1]).put(it).put(stalled_for)
            }
            Self::Airborne { touching: Touching::Edge(it), stalled_for } => {
                writer.put(&[4_u8, 2]).put(it).put(stalled_for)
            }
            Self::Ability => writer.put(&5_u8),
        }
    }
}
