//! All that the command prints: results, failures and the progress bar.
//!
//! File names and bits of input end up in messages, so every line is escaped here.

use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use serde_json::Value;

use crate::failure::{Failure, Result, Status};

/// Work that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

/// How much work there is.
pub enum Work {
    /// A pipe's length is unknown.
    Bytes(Option<u64>),
    Tokens(u64),
}

pub struct Console {
    pub json: bool,
    quiet: bool,
    worst: AtomicU8,
    bar: OnceLock<ProgressBar>,
}

impl Console {
    pub fn new(json: bool, quiet: bool) -> Self {
        Self { json, quiet, worst: AtomicU8::new(Status::Ok as u8), bar: OnceLock::new() }
    }

    /// Prints a success on standard output, as `text` or as `fields` with a status.
    pub fn success(&self, text: impl Display, fields: Value) -> Result<()> {
        match self.quiet {
            true => Ok(()),
            false => self.result(Status::Ok, text, fields),
        }
    }

    /// Prints a result on standard output and counts its status towards the exit status.
    pub fn result(&self, status: Status, text: impl Display, mut fields: Value) -> Result<()> {
        self.worst.fetch_max(status as u8, Relaxed);
        if !self.json {
            return self.line(text);
        }
        fields["status"] = match status {
            Status::Ok => "ok",
            Status::Invalid => "invalid",
            Status::Error => "error",
        }
        .into();
        self.print(&ascii_json(&fields))
    }

    /// Prints a line of text on standard output.
    pub fn line(&self, text: impl Display) -> Result<()> {
        self.print(&escape(&text.to_string()))
    }

    /// Reports that one of several files failed: on standard error, or as a JSON result.
    pub fn failure(&self, failure: &Failure, mut fields: Value) -> Result<()> {
        if !self.json {
            self.complain(failure);
            return Ok(());
        }
        fields["error"] = failure.message.as_str().into();
        if let Some(reason) = failure.reason {
            fields["reason"] = reason.into();
        }
        self.result(failure.status, "", fields)
    }

    /// Prints a failure on standard error and counts it towards the exit status.
    pub fn complain(&self, failure: &Failure) {
        self.worst.fetch_max(failure.status as u8, Relaxed);
        self.note(&failure.message);
    }

    /// Prints a remark on standard error. If that is closed, there is nobody left to tell.
    pub fn note(&self, text: &str) {
        let line = format!("lanner: {}\n", escape(text));
        let _ = self.beside_bar(|| io::stderr().write_all(line.as_bytes()));
    }

    /// Prints a success on standard error, for when standard output carries a key or signature.
    pub fn aside(&self, text: &str) {
        if !self.quiet {
            self.note(text);
        }
    }

    /// Readies a progress bar. `work` is only called if there is a terminal to draw on.
    pub fn expect(&self, work: impl FnOnce() -> Work) {
        if self.quiet || !io::stderr().is_terminal() {
            return;
        }
        let (total, template) = match work() {
            Work::Bytes(None) => (None, "{spinner} {bytes} {bytes_per_sec}"),
            Work::Bytes(total) => (total, "{wide_bar} {bytes}/{total_bytes} {eta}"),
            Work::Tokens(total) => (Some(total), "{wide_bar} {pos}/{len} tokens {eta}"),
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        let _ = (self.bar).set(bar.with_style(style).with_finish(ProgressFinish::AndClear));
    }

    pub fn advance(&self, amount: usize) {
        if let Some(bar) = self.bar.get() {
            if bar.is_hidden() && bar.elapsed() > PATIENCE {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(amount as u64);
        }
    }

    /// The worst status so far.
    pub fn status(&self) -> Status {
        [Status::Ok, Status::Invalid, Status::Error][usize::from(self.worst.load(Relaxed))]
    }

    fn print(&self, line: &str) -> Result<()> {
        self.beside_bar(|| to_stdout(format!("{line}\n").as_bytes()))
    }

    fn beside_bar<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

/// Opens `/dev/null` in the place of each closed standard stream. Otherwise the next file opened
/// would get that stream's number, and our messages. Rust does this before its own `main`, but
/// another program may be the caller.
#[cfg(unix)]
pub fn occupy_closed_streams() {
    use std::os::fd::{AsRawFd, IntoRawFd};

    let open = || std::fs::File::options().read(true).write(true).open("/dev/null").ok();
    while let Some(null) = open().filter(|null| null.as_raw_fd() <= 2) {
        let _stays_open = null.into_raw_fd();
    }
}

/// Writes bytes as they are.
pub fn to_stdout(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    (stdout.write_all(bytes).and_then(|()| stdout.flush()))
        .map_err(|error| Failure::new(format_args!("standard output: {error}")))
}

/// Prints help, the version or a usage error, which may quote an argument.
pub fn usage(usage: &clap::Error) -> Status {
    let text: String = (usage.to_string().lines()).map(|line| escape(line) + "\n").collect();
    if usage.use_stderr() {
        let _ = io::stderr().write_all(text.as_bytes());
        return Status::Error;
    }
    to_stdout(text.as_bytes()).map_or(Status::Error, |()| Status::Ok)
}

/// Spells out control characters and invisible ones, such as those that reverse text.
fn escape(text: &str) -> String {
    const HARMLESS: [char; 3] = ['"', '\'', '\\'];
    let mut escaped = String::with_capacity(text.len());
    for piece in text.split_inclusive(HARMLESS) {
        let body = piece.trim_end_matches(HARMLESS);
        escaped.extend(body.escape_debug());
        escaped.push_str(&piece[body.len()..]);
    }
    escaped
}

/// JSON in printable ASCII: `serde_json` leaves the other control characters as they are.
fn ascii_json(value: &Value) -> String {
    let mut ascii = String::new();
    for unit in value.to_string().encode_utf16() {
        match unit {
            0x20..0x7f => ascii.push(char::from(unit as u8)),
            _ => write!(ascii, "\\u{unit:04x}").expect("a string has room"),
        }
    }
    ascii
}
