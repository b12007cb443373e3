//! The stored forms of walkers and characters.
//!
//! A walker is stored as its format number, its body and settings, and then whatever that format has. From format 3
//! on that is its [packed](crate::packed) parts and its cache. The older ones are frozen, with a file each.

mod format_1;
mod format_2;
pub(crate) mod snapshot_1;

use std::fmt;

use rapier3d::prelude::{ColliderHandle, RigidBodyHandle, Vector};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::character::Character;
use super::config::WalkerConfig;
use super::parts::Walker;
use super::state::Build;
use crate::packed::Packed;
use crate::stored::{Format, next, present};
use crate::{Error, check};

/// Raise it to add a field to a walker's parts.
pub(crate) const NEWEST_FORMAT: u32 = 7;
/// Raise it on any change to what the cache holds or means. A cache of another version is dropped: rollback needs it,
/// since it changes rounding, but a walker is sound without it.
const CACHE_VERSION: u32 = 6;
/// The fields of every format. Where fields have no names, a reader may go by how many there are here.
const FIELDS: &[&str] = &[
    "format",
    "body",
    "collider",
    "local_feet",
    "config",
    "constants",
    "intent",
    "memory",
    "events",
    "parts",
    "packed",
    "cache",
];

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Cache {
    version: u32,
    packed: Packed,
}

/// What every format comes to.
struct Contents {
    format: u32,
    packed: Packed,
    cache: Cache,
}

impl From<format_2::Parts> for Contents {
    fn from(parts: format_2::Parts) -> Self {
        Self { format: format_2::MIGRATED, packed: parts.migrate(), cache: Cache::default() }
    }
}

impl Serialize for Walker {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Stored<'a> {
            format: u32,
            body: RigidBodyHandle,
            collider: ColliderHandle,
            local_feet: Vector,
            config: &'a WalkerConfig,
            packed: Packed,
            cache: Cache,
        }
        let Self { build, parts, cache } = self;
        let stored = Stored {
            format: NEWEST_FORMAT,
            body: build.body(),
            collider: build.collider(),
            local_feet: build.local_feet(),
            config: build.config(),
            packed: Packed::new(NEWEST_FORMAT, |writer| writer.put(parts)),
            cache: Cache { version: CACHE_VERSION, packed: Packed::new(CACHE_VERSION, |writer| writer.put(cache)) },
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Walker {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (build, Contents { format, packed, cache }) =
            deserializer.deserialize_struct("Stored", FIELDS, AnyFormat)?;
        validate(&build).map_err(D::Error::custom)?;
        let damaged = || D::Error::custom("the walker is damaged: a value in it is missing or out of range");
        let parts = packed.unpack(format, |reader| reader.take()).ok_or_else(damaged)?;
        let cache =
            (cache.version == CACHE_VERSION).then(|| cache.packed.unpack(CACHE_VERSION, |reader| reader.take()));
        Ok(Self { build, parts, cache: cache.flatten().unwrap_or_default() })
    }
}

fn validate(build: &Build) -> Result<(), Error> {
    let config = build.config();
    check::vector("local_feet", build.local_feet())?;
    let has_unit_axes =
        [config.up, config.body.local_up, config.body.local_forward].into_iter().all(Vector::is_normalized);
    check::require(has_unit_axes, "config", "a set of axes that are not unit vectors", "as a walker stored it")
}

struct AnyFormat;

impl<'de> Visitor<'de> for AnyFormat {
    type Value = (Build, Contents);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a stored walker")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let Format::<NEWEST_FORMAT>(format) = next(&mut fields, "format")?;
        let body = next(&mut fields, "body")?;
        let collider = next(&mut fields, "collider")?;
        let local_feet = next(&mut fields, "local_feet")?;
        let config = next(&mut fields, "config")?;
        let contents = match format {
            1 => format_1::Rest::deserialize(SeqAccessDeserializer::new(fields))?.migrate().into(),
            2 => next::<_, format_2::Parts>(&mut fields, "parts")?.into(),
            _ => Contents { format, packed: next(&mut fields, "packed")?, cache: next(&mut fields, "cache")? },
        };
        Ok((Build::new(body, collider, local_feet, config), contents))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        let named = Named::deserialize(MapAccessDeserializer::new(fields))?;
        let missing = A::Error::missing_field;
        let contents = match named.format.0 {
            1 => {
                let intent = named.intent.ok_or_else(|| missing("intent"))?;
                let memory = named.memory.ok_or_else(|| missing("memory"))?;
                let events = named.events.ok_or_else(|| missing("events"))?;
                format_1::Rest { constants: format_1::Constants {}, intent, memory, events }.migrate().into()
            }
            2 => named.parts.ok_or_else(|| missing("parts"))?.into(),
            format => Contents { format, packed: named.packed.ok_or_else(|| missing("packed"))?, cache: named.cache },
        };
        Ok((Build::new(named.body, named.collider, named.local_feet, named.config), contents))
    }
}

/// Named fields can come in any order, even after the number. So no two formats use one name for different things.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Named {
    #[serde(default)]
    format: Format<NEWEST_FORMAT>,
    body: RigidBodyHandle,
    collider: ColliderHandle,
    local_feet: Vector,
    config: WalkerConfig,
    #[serde(default, rename = "constants")]
    _constants: IgnoredAny,
    #[serde(default, deserialize_with = "present")]
    intent: Option<format_1::Intent>,
    #[serde(default, deserialize_with = "present")]
    memory: Option<format_1::Memory>,
    #[serde(default, deserialize_with = "present")]
    events: Option<format_1::Events>,
    #[serde(default, deserialize_with = "present")]
    parts: Option<format_2::Parts>,
    #[serde(default, deserialize_with = "present")]
    packed: Option<Packed>,
    #[serde(default)]
    cache: Cache,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Stored", deny_unknown_fields)]
struct StoredCharacter<W, A> {
    #[serde(default)]
    format: Format<1>,
    walker: W,
    abilities: A,
}

impl<A: Serialize> Serialize for Character<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredCharacter { format: Format(1), walker: &self.walker, abilities: &self.abilities }.serialize(serializer)
    }
}

impl<'de, A: Deserialize<'de>> Deserialize<'de> for Character<A> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredCharacter { walker, abilities, .. } = StoredCharacter::deserialize(deserializer)?;
        Ok(Self { walker, abilities })
    }
}
