//! The last step of every way of signing: verify a candidate, and encode it or try again.

use alloc::vec::Vec;

use crate::{
    Error, Form, Result,
    arch::{Simd, declassify, declassify_slice},
    encoding::{
        compressed::{FALCON_LIMIT, OVERRUN, encode, encoded_len},
        keys::header,
    },
    ntru::Workspace,
    ring::{Residues, modular::exceeds},
    verification::{BODY_START, Rules, SIGNATURE, Salt},
};

/// An attempt fails less than one time in ten, so this many all fail with probability below 2^-200.
/// The exception is a round-off token with an unusually long basis: should every other attempt
/// fail, that still leaves 2^-64.
const MAX_ATTEMPTS: usize = 64;

/// Everything about a signature but its coefficients.
#[derive(Clone, Copy)]
pub(crate) struct Envelope<'a> {
    pub rules: &'a Rules,
    pub h: &'a [Residues],
    /// What comes before the header: a token's few-time key and certificate.
    pub head: &'a [u8],
    pub salt: &'a Salt,
    /// Compressed or padded.
    pub form: Form,
}

impl Envelope<'_> {
    /// Runs `attempt`, with the same salt, until it leaves in `work.half` a signature of
    /// `work.point`. An attempt that gives false has failed a test of its own.
    pub fn fill<S: Simd>(
        &self,
        simd: S,
        work: &mut Workspace,
        attempt: &mut dyn FnMut(&mut Workspace) -> bool,
    ) -> Result<Vec<u8>> {
        for _ in 0..MAX_ATTEMPTS {
            if attempt(work)
                && let Some(signature) = self.seal(simd, work)
            {
                return Ok(signature);
            }
        }
        Err(Error::TooManyAttempts)
    }

    /// Encodes `work.half` if it verifies and fits the padded form.
    ///
    /// The norm is the verifier's own, in integers from the public key. So a fault in the sampler
    /// or the FFT cannot release a signature that is invalid for this point.
    pub fn seal<S: Simd>(&self, simd: S, work: &mut Workspace) -> Option<Vec<u8>> {
        let rules = self.rules;
        let length = BODY_START.wrapping_add(encoded_len(simd, work.half));
        let copy = Workspace::spare_coefficients(work.spectra);
        copy.copy_from_slice(work.half);
        let too_long = rules.squared_norm(simd, self.h, work.point, copy) > rules.bound;
        let unfit = exceeds(simd, work.half, FALCON_LIMIT) | (length > rules.padded_len);
        // Behind a mask that chance does depend on the key a little, as the signature itself does.
        if declassify(too_long | unfit, "the chance of a retry does not depend on the key") {
            return None;
        }
        declassify_slice(work.half, "this is the signature");
        let length = if self.form == Form::Padded {
            rules.padded_len
        } else {
            declassify(length, "this is the signature's length")
        };

        let mut signature = Vec::with_capacity(self.head.len() + length + OVERRUN);
        signature.extend_from_slice(self.head);
        signature.push(header(SIGNATURE, rules.degree()));
        signature.extend_from_slice(self.salt);
        signature.resize(self.head.len() + length + OVERRUN, 0);
        encode(simd, work.half, &mut signature[self.head.len() + BODY_START..]);
        signature.truncate(self.head.len() + length);
        Some(signature)
    }
}
