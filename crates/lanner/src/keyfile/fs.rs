//! Keys by path: bounded reads, and writes that either happen in full or not at all.

mod links;
#[cfg_attr(not(feature = "command"), allow(dead_code, reason = "only the command uses all of it"))]
mod staged;
#[cfg_attr(unix, path = "fs/unix.rs")]
#[cfg_attr(windows, path = "fs/windows.rs")]
mod system;

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::{vec, vec::Vec};

use zeroize::Zeroizing;

pub use links::Place;
pub use staged::Staged;
pub use system::uninterrupted;

use super::{Encoding, Error, Format, Kind, MAX_FILE_LEN, Result};
use crate::{Scheme, SigningKey, VerifyingKey};

/// Whether a write may replace a file that exists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overwrite {
    /// Fail with [`ErrorKind::AlreadyExists`], even if the file appears during the write.
    #[default]
    Refuse,
    /// Replace the file. A symbolic link stays, and its target is written.
    Replace,
}

/// Reads the private key at `path`; see [`decode_signing_key`](super::decode_signing_key).
pub fn load_signing_key(
    path: impl AsRef<Path>,
    scheme: Option<Scheme>,
    password: Option<&[u8]>,
) -> Result<SigningKey> {
    super::decode_signing_key(&read(path)?, scheme, password)
}

/// Reads the public key at `path`; see [`decode_verifying_key`](super::decode_verifying_key).
pub fn load_verifying_key(path: impl AsRef<Path>, scheme: Option<Scheme>) -> Result<VerifyingKey> {
    super::decode_verifying_key(&read(path)?, scheme)
}

/// Writes a private key to `path` atomically, with mode 0600, encrypted if given a password.
pub fn save_signing_key(
    path: impl AsRef<Path>,
    key: &SigningKey,
    format: Format,
    password: Option<&[u8]>,
    overwrite: Overwrite,
) -> Result<()> {
    let file = match password {
        Some(password) => super::encrypt_signing_key(key, format, password)?,
        None => super::encode_signing_key(key, format)?,
    };
    Ok(save(path.as_ref(), Kind::PrivateKey, &file, overwrite)?)
}

/// Writes a public key to `path` atomically. It never replaces a private key.
pub fn save_verifying_key(
    path: impl AsRef<Path>,
    key: &VerifyingKey,
    encoding: Encoding,
    overwrite: Overwrite,
) -> Result<()> {
    let file = super::encode_verifying_key(key, encoding)?;
    Ok(save(path.as_ref(), Kind::PublicKey, &file, overwrite)?)
}

/// Reads a key or signature file of at most [`MAX_FILE_LEN`] bytes.
pub fn read(path: impl AsRef<Path>) -> Result<Zeroizing<Vec<u8>>> {
    read_from(File::open(path)?)
}

/// [`read`] for a stream. It stops one byte past the limit, and wipes each buffer it outgrows.
pub fn read_from(mut source: impl Read) -> Result<Zeroizing<Vec<u8>>> {
    let mut buffer = Zeroizing::new(vec![0; 4 << 10]);
    let mut len = 0;
    while len <= MAX_FILE_LEN {
        if len == buffer.len() {
            let mut larger = Zeroizing::new(vec![0; (4 * len).min(MAX_FILE_LEN + 1)]);
            larger[..len].copy_from_slice(&buffer);
            buffer = larger;
        }
        match source.read(&mut buffer[len..]) {
            Ok(0) => {
                buffer.truncate(len);
                return Ok(buffer);
            }
            Ok(count) => len += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
    }
    Err(Error::TooLarge)
}

fn save(path: &Path, kind: Kind, contents: &[u8], overwrite: Overwrite) -> io::Result<()> {
    let Place::Name(destination) = Place::of(path)? else {
        return Err(refusal("it stands for an open descriptor, not for a file"));
    };
    let old = replaceable(&destination, kind, overwrite)?;
    uninterrupted(|| {
        let mut staged = Staged::new(destination, kind)?;
        old.map_or(Ok(()), |old| staged.succeed(&old))?;
        staged.write(contents)?;
        staged.commit(overwrite)
    })
}

/// The file at `path`, if there is one, once it is clear that it may go.
fn replaceable(path: &Path, kind: Kind, overwrite: Overwrite) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
        Ok(old) if !old.is_file() => Err(refusal("it exists and is not a regular file")),
        Ok(_) if overwrite == Overwrite::Refuse => Err(refusal("the file exists")),
        Ok(old) if kind == Kind::PrivateKey => Ok(Some(old)),
        Ok(old) => match read(path) {
            Ok(contents) if super::holds_private_key(&contents) => {
                Err(refusal("it holds a private key, which nothing but a private key may replace"))
            }
            Err(Error::Io(error)) => Err(error),
            _ => Ok(Some(old)),
        },
    }
}

fn refusal(reason: &'static str) -> io::Error {
    io::Error::new(ErrorKind::AlreadyExists, reason)
}
