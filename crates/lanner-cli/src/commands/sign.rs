//! `lanner sign`

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use lanner::keyfile::{self, Kind};
use lanner::{Form, Signer, SigningKey, ssh};
use serde_json::json;

use crate::console::Console;
use crate::failure::{At, Result, fail};
use crate::message::{self, Message};
use crate::options::{self, RawScheme};
use crate::output::Output;
use crate::parallel::Threads;
use crate::password::PasswordFile;
use crate::paths::{self, FileId};
use crate::pool::{Pool, Supply, UnlockedPool};
use crate::sums::{self, Release};
use crate::{folder, hashing, input, keys, pool_file, wildcards};

#[derive(clap::Args)]
pub struct Sign {
    /// The private key
    #[arg(short, long, value_name = "NAME.key", required_unless_present = "pool")]
    key: Option<PathBuf>,
    /// Sign with tokens from `lanner presign` instead of a key
    #[arg(long, conflicts_with_all = ["key", "scheme", "form", "namespace", "sums"])]
    pool: Option<PathBuf>,
    /// The files to sign
    #[arg(required_unless_present = "sums", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// List all files of DIR in DIR/SHA256SUMS, and sign that, by default for the namespace "file"
    #[arg(long, value_name = "DIR", conflicts_with_all = ["files", "form"])]
    sums: Option<PathBuf>,
    /// Make SSH signatures for this purpose, such as "file". Stock OpenSSH cannot verify them
    #[arg(short, long, conflicts_with = "form")]
    namespace: Option<String>,
    /// Where one file's signature goes [default: FILE.sig, or standard output for -]
    #[arg(short, long, value_name = "SIG")]
    output: Option<PathBuf>,
    /// Write signatures as text
    #[arg(short, long)]
    armor: bool,
    /// The signature's form [default: compressed where the scheme has it, unless the key is a padded one]
    #[arg(long, value_parser = options::form(&Form::ALL))]
    form: Option<Form>,
    /// Let a signature replace a file that is no signature of Lanner's
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    raw: RawScheme,
    #[command(flatten)]
    password: PasswordFile,
    #[command(flatten)]
    threads: Threads,
}

/// A file to sign, and where its signature goes.
struct Task<'a> {
    file: &'a Path,
    output: PathBuf,
    refusal: Option<&'static str>,
}

impl Sign {
    pub fn run(mut self, console: &Console) -> Result<()> {
        wildcards::expand(&mut self.files)?;
        let tasks = self.tasks();
        self.check_usage(&tasks, console)?;
        match (&self.key, &self.pool) {
            (Some(path), _) => {
                let key = keys::load_private(path, self.raw.scheme, &self.password)?.key;
                self.password.refuse_unused(path)?;
                if let Some(namespace) = &self.namespace {
                    // A namespace or key that will not do is one error, and comes before the work.
                    drop(ssh::Signer::new(&key, namespace)?);
                }
                match &self.sums {
                    Some(folder) => self.sign_release(&key, folder, console),
                    None => self.sign_with_key(&key, &tasks, console),
                }
            }
            (None, path) => {
                let path = path.as_ref().expect("clap requires a key or a pool");
                let pool = Pool::open(path)?.unlock(|| self.password.source().existing(path))?;
                self.password.refuse_unused(path)?;
                self.sign_with_pool(&pool, &tasks, console)
            }
        }
    }

