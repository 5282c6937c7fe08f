//! Each reason for which a token spends its mask and tries again, forced and seen to apply.

use std::vec::Vec;

use bytemuck::zeroed_vec;

use super::MaskedKey;
use crate::{
    Scheme, SigningKey,
    arch::{Engine, Simd, dispatch, on_every_backend},
    few_time::{Mask, Token},
    forms,
    lab::specimen::basis_of,
    ntru::Workspace,
    random::{chacha::ChaCha, shake::Shake256},
    testing::{Retry, model, reasons_to_retry},
};

const SALT: [u8; 40] = [7; 40];
const MESSAGE: &[u8] = b"message";

/// The s2 that this mask would send for `work.c`, and what is wrong with it.
fn attempt<S: Simd>(
    simd: S,
    token: &Token,
    mask: &Mask,
    work: &mut Workspace,
) -> (Vec<i16>, Vec<Retry>) {
    let length = (token.attempt(simd, mask, work) as f64).sqrt();
    let mut reasons = reasons_to_retry(simd, token.profile.rules, token.basis.h, work.c, work.s2);
    reasons.extend((length > token.profile.cap).then_some(Retry::Cap));
    (work.s2.to_vec(), reasons)
}

/// Runs `test` on the token and the mask of this index, with the message's point in `work`.
fn with_token<S: Simd, T>(
    simd: S,
    (scheme, reasons, index): (Scheme, &[Retry], u32),
    work: &mut Workspace,
    test: impl FnOnce(&SigningKey, &MaskedKey, &mut Mask, &mut Workspace) -> T,
) -> T {
    // A key counts the tokens that it has made, so only a new one repeats a token.
    let (key, n) = (SigningKey::from_seed(scheme, &[0; 32]).unwrap(), scheme.degree());
    let seed = |length| model::resized(&index.to_le_bytes(), length);
    let masked = MaskedKey::new(simd, &key.private, &seed(40).try_into().unwrap(), work).unwrap();
    // Too long a norm is too rare to search for, but a mask made for another key has one.
    let basis =
        if reasons == [Retry::Norm] { basis_of(&key.private) } else { masked.token().basis };
    let generator = &mut ChaCha::new(&seed(32).try_into().unwrap(), 0);
    let memory = &mut zeroed_vec(Mask::blocks(n));
    let mask = &mut Mask::view(generator, memory, n);
    mask.draw(simd, masked.token().profile, basis.h, work);
    work.c[..n].copy_from_slice(&model::hash_to_point(&[&SALT, MESSAGE].concat(), n));
    test(&key, &masked, mask, work)
}

/// The first index whose mask fails for these reasons alone. The token changes too, because the
/// chance of passing the cap depends much on it.
fn find<S: Simd>(simd: S, scheme: Scheme, reasons: &[Retry], work: &mut Workspace) -> u32 {
    let fails = |&index: &u32| {
        with_token(simd, (scheme, reasons, index), work, |_, masked, mask, work| {
            attempt(simd, &masked.token(), mask, work).1 == reasons
        })
    };
    (0..50_000).find(fails).expect("no mask fails")
}

/// Signs with the mask of this index.
fn check<S: Simd>(simd: S, scheme: Scheme, reasons: &[Retry], index: u32, work: &mut Workspace) {
    with_token(simd, (scheme, reasons, index), work, |key, masked, mask, work| {
        let token = &masked.token();
        let (first_s2, found) = attempt(simd, token, mask, work);
        assert_eq!(found, reasons);

        let (first_mask, hash) =
            (mask.u2.to_vec(), &mut Shake256::of(simd, &[&SALT, MESSAGE]).finish());
        let signature =
            [&masked.head, token.sign(simd, (&SALT, hash), mask, work).unwrap()].concat();
        key.verifying_key().verify(MESSAGE, &signature).unwrap();
        let sent = forms::signature_coefficients(scheme, &signature).unwrap();
        assert_eq!(sent == first_s2, reasons.is_empty());
        assert_eq!(*mask.u2 == first_mask, reasons.is_empty());
        assert_eq!(attempt(simd, token, mask, work), (sent, Vec::new()));
    });
}

#[test]
fn a_failed_attempt_never_leaves_and_its_mask_is_replaced() {
    for (scheme, reasons) in [
        (Scheme::OnlineFalcon512, &[][..]),
        (Scheme::OnlineFalcon512, &[Retry::Norm]),
        (Scheme::OnlineFalcon1024, &[Retry::Norm]),
        (Scheme::OnlineFalcon1024, &[Retry::Length]),
        (Scheme::OnlineFalcon512Roundoff, &[Retry::Norm]),
        (Scheme::OnlineFalcon512Roundoff, &[Retry::Cap]),
    ] {
        Workspace::with(scheme.key_rules().degree, |work| {
            let engine = Engine::active().unwrap();
            let index = dispatch!(engine, |simd| find(simd, scheme, reasons, work));
            on_every_backend!(|simd| check(simd, scheme, reasons, index, work));
        });
    }
}
