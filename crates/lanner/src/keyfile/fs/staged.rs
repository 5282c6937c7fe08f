//! Writes that happen in full or not at all, and leave nothing behind.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

use tempfile::TempPath;

use super::links::directory_of;
use super::{Kind, Overwrite, system};

/// A file in the directory of its destination, and not yet in its place. Dropping it removes it.
///
/// Where the system allows, it has no name until it is committed, so that even a killed process
/// leaves nothing. Elsewhere it has a hidden name, and a secret is staged and committed inside
/// [`uninterrupted`](system::uninterrupted).
#[derive(Debug)]
pub struct Staged {
    file: File,
    hidden_name: Option<TempPath>,
    destination: PathBuf,
    kind: Kind,
    reserved: usize,
}

impl Staged {
    /// Starts an empty file for `destination`, a [`Place::Name`](super::Place::Name). A private
    /// key has mode 0600 from its first byte on.
    pub fn new(destination: PathBuf, kind: Kind) -> io::Result<Self> {
        let (directory, mut options) = (directory_of(&destination), File::options());
        options.write(true);
        #[cfg(unix)]
        if kind == Kind::PrivateKey {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let (file, hidden_name) = match system::open_unnamed(directory, options.clone()) {
            Some(file) => (file, None),
            None => {
                let named = hidden().make_in(directory, |path| options.create_new(true).open(path));
                named.map(|named| named.into_parts()).map(|(file, name)| (file, Some(name)))?
            }
        };
        Ok(Self { file, hidden_name, destination, kind, reserved: 0 })
    }

    /// Takes after the file that this one will replace, as far as the system allows: its owner,
    /// group and mode. A private key takes none of them, as it must belong to whoever made it.
    ///
    /// Fails if the directory will not let `old` be replaced.
    pub fn succeed(&self, old: &Metadata) -> io::Result<()> {
        let new = self.file.metadata()?;
        system::check_sticky_bit(directory_of(&self.destination), old, &new)?;
        if self.kind != Kind::PrivateKey {
            system::copy_mode(&self.file, old, &new);
            let _ = system::copy_owner(&self.file, old, &new);
        }
        Ok(())
    }

    /// Takes the owner of `old` or fails, for new contents that are the old ones in another form.
    pub fn keep_owner(&self, old: &Metadata) -> io::Result<()> {
        system::copy_owner(&self.file, old, &self.file.metadata()?)
    }

    /// Takes room for `len` bytes, so that a full disk shows before the contents are made.
    pub fn reserve(&mut self, len: usize) -> io::Result<()> {
        self.reserved = len;
        io::copy(&mut io::repeat(0).take(len as u64), &mut self.file)?;
        self.file.rewind()
    }

    /// Writes the whole contents. Keys are flushed to the disk. Signatures are not: one can be
    /// made again, and the flush would take far longer than signing.
    pub fn write(&mut self, contents: &[u8]) -> io::Result<()> {
        self.file.write_all(contents)?;
        if contents.len() < self.reserved {
            self.file.set_len(contents.len() as u64)?;
        }
        if self.kind == Kind::Signature { Ok(()) } else { system::flush(&self.file) }
    }

    /// Puts the file in its place, in one step. After a failure it may be committed again.
    pub fn commit(&mut self, overwrite: Overwrite) -> io::Result<()> {
        let directory = directory_of(&self.destination);
        match (self.hidden_name.take(), overwrite) {
            (None, Overwrite::Refuse) => system::link_unnamed(&self.file, &self.destination)?,
            // Only a rename replaces a file, and only a file with a name can be renamed.
            (None, Overwrite::Replace) => {
                let named =
                    hidden().make_in(directory, |path| system::link_unnamed(&self.file, path))?;
                self.hidden_name = Some(named.into_temp_path());
                return self.commit(overwrite);
            }
            (Some(name), _) => {
                let renamed = match overwrite {
                    Overwrite::Refuse => name.persist_noclobber(&self.destination),
                    Overwrite::Replace => name.persist(&self.destination),
                };
                if let Err(failed) = renamed {
                    self.hidden_name = Some(failed.path);
                    return Err(failed.error);
                }
            }
        }
        if self.kind != Kind::Signature {
            // The file is in place by now, and not every system can flush a directory. The
            // file's own flush records its count of names, which was zero at the first.
            let _ = system::flush(&self.file);
            let _ = File::open(directory).and_then(|directory| system::flush(&directory));
        }
        Ok(())
    }
}

fn hidden() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".lanner-");
    builder
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn staged(path: &std::path::Path) -> Staged {
        let mut staged = Staged::new(path.into(), Kind::PrivateKey).unwrap();
        staged.reserve(100).unwrap();
        staged.write(b"late").unwrap();
        staged
    }

    #[test]
    fn a_file_that_appears_during_the_write_survives() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("a.key");
        let mut staged = staged(&path);
        fs::write(&path, "early").unwrap();
        let refusal = staged.commit(Overwrite::Refuse).unwrap_err();
        assert_eq!(refusal.kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read(&path).unwrap(), b"early");
        staged.commit(Overwrite::Replace).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"late");
        assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
    }

    #[test]
    fn an_abandoned_file_leaves_nothing() {
        let directory = tempfile::tempdir().unwrap();
        drop(staged(&directory.path().join("a.key")));
        assert_eq!(fs::read_dir(&directory).unwrap().count(), 0);
    }
}
