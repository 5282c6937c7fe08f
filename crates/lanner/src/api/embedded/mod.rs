//! Keys, signatures and verification with no allocator, in memory that the caller owns.
//!
//! Each scheme is a module, so a firmware links only the scheme and the operations that it calls.
//! Keys and signatures are the very ones that the rest of the library gives.
//!
//! ```
//! use lanner::{Scheme, embedded::{Verifier, falcon512}};
//! # let rng = &mut <chacha20::ChaCha20Rng as lanner::rand_core::SeedableRng>::from_seed([1; 32]);
//! # let seed = [7; 32];
//!
//! let (mut private, mut public) = ([0; falcon512::PRIVATE_KEY_LEN], [0; falcon512::PUBLIC_KEY_LEN]);
//! falcon512::from_seed(&seed, &mut private, &mut public, &mut falcon512::KeygenScratch::new())?;
//!
//! let (mut buffer, mut scratch) = ([0; falcon512::SIGNATURE_LEN], falcon512::SignScratch::new());
//! let signature = falcon512::sign(rng, &private, b"firmware 1.4", &mut buffer, &mut scratch)?;
//!
//! let mut verifier = Verifier::new(Scheme::Falcon512, &public, signature)?;
//! verifier.update(b"firmware");
//! verifier.update(b" 1.4");
//! verifier.finish()?;
//! # Ok::<(), lanner::Error>(())
//! ```
//!
//! Every `new` here is `const` and all zeros, so a `static` takes no flash. On a computer,
//! [`SigningKey`](crate::SigningKey) is far faster than these signers.

mod falcon;
mod memory;
#[cfg(all(test, feature = "std"))]
mod tests;
#[cfg(any(target_os = "none", test, feature = "pinning"))]
mod token;
mod verifier;

pub use falcon::{falcon512, falcon1024};
pub use memory::Scratch;
#[cfg(any(target_os = "none", test, feature = "pinning"))]
pub use token::{online_falcon512, online_falcon512_roundoff, online_falcon1024};
pub use verifier::Verifier;
