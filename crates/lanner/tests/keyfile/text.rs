//! PEM, hex and base64 as editors, mail and other systems leave it.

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
    files.push([pem.as_bytes(), b"\0"].concat());
    files.extend(utf16(&format!("Ключ 🔑\r\n{}", pem.replace('\n', "\r\n"))));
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
fn utf16_without_its_mark_is_named_and_still_guarded() {
    let text = pem(private_file(&key(Scheme::Falcon512, 1), Layout::Oqs, Encoding::Pem));
    for file in utf16(&text) {
        assert_refused(decode_signing_key(&file[2..], None, None), "UTF-16 with a byte-order mark");
        assert!(keyfile::holds_private_key(&file) && keyfile::holds_private_key(&file[2..]));
    }
}

#[test]
fn keys_and_signatures_are_read_from_hex_and_base64() {
    for scheme in [Scheme::Falcon512, Scheme::Falcon1024, Scheme::OnlineFalcon512] {
        let key = key(scheme, 1);
        let (public, signature) = (key.verifying_key(), key.sign(b"text").unwrap());
        for encoding in [Encoding::Raw, Encoding::Der] {
            let named = (encoding == Encoding::Raw).then_some(scheme);
            for file in spellings(&private_file(&key, Layout::Oqs, encoding)) {
                let read = decode_signing_key(&file, named, None).unwrap();
                assert_eq!(read.as_bytes(), key.as_bytes());
                assert!(keyfile::holds_private_key(&file));
            }
            for file in spellings(&public_file(&key, encoding)) {
                assert_eq!(&decode_verifying_key(&file, named).unwrap(), public);
                let identity = keyfile::identify(&file).unwrap();
                assert!(identity.encoding == encoding && identity.digits.is_some());
            }
        }
        for file in spellings(&signature) {
            assert_eq!(keyfile::decode_signature(&file).unwrap(), signature);
            assert_eq!(keyfile::decode_signature_for(&file, public).unwrap(), signature);
        }
    }
}

#[test]
fn text_as_long_as_a_raw_key_is_still_text() {
    let key = key(Scheme::Falcon512, 1);
    let file = hex::encode_upper(&key.verifying_key().as_bytes()[1..]) + "\n";
    assert_eq!(file.len(), Scheme::Falcon1024.public_key_len());
    let read = |scheme| decode_verifying_key(file.as_bytes(), scheme);
    assert_eq!(&read(Some(Scheme::Falcon512)).unwrap(), key.verifying_key());
    assert!(matches!(read(None), Err(Error::SchemeNeeded)));
    assert_refused(read(Some(Scheme::Falcon1024)), "896 bytes");
}

#[test]
fn a_raw_key_that_starts_like_a_byte_order_mark_is_still_raw() {
    for mark in [&b"\xff\xfe"[..], b"\xfe\xff", b"\xef\xbb\xbf"] {
        // In UTF-16, these bytes are no control characters.
        let mut headerless = vec![1; Scheme::Falcon512.private_key_len() - 1];
        headerless[..mark.len()].copy_from_slice(mark);
        assert!(keyfile::holds_private_key(&headerless));
    }
}

#[test]
fn text_that_is_not_one_whole_value_is_refused_and_never_misread() {
    let key = key(Scheme::Falcon512, 1);
    let hex = hex::encode(key.verifying_key().as_bytes());
    for (file, cause) in [
        (hex[1..].into(), "not one whole value"),
        (hex[..1000].into(), "as hex it is 500 bytes"),
        (format!("{hex}\n{hex}{hex}\n"), "other text with it"),
        (format!("Alice's key\n{hex}\n"), "start a title with #"),
        ("# nothing\n".into(), "not one whole value"),
    ] {
        assert_refused(decode_verifying_key(file.as_bytes(), Some(Scheme::Falcon512)), cause);
    }
}

#[test]
fn digits_of_every_length_are_read_back() {
    use lanner::text::{Digits, from_digits};

    for len in 1..100 {
        let bytes: Vec<u8> = (0..len).map(|i: u8| i.wrapping_mul(97) ^ 0xfb).collect();
        for digits in [Digits::Hex, Digits::Base64] {
            assert_eq!(from_digits(&digits.encode(&bytes)), Some((digits, bytes.clone().into())));
        }
    }
    for text in ["", " \n", "0x", "abc", "QQ=", "QQ==QQ==", "Q", "ab\0cd", "é"] {
        assert_eq!(from_digits(text.as_bytes()), None, "{text:?}");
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
        ("ssh-ed25519 AAAA".into(), "another SSH key type"),
        ("Dear Bob,".into(), "no -----BEGIN line"),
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
