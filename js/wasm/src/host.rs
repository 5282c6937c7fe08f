//! What the module asks of JavaScript, in `src/host.ts`: randomness, and to hear of failures.

use lanner::ErrorKind;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "../../src/host.ts")]
extern "C" {
    #[wasm_bindgen(js_name = noteFailure)]
    fn note_failure(code: &str, message: &str);

    #[cfg(feature = "sign")]
    #[wasm_bindgen(js_name = fillRandom)]
    fn fill_random(bytes: &mut [u8]) -> bool;
}

/// Leaves the host what it is to throw.
pub fn fail<T>(kind: ErrorKind, message: &str) -> Option<T> {
    note_failure(kind.name(), message);
    None
}

/// A result whose error can go to the host.
pub trait Report<T> {
    /// The value; or `None`, once the host has the error.
    fn report(self) -> Option<T>;
}

impl<T> Report<T> for lanner::Result<T> {
    fn report(self) -> Option<T> {
        self.map_err(report).ok()
    }
}

#[cfg(feature = "full")]
impl<T> Report<T> for lanner::keyfile::Result<T> {
    fn report(self) -> Option<T> {
        self.map_or_else(|error| fail(error.kind(), &error.to_string()), Some)
    }
}

#[cfg(feature = "sign")]
fn report(error: lanner::Error) {
    fail::<()>(error.kind(), &alloc::string::ToString::to_string(&error));
}

/// The library's messages, with the code that formats them, would be a sixth of this module.
#[cfg(not(feature = "sign"))]
fn report(error: lanner::Error) {
    use lanner::{Error::InvalidPublicKey, KeyFault};
    let (kind, message) = match error {
        InvalidPublicKey(fault) => (
            ErrorKind::InvalidPublicKey,
            match fault {
                KeyFault::Length { .. } => "invalid public key: its length is not the scheme's",
                KeyFault::Coefficient => "invalid public key: a coefficient is out of range",
                _ => "invalid public key: a header byte is not the scheme's",
            },
        ),
        // Verification has no other error.
        _ => (ErrorKind::Form, "the scheme is not verified in that form"),
    };
    fail::<()>(kind, message);
}

#[cfg(feature = "sign")]
pub use random::WebCrypto;

#[cfg(feature = "sign")]
mod random {
    use lanner::{
        Error, Result,
        rand_core::{TryCryptoRng, TryRng, utils::next_word_via_fill},
    };

    /// `crypto.getRandomValues`, asked anew each time.
    pub struct WebCrypto;

    impl TryRng for WebCrypto {
        type Error = Error;

        fn try_next_u32(&mut self) -> Result<u32> {
            next_word_via_fill(self)
        }

        fn try_next_u64(&mut self) -> Result<u64> {
            next_word_via_fill(self)
        }

        fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<()> {
            if super::fill_random(bytes) { Ok(()) } else { Err(Error::Randomness) }
        }
    }

    impl TryCryptoRng for WebCrypto {}
}
