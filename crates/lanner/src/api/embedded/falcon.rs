//! Falcon's keys and signers, for each degree.

use rand_core::TryCryptoRng;

use super::memory::{KEYGEN_FRAMES, SIGNING_FRAMES, Scratch, ZEROS};
use crate::{
    Error, KeyFault, Result, Scheme,
    arch::{Block, Engine, Simd, dispatch, wipe},
    encoding::keys::encode_public,
    falcon::{FALCON_512, FALCON_1024, Parameters},
    frugal::{Key, encoded, keygen, prepared},
    memory::{cut, total},
    random::shake::{Shake256, Squeezer},
    rules::Salt,
    signing::hedge::{self, Hedge, Randomness, key_seed},
};

/// Writes the key pair of a seed, each after `prefix`. After a failure the private key is zeros.
#[inline]
pub(super) fn from_seed(
    (name, parameters, prefix): (&str, &'static Parameters, &[u8]),
    seed: &[u8; 32],
    [private_key, public_key]: [&mut [u8]; 2],
    memory: &mut [Block],
) -> Result<()> {
    let memory = cut(memory, keygen::layout(parameters.rules.n()));
    let h = dispatch!(Engine::for_signing()?, |simd| {
        let (seed, encoded) = (key_seed(simd, name, 1, seed), &mut private_key[prefix.len()..]);
        keygen::generate(simd, parameters, &seed, encoded, memory)
    });
    encode_public(h.inspect_err(|_| wipe(private_key))?, &mut public_key[prefix.len()..]);
    for key in [private_key, public_key] {
        key[..prefix.len()].copy_from_slice(prefix);
    }
    Ok(())
}

/// The items that make keys, for a module that has `SCHEME`.
macro_rules! keys {
    ($parameters:expr, $prefix:expr) => {
        /// Bytes in a raw private key.
        pub const PRIVATE_KEY_LEN: usize = SCHEME.private_key_len();
        /// Bytes in a raw public key.
        pub const PUBLIC_KEY_LEN: usize = SCHEME.public_key_len();
        /// Bytes in a padded signature.
        pub const SIGNATURE_LEN: usize = SCHEME.signature_len();

        /// The memory of [`from_seed`].
        pub type KeygenScratch = Scratch<{ total(keygen::layout(SCHEME.degree())) }>;

        /// Writes the key pair of a secret seed, as `SigningKey::from_seed` derives it. For a new key,
        /// take the seed from a cryptographic random source.
        ///
        /// # Errors
        /// Only if the hardware is faulty, or its rounding mode was changed.
        #[inline]
        pub fn from_seed(
            seed: &[u8; 32],
            private_key: &mut [u8; PRIVATE_KEY_LEN],
            public_key: &mut [u8; PUBLIC_KEY_LEN],
            scratch: &mut KeygenScratch,
        ) -> Result<()> {
            let scheme = (const { SCHEME.name() }, $parameters, &$prefix[..]);
            scratch.lend::<KEYGEN_FRAMES, _>(|memory| {
                $crate::api::embedded::falcon::from_seed(
                    scheme,
                    seed,
                    [private_key, public_key],
                    memory,
                )
            })
        }
    };
}
#[allow(unused_imports, reason = "tokens are not in every build")]
pub(super) use keys;

/// The hash of a salt and a message. Out of line, so that the sponge's frame is free again for the
/// signer.
#[inline(never)]
pub(super) fn hash<S: Simd>(simd: S, salt: &Salt, message: &[u8]) -> Squeezer<'static> {
    Shake256::of(simd, &[salt, message]).finish()
}

#[inline(always)]
fn key<'a>(parameters: &'static Parameters, encoded: &'a [u8], expected: usize) -> Result<Key<'a>> {
    if encoded.len() != expected {
        return Err(Error::InvalidPrivateKey(KeyFault::Length { expected, found: encoded.len() }));
    }
    Ok(Key { parameters, encoded })
}

