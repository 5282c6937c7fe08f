//! The subcommands, each with its options in a file of its own.

mod convert;
mod inspect;
mod keygen;
mod manual;
mod presign;
mod pubkey;
mod sign;
mod verify;
mod verify_batch;

use crate::console::Console;
use crate::failure::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a key pair: NAME.key and NAME.pub
    Keygen(keygen::Keygen),
    /// Sign files, each into FILE.sig
    Sign(sign::Sign),
    /// Verify files, each against FILE.sig
    Verify(verify::Verify),
    /// Verify a ledger of CSV or JSON records
    VerifyBatch(verify_batch::VerifyBatch),
    /// Write the public key of a private key or a certificate
    Pubkey(pubkey::Pubkey),
    /// Describe keys, certificates, signatures and token pools
    Inspect(inspect::Inspect),
    /// Change a key's layout, a key's or pool's password, or a signature's form
    Convert(convert::Convert),
    /// Make tokens of an online key, to sign with where the key is not
    Presign(presign::Presign),
    /// Walk through key generation, signing and verification on a throw-away key
    Explain(crate::explain::Explain),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

impl Command {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Self::Keygen(command) => command.run(console),
            Self::Sign(command) => command.run(console),
            Self::Verify(command) => command.run(console),
            Self::VerifyBatch(command) => command.run(console),
            Self::Pubkey(command) => command.run(),
            Self::Inspect(command) => command.run(console),
            Self::Convert(command) => command.run(console),
            Self::Presign(command) => command.run(console),
            Self::Explain(command) => command.run(console),
            Self::Completions { shell } => manual::completions(shell),
            Self::Man => manual::page(),
        }
    }
}
