//! Lanner's schemes beside other signature schemes. `lanner.lab` draws the results.

mod contender;
mod degrees;
mod lengths;
mod machine;
mod phases;
mod rivals;
mod scaling;
mod session;
#[cfg(test)]
mod tests;

use std::{
    io::{self, Write},
    num::NonZeroUsize,
    process::ExitCode,
    time::Duration,
};

use serde::Serialize;

use contender::{Contender, Sizes};
use session::{Session, Timing, fastest};

/// Bytes in a message, unless a section says otherwise.
const MESSAGE_LEN: usize = 256;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Every scheme beside ML-DSA, SLH-DSA, ECDSA and Ed25519, as JSON on standard output.
    Compare {
        /// Take under two minutes, with fewer and shorter rounds.
        #[arg(long)]
        quick: bool,
    },
    /// The offline and online phases apart, beside signing with Ed25519 and ML-DSA-44.
    Latency {
        /// How often the cases take turns.
        #[arg(long, default_value = "10")]
        rounds: NonZeroUsize,
    },
}

impl Command {
    pub fn run(self) -> ExitCode {
        match self.print() {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                eprintln!("error: {error}");
                ExitCode::from(2)
            }
        }
    }

    fn print(self) -> io::Result<()> {
        if cfg!(debug_assertions) {
            return Err(io::Error::other("a debug build's times mean nothing; add --release"));
        }
        let text = match self {
            Self::Compare { quick } => serde_json::to_string_pretty(&compare(quick))?,
            Self::Latency { rounds } => {
                phases::latency_table(&Session { rounds: rounds.get(), turn: Duration::ZERO })
            }
        };
        writeln!(io::stdout(), "{text}")
    }
}

/// A result file. `python/lanner/lab/results.py` reads it: change both, and the version.
#[derive(Serialize)]
struct Comparison {
    format: &'static str,
    version: u32,
    rounds: usize,
    message_bytes: usize,
    machine: machine::Machine,
    sizes: Vec<Sizes>,
    speed: Vec<Timing>,
    scaling: Vec<scaling::Curve>,
    lengths: Vec<lengths::Histogram>,
    degrees: degrees::Degrees,
    phases: Vec<phases::Phases>,
}

fn compare(quick: bool) -> Comparison {
    let (rounds, milliseconds) = if quick { (5, 15) } else { (15, 80) };
    let session = Session { rounds, turn: Duration::from_millis(milliseconds) };
    let contenders: Vec<_> = contender::ours().chain(rivals::all()).collect();
    let trials = contenders.iter().flat_map(Contender::trials);
    let speed = fastest(session.time("1/5 Speed", trials));
    let mut sizes: Vec<_> = contenders.iter().map(Contender::sizes).collect();
    sizes.dedup_by_key(|sizes| sizes.scheme);
    Comparison {
        format: "lanner-comparison",
        version: 1,
        rounds,
        message_bytes: MESSAGE_LEN,
        machine: machine::describe(&contenders),
        sizes,
        scaling: scaling::measure(&session, "2/5 Cores", &contenders, &speed),
        lengths: lengths::measure("3/5 Lengths"),
        degrees: degrees::measure(&session, "4/5 Degrees"),
        phases: phases::measure(&session, "5/5 Phases"),
        speed,
    }
}
