//! `lanner presign`

use std::path::PathBuf;

use lanner::Family;
use lanner::online::StoredToken;

use crate::console::{Console, Work};
use crate::failure::{Result, fail};
use crate::keys::{self, Unlocked};
use crate::options::RawScheme;
use crate::parallel::Threads;
use crate::password::{NewPassword, PasswordFile, protection};
use crate::pool::{Pool, UnlockedPool};
use crate::{input, paths};

/// Tokens stored in one transaction: enough to hide the flushes, and little to lose to a crash.
const TOKENS_PER_COMMIT: usize = 256;

#[derive(clap::Args)]
#[command(
    after_help = "The pool's password is from --new-password-file, else LANNER_NEW_PASSWORD, else the key's."
)]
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
    #[command(flatten)]
    new: NewPassword,
    #[command(flatten)]
    raw: RawScheme,
    #[command(flatten)]
    password: PasswordFile,
    #[command(flatten)]
    threads: Threads,
}

impl Presign {
    pub fn run(self, console: &Console) -> Result<()> {
        let passwords = (self.password.password_file.iter()).chain(&self.new.new_password_file);
        input::stdin_at_most_once(passwords.chain([&self.key]))?;
        if paths::is_stdout(&self.output) {
            fail!("a pool is a file, not a stream; name one with -o");
        }
        let unlocked = keys::load_private(&self.key, self.raw.scheme, &self.password)?;
        self.password.refuse_unused(&self.key)?;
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
        let protection = protection(facts["encrypted"] == true);
        let text = format!("{name}: {stored} tokens added, {left} uses left, {protection}");
        facts["file"] = name.to_string().into();
        facts["added"] = stored.into();
        console.success(text, facts)
    }

    fn open_or_create(&self, unlocked: &Unlocked) -> Result<UnlockedPool> {
        let (path, public_key) = (&self.output, unlocked.key.verifying_key());
        let source = self.new.source();
        let password = match self.new.no_password {
            true => None,
            false => source.given()?.or_else(|| unlocked.password.clone()),
        };
        if !path.exists() {
            if password.is_none() {
                self.new.allow_cleartext()?;
            }
            Pool::create(path, public_key, password.as_ref())?;
        }
        let (pool, name) = (Pool::open(path)?, path.display());
        if !pool.belongs_to(public_key) {
            fail!("{name}: the pool belongs to another key");
        }
        match (pool.is_encrypted(), &password) {
            (false, None) => self.new.allow_cleartext()?,
            (false, Some(_)) => fail!(
                "{name}: the pool is not encrypted, and these tokens must be; \
                 encrypt it with `lanner convert {name} --in-place --change-password`"
            ),
            (true, _) if self.new.no_password => {
                fail!("{name}: the pool is encrypted; leave --no-password out")
            }
            (true, _) => {}
        }
        pool.unlock(|| password.map_or_else(|| source.existing(path), Ok))
    }
}
