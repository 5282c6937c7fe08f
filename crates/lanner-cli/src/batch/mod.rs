//! Verifies streams of records: cuts them into blocks of lines, decodes each line, and hands
//! a block's records to the library together, which hashes them in vector lanes.

mod blocks;
mod csv;
mod record;

use std::ops::Range;

use lanner::batch::{self, Item, Key, Threads};
use lanner::{Form, Scheme, SignatureFault, forms, keyfile};

pub use blocks::{Block, Blocks};
pub use record::FieldEncoding;

use crate::failure::{Failure, Result};

pub struct Checker {
    pub scheme: Scheme,
    pub form: Option<Form>,
    pub encoding: FieldEncoding,
}

/// What became of a block.
#[derive(Default)]
pub struct Verdicts {
    pub bytes: usize,
    pub lines: usize,
    pub records: usize,
    /// Each failure with its line in the block, counted from zero, in order.
    pub failures: Vec<(usize, Failure)>,
}

impl Checker {
    pub fn check(&self, block: &Block) -> Result<Verdicts> {
        let Block::Lines { text, header, title_lines } = block else {
            let failure = Failure::new("the record is over the limit of 64 MiB");
            return Ok(Verdicts { bytes: 0, lines: 1, records: 1, failures: vec![(0, failure)] });
        };
        let mut verdicts = Verdicts { bytes: text.len(), ..Verdicts::default() };
        let mut decoded = Vec::with_capacity(text.len());
        let mut records = Vec::new();
        for (index, line) in blocks::lines(text).enumerate() {
            verdicts.lines += 1;
            if index < *title_lines {
                continue;
            }
            match self.decode(line, header.as_ref(), &mut decoded) {
                Ok(None) => {}
                Ok(Some(fields)) => records.push((index, fields)),
                Err(failure) => verdicts.failures.push((index, failure)),
            }
        }
        verdicts.records = records.len() + verdicts.failures.len();

        let items: Vec<Item<'_>> = (records.iter())
            .map(|(_, fields)| {
                let [key, message, signature] = fields.clone().map(|field| &decoded[field]);
                Item { key: Key::Encoded(self.scheme, key), message, signature }
            })
            .collect();
        let outcomes = batch::verify(&items, Threads::ONE)?;
        for ((outcome, item), &(index, _)) in outcomes.into_iter().zip(&items).zip(&records) {
            if let Err(error) = outcome.and_then(|()| self.check_form(item.signature)) {
                verdicts.failures.push((index, error.into()));
            }
        }
        verdicts.failures.sort_by_key(|&(index, _)| index);
        Ok(verdicts)
    }

    /// Appends a line's key, message and signature to `decoded`, and returns their places.
    /// A blank line or a header gives none.
    fn decode(
        &self,
        line: &[u8],
        header: Option<&csv::Header>,
        decoded: &mut Vec<u8>,
    ) -> Result<Option<[Range<usize>; 3]>> {
        let Some([key, message, signature]) = record::fields(line, header)? else {
            return Ok(None);
        };
        let mut key = self.encoding.decode(record::NAMES[0], &key, decoded)?;
        if key.len() != self.scheme.public_key_len() {
            // Such as a key without its header byte, or a SubjectPublicKeyInfo.
            let read = keyfile::decode_verifying_key(&decoded[key.clone()], Some(self.scheme))
                .map_err(|error| Failure::new(format_args!("public_key: {error}")))?;
            decoded.truncate(key.start);
            decoded.extend(read.as_bytes());
            key.end = decoded.len();
        }
        let message = self.encoding.decode(record::NAMES[1], &message, decoded)?;
        let signature = self.encoding.decode(record::NAMES[2], &signature, decoded)?;
        Ok(Some([key, message, signature]))
    }

    fn check_form(&self, signature: &[u8]) -> lanner::Result<()> {
        match self.form {
            Some(form)
                if !forms::convert(self.scheme, signature, form)
                    .is_ok_and(|it| it == signature) =>
            {
                Err(SignatureFault::Form.into())
            }
            _ => Ok(()),
        }
    }
}
