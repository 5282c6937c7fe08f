//! What paths stand for: a standard stream, or one file under several names.

use std::fs::{self, File};
use std::io;
use std::path::{self, Component, Path, PathBuf, Prefix};

use lanner::keyfile::internal::Place;

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether reading `path` reads standard input: `-`, `/dev/stdin` or the like.
pub fn is_stdin(path: &Path) -> bool {
    is_dash(path) || Place::of(path).is_ok_and(|place| place == Place::Descriptor(Some(0)))
}

/// Whether writing `path` writes standard output: `-`, `/dev/stdout` or the like.
pub fn is_stdout(path: &Path) -> bool {
    is_dash(path) || Place::of(path).is_ok_and(|place| place == Place::Descriptor(Some(1)))
}

/// Whether `path` is a device of Windows, such as `NUL`, or a named pipe there. Neither has
/// metadata to tell by, but Windows resolves `NUL` to `\\.\NUL`.
pub fn is_windows_device(path: &Path) -> bool {
    let is_device = |path: PathBuf| match path.components().next() {
        Some(Component::Prefix(prefix)) => match prefix.kind() {
            // `\\.\C:\notes` is an ordinary file.
            Prefix::DeviceNS(name) => {
                path.file_name().is_none() || name.eq_ignore_ascii_case("pipe")
            }
            _ => false,
        },
        _ => false,
    };
    cfg!(windows) && path::absolute(path).is_ok_and(is_device)
}

/// `path` with `suffix` after its whole name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Whether both paths lead to one file that exists.
pub fn same_file(a: &Path, b: &Path) -> bool {
    FileId::of(a).is_some_and(|a| FileId::of(b) == Some(a))
}

/// Standard input as a file, so that it has metadata, and no buffer keeps a copy of a secret.
pub fn stdin() -> io::Result<File> {
    #[cfg(unix)]
    let copy = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let copy = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    copy.map(File::from)
}

/// Tells files apart, whatever links lead to them: device and inode.
#[cfg(unix)]
#[derive(PartialEq, Eq, Hash)]
pub struct FileId(u64, u64);

/// Tells files apart. Rust gives no file's number on Windows, so hard links count as two files.
#[cfg(windows)]
#[derive(PartialEq, Eq, Hash)]
pub struct FileId(PathBuf);

impl FileId {
    /// The file at `path`, or standard input for `-`. A file is not opened for this, since
    /// closing it again would release the locks that this process holds on it.
    #[cfg(unix)]
    pub fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;

        let file = if is_dash(path) { stdin().ok()?.metadata() } else { fs::metadata(path) };
        file.ok().map(|file| Self(file.dev(), file.ino()))
    }

    /// The file at `path`, or standard input for `-`.
    #[cfg(windows)]
    pub fn of(path: &Path) -> Option<Self> {
        if is_dash(path) { Some(path.into()) } else { fs::canonicalize(path).ok() }.map(Self)
    }
}
