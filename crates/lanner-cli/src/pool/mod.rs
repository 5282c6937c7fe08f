//! Tokens on disk, for signing where the long-term key is not.
//!
//! Tokens are spent in order, so one number in the `pool` table counts the uses of the first,
//! and only a new password rewrites a token's row.

mod cipher;
mod database;
mod supply;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use lanner::keyfile::Kind;
use lanner::online::StoredToken;
use lanner::{Scheme, Signer, VerifyingKey};
use serde_json::Value;
use zeroize::Zeroizing;

use cipher::{Cipher, DataKey};
use database::{Database, Header};
pub use supply::Supply;

use crate::failure::{At, Failure, Result, fail};
use crate::output::{self, Output};
use crate::parallel::lock;
use crate::password::{Password, suspect_spaces};
use crate::{keys, pool_file};

const USED_UP: &str = "the pool is empty: its tokens are used up; add more with `lanner presign`";
const DISCARDED: &str = "a token was damaged and is now discarded; try again";

/// An open pool, whose tokens can be counted but not read.
pub struct Pool {
    path: PathBuf,
    database: Mutex<Database>,
    public_key: VerifyingKey,
    data_key: DataKey,
}

pub struct UnlockedPool {
    pool: Pool,
    cipher: Cipher,
}

/// A token as it is stored.
pub struct Sealed(Vec<u8>);

/// One use of a token, which is on the disk already.
pub struct Use {
    scheme: Scheme,
    token: Arc<Zeroizing<Vec<u8>>>,
}

impl Use {
    pub fn signer(self) -> Result<Signer> {
        Ok(StoredToken::from_bytes(self.scheme, &self.token)?.signer()?)
    }
}

impl Pool {
    /// Makes an empty pool, atomically and with mode 0600.
    pub fn create(path: &Path, key: &VerifyingKey, password: Option<&Password>) -> Result<()> {
        // SQLite would play an old pool's journal back into the new one.
        let journal = pool_file::journal_of(path);
        if journal.metadata().is_ok_and(|journal| journal.len() > 0) {
            fail!("{}: this is left from an earlier pool; remove it", journal.display());
        }
        let image = Database::image(&Header {
            scheme: key.scheme().name().into(),
            public_key: key.as_bytes().into(),
            data_key: Cipher::generate(password, key)?.1,
        })?;
        output::write_together([(Output::new(path, Kind::PrivateKey, false)?, &image)])
    }

    pub fn open(path: &Path) -> Result<Self> {
        let (database, header) = Database::open(path).at(path)?;
        let public_key = (header.scheme.parse())
            .and_then(|scheme| VerifyingKey::from_bytes(scheme, &header.public_key))
            .map_err(|error| damaged(error).at(path))?;
        Ok(Self {
            path: path.into(),
            database: Mutex::new(database),
            public_key,
            data_key: header.data_key,
        })
    }

    pub fn belongs_to(&self, key: &VerifyingKey) -> bool {
        // An online key's bytes name its profile.
        self.public_key.as_bytes() == key.as_bytes()
    }

    pub fn is_encrypted(&self) -> bool {
        self.data_key.encrypted
    }

    /// The facts that `inspect` shows, none of them secret.
    pub fn describe(&self) -> Result<Value> {
        let stock = lock(&self.database).stock(self.public_key.uses());
        let (tokens, uses) = stock.at(&self.path)?;
        let mut facts = keys::describe(&self.public_key);
        facts["kind"] = "token pool".into();
        facts["encrypted"] = self.is_encrypted().into();
        facts["tokens_left"] = tokens.into();
        facts["uses_left"] = uses.into();
        Ok(facts)
    }

    /// `password` is called only if the pool is encrypted.
    pub fn unlock(self, password: impl FnOnce() -> Result<Password>) -> Result<UnlockedPool> {
        let password = self.is_encrypted().then(password).transpose()?;
        let cipher = Cipher::new(&self.data_key, password.as_ref(), &self.public_key);
        let cipher = cipher.at(&self.path).map_err(|it| suspect_spaces(it, password.as_ref()))?;
        Ok(UnlockedPool { pool: self, cipher })
    }
}

impl UnlockedPool {
    pub fn describe(&self) -> Result<Value> {
        self.pool.describe()
    }

    pub fn scheme(&self) -> Scheme {
        self.pool.public_key.scheme()
    }

    pub fn seal(&self, token: &StoredToken) -> Result<Sealed> {
        self.cipher.seal(&token.to_bytes()).map(Sealed)
    }

    /// Stores all of the tokens or none.
    pub fn add(&self, tokens: impl Iterator<Item = Sealed>) -> Result<()> {
        let outcome = lock(&self.pool.database).add(tokens.map(|token| token.0));
        outcome.at(&self.pool.path)
    }

    /// Records `count` uses on the disk, in one transaction. A use that the pool cannot give has
    /// the reason in its place.
    fn take(&self, count: usize) -> impl Iterator<Item = Result<Use>> {
        let Pool { path, database, public_key, .. } = &self.pool;
        let open = |sealed: &[u8]| self.cipher.open(sealed).map(Arc::new);
        let (taken, shortage) = match lock(database).take(count, public_key.uses(), open) {
            Ok(taken) => (taken, USED_UP.into()),
            Err(failure) => (Vec::new(), failure.message),
        };
        let (scheme, mut taken) = (self.scheme(), taken.into_iter());
        (0..count).map(move |_| match taken.next() {
            Some(Some(token)) => Ok(Use { scheme, token }),
            Some(None) => Err(Failure::new(DISCARDED).at(path)),
            None => Err(Failure::new(&shortage).at(path)),
        })
    }

    /// Puts the pool under another password, or none. The data key changes too, so that the old
    /// password and an old copy of the pool do not open the tokens that are added later.
    pub fn change_password(&mut self, password: Option<&Password>) -> Result<()> {
        let (cipher, data_key) = Cipher::generate(password, &self.pool.public_key)?;
        // A damaged token stays as it is, and is discarded in its turn.
        let reseal = |old: Vec<u8>| self.cipher.open(&old).map_or(Ok(old), |it| cipher.seal(&it));
        lock(&self.pool.database).rekey(&data_key, reseal).at(&self.pool.path)?;
        (self.cipher, self.pool.data_key) = (cipher, data_key);
        Ok(())
    }
}

fn damaged(cause: impl std::fmt::Display) -> Failure {
    Failure::new(format_args!(
        "the pool is damaged ({cause}); make a new one with `lanner presign`"
    ))
}
