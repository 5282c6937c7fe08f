//! One digest over seeded keys, signatures and verdicts of every scheme.
//!
//! It must come out the same on every back end and platform. This file needs only `lanner` with
//! `alloc`, `chacha20` and `sha2`, so that a program for any target can include it.

use chacha20::ChaCha20Rng;
use lanner::{
    Family, Form, Scheme, SigningKey,
    online::{Presignature, StoredToken},
    rand_core::{Rng, SeedableRng},
};
use sha2::{Digest, Sha256};

/// [`digest`], in hexadecimal. It changes only with the samplers' version; keys never change.
pub const FROZEN: &str = "a532753061139d7a80f1fb14f2fe24beb53a67f0c9d9baf5edca879ee4df2abb";

/// The same for [`digest_with`] the draws of `no_snapshots`. Those take the operating system's
/// randomness, so only the library's own tests can repeat them.
#[allow(dead_code)]
pub const FROZEN_NO_SNAPSHOTS: &str =
    "fd90b98d08bd9fdca7042f7ab074bbe88d5a49d26f95268516638d719d54aa86";

const KEYS_PER_SCHEME: u8 = 8;

/// Around the ends of SHAKE256's first two blocks, which start with 40 bytes of salt.
const MESSAGE_LENGTHS: [usize; 6] = [0, 1, 95, 96, 232, 1000];

/// Runs every scheme on the back end in use.
pub fn digest() -> [u8; 32] {
    digest_with(|key, rng| key.presign_with_rng(rng))
}

type Presign = fn(&SigningKey, &mut ChaCha20Rng) -> lanner::Result<Presignature>;

pub fn digest_with(presign: Presign) -> [u8; 32] {
    let mut transcript = Transcript { hash: Sha256::new(), rng: ChaCha20Rng::from_seed([0; 32]) };
    // Later schemes have digests of their own.
    for scheme in Scheme::ALL.into_iter().filter(|scheme| scheme.id() <= 7) {
        for index in 0..KEYS_PER_SCHEME {
            let uses = if scheme.family() == Family::Online { index + 1 } else { 1 };
            let spec = scheme.with_uses(uses).unwrap();
            transcript.exercise(&SigningKey::from_seed(spec, &[index; 32]).unwrap(), presign);
        }
    }
    transcript.hash.finalize().into()
}

struct Transcript {
    hash: Sha256,
    rng: ChaCha20Rng,
}

impl Transcript {
    fn exercise(&mut self, key: &SigningKey, presign: Presign) {
        self.hash.update(key.as_bytes());
        self.hash.update(key.verifying_key().as_bytes());
        let mut text = [0; 1000];
        self.rng.fill_bytes(&mut text);

        // An online key makes a few-time key for each signature, so a stored one stands in.
        let token = StoredToken::generate_with_rng(key, &mut self.rng).ok();
        for length in MESSAGE_LENGTHS {
            let signer = match &token {
                Some(token) => token.signer_with_rng(&mut self.rng),
                None => key.signer_with_rng(&mut self.rng),
            };
            let form = if length % 2 == 0 { key.scheme().default_form() } else { Form::Padded };
            let signature = signer.unwrap().chain(&text[..length]).finish_as(form).unwrap();
            self.judge(key, &text[..length], &signature);
        }

        let mut presignature = presign(key, &mut self.rng).unwrap();
        for length in 0..presignature.uses_left() {
            self.judge(key, &text[..length], &presignature.sign(&text[..length]).unwrap());
        }
    }

    /// Takes in a signature, and the verdicts on it and on copies with one bit flipped.
    fn judge(&mut self, key: &SigningKey, message: &[u8], signature: &[u8]) {
        let public = key.verifying_key();
        public.verify(message, signature).unwrap();
        self.hash.update(signature);
        for _ in 0..4 {
            let bit = self.rng.next_u32() as usize % (8 * signature.len());
            let mut flipped = signature.to_vec();
            flipped[bit / 8] ^= 1 << (bit % 8);
            let verdict = lanner::verify(key.scheme(), public.as_bytes(), message, &flipped);
            let is_well_formed = lanner::forms::detect(key.scheme(), &flipped).is_ok();
            self.hash.update([u8::from(verdict.is_ok()), u8::from(is_well_formed)]);
        }
    }
}
