//! Lanner's benchmarks. Build with `--release`, and run on an idle machine.

#![forbid(unsafe_code)]

#[cfg(feature = "compare")]
mod compare;
mod measure;
mod ours;
mod peers;
mod targets;
mod wide;

use std::process::ExitCode;

use clap::{Args, Parser};

/// Algorand's scheme is timed beside its own peer, by `python/algorand.py`.
const SCHEMES: [lanner::Scheme; 7] = *lanner::Scheme::ALL.first_chunk().unwrap();

/// Times Lanner, and prints Markdown tables. LANNER_BACKEND chooses the back end.
#[derive(Parser)]
enum Command {
    /// Each operation beside fn-dsa 0.4.0 and PQClean, with its target.
    Targets(Options),
    /// Every scheme, message lengths, batch sizes, cold keys, invalid signatures and threads.
    Wide(Options),
    #[cfg(feature = "compare")]
    #[command(flatten)]
    Compare(compare::Command),
}

#[derive(Args)]
struct Options {
    /// Run only the rows or sections whose name contains all these words.
    words: Vec<String>,
    /// How often the cases take turns.
    #[arg(long, default_value_t = 10, value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    rounds: usize,
}

impl Options {
    fn wants(&self, name: &str) -> bool {
        self.words.iter().all(|word| name.to_lowercase().contains(&word.to_lowercase()))
    }
}

fn main() -> ExitCode {
    let command = Command::parse();
    match lanner::backend() {
        Ok(backend) => eprintln!("Back end: {backend}"),
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::from(2);
        }
    }
    match command {
        Command::Targets(options) => targets::run(&options),
        Command::Wide(options) => wide::run(&options),
        #[cfg(feature = "compare")]
        Command::Compare(command) => return command.run(),
    }
    ExitCode::SUCCESS
}
