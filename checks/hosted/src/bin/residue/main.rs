//! Usage: `residue [STACK_LIMIT]`. Looks for secrets in freed memory and on the abandoned stack, after
//! each operation of each scheme on each back end, and prints the most stack that any takes.
//!
//! Known secrets are sought everywhere: the seed, the key in each of its forms, and whatever the library
//! holds on the heap and wipes. Others are found by running with two sets of secrets: freed blocks
//! and the stack below the outermost frames must then be the same, but for what a verifier knows too.
//!
//! With a limit, it only checks that the operations take no more bytes of stack than that.

mod heap;
mod operations;
mod public;
mod stack;

use std::{collections::HashSet, process::ExitCode};

use chacha20::ChaCha20Rng;
use lanner::{
    Backend, Scheme, forms,
    rand_core::{Rng, SeedableRng},
};
use operations::{Inputs, OPERATIONS, PLANTED};
use stack::Stack;

/// The shortest copy that is noticed.
const WINDOW: usize = 16;

/// The depth of the frames that hold public results, and are not scrubbed.
const OUTER_FRAMES: usize = 4 << 10;

/// The pieces of these secrets that are too varied to turn up by chance.
fn windows<'a>(secrets: impl Iterator<Item = &'a Vec<u8>>) -> HashSet<&'a [u8]> {
    let variety =
        |window: &[u8]| (0..WINDOW).filter(|&i| !window[..i].contains(&window[i])).count();
    secrets
        .flat_map(|secret| secret.windows(WINDOW).step_by(4))
        .filter(|it| variety(it) > 7)
        .collect()
}

/// The depths of the words that differ between two stacks or blocks, other than addresses, lengths and the
/// public words of each.
fn differences(memory: [&[u8]; 2], public: &[HashSet<u32>; 2]) -> Vec<usize> {
    let [a, b] = memory.map(|it| it.as_rchunks().1.iter().rev().map(|&it| u64::from_ne_bytes(it)));
    // A later write may leave only the low bytes of an address.
    let is_plain = |word: u64| word < 1 << 16 || heap::is_address(word);
    let is_public = |a: u32, b: u32| a == b || public[0].contains(&a) && public[1].contains(&b);
    let differs = |(a, b): (u64, u64)| {
        !(is_plain(a) && is_plain(b)
            || is_public(a as u32, b as u32) && is_public((a >> 32) as u32, (b >> 32) as u32))
    };
    (8..).step_by(8).zip(a.zip(b)).filter(|it| differs(it.1)).map(|it| it.0).collect()
}

/// Two sets of secrets for one scheme.
struct Subject {
    inputs: [Inputs; 2],
    /// Of the first set.
    secrets: Vec<Vec<u8>>,
    /// What is wiped along with secrets, but is public or useless without the key.
    harmless: Vec<Vec<u8>>,
}

/// Two Algorand mnemonics, each with its seed. Never fund them.
const ACCOUNTS: [(&str, &str); 2] = [
    (
        "dizzy junior omit toy gym almost enlist audit novel have shed wagon enter toddler monster \
         venture dinosaur exit pig seek midnight couch punch absorb village",
        "d29548529e465f1f6f153dd1622cd56c989a5f40681c1ae99537ac454b6ce4e0",
    ),
    (
        "unveil blade hedgehog inhale release position bone release tube vacant sick spread deer code \
         rural gift decrease outer canal rate core shield useless about install",
        "aae8268447abdc8bf4651d52789fe87a483dadd055d2bb86d0d8c5071ec75753",
    ),
];

fn inputs(scheme: Scheme, stream: u8) -> Inputs {
    let mut bytes = [0; 256];
    ChaCha20Rng::from_seed([stream; 32]).fill_bytes(&mut bytes);
    if scheme == lanner::algorand::SCHEME {
        let (words, seed) = ACCOUNTS[usize::from(stream) - 1];
        let mut inputs = Inputs::new(scheme, &hex::decode(seed).unwrap(), &bytes[32..]);
        inputs.mnemonic = Some(words.into());
        return inputs;
    }
    Inputs::new(scheme, &bytes[..32], &bytes[32..])
}

