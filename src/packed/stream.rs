//! Writing and reading the plain values that memory is made of. This encoding is stored, so it never changes.

use std::fmt;

use arrayvec::ArrayVec;
use rapier3d::prelude::{Pose, Real, Rotation, Vector};

use super::names::{Name, Names};
use super::short_numbers::rounded;
use crate::check::LARGEST;

/// The format in which every number is written out, so that two values can be compared number by number.
const IN_FULL: u32 = u32::MAX;

/// Something that an [`Ability`](crate::Ability) can put in a snapshot, and read back. A vector may be rounded by two millionths.
///
/// Flags, integers, numbers, vectors, poses, handles and a [`Hold`](crate::Hold) are, and so are options, arrays and `Vec`s of
/// them. A handle is read back as that of the like collider or body in the reader's own world, or else as an invalid one.
pub trait Pack: Sized {
    /// Puts its parts.
    fn write(&self, writer: &mut Writer<'_>);

    /// Takes them in the same order. It is `None` if the data runs out, or the value is out of range.
    fn read(reader: &mut Reader<'_>) -> Option<Self>;
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Packed {
    pub bits: Vec<u8>,
    pub numbers: Vec<Real>,
}

impl Packed {
    /// What `write` puts, as `format` has it.
    pub fn new(format: u32, write: impl for<'w> FnOnce(&'w mut Writer<'static>) -> &'w mut Writer<'static>) -> Self {
        let mut writer = Writer::new(format);
        write(&mut writer);
        writer.packed
    }

    /// Likewise for sending: with its vectors rounded, and any `names` in place of handles.
    pub(crate) fn to_send(format: u32, names: Option<&dyn Names>, write: impl FnOnce(&mut Writer<'_>)) -> Self {
        let mut writer = Writer { names, rounds_vectors: true, ..Writer::new(format) };
        write(&mut writer);
        writer.packed
    }

    /// For [`is_near`](Self::is_near) alone.
    pub fn in_full(value: &impl Pack) -> Self {
        Self::new(IN_FULL, |writer| writer.put(value))
    }

    /// Whether the two have the same bits, and each number is nearer than `tolerance` to the other's, rounding aside.
    /// Nothing is nearer than zero.
    pub fn is_near(&self, other: &Self, tolerance: Real) -> bool {
        let is_near = |(a, b): (&Real, &Real)| (a - b).abs() < tolerance * (1.0 + 1.0e3 * Real::EPSILON * a.abs());
        self.bits == other.bits
            && self.numbers.len() == other.numbers.len()
            && self.numbers.iter().zip(&other.numbers).all(is_near)
    }

    /// What `read` makes of it, if that uses all of it.
    #[cfg(feature = "serde")]
    pub fn unpack<T>(&self, format: u32, read: impl FnOnce(&mut Reader<'_>) -> Option<T>) -> Option<T> {
        self.unpack_named(format, None, read)
    }

    /// Likewise, with any `names` that it was written with.
    pub(crate) fn unpack_named<T>(
        &self,
        format: u32,
        names: Option<&dyn Names>,
        read: impl FnOnce(&mut Reader<'_>) -> Option<T>,
    ) -> Option<T> {
        let mut reader = Reader {
            bits: &self.bits,
            numbers: &self.numbers,
            format,
            bit_count: 0,
            largest: LARGEST,
            names,
            last_name: None,
        };
        read(&mut reader).filter(|_| reader.numbers.is_empty() && reader.bit_count.div_ceil(8) == self.bits.len())
    }
}

/// Where an [`Ability`](crate::Ability) puts its state for a snapshot. Zero, `false` and `None` take one bit each.
pub struct Writer<'a> {
    packed: Packed,
    format: u32,
    bit_count: usize,
    pub(super) names: Option<&'a dyn Names>,
    pub(super) last_name: Option<Name>,
    rounds_vectors: bool,
}

impl fmt::Debug for Writer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.packed.fmt(f)
    }
}

impl Writer<'_> {
    fn new(format: u32) -> Self {
        Self { packed: Packed::default(), format, bit_count: 0, names: None, last_name: None, rounds_vectors: false }
    }

    /// Puts `value` only in `format` and later ones.
    pub(crate) fn put_since<T: Pack>(&mut self, format: u32, value: &T) {
        if self.format >= format {
            self.put(value);
        }
    }

    /// Adds `value`.
    pub fn put<T: Pack>(&mut self, value: &T) -> &mut Self {
        value.write(self);
        self
    }

    pub(super) fn put_bits(&mut self, value: u64, count: u32) {
        for place in 0..count {
            self.packed.bits.resize(self.bit_count / 8 + 1, 0);
            self.packed.bits[self.bit_count / 8] |= u8::from(value >> place & 1 == 1) << (self.bit_count % 8);
            self.bit_count += 1;
        }
    }
}

/// Where an [`Ability`](crate::Ability) takes its state from. That may have come from anyone, so check it.
pub struct Reader<'a> {
    bits: &'a [u8],
    numbers: &'a [Real],
    /// Larger numbers and vectors are refused.
    largest: Real,
    format: u32,
    bit_count: usize,
    pub(crate) names: Option<&'a dyn Names>,
    pub(super) last_name: Option<Name>,
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("bits", &self.bits).field("numbers", &self.numbers).finish_non_exhaustive()
    }
}

