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
//! For Falcon and SOLMAE that is a *presignature*, and the result is an ordinary signature. For the
//! online schemes it is a *token*, which signs without the long-term key; its signature is longer.
//!
//! By default both are harmless however often a snapshot of the machine copies them, and sign as
//! fast as a prepared key. [`presign_no_snapshots`](crate::SigningKey::presign_no_snapshots) and
//! [`Pool::new_no_snapshots`] are faster, for callers who can promise that there will be no such
//! copy. Their tokens sign behind masks, whose security is heuristic.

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

use crate::{Error, Result, Scheme, few_time::Profile};

fn require_online(scheme: Scheme) -> Result<&'static Profile> {
    scheme.profile().ok_or(Error::NotOnline(scheme))
}
