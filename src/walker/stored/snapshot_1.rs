//! Format 1 of a snapshot, frozen. It holds format 2 of a walker's parts, without their handles.
//!
//! Flags and choices are in the bits. So is a flag for each number, which is listed only if it is not its usual value.

use rapier3d::prelude::{ColliderHandle, Real, RigidBodyHandle, Vector};

use super::format_2::{
    Crouch, Dash, Intent, Jump, MIGRATED, Motor, Parts, Report, Rise, RootMotion, Steering, Stun, Support, Touching,
};
use crate::packed::{Packed, Reader};
use crate::{Ground, Stick, Target, WalkerState};

/// The same snapshot in a later format, and the number of that.
pub fn migrate(old: &Packed) -> Option<(u32, Packed)> {
    let (body, parts) = old.unpack(1, |reader| {
        let mut fields = Fields(reader);
        // The feet, two velocities, the lean and the rotation.
        let body: Vec<Real> = (0..16).map(|_| fields.number()).collect::<Option<_>>()?;
        Some((body, fields.parts()?))
    })?;
    Some((
        MIGRATED,
        Packed::new(MIGRATED, |writer| parts.write_memory(body.iter().fold(writer, |it, number| it.put(number)))),
    ))
}

struct Fields<'a, 'b>(&'a mut Reader<'b>);

impl Fields<'_, '_> {
    /// Fields are read in the order in which they are written here.
    fn parts(&mut self) -> Option<Parts> {
        use WalkerState::*;
        let on_foot = [Idle, Walking, Running, Jumping, Falling, Landing, Sliding, Dashing, Stunned];
        let states = [&on_foot[..], &[Climbing, Hanging, Mantling, WallSliding, Swimming, Flying, Custom]].concat();
        Some(Parts {
            intent: self.intent()?,
            motor: Motor {
                own: self.vector()?,
                platform: self.vector()?,
                drift: self.vector()?,
                // A push, as in later formats.
                expected: self.vector()?,
                vertical: self.number()?,
                is_blown: self.flag()?,
                is_coasting: self.flag()?,
                platform_is_commanded_early: self.flag()?,
                platform_leapt: self.flag()?,
                planned: Vector::ZERO,
            },
            support: self.support()?,
            jump: Jump {
                is_held: self.flag()?,
                is_pressed: self.flag()?,
                buffered_for: self.number()?,
                coyote_for: self.number()?,
                air_jumps_used: self.count()?,
                rise: *[Rise::Over, Rise::WhileHeld, Rise::Full].get(self.choice()?)?,
            },
            dash: Dash {
                is_pressed: self.flag()?,
                is_active: self.flag()?,
                time_left: self.number()?,
                air_dashes_used: self.count()?,
            },
            crouch: Crouch { is_held: self.flag()?, is_crouching: self.flag()? },
            stun: Stun { blow: (self.vector()?, self.number_or(-1.0)?), time_left: self.number()? },
            root_motion: RootMotion { displacement: self.vector()?, is_pending: self.flag()?, is_aloft: self.flag()? },
            report: Report {
                state: *states.get(self.choice()?)?,
                left_states: self.count()?,
                landed_hard: self.flag()?,
                settling_for: self.number()?,
                scrambling_for: self.number()?,
                unsteady_for: self.number()?,
                ground_speed: self.number()?,
                ..Report::default()
            },
            ..Parts::default()
        })
    }

    fn intent(&mut self) -> Option<Intent> {
        let (kind, first, second, is_locked_on_body) = (self.choice()?, self.vector()?, self.vector()?, self.flag()?);
        let stick = Stick::new(first.x, first.y);
        let target = if is_locked_on_body { Target::Body(RigidBodyHandle::invalid()) } else { Target::Point(second) };
        let steerings = [
            Steering::Released,
            Steering::Walk(first),
            Steering::Strafe { direction: first, aim: second },
            Steering::FirstPerson { direction: first, aim: second },
            Steering::Tank(stick),
            Steering::LockOn { target, stick, range: first.z },
        ];
        Some(Intent {
            steering: *steerings.get(kind)?,
            gravity: self.flag()?.then_some(self.vector()?),
            speed_scale: self.number_or(1.0)?,
            launch: self.vector()?,
            will_launch: self.flag()?,
            was_teleported: self.flag()?,
            refused: 0,
        })
    }

    fn support(&mut self) -> Option<Support> {
        let (kind, normal, offset, stalled_for) = (self.choice()?, self.vector()?, self.number()?, self.number()?);
        let ground =
            Ground { collider: ColliderHandle::invalid(), point: normal * offset, normal, walkable: kind == 1 };
        Some(match kind {
            0 => Support::Unknown,
            1 => Support::Ground(ground),
            2 => Support::Wedged((normal != Vector::ZERO).then_some(ground)),
            3 => Support::Airborne { touching: Touching::Nothing, stalled_for },
            4 => Support::Airborne { touching: Touching::Face(ground), stalled_for },
            5 => Support::Airborne { touching: Touching::Edge(ground), stalled_for },
            6 => Support::Ability,
            _ => return None,
        })
    }

    fn flag(&mut self) -> Option<bool> {
        self.0.take()
    }

    fn count(&mut self) -> Option<u8> {
        self.0.take_bits(8)?.try_into().ok()
    }

    fn choice(&mut self) -> Option<usize> {
        self.0.take_bits(5)?.try_into().ok()
    }

    fn number_or(&mut self, usual: Real) -> Option<Real> {
        if self.flag()? { self.0.take_number() } else { Some(usual) }
    }

    fn number(&mut self) -> Option<Real> {
        self.number_or(0.0)
    }

    fn vector(&mut self) -> Option<Vector> {
        Some(Vector::new(self.number()?, self.number()?, self.number()?))
    }
}
