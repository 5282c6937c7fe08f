//! The data to sign or verify: a buffer, a binary file or a path.

use lanner::{Form, Signer};
use pyo3::{
    intern,
    prelude::*,
    pybacked::PyBackedBytes,
    types::{PyByteArray, PyBytes, PySlice},
};

use crate::{
    buffer,
    error::Result,
    file::{File, PIECE_LEN},
};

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
    File(Python<'py>, File<'py>),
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
            Pieces::File(py, File::open(data)?)
        } else if data.hasattr("read")? {
            Pieces::File(py, File::borrow(data)?)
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
    pub fn feed(mut self, take: &mut (dyn FnMut(&[u8]) + Send)) -> Result<()> {
        let mut position = 0;
        loop {
            let (py, piece) = match &mut self {
                Self::View(view) => {
                    let range = PySlice::new(view.py(), position, position + PIECE_LEN as isize, 1);
                    position += PIECE_LEN as isize;
                    (view.py(), buffer::copy(&view.get_item(range)?)?)
                }
                Self::File(py, file) => (*py, file.next_piece()?),
            };
            if piece.is_empty() {
                return Ok(());
            }
            py.detach(|| take(&piece));
            py.check_signals()?;
        }
    }
}
