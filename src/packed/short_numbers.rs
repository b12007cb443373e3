//! A shorter form of a list of numbers, for what is sent in every tick. This encoding is stored, so it never changes.
//!
//! It loses nothing, but is shortest for numbers that have been [`rounded`], and for those that repeat an earlier size.

use rapier3d::prelude::Real;

#[cfg(feature = "serde")]
pub(crate) use coding::ShortNumbers;

/// A short number's size leaves out this many of the lowest bits, and is from 2⁻²⁰ up to 32.
const DROPPED_BITS: u32 = 5;
const SHORT_SIZES: std::ops::Range<u32> = (127 - 20) << 23..(127 + 5) << 23;

/// `number`, to within two millionths of itself. One that is under a millionth is zero, and one of 32 or more is left alone.
pub(super) fn rounded(number: Real) -> Real {
    let size = (number.abs().to_bits() + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS << DROPPED_BITS;
    match size {
        _ if SHORT_SIZES.contains(&size) => Real::from_bits(size).copysign(number),
        _ if size < SHORT_SIZES.start => 0.0,
        _ => number,
    }
}

#[cfg(feature = "serde")]
mod coding {
    use super::{DROPPED_BITS, Real, SHORT_SIZES};
    use crate::packed::{Reader, Writer};

    /// How a size is written: so many set bits, a clear one unless that is the end of the list, and then its own bits.
    const SHORT: u32 = 0;
    const REPEAT: u32 = 1;
    const IN_FULL: u32 = 2;
    const END: u32 = 3;
    const BITS: [u32; 3] = [23, 5, 31];

    /// The sizes so far, at either end.
    pub(crate) struct ShortNumbers(Vec<u32>);

    impl Default for ShortNumbers {
        fn default() -> Self {
            Self([1.0, 0.5, 0.1].map(Real::to_bits).into())
        }
    }

    impl ShortNumbers {
        pub fn write(&mut self, numbers: &[Real], writer: &mut Writer<'_>) {
            let begin = |writer: &mut Writer<'_>, kind: u32| writer.put_bits((1 << kind) - 1, (kind + 1).min(END));
            for number in numbers {
                let size = number.abs().to_bits();
                let back = self.0.iter().rev().take(1 << BITS[REPEAT as usize]).position(|earlier| *earlier == size);
                let (kind, value) = match back {
                    Some(back) => (REPEAT, back as u32),
                    None if SHORT_SIZES.contains(&size) && size.trailing_zeros() >= DROPPED_BITS => {
                        (SHORT, (size - SHORT_SIZES.start) >> DROPPED_BITS)
                    }
                    None => (IN_FULL, size),
                };
                self.0.extend(back.is_none().then_some(size));
                begin(writer, kind);
                writer.put(&number.is_sign_negative()).put_bits(value.into(), BITS[kind as usize]);
            }
            begin(writer, END);
        }

        /// The numbers may be any at all, NaN too.
        pub fn read(&mut self, reader: &mut Reader<'_>) -> Option<Vec<Real>> {
            let mut numbers = Vec::new();
            loop {
                let mut kind = SHORT;
                while kind < END && reader.take()? {
                    kind += 1;
                }
                let Some(bits) = BITS.get(kind as usize) else { return Some(numbers) };
                let (is_negative, value) = (reader.take::<bool>()?, reader.take_bits(*bits)? as u32);
                let size = match kind {
                    SHORT => SHORT_SIZES.start + (value << DROPPED_BITS),
                    REPEAT => *self.0.iter().rev().nth(value as usize)?,
                    _ => value,
                };
                self.0.extend((kind != REPEAT).then_some(size));
                numbers.push(Real::from_bits(u32::from(is_negative) << 31 | size));
            }
        }
    }
}

#[cfg(all(test, feature = "serde"))]
mod tests {
    use super::*;
    use crate::packed::Packed;

    #[test]
    fn any_number_comes_back_to_the_bit_and_rounding_loses_under_two_millionths() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut numbers = Vec::new();
        for _ in 0..500 {
            let number = (rng.f32() - 0.5) * Real::powi(10.0, rng.i32(-8..6));
            assert!((rounded(number) - number).abs() <= (2.0e-6 * number.abs()).max(1.0e-6));
            numbers.extend([number, rounded(number), -number]);
        }
        let packed = Packed::new(6, |writer| {
            ShortNumbers::default().write(&numbers, writer);
            writer
        });
        assert_eq!(packed.unpack(6, |reader| ShortNumbers::default().read(reader)), Some(numbers));
    }
}
