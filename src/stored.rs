//! The stored form of settings and controllers: a format number, then the fields, checked on loading.

#[cfg(feature = "serde")]
pub(crate) mod exact;
#[cfg(feature = "serde")]
pub(crate) mod or_off;

#[cfg(feature = "serde")]
pub(crate) use format::Format;

#[cfg(feature = "serde")]
mod format {
    use serde::{Deserialize, Serialize};

    /// The format number of a type that can read formats 1 to `NEWEST`. Each type has its own.
    ///
    /// It comes first, so that a reader can branch on it even where fields have no names.
    #[derive(Clone, Copy, Serialize, Deserialize)]
    #[serde(into = "u32", try_from = "u32")]
    pub(crate) struct Format<const NEWEST: u32>(pub u32);

    /// A missing number means 1.
    impl<const NEWEST: u32> Default for Format<NEWEST> {
        fn default() -> Self {
            Self(1)
        }
    }

    impl<const NEWEST: u32> From<Format<NEWEST>> for u32 {
        fn from(format: Format<NEWEST>) -> Self {
            format.0
        }
    }

    impl<const NEWEST: u32> TryFrom<u32> for Format<NEWEST> {
        type Error = String;

        fn try_from(number: u32) -> Result<Self, String> {
            if (1..=NEWEST).contains(&number) {
                return Ok(Self(number));
            }
            Err(format!("`format` is {number}, but this version of footwork reads no later format than {NEWEST}"))
        }
    }
}

/// Implements serde's traits for a struct with a `validate` method, given every field in its stored order.
///
/// It serves types whose formats all have the same fields, and differ only in how a field is spelt: see `exact` and
/// `or_off`. To change the fields, freeze a copy of them and branch on the number, as `walker/stored` does. A field may
/// have serde's attributes. With `settings`, a missing field takes its default.
macro_rules! stored {
    (settings $name:ident, format $newest:literal { $($(#[$how:meta])* $field:ident: $type:ty),* $(,)? }) => {
        stored!(@traits $name $newest [serde(default, deny_unknown_fields)] { $($(#[$how])* $field: $type),* }
            impl Default for Owned {
                fn default() -> Self {
                    let $name { $($field),* } = $name::default();
                    Self { format: Default::default(), $($field),* }
                }
            }
        );
    };
    ($name:ident, format $newest:literal { $($(#[$how:meta])* $field:ident: $type:ty),* $(,)? }) => {
        stored!(@traits $name $newest [serde(deny_unknown_fields)] { $($(#[$how])* $field: $type),* });
    };
    (
        @traits $name:ident $newest:literal [$options:meta] { $($(#[$how:meta])* $field:ident: $type:ty),* }
        $($extra:item)?
    ) => {
        const _: fn(&$name) -> Result<(), $crate::Error> = $name::validate;
        #[cfg(feature = "serde")]
        const _: () = {
            #[derive(serde::Serialize)]
            #[serde(rename = "Stored")]
            struct Borrowed<'a> {
                format: $crate::stored::Format<$newest>,
                $($(#[$how])* $field: &'a $type),*
            }

            #[derive(serde::Deserialize)]
            #[serde(rename = "Stored")]
            #[$options]
            struct Owned {
                #[serde(default)]
                format: $crate::stored::Format<$newest>,
                $($(#[$how])* $field: $type),*
            }

            $($extra)?

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let format = $crate::stored::Format($newest);
                    Borrowed { format, $($field: &self.$field),* }.serialize(serializer)
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let Owned { format: $crate::stored::Format(_), $($field),* } = Owned::deserialize(deserializer)?;
                    let value = Self { $($field),* };
                    value.validate().map_err(serde::de::Error::custom)?;
                    Ok(value)
                }
            }
        };
    };
}

pub(crate) use stored;