    fn tasks(&self) -> Vec<Task<'_>> {
        let output_of = |file: &Path| match &self.output {
            Some(output) => output.clone(),
            None if paths::is_dash(file) || (file.is_absolute() && paths::is_stdin(file)) => {
                "-".into()
            }
            None => folder::signature_of(file),
        };
        let mut seen = HashSet::new();
        let mut tasks: Vec<_> = (folder::without_signatures(&self.files).into_iter())
            .filter(|&file| seen.insert(file))
            .map(|file| Task { file, output: output_of(file), refusal: None })
            .collect();
        self.refuse_changing(&mut tasks);
        tasks
    }

    /// A file that this very command changes would get a signature that never verifies. Closing
    /// the pool after reading it would also release SQLite's lock on it.
    fn refuse_changing(&self, tasks: &mut [Task]) {
        let outputs = (tasks.iter().map(|task| task.output.clone()))
            .filter(|output| !paths::is_dash(output) && output.is_file())
            .map(|output| (output, "this command writes a signature to it"));
        let pool = (self.pool.iter().flat_map(|pool| [pool.clone(), pool_file::journal_of(pool)]))
            .map(|path| (path, "it is the pool in use"));
        let changing: HashMap<_, _> =
            outputs.chain(pool).filter_map(|(path, why)| Some((FileId::of(&path)?, why))).collect();
        for task in tasks.iter_mut().filter(|_| !changing.is_empty()) {
            task.refusal = FileId::of(task.file).and_then(|id| changing.get(&id).copied());
        }
    }

    /// Whether a signature goes to standard output, which then carries no result lines.
    fn uses_stdout(&self, tasks: &[Task]) -> bool {
        match &self.output {
            Some(output) => paths::is_stdout(output),
            None => tasks.iter().any(|task| paths::is_dash(&task.output)),
        }
    }

    fn check_usage(&self, tasks: &[Task], console: &Console) -> Result<()> {
        if self.output.is_some() && self.files.len() > 1 {
            fail!("-o names one signature, so it takes one FILE");
        }
        if console.json && self.uses_stdout(tasks) {
            fail!("--json and the signature cannot share standard output; use -o SIG");
        }
        let secrets = self.key.iter().chain(&self.password.password_file);
        input::stdin_at_most_once(secrets.chain(&self.files))
    }

    fn sign_with_key(&self, key: &SigningKey, tasks: &[Task], console: &Console) -> Result<()> {
        let report = self.reporter(tasks, console);
        if let Some(namespace) = self.namespace.as_deref() {
            let sign = |task| {
                let (message, output) = self.open(task)?;
                let signature = self.sign_message(key, Some(namespace), message, console);
                output.write(&signature.at(task.file)?)
            };
            return self.threads.run(tasks.iter(), |task| (task, sign(task)), report);
        }
        hashing::run(
            self.threads,
            console,
            tasks.iter().map(|task| (task, ())),
            |task, ()| {
                let (message, output) = self.open(task)?;
                Ok((message, key.signer().at(task.file)?, output))
            },
            |task, signer, output| output.write(&self.finish(signer).at(task.file)?),
            report,
        )
    }

    fn sign_release(&self, key: &SigningKey, folder: &Path, console: &Console) -> Result<()> {
        // A scheme that SSH has no name for makes a plain signature.
        let default = ssh::key_type(key.scheme()).map(|_| sums::NAMESPACE);
        let namespace = self.namespace.as_deref().or(default);
        let release = Release::open(folder, self.output.as_deref(), self.threads, console)?;
        let count =
            release.sign(self.force, |list| self.sign_message(key, namespace, list, console))?;
        if self.uses_stdout(&[]) {
            return Ok(());
        }
        let (list, output) = (release.list_path.display(), release.signature_path.display());
        let facts =
            json!({"file": list.to_string(), "signature": output.to_string(), "files": count});
        let files = sums::count_of_files(count);
        console.success(format_args!("{list}: {files}, signed in {output}"), facts)
    }

    /// An SSH signature if there is a namespace, else a plain one.
    fn sign_message(
        &self,
        key: &SigningKey,
        namespace: Option<&str>,
        message: impl Read + Send,
        console: &Console,
    ) -> Result<Vec<u8>> {
        let Some(namespace) = namespace else {
            let mut signer = key.signer()?;
            return self.finish(message::stream(message, &mut signer, console).map(|()| signer));
        };
        let mut signer = ssh::Signer::new(key, namespace)?;
        message::stream(message, &mut signer, console)?;
        Ok(signer.finish()?.into_bytes())
    }

    fn sign_with_pool(&self, pool: &UnlockedPool, tasks: &[Task], console: &Console) -> Result<()> {
        let supply = Supply::new(pool, self.armor)?;
        let granted = supply.grant(tasks.iter().map(|task| (task.file, self.open(task))));
        hashing::run(
            self.threads,
            console,
            tasks.iter().zip(granted),
            |task, granted| {
                let (message, output, token) = granted?;
                Ok((message, token.signer().at(task.file)?, output))
            },
            |task, signer, output| {
                output.write(&self.finish(signer).at(task.file)?).inspect_err(|_| supply.stop())
            },
            self.reporter(tasks, console),
        )
    }

    fn reporter<'a>(
        &self,
        tasks: &[Task],
        console: &'a Console,
    ) -> impl FnMut((&'a Task<'a>, Result<()>)) -> Result<()> + use<'a> {
        console.expect(|| input::size_of(&Vec::from_iter(tasks.iter().map(|task| task.file))));
        let is_silent = self.uses_stdout(tasks);
        move |(task, outcome)| {
            let (file, output) = (task.file.display(), task.output.display());
            let facts = json!({"file": file.to_string(), "signature": output.to_string()});
            match outcome {
                Ok(()) if is_silent => Ok(()),
                Ok(()) => console.success(format_args!("{file}: signed in {output}"), facts),
                Err(failure) => console.failure(&failure, facts),
            }
        }
    }

    /// Checks and opens both ends, so that a wrong name costs no work and no token.
    fn open<'a>(&self, task: &'a Task) -> Result<(Message, Output<'a>)> {
        if let Some(reason) = task.refusal {
            fail!("{}: not signed, since {reason}", task.file.display());
        }
        if self.output.is_none() {
            folder::refuse_orphan(task.file)
                .map_err(|failure| failure.advise("delete it, or sign it alone with -o"))?;
        }
        let mut message = Message::open(task.file)?;
        if self.namespace.is_none() {
            message.refuse_data_block();
        }
        Ok((message, Output::new(&task.output, Kind::Signature, self.force)?))
    }

    /// The contents of a plain signature's file, from a signer that has had the whole message.
    fn finish(&self, signer: io::Result<Signer>) -> Result<Vec<u8>> {
        let signer = signer?;
        let signature = match self.form {
            Some(form) => signer.finish_as(form)?,
            None => signer.finish()?,
        };
        Ok(if self.armor { keyfile::armor_signature(&signature)?.into_bytes() } else { signature })
    }
}
