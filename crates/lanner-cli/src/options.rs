//! The values that options take.

use std::error::Error;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lanner::keyfile::{Encoding, Layout};
use lanner::{Form, Scheme};

pub fn scheme() -> impl TypedValueParser<Value = Scheme> {
    one_of(&Scheme::ALL, Scheme::name)
}

pub fn form(forms: &[Form]) -> impl TypedValueParser<Value = Form> + use<> {
    one_of(forms, Form::name)
}

pub fn encoding() -> impl TypedValueParser<Value = Encoding> {
    one_of(Encoding::ALL, Encoding::name)
}

pub fn layout() -> impl TypedValueParser<Value = Layout> {
    one_of(Layout::ALL, Layout::name)
}

/// Offers the library's names for `values`, so that help and completions list them.
fn one_of<T>(values: &[T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T> + use<T>
where
    T: Copy + Send + Sync + FromStr<Err: Error + Send + Sync> + 'static,
{
    PossibleValuesParser::new(values.iter().copied().map(name)).try_map(|name| name.parse::<T>())
}

#[derive(clap::Args, Clone, Copy)]
pub struct RawScheme {
    /// The scheme of a raw key; any other key must be of this scheme
    #[arg(long, value_parser = scheme(), ignore_case = true)]
    pub scheme: Option<Scheme>,
}
