//! Decryption by PBES2 (RFC 8018, 6.2), with PBKDF2 or scrypt (RFC 7914, 7), at a bounded cost.
//!
//! The parameters are read here because `pkcs5` holds no salt over 32 bytes, where Bouncy Castle
//! writes 48 or 64, and panics on a short IV for 3DES. The primitives are the ones that it uses.

use alloc::{vec, vec::Vec};

use cbc::cipher::{BlockCipherDecrypt, BlockModeDecrypt, KeyInit, KeyIvInit, block_padding::Pkcs7};
use pbkdf2::pbkdf2_hmac;
use pkcs8::der::asn1::AnyRef;
use pkcs8::der::{Tag, Tagged};
use pkcs8::pkcs5::pbes2::{
    AES_128_CBC_OID, AES_192_CBC_OID, AES_256_CBC_OID, PBES2_OID, PBKDF2_OID, Pbkdf2Prf, SCRYPT_OID,
};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier};
use zeroize::Zeroizing;

use super::{Error, Result, asn1};

/// The most that a file may ask of scrypt, as N * r * p. It allows N = 2^20, r = 8, p = 1,
/// which takes 1 GiB and a few seconds.
pub const MAX_SCRYPT_WORK: u64 = 1 << 23;

/// The most PBKDF2 iterations that a file may ask for.
pub const MAX_PBKDF2_ITERATIONS: u32 = 10_000_000;

/// scrypt hashes the salt r * p times, so its length is a cost too.
const MAX_SALT_LEN: usize = 256;

const DES_EDE3_CBC_OID: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.3.7");

/// Takes a key and an IV, decrypts in place, and gives the length without the padding.
type Decrypt = fn(&[u8], &[u8], &mut [u8]) -> Option<usize>;

struct Cipher {
    oid: ObjectIdentifier,
    key_len: usize,
    iv_len: usize,
    decrypt: Decrypt,
}

/// 3DES is what `openssl req -newkey` writes before OpenSSL 3.5. Lanner never writes it.
static CIPHERS: [Cipher; 4] = [
    Cipher { oid: AES_128_CBC_OID, key_len: 16, iv_len: 16, decrypt: cbc::<aes::Aes128Dec> },
    Cipher { oid: AES_192_CBC_OID, key_len: 24, iv_len: 16, decrypt: cbc::<aes::Aes192Dec> },
    Cipher { oid: AES_256_CBC_OID, key_len: 32, iv_len: 16, decrypt: cbc::<aes::Aes256Dec> },
    Cipher { oid: DES_EDE3_CBC_OID, key_len: 24, iv_len: 8, decrypt: cbc::<des::TdesEde3> },
];

fn cbc<C: BlockCipherDecrypt + KeyInit>(key: &[u8], iv: &[u8], data: &mut [u8]) -> Option<usize> {
    let decryptor = cbc::Decryptor::<C>::new_from_slices(key, iv).ok()?;
    Some(decryptor.decrypt_padded::<Pkcs7>(data).ok()?.len())
}

/// Takes a password, a salt and a number of iterations, and fills a key.
type Pbkdf2 = fn(&[u8], &[u8], u32, &mut [u8]);

enum Derivation {
    Pbkdf2 { derive: Pbkdf2, iterations: u64 },
    Scrypt(ScryptCost),
}

/// scrypt's N, r and p.
#[derive(Clone, Copy)]
pub(super) struct ScryptCost {
    pub(super) n: u64,
    pub(super) r: u16,
    pub(super) p: u16,
}

impl ScryptCost {
    /// `scrypt` aborts the process if it cannot allocate, so the allocation is tried first.
    /// The cost is within its limit by now.
    pub(super) fn check_memory(self) -> Result<()> {
        let bytes = (self.n + u64::from(self.p) + 1) * 128 * u64::from(self.r);
        let mut trial = Vec::<u8>::new();
        let reserved = trial.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX));
        core::hint::black_box(trial);
        reserved.map_err(|_| Error::OutOfMemory(bytes))
    }
}

/// How something was encrypted, known to be affordable.
pub(super) struct Parameters<'a> {
    derivation: Derivation,
    salt: &'a [u8],
    cipher: &'static Cipher,
    iv: &'a [u8],
}

impl<'a> Parameters<'a> {
    /// Reads the AlgorithmIdentifier of an EncryptedPrivateKeyInfo.
    pub(super) fn of(algorithm: AnyRef<'a>) -> Result<Self> {
        let parameters = Self::parse(algorithm).ok_or(Error::UnsupportedEncryption)?;
        let is_affordable = match parameters.derivation {
            Derivation::Pbkdf2 { iterations, .. } => iterations <= u64::from(MAX_PBKDF2_ITERATIONS),
            Derivation::Scrypt(ScryptCost { n, r, p }) => {
                n.saturating_mul(u64::from(r) * u64::from(p)) <= MAX_SCRYPT_WORK
            }
        };
        is_affordable.then_some(parameters).ok_or(Error::CostTooHigh)
    }

