//! Only the bytes that the user means are signed or verified.

#![cfg(target_os = "linux")]

use std::os::unix::fs::{FileExt, symlink};
use std::time::UNIX_EPOCH;

use super::*;

#[test]
fn no_stream_is_read_twice_under_any_two_names() {
    let s = Sandbox::with_key("");
    s.write("pw", "sesame\n");
    s.ok("keygen -o b --password-file pw");
    s.ok("sign -k a.key /dev/null -o empty.sig");
    symlink("/dev/stdin", s.path("link")).unwrap();
    rustix::fs::mkfifoat(rustix::fs::CWD, s.path("fifo"), rustix::fs::Mode::RWXU).unwrap();
    for line in [
        "cat pw | lanner sign -k b.key --password-file /dev/stdin - -o out",
        "cat a.key | lanner sign -k /dev/stdin - -o out",
        "cat a.key | lanner sign -k - /dev/fd/0 -o out",
        "cat a.key | lanner sign -k link /proc/self/fd/0 -o out",
        "cat a.key | lanner sign -k /dev/fd/3 - -o out 3<&0",
        "lanner sign -k /dev/stdin - -o out <a.key",
        "lanner sign -k fifo ./fifo -o out",
        "cat a.pub | lanner verify -p /dev/stdin -s empty.sig -",
        "cat empty.sig | lanner verify -p a.pub -s /dev/stdin -",
    ] {
        s.shell(line).exits(2, "only once");
        assert!(!s.path("out").exists());
    }
    s.shell("cat pw | lanner sign -k b.key --password-file /dev/stdin m").exits(0, "");
    s.shell("lanner sign -k a.key - <a.key >a.key.sig && lanner verify -p a.pub a.key")
        .exits(0, "OK");
    s.shell("lanner sign -k a.key /dev/stdin <m >m.sig && lanner verify -p a.pub m").exits(0, "OK");
}

#[test]
fn a_file_at_its_end_is_not_the_empty_message() {
    let s = Sandbox::with_key("");
    s.write("empty", "");
    s.shell("lanner sign -k a.key - -o empty.sig <empty").exits(0, "");
    for command in ["sign -k a.key - -o out", "verify -p a.pub -s empty.sig -"] {
        s.shell(&format!("(cat >/dev/null; lanner {command}) <m")).exits(2, "to its end");
    }
}

#[test]
fn a_file_that_changes_while_it_is_read_gets_no_signature_and_no_verdict() {
    let s = Sandbox::with_key("");
    s.ok("sign -k a.key m -o old");
    let file = fs::File::create(s.path("busy")).unwrap();
    file.set_len(64 << 20).unwrap();
    fs::File::create(s.path("calm")).unwrap().set_len(65 << 20).unwrap();
    let in_lanes = "sign -j1 -k a.key calm busy";
    for arguments in ["sign -k a.key busy", "verify -p a.pub -s old busy", in_lanes] {
        let mut child = s.command(&[], arguments).spawn().unwrap();
        // As `rsync --inplace --times` does, this keeps both the length and the time.
        while child.try_wait().unwrap().is_none() {
            file.write_all_at(b"new", 0).and_then(|()| file.set_modified(UNIX_EPOCH)).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("busy: the file changed"));
    }
    assert!(!s.path("busy.sig").exists());
    s.ok("verify -p a.pub calm");
    // Its length is not what `stat` says, and that is no change.
    s.ok("sign -k a.key /proc/version -o version.sig");
}
