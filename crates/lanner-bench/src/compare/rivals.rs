//! The other schemes. Where the fastest library depends on the processor, both are timed.

use std::sync::{LazyLock, OnceLock};

use aws_lc_rs::{
    encoding::{AsBigEndian, AsRawBytes},
    signature::{self as aws, ParsedPublicKey},
};
use ed25519_dalek::{Signer as _, Verifier as _};
use libcrux_ml_dsa::{ml_dsa_44, ml_dsa_65};
use secp256k1::Secp256k1;
use sha2::{Digest, Sha256};
use slh_dsa::Sha2_128f;

use super::contender::{Contender, Identity, KeyPair};

// A test holds these versions to those that Cargo.toml pins.
const AWS_LC: &str = "aws-lc-rs 1.20.0";
const DALEK: &str = "ed25519-dalek 3.0.0";
const LIBCRUX: &str = "libcrux-ml-dsa 0.0.13";
const LIBSECP: &str = "secp256k1 0.31.1";
const RUST_CRYPTO: &str = "slh-dsa 0.2.0";

const CLASSICAL: &str = "none: not post-quantum";
pub const ML_DSA_44: Identity = Identity { name: "ML-DSA-44", category: "2" };
const ML_DSA_65: Identity = Identity { name: "ML-DSA-65", category: "3" };
const SLH_DSA: Identity = Identity { name: "SLH-DSA-SHA2-128f", category: "1" };
const ECDSA: Identity = Identity { name: "ECDSA secp256k1", category: CLASSICAL };
pub const ED25519: Identity = Identity { name: "Ed25519", category: CLASSICAL };

/// A scheme's libraries are next to each other.
pub fn all() -> [Contender; 8] {
    let ml_dsa = |scheme, signing: &'static _, verifying: &'static _| {
        let generate = move || Aws::new(aws::PqdsaKeyPair::generate(signing).unwrap(), verifying);
        Contender::new(scheme, AWS_LC, generate)
    };
    [
        ml_dsa(ML_DSA_44, &aws::ML_DSA_44_SIGNING, &aws::ML_DSA_44),
        Contender::new(ML_DSA_44, LIBCRUX, || ml_dsa_44::generate_key_pair(random())),
        ml_dsa(ML_DSA_65, &aws::ML_DSA_65_SIGNING, &aws::ML_DSA_65),
        Contender::new(ML_DSA_65, LIBCRUX, || ml_dsa_65::generate_key_pair(random())),
        Contender::new(SLH_DSA, RUST_CRYPTO, || {
            slh_dsa::SigningKey::new(&mut lanner::rand_core::UnwrapErr(getrandom::SysRng))
        }),
        Contender::new(ECDSA, LIBSECP, || {
            let private = secp256k1::SecretKey::from_byte_array(random()).unwrap();
            Ecdsa { private, public: private.public_key(&CURVE) }
        }),
        Contender::new(ED25519, AWS_LC, || {
            Aws::new(aws::Ed25519KeyPair::generate().unwrap(), &aws::ED25519)
        }),
        Contender::new(ED25519, DALEK, || ed25519_dalek::SigningKey::from_bytes(&random())),
    ]
}

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).unwrap();
    bytes
}

struct Aws<K> {
    pair: K,
    algorithm: &'static dyn aws::VerificationAlgorithm,
    /// Parsed at first use, so that key generation is not charged for it.
    public: OnceLock<ParsedPublicKey>,
}

impl<K> Aws<K> {
    fn new(pair: K, algorithm: &'static impl aws::VerificationAlgorithm) -> Self {
        Self { pair, algorithm, public: OnceLock::new() }
    }
}

/// What AWS-LC's key pairs do under different names.
trait AwsPair: aws::KeyPair + Sync {
    fn private_len(&self) -> usize;
    fn signature(&self, message: &[u8]) -> Vec<u8>;
}

