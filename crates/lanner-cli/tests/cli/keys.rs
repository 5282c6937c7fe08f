//! `keygen`, `pubkey`, `inspect` and `convert`, and passwords without a terminal.

use super::*;

#[test]
fn keys_are_encrypted_unless_the_user_says_otherwise() {
    let s = Sandbox::new();
    for arguments in ["keygen -o a", "LANNER_PASSWORD= keygen -o a"] {
        s.run(arguments).exits(2, "--password-file").exits(2, "--no-password");
    }
    assert!(s.names().is_empty());
    let made = s.ok("LANNER_PASSWORD=sésame keygen --json -o a").json().remove(0);
    assert!(s.read("a.key").starts_with(b"-----BEGIN ENCRYPTED PRIVATE KEY-----"));
    #[cfg(unix)]
    assert_eq!(s.mode("a.key"), 0o600);

    s.write("m", "");
    s.run("sign -k a.key m").exits(2, "LANNER_PASSWORD");
    s.run("LANNER_PASSWORD=barley sign -k a.key m").exits(2, "wrong password");
    s.write("pw", "\u{feff}sésame\r\nignored\r\n");
    s.ok("LANNER_PASSWORD=barley sign -k a.key --password-file pw m");
    s.ok("verify -p a.pub m");
    assert_eq!(s.inspect("a.key")["encrypted"], true);
    assert_eq!(s.inspect("a.key --password-file pw")["fingerprint"], made["fingerprint"]);
    s.write("pw", "sésame \r\n");
    s.run("sign -k a.key --password-file pw m").exits(2, "white space");
    s.write("pw", b"\xff\xfes\0\xe9\0s\0a\0m\0e\0\r\0\n\0");
    s.ok("sign -k a.key --password-file pw m");
}

#[test]
fn a_password_is_kept_changed_or_removed_as_asked() {
    let s = Sandbox::with_key("--layout bouncy-castle");
    let clear = s.read("a.key");
    s.run("convert a.key --change-password").exits(2, "--in-place");
    s.run("convert -i a.key --change-password").exits(2, "LANNER_NEW_PASSWORD");
    s.ok("LANNER_NEW_PASSWORD=one convert -i a.key --change-password");
    s.write("new", "two");
    s.ok("LANNER_PASSWORD=one convert -i a.key --new-password-file new");
    s.ok("LANNER_PASSWORD=two convert a.key -o copy --encoding der");
    assert_eq!(s.inspect("copy")["encrypted"], true);
    s.run("LANNER_PASSWORD=two convert a.key -o raw --encoding raw").exits(2, "--no-password");
    s.ok("LANNER_PASSWORD=two convert -i a.key --no-password");
    assert_eq!(s.read("a.key"), clear);
}

#[test]
fn no_overwrite_loses_a_private_key() {
    let s = Sandbox::with_key("");
    s.ok("convert a.key --encoding raw -o m.sig");
    let before = [s.read("a.key"), s.read("m.sig")];
    for (arguments, cause) in [
        ("keygen --no-password -o a", "--force"),
        ("convert m.sig --scheme falcon-512 -o a.key", "--force"),
        ("sign -k a.key m -o a.key --force", "holds a private key"),
        ("sign -k a.key m --force", "holds a private key"),
        ("pubkey -k a.key -o a.key --force", "holds a private key"),
        ("convert a.pub -o a.key --force", "holds a private key"),
    ] {
        s.run(arguments).exits(2, cause);
    }
    assert_eq!([s.read("a.key"), s.read("m.sig")], before);
    s.write("bundle", [s.read("a.pub"), s.read("a.key")].concat());
    s.run("convert -i bundle").exits(2, "holds more");
    s.ok("keygen --no-password -o a --force");
    assert_ne!(s.read("a.key"), before[0]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_no_key_and_leaves_nothing_behind() {
    let s = Sandbox::with_key("");
    let before = (s.names(), s.read("a.key"), s.read("a.pub"));
    for arguments in [
        "LANNER_NEW_PASSWORD=x convert -i a.key --change-password",
        "keygen --no-password -o a --force",
        "keygen --no-password -o b",
    ] {
        s.limited("-f 2", arguments).exits(2, ".key: ");
        assert_eq!((s.names(), s.read("a.key"), s.read("a.pub")), before);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn too_little_memory_for_the_password_is_an_error_and_no_abort() {
    let s = Sandbox::new();
    s.limited("-d 12000", "LANNER_PASSWORD=x keygen -o a").exits(2, "16 MiB of memory");
}

#[test]
fn every_conversion_keeps_the_key() {
    let s = Sandbox::with_key("--scheme falcon-1024");
    let fingerprint = &s.inspect("a.pub")["fingerprint"];
    for layout in
        ["oqs", "oqs-private-only", "bouncy-castle", "bare", "bare-with-public", "cryptonext"]
    {
        s.ok(&format!("convert a.key --layout {layout} --encoding der -o out --force"));
        let facts = s.inspect("out");
        assert_eq!((&facts["layout"], &facts["fingerprint"]), (&layout.into(), fingerprint));
        assert_eq!(s.ok("pubkey -k out").stdout, s.read("a.pub"));
        assert_eq!(s.ok("convert out -o -").stdout, s.read("a.key"));
    }
    s.write("raw", &s.ok("pubkey a.key --encoding raw").stdout[1..]);
    s.run("convert raw").exits(2, "--scheme");
    assert_eq!(s.ok("convert raw --scheme falcon-1024").stdout, s.read("a.pub"));
}

#[test]
fn inspect_shows_these_facts_and_nothing_else() {
    let s = Sandbox::new();
    s.write("seed", [0; 32]);
    s.ok("keygen --no-password --seed-file seed -o a");
    let key = lanner::SigningKey::from_seed(lanner::Scheme::Falcon512, &[0; 32]).unwrap();
    let fingerprint = lanner::keyfile::Fingerprint::of(key.verifying_key());
    let expected = format!(
        "a.key: private key
  encoding:       pem
  encrypted:      no
  fingerprint:    {fingerprint}
  layout:         oqs
  scheme:         falcon-512
"
    );
    assert_eq!(s.run("inspect seed a.key").exits(2, "seed: ").text(), expected);
}

#[test]
fn online_keys_say_that_their_security_is_heuristic() {
    let s = Sandbox::new();
    let keygen = "keygen --no-password -o a --scheme online-falcon-512 --uses";
    s.run(&format!("{keygen} 9")).exits(2, "1 to 8");
    s.run(&format!("{keygen} 3")).exits(0, "heuristic");
    s.run("inspect a.key").exits(0, "heuristic");
    assert_eq!(s.inspect("a.pub")["uses_per_token"], 3);
    s.run("keygen --no-password -o b --uses 2").exits(2, "no tokens");
}
