//! `sign -n` and `verify`: who signed, and why not.

use super::*;

/// With the keys `a` and `b`, and `m` signed by `a` for the namespace `file`.
fn signed() -> Sandbox {
    let s = Sandbox::with_key("");
    s.ok("keygen --no-password --scheme falcon-1024 -o b");
    s.ok("sign -k a.key -n file m");
    s
}

#[track_caller]
fn refused(s: &Sandbox, arguments: &str, reason: &str, words: &str) {
    s.run(&format!("verify {arguments}")).exits(1, words);
    let result = s.run(&format!("verify --json {arguments}")).exits(1, "").json().remove(0);
    assert_eq!([&result["status"], &result["reason"]], ["invalid", reason]);
}

#[test]
fn each_failure_is_named() {
    let s = signed();
    let fingerprint = s.inspect("a.pub")["fingerprint"].as_str().unwrap().to_owned();
    refused(&s, "-p b.pub -n file m", "unknown-key", &fingerprint);
    refused(&s, "-p a.pub -n git m", "other-purpose", "for namespace \"file\", not \"git\"");
    for (options, reason, words) in [
        ("valid-before=\"20200101Z\"", "expired-key", "alice was valid until 20200101Z"),
        ("valid-after=\"29990101\"", "not-yet-valid", "alice is valid from 29990101"),
        ("namespaces=\"git\"", "other-purpose", "alice is trusted for namespaces \"git\""),
        ("verify-required", "unknown-key", "line 2 of the list was passed over: the option"),
        ("valid-before=\"2099-01-01\"", "unknown-key", "write YYYYMMDD"),
    ] {
        s.write("list", format!("bob {}\nalice {options} {}\n", s.ssh_key("b"), s.ssh_key("a")));
        refused(&s, "--signers list -n file m", reason, words);
    }
    for (list, words) in [
        (s.ssh_key("a"), "needs a name"),
        (format!("alice {}", &s.ssh_key("a")[..700]), "key is damaged"),
        (format!("!bob {}", s.ssh_key("a")), "unknown key"),
        (format!("alice,!a* {}", s.ssh_key("a")), "unknown key"),
        (String::new(), "unknown key"),
    ] {
        s.write("list", list);
        refused(&s, "--signers list -n file m", "unknown-key", words);
    }
    s.write("m", "another message");
    refused(&s, "-p a.pub -n file m", "changed-content", "changed content");
    refused(&s, "-p b.pub -n file m", "unknown-key", "unknown key");
}

#[test]
fn a_rotation() {
    let s = signed();
    s.write("new", "");
    s.ok("sign -k b.key -n file new");
    let (old, new) = (s.ssh_key("a"), s.ssh_key("b"));
    let list = format!("old valid-before=\"20210101Z\" {old}\nnew,*@x,!y@x {new} laptop\n");
    s.write("list", list);

    let both = s.run("verify --signers list -n file m new").exits(1, "m: expired key");
    assert!(both.text().starts_with("new: OK, signed by new,*@x "));
    s.run("verify --signers list -n file --verify-time 20201231Z m").exits(0, "signed by old");
    let result = s.ok("verify --json --signers list -n file -I z@x new").json().remove(0);
    assert_eq!(result["principals"], serde_json::json!(["z@x"]));
    assert_eq!(result["fingerprint"], s.inspect("b.pub")["fingerprint"]);
    refused(&s, "--signers list -n file -I y@x new", "unknown-key", "other principals");
}

