//! Real git, with Lanner as its `gpg.ssh.program`.

use super::*;
use crate::terminal::Terminal;

/// A repository that signs with `a.key`, and trusts it as alice and `ed` as edward.
fn repository() -> Sandbox {
    let s = Sandbox::with_key("");
    s.write("signers", format!("alice@x {}\nedward@x {}\n", s.ssh_key("a"), s.ed25519_key()));
    let settings = format!(
        "[user]\nname = A\nemail = a@x\nsigningKey = a.key\n[gpg]\nformat = ssh\n\
         [gpg \"ssh\"]\nprogram = {LANNER}\nallowedSignersFile = signers\n"
    );
    s.write(".gitconfig", settings);
    git(&s, "init -q").exits(0, "");
    s
}

fn git(s: &Sandbox, arguments: &str) -> Outcome {
    s.tool("git", arguments, b"")
}

fn commit(s: &Sandbox, key: &str, date: &str) {
    let key = format!("user.signingKey={key}");
    let mut commit = s.program("git", &["-c", &key, "commit", "-S", "--allow-empty", "-mwork"]);
    commit.env("GIT_COMMITTER_DATE", format!("{date}T12:00:00Z"));
    Outcome::of(commit, b"").exits(0, "");
}

/// Git's verdict and signer for each commit, oldest first.
fn history(s: &Sandbox) -> String {
    git(s, "log --reverse --format=%G?%GS").exits(0, "").text().replace('\n', " ")
}

#[test]
fn commits_and_tags_are_signed_and_verified() {
    let s = repository();
    commit(&s, "a.key", "2025-01-01");
    git(&s, "tag -s v1 -mone").exits(0, "");
    let fingerprint = s.ssh_fingerprint("a");
    let good = format!("Good \"git\" signature for alice@x with FALCON512 key {fingerprint}\n");
    for check in ["verify-commit HEAD", "verify-tag v1", "log --show-signature"] {
        git(&s, check).exits(0, &good);
    }
    assert_eq!(git(&s, "log --format=%GF").text(), fingerprint + "\n");

    let forged = git(&s, "cat-file commit HEAD").text().replace("\nwork\n", "\nevil\n");
    let id = s.tool("git", "hash-object -w -t commit --stdin", forged.as_bytes()).text();
    git(&s, &format!("verify-commit {}", id.trim())).exits(1, "changed content");
    assert_eq!(git(&s, &format!("log --format=%G? {}", id.trim())).text(), "B\n");
}

#[test]
fn a_key_that_is_not_listed_for_git_is_not_trusted() {
    let s = repository();
    commit(&s, "a.key", "2025-01-01");
    s.write("signers", "");
    git(&s, "verify-commit HEAD").exits(1, "unknown key");
    assert_eq!(history(&s), "U ");
    s.write("signers", format!("alice@x namespaces=\"file\" {}", s.ssh_key("a")));
    git(&s, "verify-commit HEAD").exits(1, "another purpose");
}

#[test]
fn a_rotated_key_counts_for_the_commits_of_its_time() {
    let s = repository();
    s.ok("keygen --no-password --scheme falcon-1024 -o b");
    let (old, new) = (s.ssh_key("a"), s.ssh_key("b"));
    let list = format!("old valid-before=\"20240101Z\" {old}\nnew valid-after=\"20240101Z\" {new}");
    s.write("signers", list);
    for date in ["2023-12-31", "2024-01-01"] {
        commit(&s, "a.key", date);
        commit(&s, "b.key", date);
    }
    assert_eq!(history(&s), "Gold U U Gnew ");
    git(&s, "verify-commit HEAD~").exits(1, "expired key");
}

#[test]
fn ordinary_ssh_signatures_go_to_ssh_keygen() {
    let s = repository();
    commit(&s, "ed", "2025-01-01");
    commit(&s, "a.key", "2025-01-02");
    commit(&s, "ed.pub", "2025-01-03");
    assert_eq!(history(&s), "Gedward@x Galice@x Gedward@x ");
    let said = git(&s, "verify-commit HEAD").exits(0, "for edward@x with ED25519 key").stderr;
    assert_eq!(said.lines().count(), 1, "{said}");

    s.write("signers", format!("alice@x {}\n", s.ssh_key("a")));
    assert_eq!(history(&s), "U Galice@x U ");
    git(&s, "verify-commit HEAD").exits(1, "No principal matched");
    assert!(!s.names().iter().any(|name| name.starts_with(".tmp")));

    s.ed25519_sign("-n git");
    let mut alone = s.program(LANNER, &["-Ycheck-novalidate", "-ngit", "-sed.sig"]);
    alone.env("PATH", s.path("nowhere"));
    Outcome::of(alone, &s.read("m")).exits(2, "ssh-keygen");
}

#[test]
fn revoked_keys_are_refused_and_the_others_are_not() {
    let s = repository();
    commit(&s, "a.key", "2025-01-01");
    commit(&s, "ed", "2025-01-02");
    git(&s, "config gpg.ssh.revocationFile revoked").exits(0, "");
    let by_hash = format!("hash: {}", s.ssh_fingerprint("a"));
    let ed25519 = String::from_utf8(s.read("ed.pub")).unwrap();
    for (text, specification, expected) in
        [(s.ssh_key("a"), by_hash, "B Gedward@x "), (ed25519.clone(), ed25519, "Galice@x B ")]
    {
        s.write("revoked", format!("# Lost\n{text}\n"));
        assert_eq!(history(&s), expected);
        s.write("specification", specification);
        s.tool("ssh-keygen", "-k -f revoked specification", b"").exits(0, "");
        assert_eq!(history(&s), expected);
    }
    for unreadable in [s.read("a.pub"), s.read("revoked")[..60].to_vec()] {
        s.write("revoked", unreadable);
        git(&s, "verify-commit HEAD~").exits(1, "revoked keys cannot be used");
    }
}

#[test]
fn an_encrypted_key_prompts_on_the_terminal() {
    let s = repository();
    s.ok("convert -i a.key --change-password LANNER_NEW_PASSWORD=sesame");
    // Git reads the message from a pipe, and passes that pipe on.
    let script = "echo work | git commit -qS --allow-empty -F -";
    let commit = |keys| {
        let command = s.program("setsid", &["--ctty", "sh", "-c", script]);
        Terminal::attach(command).answer("Password: ", keys).finish()
    };
    commit("barley\r").exits(128, "wrong password");
    assert!(!commit("sesame\r").exits(0, "").text().contains("sesame"));
    assert_eq!(history(&s), "Galice@x ");
}

#[test]
fn the_wrong_key_file_and_unknown_options_are_named() {
    let s = repository();
    git(&s, "-c user.signingKey=a.pub commit -S --allow-empty -mx").exits(128, "give the .key");
    s.write("a.ssh", s.ssh_key("a"));
    git(&s, "-c user.signingKey=a.ssh commit -S --allow-empty -mx").exits(128, "give the .key");
    s.ok("-Y sign -n git -f a.key m");
    let verify = "-Y verify -n git -f signers -I alice@x -s m.sig";
    // Git passes an empty argument where it has no time to give.
    s.tool(LANNER, &format!("{verify} "), &s.read("m")).exits(0, "Good");
    s.tool(LANNER, &format!("{verify} -Ostricter"), &s.read("m")).exits(2, "stricter");
    s.tool(LANNER, "-Y verify -n git -f signers -s m.sig", &s.read("m")).exits(2, "-I");
}
