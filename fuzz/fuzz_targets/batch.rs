//! Batch, single and streamed verification agree, on any mix of schemes, lengths and damage.

#![no_main]

use lanner::{
    Backend, Family,
    batch::{self, Item, Key, Threads},
};
use lanner_fuzz::{MESSAGE, SPECIMENS, Script, rng};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut script = Script(input);
    lanner::set_backend(*script.pick(&Backend::available().collect::<Vec<_>>())).unwrap();
    let mut records = Vec::new();
    while !script.0.is_empty() && records.len() < 20 {
        let (specimen, choice) = (script.pick(&*SPECIMENS), script.byte());
        let (key, mut message) = (&specimen.key, MESSAGE.to_vec());
        let mut signature = specimen.signatures[usize::from(choice & 1)].clone();
        if choice >= 224 && key.scheme().family() != Family::Online {
            // Only a valid signature shows that a message of this length is hashed rightly.
            message = (0..script.word() % 700).map(|i| i as u8).collect();
            signature = key.sign_with_rng(&mut rng(), &message).unwrap();
        }
        let fields = [key.verifying_key().as_bytes(), &message, &signature];
        let prepared = (choice & 2 != 0).then(|| key.verifying_key());
        records.push((key.scheme(), prepared, fields.map(|field| script.edit(field))));
    }

    let items: Vec<_> = (records.iter())
        .map(|(scheme, prepared, [key, message, signature])| Item {
            key: prepared.map_or(Key::Encoded(*scheme, key), Key::Prepared),
            message,
            signature,
        })
        .collect();
    for (item, verdict) in items.iter().zip(batch::verify(&items, Threads::ONE).unwrap()) {
        let Item { key, message, signature } = *item;
        match key {
            // A batch reads keys in more layouts than a single verification does.
            Key::Encoded(scheme, key) if key.len() != scheme.public_key_len() => {
                assert_eq!(batch::verify(&[*item], Threads::ONE).unwrap(), [verdict]);
            }
            Key::Encoded(scheme, key) => {
                assert_eq!(lanner::verify(scheme, key, message, signature), verdict);
            }
            Key::Prepared(key) => {
                assert_eq!(key.verify(message, signature), verdict);
                let streamed = key.verifier(signature).and_then(|mut verifier| {
                    message.chunks(input.len()).for_each(|piece| verifier.update(piece));
                    verifier.finish()
                });
                assert_eq!(streamed, verdict);
            }
        }
    }
});
