//! Gives a use of a token to each file whose signature has somewhere to go.
//!
//! Flushing a use to the disk takes as long as dozens of signatures. So uses are recorded in
//! groups, each before the first of its signatures is begun.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use lanner::keyfile;

use super::{UnlockedPool, Use};
use crate::failure::{At, Result, fail};
use crate::message::Message;
use crate::output::Output;

/// The most uses in a group. A crash wastes these, and those of the files that are being read.
const MAX_GROUP_LEN: usize = 200;

/// Each use holds two files open, and the lanes need theirs. Linux usually lets a process open
/// 1024, and macOS 256.
fn group_len() -> usize {
    #[cfg(unix)]
    if let Some(files) = rustix::process::getrlimit(rustix::process::Resource::Nofile).current {
        return (files / 5).clamp(1, MAX_GROUP_LEN as u64) as usize;
    }
    MAX_GROUP_LEN
}

/// An open message, and the checked destination of its signature.
type Ends<'a> = (Message, Output<'a>);

/// Both ends, with room reserved for the signature, and the use that pays for it.
type Granted<'a> = (Message, Output<'a>, Use);

pub struct Supply<'p> {
    pool: &'p UnlockedPool,
    /// The length of a signature's file.
    len: usize,
    is_armored: bool,
    is_stopped: AtomicBool,
}

impl<'p> Supply<'p> {
    pub fn new(pool: &'p UnlockedPool, is_armored: bool) -> Result<Self> {
        let mut len = pool.scheme().signature_len();
        if is_armored {
            len = keyfile::armor_signature(&vec![0; len])?.len();
        }
        Ok(Self { pool, len, is_armored, is_stopped: AtomicBool::new(false) })
    }

    /// Takes no more groups. Call this when a signature could not be written although its room
    /// was reserved: the cause is one that cannot be foreseen, and could drain the pool.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// For each file in turn, what it is granted or why not. `files` is read a group ahead.
    pub fn grant<'a>(
        &self,
        mut files: impl Iterator<Item = (&'a Path, Result<Ends<'a>>)>,
    ) -> impl Iterator<Item = Result<Granted<'a>>> {
        let mut group = VecDeque::new();
        std::iter::from_fn(move || {
            if group.is_empty() {
                group = self.next_group(&mut files);
            }
            group.pop_front()
        })
    }

    fn next_group<'a>(
        &self,
        files: impl Iterator<Item = (&'a Path, Result<Ends<'a>>)>,
    ) -> VecDeque<Result<Granted<'a>>> {
        let mut group = Vec::new();
        for (file, ends) in files.take(group_len()) {
            let ends = ends.and_then(|ends| self.reserve(file, ends));
            // The process at a pipe's other end may not open the next pipe until this one is done.
            let waits = ends.as_ref().is_ok_and(|(from, to)| from.is_stream() || to.is_stream());
            group.push((file, ends));
            if waits {
                break;
            }
        }
        let ready = group.iter().filter(|(_, ends)| ends.is_ok()).count();
        let mut uses = (ready > 0).then(|| self.pool.take(ready)).into_iter().flatten();
        let grant = |(file, ends): (&Path, Result<Ends<'a>>)| {
            let (message, output) = ends?;
            Ok((message, output, uses.next().expect("each ready file has an outcome").at(file)?))
        };
        group.into_iter().map(grant).collect()
    }

    fn reserve<'a>(&self, file: &Path, (message, mut output): Ends<'a>) -> Result<Ends<'a>> {
        if self.is_stopped.load(Relaxed) {
            fail!(
                "{}: not signed, to spare the pool, since an earlier signature could not be written",
                file.display()
            );
        }
        output.reserve(self.len, self.is_armored)?;
        Ok((message, output))
    }
}
