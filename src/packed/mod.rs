//! The compact stored form of a controller's memory: bits for flags and choices, and the numbers other than 0 and 1.
//!
//! A type says what it stores once, with [`packed!`]. That serves for writing and for reading, and does not compile
//! unless it names every field and variant.

mod handles;
mod names;
pub(crate) mod short_numbers;
mod stream;

pub(crate) use names::{Name, Names};
pub use stream::{Pack, Packed, Reader, Writer};

/// Lists what a type stores, in its stored order.
///
/// - `struct Name { first, second, third since 4 or 0.0 } if |it| it.first > 0.0`: a field that was added in format 4
///   takes the value after `or` in older data, and data that fails the test after `if` is refused. `up to (limit)`
///   before the `if` allows numbers larger than usual.
/// - `enum Name { 0 => Unit, 1 => Tuple(first), 2 => Named { first } }`: a number is never used for another variant.
macro_rules! packed {
    (struct $name:ty {
        $($field:ident $(since $format:literal or $older:expr)?),* $(,)?
    } $(up to ($largest:expr))? $(if $is_sound:expr)?) => {
        impl $crate::packed::Pack for $name {
            fn write(&self, writer: &mut $crate::packed::Writer<'_>) {
                let Self { $($field),* } = self;
                $(writer.put_since(1 $(* $format)?, $field);)*
            }

            fn read(reader: &mut $crate::packed::Reader<'_>) -> Option<Self> {
                reader.up_to(None$(.or(Some($largest)))?, |reader| {
                    Some(Self { $($field: reader.take_since(1 $(* $format)?, None$(.or(Some($older)))?)?),* })
                })
                $(.filter($is_sound))?
            }
        }
    };
    (enum $name:ty {
        $($number:literal => $variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)?
    } $(if $is_sound:expr)?) => {
        impl $crate::packed::Pack for $name {
            fn write(&self, writer: &mut $crate::packed::Writer<'_>) {
                match self {
                    $(Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        writer.put::<u8>(&$number)$($(.put($item))*)?$($(.put($field))*)?;
                    })*
                }
            }

            #[deny(unreachable_patterns)]
            fn read(reader: &mut $crate::packed::Reader<'_>) -> Option<Self> {
                match reader.take::<u8>()? {
                    $($number => {
                        $($(let $item = reader.take()?;)*)?
                        $($(let $field = reader.take()?;)*)?
                        Some(Self::$variant $(($($item),*))? $({ $($field),* })?)
                    })*
                    _ => None,
                }
                $(.filter($is_sound))?
            }
        }
    };
}

pub(crate) use packed;
