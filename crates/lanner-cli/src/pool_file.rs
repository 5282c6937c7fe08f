//! Knows a token pool when it meets one, for code that must not treat it as any other file.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::paths;

/// What a pool has in the field of SQLite's header that names a database's application.
pub const APPLICATION_ID: [u8; 4] = *b"LNRP";

/// That field ends here.
const HEADER_LEN: usize = 72;

const JOURNAL_SUFFIX: &str = "-journal";

/// Whether `path` is a regular file that starts as a pool does.
pub fn is_pool(path: &Path) -> bool {
    let mut header = [0; HEADER_LEN];
    path.is_file()
        && (File::open(path).and_then(|mut file| file.read_exact(&mut header))).is_ok()
        && starts_as_pool(&header)
}

/// Whether these bytes start with SQLite's header, and a pool's application id in it.
pub fn starts_as_pool(contents: &[u8]) -> bool {
    contents.get(..HEADER_LEN).is_some_and(|header| {
        header.starts_with(b"SQLite format 3\0") && header.ends_with(&APPLICATION_ID)
    })
}

/// Where SQLite keeps the journal of the pool at `path`: beside the file, not beside a link.
pub fn journal_of(path: &Path) -> PathBuf {
    let resolved = path.canonicalize();
    paths::with_suffix(resolved.as_deref().unwrap_or(path), JOURNAL_SUFFIX)
}

/// Whether `path` is the name of a pool's journal, whether or not that exists now.
pub fn is_journal(path: &Path) -> bool {
    let pool = path.file_name().and_then(|name| name.to_str()?.strip_suffix(JOURNAL_SUFFIX));
    pool.is_some_and(|pool| is_pool(&path.with_file_name(pool)))
}
