//! Many operations at once: in vector lanes and, with the `rayon` feature, on several cores.
//!
//! ```
//! use lanner::batch::{self, Item, Key, Threads};
//! use lanner::{Scheme, SigningKey};
//!
//! let key = SigningKey::generate(Scheme::Falcon512)?;
//! let messages = [b"first", b"other"];
//! let signatures = batch::sign(&key, &messages, Threads::ALL)?;
//!
//! let key = Key::Prepared(key.verifying_key());
//! let items = [0, 1].map(|i| Item { key, message: b"first", signature: &signatures[i] });
//! let verdicts = batch::verify(&items, Threads::ALL)?;
//! assert!(verdicts[0].is_ok() && verdicts[1].is_err());
//! # Ok::<(), lanner::Error>(())
//! ```

mod lengths;
#[cfg(feature = "cells")]
mod rules;
mod signing;
mod streams;
mod threads;
mod verifying;

#[cfg(feature = "cells")]
pub use rules::Rules;
#[cfg(all(test, feature = "std"))]
pub(crate) use signing::sign_run;
pub use signing::sign_with_rng;
#[cfg(feature = "std")]
pub use signing::{generate, sign, sign_as};
pub use streams::{Stream, lanes};
pub use threads::Threads;
pub use verifying::{Item, Key, raw_key, verify, verify_as, verify_each};

#[cfg(feature = "cells")]
pub use crate::encoding::cells::{Encoding, Field};