impl AwsPair for aws::PqdsaKeyPair {
    fn private_len(&self) -> usize {
        self.private_key().as_raw_bytes().unwrap().as_ref().len()
    }

    fn signature(&self, message: &[u8]) -> Vec<u8> {
        let mut signature = vec![0; self.algorithm().signature_len()];
        self.sign(message, &mut signature).unwrap();
        signature
    }
}

impl AwsPair for aws::Ed25519KeyPair {
    fn private_len(&self) -> usize {
        self.seed().unwrap().as_be_bytes().unwrap().as_ref().len()
    }

    fn signature(&self, message: &[u8]) -> Vec<u8> {
        self.sign(message).as_ref().to_vec()
    }
}

impl<K: AwsPair> KeyPair for Aws<K> {
    fn public_key(&self) -> Vec<u8> {
        self.pair.public_key().as_ref().to_vec()
    }

    fn private_key_len(&self) -> usize {
        self.pair.private_len()
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        self.pair.signature(message)
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        let parse = || ParsedPublicKey::new(self.algorithm, self.public_key()).unwrap();
        self.public.get_or_init(parse).verify_sig(message, signature).is_ok()
    }
}

macro_rules! libcrux {
    ($module:ident, $pair:ident, $signature:ident) => {
        impl KeyPair for $module::$pair {
            fn public_key(&self) -> Vec<u8> {
                self.verification_key.as_slice().to_vec()
            }

            fn private_key_len(&self) -> usize {
                self.signing_key.as_slice().len()
            }

            fn sign(&self, message: &[u8]) -> Vec<u8> {
                $module::sign(&self.signing_key, message, &[], random())
                    .unwrap()
                    .as_slice()
                    .to_vec()
            }

            fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
                let signature = $module::$signature::new(signature.try_into().unwrap());
                $module::verify(&self.verification_key, message, &[], &signature).is_ok()
            }
        }
    };
}

libcrux!(ml_dsa_44, MLDSA44KeyPair, MLDSA44Signature);
libcrux!(ml_dsa_65, MLDSA65KeyPair, MLDSA65Signature);

impl KeyPair for slh_dsa::SigningKey<Sha2_128f> {
    fn public_key(&self) -> Vec<u8> {
        self.as_ref().to_vec()
    }

    fn private_key_len(&self) -> usize {
        self.to_bytes().len()
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        self.try_sign_with_context(message, &[], Some(&random::<16>())).unwrap().to_vec()
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        self.as_ref().verify(message, &signature.try_into().unwrap()).is_ok()
    }
}

static CURVE: LazyLock<Secp256k1<secp256k1::All>> = LazyLock::new(Secp256k1::new);

/// With SHA-256, compressed public keys and DER signatures.
struct Ecdsa {
    private: secp256k1::SecretKey,
    public: secp256k1::PublicKey,
}

fn digest(message: &[u8]) -> secp256k1::Message {
    secp256k1::Message::from_digest(Sha256::digest(message).into())
}

impl KeyPair for Ecdsa {
    fn public_key(&self) -> Vec<u8> {
        self.public.serialize().to_vec()
    }

    fn private_key_len(&self) -> usize {
        self.private.secret_bytes().len()
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        CURVE.sign_ecdsa(digest(message), &self.private).serialize_der().to_vec()
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        let signature = secp256k1::ecdsa::Signature::from_der(signature).unwrap();
        CURVE.verify_ecdsa(digest(message), &signature, &self.public).is_ok()
    }
}

impl KeyPair for ed25519_dalek::SigningKey {
    fn public_key(&self) -> Vec<u8> {
        self.verifying_key().to_bytes().to_vec()
    }

    fn private_key_len(&self) -> usize {
        self.as_bytes().len()
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        self.try_sign(message).unwrap().to_bytes().to_vec()
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        ed25519_dalek::SigningKey::verify(self, message, &signature.try_into().unwrap()).is_ok()
    }
}
