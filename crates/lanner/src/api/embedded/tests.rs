//! These signers against the ones that allocate.

use std::{boxed::Box, vec::Vec};

use chacha20::ChaCha20Rng;
use rand_core::SeedableRng;

use super::*;
use crate::{
    Error, Form, KeyFault, Scheme, SigningKey,
    encoding::keys::encode_private,
    forms,
    pinning::presign_repeatably,
    testing::model::{self, flipped},
};

fn rng(seed: u8) -> ChaCha20Rng {
    ChaCha20Rng::from_seed([seed; 32])
}

/// Keys with a flipped bit, and ones that solve the equation with too long a first vector.
fn bad_keys(key: &SigningKey) -> Vec<Vec<u8>> {
    let (scheme, bytes) = (key.scheme(), key.as_bytes());
    let mut keys: Vec<_> =
        (0..bytes.len()).step_by(97).map(|at| flipped(bytes, 8 * at + at % 8)).collect();
    keys.extend([bytes[1..].to_vec(), model::resized(&bytes[..1], bytes.len())]);
    let [f, g, big_f, _] = &forms::private_coefficients(key).unwrap().map(|part| part.to_vec());
    for k in 0..12 {
        // g + x^k f
        let turned = f[f.len() - k..].iter().map(|&value| -value).chain(f.iter().copied());
        let skewed = g.iter().zip(turned).map(|(g, f)| g + f);
        let (f_g, mut key) = (f.iter().copied().chain(skewed).collect::<Vec<_>>(), bytes.to_vec());
        encode_private(scheme.key_rules().degree, &f_g, big_f, &mut key);
        keys.push(key);
    }
    keys
}

macro_rules! falcon {
    ($($test:ident $module:ident,)*) => {$(
        #[test]
        fn $test() {
            use $module::*;
            let (mut for_keys, mut for_signing) = (Box::<KeygenScratch>::default(), Box::<SignScratch>::default());
            let (mut prepared, mut scratch) = (Box::<PreparedKey>::default(), Box::<PreparedScratch>::default());
            let (mut private, mut public, mut buffer) = ([9; _], [9; _], [9; _]);
            for seed in 0..6 {
                let key = SigningKey::from_seed(SCHEME, &[seed; 32]).unwrap();
                from_seed(&[seed; 32], &mut private, &mut public, &mut for_keys).unwrap();
                assert_eq!((&private[..], &public[..]), (key.as_bytes(), key.verifying_key().as_bytes()));

                prepared.load(&private, &mut scratch).unwrap();
                for message in [&b""[..], b"message", &[seed; 300]] {
                    let expected = key.sign_with_rng(&mut rng(seed), message).unwrap();
                    assert_eq!(sign(&mut rng(seed), &private, message, &mut buffer, &mut for_signing), Ok(&*expected));
                    assert_eq!(prepared.sign(&mut rng(seed), message, &mut buffer, &mut scratch), Ok(&*expected));
                    crate::verify_as(Form::Padded, SCHEME, &public, message, &buffer).unwrap();
                }
                assert!(for_keys.is_zero() && for_signing.is_zero() && scratch.is_zero());
            }

            let (mut faults, before) = (Vec::new(), buffer);
            for bad in bad_keys(&SigningKey::from_bytes(SCHEME, &private).unwrap()) {
                let expected = SigningKey::from_bytes(SCHEME, &bad).unwrap_err();
                assert_eq!(sign(&mut rng(0), &bad, b"", &mut buffer, &mut for_signing), Err(expected));
                assert_eq!(prepared.load(&bad, &mut scratch), Err(expected));
                assert!(prepared.sign(&mut rng(0), b"", &mut buffer, &mut scratch).is_err());
                assert!(buffer == before && for_signing.is_zero() && scratch.is_zero());
                faults.push(expected);
            }
            for fault in [KeyFault::Quality, KeyFault::NtruEquation, KeyFault::NotInvertible] {
                assert!(faults.contains(&Error::InvalidPrivateKey(fault)), "{fault}");
            }
        }
    )*};
}

falcon! {
    falcon_512_gives_the_same_keys_signatures_and_refusals falcon512,
    falcon_1024_gives_the_same_keys_signatures_and_refusals falcon1024,
}

macro_rules! online {
    ($($test:ident $module:ident,)*) => {$(
        #[test]
        fn $test() {
            use $module::*;
            let (mut private, mut public, mut signature) = ([9; _], [9; _], [9; _]);
            from_seed(&[1; 32], &mut private, &mut public, &mut Box::<KeygenScratch>::default()).unwrap();
            let key = SigningKey::from_seed(SCHEME, &[1; 32]).unwrap();
            assert_eq!((&private[..], &public[..]), (key.as_bytes(), key.verifying_key().as_bytes()));

            let (mut token, mut room) = (Box::<Token>::default(), Box::<PresignScratch>::default());
            let mut scratch = Box::<TokenScratch>::default();
            // The source repeats, so only the count keeps these apart. Some need a second mask.
            for message in 0..30 {
                assert_eq!(token.sign(b"", &mut signature, &mut scratch), Err(Error::Exhausted));
                token.presign_no_snapshots(&mut rng(0), &private, &mut room).unwrap();
                token.sign(&[message], &mut signature, &mut scratch).unwrap();
                let expected = presign_repeatably(&key, &mut rng(0)).unwrap().sign(&[message]).unwrap();
                assert_eq!(signature[..], expected);
                assert!(room.is_zero() && scratch.is_zero());
            }
            for bit in [0, 8, 16, 999] {
                let outcome = token.presign_no_snapshots(&mut rng(0), &flipped(&private, bit), &mut room);
                assert!(matches!(outcome, Err(Error::InvalidPrivateKey(_))), "{bit}");
                assert_eq!(token.sign(b"", &mut signature, &mut scratch), Err(Error::Exhausted));
            }
        }
    )*};
}

online! {
    a_token_signs_once_and_as_one_on_the_heap_does online_falcon512,
    so_does_one_of_degree_1024 online_falcon1024,
    so_does_one_that_rounds_off online_falcon512_roundoff,
}

#[test]
fn a_verifier_takes_any_pieces_in_every_scheme() {
    let image: Vec<_> = (0..=255).cycle().take(1000).collect();
    for scheme in Scheme::ALL {
        let key = SigningKey::from_seed(scheme, &[0; 32]).unwrap();
        let (public, signature) = (key.verifying_key().as_bytes(), key.sign(&image).unwrap());
        for piece in [1, 96, 136, 1000] {
            let mut verifier = Verifier::new(scheme, public, &signature).unwrap();
            for piece in image.chunks(piece) {
                assert!(verifier.finish().is_err());
                verifier.update(piece);
            }
            verifier.finish().unwrap();
        }
        assert!(Verifier::new(scheme, &public[1..], &signature).is_err());
        assert!(Verifier::new(scheme, public, &signature[1..]).is_err());
    }
}
