//! Each rule of the allowed-signers file. `ssh-keygen` judges a list with an Ed25519 key, and Lanner
//! the same list with a Falcon key, by the same arguments.

use chacha20::ChaCha20Rng;
use lanner::rand_core::{Rng, SeedableRng};

use super::*;

const NOON: &str = "20250601120000";

/// Lists under which `KEY` may sign as a@x for the namespace `file` at noon.
const ALLOWING: &[&str] = &[
    "a@x KEY",
    "a@x KEY a comment, with \"quotes",
    " \ta@x\t \tKEY\r\n",
    "# a comment\n\n \n  # another\na@x KEY\n",
    "b,a@x,c KEY",
    "a@x,,b KEY",
    "*@x KEY",
    "a?x KEY",
    "*,!b@x KEY",
    "\"b c,a@x\" KEY",
    "a\"@x\" KEY",
    "\"a@x\"KEY",
    r#"a@x namespaces="file" KEY"#,
    r#"a@x NameSpaces="git,f*" KEY"#,
    r#"a@x namespaces="*,!git" KEY"#,
    r#"a@x namespaces="a b,a\"b,file" KEY"#,
    r#"a@x ,namespaces="file",,valid-after="20200101" KEY"#,
    r#"a@x valid-after="20250601120000" KEY"#,
    r#"a@x valid-after="20250601" KEY"#,
    r#"a@x valid-before="20250601120000" KEY"#,
    r#"a@x VALID-BEFORE="202506011200Z" KEY"#,
    r#"a@x valid-before="202506011200z" KEY"#,
    r#"a@x valid-before="202506011200UTC" KEY"#,
    r#"a@x valid-before="20250601115960" KEY"#,
    r#"a@x valid-after="19700102",valid-before="99991231235959Z" KEY"#,
    "a@x unknown KEY\na@x KEY",
    "a@x valid-before=\"20200101\" KEY\na@x valid-after=\"20250101\" KEY",
    "a@x namespaces=\"git\" KEY\na@x namespaces=\"file\" KEY",
    "b KEY\na@x KEY",
    "junk\na@x junk\n\"open\na@x KEY",
    "a@x OTHER\na@x ssh-future@example.org AAAA\na@x KEY",
];

const REFUSING: &[&str] = &[
    "",
    "KEY",
    "a@x OTHER",
    "a@x OTHER KEY",
    "a@x\nKEY",
    "a@x KEYx",
    "a@x KEY#",
    "#a@x KEY",
    "# a comment\ra@x KEY",
    "\ra@x KEY",
    "b\0,a@x KEY",
    "A@x KEY",
    "a@ KEY",
    "a@x? KEY",
    "b, a@x KEY",
    "*@x,!a@x KEY",
    "!a@*,a@x KEY",
    "!b@x KEY",
    "\"\" KEY",
    "\"a@x KEY",
    "\"a\"@x KEY",
    "b KEY\na@x OTHER",
    r#"a@x namespaces="git" KEY"#,
    r#"a@x namespaces="FILE" KEY"#,
    r#"a@x namespaces="" KEY"#,
    r#"a@x namespaces="git, file" KEY"#,
    r#"a@x namespaces="*,!file" KEY"#,
    r#"a@x namespaces="!git" KEY"#,
    r#"a@x namespaces=file KEY"#,
    r#"a@x namespaces KEY"#,
    r#"a@x namespaces="file KEY"#,
    r#"a@x namespaces="file\" KEY"#,
    r#"a@x namespaces="file", KEY"#,
    r#"a@x namespaces="file"valid-after="20200101" KEY"#,
    r#"a@x namespaces="file" valid-after="20200101" KEY"#,
    r#"a@x namespaces="file",namespaces="file" KEY"#,
    r#"a@x valid-after="20250601120001" KEY"#,
    r#"a@x valid-before="20250601115959" KEY"#,
    r#"a@x valid-before="20250601" KEY"#,
    r#"a@x valid-before="2026-01-01" KEY"#,
    r#"a@x valid-before="2026010112" KEY"#,
    r#"a@x valid-before="20261301" KEY"#,
    r#"a@x valid-before="20260101X" KEY"#,
    r#"a@x valid-before="" KEY"#,
    r#"a@x valid-before=20260101 KEY"#,
    r#"a@x valid-after="19700101" KEY"#,
    r#"a@x valid-before="20260101",valid-before="20270101" KEY"#,
    r#"a@x valid-after="20200101",valid-after="20210101" KEY"#,
    r#"a@x valid-after="20250601120000",valid-before="20250601120000" KEY"#,
    "a@x namespaces=\"git\" KEY\na@x valid-before=\"20200101\" KEY",
    "a@x cert-authority KEY",
    "a@x no-touch-required KEY",
    r#"a@x namespaces="file",from="10.*" KEY"#,
    r#"a@x ="x" KEY"#,
];

struct Judges {
    sandbox: Sandbox,
    falcon: String,
    ed25519: String,
    zone: &'static str,
}

impl Judges {
    fn new() -> Self {
        let sandbox = Sandbox::with_key("");
        let (falcon, ed25519) = (sandbox.ssh_key("a"), sandbox.ed25519_key());
        sandbox.ok("sign -k a.key -n file m");
        sandbox.ed25519_sign("-n file");
        Self { sandbox, falcon, ed25519, zone: "UTC" }
    }

