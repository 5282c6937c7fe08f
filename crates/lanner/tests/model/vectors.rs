//! The published test vectors, which lie beside the repository and may be absent.

use std::{collections::HashMap, format, io::Write, string::String, vec::Vec};

use serde_json::Value;

/// A file of the vectors. Only CI is sure to have them.
pub fn read(name: &str) -> Option<String> {
    let path = format!("{}/../../../shared/vectors/{name}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(&path).ok();
    if text.is_none() {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{path} is missing");
        // Not `eprintln!`, which the harness hides when a test passes.
        let _ = writeln!(std::io::stderr(), "skipped: {path} is missing");
    }
    text
}

pub fn json(name: &str) -> Option<Value> {
    read(name).map(|text| serde_json::from_str(&text).unwrap())
}

/// A list that is not empty.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().filter(|list| !list.is_empty()).unwrap()
}

pub fn bytes(value: &Value) -> Vec<u8> {
    hex::decode(value.as_str().unwrap()).unwrap()
}

pub fn polynomial(value: &Value) -> Vec<i16> {
    serde_json::from_value(value.clone()).unwrap()
}

/// The raw private key of a record with the fields f, g and F.
pub fn private_key(record: &Value) -> Vec<u8> {
    let [f, g, big_f] = ["f", "g", "F"].map(|name| polynomial(&record[name]));
    super::private_key(&f, &g, &big_f)
}

/// A record of the NIST submission's known answers.
pub struct KnownAnswer {
    pub seed: Vec<u8>,
    pub message: Vec<u8>,
    pub public_key: Vec<u8>,
    pub private_key: Vec<u8>,
    pub signed_message: Vec<u8>,
}

/// All 100 records of a degree, in the order of their counts.
pub fn known_answers(degree: usize) -> Option<Vec<KnownAnswer>> {
    let text = read(&format!("falcon/falcon{degree}-KAT.rsp"))?;
    let parse = |record: &str| {
        let fields: HashMap<_, _> =
            record.lines().filter_map(|line| line.split_once(" = ")).collect();
        let [seed, message, public_key, private_key, signed_message] =
            ["seed", "msg", "pk", "sk", "sm"].map(|name| hex::decode(fields[name]).unwrap());
        KnownAnswer { seed, message, public_key, private_key, signed_message }
    };
    let records: Vec<_> = text.split("count = ").skip(1).map(parse).collect();
    assert_eq!(records.len(), 100);
    Some(records)
}
