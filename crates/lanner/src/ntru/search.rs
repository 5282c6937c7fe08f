//! The search for a private key: draw pairs (f, g) until one can be completed to a basis.

use bytemuck::cast_slice_mut;

use super::{Workspace, solver::solve, trapdoor::invertible};
use crate::{
    Error, Result,
    arch::{Block, Simd},
    encoding::keys::encode_private,
    random::chacha::{ChaCha, Rows, Seed},
    ring::Ring,
};

/// Draws f and then g, each with an odd sum, and tells whether the scheme's own tests keep them.
/// It has three FFTs' room to work in.
pub(crate) type DrawPair<S> = fn(S, &mut Rows, f_g: &mut [i16], room: &mut [Block]) -> bool;

/// More than one pair in 32 is kept, so this many all fail with probability below 2^-700.
const MAX_PAIRS: usize = 1 << 14;

/// Writes to `key`, in Falcon's layout, the first private key from this seed that `accept` takes.
/// Out of line, so that its frame is free again for what follows.
#[inline(never)]
pub(crate) fn search<S: Simd, T>(
    simd: S,
    ring: &Ring,
    seed: &Seed,
    draw_pair: DrawPair<S>,
    key: &mut [u8],
    work: &mut Workspace,
    mut accept: impl FnMut(&[u8], &mut Workspace) -> Option<T>,
) -> Result<T> {
    let degree = ring.degree();
    let mut source = ChaCha::new(seed, 0);
    let mut rows = Rows::new(&mut source);
    for _ in 0..MAX_PAIRS {
        let (room, pair) = work.spectra.split_at_mut(3 * degree / 16);
        let f_g = &mut cast_slice_mut(pair)[..2 * degree];
        if draw_pair(simd, &mut rows, f_g, room)
            && invertible(simd, ring, &f_g[..degree], work.half).is_some()
            && solve(simd, &f_g[..degree], &f_g[degree..], work.half)
        {
            encode_private(f_g, work.half, key);
            if let Some(accepted) = accept(key, work) {
                return Ok(accepted);
            }
        }
    }
    Err(Error::TooManyAttempts)
}
