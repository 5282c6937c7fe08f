//! `lanner explain`. It takes no file, so it cannot show a real key.

mod story;

use std::ffi::OsString;

use hex_simd::AsciiCase::Lower;
use lanner::{Scheme, lab};

use crate::console::Console;
use crate::failure::{Failure, Result, Status};
use crate::options;

#[derive(clap::Args)]
pub struct Explain {
    /// The signature scheme
    #[arg(long, value_parser = options::scheme(), ignore_case = true, default_value_t)]
    scheme: Scheme,
    /// The text to sign
    #[arg(long, value_name = "TEXT", default_value = "Hello, lattice", allow_hyphen_values = true)]
    message: OsString,
    /// Repeat a run: bytes in hexadecimal, from which everything follows [default: random]
    #[arg(long, value_name = "HEX", value_parser = parse_seed)]
    seed: Option<Box<[u8]>>,
}

fn parse_seed(text: &str) -> Result<Box<[u8]>, &'static str> {
    let seed = hex_simd::decode_to_vec(text);
    seed.map(Into::into).map_err(|_| "a seed is an even number of hexadecimal digits")
}

fn hex(bytes: &[u8]) -> String {
    hex_simd::encode_to_string(bytes, Lower)
}

impl Explain {
    pub fn run(self, console: &Console) -> Result<()> {
        let seed = match self.seed {
            Some(seed) => seed,
            None => getrandom::u64().map_err(Failure::new)?.to_le_bytes().into(),
        };
        let message = self.message.as_encoded_bytes();
        let trace = lab::explain(self.scheme, &seed, message).map_err(Failure::new)?;
        let mut fields = serde_json::to_value(&trace).map_err(Failure::new)?;
        (fields["seed"], fields["message"]) = (hex(&seed).into(), hex(message).into());
        if !trace.is_valid {
            return console.result(Status::Invalid, "the signature does not verify", fields);
        }
        if console.json {
            return console.success("", fields);
        }
        let lines = story::tell(self.scheme, &seed, message, &trace);
        lines.iter().try_for_each(|line| console.success(line, serde_json::Value::Null))
    }
}
