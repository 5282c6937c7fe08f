//! Prints a ledger's failures in order, and then its summary.

use lanner::Scheme;
use lanner::batch::Rules;
use serde_json::{Value, json};

use super::block::{Rejection, Verdicts};
use super::{MAX_FOREIGN_ROWS, Names, Shape};
use crate::console::Console;
use crate::failure::{Failure, Result, Status, fail};

pub struct Report<'a> {
    console: &'a Console,
    shape: Shape,
    records: u64,
    invalid: u64,
    malformed: u64,
    /// Whether any row so far has had the shape of a record.
    is_ledger: bool,
    /// Failures not yet printed, in case the input proves to be no ledger and gets one message.
    held: Vec<Rejection>,
}

impl<'a> Report<'a> {
    pub fn new(console: &'a Console) -> Self {
        let (shape, held) = (Shape::default(), Vec::new());
        Self { console, shape, records: 0, invalid: 0, malformed: 0, is_ledger: false, held }
    }

    /// Takes the next block's verdicts. An error ends the run.
    pub fn add(&mut self, verdicts: Verdicts) -> Result<()> {
        self.console.advance(verdicts.bytes_read);
        self.shape = verdicts.shape;
        self.records += verdicts.records as u64;
        let foreign = verdicts.rejections.iter().filter(|rejection| rejection.is_foreign);
        self.is_ledger |= foreign.count() < verdicts.records;
        self.held.extend(verdicts.rejections);
        if !self.is_ledger && self.records >= MAX_FOREIGN_ROWS as u64 {
            return Err(self.no_ledger());
        }
        // CSV has shown a header or a record by now. Any JSON at all gets this far.
        let is_in_doubt = !self.is_ledger && matches!(self.shape, Shape::Json | Shape::JsonLines);
        if !is_in_doubt || verdicts.stop.is_some() {
            self.print_held()?;
        }
        verdicts.stop.map_or(Ok(()), Err)
    }

    fn no_ledger(&self) -> Failure {
        let failure = Failure::new(match self.records {
            1 => "it has no record that can be read".into(),
            count => format!("none of its first {count} records can be read"),
        });
        let first = self.held.first().map(|it| format!("line {}: {}", it.line, it.failure.message));
        first.into_iter().fold(failure, Failure::advise)
    }

    fn print_held(&mut self) -> Result<()> {
        for Rejection { line, number, id, failure, .. } in self.held.drain(..) {
            match failure.status {
                Status::Invalid => self.invalid += 1,
                _ => self.malformed += 1,
            }
            let mut place = format!("line {line}");
            let mut facts = json!({"line": line, "error": failure.message});
            // An array may be all on one line.
            if self.shape == Shape::Json {
                place += &format!(", record {number}");
                facts["record"] = number.into();
            }
            if let Some(id) = id {
                place +=
                    &format!(", id {}", id.as_str().map_or_else(|| id.to_string(), String::from));
                facts["id"] = id;
            }
            let text = format_args!("{place}: {}", failure.message);
            self.console.result(failure.status, text, facts)?;
        }
        Ok(())
    }

    /// Prints the summary. If no record is valid, the likeliest cause is a wrong assumption, so it
    /// lists them.
    pub fn finish(self, scheme: Scheme, rules: &Rules, names: &Names) -> Result<()> {
        let Self { console, records, invalid, malformed, .. } = self;
        if records == 0 {
            fail!("there are no records to verify");
        }
        if !self.held.is_empty() {
            return Err(self.no_ledger());
        }
        let valid = records - invalid - malformed;
        let mut text =
            format!("{records} records: {valid} valid, {invalid} invalid, {malformed} malformed");
        let mut facts =
            json!({"records": records, "valid": valid, "invalid": invalid, "malformed": malformed});
        if valid == 0 {
            let (assumed, details) = self.assumptions(scheme, rules, names);
            text += &format!("; {assumed}");
            facts["assumed"] = details;
        }
        match console.status() {
            Status::Ok => console.success(text, facts),
            status => console.result(status, text, facts),
        }
    }

    fn assumptions(&self, scheme: Scheme, rules: &Rules, names: &Names) -> (String, Value) {
        let encodings = [rules.key, rules.message, rules.signature];
        let (words, fields): (Vec<_>, Vec<_>) = (names.fields.iter().zip(encodings))
            .filter_map(|(name, encoding)| Some((&name.as_ref()?.text, encoding.name())))
            .map(|(name, encoding)| {
                (format!("{name} in {encoding}"), json!({"name": name, "encoding": encoding}))
            })
            .unzip();
        let by_position = self.shape == Shape::PositionalColumns;
        let order = if by_position { ", in that order" } else { "" };
        let text =
            format!("assumed the scheme {scheme}, and the fields {}{order}", words.join(", "));
        (text, json!({"scheme": scheme.name(), "fields": fields, "by_position": by_position}))
    }
}
