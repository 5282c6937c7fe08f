//! The same operations in the yardstick, `fn-dsa` 0.4.0, and in PQClean's Falcon.

use fn_dsa::{DOMAIN_NONE, HASH_ID_RAW, KeyPairGenerator, SigningKey, VerifyingKey};
use pqcrypto_traits::sign::PublicKey;
use rand_core_06::OsRng;

use crate::measure::{Case, message};

/// Signatures that a verification case cycles through.
const SIGNATURES: usize = 1024;

/// The operation of a peer that one of ours is set against.
#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Generate,
    SignPrepared,
    SignEncoded,
    VerifyPrepared,
    VerifyEncoded,
}

pub fn yardstick(degree: usize, operation: Operation, calls: usize) -> Case<'static> {
    use fn_dsa::*;
    match degree {
        512 => {
            yardstick_of::<KeyPairGenerator512, SigningKey512, VerifyingKey512>(9, operation, calls)
        }
        1024 => yardstick_of::<KeyPairGenerator1024, SigningKey1024, VerifyingKey1024>(
            10, operation, calls,
        ),
        _ => unreachable!("fn-dsa has no degree {degree}"),
    }
}

fn yardstick_of<
    G: KeyPairGenerator + 'static,
    S: SigningKey + 'static,
    V: VerifyingKey + 'static,
>(
    logn: u32,
    operation: Operation,
    calls: usize,
) -> Case<'static> {
    let generate = move |()| {
        let mut keys = (vec![0; fn_dsa::sign_key_size(logn)], vec![0; fn_dsa::vrfy_key_size(logn)]);
        G::default().keygen(logn, &mut OsRng, &mut keys.0, &mut keys.1);
        keys
    };
    let sign = move |key: &mut S, message: &[u8]| {
        let mut signature = vec![0; fn_dsa::signature_size(logn)];
        key.sign(&mut OsRng, &DOMAIN_NONE, &HASH_ID_RAW, message, &mut signature).unwrap();
        signature
    };
    let verify = |key: &V, message: &[u8], signature: &[u8]| {
        key.verify(signature, &DOMAIN_NONE, &HASH_ID_RAW, message)
    };
    let (private, public) = generate(());
    let (mut signer, verifier) = (S::decode(&private).unwrap(), V::decode(&public).unwrap());
    match operation {
        Operation::Generate => {
            Case::new(calls, |_| (), generate, |_, (private, _)| S::decode(&private).is_some())
        }
        Operation::SignPrepared | Operation::SignEncoded => Case::new(
            calls,
            |i| message(i, 32),
            move |message| match operation {
                Operation::SignPrepared => sign(&mut signer, &message),
                _ => sign(&mut S::decode(&private).unwrap(), &message),
            },
            move |i, signature| verify(&verifier, &message(i, 32), &signature),
        ),
        Operation::VerifyPrepared | Operation::VerifyEncoded => verifying(
            calls,
            |message| sign(&mut signer, message),
            move |message, signature| match operation {
                Operation::VerifyPrepared => verify(&verifier, message, signature),
                _ => verify(&V::decode(&public).unwrap(), message, signature),
            },
        ),
    }
}

fn verifying<T: 'static>(
    calls: usize,
    mut sign: impl FnMut(&[u8]) -> T,
    verify: impl Fn(&[u8], &T) -> bool + 'static,
) -> Case<'static> {
    let signed: Vec<_> =
        (0..SIGNATURES).map(|i| message(i, 32)).map(|message| (sign(&message), message)).collect();
    Case::new(
        calls,
        |i| i % SIGNATURES,
        move |i| verify(&signed[i].1, &signed[i].0),
        |_, valid| valid,
    )
}

/// PQClean has no prepared keys, so those operations start from the encoded ones.
pub fn pqclean(degree: usize, operation: Operation, calls: usize) -> Case<'static> {
    macro_rules! case {
        ($peer:ident) => {{
            use pqcrypto_falcon::$peer::*;
            let (public, private) = keypair();
            let sign = move |message: &[u8]| detached_sign(message, &private);
            let verify = move |message: &[u8], signature: &_| {
                verify_detached_signature(signature, message, &public).is_ok()
            };
            match operation {
                Operation::Generate => Case::new(
                    calls,
                    |_| (),
                    |()| keypair(),
                    move |_, (key, _)| key.as_bytes() != public.as_bytes(),
                ),
                Operation::SignPrepared | Operation::SignEncoded => Case::new(
                    calls,
                    |i| message(i, 32),
                    move |message| sign(&message),
                    move |i, signature| verify(&message(i, 32), &signature),
                ),
                Operation::VerifyPrepared | Operation::VerifyEncoded => {
                    verifying(calls, sign, verify)
                }
            }
        }};
    }
    match degree {
        512 => case!(falcon512),
        1024 => case!(falcon1024),
        _ => unreachable!("PQClean has no degree {degree}"),
    }
}
