//! A binary file as a message: the rest of one version of it, or an exception.

use pyo3::{
    exceptions::{PyBlockingIOError, PyException, PyOSError},
    prelude::*,
    pybacked::PyBackedBytes,
    types::PyString,
};

use crate::{
    buffer,
    error::{Failure, Result},
};

/// Bytes that are held at a time, and hashed between two looks for Ctrl-C.
pub const PIECE_LEN: usize = 1 << 20;

/// What a write to a file changes: its size, `st_mtime_ns` and `st_ctime_ns`.
type Version = [i128; 3];

pub struct File<'py> {
    source: Bound<'py, PyAny>,
    /// The caller's file stays open, and one that was opened from a path does not.
    is_ours: bool,
    version: Option<Version>,
    /// Read at once, so that a file that cannot be signed spends no presignature.
    first_piece: Option<PyBackedBytes>,
}

impl<'py> File<'py> {
    pub fn open(path: &Bound<'py, PyAny>) -> Result<Self> {
        Self::start(path.py().import("io")?.call_method1("open", (path, "rb"))?, true)
    }

    pub fn borrow(source: &Bound<'py, PyAny>) -> Result<Self> {
        // Asked first, as reading could fail to decode instead.
        if source.is_instance(&source.py().import("io")?.getattr("TextIOBase")?)? {
            return Err(text_mode());
        }
        // Otherwise the first read would flush the caller's writes, and so change the file.
        if_able(source.py(), source.call_method0("flush"))?;
        Self::start(source.clone(), false)
    }

    fn start(source: Bound<'py, PyAny>, is_ours: bool) -> Result<Self> {
        let mut file = Self { source, is_ours, version: None, first_piece: None };
        file.version = file.current_version()?;
        let first_piece = file.read()?;
        if first_piece.is_empty() && file.position()?.is_some_and(|position| position > 0) {
            return Err(Failure::value(
                "the file is at its end, so it would stand for the empty message; \
                 rewind it with seek(0), or pass b\"\" if that is meant",
            ));
        }
        file.first_piece = Some(first_piece);
        Ok(file)
    }

    /// The next piece, which is empty at the end.
    pub fn next_piece(&mut self) -> Result<PyBackedBytes> {
        let piece = self.first_piece.take().map_or_else(|| self.read(), Ok)?;
        if piece.is_empty() && self.version.is_some() && self.current_version()? != self.version {
            let reason = "the file changed while it was read; try again once it is complete";
            return Err(PyOSError::new_err(reason).into());
        }
        Ok(piece)
    }

    fn read(&self) -> Result<PyBackedBytes> {
        match self.source.call_method1("read", (PIECE_LEN,))? {
            piece if piece.is_instance_of::<PyString>() => Err(text_mode()),
            // Taking this for the end would sign or accept part of the data.
            piece if piece.is_none() => {
                let reason = "the file is non-blocking and has no data ready";
                Err(PyBlockingIOError::new_err(reason).into())
            }
            piece => buffer::bytes(&piece, "the result of read()"),
        }
    }

    fn position(&self) -> Result<Option<u64>> {
        if_able(self.source.py(), self.source.call_method0("tell").and_then(|it| it.extract()))
    }

    /// `None` unless there is a regular file behind the object.
    fn current_version(&self) -> Result<Option<Version>> {
        let py = self.source.py();
        // Asking a `SpooledTemporaryFile` for its descriptor would write it to the disk.
        if self.source.getattr_opt("name")?.is_none_or(|name| name.is_none()) {
            return Ok(None);
        }
        let Some(descriptor) = if_able(py, self.source.call_method0("fileno"))? else {
            return Ok(None);
        };
        let Some(facts) = if_able(py, py.import("os")?.call_method1("fstat", (descriptor,)))?
        else {
            return Ok(None);
        };
        let mode = facts.getattr("st_mode")?;
        if !py.import("stat")?.call_method1("S_ISREG", (mode,))?.is_truthy()? {
            return Ok(None);
        }
        let number = |name: &str| facts.getattr(name)?.extract::<i128>();
        Ok(Some([number("st_size")?, number("st_mtime_ns")?, number("st_ctime_ns")?]))
    }
}

impl Drop for File<'_> {
    fn drop(&mut self) {
        if self.is_ours {
            // Nothing was written, so a failure loses nothing.
            drop(self.source.call_method0("close"));
        }
    }
}

/// A file needs no method but `read`, and refuses the others in many ways. Ctrl-C is none of them.
fn if_able<T>(py: Python<'_>, outcome: PyResult<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if !error.is_instance_of::<PyException>(py) => Err(error.into()),
        outcome => Ok(outcome.ok()),
    }
}

fn text_mode() -> Failure {
    Failure::kind("the file is in text mode; open it in binary mode, \"rb\"")
}
