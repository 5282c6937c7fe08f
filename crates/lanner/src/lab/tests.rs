//! Traces against the schemes' definitions and the public API, and what the lab refuses.

use std::{string::ToString, vec, vec::Vec};

use crate::{
    Family, Scheme, SigningKey, forms,
    lab::{self, Error, KeyTrace, SignatureTrace, Source},
};

const Q: i64 = 12289;

/// a + bh modulo q, the slow way.
fn image(a: &[i16], b: &[i16], h: &[i16]) -> Vec<i16> {
    let mut sum: Vec<i64> = a.iter().map(|&a| a.into()).collect();
    for (i, &b) in b.iter().enumerate() {
        for (j, &h) in h.iter().enumerate() {
            let sign = if i + j < a.len() { 1 } else { -1 };
            sum[(i + j) % a.len()] += sign * i64::from(b) * i64::from(h);
        }
    }
    sum.iter().map(|value| value.rem_euclid(Q) as i16).collect()
}

fn negated(polynomial: &[i16]) -> Vec<i16> {
    polynomial.iter().map(|value| -value).collect()
}

fn check_key(key: &KeyTrace) {
    let mut q = vec![0; key.f.len()];
    q[0] = Q as i32;
    assert_eq!(key.ntru_equation, q);
    assert!(image(&negated(&key.g), &key.f, &key.h).iter().all(|&value| value == 0));
}

fn check_signature(scheme: Scheme, key: &KeyTrace, signature: &SignatureTrace) {
    let SignatureTrace { s1, s2, .. } = signature;
    let point = match scheme.family() {
        Family::Solmae => image(s2, &negated(s1), &key.h),
        _ => image(s1, s2, &key.h),
    };
    assert_eq!(point, signature.point);
    let squared_norm: i64 = s1.iter().chain(s2).map(|&s| i64::from(s).pow(2)).sum();
    assert_eq!(squared_norm as u64, signature.squared_norm);
    assert!(signature.squared_norm <= signature.bound);
}

#[test]
fn traces_satisfy_the_equations_of_their_schemes() {
    for scheme in crate::testing::RANDOMISED {
        let trace = lab::explain(scheme, b"seed", b"message").unwrap();
        assert!(trace.is_valid);
        crate::verify(scheme, &trace.key.public_key, b"message", &trace.bytes).unwrap();
        check_key(&trace.key);
        let signer = trace.token.as_ref().map_or(&trace.key, |token| &token.key);
        check_signature(scheme, signer, &trace.signature);

        let is_solmae = scheme.family() == Family::Solmae;
        let sent = if is_solmae { &trace.signature.s1 } else { &trace.signature.s2 };
        assert_eq!(&forms::signature_coefficients(scheme, &trace.bytes).unwrap(), sent);
        assert_eq!(trace.key.sigmas.is_some(), is_solmae);
        assert_eq!(trace.key.leaves.is_none(), is_solmae);
        assert_eq!(trace.token.is_some(), scheme.family() == Family::Online);
        if scheme.family() == Family::Falcon {
            assert_eq!(trace.signature.unpadded_len, trace.bytes.len());
        }
        for leaf in trace.key.leaves.iter().flatten() {
            assert!(lab::widths(scheme).contains(leaf));
        }

        let Some(token) = &trace.token else { continue };
        check_key(&token.key);
        check_signature(scheme, &trace.key, &token.certificate);
        assert!(token.preimage_length <= token.cap);
        let ([u1, u2], [x1, x2]) = (&token.mask, &token.preimage);
        let target: Vec<_> = u1.iter().zip(&trace.signature.point).map(|(u, c)| u + c).collect();
        assert_eq!(image(x1, x2, &token.key.h), image(&target, u2, &token.key.h));
    }
}

#[test]
fn a_seed_fixes_the_trace_but_never_shows_its_real_key() {
    let (scheme, seed) = (Scheme::Falcon512, [7; 32]);
    let trace = lab::explain(scheme, &seed, b"").unwrap();
    assert_eq!(trace, lab::explain(scheme, &seed, b"").unwrap());
    assert_ne!(trace.key, lab::explain(scheme, &[8; 32], b"").unwrap().key);
    let real = SigningKey::from_seed(scheme, &seed).unwrap();
    assert_ne!(trace.key.public_key, real.verifying_key().as_bytes());
}

#[test]
fn bad_arguments_are_refused_by_name() {
    let refusal = |centre, width, count| {
        lab::integers(Scheme::Falcon512, centre, width, b"", count).unwrap_err().to_string()
    };
    for centre in [f64::NAN, f64::INFINITY, -2e9] {
        assert!(refusal(centre, 1.5, 1).starts_with("the centre must be from"));
    }
    for width in [f64::NAN, 0.0, 1.27, 1.83] {
        assert!(refusal(0.0, width, 1).starts_with("the width must be from 1.2778"));
    }
    for count in [0, lab::MAX_COUNT + 1, usize::MAX] {
        assert_eq!(refusal(0.0, 1.5, count), "the count must be from 1 to 16777216");
        assert!(lab::signatures(Scheme::Falcon512, Source::Signed, b"", count).is_err());
        assert!(lab::normals(Scheme::Solmae512, b"", count).is_err());
    }
    let refusal = lab::integers(Scheme::Solmae1024, 0.0, 1.338, b"", 1).unwrap_err();
    assert_eq!(refusal.to_string(), "the width must be 1.351");
    let scheme = Scheme::Falcon512;
    assert_eq!(lab::masks(scheme, b"", 1), Err(Error::NoSuchPart(scheme, "masks")));
    assert_eq!(lab::crown(scheme, b"", 1).unwrap_err().to_string(), "falcon-512 has no UnifCrown");
}
