//! What a back end provides: its vector types, and the operations that cross lanes.
//!
//! The default body of each operation is its definition, and is what the portable back end runs.

use bytemuck::Zeroable;

use super::{Bits, Integer, Real, Short, Site, Vector, declassify};
use super::{SearchTree, Thresholds};

/// A back end. A value exists only on a processor that has its instructions, and this crate takes
/// a back end's type only from a value; that rule is what makes its vector types safe to use.
pub(crate) trait Simd: Copy + Send + Sync + 'static {
    /// 8 lanes.
    type F64: Real<Bits = Self::U64>;
    /// 8 lanes.
    type U64: Integer<Lane = u64>;
    /// 16 lanes.
    type U32: Integer<Lane = u32>;
    /// 32 lanes.
    type I16: Short;
    /// The part of an `F64` that one register holds, for work that would otherwise run out of them.
    type Register: Real;
    /// One binary64 value.
    type Real: Real;
    /// The widest vector that costs no more than one value, for steps that wait on each other.
    type Serial: Real;
    /// One, two or four `F64`s, for long chains of operations: one alone may leave units idle.
    type Several: Real;
    /// One, four or eight binary64 values: the candidates that a sampler tries at once.
    type Trials: Real;
    /// The fastest home for the words of one Keccak state. Only its first lane is used.
    type KeccakWord: Bits<Lane = u64>;
    /// The widest single register, for the words of several Keccak states.
    type KeccakLanes: Bits<Lane = u64>;
    /// One word of each ChaCha block that is made at once, at most 32. More hide latency, and too
    /// many overflow the registers and the cache of decoded instructions.
    type ChaChaLanes: Integer<Lane = u32>;

    /// Whether the registers hold enough vectors to interleave more work and so hide latency.
    const HAS_SPARE_REGISTERS: bool = false;

    /// Whether a signature gains by making its candidates between leaves, which takes more code.
    const WORKS_AHEAD: bool = false;

    /// Runs `body` in a function of its own, compiled for this back end. See
    /// [`kernel!`](super::kernel).
    fn run<K: Site, T>(self, body: impl FnOnce() -> T) -> T;

    /// This back end with Arm's SHA-3 instructions, if the processor has them. Only Keccak gains,
    /// so only Keccak is compiled twice.
    #[cfg(backend = "neon")]
    #[inline(always)]
    fn with_sha3(self) -> Option<impl Simd> {
        None::<Self>
    }

    /// Lane j of row i becomes lane i of row j.
    #[inline(always)]
    fn transpose(rows: [Self::U64; 8]) -> [Self::U64; 8] {
        let mut columns = [[0u64; 8]; 8];
        for (i, row) in rows.iter().enumerate() {
            for (column, &lane) in columns.iter_mut().zip(row.lanes()) {
                column[i] = lane;
            }
        }
        bytemuck::pod_read_unaligned(bytemuck::bytes_of(&columns))
    }

    /// Cuts both vectors into runs of `span` lanes (1, 2, 4, 8 or 16), and swaps each odd run of
    /// `a` with the even run before it in `b`.
    #[inline(always)]
    #[cfg_attr(microcontroller, allow(dead_code, reason = "the compact NTT has no use for it"))]
    fn exchange(a: Self::I16, b: Self::I16, span: usize) -> (Self::I16, Self::I16) {
        let (mut a, mut b): ([i16; 32], [i16; 32]) = (bytemuck::cast(a), bytemuck::cast(b));
        for (a, b) in a.chunks_exact_mut(2 * span).zip(b.chunks_exact_mut(2 * span)) {
            a[span..].swap_with_slice(&mut b[..span]);
        }
        (Self::I16::load(&a), Self::I16::load(&b))
    }

    /// The lanes in the opposite order.
    #[inline(always)]
    #[cfg_attr(microcontroller, allow(dead_code, reason = "the compact NTT has no use for it"))]
    fn reverse(vector: Self::I16) -> Self::I16 {
        let mut lanes: [i16; 32] = bytemuck::cast(vector);
        lanes.reverse();
        Self::I16::load(&lanes)
    }

    /// Lane 8g + i is the big-endian 16-bit word at byte `g * stride + offsets[i]`. Bytes past the
    /// end read as zero. `stride` is at most 16 and each offset at most 14.
    #[inline(always)]
    fn gather_words(bytes: &[u8], stride: usize, offsets: [u8; 8]) -> Self::I16 {
        let mut spare = [0; 64];
        let bytes = first_64(bytes, &mut spare);
        let mut lanes = [0; 32];
        for (g, group) in lanes.chunks_exact_mut(8).enumerate() {
            for (lane, offset) in group.iter_mut().zip(offsets) {
                let at = g * stride + usize::from(offset);
                *lane = i16::from_be_bytes([bytes[at], bytes[at + 1]]);
            }
        }
        Self::I16::load(&lanes)
    }

    /// Packs the lanes whose mask is all ones at the start of `out`, and counts them. The rest of
    /// `out` is left with any values. The mask must be public.
    #[inline(always)]
    fn compress(vector: Self::I16, keep: Self::I16, out: &mut [i16; 32]) -> usize {
        let mut count = 0;
        for (&lane, &keep) in vector.lanes().iter().zip(keep.lanes()) {
            out[count % 32] = lane;
            count += (keep & 1) as usize;
        }
        count
    }

    /// Lane i is the sum of the squares of lanes 2i and 2i + 1.
    #[inline(always)]
    fn square_pairs(vector: Self::I16) -> Self::U32 {
        let mut sums = [0u32; 16];
        for (sum, pair) in sums.iter_mut().zip(vector.lanes().chunks_exact(2)) {
            let square = |lane: i16| (i32::from(lane) * i32::from(lane)) as u32;
            *sum = square(pair[0]).wrapping_add(square(pair[1]));
        }
        Self::U32::load(&sums)
    }

    /// The whole products of the lanes' low 32 bits, read as signed numbers.
    #[inline(always)]
    fn mul_low_halves(a: Self::U64, b: Self::U64) -> Self::U64 {
        let mut lanes: [i64; 8] = bytemuck::cast(a);
        for (lane, &b) in lanes.iter_mut().zip(b.lanes()) {
            *lane = i64::from(*lane as i32) * i64::from(b as i32);
        }
        bytemuck::cast(lanes)
    }

    /// Eight integers as binary64.
    #[inline(always)]
    fn widen(integers: &[i16; 8]) -> Self::F64 {
        Self::F64::from_integer(Self::U64::load(&integers.map(|lane| lane as u64)))
    }

    /// The low 16 bits of each lane.
    #[inline(always)]
    fn narrow(integers: Self::U64) -> [i16; 8] {
        bytemuck::cast::<_, [u64; 8]>(integers).map(|lane| lane as i16)
    }

    /// Bit i is the sign bit of lane i.
    #[inline(always)]
    fn sign_bits(vector: Self::F64) -> u8 {
        let signs: [u64; 8] = bytemuck::cast(vector.to_bits() >> 63);
        signs.iter().rev().fold(0, |bits, &sign| bits << 1 | sign as u8)
    }

    /// The number of entries above each number. Numbers are below 2^63. A search waits on itself, so
    /// several vectors go at once.
    #[inline(always)]
    fn rank<const N: usize>(tree: &SearchTree, numbers: [Self::U64; N]) -> [Self::U64; N] {
        let mut counts = numbers;
        for count in bytemuck::cast_slice_mut::<_, <Self as LaneByLane>::Words>(&mut counts) {
            let number = core::mem::replace(count, Vector::splat(0));
            for run in tree.nodes[..1 << tree.depth].as_chunks::<16>().0 {
                for &entry in run {
                    // A mask of all ones is -1, so subtracting it counts one entry.
                    *count = *count - number.less_than(Vector::splat(entry));
                }
            }
        }
        counts
    }

    /// The number of entries above `high` 2^63 + `low`, where both parts are below 2^63.
    #[inline(always)]
    #[cfg_attr(
        not(feature = "algorand"),
        allow(dead_code, reason = "only its sampler has a table")
    )]
    fn count_above(table: &Thresholds, high: Self::U64, low: Self::U64) -> Self::U64 {
        let (long, all) = (table.longer_than(63), table.longer_than(0));
        let [mut count, mut short] = [Self::U64::splat(0); 2];
        for (&entry_high, &entry_low) in table.high[..long].iter().zip(&table.low) {
            let borrow = low.less_than(Self::U64::splat(entry_low));
            count = count - (high + borrow).less_than(Self::U64::splat(entry_high));
        }
        // Entries below 2^63 need one comparison, and count only if `high` is zero.
        for &entry in &table.low[long..all] {
            short = short - low.less_than(Self::U64::splat(entry));
        }
        count + (short & high.less_than(Self::U64::splat(1)))
    }

    /// The index of the first lane with `a < b` and that lane of `values`, or the number of
    /// lanes and any value. `a` is not negative. Only the index is released: later lanes stay secret.
    #[inline(always)]
    fn first_below(a: Self::Trials, b: Self::Trials, values: Self::Trials) -> (usize, Self::Real) {
        let below = (a - b).to_bits() >> 63;
        let missed = (below.lanes().iter().rev())
            .fold(0u64, |run, below| run.wrapping_add(1) & below.wrapping_sub(1));
        let index = declassify_trials(missed as usize);
        let mut value = Self::Real::zeroed();
        if let Some(&lane) = values.lanes().get(index) {
            value = Self::Real::splat(lane);
        }
        (index, value)
    }
}

