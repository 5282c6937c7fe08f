//! `verify-batch`

use lanner::{Form, Scheme, SigningKey};

use super::*;

/// Key, message and signature of `count` valid records, the first with an empty message.
fn records(count: usize, encode: fn(&[u8]) -> String) -> Vec<[String; 3]> {
    let keys = [1, 2].map(|seed| SigningKey::from_seed(Scheme::Falcon512, &[seed; 32]).unwrap());
    let record = |index: usize| {
        let (key, message) = (&keys[index % 2], vec![0xfb; index % 50]);
        let signature = key.sign_as(Form::Padded, &message).unwrap();
        [key.verifying_key().as_bytes(), &message, &signature].map(encode)
    };
    (0..count).map(record).collect()
}

fn hex(bytes: &[u8]) -> String {
    hex_simd::encode_to_string(bytes, hex_simd::AsciiCase::Lower)
}

/// A line for each record, with K, M and S in `pattern` standing for its fields.
fn lines(records: &[[String; 3]], pattern: &str) -> String {
    let mut text = String::new();
    for record in records {
        for symbol in pattern.chars() {
            match "KMS".find(symbol) {
                Some(field) => text += &record[field],
                None => text.push(symbol),
            }
        }
    }
    text
}

const JSON: &str = "{\"public_key\":\"K\",\"message\":\"M\",\"signature\":\"S\"}\n";

fn verify(options: &str, input: impl AsRef<[u8]>) -> Outcome {
    Sandbox::new().pipe(&format!("verify-batch - {options}"), input.as_ref())
}

/// The place and status of each failure, and the summary.
fn failures(options: &str, input: impl AsRef<[u8]>) -> (Vec<String>, Value) {
    let mut results = verify(&format!("--json {options}"), input).json();
    let summary = results.pop().unwrap();
    let place = |it: &Value| format!("{} {}", it["line"], it["status"].as_str().unwrap());
    (results.iter().map(place).collect(), summary)
}

/// Asserts that the command says nothing but one message, with these words in it.
#[track_caller]
fn refuses(options: &str, input: impl AsRef<[u8]>, words: &str) {
    let outcome = verify(options, input).exits(2, words);
    assert_eq!((outcome.text().as_str(), outcome.stderr.lines().count()), ("", 1));
}

const HEADER: &str = "public_key,message,signature\n";

#[test]
fn records_are_read_as_people_save_them() {
    let records = records(3, hex);
    for (top, pattern) in [
        ("", JSON),
        (
            "\u{feff}",
            "\r\n { \"signature\": \"S\", \"id\": [1], \"message\": \"0xM\", \"public\\u004bey\": \"K\" } \r\n",
        ),
        (
            "",
            "{\"a\":\"x,public_key,message,signature,\",\"public_key\":\"K\",\"message\":\"M\",\"signature\":\"S\"}\n",
        ),
        (
            "",
            "{\n  \"public_key\": \"\\\\xK\",\n  \"message\": \"M\",\n  \"signature\": \"S\"\n}\n",
        ),
        ("", "K,M,S\n"),
        ("", "\u{feff}K|M|S\n"),
        ("", "K\tM\tS\t\r"),
        ("\u{feff}Public Key;MESSAGE;signature\r\n", "K ; M ; S\r\n;;\r\n"),
        (
            "sep=,\n[draft] ledger,,,\n\n\"signature\",\"a\nb\",message,public_key\n",
            "\"S\",\"a \"\"b\"\",\n{\"\" c\",\"M\",K\n",
        ),
        ("note,public_key,message,signature\n", "5\" disk,K,M,S\n"),
        (HEADER, "\\xK,\\xM,\\xS\n"),
        ("", "\u{feff}\"public_key\",message,signature\nK,M,S\n"),
    ] {
        let text = top.to_owned() + &lines(&records, pattern);
        for text in [&text[..], text.trim_end()] {
            verify("-e hex", text).exits(0, "3 records: 3 valid");
        }
        let units =
            || "\u{feff}".encode_utf16().chain(text.trim_start_matches('\u{feff}').encode_utf16());
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            verify("-e hex", Vec::from_iter(units().flat_map(order)))
                .exits(0, "3 records: 3 valid");
        }
    }
    verify("-e hex", lines(&records, "K,M,S\n").to_uppercase()).exits(0, "3 valid");
    let headerless: Vec<_> = records.into_iter().map(|[k, m, s]| [k[2..].into(), m, s]).collect();
    verify("-e hex", lines(&headerless, JSON)).exits(0, "3 valid");
}

