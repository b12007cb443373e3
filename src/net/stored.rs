//! The stored forms of what is sent in every tick, which are small.

use rapier3d::prelude::Real;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::input::WalkerInput;
use super::nearby::BodySnapshot;
use super::snapshot::{CharacterSnapshot, STATE_FORMAT, WalkerSnapshot};
use crate::check::LARGEST;
use crate::packed::Packed;
use crate::packed::short_numbers::ShortNumbers;
use crate::stored::Format;
use crate::walker::{NEWEST_FORMAT, snapshot_1};

const DAMAGED: &str = "is damaged: a value in it is missing or out of range";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<const NEWEST: u32> {
    #[serde(default)]
    format: Format<NEWEST>,
    bits: Vec<u8>,
    numbers: Vec<Real>,
}

impl<const NEWEST: u32> From<Packed> for Stored<NEWEST> {
    fn from(Packed { bits, numbers }: Packed) -> Self {
        Self { format: Format(NEWEST), bits, numbers }
    }
}

impl<const NEWEST: u32> Stored<NEWEST> {
    fn split(self) -> (u32, Packed) {
        (self.format.0, Packed { bits: self.bits, numbers: self.numbers })
    }
}

/// Format 1 has a layout of its own. Later ones hold a walker's memory, and so share the walker's format numbers.
impl Serialize for WalkerSnapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::<NEWEST_FORMAT>::from(Packed::new(NEWEST_FORMAT, |writer| writer.put(self))).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for WalkerSnapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (format, packed) = Stored::<NEWEST_FORMAT>::deserialize(deserializer)?.split();
        let stored = if format == 1 { snapshot_1::migrate(&packed) } else { Some((format, packed)) };
        (stored.and_then(|(format, packed)| packed.unpack(format, |reader| reader.take())))
            .ok_or_else(|| D::Error::custom(format_args!("the snapshot {DAMAGED}")))
    }
}

/// Each format of one of these, from 1 on, is packed as the walker's format that is listed for it.
macro_rules! stored_packed {
    ($name:ident, $noun:literal, $formats:expr, $prepared:expr) => {
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let (value, [.., newest]): (Self, _) = ($prepared(*self), $formats);
                Stored::<{ $formats.len() as u32 }>::from(Packed::new(newest, |writer| writer.put(&value)))
                    .serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let (format, packed) = Stored::<{ $formats.len() as u32 }>::deserialize(deserializer)?.split();
                (packed.unpack($formats[format as usize - 1], |reader| reader.take()).map($prepared))
                    .ok_or_else(|| D::Error::custom(format_args!("the {} {DAMAGED}", $noun)))
            }
        }
    };
}

stored_packed!(WalkerInput, "input", [6, 7], WalkerInput::made_sound);
stored_packed!(BodySnapshot, "body's snapshot", [6], std::convert::identity);

/// The bits of each part, and the [short](ShortNumbers) numbers of both.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredCharacter {
    #[serde(default)]
    format: Format<1>,
    walker_format: Format<NEWEST_FORMAT>,
    walker: Vec<u8>,
    abilities: Vec<u8>,
    numbers: Vec<u8>,
}

impl Serialize for CharacterSnapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let walker = Packed::to_send(NEWEST_FORMAT, None, |writer| _ = writer.put(&self.walker));
        let numbers = Packed::new(STATE_FORMAT, |writer| {
            let mut short = ShortNumbers::default();
            short.write(&walker.numbers, writer);
            short.write(&self.abilities.numbers, writer);
            writer
        });
        let (walker, abilities, numbers) = (walker.bits, self.abilities.bits.clone(), numbers.bits);
        StoredCharacter { format: Format(1), walker_format: Format(NEWEST_FORMAT), walker, abilities, numbers }
            .serialize(serializer)
    }
}

/// The abilities check their own part as they are restored.
impl<'de> Deserialize<'de> for CharacterSnapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredCharacter { walker_format: Format(format), walker, abilities, numbers, .. } =
            Deserialize::deserialize(deserializer)?;
        let read = || {
            let (mut short, numbers) = (ShortNumbers::default(), Packed { bits: numbers, numbers: Vec::new() });
            let (first, rest) = numbers.unpack(STATE_FORMAT, |reader| short.read(reader).zip(short.read(reader)))?;
            let walker = Packed { bits: walker, numbers: first }.unpack(format, |reader| reader.take())?;
            let is_sane = rest.iter().all(|number| number.abs() <= LARGEST);
            is_sane.then_some(Self { walker, abilities: Packed { bits: abilities, numbers: rest } })
        };
        read().ok_or_else(|| D::Error::custom(format_args!("the snapshot {DAMAGED}")))
    }
}
