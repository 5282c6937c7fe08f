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

#[test]
fn records_are_read_as_people_save_them() {
    let records = records(3, hex);
    for (top, pattern) in [
        ("", JSON),
        (
            "\u{feff}",
            "\r\n { \"signature\": \"S\", \"id\": [1], \"message\": \"0xM\", \"public\\u004bey\": \"K\" } \r\n",
        ),
        ("", "K,M,S\n"),
        ("", "K\tM\tS\t\r"),
        ("\u{feff}Public Key;MESSAGE;signature\r\n", "K ; M ; S\r\n;;\r\n"),
        (
            "ledger\n\n\"signature\",note,message,public_key\n",
            "\"S\",\"a \"\"b\"\", c\", \"M\" ,K\n",
        ),
        ("", "public_key,message,signature\nK,M,S\n"),
    ] {
        let text = top.to_owned() + &lines(&records, pattern);
        for text in [&text[..], text.trim_end()] {
            verify("-e hex", text).exits(0, "3 records: 3 valid");
        }
    }
    verify("-e hex", lines(&records, "K,M,S\n").to_uppercase()).exits(0, "3 valid");
    let headerless: Vec<_> = records.into_iter().map(|[k, m, s]| [k[2..].into(), m, s]).collect();
    verify("-e hex", lines(&headerless, JSON)).exits(0, "3 valid");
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
    records[500][2].insert(0, '"');
    records[699][1] += "0";
    for (pattern, threads) in [(JSON, 1), ("K,M,S\r\n", 4)] {
        let text = "garbage\n".to_owned() + &lines(&records, pattern);
        let mut results = verify(&format!("--json -e hex -j{threads}"), text).exits(2, "").json();
        let summary = results.pop().unwrap();
        let failures: Vec<String> = (results.iter())
            .map(|result| format!("{} {}", result["line"], result["status"].as_str().unwrap()))
            .collect();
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
        let text = indent.to_owned() + &"\r\n".repeat(300_000) + "x";
        verify("-e hex", text).exits(2, "line 300001: ");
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