#[test]
fn cells_may_be_wrapped_over_lines() {
    let mut records = records(3, |bytes| {
        let lines = bytes.chunks(57).map(|line| base64_simd::STANDARD.encode_to_string(line));
        Vec::from_iter(lines).join("\n")
    });
    records[2][1] = "AAAA".into();
    let rows = lines(&records, "\"K\",\"M\",\"S\"\n");
    // A key takes 16 lines, and a signature 12.
    assert_eq!(failures("-e base64", &rows).0, ["55 invalid"]);
    assert_eq!(
        failures("-e base64", (HEADER.to_owned() + &rows).replace('\n', "\r\n")).0,
        ["56 invalid"]
    );
    let escaped: Vec<_> =
        records.into_iter().map(|it| it.map(|it| it.replace('\n', "\\n"))).collect();
    assert_eq!(failures("-e base64", lines(&escaped, JSON)).0, ["3 invalid"]);
}

#[test]
fn a_json_array_is_read_to_its_end() {
    let mut records = records(200, hex);
    let array = |records: &[_], separator: &str| {
        let objects = lines(records, &JSON.replace('{', "{\"a\":[{\"b\":\"}]\\\"\\\\\"}],"));
        format!(
            "[{separator}{}{separator}]",
            objects.trim_end().replace('\n', &format!(",{separator}"))
        )
    };
    for separator in ["", " ", "\r\n  "] {
        verify("-e hex", array(&records, separator)).exits(0, "200 records: 200 valid");
    }
    let whole = array(&records[..2], "");
    verify("-e hex", &whole[..whole.len() - 1]).exits(2, "the array is never closed");
    verify("-e hex", &whole[..whole.len() - 2]).exits(2, "the record is never closed");
    verify("-e hex", whole.replace("},{", "}{")).exits(2, "a comma or ] must follow");
    verify("-e hex", whole.replace("},{", "},null,{")).exits(2, "an object, must come here");
    verify("-e hex", whole.replace("\"}]", "\"},]")).exits(2, "a comma follows the last record");
    verify("-e hex", whole.replace("\"fb\"", "null")).exits(2, "record 2: message is not a string");
    verify("-e hex", whole + " x").exits(2, "bad JSON");
    records[150][1] += "00";
    verify("-e hex", array(&records, "")).exits(1, "line 1, record 151: invalid signature");
    verify("-e hex", array(&records, "\n")).exits(1, "line 152, record 151: invalid signature");
}

#[test]
fn a_record_within_a_quoted_cell_is_no_record() {
    let records = records(1, hex);
    let ledger = |rows| lines(&records, &format!("memo,{HEADER}{rows}"));
    verify("-e hex", ledger("\"\nx,K,M,S,y\",K,00,S\n")).exits(1, "1 records: 0 valid, 1 invalid");
    // After a space, a quote is a character like any other.
    verify("-e hex", ledger(" \"x,K,00,S,y\",K,M,S\n"))
        .exits(2, "more cells than the header: 8, not 4");
    verify("-e hex", ledger(" \"x,K,00,S\ny\",K,M,S\n")).exits(1, "line 2: invalid");
    verify("-e hex", ledger("x,K,M\n")).exits(2, "fewer cells than the header: 3, not 4");
    refuses("-e hex", ledger("x,K,M,S\n\"x,K,00,S\nx,K,M,S\n"), "line 3: broken quoting");
    refuses("-e hex", ledger("\"x\ny\"z,K,M,S\n"), "line 3: broken quoting");
}

#[test]
fn fields_go_by_the_users_names() {
    let mut records = records(3, hex);
    records[1][1] += "00";
    let options = "-e hex --key-field pubkey --signature-field sig --message-field msg";
    let csv =
        "Title\nID,id,pubkey,Sig,msg\n".to_owned() + &lines(&records, "x,\"a\"\"\x1b\",K,S,M\n");
    refuses("-e hex", &csv, "the columns are ID, id, pubkey, Sig, msg; choose with --key-field, ");
    verify(options, &csv).exits(1, "line 4: invalid").exits(1, "2 valid");
    verify(&format!("{options} --id-field id"), &csv).exits(1, "line 4, id a\"\\u{1b}: invalid");
    refuses(&format!("{options} --id-field tx"), &csv, "no column is named tx");
    refuses(options, lines(&records, "K,M,S\n"), "no header");
    // The usual order, but nothing says so.
    refuses("-e hex", lines(&records, "a,b,c\nK,M,S\n"), "the columns are a, b, c");

    let json = lines(
        &records,
        "{\"pubkey\":\"K\",\"sig\":\"S\",\"msg\":\"M\",\"n\":17,\"s\":\"\\u00e9\"}\n",
    );
    refuses("-e hex", &json, "the fields are pubkey, sig, msg, n, s; choose with --key-field, ");
    for (field, id) in [("n", Value::from(17)), ("s", "é".into()), ("msg", "fb00".into())] {
        assert_eq!(
            verify(&format!("{options} --json --id-field {field}"), &json).json()[0]["id"],
            id
        );
    }
}

