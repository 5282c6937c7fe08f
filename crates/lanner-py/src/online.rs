//! Signing with most of the work done before the message arrives.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lanner::{Family, Form, Scheme, online};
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

/// Hold a lock only while attached to the interpreter, and call nothing of Python's meanwhile.
/// Python, with or without the GIL, cannot then pause the holder: not to collect garbage, which
/// would deadlock with a thread that waits here, nor to fork, which would leave the lock held.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Work done ahead of a message, from `SigningKey.presign`.
///
/// A presignature makes one signature, and an online scheme's token as many as its key's `uses`.
/// It is as secret as the key, and cannot be pickled, copied or used in a forked child.
#[pyclass(module = "lanner", frozen)]
pub struct Presignature {
    ahead: Mutex<online::Presignature>,
    scheme: Scheme,
    default_form: Form,
    /// Whether it signs behind a mask, which takes less time than letting go of the GIL would.
    is_brief: bool,
}

impl Presignature {
    pub fn new(key: &lanner::SigningKey, no_snapshots: bool) -> lanner::Result<Self> {
        let ahead = if no_snapshots { key.presign_no_snapshots() } else { key.presign() }?;
        Ok(Self {
            scheme: ahead.scheme(),
            default_form: ahead.default_form(),
            is_brief: no_snapshots && key.scheme().family() == Family::Online,
            ahead: Mutex::new(ahead),
        })
    }
}

#[pymethods]
impl Presignature {
    /// Spends one use on `data`, with the arguments of `SigningKey.sign`.
    ///
    /// Raises `Exhausted` if none is left, and its subclass `Forked` in a forked child.
    #[pyo3(signature = (data, *, form = None))]
    fn sign<'py>(
        &self,
        data: &Bound<'py, PyAny>,
        form: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>> {
        let form = options::signing_form(self.scheme, self.default_form, form)?;
        let (py, message) = (data.py(), Message::of(data)?);
        let signer = lock(&self.ahead).signer();
        let signer = signer?;
        match message {
            Message::Whole(bytes) if self.is_brief && bytes.len() < BRIEF_LEN => {
                Ok(PyBytes::new(py, &signer.chain(&bytes).finish_as(form)?))
            }
            message => message.sign(py, form, || Ok(signer)),
        }
    }

    /// The name of the key's scheme.
    #[getter]
    fn scheme(&self) -> &'static str {
        self.scheme.name()
    }

    /// How many more signatures this can make.
    #[getter]
    fn uses_left(&self) -> usize {
        lock(&self.ahead).uses_left()
    }

    fn __repr__(&self) -> String {
        format!("<lanner.Presignature {} uses_left={}>", self.scheme, self.uses_left())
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
#[pyclass(module = "lanner", frozen)]
pub struct Pool(Mutex<Option<Arc<online::Pool>>>);

impl Pool {
    fn open(&self) -> Result<Arc<online::Pool>> {
        let pool = lock(&self.0).clone();
        pool.ok_or_else(|| Failure::value("the pool is closed"))
    }
}

#[pymethods]
impl Pool {
    #[new]
    #[pyo3(signature = (key, capacity = 64, *, no_snapshots = false))]
    fn new(key: &SigningKey, capacity: i64, no_snapshots: bool) -> Result<Self> {
        let capacity = capacity.try_into().map_err(|_| lanner::Error::PoolCapacity)?;
        let new = if no_snapshots { online::Pool::new_no_snapshots } else { online::Pool::new };
        Ok(Self(Mutex::new(Some(Arc::new(new(&key.0, capacity)?)))))
    }

    /// Signs `data`, with the arguments of `SigningKey.sign`.
    #[pyo3(signature = (data, *, form = None))]
    fn sign<'py>(
        &self,
        data: &Bound<'py, PyAny>,
        form: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>> {
        let pool = self.open()?;
        let form = options::signing_form(pool.key().scheme(), pool.key().default_form(), form)?;
        Message::of(data)?.sign(data.py(), form, || pool.signer())
    }

    /// How many signatures are prepared now.
    #[getter]
    fn ready(&self) -> usize {
        lock(&self.0).as_ref().map_or(0, |pool| pool.ready())
    }

    /// Stops the background thread and wipes the stock, once no call of `sign` is under way.
    fn close(&self, py: Python<'_>) {
        let pool = lock(&self.0).take();
        py.detach(|| drop(pool));
    }

    fn __enter__(this: Bound<'_, Self>) -> Result<Bound<'_, Self>> {
        this.get().open()?;
        Ok(this)
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python<'_>, _exception: &Bound<'_, PyTuple>) {
        self.close(py);
    }

    fn __repr__(&self) -> String {
        match &*lock(&self.0) {
            Some(pool) => format!("<lanner.Pool {} ready={}>", pool.key().scheme(), pool.ready()),
            None => "<lanner.Pool closed>".into(),
        }
    }

    fn __reduce__(&self) -> Result<()> {
        Err(Failure::secret("Pool"))
    }
}
