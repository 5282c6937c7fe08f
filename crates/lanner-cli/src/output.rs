//! Where a key or signature goes, and what it may replace.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use lanner::keyfile::{self, Kind, Overwrite, Staged};

use crate::failure::{At, Result, fail};
use crate::{console, input, pool};

pub struct Output<'a> {
    path: &'a Path,
    kind: Kind,
    target: Target,
}

enum Target {
    Stdout,
    /// A named pipe or a device, which is written to and never replaced.
    Stream,
    File(Overwrite),
}

impl<'a> Output<'a> {
    /// Checks the destination, so that a refusal comes before the work.
    pub fn new(path: &'a Path, kind: Kind, force: bool) -> Result<Self> {
        let target = match fs::metadata(path) {
            _ if input::is_dash(path) => Target::Stdout,
            Err(_) if path.parent().is_some_and(is_missing) => {
                fail!("{}: its directory does not exist", path.display())
            }
            // Another signer of the same file may get there first.
            Err(_) if kind == Kind::Signature => Target::File(Overwrite::Replace),
            Err(_) => Target::File(Overwrite::Refuse),
            Ok(existing) if existing.is_dir() => fail!("{}: this is a directory", path.display()),
            Ok(existing) if existing.is_file() => {
                check_replaceable(path, kind, force).at(path)?;
                Target::File(Overwrite::Replace)
            }
            Ok(_) => Target::Stream,
        };
        Ok(Self { path, kind, target })
    }

    /// Writes a file beside its destination, for the caller to commit.
    pub fn stage(&self, contents: &[u8]) -> Result<Staged> {
        let overwrite = match self.target {
            Target::File(overwrite) => overwrite,
            Target::Stdout | Target::Stream => Overwrite::Refuse,
        };
        Staged::new(self.path, self.kind, contents, overwrite).at(self.path)
    }

    pub fn write(&self, contents: &[u8]) -> Result<()> {
        match self.target {
            Target::Stdout if io::stdout().is_terminal() && !contents.is_ascii() => {
                fail!("not writing binary to a terminal; use -o FILE, or ask for text")
            }
            Target::Stdout => console::to_stdout(contents),
            Target::Stream => (File::options().write(true).open(self.path))
                .and_then(|mut stream| stream.write_all(contents))
                .at(self.path),
            Target::File(_) => self.stage(contents)?.commit().at(self.path),
        }
    }
}

fn is_missing(directory: &Path) -> bool {
    !directory.as_os_str().is_empty() && !directory.is_dir()
}

/// A signature replaces a signature unasked. All else takes `--force`, and even that gives up
/// a private key only for another, and a pool for nothing.
fn check_replaceable(path: &Path, kind: Kind, force: bool) -> Result<()> {
    if pool::is_pool(path) {
        fail!("the file is a token pool; choose another name");
    }
    let old = keyfile::read(path).unwrap_or_default();
    if kind != Kind::PrivateKey && keyfile::holds_private_key(&old) {
        fail!("the file holds a private key; choose another name");
    }
    if force || (kind == Kind::Signature && is_stale_signature(path, &old)?) {
        return Ok(());
    }
    fail!("the file exists; choose another name, or replace it with --force")
}

/// The name counts only once links are followed, or a planted link would aim the write.
fn is_stale_signature(path: &Path, old: &[u8]) -> io::Result<bool> {
    Ok(keyfile::identify(old).is_ok_and(|old| old.kind == Kind::Signature)
        || fs::metadata(path)?.len() == 0
        || fs::canonicalize(path)?.extension() == Some("sig".as_ref()))
}
