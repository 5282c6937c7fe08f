//! Prompts and progress, on a pseudo-terminal.

#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::Read;
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes};

use super::*;

pub struct Terminal {
    master: File,
    child: Child,
    screen: Vec<u8>,
}

impl Terminal {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        Self::attach(sandbox.command(&["setsid", "--ctty"], arguments))
    }

    pub fn attach(mut command: Command) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let master = pty::openpt(flags).unwrap();
        pty::unlockpt(&master).unwrap();
        let slave = || pty::ioctl_tiocgptpeer(&master, flags).unwrap();
        command.env("TERM", "xterm").stdin(slave()).stdout(slave()).stderr(slave());
        let child = command.spawn().unwrap();
        Self { master: master.into(), child, screen: Vec::new() }
    }

    /// Waits for the prompt, and types once echo is off.
    pub fn answer(mut self, prompt: &str, keys: &str) -> Self {
        while !self.screen.ends_with(prompt.as_bytes()) {
            let mut byte = [0];
            self.master.read_exact(&mut byte).expect(prompt);
            self.screen.extend(byte);
        }
        let echoing =
            || termios::tcgetattr(&self.master).unwrap().local_modes.contains(LocalModes::ECHO);
        let silent = (0..3000).any(|_| {
            sleep(Duration::from_millis(10));
            !echoing()
        });
        assert!(silent, "the password would be echoed");
        self.master.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn finish(mut self) -> Outcome {
        // Linux reports the other side's closing as an error.
        let _ = self.master.read_to_end(&mut self.screen);
        let status = self.child.wait().unwrap().code();
        Outcome { status, stdout: self.screen, stderr: String::new() }
    }
}

#[test]
fn a_password_is_asked_for_and_never_shown() {
    let s = Sandbox::new();
    let keygen = |again| {
        let first = Terminal::start(&s, "keygen -o a").answer("New password: ", "open sesame\r");
        first.answer("again: ", again).finish()
    };
    keygen("open barley\r").exits(2, "differ");
    assert!(s.names().is_empty());
    assert!(!keygen("open sesame\r").exits(0, "fingerprint").text().contains("sesame"));

    s.write("m", "");
    let sign = |keys| Terminal::start(&s, "sign -k a.key m").answer("Password: ", keys).finish();
    sign("barley\r").exits(2, "wrong password");
    sign("open sesame\r").exits(0, "m.sig");
    s.ok("verify -p a.pub m");
}

#[test]
fn an_interrupted_password_change_loses_nothing() {
    let s = Sandbox::with_key("");
    let before = (s.names(), s.read("a.key"));
    let change = Terminal::start(&s, "convert -i a.key --change-password");
    let outcome = change.answer("New password: ", "one\r").answer("again: ", "o\x03").finish();
    assert_ne!(outcome.status, Some(0));
    assert_eq!((s.names(), s.read("a.key")), before);
}

#[test]
fn a_terminal_gets_progress_for_long_work_and_no_binary() {
    let s = Sandbox::with_key("");
    Terminal::start(&s, "sign -k a.key m -o -").finish().exits(2, "binary");

    rustix::fs::mkfifoat(rustix::fs::CWD, s.path("slow"), rustix::fs::Mode::RWXU).unwrap();
    let signing = Terminal::start(&s, "sign -k a.key slow");
    let mut slow = File::create(s.path("slow")).unwrap();
    for _ in 0..8 {
        slow.write_all(&[0; 4096]).unwrap();
        sleep(Duration::from_millis(100));
    }
    drop(slow);
    signing.finish().exits(0, "KiB");
}

#[test]
fn a_mnemonic_is_asked_for_without_echo() {
    let s = Sandbox::new();
    let terminal = Terminal::start(&s, "keygen --mnemonic --no-password -o a");
    let outcome = terminal.answer("on one line: ", &(algorand::words() + "\n")).finish();
    assert!(!outcome.exits(0, algorand::ADDRESS).text().contains("abandon"));
}
