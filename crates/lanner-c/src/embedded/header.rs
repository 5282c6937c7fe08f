//! Holding `lanner_embedded.h`, which is written by hand, to the library's sizes.

const HEADER: &[u8] = include_bytes!("../../include/lanner_embedded.h");

/// For constants: it panics unless the numbers after `start` in the header are these.
pub const fn assert_declares(start: &str, sizes: &[usize]) {
    let (start, mut at, mut matched) = (start.as_bytes(), 0, 0);
    while matched < start.len() {
        matched = if HEADER[at] == start[matched] { matched + 1 } else { 0 };
        at += 1;
    }
    let mut i = 0;
    while i < sizes.len() {
        assert!(HEADER[at] == b',' && HEADER[at + 1] == b' ');
        at += 2;
        let mut size = 0;
        while HEADER[at].is_ascii_digit() {
            (size, at) = (10 * size + (HEADER[at] - b'0') as usize, at + 1);
        }
        assert!(size == sizes[i], "lanner_embedded.h has a wrong size");
        i += 1;
    }
}

/// Fails to compile unless the header's macro of this name gives the scheme these sizes.
macro_rules! declared {
    ($macro:literal, $scheme:ident, [$($size:expr),*]) => {
        const _: () = header::assert_declares(concat!($macro, "(", stringify!($scheme)), &[$($size),*]);
    };
}
pub(super) use declared;
