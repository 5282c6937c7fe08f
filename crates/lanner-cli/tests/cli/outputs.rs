//! What an output may replace, and what a write leaves behind.

#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

use super::*;

#[test]
fn a_signature_replaces_a_signature_or_an_empty_file_unasked() {
    let s = Sandbox::with_key("");
    s.write("notes", "precious");
    s.write("m.sig", "");
    s.ok("sign -k a.key m");
    s.ok("sign -k a.key m -o out");
    s.ok("sign -k a.key m -o out");
    s.run("sign -k a.key m -o notes").exits(2, "--force");
    s.run("sign -k a.key m -o ./m --force").exits(2, "not signed");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("notes", s.path("out.sig")).unwrap();
        s.run("sign -k a.key out").exits(2, "--force");
        s.limited("-f 0", "sign -k a.key m").exits(2, "m.sig: ");
    }
    s.ok("verify -p a.pub m");
    assert_eq!(s.read("notes"), b"precious");
    s.ok("sign -k a.key m -o notes --force");
}

#[cfg(target_os = "linux")]
#[test]
fn a_named_pipe_is_written_to_and_not_replaced() {
    let s = Sandbox::with_key("");
    rustix::fs::mkfifoat(rustix::fs::CWD, s.path("fifo"), rustix::fs::Mode::RWXU).unwrap();
    let mut signing = s.command(&[], "sign -k a.key m -o fifo").spawn().unwrap();
    s.ok("verify -p a.pub -s fifo m");
    assert!(signing.wait().unwrap().success() && !s.path("fifo").is_file());
}