/// The 16-bit lanes for work in which no lane meets another. A microcontroller has no register for
/// a vector, so there it takes one value at a time.
pub(crate) type Shorts<S> = <S as LaneByLane>::Shorts;

/// `S::Real` for an inner loop. Where binary64 is emulated in little code, its sums and products are
/// calls, and those of this type are not.
pub(crate) type Inlined<S> = <S as LaneByLane>::Inlined;

/// See [`Shorts`] and [`Inlined`].
pub(crate) trait LaneByLane {
    type Shorts: Short;
    type Inlined: Real;
    type Words: Integer<Lane = u64>;
}

impl<S: Simd> LaneByLane for S {
    #[cfg(not(microcontroller))]
    type Shorts = S::I16;
    #[cfg(microcontroller)]
    type Shorts = core::num::Wrapping<i16>;
    #[cfg(not(thumb_dsp))]
    type Inlined = S::Real;
    #[cfg(thumb_dsp)]
    type Inlined = super::emulated::Soft<true>;
    #[cfg(not(microcontroller))]
    type Words = S::U64;
    #[cfg(microcontroller)]
    type Words = core::num::Wrapping<u64>;
}

/// Expands its body once for each listed value, so that shuffles and offsets are constants.
macro_rules! unrolled {
    ($index:ident in [$($value:literal),*] $body:block) => {$({
        let $index: usize = $value;
        $body
    })*};
}
pub(crate) use unrolled;

/// Releases which of a sampler's spent trials succeeded.
#[inline(always)]
pub(crate) fn declassify_trials<T: Copy>(verdicts: T) -> T {
    declassify(verdicts, "a trial succeeds with the same probability for every centre and width")
}

/// The first 64 bytes, by way of the zeroed `spare` when there are fewer.
#[inline(always)]
pub(super) fn first_64<'a>(bytes: &'a [u8], spare: &'a mut [u8; 64]) -> &'a [u8; 64] {
    match bytes.first_chunk() {
        Some(chunk) => chunk,
        None => {
            spare[..bytes.len()].copy_from_slice(bytes);
            spare
        }
    }
}
