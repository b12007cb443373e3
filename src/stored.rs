//! The stored form of settings and controllers: a format number, then the fields, checked on loading.

#[cfg(feature = "serde")]
pub(crate) mod exact;
#[cfg(feature = "serde")]
pub(crate) mod or_off;
#[cfg(feature = "serde")]
pub(crate) mod pose;

#[cfg(feature = "serde")]
pub(crate) use format::{Format, next, present};

#[cfg(feature = "serde")]
mod format {
    use serde::de::{Error as _, SeqAccess};
    use serde::{Deserialize, Deserializer, Serialize};

    pub(crate) fn next<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(
        fields: &mut A,
        name: &'static str,
    ) -> Result<T, A::Error> {
        fields.next_element()?.ok_or_else(|| A::Error::missing_field(name))
    }

    /// Reads a field that was not stored as an option. Some formats spell those differently.
    pub(crate) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
        deserializer: D,
    ) -> Result<Option<T>, D::Error> {
        T::deserialize(deserializer).map(Some)
    }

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
/// `or_off`. To change the fields of a controller, freeze a copy of them and branch on the number, as `walker/stored` does. A field may
/// have serde's attributes. With `settings`, a missing field takes its default.
///
/// Settings can gain fields, which follow in `since 3 { field: Type = value in older formats }`. If an old field has
/// changed its meaning, `upgraded by` names a function that puts older settings right.
///
/// A type whose fields have changed says `after [2: Old, ..]`. `Old` is a frozen copy that turns into it, and reads formats up
/// to 2 where fields have no names. Where they have, a field that those lack needs a default.
macro_rules! stored {
    (
        $name:ident, format $newest:literal after [$($last:literal: $old:ty),+]
        { $($(#[$how:meta])* $field:ident: $type:ty),* $(,)? }
    ) => {
        stored!(@writing $name $newest { $($(#[$how])* $field: $type),* });
        #[cfg(feature = "serde")]
        const _: () = {
            use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
            use serde::de::{MapAccess, SeqAccess};
            use $crate::stored::{Format, next};

            #[derive(serde::Deserialize)]
            #[serde(deny_unknown_fields)]
            struct Named {
                #[serde(default)]
                format: Format<$newest>,
                $($(#[$how])* $field: $type),*
            }

            #[derive(serde::Deserialize)]
            struct InOrder {
                $($(#[$how])* $field: $type),*
            }

            stored!(@reading $name [$($field)*] {
                fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<$name, A::Error> {
                    let Format::<$newest>(format) = next(&mut fields, "format")?;
                    let rest = SeqAccessDeserializer::new(fields);
                    $(if format <= $last {
                        return <$old as serde::Deserialize>::deserialize(rest).map($name::from);
                    })+
                    let InOrder { $($field),* } = serde::Deserialize::deserialize(rest)?;
                    Ok($name { $($field),* })
                }

                fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<$name, A::Error> {
                    let Named { format: Format(_), $($field),* } =
                        serde::Deserialize::deserialize(MapAccessDeserializer::new(fields))?;
                    Ok($name { $($field),* })
                }
            });
        };
    };
    (
        settings $name:ident, format $newest:literal { $($(#[$old_how:meta])* $field:ident: $type:ty),* $(,)? }
        since $added:literal { $($(#[$how:meta])* $new:ident: $new_type:ty = $older:expr),* $(,)? }
        $(upgraded by $upgrade:path)?
    ) => {
        stored!(@writing $name $newest { $($(#[$old_how])* $field: $type,)* $($(#[$how])* $new: $new_type),* });
        #[cfg(feature = "serde")]
        const _: () = {
            use serde::de::{MapAccess, SeqAccess, value::MapAccessDeserializer};
            use $crate::stored::{Format, next, present};

            $(stored!(@field $field: $type, $(#[$old_how])*);)*
            $(stored!(@field $new: $new_type, $(#[$how])*);)*

            #[derive(Default, serde::Deserialize)]
            #[serde(default, deny_unknown_fields)]
            struct Named {
                format: Format<$newest>,
                $(#[serde(deserialize_with = "present")] $field: Option<$field>,)*
                $(#[serde(deserialize_with = "present")] $new: Option<$new>,)*
            }

            fn upgraded(value: $name, format: u32) -> $name {
                if format < $added { $($upgrade)?(value) } else { value }
            }

            stored!(@reading $name [$($field)* $($new)*] {
                fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<$name, A::Error> {
                    let Format::<$newest>(format) = next(&mut fields, "format")?;
                    Ok(upgraded($name {
                        $($field: next::<_, $field>(&mut fields, stringify!($field))?.value,)*
                        $($new: if format < $added { $older } else { next::<_, $new>(&mut fields, stringify!($new))?.value },)*
                    }, format))
                }

                fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<$name, A::Error> {
                    let named: Named = serde::Deserialize::deserialize(MapAccessDeserializer::new(fields))?;
                    let (usual, is_older) = ($name::default(), named.format.0 < $added);
                    Ok(upgraded($name {
                        $($field: named.$field.map_or(usual.$field, |given| given.value),)*
                        $($new: named.$new.map_or(if is_older { $older } else { usual.$new }, |given| given.value),)*
                    }, named.format.0))
                }
            });
        };
    };
    (@field $field:ident: $type:ty, $(#[$how:meta])*) => {
        #[derive(serde::Deserialize)]
        #[serde(transparent)]
        #[allow(non_camel_case_types)]
        struct $field {
            $(#[$how])*
            value: $type,
        }
    };
    (@reading $name:ident [$($field:ident)*] { $($visits:tt)* }) => {
        struct AnyFormat;

        impl<'de> serde::de::Visitor<'de> for AnyFormat {
            type Value = $name;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(stringify!($name))
            }

            $($visits)*
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                const FIELDS: &[&str] = &["format", $(stringify!($field)),*];
                let value = deserializer.deserialize_struct("Stored", FIELDS, AnyFormat)?;
                value.validate().map(|()| value).map_err(serde::de::Error::custom)
            }
        }
    };
    (@writing $name:ident $newest:literal { $($(#[$how:meta])* $field:ident: $type:ty),* }) => {
        const _: fn(&$name) -> Result<(), $crate::Error> = $name::validate;
        #[cfg(feature = "serde")]
        const _: () = {
            #[derive(serde::Serialize)]
            #[serde(rename = "Stored")]
            struct Borrowed<'a> {
                format: $crate::stored::Format<$newest>,
                $($(#[$how])* $field: &'a $type),*
            }

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let format = $crate::stored::Format($newest);
                    Borrowed { format, $($field: &self.$field),* }.serialize(serializer)
                }
            }
        };
    };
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
        stored!(@writing $name $newest { $($(#[$how])* $field: $type),* });
        #[cfg(feature = "serde")]
        const _: () = {
            #[derive(serde::Deserialize)]
            #[serde(rename = "Stored")]
            #[$options]
            struct Owned {
                #[serde(default)]
                format: $crate::stored::Format<$newest>,
                $($(#[$how])* $field: $type),*
            }

            $($extra)?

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
