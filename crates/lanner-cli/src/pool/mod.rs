//! Tokens on disk, for signing where the long-term key is not.
//!
//! Tokens are spent in order, so one number in the `pool` table counts the uses of the first,
//! and a token's row is never rewritten: it is inserted once and deleted once.

mod cipher;
mod database;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use lanner::VerifyingKey;
use lanner::keyfile::{Kind, Overwrite, Staged};
use lanner::online::StoredToken;
use serde_json::Value;

use cipher::{Cipher, DataKey};
pub use database::is_pool;
use database::{Database, Header};

use crate::failure::{At, Failure, Result, fail};
use crate::parallel::lock;
use crate::password::{Password, suspect_spaces};
use crate::{input, keys};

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

impl Pool {
    /// Makes an empty pool, atomically and with mode 0600.
    pub fn create(path: &Path, key: &VerifyingKey, password: Option<&Password>) -> Result<()> {
        // SQLite would play an old pool's journal back into the new one.
        let journal = input::with_suffix(path, "-journal");
        if journal.exists() {
            fail!("{}: this is left from an earlier pool; remove it", journal.display());
        }
        let image = Database::image(&Header {
            scheme: key.scheme().name().into(),
            public_key: key.as_bytes().into(),
            data_key: DataKey::generate(password)?,
        })?;
        (Staged::new(path, Kind::PrivateKey, &image, Overwrite::Refuse))
            .and_then(Staged::commit)
            .at(path)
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

    pub fn seal(&self, token: &StoredToken) -> Result<Sealed> {
        self.cipher.seal(&token.to_bytes()).map(Sealed)
    }

    /// Stores all of the tokens or none.
    pub fn add(&self, tokens: impl Iterator<Item = Sealed>) -> Result<()> {
        let outcome = lock(&self.pool.database).add(tokens.map(|token| token.0));
        outcome.at(&self.pool.path)
    }

    /// A token for one signature. The use is on the disk by the time this returns.
    pub fn take(&self) -> Result<StoredToken> {
        let Pool { path, database, public_key, .. } = &self.pool;
        let taken = lock(database).take(public_key.uses(), |sealed| self.cipher.open(sealed));
        StoredToken::from_bytes(public_key.scheme(), &taken.at(path)?).at(path)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Failure {
    Failure::new(format_args!(
        "the pool is damaged ({cause}); make a new one with `lanner presign`"
    ))
}
