//! Coefficients in fields of one width, in constant time.

use bytemuck::cast_slice_mut;

use crate::arch::{Short, Simd, Vector, kernel};

/// Reads fields of `WIDTH` bits, at most 14, as two's complement or as unsigned numbers.
pub(crate) fn unpack<S: Simd, const WIDTH: usize, const SIGNED: bool>(
    simd: S,
    bytes: &[u8],
    values: &mut [i16],
) {
    use core::array::from_fn;
    if cfg!(microcontroller) {
        let fields = super::serial::fields(WIDTH, SIGNED, bytes);
        return values.iter_mut().zip(fields).for_each(|(value, field)| *value = field);
    }
    kernel!(simd, {
        // Eight fields fill `WIDTH` bytes. A product shifts each lane by its own count.
        let offsets: [u8; 8] = from_fn(|field| (field * WIDTH / 8) as u8);
        let shifts = S::I16::load(&from_fn::<_, 32, _>(|field| 1 << (field * WIDTH % 8)));
        for (i, values) in cast_slice_mut::<_, S::I16>(values).iter_mut().enumerate() {
            let bytes = &bytes[4 * WIDTH * i..];
            let mut top = S::gather_words(bytes, WIDTH, offsets) * shifts;
            if WIDTH > 9 {
                let next = S::gather_words(bytes, WIDTH, offsets.map(|offset| offset + 1));
                top = top | (next * shifts).shr_unsigned(8);
            }
            *values = if SIGNED { top >> (16 - WIDTH) } else { top.shr_unsigned(16 - WIDTH) };
        }
    })
}

/// Writes the low `WIDTH` bits of each value.
pub(crate) fn pack<const WIDTH: usize>(values: &[i16], bytes: &mut [u8]) {
    let four = |values: &[i16]| {
        let field = |&value: &i16| value as u64 & ((1 << WIDTH) - 1);
        u128::from(values.iter().map(field).fold(0, |bits, field| bits << WIDTH | field))
    };
    for (values, bytes) in values.chunks_exact(8).zip(bytes.as_chunks_mut::<WIDTH>().0) {
        let bits = four(&values[..4]) << (4 * WIDTH) | four(&values[4..]);
        bytes.copy_from_slice(&bits.to_be_bytes()[16 - WIDTH..]);
    }
}
