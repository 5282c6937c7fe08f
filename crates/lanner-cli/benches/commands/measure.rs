//! Runs the built command, and times it.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

pub const MIB: usize = 1 << 20;
pub const LANNER: &str = env!("CARGO_BIN_EXE_lanner");

fn command(arguments: &str) -> Command {
    let mut command = Command::new(LANNER);
    command.args(arguments.split(' ')).stdout(Stdio::null());
    command
}

pub fn run(arguments: &str) {
    let output = command(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Pipes `chunk` in so many times, and returns the command's peak memory where Linux tells it.
pub fn pipe(arguments: &str, chunk: &[u8], times: usize) -> String {
    let mut child = command(arguments).stdin(Stdio::piped()).spawn().unwrap();
    let stdin = child.stdin.as_mut().unwrap();
    (0..times).for_each(|_| stdin.write_all(chunk).unwrap());
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
    assert!(child.wait().unwrap().success());
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    peak.unwrap_or("unknown").trim().into()
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// Seconds.
pub fn least(runs: usize, mut work: impl FnMut()) -> f64 {
    (0..runs).map(|_| seconds(&mut work)).fold(f64::INFINITY, f64::min)
}

/// The least that each contender returns. They take turns, and so meet the same machine.
pub fn by_turns<const N: usize>(runs: usize, contenders: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let mut least = [f64::INFINITY; N];
    for _ in 0..runs {
        for (least, contender) in least.iter_mut().zip(contenders) {
            *least = least.min(contender());
        }
    }
    least
}

/// Writes a file of each length into a new folder, and returns their names with spaces between.
pub fn folder(name: &str, lengths: impl IntoIterator<Item = usize>) -> String {
    let _ = fs::remove_dir_all(name);
    fs::create_dir(name).unwrap();
    let write = |(index, len)| {
        let path = format!("{name}/{index}");
        fs::write(&path, vec![index as u8; len]).unwrap();
        path
    };
    Vec::from_iter(lengths.into_iter().enumerate().map(write)).join(" ")
}
