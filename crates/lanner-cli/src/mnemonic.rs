//! An Algorand mnemonic comes from a prompt or a file. Never from an argument, which other users can
//! see, and no message repeats a word of it.

use std::ffi::OsString;
use std::path::PathBuf;

use lanner::{SigningKey, algorand, text};

use crate::failure::{At, Result, fail};
use crate::{input, password};

#[derive(clap::Args)]
pub struct Mnemonic {
    /// Ask for the 25 words of an Algorand account, and restore its key
    #[arg(long, conflicts_with_all = ["mnemonic_file", "seed_file", "uses"])]
    mnemonic: bool,
    /// The same, with the words in FILE
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed_file", "uses"])]
    pub mnemonic_file: Option<PathBuf>,
    /// Words given by mistake, which the parser would otherwise print back.
    #[arg(hide = true)]
    stray: Vec<OsString>,
}

impl Mnemonic {
    /// Whether the key is to come from a mnemonic.
    pub fn is_wanted(&self) -> Result<bool> {
        let is_words = |path: &PathBuf| {
            !path.exists() && path.to_string_lossy().split_whitespace().count() > 11
        };
        let is_wanted = self.mnemonic || self.mnemonic_file.is_some();
        if !self.stray.is_empty() && !is_wanted {
            fail!("keygen takes only options; name the key with -o NAME");
        }
        if !self.stray.is_empty() || self.mnemonic_file.as_ref().is_some_and(is_words) {
            fail!(
                "a mnemonic is never an argument, which other users and the shell's history can \
                 see; give --mnemonic alone to be asked for it, or --mnemonic-file FILE"
            );
        }
        Ok(is_wanted)
    }

    pub fn key(&self) -> Result<SigningKey> {
        match &self.mnemonic_file {
            Some(path) => {
                algorand::key_from_mnemonic(&*text::to_utf8(&input::read_small(path)?)).at(path)
            }
            None if password::has_terminal() => {
                let words = password::ask("The 25 words, on one line: ", "--mnemonic-file")?;
                Ok(algorand::key_from_mnemonic(&*words)?)
            }
            None => fail!("with no terminal to ask on, give the words with --mnemonic-file FILE"),
        }
    }
}
