//! A snapshot's stored form, which is small enough to send in every tick.

use rapier3d::prelude::Real;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::snapshot::WalkerSnapshot;
use crate::packed::Packed;
use crate::stored::Format;
use crate::walker::{NEWEST_FORMAT, snapshot_1};

/// Format 1 has a layout of its own. Later ones hold a walker's memory, and so share the walker's format numbers.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(default)]
    format: Format<NEWEST_FORMAT>,
    bits: Vec<u8>,
    numbers: Vec<Real>,
}

impl Serialize for WalkerSnapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Packed { bits, numbers } = Packed::new(NEWEST_FORMAT, |writer| writer.put(self));
        Stored { format: Format(NEWEST_FORMAT), bits, numbers }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for WalkerSnapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { format: Format(format), bits, numbers } = Stored::deserialize(deserializer)?;
        let packed = Packed { bits, numbers };
        let stored = if format == 1 { snapshot_1::migrate(&packed) } else { Some((format, packed)) };
        (stored.and_then(|(format, packed)| packed.unpack(format, |reader| reader.take())))
            .ok_or_else(|| D::Error::custom("the snapshot is damaged: a value in it is missing or out of range"))
    }
}
