//! `*` and `?` in file names, which the shells of Windows leave to each program.

use std::path::{Component, Path, PathBuf};

use glob::MatchOptions;

use crate::failure::{At, Failure, Result, fail};

/// On Windows, replaces each pattern with its matches, in order of their names. No file there can
/// have either character in its name, so quotes need not be told apart.
pub fn expand(arguments: &mut Vec<PathBuf>) -> Result<()> {
    if cfg!(windows) {
        for argument in std::mem::take(arguments) {
            match pattern_of(&argument) {
                Some(pattern) => arguments.extend(matches(&pattern).at(&argument)?),
                None => arguments.push(argument),
            }
        }
    }
    Ok(())
}

fn pattern_of(argument: &Path) -> Option<String> {
    // The `?` of a prefix such as `\\?\C:` is no wildcard, and neither is a bracket.
    let is_wild = |part| match part {
        Component::Normal(name) => name.to_string_lossy().contains(['*', '?']),
        _ => false,
    };
    Some(argument.to_str().filter(|_| argument.components().any(is_wild))?.replace('[', "[[]"))
}

fn matches(pattern: &str) -> Result<Vec<PathBuf>> {
    let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    let found = glob::glob_with(pattern, options).map_err(Failure::new)?;
    let found: Vec<_> = found.map(|path| path.map_err(Failure::new)).collect::<Result<_>>()?;
    if found.is_empty() {
        fail!("no file matches");
    }
    Ok(found)
}
