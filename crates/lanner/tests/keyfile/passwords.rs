//! Encrypted keys.

use cbc::cipher::{BlockCipherEncrypt, BlockModeEncrypt, KeyInit, KeyIvInit, block_padding::Pkcs7};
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

/// PBES2 as other libraries write it, put together without `pkcs5`, which holds no long salt.
fn pbes2_file(derivation: &[&[u8]], cipher: &str, iv: &[u8], ciphertext: &[u8]) -> Vec<u8> {
    let parameters = sequence(&[&sequence(derivation), &sequence(&[&oid(cipher), &octets(iv)])]);
    sequence(&[&sequence(&[&oid("1.2.840.113549.1.5.13"), &parameters]), &octets(ciphertext)])
}

fn cbc<C: BlockCipherEncrypt + KeyInit>(key: &[u8], iv: &[u8], plain: &[u8]) -> Vec<u8> {
    let mut buffer = [plain, &[0; 16]].concat();
    let encryptor = cbc::Encryptor::<C>::new_from_slices(key, iv).unwrap();
    encryptor.encrypt_padded::<Pkcs7>(&mut buffer, plain.len()).unwrap().to_vec()
}

const PBKDF2: &str = "1.2.840.113549.1.5.12";
const AES_256: &str = "2.16.840.1.101.3.4.1.42";
const TRIPLE_DES: &str = "1.2.840.113549.3.7";

#[test]
fn long_salts_and_every_hash_and_cipher_are_read() {
    use pbkdf2::pbkdf2_hmac;
    use sha2::{Sha224, Sha256, Sha384, Sha512};

    type Derive = fn(&[u8], &[u8], u32, &mut [u8]);
    type Encrypt = fn(&[u8], &[u8], &[u8]) -> Vec<u8>;
    let key = key(Scheme::Falcon512, 1);
    let plain = private_file(&key, Layout::BouncyCastle, Encoding::Der);
    let hashes: [(u8, usize, Derive); 5] = [
        (7, 20, pbkdf2_hmac::<sha1::Sha1>),
        (8, 28, pbkdf2_hmac::<Sha224>),
        (9, 8, pbkdf2_hmac::<Sha256>),
        (10, 48, pbkdf2_hmac::<Sha384>),
        (11, 64, pbkdf2_hmac::<Sha512>),
    ];
    let ciphers: [(&str, u8, usize, Encrypt); 4] = [
        ("2.16.840.1.101.3.4.1.2", 16, 16, cbc::<aes::Aes128>),
        ("2.16.840.1.101.3.4.1.22", 24, 16, cbc::<aes::Aes192>),
        (AES_256, 32, 16, cbc::<aes::Aes256>),
        (TRIPLE_DES, 24, 8, cbc::<des::TdesEde3>),
    ];
    for (arc, salt_len, derive) in hashes {
        for (cipher, key_len, iv_len, encrypt) in ciphers {
            let (salt, iv) = (vec![arc; salt_len], vec![3; iv_len]);
            let mut cipher_key = vec![0; key_len.into()];
            derive(b"pw", &salt, 2, &mut cipher_key);
            let prf = sequence(&[&oid(&format!("1.2.840.113549.2.{arc}")), &[5, 0]]);
            // SHA-1 is the default, and the key's length is optional.
            let rest = if arc == 7 { vec![2, 1, key_len] } else { prf };
            let derivation = [&oid(PBKDF2)[..], &sequence(&[&octets(&salt), &[2, 1, 2], &rest])];
            let file = pbes2_file(&derivation, cipher, &iv, &encrypt(&cipher_key, &iv, &plain));
            let read = decode_signing_key(&file, None, Some(b"pw")).unwrap();
            assert_eq!(read.as_bytes(), key.as_bytes());
            assert_refused(decode_signing_key(&file, None, Some(b"other")), "wrong password");
        }
    }

    let mut cipher_key = [0; 32];
    let cost = scrypt::Params::new(2, 1, 1).unwrap();
    scrypt::scrypt(b"pw", &[1; 64], &cost, &mut cipher_key).unwrap();
    let fields = sequence(&[&octets(&[1; 64]), &[2, 1, 4, 2, 1, 1, 2, 1, 1, 2, 1, 32]]);
    let encrypted = cbc::<aes::Aes256>(&cipher_key, &[3; 16], &plain);
    let file =
        pbes2_file(&[&oid("1.3.6.1.4.1.11591.4.11"), &fields], AES_256, &[3; 16], &encrypted);
    assert_eq!(decode_signing_key(&file, None, Some(b"pw")).unwrap().as_bytes(), key.as_bytes());
}

/// Made by OpenSSL 3.0's `req -newkey ed25519`. Its algorithm shows only once it is decrypted.
#[test]
fn what_openssl_req_writes_is_decrypted() {
    let load = |password| keyfile::load_signing_key(fixture("openssl-3des.pem"), None, password);
    assert_refused(load(Some(b"fixture")), "the key is Ed25519");
    assert_refused(load(Some(b"other")), "wrong password");
}

#[test]
fn parameters_that_make_no_sense_are_refused() {
    for (salt_len, numbers, cipher, iv_len) in [
        (257, &[2, 1, 1][..], AES_256, 16),
        (16, &[2, 1, 0], AES_256, 16),
        (16, &[2, 1, 0xff], AES_256, 16),
        (16, &[], AES_256, 16),
        (16, &[2, 1, 1, 2, 1, 16], AES_256, 16),
        (16, &[2, 1, 1], AES_256, 8),
        (16, &[2, 1, 1], TRIPLE_DES, 7),
        (16, &[2, 1, 1], "1.3.14.3.2.7", 8),
    ] {
        let fields = sequence(&[&octets(&vec![1; salt_len]), numbers]);
        let file = pbes2_file(&[&oid(PBKDF2), &fields], cipher, &vec![0; iv_len], &[0; 32]);
        assert!(matches!(decode_signing_key(&file, None, None), Err(Error::UnsupportedEncryption)));
    }
}
