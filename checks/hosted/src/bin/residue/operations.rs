//! Each way in which secrets pass through the library, with the error paths.

use std::{fmt, hint::black_box};

use lanner::{
    Error, Form, Scheme, SigningKey, algorand,
    batch::{self, Threads},
    keyfile::{self, Format},
    online::StoredToken,
    pinning::presign_repeatably,
    rand_core::{TryCryptoRng, TryRng, utils::next_word_via_fill},
    text::Digits,
};

use crate::heap::snapshot;

/// A random source that copies bytes from the heap, and so leaves nothing of its own. When they run
/// out, it fails with the buffer partly filled.
pub struct Source<'a>(pub &'a [u8]);

impl TryRng for Source<'_> {
    type Error = fmt::Error;

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), fmt::Error> {
        let given = self.0.split_off(..bytes.len().min(self.0.len())).unwrap();
        bytes[..given.len()].copy_from_slice(given);
        if given.len() == bytes.len() { Ok(()) } else { Err(fmt::Error) }
    }

    fn try_next_u32(&mut self) -> Result<u32, fmt::Error> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, fmt::Error> {
        next_word_via_fill(self)
    }
}

impl TryCryptoRng for Source<'_> {}

/// The secrets that operations start from.
#[derive(Clone)]
pub struct Inputs {
    pub scheme: Scheme,
    /// The seed of `key`.
    pub seed: Vec<u8>,
    /// What the seed of an Algorand key comes from.
    pub mnemonic: Option<String>,
    pub randomness: Vec<u8>,
    pub key: SigningKey,
    damaged_key: Vec<u8>,
    key_file: Vec<u8>,
    pub token: Option<Vec<u8>>,
}

impl Inputs {
    pub fn new(scheme: Scheme, seed: &[u8], randomness: &[u8]) -> Self {
        let key = SigningKey::from_seed(scheme, seed).unwrap();
        let mut damaged_key = key.as_bytes().to_vec();
        *damaged_key.last_mut().unwrap() ^= 1;
        let key_file = keyfile::encode_signing_key(&key, Format::default()).unwrap().to_vec();
        let token = StoredToken::generate_with_rng(&key, &mut Source(randomness));
        let token = token.ok().map(|token| token.to_bytes().to_vec());
        Self {
            scheme,
            seed: seed.into(),
            mnemonic: None,
            randomness: randomness.into(),
            key,
            damaged_key,
            key_file,
            token,
        }
    }

    /// A copy whose key has made no presignature yet, so that its salts repeat.
    pub fn reloaded(&self) -> Self {
        let key = SigningKey::from_bytes(self.scheme, self.key.as_bytes()).unwrap();
        Self { key, ..self.clone() }
    }

    pub fn form(&self) -> Form {
        if self.scheme.has_form(Form::Padded) { Form::Padded } else { Form::Compressed }
    }

    pub fn rng(&self) -> Source<'_> {
        Source(&self.randomness)
    }
}

/// Lets the allocator see a result before it is dropped.
fn hold<T>(result: &T) {
    black_box(result);
    snapshot();
}

