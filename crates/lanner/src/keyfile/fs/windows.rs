//! The Windows side of `unix.rs`. A new file takes its permissions from its directory.

use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Runs `work`. Windows cannot hold Ctrl-C back for one thread.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub(super) fn open_unnamed(_: &Path, _: OpenOptions) -> Option<File> {
    None
}

pub(super) fn link_unnamed(_: &File, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

/// Flushes a file to the disk. A file system that has no flush is no failure; a failed flush is.
pub(super) fn flush(file: &File) -> io::Result<()> {
    const ERROR_INVALID_FUNCTION: i32 = 1;
    const ERROR_NOT_SUPPORTED: i32 = 50;
    file.sync_all().or_else(|error| match error.raw_os_error() {
        Some(ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED) => Ok(()),
        _ => Err(error),
    })
}

pub(super) fn check_sticky_bit(_: &Path, _: &Metadata, _: &Metadata) -> io::Result<()> {
    Ok(())
}

pub(super) fn copy_mode(_: &File, _: &Metadata, _: &Metadata) {}

pub(super) fn copy_owner(_: &File, _: &Metadata, _: &Metadata) -> io::Result<()> {
    Ok(())
}
