//! A token of [`few_time`](crate::few_time) with one mask, which signs in the room of two FFTs.
//!
//! Once z0 and z1 are integers, the NTT gives x2 = z0 f + z1 F exactly. That needs no FFT of z0 and
//! no inverse FFT of the sum.

use core::num::Wrapping;

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Key, basis, encoded, keygen};
use crate::{
    Error, Result,
    arch::{Block, Simd},
    encoding::keys::{Part, private_key_len},
    few_time::{
        CERTIFICATE_CONTEXT, Mask, ONLINE_PREFIX_LEN, Preimage, Profile, sign_masked,
        write_certified,
    },
    memory::{blocks_for, cut, fft_blocks, total},
    ntru::{Workspace, slot},
    pinning::observe_each,
    random::{
        chacha::ChaCha,
        shake::{Shake256, Squeezer},
    },
    ring::{
        Residues,
        fft::flat::{self, Slot},
        modular::centre,
    },
    rules::Salt,
    signing::hedge::{Hedge, Purpose},
};

/// The FFTs of f, F and the conjugate of L10, the NTT of h and the mask; then the encoded few-time
/// key, and the head of the signature.
const fn token_layout(profile: &Profile) -> [usize; 2] {
    [
        total(basis_layout(profile.rules.n())),
        blocks_for::<u8>(key_len(profile) + profile.head_len()),
    ]
}

const fn basis_layout(n: usize) -> [usize; 5] {
    [fft_blocks(n), fft_blocks(n), fft_blocks(n), blocks_for::<i16>(n), Mask::blocks(n)]
}

const fn key_len(profile: &Profile) -> usize {
    private_key_len(profile.rules.degree)
}

/// The memory that [`presign`] writes.
pub(crate) const fn token_blocks(profile: &Profile) -> usize {
    total(token_layout(profile))
}

/// The memory that [`presign`] works in.
pub(crate) const fn presign_blocks(n: usize) -> usize {
    let (search, certificate) = (keygen::layout(n)[1], encoded::blocks(n));
    if search > certificate { search } else { certificate }
}

const fn layout(n: usize) -> [usize; 2] {
    [2 * fft_blocks(n), Workspace::polynomial_blocks(n)]
}

/// The memory that [`sign`] works in.
pub(crate) const fn blocks(n: usize) -> usize {
    total(layout(n))
}

/// PreSign: writes a certified few-time key and one mask to `token`. Gives the salt of its one
/// signature, and where replacements of the mask come from.
pub(crate) fn presign<S: Simd>(
    simd: S,
    profile: &'static Profile,
    long_term: &[u8],
    (hedge, randomness): (&Hedge, &Salt),
    token: &mut [Block],
    memory: &mut [Block],
) -> Result<(Salt, ChaCha)> {
    let (parameters, n, fft) = (profile.falcon, profile.rules.n(), fft_blocks(profile.rules.n()));
    let [basis, bytes] = cut(token, token_layout(profile));
    let (encoded, head) = cast_slice_mut(bytes).split_at_mut(key_len(profile));

    // Until the key is found, the memory of its basis is free to hold pairs.
    let (salt, seed) = hedge.salt_and_seed_ahead(simd, Purpose::MaskedKey, randomness);
    let h = keygen::generate(simd, parameters, &seed, encoded, [basis, memory])?;
    write_certified(profile, long_term[ONLINE_PREFIX_LEN - 1], h, head);

    let (certified, certificate) = head[..profile.head_len()].split_at_mut(profile.certified_len());
    let hash = &mut Shake256::of(simd, &[&salt, CERTIFICATE_CONTEXT, certified]).finish();
    let issuer = Key { parameters, encoded: &long_term[ONLINE_PREFIX_LEN..] };
    encoded::sign(simd, &issuer, (&salt, hash), (hedge, randomness), memory, certificate)?;

    let key = Key { parameters, encoded };
    let [f, big_f, l10_conjugate, h, mask] = cut(basis, basis_layout(n));
    let [d11, room] = cut(&mut *memory, [fft; 2]);
    let [f, big_f, l10_conjugate, d11] = [f, big_f, l10_conjugate, d11].map(flat::view::<S>);
    let h = key.transformed_public_key(simd, h, room).map_err(Error::InvalidPrivateKey)?;
    key.expand(simd, h, [f, big_f, l10_conjugate, d11], room).map_err(Error::InvalidPrivateKey)?;
    key.transform::<S>(Part::BigF, big_f);

    let (salt, seed) = hedge.salt_and_seed_ahead(simd, Purpose::Presignature, randomness);
    let mut generator = ChaCha::new(&seed, 0);
    let [scratch, polynomials] = cut(memory, layout(n));
    let work = &mut Workspace::beside(scratch, polynomials, n);
    Mask::view(&mut generator, mask, n).draw(simd, profile, h, work);
    Ok((salt, generator))
}

