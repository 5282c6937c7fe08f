//! A table that secret numbers are ranked in.

use super::secret::opaque;

/// A number of up to 126 bits is split into `high` 2^63 + `low`, so that differences keep their sign.
pub(crate) const LOW_63: u64 = u64::MAX >> 1;

/// Up to 31 positive numbers, each with fewer bits than the one before. A number's length then
/// settles its order against all of them but one.
#[repr(C, align(64))]
pub(crate) struct Thresholds {
    /// The parts of each entry, and zeros after the last.
    pub(super) high: [u64; 32],
    pub(super) low: [u64; 32],
    /// How many entries are longer than a number. The place is the count of leading zeros in its
    /// `low` if `high` is zero, and otherwise 64 more than that in its `high`.
    pub(super) longer: [u8; 128],
    #[cfg(test)]
    pub entries: &'static [u128],
}

impl Thresholds {
    /// For constants: it panics unless the entries are as described.
    pub const fn new(entries: &'static [u128]) -> Self {
        assert!(entries.len() < 32);
        let (mut high, mut low, mut longer) = ([0; 32], [0; 32], [0; 128]);
        let (mut limit, mut i) = (126, 0);
        while i < entries.len() {
            assert!(entries[i].ilog2() < limit);
            (high[i], low[i]) = ((entries[i] >> 63) as u64, entries[i] as u64 & LOW_63);
            let mut length = 0;
            while entries[i] >> length != 0 {
                longer[place(length)] += 1;
                length += 1;
            }
            (limit, i) = (entries[i].ilog2(), i + 1);
        }
        Self {
            high,
            low,
            longer,
            #[cfg(test)]
            entries,
        }
    }

    /// [`Simd::count_above`](super::Simd::count_above) for one number, whose `high` is below 2^31.
    #[inline(never)]
    pub fn count_above_one(&self, high: u64, low: u64) -> u32 {
        let (long, all, high) = (self.longer_than(63), self.longer_than(0), high as u32);
        // The top bit of a difference tells whether it is negative.
        let is_below = |entry: u64| (low.wrapping_sub(entry) >> 63) as u32;
        let mut count = 0u32;
        for (&entry_high, &entry_low) in self.high[..long].iter().zip(&self.low) {
            let difference = high.wrapping_sub(is_below(entry_low)).wrapping_sub(entry_high as u32);
            count = count.wrapping_add(difference >> 31);
        }
        let short =
            self.low[long..all].iter().map(|&entry| is_below(entry)).fold(0, u32::wrapping_add);
        count.wrapping_add(short & opaque(high.wrapping_sub(1) as i32 >> 31) as u32)
    }

    /// How many entries have more than this many bits.
    #[inline(always)]
    pub(super) fn longer_than(&self, length: usize) -> usize {
        self.longer[place(length)].into()
    }
}

const fn place(length: usize) -> usize {
    if length <= 63 { 64 - length } else { 128 - (length - 63) }
}
