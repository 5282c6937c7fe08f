//! The known answers of Falcon's NIST submission, made again from their seeds. No file is read: the
//! published digests cover every key and signature.

use std::{format, vec, vec::Vec};

use hex::encode_upper;
use sha2::{Digest, Sha256};

use crate::{
    Form, Scheme, SigningKey,
    arch::{Engine, Simd, dispatch},
    deterministic::{Attempts, trace},
    falcon::{self, FALCON_512, FALCON_1024, tests::reference::Drbg},
    forms,
    ntru::Workspace,
    prepared::Expanded,
    random::shake::Shake256,
    signing::{self, Envelope, Retries},
};

/// The reference's signature in a form, for a salt and the seed of its signer's stream.
fn sign<S: Simd>(
    simd: S,
    parameters: &falcon::Parameters,
    key: &SigningKey,
    [salt, seed, message]: [&[u8]; 3],
    form: Form,
) -> Vec<u8> {
    let (Expanded::Falcon(view), scheme) = (key.private.expanded(), key.scheme()) else { panic!() };
    // The submission's compressed form never tries again for length.
    let max_len =
        if form == Form::Padded { scheme.signature_len() } else { scheme.max_signature_len() };
    let envelope = view.envelope(salt.try_into().unwrap(), form);
    let envelope = Envelope { retries: Retries { max_len, ..envelope.retries }, ..envelope };
    let (hash, stream) =
        (&mut Shake256::of(simd, &[salt, message]).finish(), Shake256::of(simd, &[seed]));
    Workspace::with(parameters.rules.degree, |work| {
        let checksum = &mut 0;
        let attempts = Attempts::new(&view, parameters, &stream, checksum);
        signing::sign(simd, &envelope, hash, work, |_| attempts).unwrap().to_vec()
    })
}

/// The digests of the first record and of all, in the plain set and then in the padded one.
fn regenerate<S: Simd>(simd: S, scheme: Scheme, parameters: &falcon::Parameters) -> Vec<Vec<u8>> {
    let mut master = Drbg::new(&(0..48).collect::<Vec<_>>());
    let mut sets = vec![Vec::new(); 2];
    for count in 0..100 {
        let (seed, message) = (master.request(48), master.request(33 * (count + 1)));
        let mut drbg = Drbg::new(&seed);
        let [key_seed, salt, stream_seed] = [48, 40, 48].map(|length| drbg.request(length));
        let (key, _) = trace::quotients(simd, parameters.rules.degree, &key_seed);
        let key = SigningKey::from_bytes(scheme, &key).unwrap();
        let public = key.verifying_key().as_bytes();

        for (set, form) in sets.iter_mut().zip([Form::Compressed, Form::Padded]) {
            let signature = sign(simd, parameters, &key, [&salt, &stream_seed, &message], form);
            crate::verify_as(form, scheme, public, &message, &signature).unwrap();
            assert!(crate::verify(scheme, public, &message[1..], &signature).is_err());
            let signed = match form {
                Form::Padded => [&signature[..], &message].concat(),
                _ => forms::to_nist(scheme, &signature, &message).unwrap(),
            };
            let (mlen, smlen) = (message.len(), signed.len());
            let [seed, msg, pk, sk, sm] =
                [&seed, &message, public, key.as_bytes(), &signed].map(encode_upper);
            set.push(format!(
                "count = {count}\nseed = {seed}\nmlen = {mlen}\nmsg = {msg}\npk = {pk}\nsk = {sk}\n\
                 smlen = {smlen}\nsm = {sm}\n"
            ));
        }
    }
    let texts = sets.iter().flat_map(|set| [set[0].clone(), set.join("\n")]);
    texts.map(|text| Sha256::digest(text).to_vec()).collect()
}

fn check(scheme: Scheme, parameters: &falcon::Parameters, published: [&str; 4]) {
    let digests = dispatch!(Engine::active().unwrap(), |simd| regenerate(simd, scheme, parameters));
    assert_eq!(digests.iter().map(hex::encode).collect::<Vec<_>>(), published);
}

#[test]
fn degree_512() {
    let published = [
        "da27fe8a462de7307ddf1f9b00072a457d9c5b14e838c148fbe2662094b9a2ca",
        "f4f23c1153682007d5dec02c35e47061c17900fcf0adb3fd0437f1988fa13655",
        "91842d41138e7cfaf6e2e8f12a03c3b3411302255121e4d07d02f91a003c0395",
        "362ecc0537ca1fe25143fb7ccb04de8ee7703469d13ebcf311ab124a5c374a65",
    ];
    check(Scheme::Falcon512, &FALCON_512, published);
}

/// Record 82 of the padded set takes two attempts, so this covers the seed of a retry too.
#[test]
fn degree_1024() {
    let published = [
        "e699d88eb214fef30597385f40814baeb84ac505d5f05f5c257b0726fc4530b8",
        "46f9682ebf6fd31bae60c3191ed1a6c56aa09fb4945a266f86732a90c6c4db67",
        "ddcc5683293388249e6fe85e992ea19d0986d34e060a44f82bc3db524a8c8390",
        "907a4931ddc2ce8360478a45f1bffededd6a04015b00233ecd851a62ecba06c1",
    ];
    check(Scheme::Falcon1024, &FALCON_1024, published);
}
