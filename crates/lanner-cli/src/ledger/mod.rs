//! Reads ledgers: files of records, each with a key, a message and a signature.
//!
//! One thread at a time reads the next block and finds where its records' fields lie, since
//! that depends on all the text before. Decoding and verifying them is the library's work, and
//! most of the time, and any number of threads do it at once.

mod block;
mod csv;
mod json;
mod layout;
mod lines;
mod names;
mod reader;
mod report;
mod table;

pub use block::{Signer, Spares};
use layout::Shape;
pub use names::Names;
pub use reader::Reader;
pub use report::Report;

const MAX_RECORD_LEN: usize = 64 << 20;

/// An input is no ledger if it starts with this many rows and none has the shape of a record.
const MAX_FOREIGN_ROWS: usize = 1000;
