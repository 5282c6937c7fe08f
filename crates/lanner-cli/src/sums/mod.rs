//! `--sums DIR`: one signature for a whole release, by way of a list of its files' digests.

mod list;
mod tree;

use std::collections::HashSet;
use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};

use lanner::keyfile::{Kind, MAX_FILE_LEN};
use lanner::text;
use serde_json::{Value, json};

use crate::console::{Console, Work};
use crate::failure::{At, Failure, Result, Status, fail};
use crate::input;
use crate::output::{self, Output};
use crate::parallel::Threads;
use list::Entry;
use tree::{Fault, Found, Tree};

/// What a list is signed for unless `-n` says otherwise. `ssh-keygen(1)` suggests it for files.
pub const NAMESPACE: &str = "file";

const LIST: &[u8] = b"SHA256SUMS";
const SIGNATURE: &[u8] = b"SHA256SUMS.sig";

/// About ten million files.
const MAX_LIST_LEN: usize = 1 << 30;

pub struct Release<'a> {
    tree: Tree<'a>,
    pub list_path: PathBuf,
    pub signature_path: PathBuf,
    /// The signature's name, if it is in the folder.
    signature_name: Option<Vec<u8>>,
    threads: Threads,
    console: &'a Console,
}

impl<'a> Release<'a> {
    pub fn open(
        folder: &'a Path,
        signature: Option<&Path>,
        threads: Threads,
        console: &'a Console,
    ) -> Result<Self> {
        let tree = Tree::open(folder)?;
        let (signature_path, signature_name) = match signature {
            Some(path) => (path.into(), tree.name_of(path)),
            None => (tree.path_of(SIGNATURE), Some(SIGNATURE.into())),
        };
        if signature_name.as_deref() == Some(LIST) {
            fail!("{}: this is the list itself, not its signature", signature_path.display());
        }
        let list_path = tree.path_of(LIST);
        Ok(Self { tree, list_path, signature_path, signature_name, threads, console })
    }

    /// Whether this is the list or its signature, which the list cannot cover.
    fn is_own(&self, name: &[u8]) -> bool {
        name == LIST || name == SIGNATURE || self.signature_name.as_deref() == Some(name)
    }

    /// Lists the folder, has the list signed, and writes both, or neither. Returns the number of
    /// files.
    pub fn sign(&self, force: bool, sign: impl FnOnce(&[u8]) -> Result<Vec<u8>>) -> Result<usize> {
        let names = [Some(LIST), self.signature_name.as_deref()].into_iter().flatten();
        for path in names.map(|name| self.tree.path_of(name)) {
            if path.symlink_metadata().is_ok_and(|it| !it.is_file()) {
                fail!("{}: a link, folder or device is not written to; remove it", path.display());
            }
        }
        let is_stale = |old: Vec<u8>| list::parse(&text::to_utf8(&old)).is_ok();
        let may_replace = force || self.read_list().is_ok_and(is_stale);
        // The list is treated as a signature is: it is public, and can be made again.
        let list_output = Output::new(&self.list_path, Kind::Signature, may_replace)?;
        let signature_output = Output::new(&self.signature_path, Kind::Signature, force)?;

        let (list, count) = self.make_list()?;
        let signature = sign(&list).at(&self.list_path)?;
        if signature_output.is_stream() {
            list_output.write(&list)?;
            signature_output.write(&signature)?;
        } else {
            output::write_together([(list_output, &list), (signature_output, &signature)])?;
        }
        Ok(count)
    }

    fn make_list(&self) -> Result<(Vec<u8>, usize)> {
        let (mut names, mut faults) = (Vec::new(), Vec::new());
        self.tree.walk(|name, found| {
            match found {
                Found::UnreadableFolder(error) => faults.push((name.to_vec(), error.into())),
                _ if self.is_own(name) => {}
                Found::Link if self.tree.target_of(name).is_some_and(|it| self.is_own(&it)) => {
                    let failure = Failure::new("it is a link to a file that this command rewrites");
                    faults.push((name.to_vec(), failure));
                }
                Found::Link | Found::File => names.push(name.to_vec()),
            }
            false
        });
        names.sort_unstable();

        self.console.expect(|| Work::Bytes(None));
        let files = (names.len(), |index: usize| &names[index][..]);
        let digests =
            self.tree.hash_each(files, |_, it| Some(it), || (), self.threads, self.console);
        let mut list = Vec::new();
        for (index, digest) in digests? {
            match digest {
                Ok(digest) => list::write_line(&mut list, &names[index], &digest),
                Err(fault) => faults.push((names[index].clone(), fault.into())),
            }
        }

        let folder = self.tree.path.display();
        if !faults.is_empty() {
            for (name, failure) in faults {
                self.report(&name, Failure { status: Status::Error, ..failure })?;
            }
            fail!("{folder}: not signed, since not all of it can be listed");
        }
        if names.is_empty() {
            fail!("{folder}: it holds no files to list");
        }
        if list.len() > MAX_LIST_LEN {
            fail!("{folder}: its list would be over {} MiB", MAX_LIST_LEN >> 20);
        }
        Ok((list, names.len()))
    }

