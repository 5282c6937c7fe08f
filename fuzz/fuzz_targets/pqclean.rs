//! Lanner and PQClean give one verdict on Falcon signatures.
//!
//! Both would refuse almost every edited signature for its norm. So the public key is then fitted to
//! the signature, which leaves the verdict to the rules of the encoding and to the exact bound.

#![no_main]

use lanner::Scheme;
use lanner_fuzz::{MESSAGE, SPECIMENS, Script, rng};
use pqcrypto_falcon::{falcon512, falcon1024};
use pqcrypto_traits::sign::{DetachedSignature, PublicKey};
use sha3::{
    Shake256,
    digest::{ExtendableOutput, Update, XofReader},
};

const Q: u32 = 12289;

fn power(base: u32, exponent: u32) -> u32 {
    (0..14).rev().fold(1, |x, bit| x * x % Q * if exponent >> bit & 1 == 1 { base } else { 1 } % Q)
}

/// The values of a polynomial at the powers of a root whose order is its length.
fn transform(a: &[u32], root: u32) -> Vec<u32> {
    if a.len() == 1 {
        return a.to_vec();
    }
    let [even, odd] = [0, 1].map(|first| {
        transform(&a[first..].iter().copied().step_by(2).collect::<Vec<_>>(), root * root % Q)
    });
    let halves = even.iter().zip(&odd).cycle().take(a.len());
    halves.zip(powers(root)).map(|((even, odd), x)| (even + odd * x) % Q).collect()
}

fn powers(base: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(1), move |x| Some(x * base % Q))
}

/// a/b modulo q and x^n + 1, with zero wherever b vanishes. Seven has order 2048.
fn divide(a: &[u32], b: &[u32]) -> Vec<u32> {
    let (n, inverse) = (a.len() as u32, |x| power(x, Q - 2));
    let twist =
        |p: &[u32], by| p.iter().zip(powers(by)).map(|(c, x)| c * x % Q).collect::<Vec<_>>();
    let psi = power(7, 1024 / n);
    let [a, b] = [a, b].map(|p| transform(&twist(p, psi), psi * psi % Q));
    let ratio: Vec<_> = a.iter().zip(b).map(|(a, b)| a * inverse(b * n % Q) % Q).collect();
    twist(&transform(&ratio, inverse(psi * psi % Q)), inverse(psi))
}

/// The key under which the half that is not sent is zero. It reads the signature with no checks.
fn fitted_key(degree: usize, message: &[u8], signature: &[u8]) -> Option<Vec<u8>> {
    let (salt, body) = signature.get(1..)?.split_at_checked(40)?;
    let mut bits = body.iter().flat_map(|byte| (0..8).rev().map(move |i| u32::from(byte >> i & 1)));
    let coefficient = |_| {
        let head = bits.by_ref().take(8).fold(0, |head, bit| head << 1 | bit);
        let run = bits.by_ref().take_while(|&bit| bit == 0).count() as u32;
        let magnitude = (run << 7 | head & 127) % Q;
        if head < 128 { magnitude } else { Q - magnitude }
    };
    let sent: Vec<_> = (0..degree).map(coefficient).collect();

    let mut output = Shake256::default().chain(salt).chain(message).finalize_xof();
    let words = std::iter::repeat_with(|| {
        let mut word = [0; 2];
        output.read(&mut word);
        u32::from(u16::from_be_bytes(word))
    });
    let point: Vec<_> =
        words.filter(|&word| word < 5 * Q).map(|word| word % Q).take(degree).collect();

    let mut key = vec![degree.ilog2() as u8];
    for four in divide(&point, &sent).chunks(4) {
        let packed = four.iter().fold(0, |packed, &h| packed << 14 | u64::from(h));
        key.extend(&packed.to_be_bytes()[1..]);
    }
    Some(key)
}

/// The verdict of both.
fn verdict(scheme: Scheme, key: &[u8], message: &[u8], signature: &[u8]) -> bool {
    macro_rules! by {
        ($module:ident) => {
            match (PublicKey::from_bytes(key), DetachedSignature::from_bytes(signature)) {
                (Ok(key), Ok(it)) => $module::verify_detached_signature(&it, message, &key).is_ok(),
                _ => false,
            }
        };
    }
    let theirs = if scheme == Scheme::Falcon512 { by!(falcon512) } else { by!(falcon1024) };
    let ours = lanner::verify(scheme, key, message, signature);
    assert_eq!(ours.is_ok(), theirs, "{ours:?}");
    theirs
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut script = Script(input);
    let specimen = script.pick(&SPECIMENS[..2]);
    let (scheme, public) = (specimen.key.scheme(), specimen.key.verifying_key().as_bytes());
    if script.byte() >= 240 {
        let signature = specimen.key.sign_with_rng(&mut rng(), script.0).unwrap();
        return assert!(verdict(scheme, public, script.0, &signature));
    }
    let valid = script.pick(&specimen.signatures);
    let signature = script.edit(valid);
    verdict(scheme, &script.edit(public), MESSAGE, &signature);
    if let Some(key) = fitted_key(scheme.degree(), MESSAGE, &signature) {
        assert!(verdict(scheme, &key, MESSAGE, &signature) || signature != *valid);
    }
});
