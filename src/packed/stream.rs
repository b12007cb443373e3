//! Writing and reading the plain values that memory is made of. This encoding is stored, so it never changes.

use arrayvec::ArrayVec;
use rapier3d::prelude::{ColliderHandle, Real, RigidBodyHandle, Vector};
use serde::{Deserialize, Serialize};

use crate::check::LARGEST;

/// Something that can be written to a stream, and read back to the bit.
pub(crate) trait Pack: Sized {
    fn write(&self, writer: &mut Writer);

    /// `None` if the data runs out, or the value is out of range.
    fn read(reader: &mut Reader<'_>) -> Option<Self>;
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Packed {
    pub bits: Vec<u8>,
    pub numbers: Vec<Real>,
}

impl Packed {
    /// What `write` puts, as `format` has it.
    pub fn new(format: u32, write: impl FnOnce(&mut Writer) -> &mut Writer) -> Self {
        let mut writer = Writer { packed: Self::default(), format, bit_count: 0 };
        write(&mut writer);
        writer.packed
    }

    /// What `read` makes of it, if that uses all of it.
    pub fn unpack<T>(&self, format: u32, read: impl FnOnce(&mut Reader<'_>) -> Option<T>) -> Option<T> {
        let mut reader = Reader { bits: &self.bits, numbers: &self.numbers, format, bit_count: 0, largest: LARGEST };
        read(&mut reader).filter(|_| reader.numbers.is_empty() && reader.bit_count.div_ceil(8) == self.bits.len())
    }
}

pub(crate) struct Writer {
    packed: Packed,
    format: u32,
    bit_count: usize,
}

impl Writer {
    /// Puts `value` only in `format` and later ones.
    pub fn put_since<T: Pack>(&mut self, format: u32, value: &T) {
        if self.format >= format {
            self.put(value);
        }
    }

    pub fn put<T: Pack>(&mut self, value: &T) -> &mut Self {
        value.write(self);
        self
    }

    fn put_bits(&mut self, value: u64, count: u32) {
        for place in 0..count {
            self.packed.bits.resize(self.bit_count / 8 + 1, 0);
            self.packed.bits[self.bit_count / 8] |= u8::from(value >> place & 1 == 1) << (self.bit_count % 8);
            self.bit_count += 1;
        }
    }
}

pub(crate) struct Reader<'a> {
    bits: &'a [u8],
    numbers: &'a [Real],
    /// Larger numbers and vectors are refused.
    largest: Real,
    format: u32,
    bit_count: usize,
}

impl Reader<'_> {
    /// Takes a value that `format` added. In earlier ones it is `older`.
    pub fn take_since<T: Pack>(&mut self, format: u32, older: Option<T>) -> Option<T> {
        if self.format >= format { self.take() } else { older }
    }

    pub fn take<T: Pack>(&mut self) -> Option<T> {
        T::read(self)
    }

    pub fn take_bits(&mut self, count: u32) -> Option<u64> {
        (0..count).try_fold(0, |value, place| {
            let bit = self.bits.get(self.bit_count / 8)? >> (self.bit_count % 8) & 1;
            self.bit_count += 1;
            Some(value | u64::from(bit) << place)
        })
    }

    pub fn take_number(&mut self) -> Option<Real> {
        self.numbers.split_off_first().copied().filter(|number| number.abs() <= self.largest)
    }

    /// What `read` takes, with numbers of up to `largest` if that is given.
    pub fn up_to<T>(&mut self, largest: Option<Real>, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let usual = self.largest;
        self.largest = largest.unwrap_or(usual);
        let value = read(self);
        self.largest = usual;
        value
    }
}

impl Pack for bool {
    fn write(&self, writer: &mut Writer) {
        writer.put_bits(u64::from(*self), 1);
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        Some(reader.take_bits(1)? == 1)
    }
}

macro_rules! pack_integers {
    ($($integer:ty),*) => {$(
        impl Pack for $integer {
            fn write(&self, writer: &mut Writer) {
                writer.put(&(*self != 0)).put_bits(u64::from(*self), if *self == 0 { 0 } else { Self::BITS });
            }

            fn read(reader: &mut Reader<'_>) -> Option<Self> {
                if reader.take()? { reader.take_bits(Self::BITS)?.try_into().ok() } else { Some(0) }
            }
        }
    )*};
}

pack_integers!(u8, u16, u32, u64);

/// The format from which 1 takes only bits.
const ONE_IN_BITS_SINCE: u32 = 4;

/// Zero takes one bit. One and minus zero take three, as they are common too, and an angle can depend on that sign.
impl Pack for Real {
    fn write(&self, writer: &mut Writer) {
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
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.to_array());
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        reader.take().map(Self::from_array).filter(|vector| vector.length_squared() <= reader.largest * reader.largest)
    }
}

macro_rules! pack_handles {
    ($($handle:ty),*) => {$(
        /// The invalid handle takes one bit.
        impl Pack for $handle {
            fn write(&self, writer: &mut Writer) {
                writer.put(&(*self != Self::invalid()).then(|| <[u32; 2]>::from(self.into_raw_parts())));
            }

            fn read(reader: &mut Reader<'_>) -> Option<Self> {
                let parts: Option<[u32; 2]> = reader.take()?;
                Some(parts.map_or(Self::invalid(), |[index, generation]| Self::from_raw_parts(index, generation)))
            }
        }
    )*};
}

pack_handles!(ColliderHandle, RigidBodyHandle);

impl<T: Pack> Pack for Option<T> {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.is_some());
        self.iter().for_each(|value| value.write(writer));
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        if reader.take()? { reader.take().map(Some) } else { Some(None) }
    }
}

impl<T: Pack> Pack for Box<T> {
    fn write(&self, writer: &mut Writer) {
        T::write(self, writer);
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        reader.take().map(Self::new)
    }
}

impl<T: Pack, const COUNT: usize> Pack for [T; COUNT] {
    fn write(&self, writer: &mut Writer) {
        self.iter().for_each(|item| item.write(writer));
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        (0..COUNT).map(|_| reader.take()).collect::<Option<ArrayVec<T, COUNT>>>()?.into_inner().ok()
    }
}

/// Each item follows a set bit, so a list is never longer than its data.
fn write_list<T: Pack>(items: &[T], writer: &mut Writer) {
    items.iter().fold(writer, |writer, item| writer.put(&true).put(item)).put(&false);
}

impl<T: Pack> Pack for Vec<T> {
    fn write(&self, writer: &mut Writer) {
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
    fn write(&self, writer: &mut Writer) {
        write_list(self, writer);
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        let items: Vec<T> = reader.take()?;
        (items.len() <= MOST).then(|| items.into_iter().collect())
    }
}

#[cfg(test)]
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
