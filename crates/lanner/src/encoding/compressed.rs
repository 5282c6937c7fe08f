//! Falcon's compression of a signature's coefficients.
//!
//! A coefficient is a head of eight bits (its sign and the low seven bits of its magnitude), then
//! the rest of its magnitude as a run of zeros, then a one: the stop bit.

use bytemuck::cast_slice;

use crate::{
    SignatureFault,
    arch::{Bits, Integer, Short, Shorts, Simd, Vector, kernel, table},
    random::{point::SLACK, shake::Sideline},
};

/// The longest body of any scheme.
pub(crate) const MAX_BODY: usize = 1421;

table! {
    /// The automaton that finds stop bits, one byte a step. Its state is how many bits of the next
    /// byte belong to a head, from 0 to 8. A byte's entry holds the next state for each of them, six
    /// bits apart, and states are kept times six: so a step is one shift.
    static TRANSITIONS: [u64; 256] = {
        let mut table = [0; 256];
        let mut i = 0;
        while i < 256 * 8 {
            let (byte, state) = (i / 8, i % 8);
            let after_head = byte as u8 & 0xff >> state;
            if after_head != 0 {
                table[byte] |= (6 * (after_head.leading_zeros() as u64 + 1)) << (6 * state);
            }
            i += 1;
        }
        table
    };
}

/// The automaton, on its way through a body. Each step waits for the one before, so a verifier
/// takes them between the rounds of its hash.
#[derive(Default)]
pub(crate) struct Scan<'a> {
    body: &'a [u8],
    /// The state after each byte, in the low six bits.
    states: &'a mut [u8],
    done: usize,
    /// The state after `done` bytes, likewise.
    state: u64,
}

impl<'a> Scan<'a> {
    /// `room` has at least as many bytes as the body.
    #[inline]
    pub fn new(body: &'a [u8], room: &'a mut [u8]) -> Self {
        Self { body, states: &mut room[..body.len()], done: 0, state: 6 * 8 }
    }

    /// Takes `count` steps, unless the body is shorter or has ended. So that the count is fixed,
    /// the last call may go over some bytes again.
    #[inline(always)]
    fn step(&mut self, count: usize) {
        let len = self.body.len();
        if len - self.done < count {
            if self.done == len || len <= count {
                return;
            }
            self.done = len - count;
            self.state = self.states[self.done - 1].into();
        }
        let (transitions, places): (&[u64; 256], _) = (&TRANSITIONS, self.done..self.done + count);
        if let (Some(afters), Some(bytes)) =
            (self.states.get_mut(places.clone()), self.body.get(places))
        {
            for (after, &byte) in afters.iter_mut().zip(bytes) {
                self.state = transitions[usize::from(byte)] >> (self.state % 64);
                *after = self.state as u8;
            }
            self.done += count;
        }
    }
}

impl Sideline for Scan<'_> {
    #[inline(always)]
    fn advance(&mut self, cycles: usize) {
        self.step(cycles);
    }
}

/// Reads n coefficients of at most `limit` in magnitude into a buffer of n + [`SLACK`] values.
/// Only zero bits may follow them. Gives the number of bytes that they take.
pub(crate) fn decode<S: Simd>(
    simd: S,
    scan: &mut Scan,
    limit: i16,
    values: &mut [i16],
) -> Result<usize, SignatureFault> {
    let (degree, body) = (values.len() - SLACK, scan.body);
    let last = body.iter().rposition(|&byte| byte != 0).ok_or(SignatureFault::Encoding)?;
    let stops = find_heads(simd, scan, values);
    if stops < degree {
        return Err(SignatureFault::Encoding);
    }
    let zeros = finish_coefficients(simd, limit, values).ok_or(SignatureFault::Encoding)?;
    // The last set bit must be the last stop bit. This also catches a run of 256 zeros or more,
    // which positions modulo 256 miss.
    if 9 * degree + zeros != 8 * (last + 1) - body[last].trailing_zeros() as usize {
        return Err(SignatureFault::Padding);
    }
    Ok(last + 1)
}

/// Writes each head above its position in bits modulo 256, and counts the stop bits. It may stop
/// once it has found n.
fn find_heads<S: Simd>(simd: S, scan: &mut Scan, heads: &mut [i16]) -> usize {
    const BYTES: [u8; 8] = [0, 1, 2, 3, 4, 5, 6, 7];
    kernel!(simd, {
        scan.step(scan.body.len() - scan.done);
        let (body, states) = (scan.body, &*scan.states);

        // A byte holds at most one stop bit, and the state after it says where that is.
        heads[0] = i16::from_be_bytes([body[0], 0]);
        let mut stops = 0;
        let byte_starts = S::I16::load(&core::array::from_fn::<_, 32, _>(|lane| 8 * lane as i16));
        for start in (0..body.len()).step_by(32) {
            let Some(out) = heads[1 + stops..].first_chunk_mut() else { break };
            let times_six =
                S::gather_words(&states[start..], 8, BYTES).shr_unsigned(8) & S::I16::splat(63);
            let used = times_six.mul_high(S::I16::splat(10923));
            let head = S::gather_words(&body[start..], 8, BYTES) * used.power_of_two();
            let entry = S::I16::splat(0xff).select(byte_starts + used, head);
            stops += S::compress(entry, S::I16::splat(0).less_than(times_six), out);
        }
        stops
    })
}

