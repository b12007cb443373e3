//! Intent as a snapshot holds it.

use rapier3d::prelude::Vector;
#[cfg(feature = "serde")]
use {crate::Stick, rapier3d::prelude::Real};

use super::{Intent, Steering};
use crate::Target;

impl Intent {
    pub fn remember(&self) -> IntentMemory {
        let (steering, is_locked_on_body) = match self.steering {
            Steering::Refused(_) => (Steering::Released, false),
            Steering::LockOn { target, stick, range } if target.body().is_some() => {
                (Steering::LockOn { target: Target::Point(Vector::ZERO), stick, range }, true)
            }
            other => (other, false),
        };
        let launch = if self.will_launch { self.launch } else { Vector::ZERO };
        IntentMemory { intent: Self { steering, launch, refused: 0, ..*self }, is_locked_on_body }
    }

    /// A lock on a body goes on with the body that this walker is locked on to, or else ends.
    pub fn recall(&mut self, memory: &IntentMemory) {
        let steering = match (memory.intent.steering, self.steering) {
            (steering, _) if !memory.is_locked_on_body => steering,
            (Steering::LockOn { stick, range, .. }, Steering::LockOn { target, .. }) => {
                Steering::LockOn { target, stick, range }
            }
            _ => Steering::Released,
        };
        *self = Self { steering, ..memory.intent };
    }
}

/// Intent with no handle in it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::walker) struct IntentMemory {
    intent: Intent,
    is_locked_on_body: bool,
}

#[cfg(feature = "serde")]
impl IntentMemory {
    pub fn pack(&mut self, packer: &mut crate::walker::snapshot::Packer) {
        let Intent { steering, gravity, speed_scale, launch, will_launch, was_teleported, refused: _ } =
            &mut self.intent;
        let (mut kind, mut vectors) = steering.to_numbers();
        packer.choice(&mut kind, &[0, 1, 2, 3, 4, 5]);
        vectors.iter_mut().for_each(|vector| packer.vector(vector));
        *steering = Steering::from_numbers(kind, vectors);
        packer.flag(&mut self.is_locked_on_body);

        let mut has_gravity = gravity.is_some();
        packer.flag(&mut has_gravity);
        packer.vector(gravity.get_or_insert_default());
        *gravity = gravity.filter(|_| has_gravity);
        packer.number_near(speed_scale, 1.0);
        packer.vector(launch);
        packer.flag(will_launch);
        packer.flag(was_teleported);
    }

    pub fn is_sane(&self) -> bool {
        self.intent.is_sane()
    }
}

#[cfg(feature = "serde")]
impl Steering {
    fn to_numbers(self) -> (u8, [Vector; 2]) {
        let with_stick = |stick: Stick, more: Real| Vector::new(stick.x(), stick.y(), more);
        match self {
            Self::Walk(direction) => (1, [direction, Vector::ZERO]),
            Self::Strafe { direction, aim } => (2, [direction, aim]),
            Self::FirstPerson { direction, aim } => (3, [direction, aim]),
            Self::Tank(stick) => (4, [with_stick(stick, 0.0), Vector::ZERO]),
            Self::LockOn { target: Target::Point(point), stick, range } => (5, [with_stick(stick, range), point]),
            _ => (0, [Vector::ZERO; 2]),
        }
    }

    fn from_numbers(kind: u8, [first, second]: [Vector; 2]) -> Self {
        let stick = Stick::new(first.x, first.y);
        match kind {
            1 => Self::Walk(first),
            2 => Self::Strafe { direction: first, aim: second },
            3 => Self::FirstPerson { direction: first, aim: second },
            4 => Self::Tank(stick),
            5 => Self::LockOn { target: Target::Point(second), stick, range: first.z },
            _ => Self::Released,
        }
    }
}
