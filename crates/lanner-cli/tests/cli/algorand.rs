//! Algorand accounts, and their signatures.

use super::*;

pub const ADDRESS: &str = "UGEDBJQD4LZF6OMFQDQ3BLY6CRX36Y75AZPDKJ3TTRU4TOGJ36EL34CWRI";
const RESTORE: &str = "keygen --no-password --force -o a --mnemonic-file words";

pub fn words() -> String {
    "abandon ".repeat(24) + "invest"
}

fn restored() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("words", words());
    sandbox.write("m", "TX");
    sandbox.run(RESTORE).exits(0, ADDRESS);
    sandbox
}

#[test]
fn a_mnemonic_restores_its_account_however_it_was_saved() {
    let sandbox = restored();
    assert_eq!(sandbox.inspect("a.pub")["address"], ADDRESS);
    assert_eq!(sandbox.inspect("a.key")["scheme"], "algorand-falcon-1024");
    let utf16 = "\u{feff}".to_owned() + &words() + "\r\n";
    let utf16 = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let column = format!("\u{feff}\r\n{}\r\n\r\n", words().to_uppercase().replace(' ', "\r\n"));
    for file in [utf16, column.into_bytes()] {
        sandbox.write("words", file);
        sandbox.run(RESTORE).exits(0, ADDRESS);
    }
    sandbox.pipe(&RESTORE.replace("words", "-"), words().as_bytes()).exits(0, ADDRESS);
}

#[test]
fn a_bad_mnemonic_is_refused_without_printing_a_word() {
    let sandbox = Sandbox::new();
    let refused = |outcome: Outcome, cause| {
        let said = outcome.exits(2, cause).stderr;
        assert!(!said.contains("aband") && !said.contains("invest"), "{said}");
    };
    sandbox.write("words", words().replacen("abandon abandon", "abandon abandom", 1));
    refused(sandbox.run(RESTORE), "word 2 ");
    refused(sandbox.run(&format!("keygen -o a --mnemonic {}", words())), "never an argument");
    let mut quoted = sandbox.command(&[], "keygen -o a --mnemonic-file");
    quoted.arg(words());
    refused(Outcome::of(quoted, b""), "never an argument");
    sandbox.write("words", words());
    refused(sandbox.run(&format!("{RESTORE} --scheme falcon-1024")), "algorand-falcon-1024");
    assert_eq!(sandbox.names(), ["words"]);
}

#[test]
fn a_seed_file_may_be_longer_than_32_bytes_but_not_shorter() {
    let sandbox = Sandbox::new();
    let keygen = "keygen --no-password -o a --scheme algorand-falcon-1024 --seed-file seed";
    sandbox.write("seed", [1; 31]);
    sandbox.run(keygen).exits(2, "32 bytes");
    sandbox.write("seed", [1; 48]);
    sandbox.ok(keygen);
}

#[test]
fn signatures_repeat_convert_and_are_named_under_another_scheme() {
    let sandbox = restored();
    sandbox.ok("sign -k a.key m");
    sandbox.ok("verify -p a.pub m");
    let signature = sandbox.read("m.sig");
    assert_eq!(sandbox.pipe("sign -k a.key - -o -", b"TX").stdout, signature);
    assert_eq!(sandbox.inspect("m.sig")["salt_version"], 0);
    sandbox.run("sign -k a.key --form padded -o padded m").exits(2, "no such signature form");

    sandbox.ok("convert m.sig --form constant-time -o ct");
    assert_eq!(sandbox.read("ct").len(), 1538);
    sandbox.ok("convert ct --to-scheme falcon-1024 --form compressed -o plain");
    assert_eq!(sandbox.ok("convert plain --to-scheme algorand-falcon-1024").stdout, signature);

    sandbox.ok("pubkey a.pub --encoding raw -o raw");
    sandbox.ok("verify -p raw --scheme falcon-1024 -s plain m");
    sandbox
        .run("verify -p raw --scheme falcon-1024 m")
        .exits(1, "signature of algorand-falcon-1024");
    sandbox.run("verify -p a.pub -s plain m").exits(1, "not of algorand-falcon-1024");
}

#[test]
fn large_files_signed_together_get_the_signatures_that_each_gets_alone() {
    let (sandbox, key) = (restored(), lanner::algorand::key_from_mnemonic(words()).unwrap());
    let files = ["f", "g", "h", "i"].map(|name| (name, name.repeat(1 << 20)));
    files.iter().for_each(|(name, contents)| sandbox.write(name, contents));
    sandbox.ok("sign -k a.key -j1 f g h i");
    for (name, contents) in files {
        assert_eq!(sandbox.read(&format!("{name}.sig")), key.sign(contents.as_bytes()).unwrap());
    }
}