/// Turns n + 1 heads into n coefficients, and counts the zeros in their runs. Fails on minus zero
/// or a magnitude above `limit`.
fn finish_coefficients<S: Simd>(simd: S, limit: i16, values: &mut [i16]) -> Option<usize> {
    kernel!(simd, {
        let zero = S::I16::splat(0);
        let (mut invalid, mut zeros) = (zero, zero);
        for start in (0..values.len() - SLACK).step_by(32) {
            let (entry, next) =
                (S::I16::load(&values[start..]), S::I16::load(&values[start + 1..]));
            let run = (next - entry - S::I16::splat(9)) & S::I16::splat(0xff);
            let magnitude = run << 7 | (entry << 1).shr_unsigned(9);
            let negative = entry >> 15;
            let minus_zero = negative & magnitude.less_than(S::I16::splat(1));
            invalid = invalid | minus_zero | S::I16::splat(limit).less_than(magnitude);
            zeros = zeros + run;
            ((magnitude ^ negative) - negative).store(&mut values[start..]);
        }
        (!invalid.any()).then(|| total(zeros))
    })
}

/// The sum of lanes that total less than 2^16.
#[inline(always)]
fn total<V: Short>(counts: V) -> usize {
    counts.lanes().iter().fold(0u16, |sum, &count| sum.wrapping_add(count as u16)).into()
}

/// The largest magnitude that Falcon's format allows, and that [`encode`] takes.
pub(crate) const FALCON_LIMIT: i16 = 2047;

/// The bytes that coefficients up to [`FALCON_LIMIT`] take, in constant time.
pub(crate) fn encoded_len<S: Simd>(simd: S, values: &[i16]) -> usize {
    kernel!(simd, {
        let mut zeros = Shorts::<S>::splat(0);
        for &value in cast_slice::<_, Shorts<S>>(values) {
            let negative = value >> 15;
            zeros = zeros + (((value ^ negative) - negative) >> 7);
        }
        (9 * values.len()).wrapping_add(total(zeros)).wrapping_add(7) / 8
    })
}

/// Bytes past the encoding that [`encode`] may overwrite with zeros.
pub(crate) const OVERRUN: usize = 8;

/// Compress (Falcon, algorithm 17). Writes public coefficients of at most [`FALCON_LIMIT`] in magnitude.
pub(crate) fn encode<S: Simd>(simd: S, values: &[i16], body: &mut [u8]) {
    kernel!(simd, {
        let mut writer = BitWriter { bytes: body, recent: 0, position: 0 };
        // Each code is a stop bit and the next head: nine bits, after the run of the coefficient
        // before. The first has no run, and its stop bit falls off the start.
        let mut length = 8;
        for &value in cast_slice::<_, S::I16>(values) {
            let negative = value >> 15;
            let magnitude = (value ^ negative) - negative;
            let codes = S::I16::splat(0x7f)
                .select(magnitude, negative & S::I16::splat(0x80) | S::I16::splat(0x100));
            let lengths = (magnitude >> 7) + S::I16::splat(9);
            // In memory, where scalar loads are cheaper than extracting lanes.
            let stored = [codes, lengths];
            let [codes, lengths] = core::hint::black_box(&stored)
                .each_ref()
                .map(|x| cast_slice::<_, [u16; 4]>(x.lanes()));
            for (codes, &[a, b, c, next]) in codes.iter().zip(lengths) {
                let (codes, [a, b, c]) = (codes.map(u64::from), [a, b, c].map(usize::from));
                let pairs = [codes[0] << a | codes[1], codes[2] << c | codes[3]];
                if length + a + b + c <= BitWriter::MOST {
                    writer.push(pairs[0] << (b + c) | pairs[1], length + a + b + c);
                } else {
                    writer.push(pairs[0], length + a);
                    writer.push(pairs[1], b + c);
                }
                length = next.into();
            }
        }
        writer.push(0x100, length);
    })
}

struct BitWriter<'a> {
    bytes: &'a mut [u8],
    /// The last 64 bits.
    recent: u64,
    position: usize,
}

impl BitWriter<'_> {
    /// With the bits of an unfinished byte, this many fit a word.
    const MOST: usize = 56;

    #[inline(always)]
    fn push(&mut self, bits: u64, length: usize) {
        let start = self.position / 8;
        self.recent = self.recent << length | bits;
        self.position += length;
        let word = self.recent.wrapping_shl((8 * start).wrapping_sub(self.position) as u32);
        self.bytes[start..start + 8].copy_from_slice(&word.to_be_bytes());
    }
}
