//! Signing with most of the work done before the message arrives.
//!
//! ```
//! use lanner::{Scheme, SigningKey};
//!
//! let key = SigningKey::generate(Scheme::Falcon512)?;
//! let mut presignature = key.presign()?; // ahead of time
//! let signature = presignature.sign(b"order 17")?; // when the message is known
//! key.verifying_key().verify(b"order 17", &signature)?;
//! assert_eq!(presignature.sign(b"order 18"), Err(lanner::Error::Exhausted));
//! # Ok::<(), lanner::Error>(())
//! ```
//!
//! For Falcon and SOLMAE that is a *presignature*, and the result is an ordinary signature with
//! full security. For the online schemes it is a *token*: faster still, and independent of the
//! long-term key, but its signature is longer and its security is heuristic.

mod certified;
mod loss;
#[cfg(feature = "std")]
mod pool;
mod presignature;
mod stored;

pub use certified::{CertifiedKey, few_time_part};
pub use loss::bits_lost_per_use;
#[cfg(feature = "std")]
pub use pool::Pool;
pub use presignature::Presignature;
pub use stored::StoredToken;

use crate::{Error, Family, Result, Scheme};

fn require_online(scheme: Scheme) -> Result<()> {
    if scheme.family() == Family::Online { Ok(()) } else { Err(Error::NotOnline(scheme)) }
}
