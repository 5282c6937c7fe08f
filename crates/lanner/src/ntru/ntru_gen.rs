//! NTRUGen (Falcon, algorithm 5), which is also the first part of SOLMAE's KeyGen.
//!
//! The specification tests that f is invertible before it tests the pair's lengths. Here the scheme's
//! own tests come first, as they drop more pairs. Either order keeps the same pairs.

use super::{Workspace, basis::invertible, solver::ntru_solve};
use crate::{
    Error, Result,
    arch::{Block, Simd},
    encoding::keys::encode_private,
    random::chacha::Rows,
    ring::Degree,
};

/// A scheme's distribution of pairs (f, g).
pub(crate) trait Pairs {
    fn degree(&self) -> Degree;

    /// Draws f and then g, each with an odd sum, and tells whether the scheme's own tests keep
    /// them. `room` holds at least three FFTs.
    fn draw<S: Simd>(&self, simd: S, rows: &mut Rows, f_g: &mut [i16], room: &mut [Block]) -> bool;
}

/// More than one pair in 32 is kept, so this many all fail with probability below 2^-700.
pub(crate) const MAX_PAIRS: usize = 1 << 14;

/// Fewer than one solved pair in 100 is then refused, so this many all are with probability below
/// 2^-400.
pub(crate) const MAX_KEYS: usize = 64;

/// Writes to `key`, in Falcon's layout, f, g and F for the next pair that can be completed to a
/// basis. `solver` has [`solver::blocks`](super::solver::blocks).
///
/// G is never computed here. Expanding the key does that, and checks the equation exactly. If it
/// refuses the key, the caller comes back with the same `rows`.
#[inline(never)]
pub(crate) fn ntru_gen<S: Simd>(
    simd: S,
    pairs: &impl Pairs,
    rows: &mut Rows,
    key: &mut [u8],
    work: &mut Workspace,
    solver: &mut [Block],
) -> Result<()> {
    let degree = pairs.degree();
    let (n, big_f) = (degree.n(), &mut *work.s2);
    let f_g = work.scratch.values(2 * n);
    for _ in 0..MAX_PAIRS {
        // The solver's memory is idle until a pair is kept.
        if !pairs.draw(simd, rows, f_g, solver) {
            continue;
        }
        let (f, g) = f_g.split_at(n);
        let has_inverse = invertible(simd, degree.ring(), f, &mut work.c[..n]).is_some();
        if has_inverse && ntru_solve(simd, [f, g], big_f, solver) {
            encode_private(degree, f_g, big_f, key);
            return Ok(());
        }
    }
    Err(Error::TooManyAttempts)
}
