//! Where a path leads, for a writer that replaces a link's target and keeps the link.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Linux's limit on the links in one path.
const MAX_LINKS: usize = 40;

/// The end of a chain of symbolic links.
#[derive(Debug, PartialEq, Eq)]
pub enum Place {
    /// A name in a directory. Nothing need have that name yet.
    Name(PathBuf),
    /// An open descriptor such as `/dev/stdout`, with its number if it is this process's.
    /// Whoever opened it holds the file behind it, and would lose that to a rename.
    Descriptor(Option<u32>),
}

impl Place {
    /// Follows the links at `path`, even to a target that does not exist.
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_path_buf();
        for _ in 0..MAX_LINKS {
            if let Some(descriptor) = descriptor(&path) {
                return Ok(descriptor);
            }
            if !path.is_symlink() {
                return Ok(Self::Name(path));
            }
            // The system's own walk refuses loops, and links that others planted in /tmp.
            match fs::metadata(&path) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => path = directory_of(&path).join(fs::read_link(&path)?),
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

/// Descriptors are the numbered entries of `/dev/fd`, and on Linux of `/proc/PID/fd`.
fn descriptor(path: &Path) -> Option<Place> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    let directory = fs::canonicalize(directory_of(path)).ok()?;
    let is = |name| fs::canonicalize(name).is_ok_and(|known| known == directory);
    (directory.ends_with("fd") && (directory.starts_with("/proc") || is("/dev/fd"))).then(|| {
        let is_ours = ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"].into_iter().any(is);
        Place::Descriptor(is_ours.then_some(number))
    })
}

pub(super) fn directory_of(path: &Path) -> &Path {
    (path.parent().filter(|parent| *parent != Path::new(""))).unwrap_or(Path::new("."))
}
