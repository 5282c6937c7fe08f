//! A batch gives what single calls give.

use std::collections::HashSet;

use lanner::{
    Error, Form, Scheme, SigningKey, VerifyingKey,
    batch::{self, Item, Key, Threads},
};

use crate::{
    model::{Dice, flipped, resized},
    support::{is_online, key_of, keys, on_every_backend, online_keys, plain_keys},
};

const THREADS: [Threads; 4] =
    [Threads::ONE, Threads::ALL, Threads::at_most(2), Threads::at_most(usize::MAX)];

struct Case {
    scheme: Scheme,
    prepared: Option<VerifyingKey>,
    key: Vec<u8>,
    message: Vec<u8>,
    signature: Vec<u8>,
    verdict: lanner::Result<()>,
}

impl Case {
    /// A signature by one of the keys, damaged half of the time in one of its three parts.
    fn random(dice: &mut Dice, keys: &[SigningKey]) -> Self {
        let signer = &keys[dice.below(keys.len())];
        let (scheme, length) =
            (signer.scheme(), dice.pick(&[0, 1, 32, 32, 95, 96, 97, 232, 1024, 5000]));
        let (mut key, mut message) =
            (signer.verifying_key().as_bytes().to_vec(), dice.bytes(length));
        let form = dice.pick(&[scheme.default_form(), Form::Padded]);
        let mut signature =
            signer.signer_with_rng(&mut dice.0).unwrap().chain(&message).finish_as(form).unwrap();
        match dice.below(16) {
            0 => message.push(0),
            1 => signature = flipped(&signature, dice.below(24)),
            2 | 3 => signature = flipped(&signature, dice.below(8 * signature.len())),
            4 => signature = flipped(&signature, 8 * signature.len() - 1),
            5 => signature = resized(&signature, dice.pick(&[0, 1, 40, 41, 600, 5000])),
            6 => key = resized(&key, dice.below(2000)),
            7 => key[dice.pick(&[0, 100])..][..4].fill(0xff),
            _ => {}
        }
        let verdict = lanner::verify(scheme, &key, &message, &signature);
        let prepared = VerifyingKey::from_bytes(scheme, &key).ok().filter(|_| dice.below(2) == 0);
        Self { scheme, prepared, key, message, signature, verdict }
    }

    fn item(&self) -> Item<'_> {
        let key =
            self.prepared.as_ref().map_or(Key::Encoded(self.scheme, &self.key), Key::Prepared);
        Item { key, message: &self.message, signature: &self.signature }
    }
}

#[test]
fn each_verdict_is_that_of_a_single_verification() {
    let mut dice = Dice::new(0);
    let others = plain_keys().map(|key| SigningKey::from_seed(key.scheme(), &[2; 32]).unwrap());
    let signers: Vec<_> = keys().iter().chain(plain_keys()).cloned().chain(others).collect();
    let cases: Vec<_> = (0..300).map(|_| Case::random(&mut dice, &signers)).collect();
    let kinds: HashSet<_> = cases.iter().map(|case| format!("{:?}", case.verdict)).collect();
    for kind in ["Ok", "Mismatch", "Certificate", "Padding", "Header", "Length", "Coefficient"] {
        assert!(kinds.iter().any(|verdict| verdict.contains(kind)), "no case of {kind}");
    }

    on_every_backend(|| {
        for size in (0..=18).chain([127, 128, 129, 700]) {
            for threads in THREADS {
                // Half of the batches are of one scheme, and so fill their lanes alike.
                let only = dice.pick(&[None, Some(Scheme::ALL[size % 7])]);
                let choices: Vec<_> =
                    cases.iter().filter(|case| only.is_none_or(|s| s == case.scheme)).collect();
                let chosen = (0..size).map(|_| dice.pick(&choices));
                let (items, expected): (Vec<_>, Vec<_>) =
                    chosen.map(|case| (case.item(), case.verdict)).unzip();
                assert_eq!(batch::verify(&items, threads).unwrap(), expected);
            }
        }
    });

    let mut are_valid = vec![None; cases.len()];
    batch::verify_each(
        &mut are_valid,
        Threads::ALL,
        |i| cases[i].item(),
        |verdict| Some(verdict.is_ok()),
    )
    .unwrap();
    assert!(cases.iter().map(|case| Some(case.verdict.is_ok())).eq(are_valid));
}

