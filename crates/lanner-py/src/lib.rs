//! `lanner._lanner`, the extension module behind the Python package.
//!
//! Doc comments on exported items become docstrings. Their types are in
//! `python/lanner/_lanner.pyi`.

#![deny(unsafe_code)]

mod algorand;
mod batch;
mod buffer;
mod column;
mod error;
mod fields;
mod file;
mod forms;
mod lab;
mod message;
mod online;
mod options;
mod pace;
mod signing_key;
mod ssh;
mod verifying_key;

use pyo3::prelude::*;

/// The native part of Lanner. Import its names from `lanner`.
#[pymodule(gil_used = false)]
mod _lanner {
    use std::{ffi::OsString, io::Write};

    use lanner::Scheme;
    use pyo3::{prelude::*, types::PyTuple};

    use crate::error::Result;
    #[pymodule_export]
    use crate::{
        algorand::{
            address, address_salt, from_falcon, key_from_mnemonic, salt_version, to_falcon,
        },
        batch::verify_batch,
        column::verify_columns,
        error::{Exhausted, Forked, InvalidSignature, PasswordError},
        forms::{
            armor_signature, convert_signature, decode_seed, decode_signature, from_nist,
            repair_signature, signature_form, to_nist,
        },
        lab::{
            bits_lost_per_use, lab_crown, lab_explain, lab_integers, lab_masks, lab_normals,
            lab_signatures, lab_widths,
        },
        online::{Pool, Presignature},
        signing_key::SigningKey,
        ssh::{
            AllowedSigners, ChangedContent, ExpiredKey, Identity, OtherPurpose, UnknownKey,
            ssh_fingerprint, ssh_sign,
        },
        verifying_key::VerifyingKey,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("SCHEMES", PyTuple::new(module.py(), Scheme::ALL.map(Scheme::name))?)
    }

    /// The name of the back end in use: the widest that the processor has, unless the
    /// environment variable `LANNER_BACKEND` names another.
    #[pyfunction]
    fn backend() -> Result<&'static str> {
        Ok(lanner::backend()?.name())
    }

    /// Runs the `lanner` command and returns its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, argv: Vec<OsString>) -> PyResult<u8> {
        let status = py.detach(|| lanner_cli::run(argv));
        // Only a Rust `main` flushes this at exit.
        std::io::stdout().flush()?;
        Ok(status)
    }
}
