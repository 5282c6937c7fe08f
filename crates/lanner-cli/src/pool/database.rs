//! The pool's SQLite file: its schema and its transactions.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use rusqlite::TransactionBehavior::Immediate;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, OptionalExtension};
use zeroize::Zeroizing;

use super::cipher::DataKey;
use super::damaged;
use crate::failure::{Failure, Result, fail};

const APPLICATION_ID: [u8; 4] = *b"LNRP";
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
/// deleted by it. EXTRA flushes that deletion, without which a power cut could undo a use.
const SETTINGS: &str = "
    PRAGMA trusted_schema = OFF;
    PRAGMA journal_mode = DELETE;
    PRAGMA synchronous = EXTRA;
    PRAGMA fullfsync = ON;
    PRAGMA secure_delete = ON;";

/// How long to wait for other processes that use the pool.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Database(Connection);

/// The facts that never change.
pub struct Header {
    pub scheme: String,
    pub public_key: Vec<u8>,
    pub data_key: DataKey,
}

/// Whether `path` is a regular file with SQLite's header and a pool's application id in it.
pub fn is_pool(path: &Path) -> bool {
    let mut header = [0; 72];
    path.is_file()
        && (File::open(path).and_then(|mut file| file.read_exact(&mut header))).is_ok()
        && header.starts_with(b"SQLite format 3\0")
        && header.ends_with(&APPLICATION_ID)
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
        Ok((Self(connection), header))
    }

    /// The tokens left, and the uses left in them.
    pub fn stock(&self, uses_per_token: u8) -> Result<(u64, u64)> {
        let query = "SELECT (SELECT count(*) FROM tokens), first_token_uses FROM pool";
        let (tokens, used): (u32, u8) = self.0.query_one(query, [], |row| row.try_into())?;
        let uses = u64::from(tokens) * u64::from(uses_per_token);
        Ok((tokens.into(), uses.saturating_sub(used.into())))
    }

    pub fn add(&mut self, tokens: impl Iterator<Item = Vec<u8>>) -> Result<()> {
        let transaction = self.0.transaction_with_behavior(Immediate)?;
        for sealed in tokens {
            transaction.execute("INSERT INTO tokens (sealed) VALUES (?)", [sealed])?;
        }
        Ok(transaction.commit()?)
    }

    /// Records one use of the first token, and returns what `open` makes of it. The token is
    /// deleted with its last use, or at once if it does not open.
    pub fn take<T>(&mut self, uses_per_token: u8, open: impl Fn(&[u8]) -> Option<T>) -> Result<T> {
        let transaction = self.0.transaction_with_behavior(Immediate)?;
        let query = "SELECT id, sealed, (SELECT first_token_uses FROM pool)
                     FROM tokens ORDER BY id LIMIT 1";
        let first = transaction.query_row(query, [], |row| row.try_into());
        let Some((id, sealed, used)): Option<(i64, Vec<u8>, u8)> = first.optional()? else {
            fail!("the pool is empty: its tokens are used up; add more with `lanner presign`");
        };
        let token = open(&sealed).filter(|_| used < uses_per_token);
        let mut used = used.saturating_add(1);
        if used == uses_per_token || token.is_none() {
            transaction.execute("DELETE FROM tokens WHERE id = ?", [id])?;
            used = 0;
        }
        transaction.execute("UPDATE pool SET first_token_uses = ?", [used])?;
        transaction.commit()?;
        token.ok_or_else(|| Failure::new("a token was damaged and is now discarded; try again"))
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
