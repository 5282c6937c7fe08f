//! The address of a native account. All of it is public.

use core::fmt;

use base32ct::{Base32UpperUnpadded, Encoding};
use curve25519_dalek::edwards::CompressedEdwardsY;
use sha2::{Digest, Sha512_256};

use crate::{Error, Result};

/// The address of a native Falcon account. It displays as Algorand's 58 characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    bytes: [u8; 32],
    salt: u8,
}

impl Address {
    /// The first hash of the raw key that is not an Ed25519 public key, and so has no Ed25519
    /// private key for a quantum computer to find.
    pub(super) fn of(public_key: &[u8]) -> Result<Self> {
        let with_salt = |salt| {
            let hash = Sha512_256::new_with_prefix(b"PQAf1").chain_update([salt]);
            Self { bytes: hash.chain_update(public_key).finalize().into(), salt }
        };
        // Half of all hashes are on the curve.
        let mut addresses = (0..=u8::MAX).map(with_salt);
        addresses.find(|address| !is_on_curve(address.bytes)).ok_or(Error::TooManyAttempts)
    }

    /// The address as transactions hold it.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.bytes
    }

    /// The address salt, which goes beside a signature in the field `slt`. It has nothing to do with
    /// a signature's salt version.
    pub fn salt(&self) -> u8 {
        self.salt
    }
}

fn is_on_curve(bytes: [u8; 32]) -> bool {
    CompressedEdwardsY(bytes).decompress().is_some()
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut checked = [0; 36];
        checked[..32].copy_from_slice(&self.bytes);
        checked[32..].copy_from_slice(&Sha512_256::digest(self.bytes)[28..]);
        f.pad(Base32UpperUnpadded::encode(&checked, &mut [0; 58]).map_err(|_| fmt::Error)?)
    }
}

#[cfg(all(test, feature = "std"))]
#[test]
#[cfg_attr(not(shared), ignore = "needs ../shared")]
fn the_curve_test_is_the_sdk_s() {
    use crate::testing::model::vectors::{bytes, json, list};

    for case in list(&json("algorand/algorand-accounts.json")["curve_test"]) {
        assert_eq!(is_on_curve(bytes(&case["bytes"]).try_into().unwrap()), case["on_curve"]);
    }
}
