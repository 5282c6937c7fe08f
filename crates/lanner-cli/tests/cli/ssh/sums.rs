//! `--sums`, beside `sha256sum`.

use std::ffi::OsStr;
use std::os::unix::{ffi::OsStrExt, fs::symlink};

use super::*;

const ODD_NAMES: [&[u8]; 15] = [
    b"-",
    b"--help",
    b" leading",
    b"trailing ",
    b"*star",
    b"#hash",
    b".hidden",
    b"back\\slash\\n",
    b"line\nfeed",
    b"return\r",
    b"tab\t\x1b[31m",
    b"a (1) = b",
    b"caf\xe9",
    "日本語".as_bytes(),
    b"sub/SHA256SUMS",
];

const VERIFY: &str = "verify -p a.pub --sums r";

/// With the folder `r`, not yet signed.
fn release() -> Sandbox {
    let s = Sandbox::with_key("");
    fs::create_dir_all(s.path("r/sub/empty")).unwrap();
    s.write("r/app-1.0", "one");
    s.write("r/sub/notes", "");
    s
}

fn with_odd_names() -> Sandbox {
    let s = release();
    for name in ODD_NAMES {
        fs::write(s.path("r").join(OsStr::from_bytes(name)), name).unwrap();
    }
    s
}

fn shell(s: &Sandbox, script: &str) -> Outcome {
    Outcome::of(s.program("sh", &["-c", &format!("cd r && {script}")]), b"")
}

fn sign_list(s: &Sandbox, list: impl AsRef<[u8]>) {
    s.write("r/SHA256SUMS", list);
    s.ok("sign -k a.key -n file r/SHA256SUMS");
}

/// The reason for each file that fails.
fn failures(s: &Sandbox) -> Vec<String> {
    let results = s.run(&format!("{VERIFY} --json")).exits(1, "").json();
    let describe =
        |it: &Value| Some(format!("{} {}", it["reason"].as_str()?, it["file"].as_str()?));
    results.iter().filter_map(describe).collect()
}

#[test]
fn sha256sum_accepts_the_list() {
    let s = with_odd_names();
    // On each side of the read buffer's length.
    for len in [(128 << 10) - 1, 128 << 10, (128 << 10) + 1, 1 << 20] {
        s.write(&format!("r/{len}"), Vec::from_iter((0..len).map(|i| (i % 251) as u8)));
    }
    symlink("../app-1.0", s.path("r/sub/latest")).unwrap();
    s.run("sign -k a.key --sums r").exits(0, "22 files");
    let checked = shell(&s, "sha256sum --strict -c SHA256SUMS").exits(0, "");
    assert_eq!(checked.text().matches(": OK\n").count(), 22);
    s.run(VERIFY).exits(0, "22 files, signed by a.pub");
    s.ok("verify -p a.pub -n file r/SHA256SUMS");

    let list = s.read("r/SHA256SUMS");
    s.ok("sign -k a.key --sums r/ -j1");
    assert_eq!(s.read("r/SHA256SUMS"), list);
}

#[test]
fn changed_missing_and_unlisted_files_all_fail() {
    let s = release();
    (0..300).for_each(|i| s.write(&format!("r/sub/{i}"), i.to_string()));
    s.ok("sign -k a.key --sums r");
    fs::rename(s.path("r/app-1.0"), s.path("r/app-9.9")).unwrap();
    s.write("r/sub/299", "298");
    s.write("r/sub/empty/.new", "");
    symlink("sub", s.path("r/v2")).unwrap();
    let expected = [
        "missing r/app-1.0",
        "changed r/sub/299",
        "not-listed r/app-9.9",
        "not-listed r/sub/empty/.new",
        "not-listed r/v2",
    ];
    assert_eq!(failures(&s), expected);
    let outcome = s.run(VERIFY).exits(1, "r/app-9.9: not listed");
    assert!(outcome.stdout.is_empty());
}

