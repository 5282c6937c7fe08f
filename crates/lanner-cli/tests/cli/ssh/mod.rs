//! SSH signatures, trust lists, releases and git, beside the real `ssh-keygen`, `sha256sum` and
//! `git`.

#![cfg(target_os = "linux")]

mod framing;
mod git;
mod rules;
mod sums;
mod trust;

use super::*;

impl Sandbox {
    /// Prepares another program, or `LANNER`, with no settings from outside the sandbox.
    fn program(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        (command.args(arguments).current_dir(&self.0).env_clear())
            .env("PATH", std::env::var_os("PATH").unwrap())
            .envs([("HOME", self.0.path()), ("TMPDIR", self.0.path())])
            .envs([("GIT_CONFIG_NOSYSTEM", "1"), ("TZ", "UTC")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs a program with arguments that are split at spaces.
    fn tool(&self, program: &str, arguments: &str, input: &[u8]) -> Outcome {
        Outcome::of(self.program(program, &Vec::from_iter(arguments.split(' '))), input)
    }

    /// The public key `NAME.pub`, as in a list of signers.
    fn ssh_key(&self, name: &str) -> String {
        self.ok(&format!("pubkey {name}.pub --encoding ssh")).text().trim_end().into()
    }

    fn ssh_fingerprint(&self, name: &str) -> String {
        let facts = self.pipe("inspect --json -", self.ssh_key(name).as_bytes()).json().remove(0);
        facts["ssh_fingerprint"].as_str().unwrap().into()
    }

    /// Makes `ed` and `ed.pub` with `ssh-keygen`, and returns the key as in a list of signers.
    fn ed25519_key(&self) -> String {
        let keygen = self.program("ssh-keygen", &["-qted25519", "-N", "", "-C", "", "-fed"]);
        Outcome::of(keygen, b"").exits(0, "");
        String::from_utf8(self.read("ed.pub")).unwrap().trim_end().into()
    }

    /// Signs `m` with that key, into `ed.sig`.
    fn ed25519_sign(&self, options: &str) {
        let signed = self.tool("ssh-keygen", &format!("-Y sign -f ed {options}"), &self.read("m"));
        self.write("ed.sig", signed.exits(0, "").stdout);
    }
}