#[test]
fn one_key_may_serve_all_records_and_messages_may_be_text() {
    let (s, message) = (Sandbox::with_key("--scheme solmae-512"), " né, \"a\"\r\n");
    s.write("m", message);
    s.ok("sign -k a.key m");
    let (signature, quoted) = (hex(&s.read("m.sig")), message.replace('"', "\"\""));
    let command = "verify-batch -p a.pub -e hex --message-encoding text -";
    for ledger in [
        format!("signature,message\n{signature},\"{quoted}\"\n"),
        format!("\"{quoted}\",{signature}"),
        format!("00,\"{quoted}\",{signature}"),
        serde_json::json!({"message": message, "signature": signature}).to_string(),
    ] {
        s.pipe(command, ledger.as_bytes()).exits(0, "1 valid");
        s.pipe(command, ledger.replace(" né", "né").as_bytes()).exits(1, "scheme solmae-512");
    }
    s.pipe(command, format!("signature, message\n{signature}, a").as_bytes())
        .exits(1, "white space");
    s.pipe(command, &[b"n\xe9,", signature.as_bytes()].concat()).exits(1, "not UTF-8");
    s.pipe(command, format!("signature\n{signature}").as_bytes())
        .exits(2, "no column is named message");
    // A record's own key is not trusted in place of the one given.
    s.pipe("verify-batch -p a.pub -e hex -", lines(&records(1, hex), JSON).as_bytes())
        .exits(1, "0 valid");

    let pem = String::from_utf8(s.read("a.pub")).unwrap();
    let ledger = format!("{HEADER}\"{pem}\",{},{signature}", hex(message.as_bytes()));
    verify("-e hex --key-encoding text --scheme solmae-512", ledger).exits(0, "1 valid");
}

#[test]
fn the_summary_says_what_was_assumed_when_every_record_fails() {
    let records = records(2, hex);
    let assumed = "assumed the scheme solmae-512, and the fields public_key in hex, message in hex, \
                   signature in hex, in that order";
    verify("-e hex --scheme solmae-512", lines(&records, "K,M,S\n")).exits(1, assumed);
    let (_, summary) = failures("-e hex --message-encoding text", lines(&records[1..], JSON));
    assert_eq!(summary["assumed"]["fields"][1]["encoding"], "text");
    assert_eq!(
        failures("-e hex --message-encoding text", lines(&records, JSON)).1["assumed"],
        Value::Null
    );
}

#[test]
fn what_is_no_ledger_gets_one_message() {
    for (top, line) in
        [("", "x\n"), ("", "{}\n"), ("", "\"\n"), (HEADER, "x\n"), ("{\"a\":1}\n", "x\n")]
    {
        refuses("-e hex -j16", top.to_owned() + &line.repeat(1 << 20), "");
    }
    refuses("-e hex", "Dear Bob\n", "this is no ledger");
    refuses("-e hex", HEADER.to_owned() + &",".repeat(1 << 20), "over 65536 cells");
    refuses("-e hex", b"\x1f\x8b\x08\0\n\n", "gzip -dc FILE | lanner verify-batch");
    refuses("-e hex", b"PAR1\x15\0", "lanner.arrow.verify_parquet");
}

#[test]
fn a_verdict_does_not_wait_for_the_rest_of_a_pipe() {
    use std::io::{BufRead, BufReader};

    let records = records(1, hex);
    let object = JSON.replace("M", "00");
    for (top, pattern, threads) in
        [(HEADER, "K,00,S\r", 1), ("", &object, 4), ("[", &object.replace('\n', ","), 2)]
    {
        let sandbox = Sandbox::new();
        let mut child =
            sandbox.command(&[], &format!("verify-batch -e hex -j{threads} -")).spawn().unwrap();
        let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, printed) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().try_for_each(|line| sender.send(line))
        });
        stdin.write_all(top.as_bytes()).unwrap();
        for _ in 0..3 {
            stdin.write_all(lines(&records, pattern).as_bytes()).unwrap();
            let verdict =
                printed.recv_timeout(std::time::Duration::from_secs(60)).unwrap().unwrap();
            assert!(verdict.contains("invalid signature"), "{verdict}");
        }
        drop(stdin);
        assert!(!child.wait().unwrap().success());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_bounded_and_a_lack_of_it_is_an_error() {
    let (s, records) = (Sandbox::new(), records(1, hex));
    let run =
        |kibibytes: usize| s.limited(&format!("-d {kibibytes}"), "verify-batch -j1 -e hex ledger");
    let object = lines(&records, &JSON.replace('\n', ","));
    s.write("ledger", format!("[{}{}]", object.repeat(12_000), object.trim_end_matches(',')));
    run(16 << 10).exits(0, "12001 valid");

    let long = [[records[0][0].clone(), "ab".repeat(30 << 20), records[0][2].clone()]];
    for (pattern, enough) in [("K,M,S\n", 112), (&JSON.replace('M', "\\\\xM"), 320)] {
        s.write("ledger", lines(&long, pattern));
        for mebibytes in [32, 80] {
            run(mebibytes << 10).exits(2, "not enough memory");
        }
        run(enough << 10).exits(1, "1 invalid");
    }
}

