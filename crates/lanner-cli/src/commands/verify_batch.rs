//! `lanner verify-batch`

use std::path::PathBuf;
use std::slice;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lanner::batch::{Encoding, Rules};
use lanner::{Form, Scheme, keyfile};

use crate::console::Console;
use crate::failure::{At, Result};
use crate::input;
use crate::ledger::{Names, Reader, Report, Signer, Spares};
use crate::options;
use crate::parallel::Threads;

#[derive(clap::Args)]
pub struct VerifyBatch {
    /// Records of a public key, a message and a signature, as CSV, JSON Lines or a JSON array
    file: PathBuf,
    /// How the three fields are written
    #[arg(short, long, value_parser = encoding(false), ignore_case = true)]
    encoding: Encoding,
    /// How messages are written, if otherwise; text is signed as it stands, in UTF-8
    #[arg(long, value_name = "ENCODING", value_parser = encoding(true), ignore_case = true)]
    message_encoding: Option<Encoding>,
    /// How keys are written, if otherwise; text is for PEM
    #[arg(long, value_name = "ENCODING", value_parser = encoding(true), ignore_case = true)]
    key_encoding: Option<Encoding>,
    /// Verify every record with this key or certificate, and ignore any key in the records
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["key_field", "key_encoding"])]
    public_key: Option<PathBuf>,
    /// The column or field of the key [default: public_key]
    #[arg(long, value_name = "NAME")]
    key_field: Option<String>,
    /// The column or field of the message [default: message]
    #[arg(long, value_name = "NAME")]
    message_field: Option<String>,
    /// The column or field of the signature [default: signature]
    #[arg(long, value_name = "NAME")]
    signature_field: Option<String>,
    /// A column or field to print beside the line of each record that fails
    #[arg(long, value_name = "NAME")]
    id_field: Option<String>,
    /// The scheme of every record [default: that of -p, or else falcon-512]
    #[arg(long, value_parser = options::scheme(), ignore_case = true)]
    scheme: Option<Scheme>,
    /// Accept this form alone [default: compressed or padded]
    #[arg(long, value_parser = options::form(&[Form::Compressed, Form::Padded]))]
    form: Option<Form>,
    #[command(flatten)]
    threads: Threads,
}

/// Offers the library's encodings. A signature is never text.
fn encoding(with_text: bool) -> impl TypedValueParser<Value = Encoding> {
    let offered = Encoding::ALL.into_iter().filter(|&it| with_text || it != Encoding::Bytes);
    PossibleValuesParser::new(offered.map(Encoding::name)).try_map(|name| name.parse::<Encoding>())
}

impl VerifyBatch {
    pub fn run(self, console: &Console) -> Result<()> {
        let path = &self.file;
        input::stdin_at_most_once(self.public_key.iter().chain([path]))?;
        let load = |path: &PathBuf| {
            keyfile::decode_verifying_key(&input::read_small(path)?, self.scheme).at(path)
        };
        let key = self.public_key.as_ref().map(load).transpose()?;
        let scheme = key.as_ref().map(|key| key.scheme()).or(self.scheme).unwrap_or_default();
        if self.form.is_some_and(|form| !scheme.has_form(form)) {
            return Err(lanner::Error::UnsupportedForm(scheme).into());
        }
        let signer = key.as_ref().map_or(Signer::InRecord(scheme), Signer::One);
        let rules = Rules {
            form: self.form,
            key: self.key_encoding.unwrap_or(self.encoding),
            message: self.message_encoding.unwrap_or(self.encoding),
            signature: self.encoding,
        };
        let fields = [self.key_field, self.message_field, self.signature_field];
        let names = Names::new(fields, self.id_field, key.is_none());

        let (source, metadata) = input::open_with_metadata(path)?;
        let is_pipe = !metadata.is_some_and(|metadata| metadata.is_file());
        console.expect(|| input::size_of(slice::from_ref(path)));
        let (spares, mut report) = (Spares::default(), Report::new(console));
        self.threads.run(
            Reader::new(source, is_pipe, &names, rules, &spares),
            |block| block.verify(signer, &rules, &names),
            |verdicts| report.add(verdicts).at(path),
        )?;
        report.finish(scheme, &rules, &names).at(path)
    }
}
