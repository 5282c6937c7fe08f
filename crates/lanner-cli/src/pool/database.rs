//! The pool's SQLite file: its schema and its transactions.

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use rusqlite::TransactionBehavior::Immediate;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, OptionalExtension, Transaction};
use zeroize::Zeroizing;

use super::cipher::DataKey;
use super::damaged;
use crate::failure::{Failure, Result, fail};
use crate::pool_file::{APPLICATION_ID, is_pool};

const VERSION: i32 = 1;

const SCHEMA: &str = "
    CREATE TABLE pool (
        scheme TEXT NOT NULL,
        public_key BLOB NOT NULL,
        data_key BLOB NOT NULL,
        encrypted INTEGER NOT NULL,
        first_token_uses INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE tokens (id INTEGER PRIMARY KEY, sealed BLOB NOT NULL) STRICT;";

/// A write-ahead log would keep a spent token's page after the commit; a rollback journal is
/// emptied by it, and that is flushed too, so that no power cut undoes a use. The journal is not
/// deleted: on Windows that can fail while another process has it open, and it would be played back.
const SETTINGS: &str = "
    PRAGMA trusted_schema = OFF;
    PRAGMA journal_mode = TRUNCATE;
    PRAGMA synchronous = EXTRA;
    PRAGMA fullfsync = ON;
    PRAGMA secure_delete = ON;";

/// How long to wait for other processes that use the pool.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Database {
    connection: Connection,
    /// The stored data key that this process knows. A new password replaces it.
    data_key: Zeroizing<Vec<u8>>,
}

/// The facts that only a new password changes.
pub struct Header {
    pub scheme: String,
    pub public_key: Vec<u8>,
    pub data_key: DataKey,
}

impl Database {
    /// The bytes of an empty pool.
    pub fn image(header: &Header) -> Result<Zeroizing<Vec<u8>>> {
        let mut memory = Connection::open_in_memory()?;
        memory.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
        memory.pragma_update(None, "user_version", VERSION)?;
        memory.execute_batch(SCHEMA)?;
        let Header { scheme, public_key, data_key } = header;
        let row = (scheme, public_key, &data_key.bytes[..], data_key.encrypted);
        memory.execute("INSERT INTO pool VALUES (?, ?, ?, ?, 0)", row)?;
        Ok(Zeroizing::new(memory.serialize(MAIN_DB)?.to_vec()))
    }