fn check_signing(key: &SigningKey, form: Form, count: usize, threads: Threads) {
    let messages: Vec<_> = (0..count).map(|i| vec![i as u8; i % 7 * 48]).collect();
    // An online key counts the few-time keys that it makes, so each side loads it afresh.
    let [batched, single] =
        [(); 2].map(|()| SigningKey::from_bytes(key.scheme(), key.as_bytes()).unwrap());
    let signatures =
        batch::sign_with_rng(&mut Dice::new(0).0, form, &batched, &messages, threads).unwrap();
    let mut rng = Dice::new(0).0;
    let sign = |message: &Vec<u8>| {
        single.signer_with_rng(&mut rng).unwrap().chain(message).finish_as(form).unwrap()
    };
    assert!(messages.iter().map(sign).eq(signatures), "{}: {count}", key.scheme());
}

#[test]
fn batch_signing_gives_the_signatures_of_single_calls() {
    on_every_backend(|| {
        for key in plain_keys() {
            for (count, threads) in
                [0, 1, 2, 3, 7, 8, 9, 35].into_iter().zip(THREADS.into_iter().cycle())
            {
                check_signing(key, key.scheme().default_form(), count, threads);
            }
        }
    });
    for form in Form::ALL {
        check_signing(key_of(Scheme::Falcon512), form, 20, Threads::ALL);
    }
    // Groups that share their memory, the last of them partial.
    plain_keys().for_each(|key| check_signing(key, Form::Padded, 77, Threads::ALL));
    // More than the randomness that is drawn at once.
    check_signing(key_of(Scheme::Solmae512), Form::Padded, 4100, Threads::ALL);
    online_keys().for_each(|key| check_signing(key, Form::Padded, 3, Threads::ONE));
}

#[test]
fn batches_sign_and_make_keys_with_the_systems_randomness() {
    for scheme in crate::support::RANDOMISED {
        let keys = batch::generate(scheme, 3, Threads::ALL).unwrap();
        assert!(keys.iter().all(|key| key.scheme() == scheme));
        assert_eq!(keys.iter().map(SigningKey::as_bytes).collect::<HashSet<_>>().len(), 3);

        let signatures = batch::sign(&keys[0], &["message"; 10], Threads::ALL).unwrap();
        assert!(
            signatures
                .iter()
                .all(|signature| keys[0].verifying_key().verify(b"message", signature).is_ok())
        );
        assert_eq!(signatures.into_iter().collect::<HashSet<_>>().len(), 10);
    }
    assert!(batch::generate(Scheme::Falcon512, 0, Threads::ALL).unwrap().is_empty());
    let refusal = batch::sign_as(Form::Compressed, key_of(Scheme::Solmae512), &[""], Threads::ALL);
    assert_eq!(refusal, Err(Error::UnsupportedForm(Scheme::Solmae512)));
}

/// Long messages leave their places in a batch to share lanes, and must find their way back.
#[test]
fn long_messages_among_short_ones_keep_their_signatures_and_verdicts() {
    let mut dice = Dice::new(3);
    let lengths = [0, 32, 32, 32, 1100, 8191, 8192, 20_000, 70_000, 150_000];
    for (scheme, count) in [
        (Scheme::Falcon512, 2),
        (Scheme::Falcon512, 140),
        (Scheme::Solmae1024, 11),
        (Scheme::OnlineFalcon512, 9),
    ] {
        let mut lengths: Vec<_> = (0..count).map(|_| dice.pick(&lengths)).collect();
        lengths[..2].copy_from_slice(&[9000, 300_000]);
        let messages: Vec<_> = lengths.into_iter().map(|length| dice.bytes(length)).collect();
        let (key, mut rng) = (key_of(scheme), Dice::new(4).0);
        let sign_alone = |message: &Vec<u8>| key.signer_with_rng(&mut rng)?.chain(message).finish();
        let alone: Vec<_> = messages.iter().map(sign_alone).map(Result::unwrap).collect();

        for threads in [Threads::ONE, Threads::ALL] {
            let (rng, form) = (&mut Dice::new(4).0, scheme.default_form());
            let signatures = batch::sign_with_rng(rng, form, key, &messages, threads).unwrap();
            // An online scheme never makes one few-time key twice.
            assert!(is_online(scheme) || signatures == alone, "{scheme}");

            let is_swapped = |index: usize| index % 3 == 1;
            let item = |index: usize| Item {
                key: Key::Prepared(key.verifying_key()),
                message: &messages[index],
                signature: &signatures[index - usize::from(is_swapped(index))],
            };
            let verdicts = batch::verify(&Vec::from_iter((0..count).map(item)), threads).unwrap();
            assert!(verdicts.iter().map(Result::is_err).eq((0..count).map(is_swapped)), "{scheme}");
        }
    }
}
