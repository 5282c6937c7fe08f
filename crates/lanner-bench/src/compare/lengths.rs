//! How long signatures are before padding.

use std::collections::BTreeMap;

use lanner::{Scheme, SigningKey};
use serde::Serialize;

use super::{MESSAGE_LEN, session::progress};
use crate::measure::message;

const KEYS: usize = 10;
const SIGNATURES_A_KEY: usize = 1000;

#[derive(Serialize)]
pub struct Histogram {
    scheme: &'static str,
    padded: usize,
    bins: Vec<Bin>,
}

#[derive(Serialize)]
struct Bin {
    bytes: usize,
    count: usize,
}

pub fn measure(title: &'static str) -> Vec<Histogram> {
    let bar = progress(title, crate::SCHEMES.len() * KEYS);
    let histogram = |scheme: Scheme| {
        let mut counts = BTreeMap::new();
        for length in (0..KEYS).inspect(|_| bar.inc(1)).flat_map(|_| under_one_key(scheme)) {
            *counts.entry(length).or_insert(0) += 1;
        }
        let bins = counts.into_iter().map(|(bytes, count)| Bin { bytes, count }).collect();
        Histogram { scheme: scheme.name(), padded: scheme.signature_len(), bins }
    };
    crate::SCHEMES.map(histogram).into()
}

fn under_one_key(scheme: Scheme) -> impl Iterator<Item = usize> {
    // A token costs a key generation, so each gets the most uses.
    let key = SigningKey::generate(scheme.with_uses(8).unwrap_or(scheme.into())).unwrap();
    let mut ahead = key.presign_no_snapshots().unwrap();
    (0..SIGNATURES_A_KEY).map(move |i| {
        if ahead.uses_left() == 0 {
            ahead = key.presign_no_snapshots().unwrap();
        }
        unpadded_len(&ahead.sign(&message(i, MESSAGE_LEN)).unwrap())
    })
}

/// Each compressed coefficient ends in a one bit, so all zero bytes at the end are padding.
pub fn unpadded_len(signature: &[u8]) -> usize {
    signature.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)
}
