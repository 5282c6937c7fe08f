//! Repair of signatures, and the readers of text and seeds: no panic, and nothing is misread.

#![no_main]

use lanner::repair::{Origin, repair};
use lanner::text::{self, Digits};
use lanner::{Family, forms, keyfile};
use lanner_fuzz::{MESSAGE, SPECIMENS, Script};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut script = Script(input);
    let specimen = script.pick(&*SPECIMENS);
    let (key, scheme) = (specimen.key.verifying_key(), specimen.key.scheme());
    let signature = script.pick(&specimen.signatures);
    let shapes = [
        signature.clone(),
        forms::to_nist(scheme, signature, MESSAGE).unwrap_or_default(),
        [signature, MESSAGE].concat(),
        [&[signature[0] ^ 0x60], &signature[1..]].concat(),
        signature[1..33].to_vec(),
    ];
    let shape = script.pick(&shapes);
    let bytes = script.edit(shape);

    if let Ok(found) = repair(scheme, &bytes) {
        assert_eq!(forms::detect(scheme, &found.signature), Ok(found.form));
        if found.origin != Origin::Detached {
            assert_eq!(scheme.family(), Family::Falcon);
            assert!(key.verify(MESSAGE, &bytes).is_err(), "the verifier took a {}", found.origin);
        }
    }

    let digits = *script.pick(&[Digits::Hex, Digits::Base64]);
    let line = digits.encode(&bytes);
    if digits == Digits::Hex && !bytes.is_empty() {
        assert_eq!(text::from_digits(&line), Some((digits, bytes.clone().into())));
    }
    let utf16 = [0xff, 0xfe].into_iter().chain(line.iter().flat_map(|&byte| [byte, 0])).collect();
    let files = [bytes, line.to_vec(), utf16];
    assert_eq!(text::to_utf8(&files[2]), line);
    let file = script.pick(&files);
    let file = script.edit(file);

    if let Some((_, spelled)) = text::from_digits(&text::to_utf8(&file)) {
        assert!(!spelled.is_empty() && spelled.len() < file.len());
    }
    if let Ok(seed) = keyfile::decode_seed(&file) {
        assert!(file.len() != 32 || *seed == file, "a binary seed was changed");
    }
    match keyfile::decode_signature_for(&file, key) {
        Ok(signature) => assert_eq!(keyfile::decode_signature(&file).unwrap(), signature),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
