//! Making a token beside generating a Falcon key, with the ratio that it should stay under.

use lanner::{Scheme, SigningKey};

use crate::{Options, measure::race, ours};

/// The most key generations that making a token may cost.
const TARGET: f64 = 1.2;

/// Both times vary with the pairs that a key search drops, so their ratio needs many calls. Short
/// turns share out the machine's changes of pace evenly.
const TURNS_IN_A_ROUND: usize = 50;
const CALLS_IN_A_TURN: usize = 50;

pub fn run(options: &Options) {
    println!("| Scheme | Token, mean µs | Falcon keygen, mean µs | Ratio | At most |");
    println!("|---|---|---|---|---|");
    for (online, falcon) in [
        (Scheme::OnlineFalcon512, Scheme::Falcon512),
        (Scheme::OnlineFalcon1024, Scheme::Falcon1024),
        (Scheme::OnlineFalcon512Roundoff, Scheme::Falcon512),
    ] {
        if !options.wants(online.name()) {
            continue;
        }
        let key = SigningKey::generate(online).unwrap();
        let cases = [ours::presign(&key, CALLS_IN_A_TURN), ours::generate(falcon, CALLS_IN_A_TURN)];
        let times = race(cases, TURNS_IN_A_ROUND * options.rounds);
        let (token, keygen) = (times[0].mean(), times[1].mean());
        let ratio = token / keygen;
        let verdict = if ratio > TARGET { " (missed)" } else { "" };
        println!("| {online} | {token:.1} | {keygen:.1} | {ratio:.3}x | {TARGET}x{verdict} |");
    }
}
