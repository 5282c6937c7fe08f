//! Feeds many messages to their signers or verifiers: on all cores, and in each core's vector lanes.
//!
//! A thread keeps one open file in each lane, and fills a lane again as soon as its file ends. So
//! the lanes stay full whatever the mix of lengths, and memory is one piece for each lane.

use std::io::{self, Read, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use lanner::batch::{self, Stream};

use crate::console::Console;
use crate::failure::Result;
use crate::message::{self, Message};
use crate::parallel::{Desk, Threads};

/// What is read of a file at a time. The pieces of all lanes stay in the second-level cache.
const PIECE_LEN: usize = 64 << 10;

/// Moving this little through a lane costs as much as it saves.
const SHORT_LEN: usize = 2 << 10;

/// The most files in the lanes of all threads. Linux lets a process open 1024 unless asked.
const MAX_OPEN_FILES: usize = 256;

/// A message, the signer or verifier that takes it, and whatever else its job will need.
pub type Started<S, Rest> = (Message, S, Rest);

/// A message in a lane.
struct Lane<Name, S, Rest> {
    job: (usize, Name),
    started: Started<S, Rest>,
    piece: Vec<u8>,
    /// The part of `piece` that is read and not yet hashed.
    unhashed: Range<usize>,
    is_last_piece: bool,
}

/// Calls `start` on each job, feeds the message to the stream, and calls `finish`. Gives `report`
/// each job's name and outcome, in order. `finish` also gets a failure to read the message.
pub fn run<Name: Copy + Send, Job, S: Stream + Write, Rest, T: Send>(
    threads: Threads,
    console: &Console,
    jobs: impl Iterator<Item = (Name, Job)> + Send,
    start: impl Fn(Name, Job) -> Result<Started<S, Rest>> + Sync,
    finish: impl Fn(Name, io::Result<S>, Rest) -> Result<T> + Sync,
    report: impl FnMut((Name, Result<T>)) -> Result<()> + Send,
) -> Result<()> {
    let (width, in_all_lanes) = (batch::lanes()?, AtomicUsize::new(0));
    threads.serve(jobs, report, |desk| {
        let width = width.min(MAX_OPEN_FILES / desk.threads()).max(1);
        let (lanes, spare_pieces) = (Vec::new(), Vec::new());
        let (start, finish, in_all_lanes) = (&start, &finish, &in_all_lanes);
        Worker { desk, console, start, finish, width, in_all_lanes, lanes, spare_pieces }.work();
    })
}

/// One thread's lanes.
struct Worker<'a, Name, Job, S, Rest, T> {
    desk: &'a dyn Desk<(Name, Job), (Name, Result<T>)>,
    console: &'a Console,
    start: &'a Start<'a, Name, Job, S, Rest>,
    finish: &'a Finish<'a, Name, S, Rest, T>,
    width: usize,
    /// How many messages all threads hold.
    in_all_lanes: &'a AtomicUsize,
    lanes: Vec<Lane<Name, S, Rest>>,
    spare_pieces: Vec<Vec<u8>>,
}

type Start<'a, Name, Job, S, Rest> = dyn Fn(Name, Job) -> Result<Started<S, Rest>> + 'a;
type Finish<'a, Name, S, Rest, T> = dyn Fn(Name, io::Result<S>, Rest) -> Result<T> + 'a;

