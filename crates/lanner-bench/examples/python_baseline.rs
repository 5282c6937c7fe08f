//! The Rust side of `python/compare.py`, which takes turns with it.
//!
//! Reads lines of an operation's name and a count, does that many, and prints the seconds taken.

#![forbid(unsafe_code)]

use std::{error::Error, hint::black_box, io, thread, time::Instant};

use lanner::{
    Scheme, SigningKey, VerifyingKey,
    batch::{self, Item, Key, Threads},
};
use rustix::time::{ClockId, clock_gettime};

const SCHEME: Scheme = Scheme::Falcon512;
const MESSAGE: &[u8] = &[7; 32];
const KEYS: usize = 512;
const ROWS: usize = 8192;

/// The seconds that this thread has run, which other work on the machine hardly changes.
fn thread_time() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 + 1e-9 * time.tv_nsec as f64
}

fn time(work: impl FnOnce() -> lanner::Result<()>) -> lanner::Result<f64> {
    let start = thread_time();
    work().map(|()| thread_time() - start)
}

fn time_each<I, T>(
    mut inputs: impl Iterator<Item = I>,
    mut call: impl FnMut(I) -> lanner::Result<T>,
) -> lanner::Result<f64> {
    time(|| inputs.try_for_each(|input| black_box(call(input)).map(drop)))
}

fn main() -> Result<(), Box<dyn Error>> {
    let signers = batch::generate(SCHEME, KEYS, Threads::ALL)?;
    let key = &SigningKey::from_seed(SCHEME, &[0; 32])?;
    let online = SigningKey::from_seed(Scheme::OnlineFalcon512.with_uses(8)?, &[0; 32])?;
    let signatures = batch::sign(key, &[MESSAGE; 256], Threads::ONE)?;
    let rows = (signers.iter().cycle().take(ROWS))
        .map(|it| Ok((it.verifying_key().as_bytes().to_vec(), it.sign(MESSAGE)?, MESSAGE.to_vec())))
        .collect::<lanner::Result<Vec<_>>>()?;
    let items: Vec<_> = (rows.iter())
        .map(|(key, signature, message)| Item {
            key: Key::Encoded(SCHEME, key),
            signature,
            message,
        })
        .collect();

    for line in io::stdin().lines() {
        let line = line?;
        let (name, count) = line.rsplit_once(' ').ok_or("expected a name and a count")?;
        let count: usize = count.parse()?;
        let sign = |count| time_each(0..count, |_| key.sign(MESSAGE));
        let sign_ahead = |key: &SigningKey| {
            let uses = usize::from(key.uses());
            let mut ahead = (0..count / uses)
                .map(|_| key.presign_no_snapshots())
                .collect::<Result<Vec<_>, _>>()?;
            time_each(0..count, |index| ahead[index / uses].sign(MESSAGE))
        };
        let seconds = match name {
            "keygen" => time_each(0..count, |_| SigningKey::generate(SCHEME)),
            "sign" => sign(count),
            "presignature, no_snapshots" => sign_ahead(key),
            "token, no_snapshots" => sign_ahead(&online),
            "sign, two threads" => thread::scope(|scope| {
                let start = Instant::now();
                let halves = [(); 2].map(|()| scope.spawn(|| sign(count / 2)));
                for half in halves {
                    half.join().expect("signing does not panic")?;
                }
                Ok(start.elapsed().as_secs_f64())
            }),
            "sign_batch" => {
                time_each(0..1, |_| batch::sign(key, &vec![MESSAGE; count], Threads::ONE))
            }
            "verify" => time_each(signatures[..count].iter(), |signature| {
                key.verifying_key().verify(MESSAGE, signature)
            }),
            "load public key" => {
                time_each(rows[..count].iter(), |row| VerifyingKey::from_bytes(SCHEME, &row.0))
            }
            "verify_batch" | "arrow.verify" => {
                time(|| batch::verify(&items[..count], Threads::ONE)?.into_iter().collect())
            }
            _ => return Err(format!("unknown operation {name:?}").into()),
        };
        println!("{}", seconds?);
    }
    Ok(())
}