#[test]
fn the_signature_is_checked_before_any_file() {
    let s = release();
    s.ok("keygen --no-password -o b");
    s.ok("sign -k a.key --sums r");
    s.write("r/app-1.0", "two");
    s.write("list", format!("alice valid-before=\"20200101\" {}", s.ssh_key("a")));
    let only = |arguments: &str, words| {
        assert_eq!(s.run(arguments).exits(1, words).stderr.lines().count(), 1);
    };
    only("verify -p b.pub --sums r", "unknown key");
    only("verify --signers list --sums r", "expired key");
    only("verify -p a.pub -n release --sums r", "another purpose");
    shell(&s, "sha256sum app-1.0 sub/notes > SHA256SUMS").exits(0, "");
    only(VERIFY, "changed content");
    fs::remove_file(s.path("r/SHA256SUMS.sig")).unwrap();
    s.run(VERIFY).exits(2, "SHA256SUMS.sig");
}

#[test]
fn other_tools_lists_are_read() {
    let s = with_odd_names();
    for style in ["--text", "--binary", "--tag"] {
        let all = format!("find . -type f ! -path './SHA256SUMS*' -exec sha256sum {style} {{}} +");
        let list = shell(&s, &all).exits(0, "").stdout;
        let crlf = Vec::from_iter(list.split(|&byte| byte == b'\n')).join(&b"\r\n"[..]);
        for list in [&list, &crlf, &[b"\xef\xbb\xbf# Release 1\n\n", list.trim_ascii()].concat()] {
            sign_list(&s, list);
            s.run(VERIFY).exits(0, "17 files");
        }
    }

    let s = release();
    let [a, b] = ["app-1.0", "sub/notes"]
        .map(|name| shell(&s, &format!("sha256sum {name}")).text()[..64].to_owned());
    for list in [
        format!("{a} app-1.0\n{b} sub/notes\n"),
        format!("SHA256(app-1.0)= {a}\nSHA2-256(sub/notes)= {b}\n"),
        format!("{}  app-1.0\n{b} *./sub//notes\n{a}  ./app-1.0", a.to_uppercase()),
    ] {
        sign_list(&s, list);
        s.run(VERIFY).exits(0, "2 files");
    }
    for (list, words) in [
        (format!("{a}  app-1.0\n{}  sub/notes\n", &b[1..]), "line 2"),
        (format!("{a}{a}  app-1.0\n"), "line 1"),
        (format!("\\{a}  app\\t\n"), "line 1"),
        (format!("{a}  app-1.0\n{b}  app-1.0\n"), "two different digests for app-1.0"),
        ("# nothing\n".into(), "no files"),
    ] {
        sign_list(&s, list);
        s.run(VERIFY).exits(2, words);
    }
}

#[test]
fn no_name_or_link_leads_outside() {
    let s = release();
    let digest = shell(&s, "sha256sum ../m").text()[..64].to_owned();
    let inside = shell(&s, "sha256sum app-1.0 sub/notes").text();
    let absolute = s.path("m").display().to_string();
    for (name, link) in [
        ("../m", None),
        ("sub/../../m", None),
        (&absolute, None),
        ("link", Some("../m")),
        ("link", Some(&absolute[..])),
        ("link/m", Some("..")),
    ] {
        if let Some(target) = link {
            symlink(target, s.path("r/link")).unwrap();
            s.run("sign -k a.key --sums r").exits(2, "r/link: it leads outside");
        }
        sign_list(&s, format!("{inside}{digest}  {name}\n"));
        // The digest is right, so only the refusal to look fails the check.
        shell(&s, "sha256sum -c SHA256SUMS").exits(0, "");
        assert!(failures(&s)[0].starts_with("outside "), "{name}");
        fs::remove_file(s.path("r/link")).ok();
    }

    for name in ["r/SHA256SUMS", "r/SHA256SUMS.sig"] {
        s.ok("sign -k a.key --sums r");
        fs::rename(s.path(name), s.path("moved")).unwrap();
        symlink("../moved", s.path(name)).unwrap();
        let before = s.read("moved");
        s.run(VERIFY).exits(2, "leads outside");
        s.run("sign -k a.key --sums r --force").exits(2, "link");
        assert_eq!(s.read("moved"), before);
        fs::remove_file(s.path(name)).unwrap();
    }
}

