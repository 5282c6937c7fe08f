//! Where a key or signature goes, and what it may replace.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{self, Path, PathBuf};

use lanner::keyfile::internal::{Place, Staged, uninterrupted};
use lanner::keyfile::{self, Kind, Overwrite};

use crate::failure::{At, Failure, Result, fail};
use crate::{console, paths, pool_file};

const IS_POOL: &str = "the file is a token pool; choose another name";

/// A destination that has passed its checks, so that a refusal comes before the work.
pub struct Output<'a> {
    path: &'a Path,
    target: Target,
}

enum Target {
    Stdout,
    Stderr,
    /// A named pipe, a device or an open descriptor, which is written to and never replaced.
    Stream(Option<File>),
    File(Box<Destination>),
}

/// A regular file to make or replace.
struct Destination {
    /// With its links followed.
    path: PathBuf,
    kind: Kind,
    leave: Leave,
    old: Option<Metadata>,
    staged: Option<Staged>,
}

/// What the user allows to happen to a file that exists.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Leave {
    None,
    Force,
    InPlace,
}

impl<'a> Output<'a> {
    pub fn new(path: &'a Path, kind: Kind, force: bool) -> Result<Self> {
        Self::check(path, kind, if force { Leave::Force } else { Leave::None })
    }

    /// For new contents that are the file's old ones in another form. The file keeps its owner.
    pub fn in_place(path: &'a Path, kind: Kind) -> Result<Self> {
        let output = Self::check(path, kind, Leave::InPlace)?;
        if output.is_stream() {
            fail!("{}: a stream cannot be changed in place; use -o FILE", path.display());
        }
        Ok(output)
    }

    fn check(path: &'a Path, kind: Kind, leave: Leave) -> Result<Self> {
        Ok(Self { path, target: Target::of(path, kind, leave).at(path)? })
    }

    pub fn path(&self) -> &'a Path {
        self.path
    }

    /// Whether a result line would land amid the contents.
    pub fn is_stdout(&self) -> bool {
        matches!(self.target, Target::Stdout)
    }

    pub fn is_stream(&self) -> bool {
        !matches!(self.target, Target::File(_))
    }

    /// Makes sure, as far as can be known beforehand, that `len` bytes can be written.
    pub fn reserve(&mut self, len: usize, is_text: bool) -> Result<()> {
        match &mut self.target {
            Target::Stdout => spare_terminal(io::stdout(), is_text),
            Target::Stderr => spare_terminal(io::stderr(), is_text),
            Target::Stream(stream) => match stream {
                Some(_) => Ok(()),
                None => {
                    let opened = File::options().append(true).open(self.path).at(self.path)?;
                    spare_terminal(stream.insert(opened).try_clone()?, is_text)
                }
            },
            Target::File(file) => file.staged().and_then(|it| it.reserve(len)).at(self.path),
        }
    }

    pub fn write(mut self, contents: &[u8]) -> Result<()> {
        if self.is_stream() {
            self.reserve(contents.len(), contents.is_ascii())?;
        }
        match self.target {
            Target::Stdout => console::to_stdout(contents),
            Target::Stderr => io::stderr().write_all(contents).at(self.path),
            Target::Stream(stream) => stream.expect("it is open").write_all(contents).at(self.path),
            Target::File(mut file) if file.kind == Kind::Signature => {
                file.stage(contents).and_then(|()| file.commit()).at(self.path)
            }
            Target::File(_) => write_together([(self, contents)]),
        }
    }
}

/// Writes each file in full before it puts the first in its place, and lets no signal in between.
/// So neither a full disk nor Ctrl-C leaves half of a set, or a secret under a hidden name.
pub fn write_together<const N: usize>(files: [(Output, &[u8]); N]) -> Result<()> {
    uninterrupted(|| {
        let mut staged = Vec::new();
        for (Output { path, target }, contents) in files {
            let Target::File(mut file) = target else {
                fail!("{}: it exists and is not a regular file", path.display());
            };
            file.stage(contents).at(path)?;
            staged.push((path, file));
        }
        staged.into_iter().try_for_each(|(path, mut file)| file.commit().at(path))
    })
}

fn spare_terminal(stream: impl IsTerminal, is_text: bool) -> Result<()> {
    if !is_text && stream.is_terminal() {
        fail!("not writing binary to a terminal; use -o FILE, or ask for text");
    }
    Ok(())
}

