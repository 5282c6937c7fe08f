//! Files of 1 KiB, where starting the command and its system calls count most.

use std::fs;

use crate::measure::{LANNER, by_turns, folder, least, run, seconds};

const CALLS: [&str; 2] = ["sign -k a.key", "verify -p a.pub"];

/// Drops the files' contents from the page cache. Their names and attributes stay cached.
#[cfg(target_os = "linux")]
fn evict<'a>(paths: impl IntoIterator<Item = &'a str>) {
    for path in paths {
        let file = fs::File::open(path).unwrap();
        file.sync_data().unwrap();
        rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::DontNeed).unwrap();
    }
}

#[cfg(not(target_os = "linux"))]
fn evict<'a>(_: impl IntoIterator<Item = &'a str>) {
    panic!("cold caches are measured on Linux alone");
}

/// Each whole run of the command. Cold, its own code comes from the disk too.
pub fn one() {
    let base = least(500, || run("--version"));
    println!("--version: {:.2} ms at least", 1e3 * base);
    for cache in ["warm", "cold"] {
        for call in CALLS {
            let time = |_| {
                if cache == "cold" {
                    evict([LANNER, "a.key", "a.pub", "small", "small.sig"]);
                }
                1e3 * seconds(|| run(&format!("{call} small")))
            };
            let mut times = Vec::from_iter((0..500).map(time));
            times.sort_by(f64::total_cmp);
            let [least, median, tail] = [0, 250, 494].map(|rank| times[rank]);
            println!(
                "{call}, {cache}: {least:.2} ms at least, median {median:.2}, 99th percentile {tail:.2}"
            );
        }
    }
}

/// On one core. The first signing makes the signatures, and the second replaces them.
pub fn many() {
    const COUNT: usize = 50_000;
    let files = folder("s", [1024; COUNT]);
    let signatures = files.replace(' ', ".sig ") + ".sig";
    let [sign, verify] = CALLS;
    for (call, state) in
        [(sign, "new"), (sign, "again"), (verify, "warm"), (verify, "cold"), (sign, "cold")]
    {
        if state == "cold" {
            evict(files.split(' ').chain(signatures.split(' ')));
        }
        let time = seconds(|| run(&format!("{call} -j1 {files}")));
        println!("{call} -j1, 50 000 files, {state}: {:.0} µs each", 1e6 * time / COUNT as f64);
    }
}

pub fn from_pools() {
    run("keygen --no-password --scheme online-falcon-512 -o online");
    run("presign -k online.key -n 1000 -o 1000");
    // The large pool repeats the small one's tokens, which costs SQLite the same.
    fs::copy("1000", "100000").unwrap();
    let repeat =
        "WITH RECURSIVE copies(n) AS (VALUES (1) UNION SELECT n + 1 FROM copies WHERE n < 99)
                  INSERT INTO tokens (sealed) SELECT sealed FROM copies, tokens";
    rusqlite::Connection::open("100000").unwrap().execute(repeat, []).unwrap();
    for pool in ["1000", "100000"] {
        let time = least(200, || run(&format!("sign --pool {pool} small")));
        println!("sign --pool, one file, {pool} tokens: {:.2} ms", 1e3 * time);
    }

    // Each run has a new folder: ext4 is slow to make files where others were just deleted.
    let runs = std::cell::Cell::new(0);
    let sign = |how: &str| {
        let files = folder(&format!("p{}", runs.replace(runs.get() + 1)), [1024; 1000]);
        // Or else the pool's first flush would wait for these writes.
        #[cfg(unix)]
        rustix::fs::sync();
        1e3 * seconds(|| run(&format!("sign {how} -j1 {files}")))
    };
    let [pool, falcon, online] =
        by_turns(9, [&|| sign("--pool 100000"), &|| sign("-k a.key"), &|| sign("-k online.key")]);
    println!(
        "sign --pool -j1, 1000 files: {pool:.0} ms; {:.2}x the time of -k with a Falcon key \
         ({falcon:.0} ms), {:.2}x with the pool's own ({online:.0} ms)",
        pool / falcon,
        pool / online,
    );
}
