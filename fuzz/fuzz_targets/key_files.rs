//! The readers of key and signature files: no panic, and what is read survives being written again.

#![no_main]

use std::sync::LazyLock;

use lanner::keyfile::{
    self, Encoding, Format, Layout,
    pkcs8::{
        EncryptedPrivateKeyInfoRef,
        der::{Decode, Encode, asn1::OctetStringRef, pem},
        pkcs5::pbes2,
    },
};
use lanner_fuzz::{SPECIMENS, Script};

const PASSWORD: &[u8] = b"password";

/// Encrypted at a cost that a fuzzer can afford.
fn sealed(der: &[u8]) -> Vec<u8> {
    let parameters = pbes2::Parameters {
        kdf: pbes2::Pbkdf2Params::hmac_sha256(1, &[0; 16]).unwrap().into(),
        encryption: pbes2::EncryptionScheme::Aes256Cbc { iv: [0; 16] },
    };
    let encrypted = parameters.encrypt(PASSWORD, der).unwrap();
    let encrypted_data = OctetStringRef::new(&encrypted).unwrap();
    let info =
        EncryptedPrivateKeyInfoRef { encryption_algorithm: parameters.into(), encrypted_data };
    info.to_der().unwrap()
}

/// An X.509 certificate with nothing in it but the key.
fn certificate(public_key: &[u8]) -> Vec<u8> {
    let sequence = |body: &[u8]| [&[0x30, 0x82], &(body.len() as u16).to_be_bytes(), body].concat();
    let before_key = b"\xa0\x03\x02\x01\x02\x02\x01\x01\x30\0\x30\0\x30\0\x30\0";
    sequence(&[&sequence(&[before_key, public_key].concat()), &b"\x30\0\x03\x01\0"[..]].concat())
}

/// A valid file in binary, after its PEM label.
type Sample = (&'static str, Vec<u8>);

/// The samples of each scheme.
static FILES: LazyLock<[Vec<Sample>; 7]> = LazyLock::new(|| {
    SPECIMENS.each_ref().map(|specimen| {
        let (key, encoding) = (&specimen.key, Encoding::Der);
        let public = keyfile::encode_verifying_key(key.verifying_key(), encoding).unwrap();
        let mut files = vec![
            ("LANNER SIGNATURE", specimen.signatures[0].clone()),
            ("PUBLIC KEY", key.verifying_key().as_bytes().to_vec()),
            ("PRIVATE KEY", key.as_bytes().to_vec()),
            ("CERTIFICATE", certificate(&public)),
            ("PUBLIC KEY", public),
        ];
        for layout in [Layout::Oqs, Layout::OqsPrivateOnly, Layout::BouncyCastle, Layout::Bare] {
            if let Ok(der) = keyfile::encode_signing_key(key, Format { layout, encoding }) {
                files.extend([
                    ("ENCRYPTED PRIVATE KEY", sealed(&der)),
                    ("PRIVATE KEY", der.to_vec()),
                ]);
            }
        }
        files
    })
});

/// Whether a file may ask for seconds of key stretching, which is allowed but would stall the run.
fn is_costly(der: &[u8]) -> bool {
    !EncryptedPrivateKeyInfoRef::from_der(der).is_ok_and(|info| {
        let pbkdf2 = info.encryption_algorithm.pbes2().and_then(|scheme| scheme.kdf.pbkdf2());
        pbkdf2.is_some_and(|pbkdf2| pbkdf2.iteration_count < 200)
    })
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut script = Script(input);
    let (files, options) = (script.pick(&*FILES), script.byte());
    let scheme = (options & 1 != 0).then(|| script.pick(&*SPECIMENS).key.scheme());
    let mut file = Vec::new();
    for _ in 0..=options >> 7 {
        let (label, binary) = script.pick(files);
        let binary = script.edit(binary);
        file.extend(match options & 2 {
            0 => binary,
            _ => {
                let text = pem::encode_string(label, pem::LineEnding::LF, &binary);
                script.edit(text.unwrap_or_default().as_bytes())
            }
        });
    }

    let identity = keyfile::identify(&file).map_err(|error| error.to_string());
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
