//! Secrets under a password: EncryptedPrivateKeyInfo with PBES2, at a bounded cost.

use alloc::vec::Vec;

use pkcs8::der::Decode;
use pkcs8::der::asn1::AnyRef;
use pkcs8::pkcs5::{self, pbes2};
use zeroize::Zeroizing;

use super::document::exactly;
use super::{Error, Result};

/// The most that a file may ask of scrypt, as N * r * p. It allows N = 2^20, r = 8, p = 1,
/// which takes 1 GiB and a few seconds.
pub const MAX_SCRYPT_WORK: u64 = 1 << 23;

/// The most PBKDF2 iterations that a file may ask for.
pub const MAX_PBKDF2_ITERATIONS: u32 = 10_000_000;

/// Encrypts `secret` with AES-256-CBC under a key stretched by scrypt, and returns the DER of
/// an EncryptedPrivateKeyInfo.
///
/// The cost is N = 2^14, r = 8, p = 8: the time of the usual N = 2^17, p = 1, but in 16 MiB.
/// OpenSSL, and so oqs-provider, refuses a key that needs over 32 MiB.
#[cfg(feature = "std")]
pub fn seal(secret: &[u8], password: &[u8]) -> Result<Vec<u8>> {
    use pkcs8::EncryptedPrivateKeyInfoRef;
    use pkcs8::der::{Encode, asn1::OctetStringRef};

    if password.is_empty() {
        return Err(Error::EmptyPassword);
    }
    let mut random = [[0; 16]; 2];
    getrandom::fill(random.as_flattened_mut()).map_err(|_| crate::Error::Randomness)?;
    let [salt, iv] = random;
    let parameters = pbes2::Parameters {
        kdf: pbes2::Kdf::Scrypt(pbes2::ScryptParams {
            salt: pbes2::Salt::new(salt)?,
            cost_parameter: 1 << 14,
            block_size: 8,
            parallelization: 8,
            key_length: None,
        }),
        encryption: pbes2::EncryptionScheme::Aes256Cbc { iv },
    };
    check_memory(&parameters.kdf)?;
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
    let [algorithm, encrypted] = exactly(AnyRef::from_der(sealed)?, "an encrypted key")?;
    let parameters = parameters_of(algorithm).ok_or(Error::UnsupportedEncryption)?;
    check_cost(&parameters.kdf)?;
    let password = password.ok_or(Error::PasswordNeeded)?;
    check_memory(&parameters.kdf)?;
    let mut buffer = Zeroizing::new(encrypted.value().to_vec());
    let len = match parameters.decrypt_in_place(password, &mut buffer) {
        Ok(secret) => secret.len(),
        Err(pkcs5::Error::DecryptFailed) => return Err(Error::WrongPassword),
        Err(_) => return Err(Error::UnsupportedEncryption),
    };
    buffer.truncate(len);
    Ok(buffer)
}

fn parameters_of(algorithm: AnyRef<'_>) -> Option<pbes2::Parameters> {
    let scheme: pkcs5::EncryptionScheme = algorithm.decode_as().ok()?;
    scheme.pbes2().cloned()
}

fn check_cost(kdf: &pbes2::Kdf) -> Result<()> {
    let affordable = match kdf {
        pbes2::Kdf::Pbkdf2(pbkdf2) => pbkdf2.iteration_count <= MAX_PBKDF2_ITERATIONS,
        pbes2::Kdf::Scrypt(scrypt) => {
            let lanes = u64::from(scrypt.block_size) * u64::from(scrypt.parallelization);
            match scrypt.cost_parameter.saturating_mul(lanes) {
                // A zero factor would hide the others, and `pkcs5` panics on N = 0.
                0 => return Err(Error::UnsupportedEncryption),
                work => work <= MAX_SCRYPT_WORK,
            }
        }
        _ => return Err(Error::UnsupportedEncryption),
    };
    affordable.then_some(()).ok_or(Error::CostTooHigh)
}

/// `scrypt` aborts the process if it cannot allocate, so the allocation is tried first.
/// The cost is within its limit by now.
fn check_memory(kdf: &pbes2::Kdf) -> Result<()> {
    let Some(scrypt) = kdf.scrypt() else {
        return Ok(());
    };
    let blocks = scrypt.cost_parameter + u64::from(scrypt.parallelization) + 1;
    let bytes = blocks * 128 * u64::from(scrypt.block_size);
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX));
    core::hint::black_box(trial);
    reserved.map_err(|_| Error::OutOfMemory(bytes))
}
