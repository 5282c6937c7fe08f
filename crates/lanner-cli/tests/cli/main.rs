//! The real binary, run as users run it.

#![forbid(unsafe_code)]

mod algorand;
mod batch;
mod explain;
mod folders;
mod formats;
mod keys;
mod messages;
mod outputs;
mod passwords;
mod pool;
mod signing;
mod ssh;
mod terminal;
mod windows;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

const LANNER: &str = env!("CARGO_BIN_EXE_lanner");

/// An empty directory to run commands in, with no terminal and no password.
struct Sandbox(tempfile::TempDir);

struct Outcome {
    status: Option<i32>,
    stdout: Vec<u8>,
    stderr: String,
}

impl Sandbox {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `a.key`, unencrypted, `a.pub`, and the message `m`.
    fn with_key(options: &str) -> Self {
        let sandbox = Self::new();
        sandbox.ok(&format!("keygen --no-password -o a {options}"));
        sandbox.write("m", "the message\r\n");
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `launcher` starts the binary, if there is one. Arguments are split at spaces, and those
    /// of the form LANNER_X=value go into the environment.
    fn command(&self, launcher: &[&str], arguments: &str) -> Command {
        let (variables, arguments): (Vec<_>, Vec<_>) = (arguments.split(' '))
            .filter(|word| !word.is_empty())
            .partition(|word| word.starts_with("LANNER_"));
        let words = [launcher, &[LANNER], &arguments].concat();
        let mut command = Command::new(words[0]);
        (command.args(&words[1..]).current_dir(&self.0))
            .env_remove("LANNER_PASSWORD")
            .env_remove("LANNER_NEW_PASSWORD")
            .envs(variables.iter().map(|word| word.split_once('=').unwrap()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        self.pipe(arguments, b"")
    }

    fn pipe(&self, arguments: &str, input: &[u8]) -> Outcome {
        Outcome::of(self.command(&[], arguments), input)
    }

    /// Runs under the shell's `ulimit`. Past a file-size limit, writes fail as on a full disk.
    #[cfg(unix)]
    fn limited(&self, limit: &str, arguments: &str) -> Outcome {
        let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" \"$@\"");
        Outcome::of(self.command(&["sh", "-c", &script], arguments), b"")
    }

    /// Runs a line of the shell, in which `lanner` is the binary.
    #[cfg(unix)]
    fn shell(&self, line: &str) -> Outcome {
        let script = format!("lanner() {{ \"$0\" \"$@\"; }}; {line}");
        Outcome::of(self.command(&["sh", "-c", &script], ""), b"")
    }

    /// Writes `count` small files, and returns their names with spaces between.
    fn write_many(&self, count: usize) -> String {
        let names = Vec::from_iter((0..count).map(|index| format!("f{index}")));
        names.iter().for_each(|name| self.write(name, name));
        names.join(" ")
    }

    #[track_caller]
    fn ok(&self, arguments: &str) -> Outcome {
        self.run(arguments).exits(0, "")
    }

    #[track_caller]
    fn inspect(&self, arguments: &str) -> Value {
        self.ok(&format!("inspect --json {arguments}")).json().remove(0)
    }

    #[cfg(unix)]
    fn mode(&self, name: &str) -> u32 {
        use std::os::unix::fs::PermissionsExt;
        fs::metadata(self.path(name)).unwrap().permissions().mode() & 0o777
    }
}

impl Outcome {
    fn of(mut command: Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The command may refuse its input before the end.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        Self {
            status: output.status.code(),
            stdout: output.stdout,
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Asserts the exit status, and that the command said `words` on either stream.
    #[track_caller]
    fn exits(self, status: i32, words: &str) -> Self {
        let said = self.text() + &self.stderr;
        assert_eq!(self.status, Some(status), "{said}");
        assert!(said.contains(words), "{said:?} does not say {words:?}");
        self
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into()
    }

    fn json(&self) -> Vec<Value> {
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
