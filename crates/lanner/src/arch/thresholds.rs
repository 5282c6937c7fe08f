//! A table that secret numbers are ranked in.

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

    /// How many entries have more than this many bits.
    #[inline(always)]
    pub(super) fn longer_than(&self, length: usize) -> usize {
        self.longer[place(length)].into()
    }
}

const fn place(length: usize) -> usize {
    if length <= 63 { 64 - length } else { 128 - (length - 63) }
}
