//! Sign (algorithm 10) from a key whose tree is stored down to its twigs.
//!
//! A twig's three levels and its leaves' widths take two and a half times the memory of the D that
//! they come from. So the key keeps that D, and each twig is built as it is walked.

use bytemuck::{cast_slice, cast_slice_mut};

use super::{
    Key, basis,
    encoded::pad,
    walk::{TWIG, Walker, build, check_tree},
};
use crate::{
    Form, KeyFault, Result,
    arch::{Block, Simd},
    encoding::keys::{Part, private_key_len},
    falcon::Parameters,
    memory::{blocks_for, cut, fft_blocks, total},
    ntru::Workspace,
    random::shake::Squeezer,
    ring::{
        Degree,
        fft::flat::{self, Slot},
    },
    rules::Salt,
    signing::{self, Envelope, Retries, hedge::Hedge},
};

/// The FFTs of f and of the root's conjugate of L10, those of each level above the twigs, the twigs'
/// D, the NTT of h, and the encoded key.
const fn key_layout(degree: Degree) -> [usize; 6] {
    let (n, fft) = (degree.n(), fft_blocks(degree.n()));
    let levels = (n / 2 / TWIG).trailing_zeros() as usize;
    [
        fft,
        fft,
        levels * fft,
        2 * fft,
        blocks_for::<i16>(n),
        blocks_for::<u8>(private_key_len(degree)),
    ]
}

/// The memory that [`prepare`] writes.
pub(crate) const fn key_blocks(degree: Degree) -> usize {
    total(key_layout(degree))
}

const fn layout(n: usize) -> [usize; 3] {
    [3 * fft_blocks(n), Workspace::polynomial_blocks(n), Walker::BLOCKS]
}

/// The memory that [`prepare`] and [`sign`] work in.
pub(crate) const fn blocks(n: usize) -> usize {
    total(layout(n))
}

/// Checks a key in full, and writes it to `prepared`.
pub(crate) fn prepare<S: Simd>(
    simd: S,
    key: &Key,
    prepared: &mut [Block],
    memory: &mut [Block],
) -> Result<(), KeyFault> {
    let (degree, n) = (key.parameters.rules.degree, key.n());
    let [f, l10_conjugate, levels, diagonal, h, encoded] = cut(prepared, key_layout(degree));
    let [f, l10_conjugate, mut levels, diagonal] =
        [f, l10_conjugate, levels, diagonal].map(flat::view::<S>);
    cast_slice_mut(encoded)[..key.encoded.len()].copy_from_slice(key.encoded);
    let h = key.transformed_public_key(simd, h, memory)?;
    let (d00, d11) = diagonal.split_at_mut(n / 2);
    key.expand(simd, h, [f, d00, l10_conjugate, d11], memory)?;

    let mut size = n / 2;
    while let Some(level) = levels.split_off_mut(..n / 2) {
        build::<S>(diagonal, size, level);
        size /= 2;
    }
    let (copy, room) = flat::view::<S>(memory).split_at_mut(n);
    copy.copy_from_slice(diagonal);
    check_tree::<S>(key.parameters, copy, TWIG, room)
}

/// [`encoded::sign`](super::encoded::sign), with the key that [`prepare`] wrote.
pub(crate) fn sign<S: Simd>(
    simd: S,
    (parameters, prepared): (&'static Parameters, &[Block]),
    (salt, hash): (&Salt, &mut Squeezer),
    (hedge, randomness): (&Hedge, &Salt),
    memory: &mut [Block],
    padded: &mut [u8],
) -> Result<usize> {
    let (rules, n) = (parameters.rules, parameters.rules.n());
    let [f, l10_conjugate, levels, twigs, h, encoded] = cut(prepared, key_layout(rules.degree));
    let key = Key { parameters, encoded: &cast_slice(encoded)[..private_key_len(rules.degree)] };
    let [scratch, polynomials, streams] = cut(memory, layout(n));
    let (h, retries) = (cast_slice(h), Retries::round_3(rules));
    let envelope = Envelope { rules, h, salt, retries, form: Form::Compressed };
    let work = &mut Workspace::beside(scratch, polynomials, n);
    let signature = signing::sign(simd, &envelope, hash, work, |c| {
        let walker = Walker::new(parameters, &hedge.seed(simd, randomness, c), streams);
        Attempts { key, spectra: [f, l10_conjugate, levels, twigs], walker }
    })?;
    Ok(pad(signature, padded))
}

struct Attempts<'a> {
    key: Key<'a>,
    spectra: [&'a [Block]; 4],
    walker: Walker<'a>,
}

impl<S: Simd> signing::Attempts<S> for Attempts<'_> {
    fn sample(&mut self, simd: S, work: &mut Workspace) -> bool {
        let n = self.key.n();
        let [f, l10_conjugate, levels, twigs] = self.spectra.map(cast_slice::<_, Slot<S>>);
        let [z0, z1, room] = work.scratch.cut([fft_blocks(n); 3]).map(flat::view::<S>);

        // z1 = ffSampling(t1, T1)
        basis::transform::<S>(work.c, z0);
        z1.copy_from_slice(z0);
        basis::t1::<S>(z1, f);
        self.walker.sample_stored(simd, z1, n / 2, (levels, twigs), room);

        // t0' = t0 + (t1 - z1) L10
        let big_f = &mut *room;
        self.key.transform::<S>(Part::BigF, big_f);
        basis::adjusted_t0::<S>(z0, [f, big_f, l10_conjugate, z1]);
        basis::times_big_f::<S>(z1, big_f);

        // z0 = ffSampling(t0', T0), and s2 = z0 f + z1 F
        self.walker.sample_stored(simd, z0, 0, (levels, twigs), room);
        basis::s2::<S>(z0, [f, z1], work.s2);
        // Only memory that was damaged since `prepare` has a leaf out of range.
        self.walker.verdict.is_ok()
    }
}
