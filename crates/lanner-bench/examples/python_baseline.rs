//! The Rust side of `python/compare.py`, which takes turns with it.
//!
//! Its arguments are a scheme, the length of messages and the number of rows in a batch. It reads
//! lines of an operation's name and a count, does that many, and prints the seconds taken.

#![forbid(unsafe_code)]

use std::{env, error::Error, hint::black_box, io, thread, time::Instant};

use lanner::{
    Scheme, SigningKey, VerifyingKey,
    batch::{self, Item, Key, Threads},
    online::Presignature,
};
use rustix::time::{ClockId, clock_gettime};

const KEYS: usize = 512;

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
    let [_, scheme, len, rows] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: python_baseline SCHEME LENGTH ROWS".into());
    };
    let (scheme, message, rows): (Scheme, _, usize) =
        (scheme.parse()?, &vec![7; len.parse()?][..], rows.parse()?);
    let signers = batch::generate(scheme, KEYS.min(rows), Threads::ALL)?;
    let key = &SigningKey::from_seed(scheme, &[0; 32])?;
    let signatures = batch::sign(key, &vec![message; rows.min(256)], Threads::ONE)?;
    let rows = (signers.iter().cycle().take(rows))
        .map(|it| Ok((it.verifying_key().as_bytes().to_vec(), it.sign(message)?, message.to_vec())))
        .collect::<lanner::Result<Vec<_>>>()?;
    let items: Vec<_> = (rows.iter())
        .map(|(key, signature, message)| Item {
            key: Key::Encoded(scheme, key),
            signature,
            message,
        })
        .collect();

    for line in io::stdin().lines() {
        let line = line?;
        let (name, count) = line.rsplit_once(' ').ok_or("expected a name and a count")?;
        let count: usize = count.parse()?;
        let sign = |count| time_each(0..count, |_| key.sign(message));
        let sign_ahead = |presign: fn(&SigningKey) -> lanner::Result<Presignature>| {
            // The last stays unspent at the top of the heap. Otherwise freeing the others returns
            // their pages to the system inside the clock, which costs more than a call from Python.
            let mut ahead = (0..=count).map(|_| presign(key)).collect::<Result<Vec<_>, _>>()?;
            time_each(ahead[..count].iter_mut(), |ahead| ahead.sign(message))
        };
        let seconds = match name {
            "keygen" => time_each(0..count, |_| SigningKey::generate(scheme)),
            "load private key" => {
                time_each(0..count, |_| SigningKey::from_bytes(scheme, key.as_bytes()))
            }
            "sign" => sign(count),
            "presign" => time_each(0..count, |_| key.presign_no_snapshots()),
            "presignature" => sign_ahead(SigningKey::presign),
            "presignature, no_snapshots" => sign_ahead(SigningKey::presign_no_snapshots),
            "sign, two threads" => thread::scope(|scope| {
                let start = Instant::now();
                let halves = [(); 2].map(|()| scope.spawn(|| sign(count / 2)));
                for half in halves {
                    half.join().expect("signing does not panic")?;
                }
                Ok(start.elapsed().as_secs_f64())
            }),
            "sign_batch" => {
                time_each(0..1, |_| batch::sign(key, &vec![message; count], Threads::ONE))
            }
            "verify" => time_each(signatures[..count].iter(), |signature| {
                key.verifying_key().verify(message, signature)
            }),
            "load public key" => {
                time_each(rows[..count].iter(), |row| VerifyingKey::from_bytes(scheme, &row.0))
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
