//! Sign (Falcon, algorithm 10), which every scheme shares.
//!
//! A scheme chooses three things: the salt and the rule for retries, both in an [`Envelope`], and how
//! an attempt is sampled, as its [`Attempts`].
//!
//! It departs from the specification and its reference in these ways:
//!
//! - They take the norm from the sampler's FFTs. Lanner runs the verifier's own test, in integers and
//!   from the public key, so that a fault in the sampler or the FFT cannot release an invalid signature.
//! - Their two nested loops, for the norm and for the length, are one loop here, with a limit.
//! - The reference seeds its generator again for each attempt. Lanner's own schemes read on in theirs,
//!   which is another generator, so the same seed does not give the reference's signature.

use crate::{
    Error, Form, Result,
    arch::{Simd, declassify, declassify_slice},
    encoding::compressed::FALCON_LIMIT,
    ntru::Workspace,
    random::{
        point::{Fingerprint, hash_to_point},
        shake::Squeezer,
    },
    ring::{Residues, modular::exceeds},
    rules::{Rules, Salt},
};

/// A scheme's sampler, with the randomness of one signature.
pub(crate) trait Attempts<S: Simd> {
    /// Writes to `work.s2` a fresh sample for `work.c`. It gives false if the sample has failed a
    /// test of the scheme's own.
    fn sample(&mut self, simd: S, work: &mut Workspace) -> bool;
}

/// Everything about a signature but s2.
#[derive(Clone, Copy)]
pub(crate) struct Envelope<'a> {
    pub rules: &'a Rules,
    /// The NTT of the public key.
    pub h: &'a [Residues],
    pub salt: &'a Salt,
    pub retries: Retries,
    pub form: Form,
}

/// When to sample again under one salt. A future scheme that wants a new salt for each attempt can
/// allow one attempt, and call [`sign`] again.
#[derive(Clone, Copy)]
pub(crate) struct Retries {
    pub max_attempts: usize,
    /// A compressed signature of more bytes is dropped.
    pub max_len: usize,
}

impl Retries {
    /// Round-3 Falcon's rule: the salt stays, and a signature must fit the padded form. The
    /// reference asks that of padded signatures alone. Lanner asks it in every form, or else one salt
    /// and message could get two different signatures.
    ///
    /// An attempt fails less than one time in ten, so 64 all fail with probability below 2^-200.
    /// The exception is a round-off token with an unusually long basis: should half its attempts
    /// fail, that still leaves 2^-64.
    pub const fn round_3(rules: &Rules) -> Self {
        Self { max_attempts: 64, max_len: rules.padded_len }
    }
}

/// Signs the message that `hash` has absorbed after the salt. The signature lies in `work`.
///
/// `start` makes the scheme's sampler. It runs once c is known, so that its seed may depend on c.
pub(crate) fn sign<'w, S: Simd, A: Attempts<S>>(
    simd: S,
    envelope: &Envelope,
    hash: &mut Squeezer,
    work: &'w mut Workspace,
    start: impl FnOnce(&Fingerprint) -> A,
) -> Result<&'w [u8]> {
    // c = HashToPoint(r || m)
    let fingerprint_of_c = hash_to_point(simd, hash, work.c);
    let attempts = &mut start(&fingerprint_of_c);

    for _ in 0..envelope.retries.max_attempts {
        // t = (c, 0) B^-1;  z = a lattice point near t;  (s1, s2) = (t - z) B
        if !attempts.sample(simd, work) {
            continue;
        }
        // |(s1, s2)|^2 <= beta^2, and Compress(s2) fits
        let Some(unpadded_len) = envelope.check(simd, work) else { continue };
        // (r, Compress(s2))
        return Ok(envelope.encode(simd, unpadded_len, work));
    }
    Err(Error::TooManyAttempts)
}

impl Envelope<'_> {
    /// If `work.s2` is a signature of `work.c` that may be sent, makes it public and gives its
    /// length without padding. One branch follows all three tests, so it shows only whether any failed.
    pub fn check<S: Simd>(&self, simd: S, work: &mut Workspace) -> Option<usize> {
        let (rules, unpadded_len) = (self.rules, self.rules.unpadded_len(simd, work.s2));
        let squared_norm = rules.squared_norm(simd, self.h, work.c, work.scratch.copy_of(work.s2));
        let fails = (squared_norm > rules.beta_squared)
            | exceeds(simd, work.s2, FALCON_LIMIT)
            | (unpadded_len > self.retries.max_len);
        // For a masked token that chance does depend on the key a little, as the signature does.
        if declassify(fails, "the chance of a retry does not depend on the key") {
            return None;
        }
        declassify_slice(work.s2, "this is the signature");
        Some(declassify(unpadded_len, "this is the signature's length"))
    }

    /// The bytes of a signature that passed [`Self::check`].
    pub fn encode<'w, S: Simd>(
        &self,
        simd: S,
        unpadded_len: usize,
        work: &'w mut Workspace,
    ) -> &'w [u8] {
        let room = work.scratch.values(self.rules.encoding_room());
        self.rules.encode(simd, (self.salt, work.s2), unpadded_len, self.form, room)
    }
}
