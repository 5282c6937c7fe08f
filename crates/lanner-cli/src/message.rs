//! The bytes that are signed or verified: all of one version of a file, or an error.

use std::fs::{File, Metadata};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::SystemTime;

use lanner::ssh::DataBlockDetector;

use crate::console::Console;
use crate::failure::{At, Result, fail};
use crate::{input, paths};

/// The capacity of a Linux pipe. Larger reads gain nothing.
const BUFFER_LEN: usize = 64 << 10;

/// A message shorter than this is not worth a second thread.
const SHORT_MESSAGE_LEN: u64 = 1 << 20;

/// What that thread hands over at a time.
const CHUNK_LEN: usize = 256 << 10;

/// An open message. Reading it fails at its end if the file changed meanwhile, since what was
/// read may then be neither the old contents nor the new.
pub struct Message {
    file: File,
    /// A pipe or a device has none.
    version: Option<Version>,
    detector: Option<DataBlockDetector>,
}

/// What a write to a file changes.
#[derive(PartialEq, Eq)]
struct Version {
    len: u64,
    modified: Option<SystemTime>,
    /// A writer can set the other time back, but not this one.
    #[cfg(unix)]
    changed: (i64, i64),
}

impl Version {
    fn of(file: &Metadata) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        file.is_file().then(|| Self {
            len: file.len(),
            modified: file.modified().ok(),
            #[cfg(unix)]
            changed: (file.ctime(), file.ctime_nsec()),
        })
    }
}

impl Message {
    pub fn open(path: &Path) -> Result<Self> {
        let (mut file, metadata) = input::open_with_metadata(path)?;
        let version = metadata.as_ref().and_then(Version::of);
        // A file that was opened by another process may have been read by it too.
        if let Some(Version { len: len @ 1.., .. }) = version
            && (paths::is_dash(path) || path.starts_with("/dev"))
            && file.stream_position().at(path)? >= len
        {
            fail!("{}: this file has been read to its end already", path.display());
        }
        Ok(Self { file, version, detector: None })
    }

    /// A file that the caller has just opened.
    pub fn of(file: File, metadata: &Metadata) -> Self {
        Self { file, version: Version::of(metadata), detector: None }
    }

    /// Readies it for a plain signature: reading then fails at its end if it is the data block of
    /// an SSH signature. Whoever handed it over would otherwise have a commit signed.
    pub fn refuse_data_block(&mut self) {
        self.detector = Some(DataBlockDetector::default());
    }

    /// Whether this is a pipe or a device, whose reader may have to wait for another process.
    pub fn is_stream(&self) -> bool {
        self.version.is_none()
    }
}

impl Read for Message {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        if count == 0 && !self.is_stream() && Version::of(&self.file.metadata()?) != self.version {
            return Err(io::Error::other(
                "the file changed while it was read; try again once it is complete",
            ));
        }
        if let Some(detector) = &mut self.detector {
            detector.update(&buffer[..count]);
            if count == 0 && detector.is_data_block() {
                return Err(io::Error::other(
                    "not signed, since it is the data block of an SSH signature, and its signature \
                     would pass for that of a commit or of another file; sign it with -n NAMESPACE",
                ));
            }
        }
        Ok(count)
    }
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
    if thread::available_parallelism().is_ok_and(|cores| cores.get() == 1) {
        return io::copy(&mut BufReader::with_capacity(BUFFER_LEN, source), sink).map(drop);
    }
    // Reading takes a fifth of the time, so another core does it while this one hashes.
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
