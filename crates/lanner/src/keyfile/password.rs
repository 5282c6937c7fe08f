//! Secrets under a password: EncryptedPrivateKeyInfo with PBES2, at a bounded cost.

use alloc::vec::Vec;

use pkcs8::der::Decode;
use pkcs8::der::asn1::AnyRef;
use zeroize::Zeroizing;

use super::{Error, Result, asn1, pbes2};

/// Encrypts `secret` with AES-256-CBC under a key stretched by scrypt, and returns the DER of
/// an EncryptedPrivateKeyInfo.
///
/// The cost is N = 2^14, r = 8, p = 8: the time of the usual N = 2^17, p = 1, but in 16 MiB.
/// OpenSSL, and so oqs-provider, refuses a key that needs over 32 MiB.
#[cfg(feature = "std")]
pub fn seal(secret: &[u8], password: &[u8]) -> Result<Vec<u8>> {
    use pkcs8::EncryptedPrivateKeyInfoRef;
    use pkcs8::der::{Encode, asn1::OctetStringRef};
    use pkcs8::pkcs5::pbes2::{EncryptionScheme, Kdf, Parameters, Salt, ScryptParams};

    if password.is_empty() {
        return Err(Error::EmptyPassword);
    }
    let mut random = [[0; 16]; 2];
    getrandom::fill(random.as_flattened_mut()).map_err(|_| crate::Error::Randomness)?;
    let [salt, iv] = random;
    let cost = pbes2::ScryptCost { n: 1 << 14, r: 8, p: 8 };
    cost.check_memory()?;
    let parameters = Parameters {
        kdf: Kdf::Scrypt(ScryptParams {
            salt: Salt::new(salt)?,
            cost_parameter: cost.n,
            block_size: cost.r,
            parallelization: cost.p,
            key_length: None,
        }),
        encryption: EncryptionScheme::Aes256Cbc { iv },
    };
    let encrypted =
        (parameters.encrypt(password, secret)).map_err(|_| Error::UnsupportedEncryption)?;
    let info = EncryptedPrivateKeyInfoRef {
        encryption_algorithm: parameters.into(),
        encrypted_data: OctetStringRef::new(&encrypted)?,
    };
    Ok(info.to_der()?)
}

/// Decrypts the DER of an EncryptedPrivateKeyInfo. The cost is checked before the password is
/// missed, so nobody is asked for one in vain.
///
/// CBC is not authenticated: the caller checks that the result is what it should be.
pub fn unseal(sealed: &[u8], password: Option<&[u8]>) -> Result<Zeroizing<Vec<u8>>> {
    let [algorithm, encrypted] = asn1::exactly(AnyRef::from_der(sealed)?, "an encrypted key")?;
    let parameters = pbes2::Parameters::of(algorithm)?;
    parameters.decrypt(password.ok_or(Error::PasswordNeeded)?, encrypted.value())
}
