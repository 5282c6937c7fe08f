//! Keys and signatures pass both ways between Lanner and PQClean's Falcon, on every back end.

use lanner::{Backend, Form, Scheme, SigningKey};
use pqcrypto_traits::sign::{DetachedSignature, PublicKey, SecretKey};

macro_rules! both_ways {
    ($($peer:ident $scheme:ident $form:ident,)*) => {$(
        #[test]
        fn $peer() {
            use pqcrypto_falcon::$peer as peer;
            for backend in Backend::available() {
                lanner::set_backend(backend).unwrap();
                let (their_public, their_private) = peer::keypair();
                let theirs = SigningKey::from_bytes(Scheme::$scheme, their_private.as_bytes()).unwrap();
                assert_eq!(theirs.verifying_key().as_bytes(), their_public.as_bytes());

                for key in [theirs] {
                    let public = peer::PublicKey::from_bytes(key.verifying_key().as_bytes()).unwrap();
                    let private = peer::SecretKey::from_bytes(key.as_bytes()).unwrap();
                    for length in [0, 1, 95, 96, 97, 232, 1000] {
                        let message = vec![length as u8; length];
                        let ours = key.sign_as(Form::$form, &message).unwrap();
                        let ours = peer::DetachedSignature::from_bytes(&ours).unwrap();
                        peer::verify_detached_signature(&ours, &message, &public).unwrap();

                        let signature = peer::detached_sign(&message, &private);
                        key.verifying_key().verify_as(Form::$form, &message, signature.as_bytes()).unwrap();
                        assert!(key.verifying_key().verify(b"another", signature.as_bytes()).is_err());
                    }
                }
            }
        }
    )*};
}

both_ways! {
    falcon512 Falcon512 Compressed,
    falcon1024 Falcon1024 Compressed,
    falconpadded512 Falcon512 Padded,
    falconpadded1024 Falcon1024 Padded,
}
