//! A stock of presignatures or tokens that a background thread keeps full.

use std::{
    fmt,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread::{self, JoinHandle},
    vec::Vec,
};

use super::Presignature;
use crate::{
    Error, Form, Result, Signer, SigningKey,
    arch::{Engine, Process},
};

/// Presignatures or tokens for many threads to sign with.
///
/// A background thread fills the pool, and fills it again whenever half has gone. When it is
/// empty, signing does the work on the spot. So does a forked child, which never touches the
/// parent's stock and has no background thread: make a new pool there.
pub struct Pool {
    key: SigningKey,
    shared: Arc<Shared>,
    origin: Process,
    filler: Option<JoinHandle<()>>,
}

/// Makes one presignature or token.
type Presign = fn(&SigningKey) -> Result<Presignature>;

struct Shared {
    presign: Presign,
    capacity: usize,
    stock: Mutex<Stock>,
    wake_filler: Condvar,
}

struct Stock {
    /// A token's uses lie together, so its signatures follow each other.
    ready: std::collections::VecDeque<Signer>,
    is_filling: bool,
    /// The background thread's key, until the pool closes. It lies here so that a forked child,
    /// in which that thread never ends, can still let go of it.
    key: Option<SigningKey>,
}

impl Shared {
    fn stock(&self) -> MutexGuard<'_, Stock> {
        // No update of the stock can be left half done.
        self.stock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep_full(&self) {
        loop {
            let idle = |stock: &mut Stock| !stock.is_filling && stock.key.is_some();
            let stock = self.wake_filler.wait_while(self.stock(), idle);
            let key = stock.unwrap_or_else(PoisonError::into_inner).key.clone();
            let Some(fresh) = key.as_ref().map(self.presign) else { return };
            let mut stock = self.stock();
            // After a failure, signers drain the stock and then meet the error themselves.
            stock.is_filling = fresh.is_ok_and(|fresh| {
                stock.ready.extend(fresh.uses);
                stock.ready.len() < self.capacity
            });
        }
    }
}

impl Pool {
    /// The most signatures that a pool prepares. Each takes up to 128 KiB.
    pub const MAX_CAPACITY: usize = 1 << 16;

    /// Starts preparing `capacity` signatures by [`SigningKey::presign`], rounded up to whole
    /// tokens. The stock is harmless however often a snapshot of the machine copies it.
    ///
    /// # Errors
    /// [`Error::PoolCapacity`], [`Error::RoundingMode`] or [`Error::Threads`].
    pub fn new(key: &SigningKey, capacity: usize) -> Result<Self> {
        Self::start(key, capacity, SigningKey::presign)
    }

    /// [`Self::new`], by [`SigningKey::presign_no_snapshots`]. **Calling this is a promise that this
    /// memory is never resumed twice:** one clone of a machine with a large pool leaks the key.
    ///
    /// # Errors
    /// As [`Self::new`].
    pub fn new_no_snapshots(key: &SigningKey, capacity: usize) -> Result<Self> {
        Self::start(key, capacity, SigningKey::presign_no_snapshots)
    }

    fn start(key: &SigningKey, capacity: usize, presign: Presign) -> Result<Self> {
        // The thread would inherit a changed rounding mode, and never fill the pool.
        Engine::for_signing()?;
        if !(1..=Self::MAX_CAPACITY).contains(&capacity) {
            return Err(Error::PoolCapacity);
        }
        let stock = Stock { ready: Default::default(), is_filling: true, key: Some(key.clone()) };
        let shared = Arc::new(Shared {
            presign,
            capacity,
            stock: Mutex::new(stock),
            wake_filler: Condvar::new(),
        });
        let filler = Arc::clone(&shared);
        let filler =
            thread::Builder::new().name("lanner-pool".into()).spawn(move || filler.keep_full());
        Ok(Self {
            key: key.clone(),
            shared,
            origin: Process::current(),
            filler: Some(filler.map_err(|_| Error::Threads)?),
        })
    }

    /// The stock, unless this is a forked child: there the lock may be held for ever.
    fn stock(&self) -> Option<MutexGuard<'_, Stock>> {
        (self.origin == Process::current()).then(|| self.shared.stock())
    }

    /// The key that the pool signs for.
    pub fn key(&self) -> &SigningKey {
        &self.key
    }

    /// How many signatures are prepared now.
    pub fn ready(&self) -> usize {
        self.stock().map_or(0, |stock| stock.ready.len())
    }

    /// Signs a message.
    ///
    /// # Errors
    /// [`Error::Randomness`].
    pub fn sign(&self, message: &[u8]) -> Result<Vec<u8>> {
        self.signer()?.chain(message).finish()
    }

    /// [`Self::sign`], in a given form.
    ///
    /// # Errors
    /// [`Error::Randomness`] or [`Error::UnsupportedForm`].
    pub fn sign_as(&self, form: Form, message: &[u8]) -> Result<Vec<u8>> {
        self.key().scheme().check_form(form)?;
        self.signer()?.chain(message).finish_as(form)
    }

    /// Starts signing a message that arrives in pieces.
    ///
    /// # Errors
    /// [`Error::Randomness`].
    pub fn signer(&self) -> Result<Signer> {
        let prepared = self.stock().and_then(|mut stock| {
            let prepared = stock.ready.pop_front();
            // Waking a thread takes a system call, so it is not done for every signature.
            if !stock.is_filling && stock.ready.len() <= self.shared.capacity / 2 {
                stock.is_filling = true;
                self.shared.wake_filler.notify_one();
            }
            prepared
        });
        prepared.map_or_else(|| self.key().signer(), Ok)
    }
}

impl Drop for Pool {
    /// Waits for the background thread, so that the stock is wiped on return.
    fn drop(&mut self) {
        let filler = self.filler.take();
        let Some(mut stock) = self.stock() else {
            // A forked child has no such thread, and finds the lock held for ever if the fork came
            // while it was.
            if let Ok(mut stock) = self.shared.stock.try_lock() {
                stock.ready.clear();
                stock.key = None;
            }
            return core::mem::forget(filler);
        };
        stock.key = None;
        drop(stock);
        self.shared.wake_filler.notify_one();
        drop(filler.map(JoinHandle::join));
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool")
            .field("scheme", &self.key().scheme())
            .field("ready", &self.ready())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forked_child_that_drops_the_pool_wipes_its_stock_and_lets_go_of_the_key() {
        let key = SigningKey::from_seed(crate::Scheme::Falcon512, &[0; 32]).unwrap();
        let mut pool = Pool::new(&key, 2).unwrap();
        // End the thread but keep its share, as a fork does.
        let share = Arc::clone(&pool.shared);
        while pool.ready() < 2 {
            thread::yield_now();
        }
        let threads_key = share.stock().key.take();
        share.wake_filler.notify_one();
        pool.filler.take().unwrap().join().unwrap();
        (share.stock().key, pool.origin) = (threads_key, Process::ANOTHER);

        drop(pool);
        assert!(share.stock().ready.is_empty());
        assert_eq!(Arc::strong_count(&key.private), 1);
    }
}
