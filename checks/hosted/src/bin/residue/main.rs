//! Usage: `residue [STACK_LIMIT]`. Looks for secrets in freed memory and on the abandoned stack, after
//! each operation of each scheme on each back end, and prints the most stack that any takes.
//!
//! Known secrets are sought everywhere: the seed, the key in each of its forms, and whatever the library
//! holds on the heap and wipes. Others are found by running with two sets of secrets: the stack must
//! then be the same, except for the outermost frames, where salts and signatures lie.
//!
//! With a limit, it only checks that the operations take no more bytes of stack than that.

mod heap;
mod operations;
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

/// The depths of the words that differ between two stacks, other than addresses and lengths.
fn differences([a, b]: [&[u8]; 2]) -> impl Iterator<Item = usize> {
    let words = |stack: &[u8]| -> Vec<_> {
        stack.as_rchunks().1.iter().rev().map(|&word| u64::from_ne_bytes(word)).collect()
    };
    let is_plain = |word: u64| word < 1 << 13 || (1 << 46..1 << 47).contains(&word);
    let differs = move |(a, b): (u64, u64)| a != b && !(is_plain(a) && is_plain(b));
    (8..)
        .step_by(8)
        .zip(words(a).into_iter().zip(words(b)))
        .filter(move |it| differs(it.1))
        .map(|it| it.0)
}

/// Two sets of secrets for one scheme.
struct Subject {
    inputs: [Inputs; 2],
    /// Of the first set.
    secrets: Vec<Vec<u8>>,
    /// What is wiped along with secrets, but is public or useless without the key.
    harmless: Vec<Vec<u8>>,
}

fn inputs(scheme: Scheme, stream: u8) -> Inputs {
    let mut bytes = [0; 256];
    ChaCha20Rng::from_seed([stream; 32]).fill_bytes(&mut bytes);
    Inputs::new(scheme, &bytes[..32], &bytes[32..])
}

impl Subject {
    fn new(scheme: Scheme) -> Self {
        let inputs = [1, 2].map(|stream| inputs(scheme, stream));
        let Inputs { key, seed, randomness, token, .. } = &inputs[0];
        let mut secrets = vec![seed.clone(), key.as_bytes().to_vec()];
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

    fn findings(&self, stack: &mut Stack, operation: fn(&Inputs)) -> Vec<String> {
        let [left, other] = self.inputs.each_ref().map(|it| stack.left_by(&mut || operation(it)));
        let record = heap::record(|| operation(&self.inputs[0]));
        let mut secrets = windows(self.secrets.iter().chain(&record.wiped));
        for window in self.harmless.iter().flat_map(|bytes| bytes.windows(WINDOW)) {
            secrets.remove(window);
        }
        let find = |memory: &[u8]| memory.windows(WINDOW).position(|it| secrets.contains(it));

        let mut findings = Vec::new();
        for block in &record.freed {
            findings.extend(find(block).map(|at| format!("byte {at} of {} freed", block.len())));
        }
        findings.extend(find(&left).map(|at| format!("a secret {} deep", left.len() - at)));
        let traces: Vec<_> = differences([&left, &other]).filter(|&at| at > OUTER_FRAMES).collect();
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
            for (name, operation) in OPERATIONS {
                for finding in subject.findings(stack, operation) {
                    println!("{backend}, {}, {name}: {finding}", subject.inputs[0].scheme);
                    passed = false;
                }
            }
        }
        for (name, leak) in PLANTED {
            assert!(!subjects[0].findings(stack, leak).is_empty(), "missed: {name}");
        }
    }
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
