//! A release's folder: its files, their digests, and no way out of it.
//!
//! Every name is resolved by `cap_std`, which refuses a path or a link that leaves the folder, even
//! one that is swapped in meanwhile. Names are bytes, with a slash between folders.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cap_std::fs::{Dir, OpenOptions};
use sha2::{Digest as _, Sha256};

use super::list::Digest;
use crate::console::Console;
use crate::failure::{At, Failure, Result, Status};
use crate::message::Message;
use crate::parallel::Threads;

/// Stays in the second-level cache between being read and being hashed.
const BUFFER_LEN: usize = 128 << 10;

/// What is wrong with one file of a release.
#[derive(Debug)]
pub enum Fault {
    Changed,
    Missing,
    NotListed,
    Outside,
    NotAFile,
    Unreadable(io::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Self::Missing,
            // This refusal is `cap_std`'s own, so it has no error number.
            ErrorKind::PermissionDenied if error.raw_os_error().is_none() => Self::Outside,
            _ => Self::Unreadable(error),
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        let (reason, message) = match fault {
            Fault::Changed => ("changed", "changed"),
            Fault::Missing => ("missing", "missing"),
            Fault::NotListed => ("not-listed", "not listed"),
            Fault::Outside => ("outside", "it leads outside the folder, or is an absolute link"),
            Fault::NotAFile => ("not-a-file", "it is not a regular file, nor a link to one"),
            Fault::Unreadable(error) => return error.into(),
        };
        Self { status: Status::Invalid, reason: Some(reason), ..Self::new(message) }
    }
}

pub struct Tree<'a> {
    pub path: &'a Path,
    root: Dir,
}

/// What a walk finds, other than a folder to go into.
pub enum Found {
    /// Or a pipe, or a device.
    File,
    Link,
    UnreadableFolder(io::Error),
}

impl<'a> Tree<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        Ok(Self { path, root: Dir::open_ambient_dir(path, cap_std::ambient_authority()).at(path)? })
    }

    /// The path to show for `name`.
    pub fn path_of(&self, name: &[u8]) -> PathBuf {
        self.path.join(to_path(name))
    }

    /// The name of the file at `path`, which need not exist, if that is in the folder.
    pub fn name_of(&self, path: &Path) -> Option<Vec<u8>> {
        let parent = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
        let inside = parent.strip_prefix(self.path.canonicalize().ok()?).ok()?;
        Some(to_name(&inside.join(path.file_name()?)))
    }

    /// The name of the file that the link `name` leads to.
    pub fn target_of(&self, name: &[u8]) -> Option<Vec<u8>> {
        self.root.canonicalize(to_path(name)).ok().map(|target| to_name(&target))
    }

    /// Opens a regular file, and gives its length.
    pub fn open_file(&self, name: &[u8]) -> Result<(Message, u64), Fault> {
        if name.starts_with(b"/") || name.split(|&byte| byte == b'/').any(|part| part == b"..") {
            return Err(Fault::Outside);
        }
        let mut options = OpenOptions::new();
        // Opening a named pipe would otherwise wait for a writer.
        #[cfg(unix)]
        cap_std::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK | libc::O_NOCTTY);
        let file = self.root.open_with(to_path(name), options.read(true))?.into_std();
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(Fault::NotAFile);
        }
        Ok((Message::of(file, &metadata), metadata.len()))
    }

    /// Tells `visit` of everything in the folder, at any depth. A link is followed, as a folder,
    /// only if `visit` returns true for it.
    pub fn walk(&self, mut visit: impl FnMut(&[u8], Found) -> bool) {
        let mut pending = vec![Vec::new()];
        while let Some(folder) = pending.pop() {
            let mut read = || {
                let mut name =
                    if folder.is_empty() { vec![] } else { [&folder, &b"/"[..]].concat() };
                let start = name.len();
                for entry in self.root.read_dir(Path::new(".").join(to_path(&folder)))? {
                    let entry = entry?;
                    name.truncate(start);
                    name.extend(entry.file_name().as_encoded_bytes());
                    // Not every file system tells the type along with the name.
                    let kind = match entry.file_type()? {
                        kind if kind.is_file() || kind.is_dir() => kind,
                        _ => entry.metadata()?.file_type(),
                    };
                    let found = if kind.is_symlink() { Found::Link } else { Found::File };
                    if kind.is_dir() || visit(&name, found) {
                        pending.push(name.clone());
                    }
                }
                Ok(())
            };
            if let Err(error) = read() {
                visit(&folder, Found::UnreadableFolder(error));
            }
        }
    }

    /// Hashes `count` files on all threads, and returns what `judge` keeps of them, in their order.
    /// One thread runs `meanwhile` before it joins in.
    pub fn hash_each<'n, T: Send>(
        &self,
        (count, name_at): (usize, impl Fn(usize) -> &'n [u8] + Sync),
        judge: impl Fn(usize, Result<Digest, Fault>) -> Option<T> + Sync,
        meanwhile: impl FnOnce() + Send,
        threads: Threads,
        console: &Console,
    ) -> Result<Vec<(usize, T)>> {
        // A small file takes less time than handing out a job does. So a job is a thread's whole
        // share: it takes the next file until none is left.
        let next = AtomicUsize::new(0);
        let mut meanwhile = Some(meanwhile);
        let shares = (0..=count).take_while(|&share| share == 0 || next.load(Relaxed) < count);
        let mut kept = Vec::new();
        threads.run(
            shares.map(|_| meanwhile.take()),
            |first_task| {
                first_task.into_iter().for_each(|task| task());
                let mut buffer = vec![0; BUFFER_LEN];
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                Vec::from_iter(indices.take_while(|&index| index < count).filter_map(|index| {
                    Some((index, judge(index, self.hash(name_at(index), &mut buffer, console))?))
                }))
            },
            |share| {
                kept.extend(share);
                Ok(())
            },
        )?;
        kept.sort_by_key(|&(index, _)| index);
        Ok(kept)
    }

    fn hash(&self, name: &[u8], buffer: &mut [u8], console: &Console) -> Result<Digest, Fault> {
        let (mut file, len) = self.open_file(name)?;
        let (mut hasher, mut total) = (Sha256::new(), 0);
        loop {
            let count = match file.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                count => count?,
            };
            hasher.update(&buffer[..count]);
            console.advance(count);
            total += count as u64;
            // If one read gave the whole file and had room for more, two system calls are saved.
            if count == 0 || (count < buffer.len() && [count as u64, total] == [len; 2]) {
                return Ok(hasher.finalize().into());
            }
        }
    }
}

#[cfg(unix)]
fn to_path(name: &[u8]) -> Cow<'_, Path> {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    Path::new(OsStr::from_bytes(name)).into()
}

#[cfg(not(unix))]
fn to_path(name: &[u8]) -> Cow<'_, Path> {
    PathBuf::from(&*String::from_utf8_lossy(name)).into()
}

fn to_name(path: &Path) -> Vec<u8> {
    Vec::from_iter(path.iter().map(|part| part.as_encoded_bytes())).join(&b'/')
}
