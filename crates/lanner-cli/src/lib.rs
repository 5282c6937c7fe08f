//! The `lanner` command as a function, so that other packages can install it too.

#![forbid(unsafe_code)]

mod commands;
mod console;
mod explain;
mod failure;
mod folder;
mod git;
mod hashing;
mod input;
mod keys;
mod ledger;
mod message;
mod mnemonic;
mod options;
mod output;
mod parallel;
mod password;
mod paths;
mod pool;
mod pool_file;
mod sums;
mod trust;
mod wildcards;

use std::ffi::OsString;

use clap::Parser;

use console::Console;
use failure::Result;
use git::Git;

/// Sign and verify files with compact post-quantum signatures
#[derive(Parser)]
#[command(name = "lanner", bin_name = "lanner", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Print each result as a JSON object on a line of its own
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// Print only failures
    #[arg(short, long, global = true, display_order = 100)]
    quiet: bool,
}

const AFTER_HELP: &str = "\
Examples:
  lanner keygen -o alice
  lanner sign -k alice.key release.tar.gz
  lanner verify -p alice.pub release.tar.gz
  lanner sign -k alice.key --sums dist
  git config gpg.ssh.program lanner

A file named - is standard input or output.
A password comes from --password-file, else LANNER_PASSWORD, else a prompt.
The exit status is 0 for success, 1 for a signature that does not verify, 2 for anything else.";

/// Runs the command and returns its exit status: 0 for success, 1 for a signature that does not
/// verify, 2 for anything else. The first argument is the program's name.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    #[cfg(unix)]
    console::occupy_closed_streams();
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    if Git::is_called(&args) {
        return Git::main(&args);
    }
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(usage) => return console::usage(&usage) as u8,
    };
    let console = Console::new(cli.json, cli.quiet);
    if let Err(failure) = execute(cli.command, &console) {
        console.complain(&failure);
    }
    console.status() as u8
}

fn execute(command: commands::Command, console: &Console) -> Result<()> {
    // A bad LANNER_BACKEND is one error here, not one for each file.
    lanner::backend()?;
    command.run(console)
}

/// Runs the manual's Rust examples that need the library's optional features, which this crate has.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../docs/key-files.md")]
    struct KeyFiles;
    #[doc = include_str!("../../../docs/microcontrollers.md")]
    struct Microcontrollers;
    #[doc = include_str!("../../../docs/online.md")]
    struct Online;
}
