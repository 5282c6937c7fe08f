//! A table that secret numbers are ranked in.

/// A number of up to 126 bits is split into `high` 2^63 + `low`, so that differences keep their sign.
pub(crate) const LOW_63: u64 = u64::MAX >> 1;

/// Up to 31 positive numbers, each with fewer bits than the one before. A number's length then
/// settles its order against all of them but one.
pub(crate) struct Thresholds {
    pub entries: &'static [u128],
    #[cfg(backend = "avx")]
    #[cfg_attr(memory_sanitizer, allow(dead_code))]
    pub(super) index: Index,
}

/// The entries, in the form that AVX-512 searches within its registers.
#[cfg(backend = "avx")]
#[cfg_attr(memory_sanitizer, allow(dead_code))]
#[repr(C, align(64))]
pub(super) struct Index {
    /// How many entries are longer than a number. The place is the count of leading zeros in its
    /// `low` if `high` is zero, and otherwise 64 more than that in its `high`.
    pub longer: [u8; 128],
    /// The parts of each entry, and zeros after the last.
    pub high: [u64; 32],
    pub low: [u64; 32],
}

impl Thresholds {
    /// For constants: it panics unless the entries are as described.
    pub const fn new(entries: &'static [u128]) -> Self {
        let (mut limit, mut i) = (126, 0);
        assert!(entries.len() < 32);
        while i < entries.len() {
            assert!(entries[i].ilog2() < limit);
            (limit, i) = (entries[i].ilog2(), i + 1);
        }
        Self {
            entries,
            #[cfg(backend = "avx")]
            index: Index::new(entries),
        }
    }
}

#[cfg(backend = "avx")]
impl Index {
    const fn new(entries: &[u128]) -> Self {
        let (mut index, mut i) = (Self { longer: [0; 128], high: [0; 32], low: [0; 32] }, 0);
        while i < entries.len() {
            (index.high[i], index.low[i]) = ((entries[i] >> 63) as u64, entries[i] as u64 & LOW_63);
            let mut length = 0;
            while entries[i] >> length != 0 {
                index.longer[if length <= 63 { 64 - length } else { 128 - (length - 63) }] += 1;
                length += 1;
            }
            i += 1;
        }
        index
    }
}
