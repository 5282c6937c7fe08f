//! Each reason for which a token spends its mask and tries again, forced and seen to apply.

use std::vec::Vec;

use super::{Mask, Profile, Token};
use crate::{
    Scheme, SigningKey,
    arch::{Engine, Simd, dispatch, on_every_backend},
    forms,
    ntru::Workspace,
    testing::{Retry, model, reasons_to_retry},
    verification::Rules,
};

const SALT: [u8; 40] = [7; 40];
const MESSAGE: &[u8] = b"message";

/// The half that this mask would send for `work.point`, and what is wrong with it.
fn attempt<S: Simd>(
    simd: S,
    token: &Token,
    mask: &Mask,
    work: &mut Workspace,
) -> (Vec<i16>, Vec<Retry>) {
    let length = (token.masked_preimage(simd, mask, work) as f64).sqrt();
    let half: Vec<_> = work.half.iter().zip(mask.second_half()).map(|(x, u)| x - u).collect();
    let rules = Rules::of_message(*token.scheme);
    let mut reasons = reasons_to_retry(simd, rules, token.trapdoor.h(), work.point, &half);
    reasons.extend((length > Profile::of(*token.scheme).cap).then_some(Retry::Cap));
    (half, reasons)
}

/// The token and the mask of this index, and the message's point in `work`.
fn draw<S: Simd>(
    simd: S,
    scheme: Scheme,
    reasons: &[Retry],
    index: u32,
    work: &mut Workspace,
) -> (SigningKey, Token, Mask) {
    // A key counts the tokens that it has made, so only a new one repeats a token.
    let key = SigningKey::from_seed(scheme, &[0; 32]).unwrap();
    let seed = |length| model::resized(&index.to_le_bytes(), length);
    let token = Token::new(simd, &key.private, &seed(40).try_into().unwrap(), work).unwrap();
    // Too long a norm is too rare to search for, but a mask made for another key has one.
    let owner = if reasons == [Retry::Norm] { &key.private.trapdoor } else { &token.trapdoor };
    let mask = Mask::new(simd, scheme, owner.h(), &seed(32).try_into().unwrap(), work);
    let degree = scheme.degree();
    work.point[..degree].copy_from_slice(&model::hash_to_point(&[&SALT, MESSAGE].concat(), degree));
    (key, token, mask)
}

/// The first index whose mask fails for these reasons alone. The token changes too, because the
/// chance of passing the cap depends much on it.
fn find<S: Simd>(simd: S, scheme: Scheme, reasons: &[Retry], work: &mut Workspace) -> u32 {
    let fails = |&index: &u32| {
        let (_, token, mask) = draw(simd, scheme, reasons, index, work);
        attempt(simd, &token, &mask, work).1 == reasons
    };
    (0..50_000).find(fails).expect("no mask fails")
}

/// Signs with the mask of this index.
fn check<S: Simd>(simd: S, scheme: Scheme, reasons: &[Retry], index: u32, work: &mut Workspace) {
    let (key, token, mut mask) = draw(simd, scheme, reasons, index, work);
    let (first_half, found) = attempt(simd, &token, &mask, work);
    assert_eq!(found, reasons);

    let first_mask = mask.second_half().to_vec();
    let signature = token.sign_point(simd, &mut mask, &SALT, work).unwrap();
    key.verifying_key().verify(MESSAGE, &signature).unwrap();
    let sent = forms::signature_coefficients(scheme, &signature).unwrap();
    assert_eq!(sent == first_half, reasons.is_empty());
    assert_eq!(mask.second_half() == first_mask, reasons.is_empty());
    assert_eq!(attempt(simd, &token, &mask, work), (sent, Vec::new()));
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
        Workspace::with(scheme.degree(), |work| {
            let engine = Engine::active().unwrap();
            let index = dispatch!(engine, |simd| find(simd, scheme, reasons, work));
            on_every_backend!(|simd| check(simd, scheme, reasons, index, work));
        });
    }
}
