//! For `#[serde(with)]` on an `f64` or a `u64`. In text, it is written as a string of its digits.
//!
//! As numbers they would not all come back: serde_json misreads the last digit of an `f64` unless the game turns on its
//! `float_roundtrip`, and TOML's integers end at `i64`.

use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) fn serialize<T: Serialize + Display, S: Serializer>(number: &T, serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() { serializer.collect_str(number) } else { number.serialize(serializer) }
}

/// It also reads a plain number, which is what format 1 wrote.
pub(crate) fn deserialize<'de, T, D>(deserializer: D) -> Result<T, D::Error>
where
    T: Deserialize<'de> + FromStr<Err: Display>,
    D: Deserializer<'de>,
{
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a number, or a string of its digits")]
    enum Written<T> {
        Number(T),
        Digits(String),
    }

    if !deserializer.is_human_readable() {
        return T::deserialize(deserializer);
    }
    match Written::deserialize(deserializer)? {
        Written::Number(number) => Ok(number),
        Written::Digits(digits) => digits.parse().map_err(serde::de::Error::custom),
    }
}

/// The same for two `f64`s.
pub(crate) mod pair {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    struct Exact(#[serde(with = "super")] f64);

    pub(crate) fn serialize<S: Serializer>(pair: &[f64; 2], serializer: S) -> Result<S::Ok, S::Error> {
        pair.map(Exact).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[f64; 2], D::Error> {
        Ok(<[Exact; 2]>::deserialize(deserializer)?.map(|Exact(number)| number))
    }
}
