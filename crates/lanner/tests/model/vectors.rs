//! The one loader of the published test vectors, which lie beside the repository in `../shared`.
//!
//! They may be absent, so a test that calls this is marked
//! `#[cfg_attr(not(shared), ignore = "needs ../shared")]`. `build.rs` sets that flag.

use std::{collections::HashMap, format, string::String, vec::Vec};

use serde_json::Value;

/// A file of the vectors.
pub fn file(name: &str) -> Vec<u8> {
    let path = format!("{}/../../../shared/vectors/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

pub fn read(name: &str) -> String {
    String::from_utf8(file(name)).unwrap()
}

pub fn json(name: &str) -> Value {
    serde_json::from_slice(&file(name)).unwrap()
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
pub fn known_answers(degree: usize) -> Vec<KnownAnswer> {
    let text = read(&format!("falcon/falcon{degree}-KAT.rsp"));
    let parse = |record: &str| {
        let fields: HashMap<_, _> =
            record.lines().filter_map(|line| line.split_once(" = ")).collect();
        let [seed, message, public_key, private_key, signed_message] =
            ["seed", "msg", "pk", "sk", "sm"].map(|name| hex::decode(fields[name]).unwrap());
        KnownAnswer { seed, message, public_key, private_key, signed_message }
    };
    let records: Vec<_> = text.split("count = ").skip(1).map(parse).collect();
    assert_eq!(records.len(), 100);
    records
}
