//! `sign` and `verify`, and what every command shares.

use lanner::{Scheme, keyfile};

use super::*;

#[test]
fn every_scheme_writes_the_plain_signature_of_the_files_bytes() {
    for scheme in Scheme::ALL {
        let s = Sandbox::with_key(&format!("--scheme {scheme}"));
        s.ok("sign -k a.key m");
        s.run("verify -p a.pub m").exits(0, "m: OK");
        let key = keyfile::load_verifying_key(s.path("a.pub"), Some(scheme)).unwrap();
        key.verify(b"the message\r\n", &s.read("m.sig")).unwrap();
        s.write("m", "the message\n");
        s.run("verify -p a.pub m").exits(1, "does not match");
    }
}

#[test]
fn one_bad_file_stops_no_other_and_the_worst_outcome_counts() {
    let s = Sandbox::with_key("");
    let names: Vec<String> = (0..40).map(|index| format!("f{index}")).collect();
    names.iter().for_each(|name| s.write(name, name));
    let all = names.join(" ");
    s.run(&format!("sign -k a.key missing . {all} -j4")).exits(2, "missing: ");
    assert!(s.ok(&format!("verify -q -p a.pub {all}")).stdout.is_empty());

    s.write("f7", "changed");
    s.run(&format!("verify -p a.pub {all}")).exits(1, "f39: OK");
    let results = s.run(&format!("verify --json -j4 -p a.pub {all} missing")).exits(2, "").json();
    assert_eq!(results.len(), 41);
    for (result, name) in results.iter().zip(&names) {
        let status = if name == "f7" { "invalid" } else { "ok" };
        assert_eq!((&result["file"], &result["status"]), (&name[..].into(), &status.into()));
    }
    assert_eq!(results[40]["status"], "error");
}

#[test]
fn messages_signatures_and_keys_may_be_pipes() {
    let s = Sandbox::with_key("");
    let message = vec![7; 3_000_001];
    s.write("big", &message);
    let signature = s.pipe("sign -k a.key -", &message).exits(0, "").stdout;
    s.pipe("verify -p a.pub -s - big", &signature).exits(0, "OK");
    s.pipe("sign -k - big", &s.read("a.key")).exits(0, "");
    s.pipe("verify -p a.pub -s big.sig -", &message).exits(0, "OK");
    s.pipe("verify -p a.pub -s big.sig -", &message[1..]).exits(1, "");
    s.run("verify -p a.pub -").exits(2, "-s SIG");
    s.run("sign -k - -").exits(2, "only once");
    s.run("sign --json -k a.key -").exits(2, "cannot share");
}

#[test]
fn forms_and_armor_convert_and_can_be_insisted_on() {
    let s = Sandbox::with_key("");
    s.ok("sign -k a.key --form padded --armor m");
    assert!(s.read("m.sig").starts_with(b"-----BEGIN LANNER SIGNATURE-----\n"));
    assert_eq!(s.inspect("m.sig")["form"], "padded");
    s.ok("verify -p a.pub --form padded m");

    s.ok("convert m.sig --form constant-time -o ct");
    assert_eq!(s.read("ct").len(), 809);
    s.ok("verify -p a.pub --form constant-time -s ct m");
    s.run("verify -p a.pub --form constant-time m").exits(1, "form");
    s.run("verify -p a.pub -s ct m").exits(1, "constant-time");
    s.ok("convert ct --form compressed -o short");
    s.ok("verify -p a.pub --form compressed -s short m");
    // A signature that fills the padded length is in both forms.
    if s.read("short").len() < 666 {
        s.run("verify -p a.pub --form padded -s short m").exits(1, "form");
        s.run("verify -p a.pub --form compressed m").exits(1, "form");
    }
    assert_eq!(s.ok("convert short --form padded --armor").stdout, s.read("m.sig"));
}

