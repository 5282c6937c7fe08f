//! Keys on the heap: the owners of the memory that the schemes work in, and the choice between
//! schemes at run time. Nothing below this module allocates.

mod ahead;
#[cfg(feature = "algorand")]
mod deterministic;
mod few_time_key;
mod group;
mod private_key;

#[cfg(all(test, feature = "std"))]
mod tests;
#[cfg(all(test, feature = "std"))]
mod token_tests;

pub(crate) use ahead::Ahead;
#[cfg(feature = "algorand")]
pub(crate) use deterministic::{DeterministicJob, key_of_seed};
pub(crate) use few_time_key::{MaskedKey, load_sampling_key, sampling_key};
pub(crate) use group::Group;
pub(crate) use private_key::{Expanded, PrivateKey, SharedKey};

use crate::{
    Error, Result,
    arch::{SecretBuffer, Simd, try_and_scrub_stack},
    encoding::keys::private_key_len,
    ntru::{MAX_KEYS, Pairs, Workspace, ntru_gen, solver},
    random::chacha::{ChaCha, Rows, Seed},
};

/// Stack that making a key may touch, and that is scrubbed.
const SEARCH_FRAMES: usize = 36 * 1024;

/// [`Workspace::try_with`], for work that makes a key. This workspace is on the heap, which leaves the
/// stack to the solver.
pub(crate) fn with_search_workspace<T>(
    n: usize,
    work: impl FnOnce(&mut Workspace) -> Result<T>,
) -> Result<T> {
    let mut memory = SecretBuffer::zeroed(Workspace::blocks(n));
    try_and_scrub_stack::<SEARCH_FRAMES, _, _>(|| work(&mut Workspace::over(&mut memory, n)))
}

/// What `load` makes of the first encoded key from this seed that it takes. `work` comes from
/// [`with_search_workspace`]. Out of line, so that its frame is free again for what follows.
#[inline(never)]
fn first_key<S: Simd, T>(
    simd: S,
    pairs: &impl Pairs,
    seed: &Seed,
    work: &mut Workspace,
    mut load: impl FnMut(&[u8], &mut Workspace) -> Option<T>,
) -> Result<T> {
    let generator = &mut ChaCha::new(seed, 0);
    let rows = &mut Rows::new(generator);
    let encoded = &mut SecretBuffer::zeroed(private_key_len(pairs.degree()));
    for _ in 0..MAX_KEYS {
        // The solver's memory is freed before the key's is taken.
        let blocks = solver::blocks(pairs.degree().n());
        ntru_gen(simd, pairs, rows, encoded, work, &mut SecretBuffer::zeroed(blocks))?;
        if let Some(key) = load(encoded, work) {
            return Ok(key);
        }
    }
    Err(Error::TooManyAttempts)
}