macro_rules! falcon {
    ($($module:ident $scheme:ident $parameters:ident $name:literal,)*) => {$(
        #[doc = concat!($name, " with no allocator.")]
        pub mod $module {
            use super::*;

            /// The scheme of this module, for [`Verifier::new`](crate::embedded::Verifier::new).
            pub const SCHEME: Scheme = Scheme::$scheme;

            keys!(&$parameters, [0u8; 0]);

            /// The memory of [`sign`].
            pub type SignScratch = Scratch<{ encoded::blocks(SCHEME.degree()) }>;
            /// The memory of [`PreparedKey`]'s methods.
            pub type PreparedScratch = Scratch<{ prepared::blocks(SCHEME.degree()) }>;

            /// Signs straight from a raw private key, which is checked in full each time.
            ///
            /// It gives the compressed signature, at the start of `signature`. All of that buffer is
            /// then the padded form.
            ///
            /// # Errors
            /// [`Error::InvalidPrivateKey`] or [`Error::Randomness`]. `signature` is then unchanged.
            #[inline]
            pub fn sign<'s>(
                rng: &mut (impl TryCryptoRng + ?Sized),
                private_key: &[u8],
                message: &[u8],
                signature: &'s mut [u8; SIGNATURE_LEN],
                scratch: &mut SignScratch,
            ) -> Result<&'s [u8]> {
                let key = key(&$parameters, private_key, PRIVATE_KEY_LEN)?;
                let len = scratch.lend::<SIGNING_FRAMES, _>(|memory| {
                    let randomness: Randomness = hedge::draw(rng)?;
                    dispatch!(Engine::for_signing()?, |simd| {
                        let hedge = Hedge::new(simd, const { SCHEME.name() }, private_key);
                        let salt = &hedge.salt(simd, &randomness);
let hash = &mut hash(simd, salt, message);
                        encoded::sign(simd, &key, (salt, hash), (&hedge, &randomness), memory, signature)
                    })
                })?;
                Ok(&signature[..len])
            }

            /// A private key with most of its tree, for signing several messages. It is wiped when
            /// dropped. Moving it leaves a copy, so load it where it stays.
            #[repr(C)]
            pub struct PreparedKey {
                prepared: [Block; prepared::key_blocks($parameters.rules.degree)],
                hedge: Hedge,
                is_loaded: bool,
            }

            impl PreparedKey {
                /// Room for a key, and all zeros.
                #[must_use]
                pub const fn new() -> Self {
                    Self { prepared: [ZEROS; _], hedge: Hedge::BLANK, is_loaded: false }
                }

                /// Checks a raw private key in full and prepares it, in place of any earlier one.
                ///
                /// # Errors
                /// [`Error::InvalidPrivateKey`]. No key is then loaded.
                #[inline]
                pub fn load(&mut self, private_key: &[u8], scratch: &mut PreparedScratch) -> Result<()> {
                    self.clear();
                    let key = key(&$parameters, private_key, PRIVATE_KEY_LEN)?;
                    let outcome = scratch.lend::<SIGNING_FRAMES, _>(|memory| {
                        dispatch!(Engine::for_signing()?, |simd| {
                            self.hedge = Hedge::new(simd, const { SCHEME.name() }, private_key);
                            prepared::prepare(simd, &key, &mut self.prepared, memory)
                                .map_err(Error::InvalidPrivateKey)
                        })
                    });
                    self.is_loaded = outcome.is_ok();
                    outcome.inspect_err(|_| self.clear())
                }

                /// [`sign`], with the same result for the same randomness.
                ///
                /// # Errors
                /// [`Error::Randomness`], or [`Error::InvalidPrivateKey`] if no key is loaded.
                #[inline]
                pub fn sign<'s>(
                    &self,
                    rng: &mut (impl TryCryptoRng + ?Sized),
                    message: &[u8],
                    signature: &'s mut [u8; SIGNATURE_LEN],
                    scratch: &mut PreparedScratch,
                ) -> Result<&'s [u8]> {
                    if !self.is_loaded {
                        let fault = KeyFault::Length { expected: PRIVATE_KEY_LEN, found: 0 };
                        return Err(Error::InvalidPrivateKey(fault));
                    }
                    let len = scratch.lend::<SIGNING_FRAMES, _>(|memory| {
                        let randomness: Randomness = hedge::draw(rng)?;
                        let (key, hedged) = ((&$parameters, &self.prepared[..]), (&self.hedge, &*randomness));
                        dispatch!(Engine::for_signing()?, |simd| {
                            let salt = &self.hedge.salt(simd, &randomness);
let hash = &mut hash(simd, salt, message);
                            prepared::sign(simd, key, (salt, hash), hedged, memory, signature)
                        })
                    })?;
                    Ok(&signature[..len])
                }

                /// Wipes the key.
                pub fn clear(&mut self) {
                    wipe(&mut self.prepared);
                    (self.hedge, self.is_loaded) = (Hedge::BLANK, false);
                }
            }

            impl Default for PreparedKey {
                fn default() -> Self {
                    Self::new()
                }
            }

            impl Drop for PreparedKey {
                fn drop(&mut self) {
                    self.clear();
                }
            }

            impl core::fmt::Debug for PreparedKey {
                fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                    f.debug_struct("PreparedKey").field("scheme", &SCHEME).finish_non_exhaustive()
                }
            }
        }
    )*};
}

falcon! {
    falcon512 Falcon512 FALCON_512 "Falcon-512",
    falcon1024 Falcon1024 FALCON_1024 "Falcon-1024",
}