pub type Operation = (&'static str, fn(&Inputs));

pub const OPERATIONS: [Operation; 20] = [
    // Each must make `key`, whose public values are known. A random Algorand key is made as Falcon's.
    ("generate", |it| match it.mnemonic {
        None => hold(&SigningKey::generate_with_rng(it.scheme, &mut Source(&it.seed)).unwrap()),
        Some(_) => hold(&SigningKey::from_seed(it.scheme, &it.seed).unwrap()),
    }),
    ("restore an account", |it| {
        if let Some(words) = &it.mnemonic {
            let key = algorand::key_from_mnemonic(words).unwrap();
            assert!(key.verifying_key() == it.key.verifying_key());
            hold(&key);
        }
    }),
    ("refuse a mnemonic", |it| {
        if let Some(words) = &it.mnemonic {
            hold(&algorand::key_from_mnemonic(&words[..words.len() - 1]).unwrap_err());
        }
    }),
    ("load", |it| hold(&SigningKey::from_bytes(it.scheme, it.key.as_bytes()).unwrap())),
    ("refuse a key", |it| hold(&SigningKey::from_bytes(it.scheme, &it.damaged_key).unwrap_err())),
    ("write a file", |it| hold(&keyfile::encode_signing_key(&it.key, Format::default()).unwrap())),
    ("read a file", |it| hold(&keyfile::decode_signing_key(&it.key_file, None, None).unwrap())),
    ("read a raw file without its header", |it| {
        // Online keys need their header, so those are refused.
        let outcome = keyfile::decode_signing_key(&it.key.as_bytes()[1..], Some(it.scheme), None);
        hold(&outcome.ok());
    }),
    ("read a file in hex", |it| {
        let file = Digits::Hex.encode(it.key.as_bytes());
        hold(&keyfile::decode_signing_key(&file, Some(it.scheme), None).unwrap());
    }),
    ("refuse a file", |it| {
        let other = Scheme::ALL.into_iter().find(|&other| other != it.scheme);
        hold(&keyfile::decode_signing_key(&it.key_file, other, None).unwrap_err());
    }),
    ("sign", |it| _ = it.key.sign_with_rng(&mut it.rng(), b"").unwrap()),
    ("abandon a signer", |it| hold(&it.key.signer_with_rng(&mut it.rng()).unwrap())),
    ("sign a batch", |it| {
        batch::sign_with_rng(&mut it.rng(), it.form(), &it.key, &[b""; 5], Threads::ONE).unwrap();
    }),
    ("presign", |it| hold(&it.key.presign_with_rng(&mut it.rng()).unwrap())),
    ("presign and sign", |it| {
        let mut presignature = it.key.presign_with_rng(&mut it.rng()).unwrap();
        hold(&presignature);
        presignature.sign(b"").unwrap();
        assert_eq!(presignature.sign(b""), Err(Error::Exhausted));
    }),
    ("draw ahead", |it| hold(&presign_repeatably(&it.key, &mut it.rng()).unwrap())),
    ("draw ahead and sign", |it| {
        let mut presignature = presign_repeatably(&it.key, &mut it.rng()).unwrap();
        hold(&presignature);
        presignature.sign(b"").unwrap();
    }),
    ("use a stored token", |it| {
        if let Some(bytes) = &it.token {
            let token = StoredToken::from_bytes(it.scheme, bytes).unwrap();
            hold(&token.to_bytes());
            token.signer_with_rng(&mut it.rng()).unwrap().finish().unwrap();
        }
    }),
    ("refuse a form", |it| {
        let signer = presign_repeatably(&it.key, &mut it.rng()).unwrap().signer().unwrap();
        hold(&signer);
        let has_form = it.scheme.has_form(Form::ConstantTime);
        assert_eq!(signer.finish_as(Form::ConstantTime).is_ok(), has_form);
    }),
    ("lose the random source", |it| {
        let failing = || Source(&it.seed[..31]);
        let errors = [
            SigningKey::generate_with_rng(it.scheme, &mut failing()).err(),
            it.key.sign_with_rng(&mut failing(), b"").err(),
            it.key.presign_with_rng(&mut failing()).err(),
            it.key.presign_no_snapshots_with_rng(&mut failing()).err(),
            batch::sign_with_rng(&mut failing(), it.form(), &it.key, &[b""], Threads::ONE).err(),
        ];
        assert_eq!(errors, [Some(Error::Randomness); 5]);
    }),
];

/// Leaks that the check must find.
pub const PLANTED: [Operation; 4] = [
    ("free a copy of the key", |it| _ = black_box(it.key.as_bytes().to_vec())),
    ("free a derived value", |it| _ = black_box(vec![!it.seed[0]; 8])),
    ("leave the seed on the stack", |it| _ = black_box(<[u8; 32]>::try_from(&*it.seed))),
    ("leave a derived value deep in the stack", |it| _ = black_box([it.seed[0]; 8 << 10])),
];
