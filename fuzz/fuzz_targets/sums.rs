//! The command's reader of `SHA256SUMS`, on lists with a good signature: no panic, and no list
//! passes that lacks a file's digest or names a file outside the folder.

#![no_main]

use std::fs;
use std::sync::LazyLock;

use lanner::keyfile::{self, Encoding, Overwrite};
use lanner_fuzz::{SPECIMENS, Script};
use tempfile::TempDir;

/// Of an empty file. `%` stands for it in the lists.
const DIGEST: &str = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

/// With whether each passes.
const LISTS: [(&str, bool); 6] = [
    ("%  a\n\\%  sub/b\\n\\\\\n", true),
    ("\u{feff}# list\r\n% *./a\r\n\r\n\\% *sub//b\\n\\\\\r\n", true),
    ("SHA256 (a) = %\n\\SHA2-256(sub/b\\n\\\\)= %", true),
    ("% a\n\\% sub/b\\n\\\\\n% a\n", true),
    ("%  a\n\\%  sub/b\\n\\\\\n%  sub/../../outside\n", false),
    ("%  a\n", false),
];

static SANDBOX: LazyLock<TempDir> = LazyLock::new(|| {
    let sandbox = TempDir::new().unwrap();
    fs::create_dir_all(sandbox.path().join("release/sub")).unwrap();
    for name in ["outside", "release/a", "release/sub/b\n\\"] {
        fs::write(sandbox.path().join(name), "").unwrap();
    }
    let (path, key) = (sandbox.path().join("key"), SPECIMENS[0].key.verifying_key());
    keyfile::save_verifying_key(path, key, Encoding::Pem, Overwrite::Refuse).unwrap();
    sandbox
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut script = Script(input);
    let &(template, passes) = script.pick(&LISTS);
    let edited = script.edit(template.as_bytes());
    let list = script.edit(&Vec::from_iter(edited.split(|&it| it == b'%')).join(DIGEST.as_bytes()));

    let path = |name| SANDBOX.path().join(name).into_os_string().into_string().unwrap();
    let signature = lanner::ssh::sign(&SPECIMENS[0].key, "file", &list).unwrap();
    fs::write(path("release/SHA256SUMS"), &list).unwrap();
    fs::write(path("release/SHA256SUMS.sig"), signature).unwrap();
    let (key, release) = (path("key"), path("release"));
    let passed =
        lanner_cli::run(["lanner", "-q", "verify", "-j1", "-p", &key, "--sums", &release]) == 0;

    if list == template.replace('%', DIGEST).as_bytes() {
        assert_eq!(passed, passes);
    }
    if passed {
        let text = String::from_utf8_lossy(&lanner::text::to_utf8(&list)).to_lowercase();
        let lines = Vec::from_iter(text.split('\n').filter(|it| !it.trim_start().starts_with('#')));
        assert!(lines.iter().filter(|line| line.contains(DIGEST)).count() >= 2);
        assert!(!lines.iter().any(|line| line.contains("outside")));
    }
});
