//! Signing with most of the work done before the message arrives.

use std::sync::Arc;

use lanner::{Family, online};
use pyo3::{
    prelude::*,
    types::{PyBytes, PyTuple},
};

use crate::{
    error::{Failure, Result},
    message::{BRIEF_LEN, Message},
    options,
    signing_key::SigningKey,
};

// Both classes are borrowed only while the GIL is held and no Python code can run. So threads
// never find them busy, and neither does a forked child.

/// Work done ahead of a message, from `SigningKey.presign`.
///
/// A presignature makes one signature, and an online scheme's token as many as its key's `uses`.
/// It is as secret as the key, and cannot be pickled, copied or used in a forked child.
#[pyclass(module = "lanner")]
pub struct Presignature {
    ahead: online::Presignature,
    /// Whether it signs behind a mask, which takes less time than letting go of the GIL would.
    is_brief: bool,
}

impl Presignature {
    pub fn new(key: &lanner::SigningKey, no_snapshots: bool) -> lanner::Result<Self> {
        let ahead = if no_snapshots { key.presign_no_snapshots() } else { key.presign() }?;
        Ok(Self { ahead, is_brief: no_snapshots && key.scheme().family() == Family::Online })
    }
}

#[pymethods]
impl Presignature {
    /// Spends one use on `data`, with the arguments of `SigningKey.sign`.
    ///
    /// Raises `Exhausted` if none is left, and its subclass `Forked` in a forked child.
    #[pyo3(signature = (data, *, form = None))]
    fn sign<'py>(
        this: &Bound<'py, Self>,
        data: &Bound<'py, PyAny>,
        form: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>> {
        let (py, scheme, default) =
            (this.py(), this.borrow().ahead.scheme(), this.borrow().ahead.default_form());
        let (form, message) = (options::signing_form(scheme, default, form)?, Message::of(data)?);
        let signer = this.borrow_mut().ahead.signer()?;
        match message {
            Message::Whole(bytes) if this.borrow().is_brief && bytes.len() < BRIEF_LEN => {
                Ok(PyBytes::new(py, &signer.chain(&bytes).finish_as(form)?))
            }
            message => message.sign(py, form, || Ok(signer)),
        }
    }

    /// The name of the key's scheme.
    #[getter]
    fn scheme(&self) -> &'static str {
        self.ahead.scheme().name()
    }

    /// How many more signatures this can make.
    #[getter]
    fn uses_left(&self) -> usize {
        self.ahead.uses_left()
    }

    fn __repr__(&self) -> String {
        format!(
            "<lanner.Presignature {} uses_left={}>",
            self.ahead.scheme(),
            self.ahead.uses_left()
        )
    }

    fn __reduce__(&self) -> Result<()> {
        Err(Failure::secret("Presignature"))
    }
}

/// A stock of up to 65536 presignatures or token uses, which a background thread keeps full.
///
/// Any number of threads may sign with it. When it is empty, signing does the work on the spot. So
/// does a forked child, which never touches its parent's stock: make a new pool there.
///
/// `no_snapshots` is the promise of `SigningKey.presign`.
#[pyclass(module = "lanner")]
pub struct Pool(Option<Arc<online::Pool>>);

impl Pool {
    fn open(&self) -> Result<Arc<online::Pool>> {
        self.0.clone().ok_or_else(|| Failure::value("the pool is closed"))
    }
}

#[pymethods]
impl Pool {
    #[new]
    #[pyo3(signature = (key, capacity = 64, *, no_snapshots = false))]
    fn new(key: &SigningKey, capacity: i64, no_snapshots: bool) -> Result<Self> {
        let capacity = capacity.try_into().map_err(|_| lanner::Error::PoolCapacity)?;
        let new = if no_snapshots { online::Pool::new_no_snapshots } else { online::Pool::new };
        Ok(Self(Some(Arc::new(new(&key.0, capacity)?))))
    }

    /// Signs `data`, with the arguments of `SigningKey.sign`.
    #[pyo3(signature = (data, *, form = None))]
    fn sign<'py>(
        this: &Bound<'py, Self>,
        data: &Bound<'py, PyAny>,
        form: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>> {
        let pool = this.borrow().open()?;
        let form = options::signing_form(pool.key().scheme(), pool.key().default_form(), form)?;
        Message::of(data)?.sign(this.py(), form, || pool.signer())
    }

    /// How many signatures are prepared now.
    #[getter]
    fn ready(&self) -> usize {
        self.0.as_ref().map_or(0, |pool| pool.ready())
    }

    /// Stops the background thread and wipes the stock, once no call of `sign` is under way.
    fn close(this: &Bound<'_, Self>) {
        let pool = this.borrow_mut().0.take();
        this.py().detach(|| drop(pool));
    }

    fn __enter__(this: Bound<'_, Self>) -> Result<Bound<'_, Self>> {
        this.borrow().open()?;
        Ok(this)
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(this: &Bound<'_, Self>, _exception: &Bound<'_, PyTuple>) {
        Self::close(this);
    }

    fn __repr__(&self) -> String {
        match &self.0 {
            Some(pool) => format!("<lanner.Pool {} ready={}>", pool.key().scheme(), pool.ready()),
            None => "<lanner.Pool closed>".into(),
        }
    }

    fn __reduce__(&self) -> Result<()> {
        Err(Failure::secret("Pool"))
    }
}
