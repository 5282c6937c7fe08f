//! Keygen (algorithm 4), as far as the encoded key. Its tree is built only to be checked.

use super::{Key, walk::check_tree};
use crate::{
    Error, KeyFault, Result,
    arch::{Block, Simd},
    falcon::Parameters,
    memory::{blocks_for, cut, fft_blocks, total},
    ntru::{MAX_KEYS, Workspace, ntru_gen, solver},
    random::chacha::{ChaCha, Rows, Seed},
    ring::fft::flat,
};

/// The memory of [`generate`]: the scratch that holds the pair of [`ntru_gen`], and the rest.
pub(crate) const fn layout(n: usize) -> [usize; 2] {
    [blocks_for::<i16>(2 * n), total(rest_layout(n))]
}

const fn rest_layout(n: usize) -> [usize; 2] {
    [Workspace::polynomial_blocks(n), solver::blocks(n)]
}

/// Writes to `encoded` the first key from this seed that passes every check, and gives its h.
#[inline(never)]
pub(crate) fn generate<'m, S: Simd>(
    simd: S,
    parameters: &'static Parameters,
    seed: &Seed,
    encoded: &mut [u8],
    [scratch, rest]: [&'m mut [Block]; 2],
) -> Result<&'m [i16]> {
    let n = parameters.rules.n();
    let [polynomials, solver] = cut(rest, rest_layout(n));
    let mut work = Workspace::beside(scratch, polynomials, n);
    let generator = &mut ChaCha::new(seed, 0);
    let rows = &mut Rows::new(generator);
    for _ in 0..MAX_KEYS {
        ntru_gen(simd, parameters, rows, encoded, &mut work, solver)?;
        if check(simd, &Key { parameters, encoded }, &mut work, solver).is_ok() {
            return Ok(&work.c[..n]);
        }
    }
    Err(Error::TooManyAttempts)
}

/// Makes the checks of a key that is loaded, and leaves h in `work.c`. `memory` holds five FFTs.
#[inline(never)]
fn check<S: Simd>(
    simd: S,
    key: &Key,
    work: &mut Workspace,
    memory: &mut [Block],
) -> Result<(), KeyFault> {
    let (n, fft) = (key.n(), fft_blocks(key.n()));
    let [f, l10_conjugate, diagonal, room] = cut(memory, [fft, fft, 2 * fft, fft]);
    let [f, l10_conjugate, diagonal] = [f, l10_conjugate, diagonal].map(flat::view::<S>);
    key.public_key(simd, &mut work.c[..n], room)?;
    let h = key.parameters.rules.ring.forward(simd, work.scratch.copy_of(&work.c[..n]));
    let (d00, d11) = diagonal.split_at_mut(n / 2);
    key.expand(simd, h, [f, d00, l10_conjugate, d11], room)?;
    check_tree::<S>(key.parameters, diagonal, n / 2, f)
}