impl Target {
    fn of(path: &Path, kind: Kind, leave: Leave) -> Result<Self> {
        if paths::is_dash(path) {
            return Ok(Self::Stdout);
        }
        if paths::is_windows_device(path) {
            return Ok(Self::Stream(None));
        }
        let path = match Place::of(path)? {
            Place::Descriptor(Some(0)) => fail!("this is standard input"),
            Place::Descriptor(Some(1)) => return Ok(Self::Stdout),
            Place::Descriptor(Some(2)) => return Ok(Self::Stderr),
            Place::Descriptor(_) if pool_file::is_pool(path) => fail!("{IS_POOL}"),
            Place::Descriptor(_) => return Ok(Self::Stream(None)),
            Place::Name(path) => path,
        };
        if pool_file::is_journal(&path) {
            fail!("this is the journal of a token pool; choose another name");
        }
        let old = match fs::metadata(&path) {
            Ok(old) if old.is_dir() => fail!("this is a directory"),
            Ok(old) if !old.is_file() => return Ok(Self::Stream(None)),
            Ok(old) => check_replaceable(&path, kind, leave).map(|()| Some(old))?,
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
            Err(_) if lacks_directory(&path) => fail!("its directory does not exist"),
            Err(_) => None,
        };
        Ok(Self::File(Box::new(Destination { path, kind, leave, old, staged: None })))
    }
}

fn lacks_directory(path: &Path) -> bool {
    path.to_string_lossy().ends_with(path::is_separator)
        || path.parent().is_some_and(|it| !it.as_os_str().is_empty() && !it.is_dir())
}

impl Destination {
    fn staged(&mut self) -> io::Result<&mut Staged> {
        if self.staged.is_none() {
            let staged = Staged::new(self.path.clone(), self.kind)?;
            if let Some(old) = &self.old {
                staged.succeed(old)?;
                if self.leave == Leave::InPlace {
                    staged.keep_owner(old)?;
                }
            }
            self.staged = Some(staged);
        }
        Ok(self.staged.as_mut().expect("it was just made"))
    }

    fn stage(&mut self, contents: &[u8]) -> Result<()> {
        Ok(self.staged()?.write(contents)?)
    }

    fn commit(&mut self) -> Result<()> {
        let overwrite = if self.old.is_some() { Overwrite::Replace } else { Overwrite::Refuse };
        match self.staged()?.commit(overwrite) {
            // Another signer of the same file may have got there first.
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                if self.kind != Kind::Signature || !self.path.symlink_metadata()?.is_file() {
                    fail!("another program made this file meanwhile; choose another name");
                }
                check_replaceable(&self.path, self.kind, self.leave)?;
                Ok(self.staged()?.commit(Overwrite::Replace)?)
            }
            outcome => Ok(outcome?),
        }
    }
}

/// Unasked, a signature replaces an empty file or a signature of Lanner's. All else takes
/// `--force`, and even that gives up a private key only for another, and a pool for nothing.
fn check_replaceable(path: &Path, kind: Kind, leave: Leave) -> Result<()> {
    let old = match keyfile::read(path) {
        Ok(old) => Some(old),
        // It may be a key or a pool.
        Err(keyfile::Error::Io(error)) => {
            return Err(Failure::new(error).advise("a file that cannot be read is not replaced"));
        }
        Err(_) => None,
    };
    let old = old.as_deref();
    if old.map_or_else(|| pool_file::is_pool(path), |old| pool_file::starts_as_pool(old)) {
        fail!("{IS_POOL}");
    }
    if kind == Kind::Signature && old.is_some_and(|old| old.is_empty() || is_signature(old)) {
        return Ok(());
    }
    if kind != Kind::PrivateKey && old.is_some_and(|old| keyfile::holds_private_key(old)) {
        fail!("the file holds a private key; choose another name");
    }
    if leave == Leave::None {
        let what = if kind == Kind::Signature { " and is no signature of Lanner's" } else { "" };
        fail!("the file exists{what}; choose another name, or replace it with --force");
    }
    Ok(())
}

/// Whether a file is one signature of Lanner's, binary or armored, and nothing else.
pub fn is_signature(file: &[u8]) -> bool {
    if lanner::ssh::is_signature(file) {
        return true;
    }
    let Ok(signature) = keyfile::decode_signature(file) else { return false };
    let visible = |text: &str| Vec::from_iter(text.bytes().filter(u8::is_ascii_graphic));
    let text = lanner::text::to_utf8(file);
    let is_whole = match str::from_utf8(&text) {
        // A salt is 40 random bytes, so a binary signature is not text.
        Err(_) => signature == file,
        Ok(text) => keyfile::armor_signature(&signature)
            .is_ok_and(|armor| text.is_ascii() && visible(text) == visible(&armor)),
    };
    is_whole && keyfile::signature_schemes(&signature).next().is_some()
}