    /// The list is read once, so that the bytes whose signature is checked are those that are used.
    pub fn read_list(&self) -> Result<Vec<u8>> {
        self.read(LIST, MAX_LIST_LEN)
    }

    pub fn read_signature(&self) -> Result<Vec<u8>> {
        match &self.signature_name {
            Some(name) => self.read(name, MAX_FILE_LEN),
            None => Ok(input::read_small(&self.signature_path)?.to_vec()),
        }
    }

    fn read(&self, name: &[u8], limit: usize) -> Result<Vec<u8>> {
        let path = self.tree.path_of(name);
        // Without these two nothing can be judged, so this is an error and no verdict.
        let unjudged = |fault: Fault| Failure::new(Failure::from(fault).message);
        let (file, len) = self.tree.open_file(name).map_err(unjudged).at(&path)?;
        if len > limit as u64 {
            fail!("{}: it is over {} MiB", path.display(), limit >> 20);
        }
        let mut contents = Vec::new();
        contents.try_reserve_exact(len as usize).at(&path)?;
        file.take(len + 1).read_to_end(&mut contents).at(&path)?;
        Ok(contents)
    }

    /// Holds the folder to `list`, whose signature has been verified, and prints the outcome.
    pub fn verify(&self, list: &[u8], signer: impl Display, mut facts: Value) -> Result<()> {
        let text = text::to_utf8(list);
        let entries = list::parse(&text).at(&self.list_path)?;
        let mut unlisted = Vec::new();
        self.console.expect(|| Work::Bytes(None));
        let listed = self.tree.hash_each(
            (entries.len(), |index: usize| &entries[index].name[..]),
            |index, digest| match digest {
                Ok(digest) => (digest != entries[index].digest).then_some(Fault::Changed),
                Err(fault) => Some(fault),
            },
            || unlisted = self.find_unlisted(&entries),
            self.threads,
            self.console,
        )?;

        let failures = listed.len() + unlisted.len();
        for (index, fault) in listed {
            self.report(&entries[index].name, fault.into())?;
        }
        for (name, fault) in unlisted {
            self.report(&name, fault.into())?;
        }
        let (folder, files) = (self.tree.path, count_of_files(entries.len()));
        facts["files"] = entries.len().into();
        facts["failures"] = failures.into();
        if failures == 0 {
            let folder = folder.display();
            return self.console.success(format_args!("{folder}: OK, {files}, {signer}"), facts);
        }
        let failed = count_of_files(failures);
        let failure = Failure::new(format_args!("{failed} failed against the list {signer}"));
        self.console
            .failure(&Failure { status: self.console.status(), ..failure }.at(folder), facts)
    }

    fn find_unlisted(&self, entries: &[Entry]) -> Vec<(Vec<u8>, Fault)> {
        let listed: HashSet<&[u8]> = entries.iter().map(|entry| &entry.name[..]).collect();
        // Only such links are followed, so a loop of links is walked no deeper than the list goes.
        let list_goes_through = |link: &[u8]| {
            let prefix = [link, b"/"].concat();
            let first = entries.partition_point(|entry| *entry.name < *prefix);
            entries.get(first).is_some_and(|entry| entry.name.starts_with(&prefix))
        };
        let mut unlisted = Vec::new();
        self.tree.walk(|name, found| {
            match found {
                Found::UnreadableFolder(error) => unlisted.push((name.to_vec(), error.into())),
                _ if listed.contains(name) || self.is_own(name) => {}
                Found::Link if list_goes_through(name) => return true,
                Found::Link | Found::File => unlisted.push((name.to_vec(), Fault::NotListed)),
            }
            false
        });
        unlisted.sort_by(|a, b| a.0.cmp(&b.0));
        unlisted
    }

    fn report(&self, name: &[u8], failure: Failure) -> Result<()> {
        let path = self.tree.path_of(name);
        self.console.failure(&failure.at(&path), json!({"file": path.display().to_string()}))
    }
}

pub fn count_of_files(count: usize) -> String {
    format!("{count} file{}", if count == 1 { "" } else { "s" })
}
