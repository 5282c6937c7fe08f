//! PEM as editors, mail and other systems leave it.

use lanner::keyfile::{Error, MAX_FILE_LEN, decode_signing_key, decode_verifying_key};

use super::*;

fn pem(file: Vec<u8>) -> String {
    String::from_utf8(file).unwrap()
}

fn rewrapped(pem: &str, width: usize) -> String {
    let lines: Vec<&str> = pem.lines().collect();
    let body = lines[1..lines.len() - 1].concat();
    let body: Vec<_> = body.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
    format!("{}\n{}\n{}\n", lines[0], body.join("\n"), lines[lines.len() - 1])
}

fn untidy(pem: &str) -> Vec<Vec<u8>> {
    let mut files = Vec::from(
        [
            pem.replace('\n', "\r\n"),
            pem.replace('\n', "\r"),
            pem.replace('\n', "\n\n"),
            pem.replace('\n', " \t\n"),
            pem.replace('\n', "\n    "),
            pem.replace('\n', " "),
            format!("\u{feff}{pem}"),
            format!("0 comments: Zoë's key\n-----\n\n{pem}\nRegards\n"),
            pem.trim_end().into(),
            rewrapped(pem, 76),
            rewrapped(pem, 63),
            rewrapped(pem, 9999),
        ]
        .map(String::into_bytes),
    );
    files.push([b"Zo\xeb's key, in Latin-1\n", pem.as_bytes()].concat());
    files
}

#[test]
fn untidy_files_give_the_same_contents() {
    let key = key(Scheme::Falcon512, 1);
    for file in untidy(&pem(private_file(&key, Layout::Oqs, Encoding::Pem))) {
        assert_eq!(decode_signing_key(&file, None, None).unwrap().as_bytes(), key.as_bytes());
    }
    for file in untidy(&pem(public_file(&key, Encoding::Pem))) {
        let read = decode_verifying_key(&file, None).unwrap();
        assert_eq!(read.as_bytes(), key.verifying_key().as_bytes());
    }
    let signature = key.sign(b"text").unwrap();
    for file in untidy(&keyfile::armor_signature(&signature).unwrap()) {
        assert_eq!(keyfile::decode_signature(&file).unwrap(), signature);
    }
}

#[test]
fn utf16_is_named() {
    let text = pem(private_file(&key(Scheme::Falcon512, 1), Layout::Oqs, Encoding::Pem));
    for text in [format!("\u{feff}{text}"), text] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let file: Vec<u8> = text.encode_utf16().flat_map(order).collect();
            assert_refused(decode_signing_key(&file, None, None), "UTF-16");
            assert_refused(keyfile::decode_signature(&file), "UTF-16");
            assert!(keyfile::holds_private_key(&file));
        }
    }
}

#[test]
fn a_bundle_gives_the_kind_asked_for_unless_it_has_two() {
    let (key, other) = (key(Scheme::Falcon512, 1), key(Scheme::Falcon512, 2));
    let public = public_file(&key, Encoding::Pem);
    let both = [public.clone(), private_file(&key, Layout::Oqs, Encoding::Pem)].concat();
    assert_eq!(decode_signing_key(&both, None, None).unwrap().as_bytes(), key.as_bytes());
    assert!(decode_verifying_key(&both, None).is_ok());
    assert!(keyfile::identify(&both).unwrap().bundled);
    let two = [public, public_file(&other, Encoding::Pem)].concat();
    assert_refused(decode_verifying_key(&two, None), "more than one public key");
}

#[test]
fn damage_is_named() {
    let text = pem(public_file(&key(Scheme::Falcon512, 1), Encoding::Pem));
    for (file, cause) in [
        (text[..500].into(), "no END line"),
        (text.replace("END PUBLIC", "END PRIVATE"), "does not match"),
        (text.replacen("KEY-----", "KEY", 1), "five dashes"),
        (text.replacen('M', "*", 1), "not base64"),
        (text.replace("PUBLIC KEY", "PGP MESSAGE"), "PGP MESSAGE"),
        (" \n".into(), "empty"),
        ("ssh-ed25519 AAAA".into(), "no -----BEGIN line"),
    ] {
        assert_refused(decode_verifying_key(file.as_bytes(), None), cause);
    }
}

#[test]
fn the_limit_is_one_mebibyte_even_for_an_endless_stream() {
    let mut file = public_file(&key(Scheme::Falcon512, 1), Encoding::Pem);
    file.resize(MAX_FILE_LEN, b'\n');
    let stored = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&stored, &file).unwrap();
    assert!(keyfile::load_verifying_key(&stored, None).is_ok());
    file.push(b'\n');
    assert!(matches!(decode_verifying_key(&file, None), Err(Error::TooLarge)));
    #[cfg(unix)]
    assert!(matches!(keyfile::read("/dev/zero"), Err(Error::TooLarge)));
}