impl Reader<'_> {
    /// Takes a value that `format` added. In earlier ones it is `older`.
    pub(crate) fn take_since<T: Pack>(&mut self, format: u32, older: Option<T>) -> Option<T> {
        if self.format >= format { self.take() } else { older }
    }

    /// The next value, unless the data has run out or is out of range. Numbers are finite.
    pub fn take<T: Pack>(&mut self) -> Option<T> {
        T::read(self)
    }

    pub(crate) fn take_bits(&mut self, count: u32) -> Option<u64> {
        (0..count).try_fold(0, |value, place| {
            let bit = self.bits.get(self.bit_count / 8)? >> (self.bit_count % 8) & 1;
            self.bit_count += 1;
            Some(value | u64::from(bit) << place)
        })
    }

    pub(crate) fn take_number(&mut self) -> Option<Real> {
        self.numbers.split_off_first().copied().filter(|number| number.abs() <= self.largest)
    }

    /// What `read` takes, with numbers of up to `largest` if that is given.
    pub(crate) fn up_to<T>(&mut self, largest: Option<Real>, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let usual = self.largest;
        self.largest = largest.unwrap_or(usual);
        let value = read(self);
        self.largest = usual;
        value
    }
}

impl Pack for bool {
    fn write(&self, writer: &mut Writer<'_>) {
        writer.put_bits(u64::from(*self), 1);
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        Some(reader.take_bits(1)? == 1)
    }
}

/// The format from which an integer that fits in half its bits takes only those.
const SMALL_INTEGERS_SINCE: u32 = 6;

macro_rules! pack_integers {
    ($($integer:ty),*) => {$(
        impl Pack for $integer {
            fn write(&self, writer: &mut Writer<'_>) {
                writer.put(&(*self != 0));
                if *self != 0 {
                    let is_small = writer.format >= SMALL_INTEGERS_SINCE && u64::from(*self) >> (Self::BITS / 2) == 0;
                    writer.put_since(SMALL_INTEGERS_SINCE, &is_small);
                    writer.put_bits(u64::from(*self), Self::BITS >> u32::from(is_small));
                }
            }

            fn read(reader: &mut Reader<'_>) -> Option<Self> {
                if !reader.take::<bool>()? {
                    return Some(0);
                }
                let is_small = reader.take_since(SMALL_INTEGERS_SINCE, Some(false))?;
                reader.take_bits(Self::BITS >> u32::from(is_small))?.try_into().ok()
            }
        }
    )*};
}

pack_integers!(u8, u16, u32, u64);

/// The format from which 1 takes only bits.
const ONE_IN_BITS_SINCE: u32 = 4;