#[test]
fn a_link_to_a_folder_is_followed_only_where_the_list_goes_through_it() {
    let s = release();
    symlink("sub", s.path("r/latest")).unwrap();
    s.run("sign -k a.key --sums r").exits(2, "r/latest: it is not a regular file");
    sign_list(&s, shell(&s, "sha256sum app-1.0 sub/notes latest/notes").stdout);
    s.ok(VERIFY);
    symlink(".", s.path("r/sub/loop")).unwrap();
    assert_eq!(failures(&s), ["not-listed r/latest/loop", "not-listed r/sub/loop"]);
}

#[test]
fn a_pipe_is_refused_and_not_waited_for() {
    let s = release();
    s.ok("sign -k a.key --sums r");
    shell(&s, "rm sub/notes && mkfifo sub/notes").exits(0, "");
    assert_eq!(failures(&s), ["not-a-file r/sub/notes"]);
    let before = s.read("r/SHA256SUMS");
    s.run("sign -k a.key --sums r").exits(2, "not a regular file");
    assert_eq!(s.read("r/SHA256SUMS"), before);
}

#[test]
fn signing_loses_nothing_and_writes_no_list_that_cannot_verify() {
    let s = release();
    s.write("r/SHA256SUMS", "my notes");
    s.run("sign -k a.key --sums r").exits(2, "--force");
    assert_eq!(s.read("r/SHA256SUMS"), b"my notes");
    s.ok("sign -k a.key --sums r --force");
    s.run("sign -k a.key --sums r -o r/SHA256SUMS --force").exits(2, "the list itself");

    symlink("SHA256SUMS", s.path("r/CHECKSUMS")).unwrap();
    s.run("sign -k a.key --sums r").exits(2, "r/CHECKSUMS");
    s.run("sign -k a.key --sums r/sub/empty").exits(2, "no files");
    s.run("sign -k a.key --sums m").exits(2, "m: Not a directory");
}

#[test]
fn a_second_signature_can_stand_beside_ssh_keygens() {
    let s = release();
    s.ed25519_key();
    shell(&s, "sha256sum app-1.0 sub/notes > SHA256SUMS").exits(0, "");
    s.tool("ssh-keygen", "-Y sign -n file -f ed r/SHA256SUMS", b"").exits(0, "");
    s.run("sign -k a.key --sums r").exits(2, "no signature of Lanner's");
    for _ in 0..2 {
        s.ok("sign -k a.key --sums r -o r/SHA256SUMS.falcon");
        s.ok(&format!("{VERIFY} -s r/SHA256SUMS.falcon"));
    }
    let check = "-Y check-novalidate -n file -s r/SHA256SUMS.sig";
    s.tool("ssh-keygen", check, &s.read("r/SHA256SUMS")).exits(0, "Good");
}

#[test]
fn a_plain_signature_of_the_list_counts_as_that_of_a_file() {
    let s = release();
    s.ok("keygen --no-password --scheme solmae-512 -o b");
    s.ok("sign -k b.key --sums r");
    s.ok("verify -p b.pub r/SHA256SUMS");
    s.run("verify -p a.pub -p b.pub --sums r").exits(0, "signed by b.pub");
    s.run(VERIFY).exits(1, "");

    s.ok("sign -k a.key r/SHA256SUMS");
    s.run("verify -p a.pub -n file --sums r").exits(1, "not an SSH signature");
    for (options, status, words) in [
        ("", 0, "signed by alice"),
        ("namespaces=\"git\"", 1, "another purpose"),
        ("valid-before=\"20200101\"", 1, "expired key"),
    ] {
        s.write("list", format!("alice {options} {}", s.ssh_key("a")));
        s.run("verify --signers list --sums r").exits(status, words);
    }
}
