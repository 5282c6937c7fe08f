//! Mnemonics, and Algorand's signatures on their way to ordinary Falcon and back.

#![no_main]

use lanner::{
    Error, Scheme,
    algorand::{self, SCHEME},
    forms,
};
use lanner_fuzz::{MESSAGE, SPECIMENS, Script};

fn mnemonic(script: &mut Script) {
    let text = script.edit(("abandon ".repeat(24) + "invest").as_bytes());
    match algorand::key_from_mnemonic(&text) {
        Ok(_) => {
            let words = text.split(|byte| !byte.is_ascii_alphabetic());
            assert_eq!(words.filter(|word| !word.is_empty()).count(), 25);
        }
        Err(error) => assert!(matches!(error, Error::InvalidMnemonic(_))),
    }
}

fn signature(script: &mut Script) {
    let specimen = SPECIMENS.iter().find(|it| it.key.scheme() == SCHEME).unwrap();
    let (public, valid) = (specimen.key.verifying_key(), &specimen.signatures[0]);
    let form = script.pick(&[lanner::Form::Compressed, lanner::Form::ConstantTime]);
    let valid = forms::convert(SCHEME, valid, *form).unwrap();

    let signature = script.edit(&valid);
    let version = algorand::salt_version(&signature);
    if let Ok(plain) = algorand::to_falcon(&signature) {
        assert_eq!(version, Ok(plain[1]));
        assert_eq!(algorand::from_falcon(&plain).as_ref(), Ok(&signature));
        let verdict = lanner::verify(Scheme::Falcon1024, public.as_bytes(), MESSAGE, &plain);
        assert_eq!(verdict.is_ok(), public.verify(MESSAGE, &signature).is_ok());
    } else {
        assert!(public.verify(MESSAGE, &signature).is_err());
    }
    if let Ok(short) = algorand::from_falcon(&script.edit(&algorand::to_falcon(&valid).unwrap())) {
        forms::detect(SCHEME, &short).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let script = &mut Script(input);
    if script.byte().is_multiple_of(8) { mnemonic(script) } else { signature(script) }
});
