//! Reads files and standard input.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use lanner::keyfile;
use zeroize::Zeroizing;

use crate::console::{Console, Work};
use crate::failure::{At, Result, fail};
use crate::pool;

/// The capacity of a Linux pipe. Larger reads gain nothing.
const BUFFER_LEN: usize = 64 << 10;

/// A message shorter than this is not worth a second thread.
const SHORT_MESSAGE_LEN: u64 = 1 << 20;

/// What that thread hands over at a time.
const CHUNK_LEN: usize = 256 << 10;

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
pub fn stream(
    source: impl Read + Send,
    sink: &mut impl Write,
    console: &Console,
) -> io::Result<()> {
    let mut source = Counted { source, console };
    let start = source.by_ref().take(SHORT_MESSAGE_LEN);
    if io::copy(&mut BufReader::with_capacity(BUFFER_LEN, start), sink)? < SHORT_MESSAGE_LEN {
        return Ok(());
    }
    // Reading takes a fifth of the time, so another thread does it while this one hashes.
    thread::scope(|scope| {
        let (sender, chunks) = mpsc::sync_channel(2);
        thread::Builder::new().spawn_scoped(scope, move || {
            loop {
                let mut chunk = Vec::with_capacity(CHUNK_LEN);
                let read = source.by_ref().take(CHUNK_LEN as u64).read_to_end(&mut chunk);
                let is_full = matches!(read, Ok(CHUNK_LEN));
                if sender.send(read.map(|_| chunk)).is_err() || !is_full {
                    break;
                }
            }
        })?;
        chunks.into_iter().try_for_each(|chunk| sink.write_all(&chunk?))
    })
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

#[cfg(test)]
mod tests {
    use super::*;

    struct Broken;

    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::TimedOut.into())
        }
    }

    #[test]
    fn a_stream_arrives_whole_or_fails_on_each_side_of_every_boundary() {
        let (short, console) = (SHORT_MESSAGE_LEN as usize, Console::new(false, true));
        let message: Vec<u8> = (0..short as u32).flat_map(u32::to_le_bytes).collect();
        for boundary in [1, short, short + CHUNK_LEN, short + 9 * CHUNK_LEN] {
            for message in [boundary - 1, boundary, boundary + 1].map(|len| &message[..len]) {
                let mut received = Vec::new();
                stream(message, &mut received, &console).unwrap();
                assert!(received == message, "{} bytes", message.len());
                let error = stream(message.chain(Broken), &mut io::sink(), &console).unwrap_err();
                assert_eq!(error.kind(), io::ErrorKind::TimedOut);
            }
        }
    }
}