impl<Name: Copy, Job, S: Stream + Write, Rest, T> Worker<'_, Name, Job, S, Rest, T> {
    fn work(mut self) {
        while !self.desk.is_stopped() {
            if self.wants_more()
                && let Some((index, (name, job))) = self.desk.next()
            {
                self.admit((index, name), job);
            } else if self.lanes.is_empty() {
                break;
            } else if self.lanes.len() == 1 && (self.width == 1 || self.desk.is_drained()) {
                let lane = self.release(0);
                self.complete_alone(lane);
            } else {
                self.advance();
            }
        }
    }

    /// A file is hashed sooner on a core of its own than in a lane. So a thread that holds more
    /// files than the others do on average leaves the next one to them.
    fn wants_more(&self) -> bool {
        let held = self.lanes.len();
        held < self.width && held * self.desk.threads() <= self.in_all_lanes.load(Relaxed)
    }

    fn admit(&mut self, (index, name): (usize, Name), job: Job) {
        let started = match (self.start)(name, job) {
            Ok(started) => started,
            Err(failure) => return self.desk.deliver(index, (name, Err(failure))),
        };
        let piece = self.spare_pieces.pop().unwrap_or_else(|| vec![0; PIECE_LEN]);
        let mut lane =
            Lane { job: (index, name), started, piece, unhashed: 0..0, is_last_piece: false };
        // Other lanes would wait whenever a pipe does.
        if lane.started.0.is_stream() {
            return self.complete_alone(lane);
        }
        match lane.read(self.console) {
            Err(error) => self.complete(lane, Err(error)),
            Ok(()) if lane.unhashed.len() <= SHORT_LEN => self.complete_alone(lane),
            Ok(()) => {
                self.in_all_lanes.fetch_add(1, Relaxed);
                self.lanes.push(lane);
            }
        }
    }

    /// Hashes in all lanes until the first has used up its piece, and gives that one its next.
    fn advance(&mut self) {
        let step = self.lanes.iter().map(|lane| lane.unhashed.len()).min().unwrap_or(0);
        let mut pieces = Vec::with_capacity(self.lanes.len());
        for Lane { started: (_, stream, _), piece, unhashed, .. } in &mut self.lanes {
            let len = unhashed.len().min(step.max(SHORT_LEN));
            pieces.push((stream, &piece[unhashed.start..][..len]));
            unhashed.start += len;
        }
        S::update_together(&mut pieces);

        for place in (0..self.lanes.len()).rev() {
            let lane = &mut self.lanes[place];
            let is_empty = lane.unhashed.is_empty();
            let read =
                if is_empty && !lane.is_last_piece { lane.read(self.console) } else { Ok(()) };
            if read.is_err() || lane.unhashed.is_empty() {
                let lane = self.release(place);
                self.complete(lane, read);
            }
        }
    }

    fn release(&mut self, place: usize) -> Lane<Name, S, Rest> {
        self.in_all_lanes.fetch_sub(1, Relaxed);
        self.lanes.swap_remove(place)
    }

    /// Hashes the rest of a message that no other will join.
    fn complete_alone(&mut self, mut lane: Lane<Name, S, Rest>) {
        let (message, stream, _) = &mut lane.started;
        let mut read = stream.write_all(&lane.piece[lane.unhashed.clone()]);
        if !lane.is_last_piece {
            // Meanwhile this thread takes no file, so it counts as full.
            self.in_all_lanes.fetch_add(self.width, Relaxed);
            read = read.and_then(|()| message::stream(message, stream, self.console));
            self.in_all_lanes.fetch_sub(self.width, Relaxed);
        }
        self.complete(lane, read);
    }

    fn complete(&mut self, lane: Lane<Name, S, Rest>, read: io::Result<()>) {
        let Lane { job: (index, name), started: (_, stream, rest), piece, .. } = lane;
        self.spare_pieces.push(piece);
        let outcome = (self.finish)(name, read.map(|()| stream), rest);
        self.desk.deliver(index, (name, outcome));
    }
}

impl<Name, S, Rest> Lane<Name, S, Rest> {
    /// Reads the next piece, which is full unless it is the last.
    fn read(&mut self, console: &Console) -> io::Result<()> {
        self.unhashed = 0..0;
        while self.unhashed.end < PIECE_LEN && !self.is_last_piece {
            match self.started.0.read(&mut self.piece[self.unhashed.end..]) {
                Ok(count) => {
                    (self.unhashed.end, self.is_last_piece) =
                        (self.unhashed.end + count, count == 0)
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        console.advance(self.unhashed.len());
        Ok(())
    }
}
