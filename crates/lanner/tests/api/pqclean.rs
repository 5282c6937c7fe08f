//! Keys and signatures pass both ways between Lanner and PQClean's Falcon, on every back end.

use lanner::{Form, Scheme, SigningKey, forms, online::StoredToken};
use pqcrypto_falcon::{falconpadded512, falconpadded1024};
use pqcrypto_traits::sign::{DetachedSignature, PublicKey, SecretKey};

use crate::{
    model,
    support::{key_of, on_every_backend},
};

/// The verdict of one of PQClean's parameter sets.
macro_rules! accepts {
    ($peer:ident, $key:expr, $message:expr, $signature:expr) => {
        $peer::verify_detached_signature(
            &DetachedSignature::from_bytes($signature).unwrap(),
            $message,
            &PublicKey::from_bytes($key).unwrap(),
        )
        .is_ok()
    };
}

macro_rules! both_ways {
    ($($peer:ident $scheme:ident $form:ident,)*) => {$(
        #[test]
        fn $peer() {
            use pqcrypto_falcon::$peer as peer;
            on_every_backend(|| {
                let (their_public, their_private) = peer::keypair();
                let theirs = SigningKey::from_bytes(Scheme::$scheme, their_private.as_bytes()).unwrap();
                assert_eq!(theirs.verifying_key().as_bytes(), their_public.as_bytes());

                for key in [theirs, SigningKey::generate(Scheme::$scheme).unwrap()] {
                    let public = key.verifying_key();
                    let private = peer::SecretKey::from_bytes(key.as_bytes()).unwrap();
                    for length in [0, 1, 95, 96, 97, 232, 1000] {
                        let message = vec![length as u8; length];
                        let ours = key.sign_as(Form::$form, &message).unwrap();
                        assert!(accepts!(peer, public.as_bytes(), &message, &ours));
                        let ahead = key.presign_no_snapshots().unwrap().sign_as(Form::$form, &message).unwrap();
                        assert!(accepts!(peer, public.as_bytes(), &message, &ahead));
                        assert!(!accepts!(peer, public.as_bytes(), b"another", &ours));

                        let signature = peer::detached_sign(&message, &private);
                        public.verify_as(Form::$form, &message, signature.as_bytes()).unwrap();
                        assert!(public.verify(b"another", signature.as_bytes()).is_err());
                    }
                }
            });
        }
    )*};
}

both_ways! {
    falcon512 Falcon512 Compressed,
    falcon1024 Falcon1024 Compressed,
    falconpadded512 Falcon512 Padded,
    falconpadded1024 Falcon1024 Padded,
}

#[test]
fn signed_messages_pass_both_ways() {
    use pqcrypto_falcon::falcon512 as peer;
    use pqcrypto_traits::sign::SignedMessage;
    let key = key_of(Scheme::Falcon512);
    let public = peer::PublicKey::from_bytes(key.verifying_key().as_bytes()).unwrap();
    for message in [&b""[..], b"message"] {
        let ours = forms::to_nist(key.scheme(), &key.sign(message).unwrap(), message).unwrap();
        let opened = peer::open(&SignedMessage::from_bytes(&ours).unwrap(), &public);
        assert_eq!(opened.unwrap(), message);

        let theirs = peer::sign(message, &SecretKey::from_bytes(key.as_bytes()).unwrap());
        let (signature, opened) = forms::from_nist(key.scheme(), theirs.as_bytes()).unwrap();
        assert_eq!(opened, message);
        key.verifying_key().verify(message, &signature).unwrap();
    }
}

#[test]
fn online_signatures_are_two_padded_falcon_signatures() {
    let accepts = |key: &[u8], message: &[u8], signature: &[u8]| match key.len() {
        897 => accepts!(falconpadded512, key, message, signature),
        _ => accepts!(falconpadded1024, key, message, signature),
    };
    for (scheme, profile, certificate_len) in [
        (Scheme::OnlineFalcon512, 1, 666),
        (Scheme::OnlineFalcon1024, 2, 1280),
        (Scheme::OnlineFalcon512Roundoff, 3, 666),
    ] {
        let key = SigningKey::generate(scheme.with_uses(8).unwrap()).unwrap();
        let (prefix, long_term) = key.verifying_key().as_bytes().split_at(2);
        assert_eq!(prefix, [profile, 8]);

        let (mut token, stored) =
            (key.presign_no_snapshots().unwrap(), StoredToken::generate(&key).unwrap());
        let signers = (0..8).map(|_| token.signer()).chain([key.signer(), stored.signer()]);
        for signer in signers {
            let signature = signer.unwrap().chain(b"message").finish().unwrap();
            let (certified, rest) = signature.split_at(2 + long_term.len());
            let (certificate, few_time) = rest.split_at(certificate_len);
            assert_eq!(&certified[..2], prefix);
            assert!(accepts(long_term, &[b"lanner-online-v1", certified].concat(), certificate));
            if profile != 3 {
                assert!(accepts(&certified[2..], b"message", few_time));
            }
        }
    }
}

#[test]
fn solmae_512_is_padded_falcon_under_minus_h() {
    let key = key_of(Scheme::Solmae512);
    let h = forms::public_coefficients(key.verifying_key()).unwrap();
    let negated = model::public_key(&h.iter().map(|h| model::modulo_q(-h)).collect::<Vec<_>>());
    on_every_backend(|| {
        for message in (0..50).map(|byte| [byte; 33]) {
            for signature in
                [key.sign(&message), key.presign_no_snapshots().unwrap().sign(&message)]
            {
                let signature = &signature.unwrap();
                assert!(accepts!(falconpadded512, &negated, &message, signature));
                assert!(!accepts!(
                    falconpadded512,
                    key.verifying_key().as_bytes(),
                    &message,
                    signature
                ));
            }
        }
    });
}
