//! The data to sign or verify: a buffer, a binary file or a path.

use lanner::{Form, Signer};
use pyo3::{
    exceptions::PyBlockingIOError,
    intern,
    prelude::*,
    pybacked::PyBackedBytes,
    types::{PyByteArray, PyBytes, PySlice, PyString},
};

use crate::{
    buffer,
    error::{Failure, Result},
};

/// Bytes that are held at a time, and hashed between two looks for Ctrl-C.
const PIECE_LEN: usize = 1 << 20;

/// Below this length hashing takes at most 3 µs. A call that does little else keeps the GIL,
/// because getting it back from a busy thread takes 5 ms.
pub const BRIEF_LEN: usize = 2048;

pub enum Message<'py> {
    Whole(PyBackedBytes),
    Pieces(Pieces<'py>),
}

/// Data that is taken in constant memory.
pub enum Pieces<'py> {
    /// A flat view of bytes.
    View(Bound<'py, PyAny>),
    /// The caller's file, which stays open.
    File(Bound<'py, PyAny>),
    /// A file opened from a path.
    Opened(Bound<'py, PyAny>),
}

impl<'py> Message<'py> {
    #[inline]
    pub fn of(data: &Bound<'py, PyAny>) -> Result<Self> {
        match data.cast::<PyBytes>() {
            Ok(bytes) if bytes.as_bytes().len() <= PIECE_LEN => {
                Ok(Self::Whole(bytes.clone().into()))
            }
            _ => Self::of_other(data),
        }
    }

    fn of_other(data: &Bound<'py, PyAny>) -> Result<Self> {
        let py = data.py();
        if let Ok(array) = data.cast_exact::<PyByteArray>()
            && array.len() <= PIECE_LEN
        {
            return Ok(Self::Whole(array.clone().into()));
        }
        let pieces = if let Some(view) = buffer::view(data)? {
            if view.getattr(intern!(py, "nbytes"))?.extract::<usize>()? <= PIECE_LEN
                || !view.getattr("c_contiguous")?.is_truthy()?
            {
                return buffer::copy(&view).map(Self::Whole);
            }
            Pieces::View(view.call_method1("cast", ("B",))?)
        } else if data.hasattr("__fspath__")? {
            Pieces::Opened(py.import("io")?.call_method1("open", (data, "rb"))?)
        } else if data.hasattr("read")? {
            Pieces::File(data.clone())
        } else {
            let expected = "a bytes-like object, a binary file or a pathlib.Path";
            return Err(buffer::wrong_type(data, &"data", expected));
        };
        Ok(Self::Pieces(pieces))
    }

    /// Signs with the GIL released, also while `start` runs.
    #[inline]
    pub fn sign(
        self,
        py: Python<'py>,
        form: Form,
        start: impl FnOnce() -> lanner::Result<Signer> + Send,
    ) -> Result<Bound<'py, PyBytes>> {
        let signature = match self {
            Self::Whole(bytes) => py.detach(|| start()?.chain(&bytes).finish_as(form)),
            Self::Pieces(pieces) => {
                let mut signer = py.detach(start)?;
                pieces.feed(&mut |piece| signer.update(piece))?;
                py.detach(|| signer.finish_as(form))
            }
        };
        Ok(PyBytes::new(py, &signature?))
    }
}

impl Pieces<'_> {
    /// Gives each piece to `take`, with the GIL released.
    pub fn feed(self, take: &mut (dyn FnMut(&[u8]) + Send)) -> Result<()> {
        let (Self::View(source) | Self::File(source) | Self::Opened(source)) = &self;
        let (py, mut position) = (source.py(), 0);
        loop {
            let piece = match self {
                Self::View(_) => {
                    let range = PySlice::new(py, position, position + PIECE_LEN as isize, 1);
                    position += PIECE_LEN as isize;
                    buffer::copy(&source.get_item(range)?)?
                }
                Self::File(_) | Self::Opened(_) => read(source)?,
            };
            if piece.is_empty() {
                return Ok(());
            }
            py.detach(|| take(&piece));
            py.check_signals()?;
        }
    }
}

impl Drop for Pieces<'_> {
    fn drop(&mut self) {
        if let Self::Opened(file) = self {
            // Nothing was written, so a failure loses nothing.
            drop(file.call_method0("close"));
        }
    }
}

fn read(file: &Bound<'_, PyAny>) -> Result<PyBackedBytes> {
    let py = file.py();
    let text_mode = || Failure::kind("the file is in text mode; open it in binary mode, \"rb\"");
    // Asked first, as reading could fail to decode instead.
    if file.is_instance(&py.import("io")?.getattr("TextIOBase")?)? {
        return Err(text_mode());
    }
    match file.call_method1("read", (PIECE_LEN,))? {
        piece if piece.is_instance_of::<PyString>() => Err(text_mode()),
        // Taking this for the end would sign or accept part of the data.
        piece if piece.is_none() => {
            Err(PyBlockingIOError::new_err("the file is non-blocking and has no data ready").into())
        }
        piece => buffer::bytes(&piece, "the result of read()"),
    }
}