#[test]
fn the_encoding_is_as_the_user_says() {
    let base64 = lines(&records(3, |bytes| base64_simd::STANDARD.encode_to_string(bytes)), JSON);
    for text in [base64.clone(), base64.replace('/', "\\/"), base64.replace('=', "")] {
        verify("-e base64", text).exits(0, "3 valid");
    }
    verify("-e base64url", base64.replace('/', "_").replace('+', "-")).exits(0, "3 valid");
    verify("-e hex", &base64).exits(2, "line 3: public_key is not hex");
    verify("", &base64).exits(2, "--encoding");
    verify("-e base64 --form padded", &base64).exits(0, "3 valid");
    verify("-e base64 --form compressed", &base64).exits(1, "required form");
    verify("-e base64 --scheme falcon-1024", &base64).exits(2, "897 bytes");
}

#[test]
fn each_bad_record_fails_alone_and_by_its_line() {
    let mut records = records(700, hex);
    records[99][1] += "00";
    records[300][2].truncate(20);
    records[301][0].replace_range(2..6, "ffff");
    records[500][2].insert(1, '"');
    records[699][1] += "0";
    for (pattern, threads) in [(JSON, 1), ("K,M,S\r\n", 4)] {
        let text = "garbage\n".to_owned() + &lines(&records, pattern);
        let (failures, summary) = failures(&format!("-e hex -j{threads}"), text);
        assert_eq!(
            failures,
            ["1 error", "101 invalid", "302 invalid", "303 error", "502 error", "701 error"]
        );
        assert_eq!((&summary["records"], &summary["valid"]), (&701.into(), &695.into()));
    }
    verify("-e hex", lines(&records[..100], JSON)).exits(1, "line 100: invalid signature");
}

#[test]
fn a_line_ending_split_between_two_reads_counts_once() {
    for indent in ["", " "] {
        let text = format!("{indent}{HEADER}{}x", "\r\n".repeat(300_000));
        verify("-e hex", text).exits(2, "line 300002: ");
    }
}

#[test]
fn nothing_that_could_be_a_record_is_passed_over() {
    for text in ["", "\n \n", "public_key,message,signature\n,,\n"] {
        verify("-e hex", text).exits(2, "no records");
    }
    let records = records(1, hex);
    verify("-e hex", lines(&records, "K,00,S\npublic_key,message,signature\n"))
        .exits(2, "line 1: invalid");
    for row in [",6869,", ",pay 1,", "x,6869", "00,,00", "tx-17,,", ",,,x"] {
        let (failures, _) = failures("-e hex", lines(&records, &format!("{row}\n{HEADER}K,M,S\n")));
        assert_eq!(failures, ["1 error"], "{row}");
    }
    verify(
        "-e hex --message-encoding text",
        lines(&records, "pay 1\nmessage,signature,public_key\nM,S,K\n"),
    )
    .exits(2, "line 1: the row could be a record");
    verify("-e hex", lines(&records, &format!("memo,{HEADER}x,K,M,S\npay 1,{HEADER}")))
        .exits(2, "line 3: ");
    verify("-e hex", lines(&records, "K,M,S,K,00,S\n")).exits(2, "three cells");
    verify("-e hex", lines(&records, "public_key,message,signature,message\nK,M,S,00\n"))
        .exits(2, "two columns");
    verify("-e hex", lines(&records, &JSON.replace('}', ",\"message\":\"00\"}")))
        .exits(2, "duplicate");
    let utf16: Vec<u8> = lines(&records, JSON).encode_utf16().flat_map(u16::to_le_bytes).collect();
    verify("-e hex", utf16).exits(2, "UTF-16");
}

#[test]
fn a_record_may_have_64_mebibytes_and_no_more() {
    let record = lines(&records(1, hex), JSON);
    let longest = " ".repeat((64 << 20) + 1 - record.len()) + &record;
    verify("-e hex", format!("{longest} {longest}{record}x"))
        .exits(2, "line 2: the record is over the limit of 64 MiB\nline 4: ")
        .exits(2, "4 records: 2 valid");
}
