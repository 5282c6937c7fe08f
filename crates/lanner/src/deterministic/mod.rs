//! Deterministic Falcon (Lazar and Peikert, 2021), as Algorand uses it.
//!
//! It is round-3 Falcon with a fixed salt, and with the sampler's randomness derived from the key and
//! the message. So one key must never give two signatures for one message, whichever library made
//! them: a pair that differs only in the last two integers reveals the key. Every bit of the output
//! is therefore the reference's, for good.
//!
//! The basis, the tree and ffSampling are [`falcon`]'s, which follow the reference's order already.
//! This module adds what Lanner otherwise does in its own way:
//!
//! | Part | Here |
//! |---|---|
//! | The sampler's generator | [`generator`] |
//! | SamplerZ, BerExp and ApproxExp | [`sampler_z`], [`ber_exp`] |
//! | NTRUGen and NTRUSolve | `keygen`, `solver` |

mod ber_exp;
mod generator;
#[cfg(feature = "alloc")]
pub(crate) mod keygen;
mod sampler_z;
pub(crate) mod self_test;
#[cfg(feature = "alloc")]
mod solver;
#[cfg(any(feature = "pinning", all(test, feature = "std")))]
pub(crate) mod trace;

#[cfg(all(test, feature = "std"))]
mod tests;

use self::{generator::Seed, sampler_z::SamplerZ};
use crate::{
    Form, Result,
    arch::{Block, Simd},
    falcon,
    ntru::Workspace,
    random::shake::{RATE, RateBlock, Shake256, Squeezer},
    rules::{Rules, Salt},
    signing::{self, Envelope, Retries},
};

pub(crate) struct Parameters {
    pub falcon: &'static falcon::Parameters,
    pub rules: &'static Rules,
}

pub(crate) static ALGORAND_1024: Parameters =
    Parameters { falcon: &falcon::FALCON_1024, rules: &RULES_1024 };

/// A salt is one byte of version, the logarithm of the degree, a label, and zeros. Only the version
/// is sent. No signature with a norm within the bound takes more than 1415 bytes.
static RULES_1024: Rules = Rules {
    fixed_salt: b"\x0aFALCON_DET\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0",
    padded_len: 1423,
    compressed_len: Some(1423),
    ..*falcon::FALCON_1024.rules
};

impl Parameters {
    /// The salt of version 0. The signer's stream does not depend on the version, so it must never
    /// sign under another.
    pub fn salt(&self) -> Salt {
        self.rules.salt_of(&[0, 0])
    }

    /// The signer's stream for a raw key. It is as secret as the key, and the message comes next.
    pub fn stream<S: Simd>(&self, simd: S, key: &[u8]) -> Shake256 {
        Shake256::of(simd, &[&[self.rules.n().ilog2() as u8], key])
    }
}

/// A Falcon key that can sign in one way only.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub parameters: &'static Parameters,
    falcon: falcon::Key<'a>,
}

impl<'a> Key<'a> {
    /// Over memory that [`falcon::Key::expand`] wrote.
    pub fn view(parameters: &'static Parameters, memory: &'a [Block]) -> Self {
        Self { parameters, falcon: falcon::Key::view(parameters.rules, memory) }
    }

    /// Signs the message that `hash` has absorbed after the salt, and `stream` after the key.
    ///
    /// It leaves in `checksum` a secret that depends on every centre and width of the last attempt.
    pub fn sign<'w, S: Simd>(
        &self,
        simd: S,
        hash: &mut Squeezer,
        stream: &Shake256,
        form: Form,
        checksum: &mut u64,
        work: &'w mut Workspace,
    ) -> Result<&'w [u8]> {
        let (rules, salt) = (self.parameters.rules, &self.parameters.salt());
        // The limit on the length is above what the norm allows, so only the norm causes a retry.
        let retries = Retries::round_3(rules);
        let envelope = Envelope { rules, h: self.falcon.basis.h, salt, retries, form };
        signing::sign(simd, &envelope, hash, work, |_| {
            Attempts::new(&self.falcon, self.parameters.falcon, stream, checksum)
        })
    }
}

/// The reference's attempts: each seeds a new generator with the next bytes of the signer's stream.
struct Attempts<'a> {
    key: &'a falcon::Key<'a>,
    sigma_min: f64,
    stream: Squeezer<'static>,
    block: [RateBlock; 1],
    used: usize,
    checksum: &'a mut u64,
}

impl<'a> Attempts<'a> {
    #[inline(always)]
    fn new(
        key: &'a falcon::Key<'a>,
        parameters: &falcon::Parameters,
        stream: &Shake256,
        checksum: &'a mut u64,
    ) -> Self {
        let (sigma_min, stream) = (parameters.sigma_min, stream.finish());
        Self { key, sigma_min, stream, block: [[0; RATE]], used: RATE, checksum }
    }

    fn next_seed<S: Simd>(&mut self, simd: S) -> Seed {
        [(); _].map(|()| {
            if self.used == RATE {
                self.stream.squeeze(simd, &mut self.block, &mut ());
                self.used = 0;
            }
            self.used += 1;
            self.block[0][self.used - 1]
        })
    }
}

impl<S: Simd> signing::Attempts<S> for Attempts<'_> {
    fn sample(&mut self, simd: S, work: &mut Workspace) -> bool {
        let sampler_z = SamplerZ::new(&self.next_seed(simd), self.sigma_min);
        let attempt = &mut falcon::Attempts { key: self.key, sampler_z };
        let is_sampled = attempt.sample(simd, work);
        *self.checksum = attempt.sampler_z.checksum;
        is_sampled
    }
}
