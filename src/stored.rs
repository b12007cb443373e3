//! The stored form of settings and controllers: a format number, then the fields, checked on loading.

#[cfg(feature = "serde")]
pub(crate) use format::Format;

#[cfg(feature = "serde")]
mod format {
    use serde::{Deserialize, Serialize};

    /// Raise this when a stored field is added, moved or changes its meaning, and migrate the older numbers.
    const CURRENT: u32 = 1;

    /// It comes first, so that a later release can branch on it even where fields have no names.
    #[derive(Clone, Copy, Default, Serialize, Deserialize)]
    #[serde(into = "u32", try_from = "u32")]
    pub(crate) struct Format;

    impl From<Format> for u32 {
        fn from(_: Format) -> Self {
            CURRENT
        }
    }

    impl TryFrom<u32> for Format {
        type Error = String;

        fn try_from(number: u32) -> Result<Self, String> {
            match number {
                CURRENT => Ok(Self),
                _ => Err(format!("`format` is {number}, but this version of footwork reads format {CURRENT}")),
            }
        }
    }
}

/// Implements serde's traits for a struct with a `validate` method, given every field in its stored order.
///
/// With `settings`, a missing field takes its default.
macro_rules! stored {
    (settings $name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        stored!(@traits $name [serde(default, deny_unknown_fields)] { $($field: $type),* }
            impl Default for Owned {
                fn default() -> Self {
                    let $name { $($field),* } = $name::default();
                    Self { format: Default::default(), $($field),* }
                }
            }
        );
    };
    ($name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        stored!(@traits $name [serde(deny_unknown_fields)] { $($field: $type),* });
    };
    (@traits $name:ident [$options:meta] { $($field:ident: $type:ty),* } $($extra:item)?) => {
        const _: fn(&$name) -> Result<(), $crate::Error> = $name::validate;
        #[cfg(feature = "serde")]
        const _: () = {
            #[derive(serde::Serialize)]
            #[serde(rename = "Stored")]
            struct Borrowed<'a> {
                format: $crate::stored::Format,
                $($field: &'a $type),*
            }

            #[derive(serde::Deserialize)]
            #[serde(rename = "Stored")]
            #[$options]
            struct Owned {
                format: $crate::stored::Format,
                $($field: $type),*
            }

            $($extra)?

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    Borrowed { format: Default::default(), $($field: &self.$field),* }.serialize(serializer)
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let Owned { format: $crate::stored::Format, $($field),* } = Owned::deserialize(deserializer)?;
                    let value = Self { $($field),* };
                    value.validate().map_err(serde::de::Error::custom)?;
                    Ok(value)
                }
            }
        };
    };
}

pub(crate) use stored;