#[test]
fn any_of_several_keys_will_do_and_the_result_says_which() {
    let s = signed();
    s.ok("keygen --no-password -o c");
    s.ok("keygen --no-password --scheme solmae-512 -o d");
    s.write("c.ssh", s.ssh_key("c") + " carol@laptop\r\n");
    let keys = "-p a.pub -p b.pub -p c.ssh -p d.pub";
    for (key, name) in [("a", "a.pub"), ("b", "b.pub"), ("c", "c.ssh"), ("d", "d.pub")] {
        for mode in ["", "-n file"].into_iter().take(if key == "d" { 1 } else { 2 }) {
            s.ok(&format!("sign -k {key}.key {mode} m"));
            s.run(&format!("verify {keys} {mode} m")).exits(0, &format!("signed by {name}"));
            let piped = format!("verify {keys} {mode} -s m.sig -");
            s.pipe(&piped, &s.read("m")).exits(0, &format!("signed by {name}"));
            s.pipe(&piped, b"another message").exits(1, "");
        }
    }
    s.run("verify -p a.pub -p b.pub m").exits(1, "");
    assert_eq!(s.ok("verify -p d.pub m").text(), "m: OK\n");
}

#[test]
fn the_two_kinds_of_signature_are_not_taken_for_each_other() {
    let s = signed();
    s.run("verify -p a.pub m").exits(2, "-n file");
    let facts = s.inspect("m.sig");
    assert_eq!([&facts["namespace"], &facts["hash"]], ["file", "sha256"]);
    assert_eq!(facts["fingerprint"], s.inspect("a.pub")["fingerprint"]);
    s.ok("sign -k a.key m");
    s.run("verify -p a.pub -n file m").exits(1, "not an SSH signature");

    s.write("list", format!("alice {}", s.ssh_key("a")));
    s.run("verify --signers list m").exits(2, "--namespace");
    s.run("verify --signers list -p a.pub -n file m").exits(2, "cannot be used with");
    s.run("verify --signers list -n file --verify-time yesterday m").exits(2, "YYYYMMDD");
    s.run("sign -k a.key --namespace= m").exits(2, "a namespace has");
    s.run("sign -k a.key -n file --form padded m").exits(2, "cannot be used with");
    s.ok("keygen --no-password --scheme solmae-512 -o d");
    s.run("sign -k d.key -n file m").exits(2, "SSH has no key type for solmae-512");
    s.run("pubkey d.pub --encoding ssh").exits(2, "SSH has no key type for solmae-512");
}

#[test]
fn another_tools_signature_is_named_and_kept() {
    let s = Sandbox::with_key("");
    s.write("list", format!("alice {}", s.ed25519_key()));
    s.ed25519_sign("-n file");
    s.write("m.sig", s.read("ed.sig"));
    refused(&s, "--signers list -n file m", "unknown-key", "use ssh-keygen");
    s.run("sign -k a.key -n file m").exits(2, "no signature of Lanner's");
    assert_eq!(s.read("m.sig"), s.read("ed.sig"));
    s.ok("sign -k a.key -n file m -o m.falcon");
    s.ok("sign -k a.key -n file m -o m.falcon");
    s.ok("verify -p a.pub -n file m -s m.falcon");
    s.ok("sign -k a.key -n file m --force");
    s.ok("verify -p a.pub -n file m");
}

#[test]
fn an_ssh_line_is_a_public_key_file() {
    let s = signed();
    let line = s.ssh_key("a");
    s.write("line", format!("\u{feff}# Keys\r\n{}\r\n{line} alice@laptop\r\n", s.ed25519_key()));
    assert_eq!(s.ok("pubkey line").stdout, s.read("a.pub"));
    s.run("convert -i line --encoding pem").exits(2, "holds more");
    s.run("pubkey line --scheme falcon-1024").exits(2, "not falcon-1024");
    s.run("convert a.key --encoding ssh -o x").exits(2, "public keys only");
    s.run("verify -p ed.pub -n file m").exits(2, "ssh-ed25519");
    for (text, words) in [
        (format!("{line}\n{}\n", s.ssh_key("b")), "more than one"),
        (line.replace("falcon512 ", "falcon1024 "), "damaged"),
        (line[..line.len() - 4].into(), "damaged"),
        // Taking the key alone from a list of signers would drop its limits.
        (format!("alice valid-before=\"20200101\" {line}"), ""),
    ] {
        s.write("line", text);
        s.run("verify -p line -n file m").exits(2, words);
    }
}
