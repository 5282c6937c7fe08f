//! Seed files.

use lanner::keyfile::{Error, MAX_FILE_LEN, decode_seed};
use sha2::{Digest, Sha256};

use super::*;

#[test]
fn a_seed_is_the_same_in_binary_hex_and_base64() {
    let seed = Sha256::digest("seed");
    for file in spellings(&seed).into_iter().chain([seed.to_vec()]) {
        assert_eq!(decode_seed(&file).unwrap()[..], seed[..], "{:?}", file.escape_ascii());
    }
}

#[test]
fn binary_seeds_are_never_taken_for_text() {
    let random = (0..20_000_u32).map(|index| <[u8; 32]>::from(Sha256::digest(index.to_le_bytes())));
    for seed in random.chain([0, 7, b'\t', b'\n', 0x80, 0xff].map(|byte| [byte; 32])) {
        for start in [&b""[..], b"\xff\xfe", b"\xfe\xff"] {
            let seed = [start, &seed[start.len()..]].concat();
            assert_eq!(*decode_seed(&seed).unwrap(), seed);
        }
    }
}

#[test]
fn thirty_two_characters_are_refused_with_the_way_to_the_same_key() {
    for text in [
        "correct horse battery staple 123",
        "000102030405060708090a0b0c0d0e0f",
        "correct horse battery staple 1\r\n",
        "sésame, ouvre-toi ! 芝麻 🔑",
    ] {
        assert_eq!(text.len(), 32);
        assert_refused(decode_seed(text.as_bytes()), "od -An -v -tx1");
        let advised = hex::encode(text);
        assert_eq!(*decode_seed(advised.as_bytes()).unwrap(), text.as_bytes());
    }
    let half = "000102030405060708090a0b0c0d0e0f\r\n";
    for file in [utf16(half), utf16("thirteen long\r\n")].concat().into_iter().chain([half.into()])
    {
        assert!(matches!(decode_seed(&file), Err(Error::SeedIsText)));
    }
}

#[test]
fn other_mistakes_are_named() {
    // Without its spaces, this is 32 bytes in base64.
    let words = "correct horse battery staple and seven more wordss";
    assert_eq!(lanner::text::from_digits(words.as_bytes()).unwrap().1.len(), 32);
    for text in [words, "hunter2!", &"a".repeat(63)] {
        assert!(matches!(decode_seed(text.as_bytes()), Err(Error::NoSeed)));
    }
    assert!(matches!(decode_seed(b"\n"), Err(Error::Empty)));
    assert!(matches!(decode_seed(&vec![b'0'; MAX_FILE_LEN + 2]), Err(Error::TooLarge)));
    let wallet = decode_seed(hex::encode([1; 64]).as_bytes()).unwrap();
    let error = SigningKey::from_seed(Scheme::Falcon512, &wallet).unwrap_err();
    assert!(error.to_string().contains("32 bytes, not 64"));
}
