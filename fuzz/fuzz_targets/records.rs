//! The command's reader of CSV and JSON records: no panic, line ends never change the outcome,
//! and a CSV file that passes has only valid records when the `csv` crate reads it whole.

#![no_main]

use std::sync::LazyLock;

use lanner::Scheme;
use lanner::batch::{Encoding, Item, Key, Rules, Threads};
use lanner_fuzz::{MESSAGE, SPECIMENS, Script};
use tempfile::NamedTempFile;

const LAYOUTS: [&str; 8] = [
    "K;M;S\nK;M;S;\n",
    "a title\n\npublic_key,message,signature\nK,M,S\n",
    "\u{feff}\"Signature\";note;Public Key;MESSAGE\n\"S\";\"a \"\"b\"\"\"; K ;0xM\n",
    "message\tsignature\tpublicKey\nM\tS\tK\n\t\t\nmessage\tsignature\tpublicKey\n",
    "{\"public_key\": \"K\", \"message\": \"M\", \"signature\": \"S\", \"more\": [1]}\n",
    "[\n {\"public_key\": \"\\\\xK\", \"id\": {\"a\": \"]\\\"\"},\n\"message\": \"M\", \"signature\": \"S\"}\n]",
    "id,public_key,message,signature\n\"a\n\"\"b\",K,\"M\n\",S\n5\" c,K,M,S\n",
    "K|M|S\n",
];

const OPTIONS: [&[&str]; 4] = [
    &["-e", "hex"],
    &["-e", "base64"],
    &["-e", "base64url", "--json"],
    &["-e", "hex", "--message-encoding", "text", "--id-field", "id"],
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

fn exit_status(text: &[u8], options: &[&str]) -> u8 {
    static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());
    std::fs::write(FILE.path(), text).unwrap();
    let path = FILE.path().to_str().unwrap();
    lanner_cli::run([&["lanner", "-q", "verify-batch", "--threads=1", path], options].concat())
}

/// The command shows the parser a few bytes of each row. Here it is shown them all.
fn assert_all_rows_valid(text: &[u8]) {
    let rules =
        Rules { key: Encoding::Hex, message: Encoding::Hex, signature: Encoding::Hex, form: None };
    for row in csv::ReaderBuilder::new().flexible(true).from_reader(text).byte_records() {
        let row = row.unwrap();
        let is_blank = row.iter().all(|cell| cell.trim_ascii().is_empty());
        if is_blank || row.get(2).is_some_and(|cell| cell.to_ascii_lowercase().contains(&b'g')) {
            // Blank, or the header again: no hex has a g, as "message" does.
            assert!(is_blank || row[1].iter().filter(|byte| byte.is_ascii_hexdigit()).count() < 9);
            continue;
        }
        assert_eq!(row.len(), 4);
        let key = Key::Encoded(Scheme::Falcon512, &row[1]);
        let item = Item { key, message: &row[2], signature: &row[3] };
        assert_eq!(rules.verify(&[item], Threads::ONE).unwrap(), [Ok(())]);
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut script = Script(input);
    let (layout, options) = (script.pick(&LAYOUTS), *script.pick(&OPTIONS));
    let edited = script.edit(layout.as_bytes());
    let text = script.edit(&expand(&edited));
    let status = exit_status(&text, options);
    if options == OPTIONS[0] && text == expand(layout.as_bytes()) {
        assert_eq!(status, 0);
    }
    if options == OPTIONS[0]
        && status == 0
        && text.starts_with(b"id,public_key,message,signature\n")
    {
        assert_all_rows_valid(&text);
    }
    // A line end within a text message is part of it, and zero bytes may mean UTF-16 or binary.
    if !options.contains(&"text") && !text.contains(&0) {
        let lines: Vec<_> = text.split(|&byte| byte == b'\n').collect();
        assert_eq!(exit_status(&lines.join(&b"\r\n"[..]), options) == 0, status == 0);
    }
});
