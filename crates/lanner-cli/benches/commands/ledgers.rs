//! `verify-batch` on one core, beside PQClean's verification of one signature with nothing to parse.

use std::fs::File;
use std::hint::black_box;
use std::io::Write;

use lanner::batch::{self, Item, Key, Threads};
use lanner::{Scheme, SigningKey};
use pqcrypto_falcon::falcon512 as pqclean;

use crate::measure::{by_turns, pipe, run, seconds};

const DISTINCT: usize = 1000;
const REPEATS: usize = 100;
const MESSAGE: [u8; 32] = [7; 32];

/// Key, message and signature.
pub type Record = [Vec<u8>; 3];

pub fn record(key: &SigningKey, message: &[u8]) -> Record {
    [key.verifying_key().as_bytes().into(), message.into(), key.sign(message).unwrap()]
}

pub fn text(records: &[Record], format: &str, encoding: &str) -> String {
    let encode = |bytes: &Vec<u8>| match encoding {
        "hex" => hex_simd::encode_to_string(bytes, hex_simd::AsciiCase::Lower),
        _ => base64_simd::STANDARD.encode_to_string(bytes),
    };
    let line = |record: &Record| match (format, record.each_ref().map(encode)) {
        ("CSV", fields) => fields.join(",") + "\n",
        (_, [k, m, s]) => {
            format!("{{\"public_key\":{k:?},\"message\":{m:?},\"signature\":{s:?}}}\n")
        }
    };
    records.iter().map(line).collect()
}

/// The seconds that the library takes for the records, already decoded.
pub fn in_library(scheme: Scheme, records: &[Record]) -> f64 {
    let items = Vec::from_iter(records.iter().map(|[key, message, signature]| Item {
        key: Key::Encoded(scheme, key),
        message,
        signature,
    }));
    seconds(|| assert!(batch::verify(&items, Threads::ONE).unwrap().iter().all(Result::is_ok)))
}

pub fn beside_pqclean() {
    let (public, private) = pqclean::keypair();
    let signatures = [(); DISTINCT].map(|()| pqclean::detached_sign(&MESSAGE, &private));
    let verify = |signature| pqclean::verify_detached_signature(signature, &MESSAGE, &public);
    let keys = batch::generate(Scheme::Falcon512, DISTINCT, Threads::ALL).unwrap();
    let records = Vec::from_iter(keys.iter().map(|key| record(key, &MESSAGE)));

    for encoding in ["hex", "base64"] {
        for format in ["JSON Lines", "CSV"] {
            let text = text(&records, format, encoding);
            let mut file = File::create("records").unwrap();
            (0..REPEATS).for_each(|_| file.write_all(text.as_bytes()).unwrap());
            file.sync_all().unwrap();
            let command = format!("verify-batch -j1 -e {encoding}");
            let times = by_turns(
                15,
                [
                    &|| seconds(|| run(&format!("{command} records"))) / REPEATS as f64,
                    &|| in_library(Scheme::Falcon512, &records),
                    &|| seconds(|| signatures.iter().for_each(|it| black_box(verify(it)).unwrap())),
                ],
            );
            let [ours, library, rival] = times.map(|time| 1e6 * time / DISTINCT as f64);
            let [few, many] =
                [10, 1000].map(|times| pipe(&format!("{command} -"), text.as_bytes(), times));
            println!(
                "verify-batch, {format}, {encoding}: {ours:.2} µs a record, {:.1}x PQClean's \
                 {rival:.1}; the library alone {library:.2}; peak {few} for 10 000 records, {many} \
                 for a million",
                rival / ours,
            );
        }
    }
}
