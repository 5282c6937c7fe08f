//! The typed keys, through RustCrypto's traits alone.

use lanner::{
    Error, Form, KeyFault,
    signature::{Keypair, RandomizedSigner, SignatureEncoding, Signer, Verifier},
    typed::{
        Falcon512, Falcon1024, Parameters, Signature, SigningKey, Solmae512, Solmae1024,
        VerifyingKey,
    },
};

use crate::{
    model::{Stuck, resized},
    support::{key_of, signature_by},
};

fn check<P: Parameters>() {
    let key = SigningKey::<P>::generate().unwrap();
    let (public, signature) = (key.verifying_key(), key.sign(b"message"));
    public.verify(b"message", &signature).unwrap();
    assert!(public.verify(b"another", &signature).is_err());
    assert_eq!(signature.encoded_len(), signature.as_ref().len());
    assert_eq!(Signature::<P>::try_from(&signature.to_vec()[..]).unwrap(), signature);
    assert_eq!(VerifyingKey::<P>::from_bytes(public.as_bytes()).unwrap(), public);
    assert_eq!(SigningKey::<P>::from_bytes(key.as_bytes()).unwrap().verifying_key(), public);

    // They are the run-time keys under another type.
    let key = SigningKey::<P>::generate_with_rng(&mut Stuck(0)).unwrap();
    assert_eq!(key.as_bytes(), SigningKey::<P>::from_seed(&[0; 32]).unwrap().as_bytes());
    let untyped = lanner::SigningKey::from_seed(P::SCHEME, &[0; 32]).unwrap();
    let signature = key.sign_with_rng(&mut Stuck(1), b"message");
    assert_eq!(signature.as_ref(), untyped.sign_with_rng(&mut Stuck(1), b"message").unwrap());
    assert_eq!(&lanner::VerifyingKey::from(key.verifying_key()), untyped.verifying_key());

    let padded = signature_by(key.as_ref(), Form::Padded, b"message");
    for length in 0..P::SCHEME.max_signature_len() + 1000 {
        let parsed = Signature::<P>::try_from(&resized(&padded, length)[..]);
        assert!(parsed.is_err() || (41..=P::SCHEME.max_signature_len()).contains(&length));
        if length >= padded.len() {
            let verdict =
                parsed.and_then(|signature| key.verifying_key().verify(b"message", &signature));
            assert_eq!(verdict.is_ok(), length == padded.len());
        }
    }

    for found in crate::support::RANDOMISED {
        let fault = (found != P::SCHEME).then_some(KeyFault::Scheme { expected: P::SCHEME, found });
        let (private, public) = (key_of(found).clone(), key_of(found).verifying_key().clone());
        assert_eq!(SigningKey::<P>::try_from(private).err(), fault.map(Error::InvalidPrivateKey));
        assert_eq!(VerifyingKey::<P>::try_from(public).err(), fault.map(Error::InvalidPublicKey));
    }
}

#[test]
fn each_typed_scheme_signs_verifies_and_converts() {
    check::<Falcon512>();
    check::<Falcon1024>();
    check::<Solmae512>();
    check::<Solmae1024>();
}
