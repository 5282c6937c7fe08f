//! What the fuzz targets share.
//!
//! Random bytes are almost never a key or a signature. So an input is a script that picks a valid
//! object and edits it, and no target needs a seed corpus.

use std::sync::LazyLock;

use chacha20::ChaCha20Rng;
use lanner::{Form, Scheme, SigningKey, online::StoredToken, rand_core::SeedableRng};

/// What every [`Specimen`] signs.
pub const MESSAGE: &[u8] = b"specimen";

/// Valid objects of one scheme.
pub struct Specimen {
    pub key: SigningKey,
    /// In the default form, and padded if the scheme has that form.
    pub signatures: [Vec<u8>; 2],
    /// Empty unless the scheme is an online one.
    pub token: Vec<u8>,
}

pub static SPECIMENS: LazyLock<[Specimen; Scheme::ALL.len()]> = LazyLock::new(|| {
    Scheme::ALL.map(|scheme| {
        let key = SigningKey::from_seed(scheme, &[1; 32]).unwrap();
        let padded = if scheme.has_form(Form::Padded) { Form::Padded } else { Form::Compressed };
        let signatures = [scheme.default_form(), padded].map(|form| {
            key.signer_with_rng(&mut rng()).unwrap().chain(MESSAGE).finish_as(form).unwrap()
        });
        let token = StoredToken::generate_with_rng(&key, &mut rng());
        Specimen { key, signatures, token: token.map_or(vec![], |token| token.to_bytes().to_vec()) }
    })
});

/// The same stream each time, so that a failure repeats.
pub fn rng() -> ChaCha20Rng {
    ChaCha20Rng::from_seed([2; 32])
}

/// A fuzzer's input, which reads as zeros past its end.
pub struct Script<'a>(pub &'a [u8]);

impl<'a> Script<'a> {
    pub fn bytes(&mut self, most: usize) -> &'a [u8] {
        self.0.split_off(..most.min(self.0.len())).unwrap()
    }

    pub fn byte(&mut self) -> u8 {
        self.bytes(1).first().copied().unwrap_or(0)
    }

    pub fn word(&mut self) -> usize {
        u16::from_le_bytes([self.byte(), self.byte()]).into()
    }

    pub fn pick<'b, T>(&mut self, choices: &'b [T]) -> &'b T {
        &choices[usize::from(self.byte()) % choices.len()]
    }

    /// A copy of `valid` after any number of edits, which can reach any string of bytes.
    pub fn edit(&mut self, valid: &[u8]) -> Vec<u8> {
        let mut bytes = valid.to_vec();
        while let operation @ 1.. = self.byte() % 8 {
            let (at, count) = (self.word() % (bytes.len() + 1), usize::from(self.byte()));
            let end = bytes.len().min(at + count);
            match operation {
                1 => bytes[at..].iter_mut().take(1).for_each(|byte| *byte ^= count as u8),
                2 => bytes[at..].iter_mut().zip(self.bytes(count)).for_each(|(a, b)| *a = *b),
                3 => drop(bytes.splice(at..at, self.bytes(count).iter().copied())),
                4 => drop(bytes.drain(at..end)),
                5 => bytes[at..end].fill(self.byte()),
                6 => bytes.resize(at + count, 0),
                _ if bytes.len() < 1 << 16 => bytes.extend_from_within(at..),
                _ => {}
            }
        }
        bytes
    }
}
