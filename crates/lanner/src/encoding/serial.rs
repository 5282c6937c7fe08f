//! The decoders for a microcontroller: one value at a time, with no table and no spare room.

#[cfg(any(microcontroller, test))]
use crate::SignatureFault;
use crate::arch::unrolled;

/// The fields of [`unpack`](super::fields::unpack), in constant time. Zeros follow the last.
#[inline(always)]
pub(super) fn fields(width: usize, is_signed: bool, bytes: &[u8]) -> impl Iterator<Item = i16> {
    let (mut bytes, mut recent, mut unread) = (bytes.iter(), 0u32, 0);
    let mask = if is_signed { -1 } else { (1 << width) - 1 };
    core::iter::repeat_with(move || {
        unrolled!(_byte in [0, 1] {
            if unread < width {
                recent = recent << 8 | bytes.next().map_or(0, |&byte| byte.into());
                unread += 8;
            }
        });
        let top = (recent << (32 - unread)) as i32;
        unread -= width;
        (top >> (32 - width) & mask) as i16
    })
}

/// At least 25 bits from this position on, at the top of a word. Past the end they are zeros.
#[cfg(any(microcontroller, test))]
#[inline(always)]
fn bits_at(body: &[u8], position: usize) -> u32 {
    #[cold]
    #[inline(never)]
    fn near_the_end(body: &[u8], start: usize) -> u32 {
        (start..start + 4).fold(0, |word, i| word << 8 | body.get(i).map_or(0, |&byte| byte.into()))
    }
    let start = position / 8;
    let word = match body.get(start..start + 4) {
        Some(&[a, b, c, d]) => u32::from_be_bytes([a, b, c, d]),
        _ => near_the_end(body, start),
    };
    word << (position % 8)
}

/// [`decode`](super::compressed::decode), into a buffer of just n values.
#[cfg(any(microcontroller, test))]
#[inline(never)]
pub(crate) fn decompress(
    body: &[u8],
    limit: i16,
    values: &mut [i16],
) -> Result<usize, SignatureFault> {
    let mut position = 0;
    for value in values {
        let bits = bits_at(body, position);
        let (is_negative, mut magnitude) = (bits >> 31 == 1, bits >> 24 & 0x7f);
        let mut rest = bits << 8;
        position += 8;
        // The run of zeros, sixteen bits at a time.
        loop {
            let run = (rest | 1 << 15).leading_zeros();
            (magnitude, position) = (magnitude + (run << 7), position + run as usize);
            if magnitude > limit as u32 {
                return Err(SignatureFault::Encoding);
            }
            if run < 16 {
                break;
            }
            rest = bits_at(body, position);
        }
        position += 1;
        if is_negative && magnitude == 0 {
            return Err(SignatureFault::Encoding);
        }
        *value = if is_negative { -(magnitude as i16) } else { magnitude as i16 };
    }
    let len = position.div_ceil(8);
    if bits_at(body, position) != 0 || body.iter().skip(len).any(|&byte| byte != 0) {
        return Err(SignatureFault::Padding);
    }
    Ok(len)
}