#[test]
fn only_a_file_that_is_wholly_a_signature_of_lanners_goes_unasked() {
    let s = Sandbox::with_key("");
    let binary = s.ok("sign -k a.key m -o -").stdout;
    let armored = s.ok("sign -k a.key m -o - --armor").text();
    let foreign = |label| format!("-----BEGIN {label}-----\nAAAA\n-----END {label}-----\n");
    let precious: [Vec<u8>; _] = [
        format!("untrusted comment: verify with a.pub\n{}==\n", "RWQa".repeat(25)).into(),
        foreign("PGP SIGNATURE").into(),
        foreign("SSH SIGNATURE").into(),
        foreign("LANNER SIGNATURE").into(),
        [&[0x88, 0x75, 0x04, 0x00][..], &[0xa5; 115]].concat(),
        format!("Release notes\n\n{armored}").into(),
        format!("{armored}Подпись выше\n").into(),
        format!("{armored}{armored}").into(),
        format!("{armored}{}", "text ".repeat(300_000)).into(),
        [&binary[..], b"more"].concat(),
        // It has the header and the length of the constant-time form.
        format!("Y{}", "es".repeat(404)).into(),
    ];
    for (index, contents) in precious.iter().enumerate() {
        s.write("m.sig", contents);
        s.run("sign -k a.key m").exits(2, "--force");
        assert!(s.read("m.sig") == *contents, "file {index}");
        s.ok("sign -k a.key m --force");
    }
    let resaved = format!("\u{feff}{}\r\n", armored.replace('\n', " \r\n"));
    let utf16 = resaved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for contents in [binary, armored.into(), resaved.into(), utf16] {
        s.write("m.sig", &contents);
        s.ok("sign -k a.key m");
        assert_ne!(s.read("m.sig"), contents);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_descriptor_is_written_to_and_the_file_behind_it_stays() {
    let s = Sandbox::with_key("");
    symlink("/dev/stdout", s.path("link")).unwrap();
    for redirect in ["/dev/stdout >>", "link >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"] {
        s.write("log", "earlier output\n");
        s.shell(&format!("lanner sign -k a.key m --armor -o {redirect}log")).exits(0, "");
        let log = s.read("log");
        assert!(log.starts_with(b"earlier output\n-----BEGIN") && log.ends_with(b"-----\n"));
        s.ok("verify -p a.pub -s log m");
    }
    s.shell("lanner sign -k a.key m -o /dev/stdout >out && lanner verify -p a.pub -s out m")
        .exits(0, "OK");
    s.run("sign --json -k a.key m -o /dev/stdout").exits(2, "cannot share");
    s.shell("lanner convert -i /dev/fd/3 3<a.key").exits(2, "in place");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_stays_and_its_target_is_made() {
    let s = Sandbox::with_key("");
    fs::create_dir(s.path("store")).unwrap();
    let names = ["m.sig", "b.key", "b.pub"];
    names.iter().for_each(|name| symlink(format!("store/{name}"), s.path(name)).unwrap());
    s.ok("keygen --no-password -o b");
    s.ok("sign -k store/b.key m");
    s.ok("verify -p store/b.pub -s store/m.sig m");
    assert!(names.iter().all(|name| s.path(name).is_symlink()));
    symlink("loop", s.path("loop")).unwrap();
    s.run("sign -k a.key m -o loop --force").exits(2, "links");
}

#[cfg(unix)]
#[test]
fn a_file_that_is_changed_keeps_its_owner_and_a_new_key_does_not() {
    let s = Sandbox::with_key("");
    s.ok("sign -k a.key m");
    let owner = |name| fs::metadata(s.path(name)).map(|it| (it.uid(), it.gid())).unwrap();
    let ours = owner("m");
    for name in ["a.key", "a.pub", "m.sig"] {
        // Only root can give a file away. For others, this tests the mode alone.
        let _ = chown(s.path(name), Some(1234), Some(5678));
        fs::set_permissions(s.path(name), fs::Permissions::from_mode(0o640)).unwrap();
        let before = owner(name);
        s.ok(&format!("convert --in-place {name}"));
        s.ok(&format!("convert {name} -o ./{name} --force"));
        assert_eq!(owner(name), before);
        assert_eq!(s.mode(name), if name == "a.key" { 0o600 } else { 0o640 });
    }
    s.ok("keygen --no-password -o a --force");
    assert_eq!(owner("a.key"), ours);
}

/// `keygen` under `strace`, which makes one of its system calls fail, or sends a signal there.
#[cfg(target_os = "linux")]
fn disturbed(s: &Sandbox, injection: &str, arguments: &str) -> Outcome {
    let launcher = ["strace", "-o", "/dev/null", "-e", &format!("inject={injection}")];
    Outcome::of(s.command(&launcher, arguments), b"")
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace"]
fn under_strace_an_interrupted_keygen_leaves_a_whole_pair_and_no_hidden_file() {
    let s = Sandbox::with_key("");
    let before = s.names();
    let calls = ["write", "fsync", "linkat", "?rename,?renameat,?renameat2"];
    for (signal, calls) in [("INT", &calls[..]), ("TERM", &calls), ("KILL", &calls[..1])] {
        for (call, nth) in calls.iter().flat_map(|call| [(call, 1), (call, 2)]) {
            let injection = format!("{call}:signal={signal}:when={nth}");
            let outcome = disturbed(&s, &injection, "keygen --no-password -o a --force");
            assert_eq!((outcome.status, s.names()), (None, before.clone()), "{injection}");
            assert_eq!(s.ok("pubkey a.key").stdout, s.read("a.pub"), "{injection}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace"]
fn under_strace_a_missing_flush_is_no_failure_and_a_failed_one_is() {
    let s = Sandbox::new();
    disturbed(&s, "fsync:error=EIO", "keygen --no-password -o a").exits(2, "a.key: ");
    assert!(s.names().is_empty());
    for error in ["EINVAL", "EOPNOTSUPP", "ENOSYS"] {
        let arguments = format!("keygen --no-password -o {error}");
        disturbed(&s, &format!("fsync:error={error}"), &arguments).exits(0, "fingerprint");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_keygen_that_is_killed_as_it_writes_leaves_nothing() {
    let s = Sandbox::new();
    let outcome = s.shell("ulimit -c 0; ulimit -f 1; lanner keygen --no-password -o a");
    assert!(outcome.status > Some(128) && s.names().is_empty());
}