/// Writes the whole signature of the message that `hash` has absorbed after the salt. **The token
/// must never serve again.**
pub(crate) fn sign<S: Simd>(
    simd: S,
    profile: &'static Profile,
    (token, generator): (&mut [Block], &mut ChaCha),
    salted: (&Salt, &mut Squeezer),
    memory: &mut [Block],
    signature: &mut [u8],
) -> Result<()> {
    let n = profile.rules.n();
    let [basis, bytes] = cut(token, token_layout(profile));
    let (encoded, head) = cast_slice(bytes).split_at(key_len(profile));
    let [f, big_f, l10_conjugate, h, mask] = cut(basis, basis_layout(n));
    let token = Token {
        profile,
        key: Key { parameters: profile.falcon, encoded },
        spectra: [f, big_f, l10_conjugate],
        h: cast_slice(h),
    };
    let [scratch, polynomials] = cut(memory, layout(n));
    let work = &mut Workspace::beside(scratch, polynomials, n);
    let mask = &mut Mask::view(generator, mask, n);
    let attempt = |mask: &Mask, work: &mut Workspace| token.attempt(simd, mask, work);
    let few_time = sign_masked(simd, (profile, token.h), salted, mask, work, attempt)?;
    let (start, rest) = signature.split_at_mut(profile.head_len());
    start.copy_from_slice(&head[..profile.head_len()]);
    rest.copy_from_slice(few_time);
    Ok(())
}

struct Token<'a> {
    profile: &'static Profile,
    key: Key<'a>,
    spectra: [&'a [Block]; 3],
    h: &'a [Residues],
}

impl Token<'_> {
    /// [`few_time::Token::attempt`](crate::few_time::Token::attempt).
    #[inline(never)]
    fn attempt<S: Simd>(&self, simd: S, mask: &Mask, work: &mut Workspace) -> u64 {
        let (rules, n) = (self.profile.rules, self.key.n());
        let [f, big_f, l10_conjugate] = self.spectra.map(cast_slice::<_, Slot<S>>);
        let [first, second] = work.scratch.cut([fft_blocks(n); 2]);
        let (t0, t1) = (flat::view::<S>(first), flat::view::<S>(second));

        // The memory of s2 holds the masked c, then z1, then x2.
        mask.add_image(simd, work.c, work.s2);
        basis::transform::<S>(work.s2, t0);
        t1.copy_from_slice(t0);
        basis::t1::<S>(t1, f);
        observe_each(flat::round::<S>(t1, work.s2));
        if self.profile.preimage == Preimage::NearestPlane {
            let z1 = t1;
            basis::transform::<S>(work.s2, z1);
            basis::adjusted_t0::<S>(t0, [f, big_f, l10_conjugate, z1]);
        } else {
            t0.iter_mut().zip(big_f).for_each(|(c, &big_f)| *c = slot::t0(*c, big_f));
        }
        let [z0, room] = cut(second, [blocks_for::<i16>(n); 2]).map(cast_slice_mut::<_, i16>);
        observe_each(flat::round::<S>(t0, z0));

        for (z, part) in [(&mut *z0, Part::SmallF), (work.s2, Part::BigF)] {
            room.iter_mut().zip(self.key.polynomial(part)).for_each(|(slot, value)| *slot = value);
            z.iter_mut().for_each(|z| *z = centre(Wrapping(*z)).0);
            rules.ring.multiply(simd, rules.ring.forward(simd, z), rules.ring.forward(simd, room));
        }
        for (x2, &z0_f) in work.s2.iter_mut().zip(&*z0) {
            *x2 = centre(Wrapping(*x2) + Wrapping(z0_f)).0;
        }

        let (masked_c, x2) = (room, z0);
        mask.add_image(simd, work.c, masked_c);
        x2.copy_from_slice(work.s2);
        mask.remove(work.s2);
        rules.squared_norm(simd, self.h, masked_c, x2)
    }
}