impl Subject {
    fn new(scheme: Scheme) -> Self {
        let inputs = [1, 2].map(|stream| inputs(scheme, stream));
        let Inputs { key, seed, randomness, token, .. } = &inputs[0];
        let mut secrets = vec![seed.clone(), key.as_bytes().to_vec()];
        secrets.extend(inputs[0].mnemonic.clone().map(String::into_bytes));
        for polynomial in forms::private_coefficients(key).unwrap() {
            secrets.push(polynomial.iter().flat_map(|value| value.to_ne_bytes()).collect());
        }
        let (_, load) = OPERATIONS.into_iter().find(|(name, _)| *name == "load").unwrap();
        secrets.extend(heap::record(|| load(&inputs[0])).wiped);

        let prepared_public_key =
            || drop(std::hint::black_box(Box::new(key.verifying_key().clone())));
        let mut harmless = heap::record(prepared_public_key).freed;
        harmless.push(randomness.clone());
        harmless.extend(token.iter().map(|it| it[..it.len() - key.as_bytes().len() + 2].to_vec()));
        Self { inputs, secrets, harmless }
    }

    fn findings(
        &self,
        stack: &mut Stack,
        public: &[HashSet<u32>; 2],
        operation: fn(&Inputs),
    ) -> Vec<String> {
        let [left, other] = self.inputs.each_ref().map(|inputs| {
            let inputs = inputs.reloaded();
            stack.left_by(&mut || operation(&inputs))
        });
        // On the painted stack too, or padding would bring along what this program left on its own.
        let [record, other_record] = self.inputs.each_ref().map(|inputs| {
            let (inputs, mut record) = (inputs.reloaded(), None);
            stack.left_by(&mut || record = Some(heap::record(|| operation(&inputs))));
            record.unwrap()
        });
        let mut secrets = windows(self.secrets.iter().chain(&record.wiped));
        for window in self.harmless.iter().flat_map(|bytes| bytes.windows(WINDOW)) {
            secrets.remove(window);
        }
        let find = |memory: &[u8]| memory.windows(WINDOW).position(|it| secrets.contains(it));

        let mut findings = Vec::new();
        for block in &record.freed {
            findings.extend(find(block).map(|at| format!("byte {at} of {} freed", block.len())));
        }
        // Blocks of one size are paired in the order of their freeing.
        let mut unpaired: Vec<_> = other_record.freed.iter().collect();
        for block in &record.freed {
            if let Some(i) = unpaired.iter().position(|it| it.len() == block.len()) {
                let traces = differences([block, unpaired.remove(i)], public).len();
                findings.extend(
                    (traces > 0).then(|| format!("{traces} words in {} freed", block.len())),
                );
            }
        }
        findings.extend(find(&left).map(|at| format!("a secret {} deep", left.len() - at)));
        let mut traces = differences([&left, &other], public);
        traces.retain(|&depth| depth > OUTER_FRAMES);
        if let (Some(first), Some(last)) = (traces.first(), traces.last()) {
            findings.push(format!("{} words from {first} to {last} deep", traces.len()));
        }
        findings
    }
}

fn most_stack(stack: &mut Stack, inputs: &Inputs) -> (usize, &'static str) {
    let depths = OPERATIONS.map(|(name, run)| (stack.left_by(&mut || run(inputs)).len(), name));
    depths.into_iter().max().unwrap()
}

fn main() -> ExitCode {
    let limit: Option<usize> = std::env::args().nth(1).map(|limit| limit.parse().unwrap());
    let (stack, mut passed) = (&mut Stack::new(), true);
    // Keys are the same on every back end.
    let subjects = Scheme::ALL.map(Subject::new);
    for backend in Backend::available() {
        lanner::set_backend(backend).unwrap();
        let depths = subjects.iter().map(|subject| most_stack(stack, &subject.inputs[0]));
        let (depth, deepest) = depths.max().unwrap();
        println!("{backend}: at most {depth} bytes of stack, to {deepest}");
        if let Some(limit) = limit {
            passed &= depth <= limit;
            continue;
        }
        for subject in &subjects {
            let public = subject.inputs.each_ref().map(|inputs| public::words(stack, inputs));
            for (name, operation) in OPERATIONS {
                for finding in subject.findings(stack, &public, operation) {
                    println!("{backend}, {}, {name}: {finding}", subject.inputs[0].scheme);
                    passed = false;
                }
            }
            for (name, leak) in PLANTED {
                assert!(!subject.findings(stack, &public, leak).is_empty(), "missed: {name}");
            }
        }
    }
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
