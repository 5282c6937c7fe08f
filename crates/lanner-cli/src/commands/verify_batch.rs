//! `lanner verify-batch`

use std::path::PathBuf;

use lanner::{Form, Scheme};
use serde_json::json;

use crate::batch::{Blocks, Checker, FieldEncoding};
use crate::console::Console;
use crate::failure::{At, Result, Status, fail};
use crate::input;
use crate::options;
use crate::parallel::Threads;

#[derive(clap::Args)]
pub struct VerifyBatch {
    /// Records of public_key, message and signature, one a line, as JSON objects or CSV rows
    file: PathBuf,
    /// How the three fields are written
    #[arg(short, long, ignore_case = true)]
    encoding: FieldEncoding,
    /// The scheme of every record
    #[arg(long, value_parser = options::scheme(), ignore_case = true, default_value_t)]
    scheme: Scheme,
    /// Accept this form alone [default: compressed or padded]
    #[arg(long, value_parser = options::form(&[Form::Compressed, Form::Padded]))]
    form: Option<Form>,
    #[command(flatten)]
    threads: Threads,
}

impl VerifyBatch {
    pub fn run(self, console: &Console) -> Result<()> {
        let path = &self.file;
        let source = input::open(path)?;
        let checker = Checker { scheme: self.scheme, form: self.form, encoding: self.encoding };
        console.expect(|| input::size_of(std::slice::from_ref(path)));
        let (mut lines, mut records, mut invalid, mut malformed) = (0, 0, 0, 0);
        self.threads.run(
            Blocks::new(source),
            |block| block.and_then(|block| checker.check(&block)),
            |verdicts| {
                let verdicts = verdicts.at(path)?;
                for (offset, failure) in verdicts.failures {
                    match failure.status {
                        Status::Invalid => invalid += 1,
                        _ => malformed += 1,
                    }
                    let (line, error) = (lines + offset as u64 + 1, failure.message);
                    let text = format_args!("line {line}: {error}");
                    console.result(failure.status, text, json!({"line": line, "error": error}))?;
                }
                lines += verdicts.lines as u64;
                records += verdicts.records as u64;
                console.advance(verdicts.bytes);
                Ok(())
            },
        )?;
        if records == 0 {
            fail!("{}: there are no records to verify", path.display());
        }
        let valid: u64 = records - invalid - malformed;
        let text =
            format!("{records} records: {valid} valid, {invalid} invalid, {malformed} malformed");
        let facts =
            json!({"records": records, "valid": valid, "invalid": invalid, "malformed": malformed});
        match console.status() {
            Status::Ok => console.success(text, facts),
            status => console.result(status, text, facts),
        }
    }
}
