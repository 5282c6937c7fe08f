//! Encrypted keys.

use lanner::keyfile::{Error, decode_signing_key};
use pkcs8::der::Decode;
use pkcs8::pkcs5::pbes2::{EncryptionScheme, Kdf, Parameters, Pbkdf2Params, Salt, ScryptParams};

use super::*;

fn scrypt(cost_parameter: u64, block_size: u16, parallelization: u16) -> Kdf {
    let salt = Salt::new([1; 16]).unwrap();
    Kdf::Scrypt(ScryptParams {
        salt,
        cost_parameter,
        block_size,
        parallelization,
        key_length: None,
    })
}

fn pbkdf2(iterations: u32) -> Kdf {
    Pbkdf2Params::hmac_sha256(iterations, &[1; 16]).unwrap().into()
}

fn parameters(kdf: Kdf) -> Parameters {
    let encryption = EncryptionScheme::Aes128Cbc { iv: [2; 16] };
    Parameters { kdf, encryption }
}

fn encrypted_file(kdf: Kdf, ciphertext: &[u8]) -> Vec<u8> {
    let algorithm = [oid("1.2.840.113549.1.5.13"), parameters(kdf).to_der().unwrap()];
    sequence(&[&sequence(&[&algorithm.concat()]), &octets(ciphertext)])
}

#[test]
fn a_key_is_written_as_standard_encrypted_pkcs8_with_fresh_salt() {
    let key = key(Scheme::Falcon512, 1);
    let format = Format { encoding: Encoding::Der, ..Format::default() };
    let [file, again] =
        [(); 2].map(|()| keyfile::encrypt_signing_key(&key, format, b"pw").unwrap());
    let [info, again] =
        [&file, &again].map(|der| pkcs8::EncryptedPrivateKeyInfoRef::from_der(der).unwrap());
    let [cost, other] = [&info, &again]
        .map(|info| *info.encryption_algorithm.pbes2().unwrap().kdf.scrypt().unwrap());
    assert_eq!((cost.cost_parameter, cost.block_size, cost.parallelization), (1 << 14, 8, 8));
    assert_ne!(cost.salt, other.salt);
    let plain = private_file(&key, Layout::Oqs, Encoding::Der);
    assert_eq!(info.decrypt("pw").unwrap().as_bytes(), plain);

    assert!(keyfile::identify(&file).unwrap().encrypted);
    assert!(matches!(decode_signing_key(&file, None, None), Err(Error::PasswordNeeded)));
    assert!(matches!(keyfile::encrypt_signing_key(&key, format, b""), Err(Error::EmptyPassword)));
}

#[test]
fn every_wrong_password_is_called_one() {
    let key = key(Scheme::Falcon512, 1);
    let plain = private_file(&key, Layout::Oqs, Encoding::Der);
    for kdf in [pbkdf2(1), scrypt(2, 1, 1)] {
        let file = encrypted_file(kdf.clone(), &parameters(kdf).encrypt("right", &plain).unwrap());
        let read = decode_signing_key(&file, None, Some(b"right")).unwrap();
        assert_eq!(read.as_bytes(), key.as_bytes());
        // Enough that some leave valid padding.
        for wrong in 0..2000_u16 {
            let read = decode_signing_key(&file, None, Some(&wrong.to_le_bytes()));
            assert!(matches!(read, Err(Error::WrongPassword)));
        }
    }
}

#[test]
fn costs_past_the_limit_are_refused_before_the_password_is_needed() {
    for (kdf, cause) in [
        (scrypt(1 << 20, 8, 1), "needs its password"),
        (scrypt(1 << 21, 8, 1), "past the limit"),
        (scrypt(1 << 20, 8, 2), "past the limit"),
        (scrypt(1 << 63, 65535, 65535), "past the limit"),
        (scrypt(0, 8, 1), "valid scrypt"),
        (pbkdf2(10_000_000), "needs its password"),
        (pbkdf2(10_000_001), "past the limit"),
    ] {
        assert_refused(decode_signing_key(&encrypted_file(kdf, &[0; 32]), None, None), cause);
    }
    for kdf in [scrypt(3, 1, 1), scrypt(1 << 63, 0, 1), scrypt(1 << 63, 8, 0), scrypt(2, 0, 0)] {
        let file = encrypted_file(kdf, &[0; 32]);
        assert_refused(decode_signing_key(&file, None, Some(b"pw")), "valid scrypt");
    }
}
