//! Reads files and standard input.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use lanner::keyfile;
use zeroize::Zeroizing;

use crate::console::{Console, Work};
use crate::failure::{At, Result, fail};
use crate::pool;

/// The capacity of a Linux pipe. Larger reads gain nothing.
const BUFFER_LEN: usize = 64 << 10;

/// Whether `path` stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A second reader of standard input would get nothing, and sign or verify that.
pub fn stdin_at_most_once<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    if paths.into_iter().filter(|path| is_dash(path)).count() > 1 {
        fail!("standard input (-) can be read only once");
    }
    Ok(())
}

/// `path` with `suffix` after its whole name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Whether both paths lead to one file that exists.
pub fn same_file(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}

pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if is_dash(path) {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path).at(path)?;
    if file.metadata().at(path)?.is_dir() {
        fail!("{}: this is a directory, not a file", path.display());
    }
    Ok(Box::new(file))
}

/// Reads a key, signature, seed or password file.
pub fn read_small(path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    if pool::is_pool(path) {
        fail!("{}: this is a token pool; sign with --pool", path.display());
    }
    keyfile::read_from(open(path)?).at(path)
}

/// Names UTF-16, as some Windows programs write it, before it fails in a puzzling way.
pub fn refuse_utf16(text: &[u8]) -> Result<()> {
    match text {
        [0xff, 0xfe, ..]
        | [0xfe, 0xff, ..]
        | [1..=127, 0, 1..=127, 0, ..]
        | [0, 1..=127, 0, 1..=127, ..] => Err(keyfile::Error::Utf16.into()),
        _ => Ok(()),
    }
}

pub fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

/// Feeds a message to a signer or verifier, in constant memory.
pub fn stream(source: impl Read, sink: &mut impl Write, console: &Console) -> io::Result<u64> {
    let source = Counted { source, console };
    io::copy(&mut BufReader::with_capacity(BUFFER_LEN, source), sink)
}

/// The work of reading all these files. One that cannot be read is no work.
pub fn size_of(paths: &[PathBuf]) -> Work {
    let size = |path: &PathBuf| match fs::metadata(path) {
        _ if is_dash(path) => None,
        Ok(file) => file.is_file().then_some(file.len()),
        Err(_) => Some(0),
    };
    Work::Bytes(paths.iter().map(size).sum())
}

struct Counted<'a, R> {
    source: R,
    console: &'a Console,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.source.read(buffer)).inspect(|&count| self.console.advance(count))
    }
}
