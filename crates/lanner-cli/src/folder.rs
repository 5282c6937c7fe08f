//! Files and their `FILE.sig` side by side, as `lanner sign rel/*` meets them the second time.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};

use lanner::keyfile;

use crate::failure::{Result, fail};
use crate::{output, paths};

/// Where the signature of `file` is kept.
pub fn signature_of(file: &Path) -> PathBuf {
    paths::with_suffix(file, ".sig")
}

/// The file that a signature of this name belongs to.
fn file_of(signature: &Path) -> Option<PathBuf> {
    (signature.extension()? == "sig").then(|| signature.with_extension(""))
}

/// The arguments, less each `FILE.sig` whose `FILE` is among them. A signature that has a
/// signature of its own was meant as a file, and stays.
pub fn without_signatures(arguments: &[PathBuf]) -> Vec<&Path> {
    let here = path::absolute(".").unwrap_or_default();
    let mut named: Option<HashSet<PathBuf>> = None;
    let mut is_named = |file: &Path| {
        let all = || arguments.iter().map(|argument| here.join(argument)).collect();
        named.get_or_insert_with(all).contains(&here.join(file))
    };
    (arguments.iter().map(PathBuf::as_path))
        .filter(|it| !file_of(it).is_some_and(|file| is_named(&file)) || signature_of(it).exists())
        .collect()
}

/// Fails for a signature whose file is gone. Taking it for a file would hide the loss.
pub fn refuse_orphan(argument: &Path) -> Result<()> {
    if let Some(file) = file_of(argument)
        && !file.exists()
        && argument.is_file()
        && keyfile::read(argument).is_ok_and(|contents| output::is_signature(&contents))
    {
        fail!(
            "{}: it is a signature, and its file {} is missing",
            argument.display(),
            file.display()
        );
    }
    Ok(())
}
