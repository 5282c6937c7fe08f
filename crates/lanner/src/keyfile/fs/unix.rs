//! What a safe write needs of Unix.

use std::fs::{self, File, Metadata, OpenOptions, Permissions};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use nix::errno::Errno;
use nix::fcntl::{AT_FDCWD, AtFlags};
use nix::sys::signal::{SigSet, SigmaskHow};
use nix::unistd;

/// Where Linux lists open files, and so the only path to one that has no name.
const DESCRIPTORS: &str = "/proc/self/fd";

/// Runs `work` with this thread's signals held back, so that Ctrl-C or `kill` takes effect after
/// it. `work` must not wait for a person or another process.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let before = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK);
    let outcome = work();
    // Both calls fail only for an invalid argument.
    let _ = before.and_then(|before| before.thread_set_mask());
    outcome
}

/// A new file with no name, if the system and the file system have those.
#[cfg(target_os = "linux")]
pub(super) fn open_unnamed(directory: &Path, mut options: OpenOptions) -> Option<File> {
    use std::os::unix::fs::OpenOptionsExt;

    options.custom_flags(nix::fcntl::OFlag::O_TMPFILE.bits());
    Path::new(DESCRIPTORS).exists().then(|| options.open(directory).ok())?
}

#[cfg(not(target_os = "linux"))]
pub(super) fn open_unnamed(_: &Path, _: OpenOptions) -> Option<File> {
    None
}

/// Gives a file from [`open_unnamed`] its name, unless another file has that name.
pub(super) fn link_unnamed(file: &File, name: &Path) -> io::Result<()> {
    let open = std::format!("{DESCRIPTORS}/{}", file.as_raw_fd());
    Ok(unistd::linkat(AT_FDCWD, Path::new(&open), AT_FDCWD, name, AtFlags::AT_SYMLINK_FOLLOW)?)
}

/// Flushes a file to the disk. A file system that has no flush is no failure; a failed flush is.
pub(super) fn flush(file: &File) -> io::Result<()> {
    let lacks_flush = |error: &io::Error| {
        let known =
            [Errno::EINVAL, Errno::ENOSYS, Errno::ENOTSUP, Errno::EOPNOTSUPP, Errno::ENOTTY];
        error.raw_os_error().is_some_and(|code| known.contains(&Errno::from_raw(code)))
    };
    let mut outcome = file.sync_all();
    // On macOS that was F_FULLFSYNC, which network shares lack although they have fsync.
    if cfg!(target_vendor = "apple") && outcome.as_ref().is_err_and(lacks_flush) {
        outcome = unistd::fsync(file).map_err(Into::into);
    }
    outcome.or_else(|error| if lacks_flush(&error) { Ok(()) } else { Err(error) })
}

/// In a directory such as `/tmp`, only root, the directory's owner and the file's may replace it.
pub(super) fn check_sticky_bit(directory: &Path, old: &Metadata, new: &Metadata) -> io::Result<()> {
    const STICKY: u32 = 0o1000;
    let writer = new.uid();
    if writer != 0 && writer != old.uid() {
        let directory = fs::metadata(directory)?;
        if directory.mode() & STICKY != 0 && directory.uid() != writer {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it belongs to another user"));
        }
    }
    Ok(())
}

/// Some file systems have no modes, so a failure is passed over.
pub(super) fn copy_mode(file: &File, old: &Metadata, new: &Metadata) {
    if old.mode() != new.mode() {
        let _ = file.set_permissions(Permissions::from_mode(old.mode() & 0o777));
    }
}

/// The group is kept if the writer is a member of it. The owner is kept, or this fails.
pub(super) fn copy_owner(file: &File, old: &Metadata, new: &Metadata) -> io::Result<()> {
    if old.gid() != new.gid() {
        let _ = fchown(file, None, Some(old.gid()));
    }
    if old.uid() != new.uid() && fchown(file, Some(old.uid()), None).is_err() {
        let reason = "it belongs to another user, who would no longer own it";
        return Err(io::Error::new(ErrorKind::PermissionDenied, reason));
    }
    Ok(())
}
