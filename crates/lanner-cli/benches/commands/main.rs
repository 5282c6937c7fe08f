//! Times the built command: `cargo bench -p lanner-cli --bench commands -- [PART]...`, where a part
//! is `file`, `pipe`, `batch`, `pool`, `release`, `many` or `schemes`.
//!
//! A time is mostly the least of several runs, since other work on the machine only adds to it.

#![forbid(unsafe_code)]

mod ledgers;
mod measure;
mod schemes;
mod small_files;

use std::fs;
use std::process::{Command, Stdio};
use std::time::Instant;

use lanner::{Scheme, SigningKey};
use measure::{MIB, folder, least, pipe, run};

fn main() {
    let directory = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&directory).unwrap();
    run("keygen --no-password -o a");
    fs::write("small", [7; 1024]).unwrap();
    println!("back end: {}", lanner::backend().unwrap());
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: [(&str, fn()); _] = [
        ("file", small_files::one),
        ("pipe", long_pipe),
        ("batch", ledgers::beside_pqclean),
        ("pool", small_files::from_pools),
        ("release", releases),
        ("many", small_files::many),
        ("schemes", schemes::beside_the_library),
    ];
    for (name, part) in parts {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            part();
        }
    }
    std::env::set_current_dir(std::env::temp_dir()).unwrap();
}

fn long_pipe() {
    let chunk = vec![7; MIB];
    let key = SigningKey::generate(Scheme::Falcon512).unwrap();
    let mut signer = key.signer().unwrap();
    let hashing = 64.0 / least(8, || (0..64).for_each(|_| signer.update(&chunk)));
    for arguments in ["sign -k a.key -o pipe.sig -", "verify -p a.pub -s pipe.sig -"] {
        let start = Instant::now();
        let peak = pipe(arguments, &chunk, 5 << 10);
        let rate = f64::from(5 << 10) / start.elapsed().as_secs_f64();
        println!("{arguments}, 5 GiB: {rate:.0} MiB/s (SHAKE256: {hashing:.0}), peak {peak}");
    }
}

/// Long files on one core, beside `minisign` if it is installed.
fn releases() {
    let minisign = |arguments: &str| {
        let mut command = Command::new("minisign");
        command
            .args(arguments.split(' '))
            .stdout(Stdio::null())
            .status()
            .is_ok_and(|it| it.success())
    };
    let has_minisign = minisign("-G -W -p mini.pub -s mini.key");
    let mixed = (0..200).map(|index| (96 * MIB) >> (index * 7 % 25));
    for (title, lengths) in [
        ("8 files of 128 MiB", vec![128 * MIB; 8]),
        ("200 files of 6 bytes to 96 MiB", mixed.collect()),
    ] {
        let mebibytes = (lengths.iter().sum::<usize>() / MIB) as f64;
        let files = folder("r", lengths);
        let theirs: [&dyn Fn(); 2] =
            [&|| assert!(minisign(&format!("-S -s mini.key -m {files}"))), &|| {
                files
                    .split(' ')
                    .for_each(|it| assert!(minisign(&format!("-V -p mini.pub -m {it}"))))
            }];
        for (ours, theirs) in ["sign -k a.key", "verify -p a.pub"].into_iter().zip(theirs) {
            let time = least(3, || run(&format!("{ours} -j1 {files}")));
            print!("{ours} -j1, {title}: {:.0} MiB/s", mebibytes / time);
            if has_minisign {
                print!(", {:.2}x minisign", least(3, theirs) / time);
            }
            println!();
        }
    }
}
