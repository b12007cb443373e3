//! For `#[serde(with)]` on an optional setting. In text, `None` is written as `"off"`.
//!
//! TOML has no null and leaves `None` out, and a setting that is left out takes its default.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, IntoDeserializer, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const OFF: &str = "off";

pub(crate) fn serialize<T: Serialize, S: Serializer>(setting: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
    match setting {
        None if serializer.is_human_readable() => serializer.serialize_str(OFF),
        _ => setting.serialize(serializer),
    }
}

/// It also reads a format's own spelling of `None`, which is what format 1 wrote.
pub(crate) fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    if deserializer.is_human_readable() {
        deserializer.deserialize_any(ValueOrOff(PhantomData))
    } else {
        Option::deserialize(deserializer)
    }
}

/// Reads a number or a vector. An untagged enum would be shorter, but it misreads a vector that RON has named.
struct ValueOrOff<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ValueOrOff<T> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a value or {OFF:?}")
    }

    fn visit_str<E: Error>(self, word: &str) -> Result<Option<T>, E> {
        if word == OFF { Ok(None) } else { Err(E::invalid_value(Unexpected::Str(word), &self)) }
    }

    fn visit_none<E: Error>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_unit<E: Error>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, value: D) -> Result<Option<T>, D::Error> {
        T::deserialize(value).map(Some)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Option<T>, E> {
        self.visit_some(number.into_deserializer())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Option<T>, E> {
        self.visit_some(number.into_deserializer())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Option<T>, E> {
        self.visit_some(number.into_deserializer())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, parts: A) -> Result<Option<T>, A::Error> {
        self.visit_some(SeqAccessDeserializer::new(parts))
    }
}
