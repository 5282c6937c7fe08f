//! Opens files and standard input, and reads the small ones.

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use lanner::keyfile::{self, internal::Place};
use zeroize::Zeroizing;

use crate::console::Work;
use crate::failure::{At, Result, fail};
use crate::paths::{self, FileId};
use crate::pool_file;

/// Fails if standard input, or any other stream, is among `paths` twice, under whatever names.
/// Its second reader would get nothing, and sign or verify that.
pub fn stdin_at_most_once<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let mut streams = HashMap::new();
    for path in paths.into_iter().filter(|path| is_stream(path)) {
        if let Some(first) = FileId::of(path).and_then(|id| streams.insert(id, path)) {
            let [first, second] = [first, path].map(|path| path.display());
            fail!("{first} and {second} are the same stream, which can be read only once");
        }
    }
    Ok(())
}

/// Whether all readers of `path` may share one position in it.
fn is_stream(path: &Path) -> bool {
    // One system call settles it for an ordinary file. On macOS, /dev/fd/0 can look like one.
    let is_plain =
        || !path.starts_with("/dev") && path.symlink_metadata().is_ok_and(|it| it.is_file());
    let is_special = || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir());
    let is_descriptor = || matches!(Place::of(path), Ok(Place::Descriptor(_)));
    paths::is_dash(path) || (!is_plain() && (is_special() || is_descriptor()))
}

pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    Ok(Box::new(open_with_metadata(path)?.0))
}

/// A console on Windows has no metadata.
pub fn open_with_metadata(path: &Path) -> Result<(File, Option<Metadata>)> {
    let file = if paths::is_dash(path) { paths::stdin() } else { File::open(path) }.at(path)?;
    let metadata = match file.metadata() {
        Err(_) if cfg!(windows) => None,
        metadata => Some(metadata.at(path)?),
    };
    if metadata.as_ref().is_some_and(Metadata::is_dir) {
        fail!("{}: this is a directory, not a file", path.display());
    }
    Ok((file, metadata))
}

/// Reads a key, signature, seed or password file.
pub fn read_small(path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    let contents = keyfile::internal::read_from(open(path)?);
    if contents
        .as_ref()
        .map_or_else(|_| pool_file::is_pool(path), |it| pool_file::starts_as_pool(it))
    {
        fail!("{}: this is a token pool; sign with --pool", path.display());
    }
    contents.at(path)
}

/// The work of reading all these files. One that cannot be read is no work.
pub fn size_of(paths: &[impl AsRef<Path>]) -> Work {
    let size = |path: &Path| match fs::metadata(path) {
        _ if paths::is_dash(path) => None,
        Ok(file) => file.is_file().then_some(file.len()),
        Err(_) => Some(0),
    };
    Work::Bytes(paths.iter().map(|path| size(path.as_ref())).sum())
}
