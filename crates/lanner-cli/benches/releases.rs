//! Times SSH signatures against `minisign`, and `--sums` against `sha256sum -c`:
//! `cargo bench -p lanner-cli --bench releases [file] [folder]`.
//!
//! It needs those two and `taskset`. The contenders take turns, on files in the page cache, and each
//! time is the least of several runs, since other work on the machine only adds to it.

#![forbid(unsafe_code)]

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

const RUNS: usize = 7;

fn main() {
    let directory = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&directory).unwrap();
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wants = |part| chosen.is_empty() || chosen.iter().any(|word| word == part);
    seconds("lanner keygen --no-password -o a", ".");
    if wants("file") {
        large_file();
    }
    if wants("folder") {
        for (count, len) in [(10_000, 1024), (100_000, 1024), (100_000, 16), (2000, 500_000)] {
            folder(count, len);
        }
    }
    std::env::set_current_dir(std::env::temp_dir()).unwrap();
}

fn large_file() {
    let mut file = File::create("large").unwrap();
    (0..1024).for_each(|i| file.write_all(&vec![i as u8; 1 << 20]).unwrap());
    file.sync_all().unwrap();
    seconds("minisign -G -W -p m.pub -s m.key", ".");
    for cores in ["0", "0,1"] {
        for (job, ours, theirs) in [
            ("sign", "lanner sign -k a.key -n file large", "minisign -S -s m.key -m large"),
            ("verify", "lanner verify -p a.pub -n file large", "minisign -V -p m.pub -m large"),
        ] {
            race(&format!("{job} 1 GiB"), cores, [ours, theirs], ".");
        }
    }
    fs::remove_file("large").unwrap();
}

/// `count` files of `len` bytes, a thousand to a folder.
fn folder(count: usize, len: usize) {
    for i in 0..count {
        fs::create_dir_all(format!("release/{}", i / 1000)).unwrap();
        fs::write(format!("release/{}/file-{i}", i / 1000), vec![i as u8; len]).unwrap();
    }
    seconds("lanner sign -k a.key --sums release", ".");
    seconds("sync", ".");
    let contenders = ["lanner verify -p ../a.pub --sums .", "sha256sum --quiet -c SHA256SUMS"];
    race(&format!("verify {count} files of {len} bytes"), "0,1", contenders, "release");
    fs::remove_dir_all("release").unwrap();
}

fn race(job: &str, cores: &str, contenders: [&str; 2], directory: &str) {
    let turn = |_| contenders.map(|it| seconds(&format!("taskset -c {cores} {it}"), directory));
    let least = |[a, b]: [f64; 2], [c, d]: [f64; 2]| [a.min(c), b.min(d)];
    let [ours, theirs] = (0..RUNS).map(turn).reduce(least).unwrap();
    let rival = contenders[1].split(' ').next().unwrap();
    println!("{job}, cores {cores}: {ours:.3} s, {rival} {theirs:.3} s, {:.2}x", theirs / ours);
}

fn seconds(line: &str, directory: &str) -> f64 {
    let built = |word| if word == "lanner" { env!("CARGO_BIN_EXE_lanner") } else { word };
    let words = Vec::from_iter(line.split(' ').map(built));
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).current_dir(directory).stdout(Stdio::null());
    let start = Instant::now();
    assert!(command.status().expect(line).success(), "{line}");
    start.elapsed().as_secs_f64()
}
