//! The table behind `Simd::compress`, for back ends that shuffle bytes but cannot compress.

use super::{Aligned, table};

table! {
    /// For each 8-bit mask, the byte shuffle that packs the 16-bit lanes that it selects.
    pub(super) static PACK_LANES: Aligned<[[[u8; 2]; 8]; 256]> = {
        let mut table = [[[0; 2]; 8]; 256];
        let mut mask = 0;
        while mask < 256 {
            let (mut rest, mut count) = (mask as u8, 0);
            while rest != 0 {
                let lane = rest.trailing_zeros() as u8;
                table[mask][count] = [2 * lane, 2 * lane + 1];
                (rest, count) = (rest & (rest - 1), count + 1);
            }
            mask += 1;
        }
        Aligned(table)
    };
}
