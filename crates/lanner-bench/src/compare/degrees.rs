//! Falcon against SOLMAE at both degrees.

use lanner::{Family, SigningKey};
use serde::Serialize;

use super::session::{Operation, Session, Subject, Timing};
use crate::{
    measure::{Case, message},
    ours::{self, Corpus},
};

#[derive(Serialize)]
pub struct Degrees {
    /// On messages of 512 to 1024 bytes, as in the papers that compare the two.
    long_messages: Vec<Timing>,
    /// On messages of 32 bytes, whose hashing does not hide how cost grows with the degree.
    short_messages: Vec<Timing>,
}

pub fn measure(session: &Session, title: &'static str) -> Degrees {
    let schemes = crate::SCHEMES.into_iter().filter(|scheme| scheme.family() != Family::Online);
    let keys: Vec<_> = schemes.map(|scheme| SigningKey::generate(scheme).unwrap()).collect();
    // The step is coprime to 513, so every length comes up equally often.
    let lengths: [fn(usize) -> usize; 2] = [|i| 512 + i * 317 % 513, |_| 32];
    let inputs: Vec<_> = (lengths.into_iter())
        .flat_map(|length| keys.iter().map(move |key| (key, length)))
        .map(|(key, length)| (key, length, Corpus::new(key.scheme(), 1, 1026, length)))
        .collect();
    let trials = inputs.iter().flat_map(|(key, length, corpus)| {
        let signing = Case::new(
            16,
            |i| message(i, length(i)),
            |message| (key.sign(&message).unwrap(), message),
            |_, (signature, message)| key.verifying_key().verify(&message, &signature).is_ok(),
        );
        [
            (Operation::Keygen, ours::generate(key.scheme(), 4)),
            (Operation::Sign, signing),
            (Operation::Verify, corpus.verify(16, true, true)),
        ]
        .map(|(operation, case)| (Subject::ours(key.scheme(), operation), case))
    });
    let mut long_messages = session.time(title, trials);
    let short_messages = long_messages.split_off(long_messages.len() / 2);
    Degrees { long_messages, short_messages }
}
