//! Options that Python passes by name.

use lanner::{
    Error, Form, KeySpec, Scheme,
    keyfile::{Format, Overwrite},
};

use crate::error::{Failure, Result};

pub fn key_spec(scheme: &str, uses: i64) -> Result<KeySpec> {
    Ok(scheme.parse::<Scheme>()?.with_uses(uses)?)
}

pub fn optional_scheme(name: Option<&str>) -> Result<Option<Scheme>> {
    Ok(name.map(str::parse).transpose()?)
}

/// Checked up front, so that a wrong form consumes neither a stream nor a presignature.
pub fn signing_form(scheme: Scheme, default: Form, name: Option<&str>) -> Result<Form> {
    let form = name.map_or(Ok(default), str::parse)?;
    if scheme.has_form(form) { Ok(form) } else { Err(Error::UnsupportedForm(scheme).into()) }
}

pub fn format(encoding: &str, layout: &str) -> Result<Format> {
    Ok(Format { encoding: encoding.parse()?, layout: layout.parse()? })
}

pub fn overwrite(allowed: bool) -> Overwrite {
    if allowed { Overwrite::Replace } else { Overwrite::Refuse }
}

pub fn choose<T: Copy>(option: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|(choice, _)| choice.eq_ignore_ascii_case(name));
    chosen.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(choice, _)| choice).collect();
        Failure::value(format!("unknown {option}; the {option}s are {}", names.join(", ")))
    })
}
