//! Each reason for which a token spends its mask and tries again, forced and seen to apply.

use std::vec::Vec;

use super::{Mask, Profile, Token};
use crate::{
    Scheme, SigningKey,
    arch::{Simd, on_every_backend},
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

/// Finds a mask that fails for these reasons alone, and signs with it.
fn check<S: Simd>(simd: S, key: &SigningKey, reasons: &[Retry], work: &mut Workspace) {
    let (scheme, degree) = (key.scheme(), key.scheme().degree());
    let token = Token::new(simd, &key.private, &[0; 40]).unwrap();
    work.point[..degree].copy_from_slice(&model::hash_to_point(&[&SALT, MESSAGE].concat(), degree));
    // Too long a norm is too rare to search for, but a mask made for another key has one.
    let owner = if reasons == [Retry::Norm] { &key.private.trapdoor } else { &token.trapdoor };
    let found = (0..50_000u32).find_map(|index| {
        let seed = model::resized(&index.to_le_bytes(), 32).try_into().unwrap();
        let mask = Mask::new(simd, scheme, owner.h(), &seed, work);
        let (half, found) = attempt(simd, &token, &mask, work);
        (found == reasons).then_some((mask, half))
    });
    let (mut mask, first_half) = found.expect("no mask fails");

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
        let key = SigningKey::from_seed(scheme, &[0; 32]).unwrap();
        on_every_backend!(|simd| Workspace::with(scheme.degree(), |work| check(
            simd, &key, reasons, work
        )));
    }
}
