//! `explain`, in words and as JSON.

use lanner::{Family, Scheme};

use super::*;

const Q: i64 = 12289;

fn numbers(list: &Value) -> Vec<i64> {
    list.as_array().unwrap().iter().map(|it| it.as_i64().unwrap()).collect()
}

fn bytes(hex: &Value) -> Vec<u8> {
    hex_simd::decode_to_vec(hex.as_str().unwrap()).unwrap()
}

/// Modulo x^n + 1.
fn product(a: &Value, b: &Value) -> Vec<i64> {
    let (a, b) = (numbers(a), numbers(b));
    let term = |k: usize, i: usize| if i <= k { b[k - i] } else { -b[b.len() + k - i] };
    (0..a.len()).map(|k| a.iter().enumerate().map(|(i, a)| a * term(k, i)).sum()).collect()
}

fn difference(a: Vec<i64>, b: Vec<i64>) -> Vec<i64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

#[test]
fn the_json_satisfies_each_schemes_equations_and_verifies() {
    let s = Sandbox::new();
    s.write("m", "héllo");
    for scheme in Scheme::ALL.into_iter().filter(|it| it.family() != Family::Deterministic) {
        let command = format!("explain --json --scheme {scheme} --message héllo --seed C0de");
        let [trace] = &s.ok(&command).json()[..] else { panic!("one line for {scheme}") };
        assert_eq!([&trace["status"], &trace["seed"]], ["ok", "c0de"]);
        assert_eq!(bytes(&trace["message"]), s.read("m"));

        let (token, signature) = (&trace["token"], &trace["signature"]);
        assert_eq!(token.is_object(), scheme.family() == Family::Online);
        let key = if token.is_object() { &token["key"] } else { &trace["key"] };
        let ntru = difference(product(&key["f"], &key["big_g"]), product(&key["g"], &key["big_f"]));
        assert_eq!(ntru, [vec![Q], vec![0; scheme.degree() - 1]].concat());
        assert_eq!(ntru, numbers(&key["ntru_equation"]));

        let (s1, s2) = (&signature["s1"], &signature["s2"]);
        let (sent, recovered, sign) =
            if scheme.family() == Family::Solmae { (s1, s2, -1) } else { (s2, s1, 1) };
        let terms = numbers(recovered).into_iter().zip(product(sent, &key["h"]));
        let point: Vec<_> = terms.map(|(a, b)| (a + sign * b).rem_euclid(Q)).collect();
        assert_eq!(point, numbers(&signature["point"]), "{scheme}");
        let norm: i64 = [s1, s2].into_iter().flat_map(numbers).map(|it| it * it).sum();
        assert_eq!(signature["squared_norm"], norm);
        assert!(norm <= signature["bound"].as_i64().unwrap());
        if token.is_object() {
            for (i, half) in [s1, s2].into_iter().enumerate() {
                let [x, u] = ["preimage", "mask"].map(|name| numbers(&token[name][i]));
                assert_eq!(difference(x, u), numbers(half));
            }
        }

        s.write("raw.pub", bytes(&trace["key"]["public_key"]));
        s.write("m.sig", bytes(&trace["bytes"]));
        s.ok(&format!("verify --scheme {scheme} -p raw.pub m"));
    }
}

#[test]
fn the_words_show_the_values_of_the_json() {
    let s = Sandbox::new();
    for scheme in Scheme::ALL.into_iter().filter(|it| it.family() != Family::Deterministic) {
        let command = format!("explain --scheme {scheme} --seed 01");
        let trace = s.ok(&format!("{command} --json")).json().remove(0);
        let text = s.ok(&command).text();
        assert!(text.lines().all(|line| line.len() <= 100), "{text}");
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");

        let (key, signature, token) = (&trace["key"], &trace["signature"], &trace["token"]);
        let start = |name, list: &Value| format!(" {name} {} {} {} ", list[0], list[1], list[2]);
        let mut expected = vec![
            start("f", &key["f"]),
            start("g", &key["g"]),
            start("F", &key["big_f"]),
            start("G", &key["big_g"]),
            start("h", &key["h"]),
            start("c", &signature["point"]),
            start("s1", &signature["s1"]),
            start("s2", &signature["s2"]),
            "fG - gF 12289 0 0".into(),
            format!("squared norm {},", signature["squared_norm"]),
            format!("the bound {} verdict valid", signature["bound"]),
            format!("({} bytes)", bytes(&trace["bytes"]).len()),
        ];
        let width = |name, list: &Value| format!("{name} {:.3}", list[0].as_f64().unwrap());
        expected.push(match scheme.family() {
            Family::Solmae => width("Sigma 2", &key["sigmas"][1]),
            _ => width("leaves", &key["leaves"]),
        });
        if token.is_object() {
            expected.extend([start("u1", &token["mask"][0]), start("x2", &token["preimage"][1])]);
        }
        for words in expected {
            assert!(text.contains(&words), "{text:?} does not say {words:?}");
        }
        assert!(text.ends_with("verdict invalid"), "{text}");
    }
    assert!(s.names().is_empty());
}

#[test]
fn the_printed_seed_repeats_a_run_on_any_back_end() {
    let s = Sandbox::new();
    let first = s.ok("explain").text();
    assert_ne!(first, s.ok("explain").text());
    let (_, option) = first.lines().next().unwrap().split_once("To repeat: ").unwrap();
    let backend = option_env!("LANNER_ONLY_BACKEND").unwrap_or("emulated");
    assert_eq!(first, s.ok(&format!("LANNER_BACKEND={backend} explain {option}")).text());
}

#[test]
fn a_real_keys_seed_does_not_show_that_key() {
    let s = Sandbox::new();
    s.write("seed", [0xab; 32]);
    s.ok("keygen --no-password --seed-file seed -o a");
    let trace = s.ok(&format!("explain --json --seed {}", "ab".repeat(32))).json().remove(0);
    let real = s.ok("pubkey -k a.key --encoding raw").stdout;
    let shown = bytes(&trace["key"]["public_key"]);
    assert_eq!(shown.len(), real.len());
    assert_ne!(shown, real);
}

#[test]
fn any_message_is_signed_and_stays_text() {
    let s = Sandbox::new();
    s.run("explain --message=").exits(0, "\"\" (0 bytes)");
    s.run("explain --message -x").exits(0, "\"-x\" (2 bytes)");
    s.run("explain --message \x1b[2J\nx").exits(0, r#""\u{1b}[2J\nx" (6 bytes)"#);
    #[cfg(unix)]
    {
        use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
        let mut command = s.command(&[], "explain --json --message");
        command.arg(OsStr::from_bytes(b"\xff"));
        assert_eq!(Outcome::of(command, b"").exits(0, "").json()[0]["message"], "ff");
    }
}

#[test]
fn bad_input_is_named() {
    let s = Sandbox::new();
    for (arguments, words) in [
        ("--seed abc", "even number of hexadecimal digits"),
        ("--seed zz --json", "even number of hexadecimal digits"),
        ("--scheme rsa", "solmae-512"),
        ("--message", "--message"),
        ("-k a.key", "unexpected argument"),
        ("a.key", "unexpected argument"),
        ("LANNER_BACKEND=abacus", "LANNER_BACKEND"),
    ] {
        assert!(s.run(&format!("explain {arguments}")).exits(2, words).stdout.is_empty());
    }
}