    pub fn open(path: &Path) -> Result<(Self, Header)> {
        // An absolute path is never one of SQLite's special names.
        let path = fs::canonicalize(path)?;
        if !is_pool(&path) {
            if path.is_file() {
                File::open(&path)?;
            }
            fail!("this is not a token pool; `lanner presign` makes one under a new name");
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        let version: i32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if version != VERSION {
            fail!(
                "the pool has format {version}, and this Lanner reads only {VERSION}; upgrade it"
            );
        }
        connection.execute_batch(SETTINGS)?;
        let query = "SELECT scheme, public_key, data_key, encrypted FROM pool";
        let header = connection.query_one(query, [], |row| {
            Ok(Header {
                scheme: row.get(0)?,
                public_key: row.get(1)?,
                data_key: DataKey { bytes: Zeroizing::new(row.get(2)?), encrypted: row.get(3)? },
            })
        })?;
        Ok((Self { connection, data_key: header.data_key.bytes.clone() }, header))
    }

    /// The tokens left, and the uses left in them.
    pub fn stock(&self, uses_per_token: u8) -> Result<(u64, u64)> {
        let query = "SELECT (SELECT count(*) FROM tokens), first_token_uses FROM pool";
        let (tokens, used): (u32, u8) =
            self.connection.query_one(query, [], |row| row.try_into())?;
        let uses = u64::from(tokens) * u64::from(uses_per_token);
        Ok((tokens.into(), uses.saturating_sub(used.into())))
    }

    pub fn add(&mut self, tokens: impl Iterator<Item = Vec<u8>>) -> Result<()> {
        let transaction = self.begin()?;
        for sealed in tokens {
            transaction.execute("INSERT INTO tokens (sealed) VALUES (?)", [sealed])?;
        }
        Ok(transaction.commit()?)
    }

    /// Records up to `count` uses in one transaction, and returns what `open` makes of each one's
    /// token. A token is deleted with its last use. One that does not open is deleted at once, and
    /// gives `None`.
    pub fn take<T: Clone>(
        &mut self,
        count: usize,
        uses_per_token: u8,
        open: impl Fn(&[u8]) -> Option<T>,
    ) -> Result<Vec<Option<T>>> {
        let transaction = self.begin()?;
        let mut used: u8 =
            transaction.query_one("SELECT first_token_uses FROM pool", [], |row| row.get(0))?;
        let (mut taken, mut last_spent) = (Vec::new(), None);
        let mut query = transaction.prepare("SELECT id, sealed FROM tokens ORDER BY id")?;
        let mut rows = query.query([])?;
        while taken.len() < count
            && let Some(row) = rows.next()?
        {
            let (id, sealed): (i64, Vec<u8>) = row.try_into()?;
            let token = open(&sealed).filter(|_| used < uses_per_token);
            let left = if token.is_some() { usize::from(uses_per_token - used) } else { 1 };
            let now = left.min(count - taken.len());
            taken.extend(std::iter::repeat_n(token, now));
            if now == left {
                (last_spent, used) = (Some(id), 0);
            } else {
                used += now as u8;
            }
        }
        drop(rows);
        drop(query);
        if let Some(id) = last_spent {
            transaction.execute("DELETE FROM tokens WHERE id <= ?", [id])?;
        }
        transaction.execute(
            "UPDATE pool SET first_token_uses = ?1 WHERE first_token_uses != ?1",
            [used],
        )?;
        transaction.commit()?;
        Ok(taken)
    }

    /// Replaces the data key, and each token with what `reseal` makes of it, all or nothing.
    pub fn rekey(
        &mut self,
        data_key: &DataKey,
        reseal: impl Fn(Vec<u8>) -> Result<Vec<u8>>,
    ) -> Result<()> {
        let transaction = self.begin()?;
        let mut next = transaction
            .prepare("SELECT id, sealed FROM tokens WHERE id > ? ORDER BY id LIMIT 1")?;
        let mut update = transaction.prepare("UPDATE tokens SET sealed = ? WHERE id = ?")?;
        let mut last = i64::MIN;
        while let Some((id, sealed)) = next.query_row([last], |row| row.try_into()).optional()? {
            update.execute((reseal(sealed)?, id))?;
            last = id;
        }
        drop((next, update));
        let row = (&data_key.bytes[..], data_key.encrypted);
        transaction.execute("UPDATE pool SET data_key = ?, encrypted = ?", row)?;
        transaction.commit()?;
        self.data_key = data_key.bytes.clone();
        Ok(())
    }

    /// Locks the pool for writing. With an outdated data key, this process would add tokens that
    /// nobody can open, and discard sound ones as damaged.
    fn begin(&mut self) -> Result<Transaction<'_>> {
        let transaction = self.connection.transaction_with_behavior(Immediate)?;
        let query = "SELECT data_key = ? FROM pool";
        if !transaction.query_one(query, [&self.data_key[..]], |row| row.get::<_, bool>(0))? {
            fail!("the pool's password was changed meanwhile; run the command again");
        }
        Ok(transaction)
    }
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        let advice = match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
                "is the disk full? The tokens already in the pool are safe"
            }
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                "the pool and its directory must be writable, to record each use"
            }
            Some(ErrorCode::DatabaseBusy) => "another process has held the pool for a minute",
            Some(ErrorCode::OutOfMemory) => return Self::new(error),
            _ => return damaged(error),
        };
        Self::new(error).advise(advice)
    }
}
