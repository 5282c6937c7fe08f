//! The readers of key and signature files: no panic, and what is read survives being written again.

#![no_main]

use std::sync::LazyLock;

use lanner::keyfile::{
    self, Encoding, Format, Layout,
    pkcs8::{
        EncryptedPrivateKeyInfoRef,
        der::{
            Decode, Encode,
            asn1::{AnyRef, OctetStringRef},
            pem,
        },
        pkcs5::pbes2,
    },
};
use lanner::{Scheme, text::Digits};
use lanner_fuzz::{SPECIMENS, Script};

const PASSWORD: &[u8] = b"password";

/// Encrypted at a cost that a fuzzer can afford.
fn sealed(der: &[u8], kdf: pbes2::Kdf) -> Vec<u8> {
    let parameters =
        pbes2::Parameters { kdf, encryption: pbes2::EncryptionScheme::Aes256Cbc { iv: [0; 16] } };
    let encrypted = parameters.encrypt(PASSWORD, der).unwrap();
    let encrypted_data = OctetStringRef::new(&encrypted).unwrap();
    let info =
        EncryptedPrivateKeyInfoRef { encryption_algorithm: parameters.into(), encrypted_data };
    info.to_der().unwrap()
}

const CERTIFICATE_START: &[u8] = b"\xa0\x03\x02\x01\x02\x02\x01\x01\x30\0\x30\0\x30\0\x30\0";
const REQUEST_START: &[u8] = b"\x02\x01\0\x30\0";

/// A certificate or request with nothing in it but the key.
fn certificate(before_key: &[u8], public_key: &[u8]) -> Vec<u8> {
    let sequence = |body: &[u8]| [&[0x30, 0x82], &(body.len() as u16).to_be_bytes(), body].concat();
    sequence(&[&sequence(&[before_key, public_key].concat()), &b"\x30\0\x03\x01\0"[..]].concat())
}

/// A valid file in binary, after its PEM label.
type Sample = (&'static str, Vec<u8>);

/// The samples of each scheme.
static FILES: LazyLock<[Vec<Sample>; Scheme::ALL.len()]> = LazyLock::new(|| {
    let pbkdf2 = pbes2::Pbkdf2Params::hmac_sha256(1, &[0; 16]).unwrap();
    let scrypt = pbes2::ScryptParams {
        salt: pbkdf2.salt,
        cost_parameter: 2,
        block_size: 1,
        parallelization: 1,
        key_length: Some(32),
    };
    SPECIMENS.each_ref().map(|specimen| {
        let (key, encoding) = (&specimen.key, Encoding::Der);
        let public = keyfile::encode_verifying_key(key.verifying_key(), encoding).unwrap();
        let mut files = vec![
            ("LANNER SIGNATURE", specimen.signatures[0].clone()),
            ("PUBLIC KEY", key.verifying_key().as_bytes().to_vec()),
            ("PRIVATE KEY", key.as_bytes().to_vec()),
            ("CERTIFICATE", certificate(CERTIFICATE_START, &public)),
            (
                "TRUSTED CERTIFICATE",
                [&certificate(CERTIFICATE_START, &public)[..], b"\x30\0"].concat(),
            ),
            ("NEW CERTIFICATE REQUEST", certificate(REQUEST_START, &public)),
            ("PUBLIC KEY", public),
        ];
        for &layout in Layout::ALL {
            if let Ok(der) = keyfile::encode_signing_key(key, Format { layout, encoding }) {
                files.extend([
                    ("ENCRYPTED PRIVATE KEY", sealed(&der, pbkdf2.into())),
                    ("ENCRYPTED PRIVATE KEY", sealed(&der, scrypt.into())),
                    ("PRIVATE KEY", der.to_vec()),
                ]);
            }
        }
        files
    })
});

/// Whether a file may ask for seconds of key stretching, which is allowed but would stall the run.
/// Its cost is the product of the numbers in its key derivation's parameters.
fn is_costly(der: &[u8]) -> bool {
    let cost = || {
        let mut fields: Vec<AnyRef<'_>> = Vec::from_der(der).ok()?;
        for index in [0, 1, 0, 1] {
            fields = fields.get(index)?.decode_as().ok()?;
        }
        let numbers = fields.iter().filter_map(|field| field.decode_as::<u64>().ok());
        Some(numbers.fold(1, u64::saturating_mul))
    };
    cost().is_none_or(|cost| cost > 1000)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut script = Script(input);
    let (files, options) = (script.pick(&*FILES), script.byte());
    let scheme = (options & 1 != 0).then(|| script.pick(&*SPECIMENS).key.scheme());
    let mut file = Vec::new();
    for _ in 0..=options >> 7 {
        let (label, binary) = script.pick(files);
        let binary = script.edit(binary);
        file.extend(match options & 6 {
            0 => binary,
            4 => {
                let digits = script.pick(&[Digits::Hex, Digits::Base64]);
                script.edit(&digits.encode(&binary))
            }
            _ => {
                let text = pem::encode_string(label, pem::LineEnding::LF, &binary);
                script.edit(text.unwrap_or_default().as_bytes())
            }
        });
    }

    let identity = keyfile::identify(&file).map_err(|error| error.to_string());
    let _ = keyfile::decode_statement(&file);
    let is_private = keyfile::holds_private_key(&file);
    if let Ok(signature) = keyfile::decode_signature(&file) {
        for (scheme, form) in keyfile::signature_schemes(&signature) {
            assert_eq!(lanner::forms::detect(scheme, &signature), Ok(form));
        }
    }
    if let Ok(key) = keyfile::decode_verifying_key(&file, scheme).map_err(|error| error.to_string())
    {
        let written = keyfile::encode_verifying_key(&key, Encoding::Pem).unwrap();
        assert_eq!(keyfile::decode_verifying_key(&written, None).unwrap(), key);
    }
    let password = (!is_costly(&file)).then_some(PASSWORD);
    if let Ok(key) = keyfile::decode_signing_key(&file, scheme, password).map_err(|e| e.to_string())
    {
        assert!(is_private || identity.is_err(), "a private key is not known for one");
        let written = keyfile::encode_signing_key(&key, Format::default()).unwrap();
        let again = keyfile::decode_signing_key(&written, None, None).unwrap();
        assert_eq!((again.scheme(), again.as_bytes()), (key.scheme(), key.as_bytes()));
    }
});
