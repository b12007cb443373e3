//! A snapshot's stored form, which is small enough to send in every tick.
//!
//! Its fields are taken in a fixed order. Flags and small choices go into `bits`. Each number has a bit there too, and
//! is in `numbers` only if it is not zero, as most are. Changing the order, or any part's `pack`, takes a new format.

use rapier3d::prelude::{Real, Rotation, Vector};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::WalkerSnapshot;
use crate::check::is_sane;
use crate::stored::Format;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(default)]
    format: Format<1>,
    bits: Vec<u8>,
    numbers: Vec<Real>,
}

/// It either copies each field that it is shown, or overwrites it. So one list of fields serves both ways.
pub(in crate::walker) struct Packer {
    stored: Stored,
    is_unpacking: bool,
    next_bit: usize,
    next_number: usize,
    is_sound: bool,
}

impl Packer {
    fn new(stored: Stored, is_unpacking: bool) -> Self {
        Self { stored, is_unpacking, next_bit: 0, next_number: 0, is_sound: true }
    }

    pub fn flag(&mut self, flag: &mut bool) {
        let (byte, bit) = (self.next_bit / 8, self.next_bit % 8);
        self.next_bit += 1;
        if self.is_unpacking {
            self.is_sound &= byte < self.stored.bits.len();
            *flag = self.stored.bits.get(byte).is_some_and(|byte| byte >> bit & 1 == 1);
        } else {
            self.stored.bits.resize(byte + 1, 0);
            self.stored.bits[byte] |= u8::from(*flag) << bit;
        }
    }

    /// A number that fits in so many `bits`.
    pub fn count(&mut self, count: &mut u8, bits: u32) {
        let bit_of = |place: u32| {
            let mut is_set = *count >> place & 1 == 1;
            self.flag(&mut is_set);
            u8::from(is_set) << place
        };
        *count = (0..bits).map(bit_of).sum();
    }

    /// One of up to 32 `options`, which may only ever be added to.
    pub fn choice<T: Copy + PartialEq>(&mut self, choice: &mut T, options: &[T]) {
        let mut place = options.iter().position(|option| option == choice).unwrap_or(0) as u8;
        self.count(&mut place, 5);
        match options.get(usize::from(place)) {
            Some(option) => *choice = *option,
            None => self.is_sound = false,
        }
    }

    pub fn number(&mut self, number: &mut Real) {
        self.number_near(number, 0.0);
    }

    /// A number that takes no room while it has its `usual` value.
    pub fn number_near(&mut self, number: &mut Real, usual: Real) {
        let mut is_unusual = *number != usual;
        self.flag(&mut is_unusual);
        if !is_unusual {
            *number = usual;
        } else if self.is_unpacking {
            *number = self.stored.numbers.get(self.next_number).copied().unwrap_or(Real::NAN);
            self.next_number += 1;
            self.is_sound &= is_sane(Vector::X * *number);
        } else {
            self.stored.numbers.push(*number);
        }
    }

    pub fn vector(&mut self, vector: &mut Vector) {
        (0..3).for_each(|axis| self.number(&mut vector[axis]));
    }
}

impl WalkerSnapshot {
    fn pack(&mut self, packer: &mut Packer) {
        let Self {
            feet,
            rotation,
            linvel,
            angvel,
            lean,
            intent,
            motor,
            support,
            jump,
            dash,
            crouch,
            stun,
            root_motion,
            report,
        } = self;
        [feet, linvel, angvel, lean].into_iter().for_each(|vector| packer.vector(vector));
        rotation.iter_mut().for_each(|part| packer.number(part));
        intent.pack(packer);
        motor.pack(packer);
        support.pack(packer);
        jump.pack(packer);
        dash.pack(packer);
        crouch.pack(packer);
        stun.pack(packer);
        root_motion.pack(packer);
        report.pack(packer);
    }

    fn is_sane(&self) -> bool {
        Rotation::from_array(self.rotation).is_normalized()
            && self.intent.is_sane()
            && self.support.is_sane()
            && self.stun.is_sane()
            && self.root_motion.is_sane()
            && self.report.is_sane()
    }

    fn blank() -> Self {
        Self {
            feet: Vector::ZERO,
            rotation: [0.0; 4],
            linvel: Vector::ZERO,
            angvel: Vector::ZERO,
            lean: Vector::ZERO,
            intent: Default::default(),
            motor: Default::default(),
            support: Default::default(),
            jump: Default::default(),
            dash: Default::default(),
            crouch: Default::default(),
            stun: Default::default(),
            root_motion: Default::default(),
            report: Default::default(),
        }
    }
}

impl Serialize for WalkerSnapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut packer = Packer::new(Stored::default(), false);
        let mut copy = *self;
        copy.pack(&mut packer);
        packer.stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for WalkerSnapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut packer = Packer::new(Stored::deserialize(deserializer)?, true);
        let mut snapshot = Self::blank();
        snapshot.pack(&mut packer);
        let is_whole = packer.is_sound && packer.next_number == packer.stored.numbers.len();
        if is_whole && snapshot.is_sane() {
            return Ok(snapshot);
        }
        Err(serde::de::Error::custom("the snapshot is damaged: a value in it is missing or out of range"))
    }
}
