//! The command's reader of CSV and JSON records: no panic, and line ends never change the outcome.

#![no_main]

use std::sync::LazyLock;

use lanner_fuzz::{MESSAGE, SPECIMENS, Script};
use tempfile::NamedTempFile;

const LAYOUTS: [&str; 5] = [
    "K,M,S\nK;M;S\n",
    "a title\n\npublic_key,message,signature\nK,M,S\n",
    "\u{feff}\"Signature\";note;Public Key;MESSAGE\n\"S\";\"a \"\"b\"\"\"; K ;0xM\n",
    "message\tsignature\tpublicKey\nM\tS\tK\n\t\t\nmessage\tsignature\tpublicKey\n",
    "{\"public_key\": \"K\", \"message\": \"M\", \"signature\": \"S\", \"more\": [1]}\n",
];

/// Puts valid fields in place of the letters that stand alone, so that edits land on the syntax.
fn expand(layout: &[u8]) -> Vec<u8> {
    let specimen = &SPECIMENS[0];
    let mut text = Vec::new();
    for (i, &byte) in layout.iter().enumerate() {
        let stands_alone = !layout.get(i + 1).is_some_and(u8::is_ascii_alphabetic);
        match byte {
            b'K' if stands_alone => {
                text.extend(hex::encode(specimen.key.verifying_key().as_bytes()).bytes());
            }
            b'M' if stands_alone => text.extend(hex::encode(MESSAGE).bytes()),
            b'S' if stands_alone => text.extend(hex::encode(&specimen.signatures[0]).bytes()),
            _ => text.push(byte),
        }
        if text.len() > 1 << 19 {
            break;
        }
    }
    text
}

fn exit_status(text: &[u8], encoding: &str) -> u8 {
    static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());
    std::fs::write(FILE.path(), text).unwrap();
    let path = FILE.path().to_str().unwrap();
    lanner_cli::run(["lanner", "-q", "verify-batch", "--threads=1", "-e", encoding, path])
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut script = Script(input);
    let (layout, encoding) = (script.pick(&LAYOUTS), script.pick(&["hex", "base64", "base64url"]));
    let edited = script.edit(layout.as_bytes());
    let text = script.edit(&expand(&edited));
    let status = exit_status(&text, encoding);
    if *encoding == "hex" && text == expand(layout.as_bytes()) {
        assert_eq!(status, 0);
    }
    let lines: Vec<_> = text.split(|&byte| byte == b'\n').collect();
    assert_eq!(exit_status(&lines.join(&b"\r\n"[..]), encoding), status);
});