#[test]
fn mistakes_get_advice() {
    let s = Sandbox::with_key("");
    s.ok("sign -k a.key m");
    s.ok("keygen --no-password --scheme FALCON-1024 -o big");
    s.write("huge", vec![0; (1 << 20) + 1]);
    s.write("empty", "");
    for (arguments, status, advice) in [
        ("verify -p a.key m", 2, "give the .pub file"),
        ("sign -k a.pub m", 2, "give the .key file"),
        ("verify -p m.sig m", 2, "swapped"),
        ("verify -p a.pub m.sig", 2, "swapped"),
        ("verify -p a.pub -s m m.sig", 2, "swapped"),
        ("verify -p a.pub -s huge m.sig", 2, "swapped"),
        ("verify -p a.pub -s a.pub m", 2, "where a signature belongs"),
        ("verify -p big.pub m", 1, "looks like a falcon-512 signature"),
        ("verify -p a.pub -s empty m", 2, "is empty"),
        ("verify -p a.pub -s huge m", 2, "over 1 MiB"),
        ("sign -k huge m", 2, "over 1 MiB"),
        ("sign -k a.key -o x m m", 2, "one FILE"),
        ("sign m", 2, "--key"),
        ("LANNER_BACKEND=abacus verify -p a.pub m", 2, "LANNER_BACKEND"),
    ] {
        s.run(arguments).exits(status, advice);
    }
}

#[cfg(unix)]
#[test]
fn file_names_reach_the_terminal_escaped() {
    let s = Sandbox::with_key("");
    let name = "é\x1b[2J\n\u{9b}\u{202e}";
    s.write(name, "");
    for command in ["sign -k a.key", "verify -p a.pub", "inspect", "verify --json -p a.pub", "man"]
    {
        let outcome = s.run(&format!("{command} {name}"));
        let said = outcome.text() + &outcome.stderr;
        assert!(!said.contains(['\x1b', '\u{9b}', '\u{202e}']), "{said:?}");
    }
    let shown = s.ok(&format!("verify -p a.pub {name}")).text();
    assert_eq!(shown, "é\\u{1b}[2J\\n\\u{9b}\\u{202e}: OK\n");
    assert_eq!(s.ok(&format!("verify --json -p a.pub {name}")).json()[0]["file"], name);
}

#[test]
fn help_completions_and_the_manual_cover_the_subcommands() {
    let s = Sandbox::new();
    s.run("--version").exits(0, env!("CARGO_PKG_VERSION"));
    s.run("").exits(2, "verify-batch");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        s.run(&format!("completions {shell}")).exits(0, "password-file");
    }
    s.run("man").exits(0, ".SH LANNER VERIFY-BATCH").exits(0, "solmae\\-512");
}

#[test]
fn files_of_any_mix_of_lengths_share_lanes_and_keep_their_own_results() {
    const PIECE: usize = 64 << 10;
    let s = Sandbox::with_key("");
    let key = keyfile::load_verifying_key(s.path("a.pub"), None).unwrap();
    let edges = [1, 96, 2048, 5000, PIECE - 40, PIECE, 2 * PIECE, 9 * PIECE + 7, 20 * PIECE];
    let lengths = Vec::from_iter([0, 2, 1].iter().flat_map(|more| edges.map(|len| len - 1 + more)));
    let contents = |index: usize| {
        let words = (0u32..).flat_map(|word| (word * 31 + index as u32).to_le_bytes());
        Vec::from_iter(words.take(lengths[index]))
    };
    let names = s.write_many(lengths.len());
    for threads in ["-j1", "-j3"] {
        (0..lengths.len()).for_each(|index| s.write(&format!("f{index}"), contents(index)));
        s.ok(&format!("sign -k a.key {threads} {names}"));
        for index in 0..lengths.len() {
            let mut message = contents(index);
            key.verify(&message, &s.read(&format!("f{index}.sig"))).unwrap();
            if index % 2 == 1 {
                *message.last_mut().unwrap() ^= 1;
                s.write(&format!("f{index}"), message);
            }
        }
        let results =
            s.run(&format!("verify --json -p a.pub {threads} {names}")).exits(1, "").json();
        assert_eq!(results.len(), lengths.len());
        for (index, result) in results.iter().enumerate() {
            assert_eq!(result["file"], format!("f{index}"));
            assert_eq!(result["status"], ["ok", "invalid"][index % 2]);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn many_long_files_take_little_memory_and_few_descriptors() {
    let s = Sandbox::with_key("");
    let names = s.write_many(40);
    for name in names.split(' ') {
        fs::File::create(s.path(name)).unwrap().set_len(1 << 20).unwrap();
    }
    for command in ["sign -k a.key", "verify -p a.pub"] {
        s.shell(&format!("ulimit -d 12000; ulimit -n 20; lanner {command} -j1 {names}"))
            .exits(0, "f39");
    }
}
