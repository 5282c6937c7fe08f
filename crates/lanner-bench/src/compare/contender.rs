//! One interface to every library, so that all are timed by the same code.

use std::{
    mem,
    time::{Duration, Instant},
};

use lanner::{Family, SigningKey};
use serde::Serialize;

use super::{
    MESSAGE_LEN, phases,
    session::{LANNER, Operation, Subject, Trial},
};
use crate::measure::{Case, message};

/// A key pair, held in whatever prepared form its library offers.
pub trait KeyPair: Sync {
    fn public_key(&self) -> Vec<u8>;
    fn private_key_len(&self) -> usize;
    fn sign(&self, message: &[u8]) -> Vec<u8>;
    fn verify(&self, message: &[u8], signature: &[u8]) -> bool;

    /// The key, if it is one of Lanner's.
    fn as_ours(&self) -> Option<&SigningKey> {
        None
    }
}

/// A scheme's name, and its NIST security category in words.
#[derive(Clone, Copy)]
pub struct Identity {
    pub name: &'static str,
    pub category: &'static str,
}

/// A scheme as one library implements it.
pub struct Contender {
    pub scheme: Identity,
    pub library: &'static str,
    pub key: Box<dyn KeyPair>,
    /// Messages with their signatures, too many for a branch predictor to learn.
    pub signed: Vec<(Vec<u8>, Vec<u8>)>,
    generate: Box<dyn Fn() -> Box<dyn KeyPair>>,
}

/// Bytes, measured on real keys and signatures.
#[derive(Serialize)]
pub struct Sizes {
    pub scheme: &'static str,
    category: &'static str,
    public_key: usize,
    private_key: usize,
    /// The mean, in the form that the library writes by default.
    signature: f64,
    /// The part of an online signature that changes with the message.
    few_time_part: Option<usize>,
}

impl Contender {
    pub fn new<K: KeyPair + 'static>(
        scheme: Identity,
        library: &'static str,
        generate: impl Fn() -> K + 'static,
    ) -> Self {
        let (key, start) = (generate(), Instant::now());
        let signed = (0..1024)
            .take_while(|&i| i < 8 || start.elapsed() < Duration::from_millis(250))
            .map(|i| message(i, MESSAGE_LEN))
            .map(|message| (message.clone(), key.sign(&message)))
            .collect();
        let generate = Box::new(move || Box::new(generate()) as _);
        Self { scheme, library, key: Box::new(key), signed, generate }
    }

    pub fn sizes(&self) -> Sizes {
        let total: usize = self.signed.iter().map(|(_, signature)| signature.len()).sum();
        let few_time_part = (self.key.as_ours())
            .and_then(|key| lanner::online::few_time_part(key.scheme(), &self.signed[0].1).ok());
        Sizes {
            scheme: self.scheme.name,
            category: self.scheme.category,
            public_key: self.key.public_key().len(),
            private_key: self.key.private_key_len(),
            signature: total as f64 / self.signed.len() as f64,
            few_time_part: few_time_part.map(<[u8]>::len),
        }
    }

    pub fn subject(&self, operation: Operation) -> Subject {
        Subject { scheme: self.scheme.name, operation, library: self.library }
    }

    pub fn trials(&self) -> Vec<Trial<'_>> {
        let mut trials = vec![self.generating(), self.signing(1, MESSAGE_LEN), self.verifying()];
        trials.extend(self.key.as_ours().map(|key| phases::online(key, 16, MESSAGE_LEN)));
        trials
    }

    fn generating(&self) -> Trial<'_> {
        let mut last = self.key.public_key();
        let is_new =
            move |_, key: Box<dyn KeyPair>| mem::replace(&mut last, key.public_key()) != last;
        (self.subject(Operation::Keygen), Case::new(1, |_| (), |()| (self.generate)(), is_new))
    }

    pub fn signing(&self, calls: usize, length: usize) -> Trial<'_> {
        let case = Case::new(
            calls,
            move |i| message(i, length),
            |message| (self.key.sign(&message), message),
            |_, (signature, message)| self.key.verify(&message, &signature),
        );
        (self.subject(Operation::Sign), case)
    }

    fn verifying(&self) -> Trial<'_> {
        let case = Case::new(
            16,
            |i| &self.signed[i % self.signed.len()],
            |(message, signature)| self.key.verify(message, signature),
            |_, valid| valid,
        );
        (self.subject(Operation::Verify), case)
    }
}

pub fn ours() -> impl Iterator<Item = Contender> {
    crate::SCHEMES.into_iter().map(|scheme| {
        let category = match (scheme.family(), scheme.degree()) {
            (Family::Falcon, 512) => "1",
            (Family::Falcon, _) => "5",
            (Family::Solmae, 512) => "1, as its authors claim",
            (Family::Solmae, _) => "5, as its authors claim",
            _ => "none: heuristic",
        };
        let identity = Identity { name: scheme.name(), category };
        Contender::new(identity, LANNER, move || SigningKey::generate(scheme).unwrap())
    })
}

impl KeyPair for SigningKey {
    fn public_key(&self) -> Vec<u8> {
        self.verifying_key().as_bytes().to_vec()
    }

    fn private_key_len(&self) -> usize {
        self.as_bytes().len()
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        SigningKey::sign(self, message).unwrap()
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        self.verifying_key().verify(message, signature).is_ok()
    }

    fn as_ours(&self) -> Option<&SigningKey> {
        Some(self)
    }
}