    /// What `ssh-keygen` and Lanner print, if they succeed. `OTHER` is the other one's key.
    fn ask(&self, list: &str, arguments: &[&str], time: &str) -> [Option<String>; 2] {
        let time = format!("-Overify-time={time}");
        [
            ("ssh-keygen", "ed.sig", &self.ed25519, &self.falcon),
            (LANNER, "m.sig", &self.falcon, &self.ed25519),
        ]
        .map(|(program, signature, key, other)| {
            let pieces = list.split("KEY").map(|piece| piece.replace("OTHER", other));
            self.sandbox.write("list", Vec::from_iter(pieces).join(key));
            let mut command = self.sandbox.program(program, arguments);
            command.args(["-f", "list", "-s", signature, &time]).env("TZ", self.zone);
            let outcome = Outcome::of(command, &self.sandbox.read("m"));
            assert!(matches!(outcome.status, Some(0 | 1 | 255)), "{list:?}: {}", outcome.stderr);
            (outcome.status == Some(0)).then(|| outcome.text())
        })
    }

    fn verdicts(&self, list: &str, time: &str) -> [bool; 2] {
        self.ask(list, &["-Y", "verify", "-n", "file", "-I", "a@x"], time).map(|said| {
            said.is_some_and(|said| said.starts_with("Good \"file\" signature for a@x with "))
        })
    }
}

#[test]
fn each_rule_gets_ssh_keygens_verdict() {
    let judges = Judges::new();
    for (lists, verdict) in [(ALLOWING, true), (REFUSING, false)] {
        for list in lists {
            assert_eq!(judges.verdicts(list, NOON), [verdict; 2], "{list:?}");
        }
    }
    for (len, verdict) in [(1022, true), (1023, false)] {
        let list = format!("a@x,{} KEY", "b".repeat(len));
        assert_eq!(judges.verdicts(&list, NOON), [verdict; 2], "a pattern of {len} bytes");
    }
}

#[test]
fn principals_are_found_as_ssh_keygen_finds_them() {
    let judges = Judges::new();
    for (list, expected) in [
        ("b,a@x KEY", Some("b\na@x\n")),
        ("\"b c,*@x\" KEY", Some("b c\n*@x\n")),
        ("b namespaces=\"git\" KEY\nc KEY", Some("b\n")),
        ("b valid-before=\"20200101\" KEY\nc KEY", Some("c\n")),
        ("b valid-after=\"20300101\" KEY", None),
        ("b cert-authority KEY\nc unknown KEY\nd OTHER", None),
    ] {
        let found = judges.ask(list, &["-Y", "find-principals"], NOON);
        assert_eq!(found.each_ref().map(Option::as_deref), [expected; 2], "{list:?}");
    }
}

#[test]
fn a_time_is_local_unless_it_ends_in_z() {
    let judges = Judges { zone: "JST-9", ..Judges::new() };
    for (bound, time, verdict) in [
        ("202506012100", "20250601120000Z", true),
        ("202506012100", "20250601120001Z", false),
        ("202506011200Z", "20250601210000", true),
        ("202506011200Z", "20250601210001", false),
    ] {
        let list = format!("a@x valid-before=\"{bound}\" KEY");
        assert_eq!(judges.verdicts(&list, time), [verdict; 2], "{bound} at {time}");
    }
}

/// OpenSSH 9.2 takes every local time for winter time, where git and Lanner go by the clock.
#[test]
fn summer_time_counts() {
    let judges = Judges { zone: "CET-1CEST,M3.5.0,M10.5.0/3", ..Judges::new() };
    let list = "a@x valid-before=\"202507011200Z\" KEY";
    assert!(judges.verdicts(list, "20250701140000")[1]);
    assert!(!judges.verdicts(list, "20250701140001")[1]);
}

/// Where Lanner departs from `ssh-keygen`, which rolls the first date over into March and takes the
/// byte-order mark for part of a name.
#[test]
fn a_day_that_does_not_exist_and_a_byte_order_mark() {
    let judges = Judges::new();
    assert!(!judges.verdicts("a@x valid-before=\"20260231\" KEY", NOON)[1]);
    assert!(judges.verdicts("\u{feff}a@x KEY\r\n", NOON)[1]);
}

#[test]
fn random_patterns_get_ssh_keygens_verdict() {
    let (judges, mut rng) = (Judges::new(), ChaCha20Rng::from_seed([22; 32]));
    let pieces = ["a", "@", "x", "*", "*", "*", "?", "?", ",", ",", ",!", "a@x", "\""];
    let mut allowed = 0;
    for _ in 0..150 {
        let count = 1 + rng.next_u32() % 6;
        let pattern: String =
            (0..count).map(|_| pieces[rng.next_u32() as usize % pieces.len()]).collect();
        let [theirs, ours] = judges.verdicts(&format!("{pattern} KEY"), NOON);
        assert_eq!(ours, theirs, "{pattern}");
        allowed += u32::from(ours);
    }
    assert!((15..135).contains(&allowed), "{allowed} verdicts of one kind");
}
