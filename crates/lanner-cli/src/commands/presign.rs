//! `lanner presign`

use std::path::PathBuf;

use lanner::Family;
use lanner::online::StoredToken;

use crate::console::{Console, Work};
use crate::failure::{Result, fail};
use crate::input;
use crate::keys::{self, Unlocked};
use crate::options::RawScheme;
use crate::parallel::Threads;
use crate::password::{PasswordFile, Source};
use crate::pool::{Pool, UnlockedPool};

/// Tokens stored in one transaction: enough to hide the flushes, and little to lose to a crash.
const TOKENS_PER_COMMIT: usize = 256;

#[derive(clap::Args)]
pub struct Presign {
    /// The private key, of an online scheme
    #[arg(short, long, value_name = "NAME.key")]
    key: PathBuf,
    /// How many tokens to make
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The pool to make, or to add to
    #[arg(short, long, value_name = "POOL")]
    output: PathBuf,
    /// Read the pool's password from FILE [default: LANNER_NEW_PASSWORD, else the key's]
    #[arg(long, value_name = "FILE")]
    new_password_file: Option<PathBuf>,
    #[command(flatten)]
    raw: RawScheme,
    #[command(flatten)]
    password: PasswordFile,
    #[command(flatten)]
    threads: Threads,
}

impl Presign {
    pub fn run(self, console: &Console) -> Result<()> {
        let passwords = (self.password.password_file.iter()).chain(&self.new_password_file);
        input::stdin_at_most_once(passwords.chain([&self.key]))?;
        if input::is_dash(&self.output) {
            fail!("a pool is a file, not a stream; name one with -o");
        }
        let unlocked = keys::load_private(&self.key, self.raw.scheme, &self.password)?;
        let key = &unlocked.key;
        if key.scheme().family() != Family::Online {
            fail!(
                "{}: a {} key has no tokens to store; \
                 make one that has with `lanner keygen --scheme online-falcon-512`",
                self.key.display(),
                key.scheme()
            );
        }
        let pool = self.open_or_create(&unlocked)?;

        console.expect(|| Work::Tokens(self.count.into()));
        let (mut waiting, mut stored) = (Vec::new(), 0);
        let outcome = self.threads.run(
            0..self.count,
            |_| pool.seal(&StoredToken::generate(key)?),
            |token| {
                waiting.push(token?);
                console.advance(1);
                let made = stored + waiting.len();
                if waiting.len() == TOKENS_PER_COMMIT || made == self.count as usize {
                    pool.add(waiting.drain(..))?;
                    stored = made;
                }
                Ok(())
            },
        );
        outcome.map_err(|failure| failure.advise(format_args!("{stored} tokens were added")))?;

        let mut facts = pool.describe()?;
        let (name, left) = (self.output.display(), &facts["uses_left"]);
        let text = format!("{name}: {stored} tokens added, {left} uses left");
        facts["file"] = name.to_string().into();
        facts["added"] = stored.into();
        console.success(text, facts)
    }

    fn open_or_create(&self, unlocked: &Unlocked) -> Result<UnlockedPool> {
        let (path, public_key) = (&self.output, unlocked.key.verifying_key());
        let source = Source::second(self.new_password_file.as_deref());
        let password = source.given()?.or_else(|| unlocked.password.clone());
        if !path.exists() {
            Pool::create(path, public_key, password.as_ref())?;
        }
        let pool = Pool::open(path)?;
        if !pool.belongs_to(public_key) {
            fail!("{}: the pool belongs to another key", path.display());
        }
        if password.is_some() && !pool.is_encrypted() {
            fail!(
                "{}: the pool is not encrypted, and these tokens must be; start another pool",
                path.display()
            );
        }
        pool.unlock(|| password.map_or_else(|| source.existing(path), Ok))
    }
}
