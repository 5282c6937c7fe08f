//! Sign (algorithm 10) straight from an encoded key, with every check of a key that is loaded.
//!
//! Sampling at a child of the root takes four FFTs: its t, its D, and the L10 and t1 of the nodes on
//! the way down. A fifth holds what must outlive that: first the root's L10, then z1 F. The FFTs of
//! c, f and F are computed again each time that they are needed.

use bytemuck::cast_slice_mut;

use super::{Key, basis, walk::Walker};
use crate::{
    Error, Form, KeyFault, Result,
    arch::{Block, Complex, Simd},
    encoding::keys::Part,
    memory::{blocks_for, cut, fft_blocks, total},
    ntru::Workspace,
    random::shake::Squeezer,
    ring::{Residues, fft::flat},
    rules::Salt,
    signing::{self, Envelope, Retries, hedge::Hedge},
};

const fn layout(n: usize) -> [usize; 5] {
    let (h, half_of_d00) = (blocks_for::<i16>(n), blocks_for::<f64>(n / 4));
    [5 * fft_blocks(n), Workspace::polynomial_blocks(n), h, half_of_d00, Walker::BLOCKS]
}

/// The memory of [`sign`].
pub(crate) const fn blocks(n: usize) -> usize {
    total(layout(n))
}

/// Signs the message that `hash` has absorbed after the salt, and gives the compressed form.
pub(crate) fn sign<S: Simd>(
    simd: S,
    key: &Key,
    (salt, hash): (&Salt, &mut Squeezer),
    (hedge, randomness): (&Hedge, &Salt),
    memory: &mut [Block],
    padded: &mut [u8],
) -> Result<usize> {
    let (rules, n) = (key.parameters.rules, key.n());
    let [scratch, polynomials, h, d00, streams] = cut(memory, layout(n));
    let h = key.transformed_public_key(simd, h, scratch).map_err(Error::InvalidPrivateKey)?;
    let work = &mut Workspace::beside(scratch, polynomials, n);
    let envelope =
        Envelope { rules, h, salt, retries: Retries::round_3(rules), form: Form::Compressed };
    let mut verdict = Ok(());
    let signature = signing::sign(simd, &envelope, hash, work, |c| {
        let walker = Walker::new(key.parameters, &hedge.seed(simd, randomness, c), streams);
        Attempts { key, h, d00, walker, verdict: &mut verdict }
    });
    verdict.map_err(Error::InvalidPrivateKey)?;
    Ok(pad(signature?, padded))
}

/// Writes a compressed signature and then zeros, which is the padded form. Gives its length.
pub(super) fn pad(compressed: &[u8], padded: &mut [u8]) -> usize {
    let (start, padding) = padded.split_at_mut(compressed.len());
    start.copy_from_slice(compressed);
    padding.fill(0);
    compressed.len()
}

struct Attempts<'a> {
    key: &'a Key<'a>,
    h: &'a [Residues],
    d00: &'a mut [Block],
    walker: Walker<'a>,
    /// Once the key is refused, every attempt fails at once.
    verdict: &'a mut Result<(), KeyFault>,
}

impl<S: Simd> signing::Attempts<S> for Attempts<'_> {
    fn sample(&mut self, simd: S, work: &mut Workspace) -> bool {
        *self.verdict = self.verdict.and_then(|()| self.attempt(simd, work));
        self.verdict.is_ok()
    }
}

impl Attempts<'_> {
    fn attempt<S: Simd>(&mut self, simd: S, work: &mut Workspace) -> Result<(), KeyFault> {
        let (key, n) = (self.key, self.key.n());
        let [a, b, c, d, room] = work.scratch.cut([fft_blocks(n); 5]);
        let [a, b, c, d] = [a, b, c, d].map(flat::view::<S>);

        let (f, z1, l10_conjugate, d11) = (&mut *a, b, &mut *c, &mut *d);
        key.expand(simd, self.h, [f, z1, l10_conjugate, d11], room)?;
        let room = flat::view::<S>(room);
        // D00 is real, and waits in half the space: that of s2, and as much again.
        let mut d00: [&mut [S::Real]; 2] = [cast_slice_mut(work.s2), cast_slice_mut(self.d00)];
        for (kept, slot) in d00.iter_mut().flat_map(|half| half.iter_mut()).zip(&*z1) {
            *kept = slot.re;
        }

        // z1 = ffSampling(t1, T1)
        basis::transform::<S>(work.c, z1);
        basis::t1::<S>(z1, f);
        self.walker.build_and_sample(simd, z1, d11, a, room);
        self.walker.verdict?;

        // t0' = t0 + (t1 - z1) L10
        let (z0, f, big_f) = (a, &mut *d, &mut *room);
        basis::transform::<S>(work.c, z0);
        key.transform::<S>(Part::SmallF, f);
        key.transform::<S>(Part::BigF, big_f);
        basis::adjusted_t0::<S>(z0, [f, big_f, l10_conjugate, z1]);
        basis::times_big_f::<S>(z1, big_f);

        // z0 = ffSampling(t0', T0)
        for (slot, &kept) in d.iter_mut().zip(d00.iter().flat_map(|half| half.iter())) {
            *slot = Complex::real(kept);
        }
        self.walker.build_and_sample(simd, z0, d, c, room);
        self.walker.verdict?;

        // s2 = z0 f + z1 F
        let f = d;
        key.transform::<S>(Part::SmallF, f);
        basis::s2::<S>(z0, [f, z1], work.s2);
        Ok(())
    }
}
