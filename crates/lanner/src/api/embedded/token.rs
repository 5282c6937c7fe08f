//! The masked tokens of the online schemes. Outside the checks they exist only where there is no
//! operating system, and so no `fork` to copy one.

use rand_core::TryCryptoRng;

use super::{
    falcon::{hash, keys},
    memory::{KEYGEN_FRAMES, SIGNING_FRAMES, Scratch, WipedAfter, ZEROS},
};
use crate::{
    Error, Result, Scheme,
    arch::{Block, Engine, dispatch, wipe},
    few_time::{NEAREST_PLANE_512, NEAREST_PLANE_1024, ROUND_OFF_512},
    frugal::{keygen, token},
    memory::total,
    random::chacha::ChaCha,
    rules::Salt,
    signing::hedge::{self, Hedge, Randomness},
    verification::check_prefix,
};

/// Stack that making a token may touch.
const PRESIGN_FRAMES: usize = KEYGEN_FRAMES + 1024;

macro_rules! online {
    ($($module:ident $scheme:ident $profile:ident $name:literal,)*) => {$(
        #[doc = concat!("`", $name, "` with no allocator. Its keys give each token one use.")]
        pub mod $module {
            use super::*;

            /// The scheme of this module, for [`Verifier::new`](crate::embedded::Verifier::new).
            pub const SCHEME: Scheme = Scheme::$scheme;

            keys!($profile.falcon, [$profile.byte, 1]);

            /// The memory of [`Token::presign_no_snapshots`].
            pub type PresignScratch = Scratch<{ token::presign_blocks(SCHEME.degree()) }>;
            /// The memory of [`Token::sign`].
            pub type TokenScratch = Scratch<{ token::blocks(SCHEME.degree()) }>;

            /// A certified few-time key and a mask, for one signature. Its security is heuristic.
            ///
            /// **A copy of this memory that signs too leaks the few-time key.** So never write it to
            /// flash, and never restore it after a reset or from hibernation. It is wiped when it
            /// signs and when it is dropped. Moving it leaves a copy, so fill it where it stays.
            #[repr(C)]
            pub struct Token {
                token: [Block; token::token_blocks(&$profile)],
                generator: ChaCha,
                salt: Salt,
                /// How often this memory was filled. Should the random source repeat, it still keeps
                /// those tokens apart.
                fillings: usize,
                is_ready: bool,
            }

            impl Token {
                /// Room for a token, and all zeros.
                #[must_use]
                pub const fn new() -> Self {
                    Self { token: [ZEROS; _], generator: ChaCha::BLANK, salt: [0; _], fillings: 0, is_ready: false }
                }

                /// Makes a token from a raw long-term key, in place of any earlier one. Calling it
                /// states that this memory is never resumed twice, and that `rng` never repeats,
                /// even after a reset.
                ///
                /// # Errors
                /// [`Error::InvalidPrivateKey`] or [`Error::Randomness`]. There is then no token.
                #[inline]
                pub fn presign_no_snapshots(
                    &mut self,
                    rng: &mut (impl TryCryptoRng + ?Sized),
                    private_key: &[u8],
                    scratch: &mut PresignScratch,
                ) -> Result<()> {
                    self.clear();
                    check_prefix(SCHEME, private_key, PRIVATE_KEY_LEN).map_err(Error::InvalidPrivateKey)?;
                    let outcome = scratch.lend::<PRESIGN_FRAMES, _>(|memory| {
                        let randomness: Randomness = hedge::draw(rng)?;
                        (self.salt, self.generator) = dispatch!(Engine::for_signing()?, |simd| {
                            // Each token takes two counts.
                            let hedge = Hedge::new(simd, const { SCHEME.name() }, private_key)
                                .counting_from(self.fillings.wrapping_mul(2));
                            self.fillings = self.fillings.wrapping_add(1);
                            token::presign(simd, &$profile, private_key, (&hedge, &randomness), &mut self.token, memory)
                        })?;
                        Ok(())
                    });
                    self.is_ready = outcome.is_ok();
                    outcome.inspect_err(|_| self.clear())
                }

                /// Signs one message, and wipes the token.
                ///
                /// # Errors
                /// [`Error::Exhausted`], unless a token was made since the last signature.
                #[inline]
                pub fn sign(
                    &mut self,
                    message: &[u8],
                    signature: &mut [u8; SIGNATURE_LEN],
                    scratch: &mut TokenScratch,
                ) -> Result<()> {
                    let engine = Engine::for_signing()?;
                    if !core::mem::take(&mut self.is_ready) {
                        return Err(Error::Exhausted);
                    }
                    scratch.lend::<SIGNING_FRAMES, _>(|memory| {
                        let token = WipedAfter(&mut self.token);
                        let generator = &mut core::mem::replace(&mut self.generator, ChaCha::BLANK);
                        dispatch!(engine, |simd| {
                            let hash = &mut hash(simd, &self.salt, message);
                            token::sign(simd, &$profile, (token.0, generator), (&self.salt, hash), memory, signature)
                        })
                    })
                }

                /// Wipes the token.
                pub fn clear(&mut self) {
                    wipe(&mut self.token);
                    (self.generator, self.is_ready) = (ChaCha::BLANK, false);
                }
            }

            impl Default for Token {
                fn default() -> Self {
                    Self::new()
                }
            }

            impl Drop for Token {
                fn drop(&mut self) {
                    self.clear();
                }
            }

            impl core::fmt::Debug for Token {
                fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                    f.debug_struct("Token").field("scheme", &SCHEME).finish_non_exhaustive()
                }
            }
        }
    )*};
}

online! {
    online_falcon512 OnlineFalcon512 NEAREST_PLANE_512 "online-falcon-512",
    online_falcon1024 OnlineFalcon1024 NEAREST_PLANE_1024 "online-falcon-1024",
    online_falcon512_roundoff OnlineFalcon512Roundoff ROUND_OFF_512 "online-falcon-512-roundoff",
}
