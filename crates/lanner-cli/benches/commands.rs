//! Times the built command against its targets:
//! `cargo bench -p lanner-cli --bench commands [file] [pipe] [batch] [pool] [release] [many]`.
//!
//! Each time is the least of several runs, since other work on the machine only adds to it.

#![forbid(unsafe_code)]

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use lanner::{Scheme, SigningKey};
use pqcrypto_falcon::falcon512 as pqclean;

const MIB: usize = 1 << 20;

fn main() {
    let directory = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&directory).unwrap();
    run("keygen --no-password -o a");
    fs::write("small", [7; 1024]).unwrap();
    println!("back end: {}", lanner::backend().unwrap());
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: [(&str, fn()); _] = [
        ("file", small_file),
        ("pipe", long_pipe),
        ("batch", records),
        ("pool", pools),
        ("release", releases),
        ("many", many_files),
    ];
    for (name, part) in parts {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            part();
        }
    }
    std::env::set_current_dir(std::env::temp_dir()).unwrap();
}

fn small_file() {
    let base = least(500, || run("--version"));
    for arguments in ["sign -k a.key small", "verify -p a.pub small"] {
        let extra = 1e3 * (least(500, || run(arguments)) - base);
        println!("{arguments}: {extra:.2} ms more than --version (target: 1.5)");
    }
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

fn records() {
    const DISTINCT: usize = 1000;
    const REPEATS: usize = 100;
    let message = [7; 32];
    let (public, private) = pqclean::keypair();
    let signatures = [(); DISTINCT].map(|()| pqclean::detached_sign(&message, &private));
    let verify = |signature| pqclean::verify_detached_signature(signature, &message, &public);
    let rival = least(20, || signatures.iter().for_each(|it| black_box(verify(it)).unwrap()));
    println!("pqcrypto-falcon: {:.1} µs a verification", 1e6 * rival / DISTINCT as f64);

    let records = Vec::from_iter((0..DISTINCT).map(|_| {
        let key = SigningKey::generate(Scheme::Falcon512).unwrap();
        [key.verifying_key().as_bytes().into(), message.into(), key.sign(&message).unwrap()]
    }));
    for encoding in ["hex", "base64"] {
        let encode = |bytes: &Vec<u8>| match encoding {
            "hex" => hex_simd::encode_to_string(bytes, hex_simd::AsciiCase::Lower),
            _ => base64_simd::STANDARD.encode_to_string(bytes),
        };
        for format in ["JSON Lines", "CSV"] {
            let line = |record: &[Vec<u8>; 3]| match (format, record.each_ref().map(encode)) {
                ("CSV", fields) => fields.join(",") + "\n",
                (_, [k, m, s]) => {
                    format!("{{\"public_key\":{k:?},\"message\":{m:?},\"signature\":{s:?}}}\n")
                }
            };
            let text: String = records.iter().map(line).collect();
            let mut file = BufWriter::new(File::create("records").unwrap());
            (0..REPEATS).for_each(|_| file.write_all(text.as_bytes()).unwrap());
            file.into_inner().unwrap().sync_all().unwrap();
            let command = format!("verify-batch -j1 -e {encoding}");
            let time = least(7, || run(&format!("{command} records"))) / REPEATS as f64;
            let peaks =
                [10, 1000].map(|times| pipe(&format!("{command} -"), text.as_bytes(), times));
            println!(
                "verify-batch, {format}, {encoding}: {:.2} µs a record, {:.1}x (target: 10x); \
                 peak {} for 10 000 records, {} for a million",
                1e6 * time / DISTINCT as f64,
                rival / time,
                peaks[0],
                peaks[1],
            );
        }
    }
}

/// The large pool repeats the small one's tokens, which costs SQLite the same.
fn pools() {
    run("keygen --no-password --scheme online-falcon-512 -o online");
    run("presign -k online.key -n 1000 -o 1000");
    fs::copy("1000", "100000").unwrap();
    let repeat =
        "WITH RECURSIVE copies(n) AS (VALUES (1) UNION SELECT n + 1 FROM copies WHERE n < 99)
                  INSERT INTO tokens (sealed) SELECT sealed FROM copies, tokens";
    rusqlite::Connection::open("100000").unwrap().execute(repeat, []).unwrap();
    for pool in ["1000", "100000"] {
        let time = least(200, || run(&format!("sign --pool {pool} small")));
        println!("sign --pool, {pool} tokens: {:.2} ms", 1e3 * time);
    }
}

/// Writes a file of each length into a new folder, and returns their names with spaces between.
fn folder(name: &str, lengths: impl IntoIterator<Item = usize>) -> String {
    let _ = fs::remove_dir_all(name);
    fs::create_dir(name).unwrap();
    let write = |(index, len)| {
        let path = format!("{name}/{index}");
        fs::write(&path, vec![index as u8; len]).unwrap();
        path
    };
    Vec::from_iter(lengths.into_iter().enumerate().map(write)).join(" ")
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

/// Small files on one core. The first signing makes the signatures, and the second replaces them.
fn many_files() {
    let each = |count: usize, arguments: &str, files: &str| {
        1e6 * least(1, || run(&format!("{arguments} -j1 {files}"))) / count as f64
    };
    let files = folder("s", [1024; 50_000]);
    for arguments in ["sign -k a.key", "sign -k a.key", "verify -p a.pub"] {
        println!("{arguments} -j1, 50 000 files: {:.0} µs each", each(50_000, arguments, &files));
    }
    run("keygen --no-password --scheme online-falcon-512 -o issuer");
    run("presign -k issuer.key -n 5000 -o many.pool");
    for arguments in ["sign -k a.key", "sign -k issuer.key", "sign --pool many.pool"] {
        let times = (0..5).map(|_| each(1000, arguments, &folder("p", [1024; 1000])));
        println!("{arguments} -j1, 1000 files: {:.0} µs each", times.fold(f64::INFINITY, f64::min));
    }
}

fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lanner"));
    command.args(arguments.split(' ')).stdout(Stdio::null());
    command
}

fn run(arguments: &str) {
    assert!(command(arguments).status().unwrap().success());
}

/// Pipes `chunk` in so many times, and returns the command's peak memory where Linux tells it.
fn pipe(arguments: &str, chunk: &[u8], times: usize) -> String {
    let mut child = command(arguments).stdin(Stdio::piped()).spawn().unwrap();
    let stdin = child.stdin.as_mut().unwrap();
    (0..times).for_each(|_| stdin.write_all(chunk).unwrap());
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
    assert!(child.wait().unwrap().success());
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    peak.unwrap_or("unknown").trim().into()
}

/// Seconds.
fn least(runs: usize, mut work: impl FnMut()) -> f64 {
    let once = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(once).fold(f64::INFINITY, f64::min)
}
