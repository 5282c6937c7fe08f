//! What anyone can compute from a public key and its signatures, and so need not be scrubbed.

use std::{collections::HashSet, hint::black_box};

use lanner::{
    Family, Form, VerifyingKey,
    batch::{self, Threads},
    forms,
    online::StoredToken,
};

use crate::{
    operations::Inputs,
    stack::{PAINT, Stack},
};

/// The signatures that the operations make, or would make if they went on.
fn signatures(it: &Inputs) -> Vec<Vec<u8>> {
    let fresh = || it.reloaded().key;
    let mut all =
        batch::sign_with_rng(&mut it.rng(), it.form(), &fresh(), &[b""; 5], Threads::ONE).unwrap();
    all.push(fresh().sign_with_rng(&mut it.rng(), b"").unwrap());
    all.push(fresh().presign_with_rng(&mut it.rng()).unwrap().sign(b"").unwrap());
    all.push(
        lanner::pinning::presign_repeatably(&fresh(), &mut it.rng()).unwrap().sign(b"").unwrap(),
    );
    if let Some(bytes) = &it.token {
        let token = StoredToken::from_bytes(it.scheme, bytes).unwrap();
        all.push(token.signer_with_rng(&mut it.rng()).unwrap().finish().unwrap());
    }
    all
}

/// SHAKE256's state before it is squeezed, on what an online signature's certificate signs.
fn certificate_hash(signature: &[u8], key_len: usize) -> Vec<u8> {
    const RATE: usize = 136;
    let (certified, certificate) = signature.split_at(key_len);
    let mut input = [&certificate[1..41], b"lanner-online-v1", certified, &[0x1f]].concat();
    input.resize(input.len().next_multiple_of(RATE), 0);
    *input.last_mut().unwrap() |= 0x80;
    let mut state = [0; 25];
    for (i, block) in input.chunks(RATE).enumerate() {
        if i > 0 {
            keccak::f1600(&mut state);
        }
        state.iter_mut().zip(block.as_chunks().0).for_each(|(a, &b)| *a ^= u64::from_le_bytes(b));
    }
    state.map(u64::to_le_bytes).concat()
}

/// Each four bytes of those signatures, and of the stack after work on them and the public key.
pub fn words(stack: &mut Stack, inputs: &Inputs) -> HashSet<u32> {
    let (scheme, key) = (inputs.scheme, inputs.key.verifying_key().as_bytes());
    let load = &mut || _ = black_box(VerifyingKey::from_bytes(scheme, key));
    let mut known = vec![stack.left_by(load), [key, &[0; 3]].concat()];
    for signature in signatures(inputs) {
        if scheme.family() == Family::Online {
            known.push(certificate_hash(&signature, key.len()));
        }
        // Decoding alone too, because the allocations in converting overwrite some of its frames.
        known.push(stack.left_by(&mut || _ = black_box(forms::detect(scheme, &signature))));
        let convert = &mut || _ = black_box(forms::convert(scheme, &signature, Form::ConstantTime));
        known.extend([stack.left_by(convert), [&signature[..], &[0; 3]].concat()]);
        known.extend(forms::convert(scheme, &signature, Form::ConstantTime));
    }
    // In an operation this work runs on a scrubbed stack, so its gaps hold zeros.
    let scrubbed =
        |bytes: &Vec<u8>| bytes.iter().map(|&it| if it == PAINT { 0 } else { it }).collect();
    known.extend(known.iter().map(scrubbed).collect::<Vec<_>>());
    known.iter().flat_map(|it| it.array_windows()).map(|&it| u32::from_ne_bytes(it)).collect()
}
