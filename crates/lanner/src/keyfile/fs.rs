//! Keys by path: bounded reads, and writes that either happen in full or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::{vec, vec::Vec};

use tempfile::NamedTempFile;
use zeroize::Zeroizing;

use super::{Encoding, Error, Format, Kind, MAX_FILE_LEN, Result};
use crate::{Scheme, SigningKey, VerifyingKey};

/// Whether a write may replace a file that exists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overwrite {
    /// Fail with [`ErrorKind::AlreadyExists`], even if the file appears during the write.
    #[default]
    Refuse,
    /// Replace the file. A symbolic link stays, and its target is replaced.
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
    Ok(Staged::new(path, Kind::PrivateKey, &file, overwrite)?.commit()?)
}

/// Writes a public key to `path` atomically. It never replaces a private key.
pub fn save_verifying_key(
    path: impl AsRef<Path>,
    key: &VerifyingKey,
    encoding: Encoding,
    overwrite: Overwrite,
) -> Result<()> {
    let file = super::encode_verifying_key(key, encoding)?;
    Ok(Staged::new(path, Kind::PublicKey, &file, overwrite)?.commit()?)
}

/// Reads a key or signature file of at most [`MAX_FILE_LEN`] bytes.
pub fn read(path: impl AsRef<Path>) -> Result<Zeroizing<Vec<u8>>> {
    read_from(File::open(path)?)
}

/// [`read`] for a stream. It stops one byte past the limit, and wipes each buffer it outgrows.
pub fn read_from(mut source: impl Read) -> Result<Zeroizing<Vec<u8>>> {
    let mut buffer = Zeroizing::new(vec![0; 8 << 10]);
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

/// A file written in full beside its destination, and not yet in its place.
///
/// Staging several files before committing any keeps a full disk from leaving half of a set.
/// Dropping one removes it.
#[derive(Debug)]
pub struct Staged {
    temporary: NamedTempFile,
    destination: PathBuf,
    overwrite: Overwrite,
    durable: bool,
}

impl Staged {
    /// Stages `contents` for `path`.
    ///
    /// A private key has mode 0600 from its first byte on, and only a private key may replace
    /// one. Keys are flushed to the disk. Signatures are not: one can be made again, and the
    /// flush would take far longer than signing.
    pub fn new(
        path: impl AsRef<Path>,
        kind: Kind,
        contents: &[u8],
        overwrite: Overwrite,
    ) -> io::Result<Self> {
        let destination = destination(path.as_ref(), kind, overwrite)?;
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        if kind == Kind::PrivateKey {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let mut temporary = (tempfile::Builder::new().prefix(".lanner-"))
            .make_in(directory_of(&destination), |path| options.open(path))?;
        temporary.as_file_mut().write_all(contents)?;
        let durable = kind != Kind::Signature;
        if durable {
            temporary.as_file().sync_all()?;
        }
        Ok(Self { temporary, destination, overwrite, durable })
    }

    /// Puts the file in its place, in one step.
    pub fn commit(self) -> io::Result<()> {
        match self.overwrite {
            Overwrite::Refuse => self.temporary.persist_noclobber(&self.destination)?,
            Overwrite::Replace => self.temporary.persist(&self.destination)?,
        };
        if self.durable {
            // The file is in place by now, and not every system can flush a directory.
            let _ = File::open(directory_of(&self.destination)).and_then(|it| it.sync_all());
        }
        Ok(())
    }
}

/// The path to rename onto, once it is clear that what is there may go.
fn destination(path: &Path, kind: Kind, overwrite: Overwrite) -> io::Result<PathBuf> {
    let refuse = |reason| Err(io::Error::new(ErrorKind::AlreadyExists, reason));
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(path.into()),
        Err(error) => Err(error),
        Ok(existing) if !existing.is_file() => refuse("it exists and is not a regular file"),
        Ok(_) if overwrite == Overwrite::Refuse => refuse("the file exists"),
        Ok(_) if kind == Kind::PrivateKey => fs::canonicalize(path),
        Ok(_) => match read(path) {
            Ok(old) if super::holds_private_key(&old) => {
                refuse("it holds a private key, which nothing but a private key may replace")
            }
            Err(Error::Io(error)) => Err(error),
            _ => fs::canonicalize(path),
        },
    }
}

fn directory_of(path: &Path) -> &Path {
    (path.parent().filter(|parent| *parent != Path::new(""))).unwrap_or(Path::new("."))
}