    fn parse(algorithm: AnyRef<'a>) -> Option<Self> {
        let (_, pbes2) = identified(algorithm).filter(|&(oid, _)| oid == PBES2_OID)?;
        let [derivation, encryption] = asn1::exactly(pbes2, "").ok()?;

        let (cipher, iv) = identified(encryption)?;
        let cipher = CIPHERS.iter().find(|known| known.oid == cipher)?;
        let iv = asn1::octets_of(iv).ok().filter(|iv| iv.len() == cipher.iv_len)?;

        let (function, fields) = identified(derivation)?;
        let fields: Vec<AnyRef<'a>> = fields.decode_as().ok()?;
        let (&salt, fields) = fields.split_first()?;
        let salt = asn1::octets_of(salt).ok().filter(|salt| salt.len() <= MAX_SALT_LEN)?;
        let count = fields.iter().take_while(|field| field.tag() == Tag::Integer).count();
        let (numbers, rest) = fields.split_at(count);
        let number = |field: &AnyRef<'_>| field.decode_as::<u64>().ok().filter(|&it| it > 0);
        let numbers: Vec<u64> = numbers.iter().map(number).collect::<Option<_>>()?;

        let (derivation, stated_key_len) = match (function, &numbers[..], rest) {
            (PBKDF2_OID, &[iterations, ref key_len @ ..], prf) => {
                (Derivation::Pbkdf2 { derive: pbkdf2_with(prf)?, iterations }, key_len)
            }
            (SCRYPT_OID, &[n, r, p, ref key_len @ ..], []) if n.is_power_of_two() => {
                let (r, p) = (r.try_into().ok()?, p.try_into().ok()?);
                (Derivation::Scrypt(ScryptCost { n, r, p }), key_len)
            }
            _ => return None,
        };
        (stated_key_len.is_empty() || stated_key_len == [cipher.key_len as u64]).then_some(Self {
            derivation,
            salt,
            cipher,
            iv,
        })
    }

    pub(super) fn decrypt(&self, password: &[u8], encrypted: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
        let mut key = Zeroizing::new(vec![0; self.cipher.key_len]);
        match self.derivation {
            Derivation::Pbkdf2 { derive, iterations } => {
                derive(password, self.salt, iterations as u32, &mut key);
            }
            Derivation::Scrypt(cost) => {
                cost.check_memory()?;
                scrypt::Params::new(cost.n.ilog2() as u8, cost.r.into(), cost.p.into())
                    .ok()
                    .and_then(|cost| scrypt::scrypt(password, self.salt, &cost, &mut key).ok())
                    .ok_or(Error::UnsupportedEncryption)?;
            }
        }
        let mut secret = Zeroizing::new(encrypted.to_vec());
        let len = (self.cipher.decrypt)(&key, self.iv, &mut secret).ok_or(Error::WrongPassword)?;
        secret.truncate(len);
        Ok(secret)
    }
}

/// The identifier and the parameters of an AlgorithmIdentifier that has both.
fn identified(algorithm: AnyRef<'_>) -> Option<(ObjectIdentifier, AnyRef<'_>)> {
    let algorithm: AlgorithmIdentifierRef<'_> = algorithm.decode_as().ok()?;
    Some((algorithm.oid, algorithm.parameters?))
}

/// PBKDF2 with the hash that its optional last field names.
fn pbkdf2_with(field: &[AnyRef<'_>]) -> Option<Pbkdf2> {
    let prf = match field {
        [] => Pbkdf2Prf::HmacWithSha1,
        [prf] => prf.decode_as::<AlgorithmIdentifierRef<'_>>().ok()?.try_into().ok()?,
        _ => return None,
    };
    Some(match prf {
        Pbkdf2Prf::HmacWithSha1 => pbkdf2_hmac::<sha1::Sha1>,
        Pbkdf2Prf::HmacWithSha224 => pbkdf2_hmac::<sha2::Sha224>,
        Pbkdf2Prf::HmacWithSha256 => pbkdf2_hmac::<sha2::Sha256>,
        Pbkdf2Prf::HmacWithSha384 => pbkdf2_hmac::<sha2::Sha384>,
        Pbkdf2Prf::HmacWithSha512 => pbkdf2_hmac::<sha2::Sha512>,
        _ => return None,
    })
}