/// Zero takes one bit. One and minus zero take three, as they are common too, and an angle can depend on that sign.
impl Pack for Real {
    fn write(&self, writer: &mut Writer<'_>) {
        if writer.format == IN_FULL {
            return writer.packed.numbers.push(*self);
        }
        writer.put(&(self.to_bits() != 0));
        if self.to_bits() == 0 {
            return;
        }
        let is_in_full = *self != 0.0 && (*self != 1.0 || writer.format < ONE_IN_BITS_SINCE);
        writer.put(&is_in_full);
        if is_in_full {
            writer.packed.numbers.push(*self);
        } else {
            writer.put_since(ONE_IN_BITS_SINCE, &(*self == 1.0));
        }
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        if !reader.take::<bool>()? {
            return Some(0.0);
        }
        if reader.take()? {
            return reader.take_number();
        }
        Some(if reader.take_since(ONE_IN_BITS_SINCE, Some(false))? { 1.0 } else { -0.0 })
    }
}

impl Pack for Vector {
    fn write(&self, writer: &mut Writer<'_>) {
        // Timers are never rounded, as their last bit can decide the tick in which they end.
        writer.put(&if writer.rounds_vectors { self.to_array().map(rounded) } else { self.to_array() });
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        reader.take().map(Self::from_array).filter(|vector| vector.length_squared() <= reader.largest * reader.largest)
    }
}

impl Pack for Pose {
    fn write(&self, writer: &mut Writer<'_>) {
        writer.put(&self.translation).put(&self.rotation.to_array());
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        let (translation, rotation) = (reader.take()?, Rotation::from_array(reader.take()?));
        rotation.is_normalized().then(|| Self::from_parts(translation, rotation))
    }
}

impl<T: Pack> Pack for Option<T> {
    fn write(&self, writer: &mut Writer<'_>) {
        writer.put(&self.is_some());
        self.iter().for_each(|value| value.write(writer));
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        if reader.take()? { reader.take().map(Some) } else { Some(None) }
    }
}

impl<T: Pack> Pack for Box<T> {
    fn write(&self, writer: &mut Writer<'_>) {
        T::write(self, writer);
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        reader.take().map(Self::new)
    }
}

impl<T: Pack, const COUNT: usize> Pack for [T; COUNT] {
    fn write(&self, writer: &mut Writer<'_>) {
        self.iter().for_each(|item| item.write(writer));
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        (0..COUNT).map(|_| reader.take()).collect::<Option<ArrayVec<T, COUNT>>>()?.into_inner().ok()
    }
}

/// Each item follows a set bit, so a list is never longer than its data.
fn write_list<T: Pack>(items: &[T], writer: &mut Writer<'_>) {
    items.iter().fold(writer, |writer, item| writer.put(&true).put(item)).put(&false);
}

impl<T: Pack> Pack for Vec<T> {
    fn write(&self, writer: &mut Writer<'_>) {
        write_list(self, writer);
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        let mut items = Self::new();
        while let Some(item) = reader.take()? {
            items.push(item);
        }
        Some(items)
    }
}

impl<T: Pack, const MOST: usize> Pack for ArrayVec<T, MOST> {
    fn write(&self, writer: &mut Writer<'_>) {
        write_list(self, writer);
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        let items: Vec<T> = reader.take()?;
        (items.len() <= MOST).then(|| items.into_iter().collect())
    }
}

#[cfg(all(test, feature = "serde"))]
mod tests {
    use super::*;
    use crate::packed::packed;

    #[derive(Debug, PartialEq)]
    struct Timer {
        seconds: Real,
        laps: u8,
    }

    packed!(struct Timer { seconds, laps since 2 or 1 } if |timer| timer.seconds >= 0.0);

    fn through(format: u32, timer: &Timer) -> Option<Timer> {
        Packed::new(format, |writer| writer.put(timer)).unpack(format, |reader| reader.take())
    }

    #[test]
    fn a_field_that_an_older_format_lacks_takes_its_stated_value() {
        let timer = Timer { seconds: 0.5, laps: 7 };
        assert_eq!(through(1, &timer), Some(Timer { laps: 1, ..timer }));
        assert_eq!(through(2, &timer), Some(timer));
    }

    #[test]
    fn a_value_out_of_range_is_refused_and_minus_zero_is_kept() {
        for seconds in [-1.0, Real::NAN, Real::MAX] {
            assert_eq!(through(2, &Timer { seconds, laps: 0 }), None);
        }
        assert!(through(2, &Timer { seconds: -0.0, laps: 0 }).unwrap().seconds.is_sign_negative());
    }
}
